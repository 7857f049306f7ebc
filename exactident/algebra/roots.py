"""Exact functions on a grid whose points may be irrational, in rational coordinates.

An axis has some rational points, followed by the real roots of one polynomial. The coordinates of
a function along it are its values at the rational points, and then the coefficients of the
polynomial that it agrees with at the roots. An axis of length 1 holds a constant.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import lcm
from typing import Any

import numpy as np

from exactident.algebra.witness import Array
from exactident.limits import Budget

#: What one call into NumPy costs, in operations on entries.
_CALL = 40


class Points:
    """The `size` points of one axis. `polynomial` is monic, and listed from its constant term up
    without its leading 1. Its roots must be real and distinct."""

    def __init__(self, size: int, polynomial: Sequence[int] = ()) -> None:
        self.size, self.polynomial = size, list(polynomial)
        degree = len(polynomial)
        self.rational = first = size - degree
        self.unit = [int(e <= first) for e in range(size)]
        powers = [[int(a == b) for b in range(degree)] for a in range(degree)]
        for _ in range(degree - 1):
            *low, top = powers[-1]
            powers.append([a - top * c for a, c in zip([0, *low], polynomial)])
        #: The product of two coordinates' basis functions, where it is not zero.
        self.products = {(e, e): {e: 1} for e in range(first)} | {
            (first + a, first + b): {first + c: n for c, n in enumerate(powers[a + b]) if n}
            for a, b in product(range(degree), repeat=2)
        }
        #: Each basis function, summed over the points.
        self.traces = [1] * first + [
            sum(powers[a + b][b] for b in range(degree)) for a in range(degree)
        ]

    def pairing(self) -> list[list[int]]:
        """The product of each two basis functions, summed over the points."""
        return [
            [
                sum(n * self.traces[g] for g, n in self.products.get((e, f), {}).items())
                for f in range(self.size)
            ]
            for e in range(self.size)
        ]


def layer(array: Array, axis: int, place: int) -> Array:
    """A view of one place along an axis, which keeps the axis."""
    return array[(slice(None),) * axis + (slice(place, place + 1),)]


def cleared(array: Array) -> tuple[Array, int]:
    """Rational entries as integers over one denominator."""
    scale = lcm(*{entry.denominator for entry in array.flat})
    whole = np.frompyfunc(lambda entry: entry.numerator * (scale // entry.denominator), 1, 1)
    return whole(array), scale


def combination(weights: Sequence[int], arrays: Sequence[Array]) -> Any:
    """A weighted sum of arrays, without the work that weights of 0 and 1 would waste."""
    terms = (
        array if weight == 1 else array * weight for weight, array in zip(weights, arrays) if weight
    )
    first = next(terms, None)
    return np.zeros_like(arrays[0]) if first is None else sum(terms, first)


class Space:
    """Arithmetic on object arrays in which some axes are `points` and the others plain indices."""

    def __init__(self, points: Mapping[int, Points], budget: Budget) -> None:
        self.points, self.budget = dict(points), budget

    def _irrational(self, array: Array) -> list[int]:
        return [k for k, axis in self.points.items() if axis.polynomial and array.shape[k] > 1]

    def spread(self, array: Array, axis: int) -> Array:
        """The coordinates of a function that is constant along this axis."""
        return np.concatenate([array * entry for entry in self.points[axis].unit], axis)

    def narrowed(self, array: Array) -> Array:
        """The same function, with length 1 on each axis along which it is constant."""
        for axis in self.points:
            first = layer(array, axis, 0)
            if array.shape[axis] > 1 and np.array_equal(array, self.spread(first, axis)):
                array = first
        return array

    def total(self, array: Array, axes: Sequence[int]) -> Array:
        """The sum over these axes, none of which holds a constant."""
        for axis in sorted(axes):
            if (size := array.shape[axis]) > 1:
                self.budget.spend(array.size + _CALL)
                weights = self.points[axis].traces if axis in self.points else [1] * size
                array = combination(weights, [layer(array, axis, e) for e in range(size)])
        return array

    def times(self, left: Array, right: Array) -> Array:
        """The product at every point."""
        shape = np.broadcast_shapes(left.shape, right.shape)
        shared = [k for k in self._irrational(left) if right.shape[k] > 1]
        self.budget.spend(int(np.prod(shape)) + _CALL)
        if not shared:
            return np.asarray(left * right)
        axis, result = shared[0], np.zeros(shape, dtype=object)
        for (e, f), terms in self.points[axis].products.items():
            factors = layer(left, axis, e), layer(right, axis, f)
            if all(map(np.count_nonzero, factors)):
                term = self.times(*factors)
                for g, coefficient in terms.items():
                    layer(result, axis, g)[...] += coefficient * term
        return result

    def _symmetric(self, array: Array, axis: int) -> Iterator[tuple[Array, Array]]:
        """The elementary symmetric functions of the values along an axis (Faddeev-LeVerrier).

        Each comes with a cofactor. The last function is `array` times its cofactor.
        """
        cofactor = np.ones_like(layer(array, axis, 0))
        for other in self._irrational(cofactor):
            cofactor = self.spread(layer(cofactor, other, 0), other)
        cofactor = self.spread(cofactor, axis)
        for order in range(1, self.points[axis].size + 1):
            term = self.times(array, cofactor)
            function = self.total(term, [axis]) // order
            yield function, cofactor
            cofactor = self.spread(function, axis) - term

    def is_positive(self, array: Array, or_zero: bool = False) -> bool:
        """Whether a function with integer coordinates is positive at every point.

        Real numbers are all positive exactly when their elementary symmetric functions are.
        """
        array = self.narrowed(array) if self._irrational(array) else array
        for axis in self._irrational(array):
            return all(self.is_positive(f, or_zero) for f, _ in self._symmetric(array, axis))
        return bool(min(array.flat) >= (0 if or_zero else 1))

    def quotient(self, top: Array, bottom: Array) -> Array:
        """The coordinates, as fractions, of a quotient by a function that is nowhere zero."""
        while axes := self._irrational(bottom := self.narrowed(bottom)):
            *_, (bottom, cofactor) = self._symmetric(bottom, axes[0])
            top = self.times(top, cofactor)
        self.budget.spend(_CALL * top.size)
        return np.asarray(np.frompyfunc(Fraction, 2, 1)(top, bottom))
