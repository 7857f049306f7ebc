"""Checks certificates. docs/certificates.md gives their format and docs/rules.md the proofs.

This folder imports the standard library and itself, nothing else, and runs when copied out alone:

    python checker CERTIFICATE [--against FILE] [--explain]

It never searches. It rebuilds what it needs from the model, verifies each step, and accepts only if
the steps give exactly the claim.
"""

import json
from importlib import import_module
from typing import Any, NamedTuple

from .interval import Imprecise
from .model import Model
from .schema import Rejected, TooLarge, need, record, run, string, table
from .tensor import Tensor

__all__ = ["Proved", "Rejected", "TooLarge", "read_json", "verify"]

FORMAT = "exactident-certificate/1"


class Kind(NamedTuple):
    #: The module whose ``check(subject, certificate)`` returns the statement that is proved.
    module: str
    #: What it may be about, and its keys beside the common ones. Spaces part the names.
    subjects: str
    question: str = ""


KINDS = {
    "rank": Kind(".rank", "model tensor", "rows cols"),
    "certify": Kind(".graph", "model"),
    "recover": Kind(".recovery", "tensor", "states"),
    "parameters": Kind(".parameters", "model"),
}


class Proved(NamedTuple):
    statement: str
    scope: str
    steps: list[str]


def verify(certificate: Any, against: Any = None) -> Proved:
    """What the certificate proves. Raises `Rejected` if it proves nothing.

    `against` is the canonical object of the model that the certificate should embed, or the
    ``items``, ``shape`` and integer ``weights`` of the tensor that it should be about.
    """
    string(table(certificate, "the certificate").get("format"), "the format", [FORMAT])
    kind = KINDS[string(certificate.get("kind"), "the kind of certificate", KINDS)]
    about = "tensor" if "tensor" in certificate else "model"
    need(about in kind.subjects, f"this kind of certificate is not about a {about}")
    record(certificate, "the certificate", f"format kind claim evidence {about} {kind.question}")
    check, work = import_module(kind.module, __name__).check, 0
    for sharpness in (2, 4, 16, 64):
        run.start(sharpness, work)
        try:
            subject = _subject(certificate, against)
            return Proved(check(subject, certificate), subject.scope, run.steps)
        except Imprecise:
            work = run.work
        except (ArithmeticError, RecursionError, ValueError) as error:
            raise Rejected(f"a value cannot be used: {error}") from None
        finally:
            run.start()
    raise Rejected("an interval that should exclude zero does not")


def _subject(certificate: dict[str, Any], against: Any) -> Model | Tensor:
    if "tensor" in certificate:
        need(against is not None, "the certificate is about a tensor: give it with --against")
        return Tensor(certificate["tensor"], against)
    if against is not None:
        embedded, other = (
            {**table(model, "a model"), "interior": None}
            for model in (certificate["model"], against)
        )
        need(embedded == other, "the certificate is about another model")
    return Model(certificate["model"])


def read_json(data: bytes | str) -> Any:
    """JSON in which no key repeats, so that every reader sees the same claim."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        need(len(result) == len(pairs), "a key appears twice in one object")
        return result

    return json.loads(data, object_pairs_hook=unique)
