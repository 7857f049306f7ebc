"""Every tested result goes through the checker, and so do its corruptions."""

import copy
import json

import exactident as ei
from exactident.cli import run


def checked(result, against=None):
    """The result, once the checker has accepted its certificate."""
    verdict = ei.check(result.certificate, against)
    assert verdict.valid, verdict.statement
    shown = json.loads(json.dumps(result.to_json()))
    for key in ("probable", "error_bound"):
        shown.get("dimension", {}).pop(key, None)
    assert result.certificate["claim"] == {
        k: v for k, v in shown.items() if k not in result.unclaimed
    }
    return result


def is_rejected(certificate, against=None):
    try:
        return not ei.check(certificate, against).valid
    except ei.LimitError:
        return True


def changed(certificate, path, value):
    """A copy with another value at this path. `...` deletes it."""
    result = holder = copy.deepcopy(certificate)
    for key in path[:-1]:
        holder = holder[key]
    if value is ...:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return result


def _wrong_values(value):
    if isinstance(value, bool) or value is None:
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1, str(value)]
    if isinstance(value, str):
        return [value + "7", None]
    if isinstance(value, list):
        return [[*value, "7"], None]
    return [{**value, "unknown": 1}, None] if isinstance(value, dict) else [None]


def corruptions(certificate, *path):
    """(path, certificate) for each deletion and each change of one value at or below the path."""
    value = certificate
    for key in path:
        value = value[key]
    for wrong in [..., *_wrong_values(value)]:
        yield (*path, wrong), changed(certificate, path, wrong)
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield from corruptions(certificate, *path, key)


def survivors(certificate, against=None):
    """The corruptions of the claim and of the evidence that the checker still accepts."""
    assert not is_rejected(certificate, against)
    every = (pair for part in ("claim", "evidence") for pair in corruptions(certificate, part))
    return [path for path, wrong in every if not is_rejected(wrong, against)]


def command(capsys, *arguments):
    """Exit status, standard output and standard error of one command line."""
    capsys.readouterr()
    status = run(list(map(str, arguments)))
    return status, *capsys.readouterr()
