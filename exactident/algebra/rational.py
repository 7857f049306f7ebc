"""Small rational matrices, between NumPy's object arrays and FLINT."""

from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat

from exactident.algebra.witness import Array


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def to_flint(matrix: Array) -> fmpq_mat:
    entries = [fmpq(entry.numerator, entry.denominator) for entry in matrix.flat]
    return fmpq_mat(matrix.shape[0], matrix.shape[1], entries)


def from_flint(matrix: fmpq_mat) -> Array:
    entries = np.array(list(map(fraction, matrix.entries())), dtype=object)
    return entries.reshape(matrix.nrows(), matrix.ncols())


def pivots(matrix: Array) -> list[int]:
    """The first columns that span all the others."""
    reduced, rank = to_flint(matrix).rref()
    return [next(c for c in range(matrix.shape[1]) if reduced[r, c]) for r in range(rank)]


def inverse(matrix: Array) -> Array:
    return from_flint(to_flint(matrix).inv())


def negative_direction(form: Array, or_zero: bool = False) -> list[Fraction] | None:
    """A vector on which a symmetric matrix's quadratic form is negative, if there is one.

    >>> negative_direction(np.array([[1, 2], [2, 1]], dtype=object))
    [Fraction(-2, 1), Fraction(1, 1)]
    """
    size = len(form)
    form, vectors = form * Fraction(1), np.eye(size, dtype=object) * Fraction(1)
    for i in range(size):
        if form[i, i] < 0 or (or_zero and form[i, i] == 0):
            return list(vectors[i])
        for j in range(i + 1, size):
            if form[i, j] and not form[i, i]:
                return list(vectors[j] - vectors[i] * ((form[j, j] + 1) / (2 * form[i, j])))
            if form[i, j]:
                ratio = form[i, j] / form[i, i]
                vectors[j] -= vectors[i] * ratio
                form[j] -= form[i] * ratio
                form[:, j] -= form[:, i] * ratio
    return None
