"""The questions, for whatever `load` reads. The layers below take only models and tensors."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from exactident.errors import InputError, LimitError
from exactident.formats.loading import load, load_subject, load_tensor
from exactident.result import Result, aside

if TYPE_CHECKING:
    from exactident.identify.certify import Certification
    from exactident.ranks.rank import Rank


def rank(
    source: Any,
    rows: Iterable[str] | str,
    cols: Iterable[str] | str | None = None,
    *,
    method: str | None = None,
) -> Rank:
    """Prove bounds on the rank of an unfolding: the joint table of two groups of items.

    Parameters
    ----------
    source
        A model or a tensor, or whatever `load` or `load_tensor` reads.
    rows, cols
        Item names. Without `cols`, all the items that are not rows.
    method : {"factored", "dense"}
        By rules that never build the tensor, the default for a model; or from the cells.

    >>> rank("example:toy", rows=["Y1", "Y2"])
    Rank(lower=2, upper=2, scope='point', probable=None, error_bound=None)
    """
    from exactident.ranks.rank import rank

    return rank(load_subject(source), rows, cols, method)


def certify(source: Any, *, tests: bool = False) -> Certification:
    """Decide whether a model's distribution determines its graph.

    With `tests`, the result also lists the paper's tests, each with its proved rank.

    >>> result = certify("example:xor")
    >>> result.verdict, len(result.graphs)
    ('ambiguous', 3)
    """
    from exactident.identify.certify import certify

    return certify(load(source), tests)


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

    >>> check(rank("example:toy", rows=["Y1"]).certificate).valid
    True
    """
    from exactident import checker
    from exactident.formats.certificate_file import read_certificate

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
