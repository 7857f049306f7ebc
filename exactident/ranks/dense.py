"""The rank of an unfolding from its cells, by linear algebra alone."""

from contextlib import suppress
from fractions import Fraction
from math import prod
from typing import cast

import numpy as np

from exactident import limits
from exactident.algebra.kernel import Vector, integer_kernel
from exactident.algebra.modular import ModularWitness
from exactident.algebra.roots import combination
from exactident.algebra.witness import Array, Unlucky, Witness, words
from exactident.errors import LimitError
from exactident.model.model import Model
from exactident.model.tensor import Tensor
from exactident.ranks.bound import OTHER, Bound, Sides, with_luck, witnessed
from exactident.ranks.columns import Columns
from exactident.ranks.kernel import unfolding_kernel, written


def _submatrix(witness: Witness, matrix: Array) -> Bound:
    """A largest invertible submatrix."""
    cols = witness.pivots(matrix)[: witness.largest_minor]
    rows = witness.pivots(matrix[:, cols].T)
    if len(rows) < len(cols) or not (
        determinant := witness.determinant(matrix[np.ix_(rows, cols)])
    ):
        raise Unlucky
    evidence = {"rule": "cells", "rows": rows, "cols": cols, "witness": witness.record()}
    return Bound(len(rows), evidence | {"determinant": determinant}, exhaustive=True)


def _shape(extents: tuple[int, ...]) -> Bound:
    return Bound(
        min(extents), {"rule": "shape", "side": "rows" if extents[0] <= extents[1] else "cols"}
    )


def tensor_bounds(tensor: Tensor, sides: Sides) -> tuple[Bound, Bound]:
    """A few lines of a lopsided unfolding are tried first. The others only have to confirm them."""
    extents = tuple(prod(tensor.shape[j] for j in sides[side]) for side in OTHER)
    matrix = tensor.summed(sides["rows"] + sides["cols"]).reshape(extents)
    shape = _shape(extents)
    side = shape.evidence["side"]
    wide = matrix if side == "rows" else matrix.T

    def from_lines(seed: str, lines: Array) -> tuple[Bound, Bound] | None:
        """The bounds that these lines of the long side give, if they are all that it can give."""
        witness, part = ModularWitness(seed), wide[:, lines] // tensor.common_factor
        is_whole = len(lines) == wide.shape[1]
        residues = (part % witness.prime).astype(np.int64)
        if not residues.any():
            return None
        lower = _submatrix(witness, residues if side == "rows" else residues.T)
        lower.evidence[OTHER[side]] = lines[lower.evidence[OTHER[side]]].tolist()
        if lower.value == shape.value:
            return lower, shape
        try:
            vectors = integer_kernel(part.T, seed)
        except LimitError:
            return (lower, shape) if is_whole else None
        if not is_whole and not all(_annihilates(vector, wide) for vector in vectors):
            return None
        evidence = {"rule": "kernel", "side": side, "vectors": written(vectors)}
        return lower, Bound(shape.value - len(vectors), evidence)

    def attempt(seed: str) -> tuple[Bound, Bound]:
        count, length, found = 2 * shape.value + 16, wide.shape[1], None
        if 2 * count < length:
            found = from_lines(seed, np.unique(words(seed, "lines", count) % length))
        if found := found or from_lines(seed, np.arange(length)):
            return found
        raise Unlucky

    return with_luck(tensor.digest, attempt)


def _annihilates(vector: Vector, matrix: Array) -> bool:
    weights = [int(cast(Fraction, weight)) for weight in vector.values()]
    return not np.count_nonzero(combination(weights, [matrix[row] for row in vector]))


def dense_bounds(model: Model, sides: Sides) -> tuple[Bound, Bound]:
    """Every cell, as the sum over latent configurations that defines it."""
    items = sides["rows"] + sides["cols"]
    mend = "leave --method dense out"
    limits.require(model.cells(items), limits.CELLS, "cells in an unfolding", mend)
    columns = Columns.every(model, model.reach(items))
    extents = tuple(model.cells(sides[side]) for side in OTHER)
    limits.require(
        max(extents) * len(columns), 4 * limits.MINOR_ENTRIES, "entries in a table", mend
    )

    def cells(witness: Witness) -> Bound:
        tables = []
        for side in OTHER:
            rows = witness.ones(1, len(columns))
            for j in sides[side]:
                table = columns.table(witness, j, not model.is_rbm)[:, columns.seen_by(j)[1]]
                rows = witness.reduce(rows[:, None, :] * table).reshape(-1, len(columns))
            tables.append(rows)
        weighted = witness.reduce(tables[0] * columns.weights(witness, items))
        return _submatrix(witness, witness.matmul(weighted, tables[1].T))

    lower, upper = witnessed(model, items, cells), _shape(extents)
    if lower.value < upper.value:
        with suppress(LimitError):
            upper = unfolding_kernel(columns, sides, dict.fromkeys(OTHER, "cells"))
    return lower, upper
