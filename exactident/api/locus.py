"""``exactident.locus``."""

from collections.abc import Iterable
from typing import Any

from exactident.errors import InputError
from exactident.formats.loading import load_subject
from exactident.model.model import Model
from exactident.ranks.locus import Locus, find_locus


def locus(
    source: Any,
    rows: Iterable[str] | str,
    cols: Iterable[str] | str | None = None,
    *,
    at_most: int | None = None,
    method: str | None = None,
) -> Locus:
    """Find the values of a model's symbols at which an unfolding has a low rank.

    Parameters
    ----------
    source
        A model with symbols, or whatever `load` reads. Its ``[values]`` are left out.
    rows, cols
        Item names. Without `cols`, all the items that are not rows.
    at_most
        The rank in question. By default, one less than the generic rank.
    method
        How the generic rank is proved, as for `rank`.

    >>> result = locus("example:toy", rows=["Y1", "Y5"])
    >>> result.at_most, result.relation, [case["equations"] for case in result.cases]
    (3, 'exact', [['x00 - x01'], ['x10 - x11']])
    """
    model = load_subject(source)
    if not isinstance(model, Model):
        raise InputError("a locus needs a model with symbols; a tensor has only its one rank")
    return find_locus(model, rows, cols, at_most, method)
