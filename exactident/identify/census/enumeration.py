"""Every graph of a size once, up to the order of items and of latents.

A row is a bit mask of parents, and a graph a sorted tuple of rows. Of all the ways to number its
latents, the one with the least tuple stands for it. Every prefix of such a tuple is again of that
kind, so a search that drops the other prefixes finds each graph once (orderly generation).
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from math import comb, factorial
from numbers import Integral
from operator import add

from exactident import limits
from exactident.errors import InputError, quote

Rows = tuple[int, ...]
#: Prefixes whose completions make one piece of work.
Shard = list[Rows]
#: A shard ends once its graphs could number this many.
_SHARD = 32


def check_size(latents: object, items: object) -> tuple[int, int]:
    sizes = []
    for what, size, limit in (
        ("latents", latents, limits.CENSUS_LATENTS),
        ("items", items, limits.CENSUS_ITEMS),
    ):
        if not isinstance(size, Integral) or isinstance(size, bool) or int(size) < 1:
            raise InputError(f"{what} must be a whole number, 1 or more, not {quote(size)}")
        limits.require(int(size), limit, f"{what} in a census")
        sizes.append(int(size))
    return sizes[0], sizes[1]


def row_texts(rows: Rows, latents: int) -> list[str]:
    """Each row as digits, the first latent first."""
    return [format(row, f"0{latents}b")[::-1] for row in rows]


@lru_cache(maxsize=8)
def _renumberings(latents: int) -> list[list[int]]:
    """What each permutation of the latents makes of each row. The identity is first."""
    result = []
    for order in permutations(range(latents)):
        images = [0]
        for k in order:
            images += [image | 1 << k for image in images]
        result.append(images)
    return result


@lru_cache(maxsize=2)
def _scores(latents: int, items: int) -> list[list[int]]:
    """For each row, what it adds to a graph's score under each permutation.

    A score has one digit per row, which counts its copies. The least tuple has the highest score.
    """
    digits = [(items + 1) ** (2**latents - 1 - row) for row in range(2**latents)]
    return [[digits[image] for image in images] for images in zip(*_renumberings(latents))]


def _extensions(latents: int, items: int, prefix: Rows, length: int, after: Rows) -> Iterator[Rows]:
    """The least tuples of this length that begin with `prefix`, in order, from `after` on."""
    steps = _scores(latents, items)

    def extend(rows: Rows, scores: list[int]) -> Iterator[Rows]:
        if len(rows) == length:
            yield rows
            return
        for row in range(rows[-1] if rows else 1, 2**latents):
            longer, own = (*rows, row), scores[0] + steps[row][0]
            if longer >= after[: len(longer)] and all(
                map(own.__ge__, map(add, scores, steps[row]))
            ):
                yield from extend(longer, list(map(add, scores, steps[row])))

    return extend(prefix, [sum(steps[row][i] for row in prefix) for i in range(len(steps[0]))])


def completions(latents: int, items: int, prefix: Rows = (), after: Rows = ()) -> Iterator[Rows]:
    """The graphs with no childless latent that begin with `prefix` and come after `after`."""
    for rows in _extensions(latents, items, prefix, items, after):
        if rows > after and all(any(row >> k & 1 for row in rows) for k in range(latents)):
            yield rows


def shards(latents: int, items: int, after: Rows = ()) -> Iterator[Shard]:
    """Pieces of work, in order, whose completions are all the graphs that come after `after`."""

    def most(last: int, missing: int) -> int:
        return comb(2**latents - last + missing - 1, missing)

    missing = max(n for n in range(items + 1) if n <= 1 or most(1, n) <= 3 * _SHARD)
    shard, size = [], 0
    for prefix in _extensions(latents, items, (), items - missing, after):
        shard.append(prefix)
        size += most(prefix[-1] if prefix else 1, missing)
        if size >= _SHARD:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def count_graphs(latents: int, items: int) -> int:
    """How many graphs there are, by Burnside's lemma, without listing them.

    >>> count_graphs(3, 7), count_graphs(4, 7)
    (328, 5745)
    """
    return _count_any(latents, items) - _count_any(latents - 1, items)


def _count_any(latents: int, items: int) -> int:
    """The same with childless latents allowed: the mean number that a permutation fixes."""
    total = 0
    for cycles, repeats in Counter(map(_cycle_lengths, _renumberings(latents))).items():
        fixed = [1] + [0] * items  # by number of items; a fixed graph is a union of whole cycles
        for length in cycles:
            for size in range(length, items + 1):
                fixed[size] += fixed[size - length]
        total += repeats * fixed[items]
    return total // factorial(latents)


def _cycle_lengths(images: list[int]) -> tuple[int, ...]:
    lengths, left = [], set(range(1, len(images)))
    while left:
        row, length = images[left.pop()], 1
        while row in left:
            left.remove(row)
            row, length = images[row], length + 1
        lengths.append(length)
    return tuple(sorted(lengths))
