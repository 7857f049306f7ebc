"""``exactident.check``."""

import json
import os
from dataclasses import dataclass
from typing import Any

from exactident import checker
from exactident.errors import InputError, LimitError
from exactident.formats.certificate_file import read_certificate
from exactident.formats.loading import load, load_tensor
from exactident.result import Result, aside


@dataclass(frozen=True, kw_only=True)
class Check(Result):
    """Whether a certificate is valid. `statement` says what it proves, or why it proves nothing."""

    valid: bool
    statement: str
    scope: str | None
    #: The proof in words.
    steps: list[str] = aside()


def check(certificate: Any, against: Any = None) -> Check:
    """Verify a certificate, given as a dictionary, a result or a path.

    `against` is the model that it should embed. A certificate about a tensor needs that tensor.

    >>> from exactident import rank
    >>> check(rank("example:toy", rows=["Y1"]).certificate).valid
    True
    """
    if isinstance(certificate, str | os.PathLike):
        given = read_certificate(certificate)
    else:
        try:
            given = json.loads(json.dumps(getattr(certificate, "certificate", certificate)))
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError(f"a certificate must be plain JSON: {error}") from None
    if isinstance(given, dict) and "tensor" in given and "model" not in given:
        if against is None:
            raise InputError("this certificate is about a tensor; give that tensor with --against")
        against = load_tensor(against).to_integers()
    elif against is not None:
        against = load(against).to_json()
    try:
        proved = checker.verify(given, against)
    except checker.TooLarge as error:
        raise LimitError(f"the certificate was not judged: {error}") from None
    except checker.Rejected as error:
        return Check(valid=False, statement=f"Nothing is proved: {error}.", scope=None, steps=[])
    return Check(valid=True, statement=proved.statement, scope=proved.scope, steps=proved.steps)
