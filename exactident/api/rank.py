"""``exactident.rank``."""

from collections.abc import Iterable
from typing import Any

from exactident.formats.loading import load_subject
from exactident.ranks.rank import Rank, prove_rank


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
    return prove_rank(load_subject(source), rows, cols, method)
