"""The joint distribution of the candidate latents and of the items that are not yet explained."""

from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from exactident.algebra.rational import inverse, pivots
from exactident.algebra.roots import Points, Space, cleared, combination, layer
from exactident.algebra.witness import Array
from exactident.limits import Budget


class Joint:
    """Integer coordinates in proportion to that distribution, with an axis per item.

    A latent takes over the axis of its first child. An item that has been shown to be independent
    of all else given the latents is summed out, which leaves its axis with length 1. Nothing is
    lost in either step, and the array shrinks as the work goes on.
    """

    def __init__(self, weights: Array, budget: Budget) -> None:
        self.weights, self.space = weights, Space({}, budget)

    def marginal(self, keep: Iterable[int], of: Array | None = None) -> Array:
        array = self.weights if of is None else of
        return self.space.total(array, sorted(set(range(array.ndim)) - set(keep)))

    def placed(self, table: Array, latent: int, item: int) -> Array:
        """A table with a row per coordinate of a latent, laid along these two axes."""
        shape = [1] * self.weights.ndim
        shape[latent], shape[item] = table.shape
        return (table if latent < item else table.T).reshape(shape)

    def reveal(self, first: int, second: int, points: Points, table: Array) -> None:
        """Replace two linked items by their parent. `table` is that of the first."""
        weights = self.space.total(self.weights, [second])
        reading = table.T @ np.array(points.pairing(), dtype=object)
        rows = pivots(reading.T)
        layers = [layer(weights, first, row) for row in rows]
        self.space.budget.spend(2 * self.weights.size * (points.size + 1))
        dual = cleared(inverse(reading[rows]))[0]
        self.weights = np.concatenate([combination(list(row), layers) for row in dual], first)
        self.space.points[first] = points

    def conditional(self, item: int, latents: Iterable[int], of: Array | None = None) -> Array:
        """The item's table given these latents, whose joint distribution must be positive."""
        both = self.marginal([*latents, item], of)
        return self.space.narrowed(self.space.quotient(both, self.space.total(both, [item])))

    def sufficient(self, item: int, both: Array) -> Iterator[int]:
        """The latents that alone fix the item's table. `both` is its joint table with them all."""
        prior = self.space.total(both, [item])
        for latent in self.space.points:
            whole, scale = cleared(self.conditional(item, [latent], both))
            if np.array_equal(self.space.times(whole, prior), both * scale):
                yield latent

    def peel(self, item: int, table: Array) -> bool:
        """Sum the item out if, given everything else, this table is its distribution."""
        rest, (whole, scale) = self.space.total(self.weights, [item]), cleared(table)
        for category in range(1, self.weights.shape[item]):
            expected = self.space.times(layer(whole, item, category), rest)
            if not np.array_equal(expected, layer(self.weights, item, category) * scale):
                return False
        self.weights = rest
        return True

    def bases(self, prior: Array) -> list[tuple[int, ...]]:
        """The sets of latents that take every configuration and determine the other latents.

        `prior` is the joint distribution of all of them, and has no negative entry. A sum of such
        entries has the same square as they have together only if at most one is not zero.
        """

        def squares(array: Array) -> object:
            return self.marginal([], self.space.times(array, array)).item()

        latents, target = sorted(self.space.points), squares(prior)
        for size in range(len(latents), -1, -1):
            priors = ((s, self.marginal(s, prior)) for s in combinations(latents, size))
            positive = [(s, array) for s, array in priors if self.space.is_positive(array)]
            if positive:
                return [s for s, array in positive if squares(array) == target]
        return []
