"""The tensor that a certificate is about. The certificate holds only its digest."""

import csv
import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd, lcm, prod
from typing import Any

from .schema import Rejected, integer, limit, need, numbered, record, say, sequence, spend, string

CELLS = 2**22


class Tensor:
    """Non-negative integers in proportion to the cells, the last item changing fastest."""

    scope = "point"

    def __init__(self, reference: Any, given: Any) -> None:
        reference = dict(record(reference, "the tensor", "items shape sha256", "normalized"))
        #: A record of how the file was read. The digest is that of the cells over their sum.
        self.normalized = string(reference.pop("normalized", ""), "a sum")
        need(re.fullmatch(r"[0-9./e+-]{0,80}", self.normalized), "a sum is not a number")
        fields = record(given, "the tensor to check against", "items shape weights")
        self.item_index = numbered(fields["items"], "the items")
        self.items = list(self.item_index)
        shape = sequence(fields["shape"], "the shape", len(self.items))
        self.shape = [integer(size, "a number of categories", 1, CELLS) for size in shape]
        limit(prod(self.shape), CELLS, "cells")
        weights = sequence(fields["weights"], "the cells", prod(self.shape))
        need(set(map(type, weights)) == {int} and min(weights) >= 0 and any(weights), "a bad cell")
        common = gcd(*weights)
        self.weights: list[int] = weights if common == 1 else [w // common for w in weights]
        self.total = sum(self.weights)
        digest = hashlib.sha256(json.dumps([self.items, self.shape]).encode())
        for start in range(0, len(weights), 2**14):
            chunk = tuple(self.weights[start : start + 2**14])
            digest.update(("%x," * len(chunk) % chunk).encode())
        found = {"items": self.items, "shape": self.shape, "sha256": digest.hexdigest()}
        same = json.dumps(reference, sort_keys=True) == json.dumps(found, sort_keys=True)
        need(same, "the certificate is about another tensor")
        say(f"The tensor has {len(weights):,} cells, and the digest that the certificate records.")

    def describe(self) -> str:
        divided = self.normalized and f"; normalized by dividing by {self.normalized}"
        return f"the given tensor (J = {len(self.items)}{divided})"

    def offsets(self, items: Iterable[int]) -> list[int]:
        """Where the cells stand in which these items vary and the others are 0."""
        result = [0]
        for j in items:
            stride = prod(self.shape[j + 1 :])
            result = [start + v * stride for start in result for v in range(self.shape[j])]
        return result

    def unfold(self, rows: Sequence[int], cols: Sequence[int]) -> list[list[int]]:
        spend(2 * len(self.weights))
        weights, right = self.weights, self.offsets(cols)
        rest = self.offsets(j for j in range(len(self.items)) if j not in (*rows, *cols))
        if len(rest) == 1:
            return [[weights[r + c] for c in right] for r in self.offsets(rows)]
        return [
            [sum([weights[r + c + s] for s in rest]) for c in right] for r in self.offsets(rows)
        ]


def read_csv(lines: Iterable[str]) -> dict[str, Any]:
    """A tensor file in its clean form, for when the checker runs alone."""
    try:
        (*items, last), *rows = csv.reader(lines)
        need(all(len(row) == len(items) + 1 for row in rows), "the tensor file has a ragged row")
        need(all(len(row[-1].lower().partition("e")[2]) < 6 for row in rows), "a huge exponent")
        cells = {tuple(map(int, row[:-1])): Fraction(row[-1]) for row in rows}
    except (ValueError, ZeroDivisionError, csv.Error) as error:
        raise Rejected(f"the tensor file is not in the clean form: {error}") from None
    need(len(cells) == len(rows) > 0 and min(map(min, cells)) >= 0, "a cell is repeated or bad")
    need(last != "probability" or sum(cells.values()) == 1, "the cells do not sum to 1")
    shape = [max(column) + 1 for column in zip(*cells)]
    limit(prod(shape), CELLS, "cells")
    scale, weights = lcm(*{value.denominator for value in cells.values()}), [0] * prod(shape)
    strides = [prod(shape[j + 1 :]) for j in range(len(shape))]
    for cell, value in cells.items():
        weights[sum(map(int.__mul__, cell, strides))] = int(value * scale)
    return {"items": list(map(_name, items)), "shape": shape, "weights": weights}


def _name(cell: str) -> str:
    """Without the apostrophe that guards a formula's first character, or white space."""
    bare = cell.lstrip("'")
    is_guarded = bare != cell and (bare.startswith(tuple("=+-@")) or bare != bare.strip())
    return cell[1:] if is_guarded else cell
