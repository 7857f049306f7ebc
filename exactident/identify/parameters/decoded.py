"""The dimension for many latents, without a sum over their configurations.

A binary item with two distributions can be inverted, which turns it into a noiseless function of
its parents and changes no rank. If such items tell all classes of configurations apart, the prior's
columns become unit vectors, and what is left is a small matrix with a column per item parameter.
"""

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import compress
from math import prod
from typing import Any

import numpy as np

from exactident import limits
from exactident.algebra.expression import total
from exactident.algebra.modular import ModularWitness
from exactident.algebra.witness import Array, Unlucky, Witness
from exactident.identify.parameters.free import Free, generic_size
from exactident.identify.parameters.jacobian import slopes
from exactident.identify.parameters.kruskal import matching
from exactident.identify.parameters.profiles import (
    LISTED_ENTRIES,
    child_masks,
    gate_kind,
    is_flexible,
    patterns,
)
from exactident.model.configurations import Configuration, every, label
from exactident.model.prior import JointPrior
from exactident.ranks.bound import Bound, with_luck, witnessed
from exactident.result import Json

#: Rows times latents times items, for the matrix that is left once items copy the latents.
COPY_WORK = 2 * 10**7
_ROWS_A_COLUMN = 4

#: A gate, and whether it is tripped: its guess or its slip.
Side = tuple[int, int]


def _square(witness: Witness, matrix: Array) -> tuple[list[int], list[int], Json]:
    """Rows and columns of a largest invertible minor."""
    rows = witness.pivots(matrix.T)
    columns = witness.pivots(matrix[rows])
    determinant = witness.determinant(matrix[np.ix_(rows, columns)]) if rows else "1"
    if determinant is None or len(rows) != len(columns):
        raise Unlucky
    return rows, columns, {"witness": witness.record(), "determinant": determinant}


class Gates:
    """DINA or DINO. An error in one gate moves mass to a pattern that no configuration has."""

    def __init__(self, free: Free, ideal: list[int]) -> None:
        self.free, self.model, self.ideal = free, free.model, set(ideal)
        self.masses = self._masses() if free.is_point and free.model.prior.kind == "joint" else None
        #: For each side of each gate, the patterns that it moves mass to.
        self.targets: dict[Side, list[int]] = {
            (j, side): [] for j in range(len(self.model.items)) for side in (0, 1)
        }
        for pattern in ideal:
            for j in range(len(self.model.items)):
                if pattern ^ 1 << j not in self.ideal:
                    self.targets[j, pattern >> j & 1].append(pattern ^ 1 << j)
        #: The sides that a kernel vector moves.
        self.loose: list[Side] = []
        self.minor = with_luck(self.model.digest, self._minor)

    @classmethod
    def of(cls, free: Free) -> "Gates | None":
        items = free.model.items
        if not gate_kind(items) or 2 * len(items) > limits.JACOBIAN_SIZE:
            return None
        if any(item.coefficient("guess") + item.coefficient("slip") == 1 for item in items):
            return None
        ideal = patterns(items, range(len(free.model.latents)))
        return (
            None if ideal is None or len(ideal) * len(items) > LISTED_ENTRIES else cls(free, ideal)
        )

    def _masses(self) -> dict[int, Any]:
        model, terms = self.model, dict[int, list[Any]]()
        assert isinstance(model.prior, JointPrior)
        masks = child_masks(model.items, range(len(model.latents)))
        tripping = int(gate_kind(model.items) == "dino")
        for configuration, mass in model.prior.profiles().items():
            pattern = 0
            for mask, state in zip(masks, configuration):
                pattern |= mask if state == tripping else 0
            terms.setdefault(pattern, []).append(mass)
        return {pattern: total(values) for pattern, values in terms.items()}

    def _minor(self, seed: str) -> Json:
        witness, sides = ModularWitness(seed), list(self.targets)

        @cache
        def mass(pattern: int) -> Any:
            if self.masses is None:
                return witness.random(f"mass:{pattern}", 1, 1)[0, 0]
            return witness.value(self.masses.get(pattern, Fraction(0)))

        for each in (_ROWS_A_COLUMN, LISTED_ENTRIES // len(sides) ** 2):
            rows = list(dict.fromkeys(x for found in self.targets.values() for x in found[:each]))
            matrix = np.zeros((len(rows), len(sides)), dtype=np.int64)
            for row, target in zip(matrix, rows):
                for j in range(len(self.model.items)):
                    if (source := target ^ 1 << j) in self.ideal:
                        row[2 * j + (source >> j & 1)] = mass(source)
            chosen, columns, evidence = _square(witness, matrix)
            if len(columns) == len(sides):
                break
        self.loose = list(compress(sides, witness.kernel(matrix).sum(axis=0)))
        return {"rows": [str(rows[i]) for i in chosen], "columns": columns, **evidence}

    @property
    def lower(self) -> Bound | None:
        free = self.free
        is_untied = free.is_point or all(part.values is None for part in free.parts)
        if not is_untied or self.model.prior.kind != "joint":
            return None
        return Bound(len(self.ideal) - 1 + len(self.minor["rows"]), {"rule": "gates", **self.minor})

    @property
    def upper(self) -> Bound:
        reached = {target for side in self.loose for target in self.targets[side]}
        loose = self.loose if len(reached) < len(self.loose) else []
        bound = len(self.ideal) - 1 + len(self.targets) - len(loose) + len(reached) * bool(loose)
        return Bound(bound, {"rule": "gates", "columns": [2 * j + side for j, side in loose]})


def copies_bound(free: Free) -> Bound | None:
    """A lower bound from a point at which one item copies each latent, or as many as can be."""
    model = free.model
    if model.prior.kind != "joint" or not free.is_whole(0) or set(model.states) != {2}:
        return None

    def can_copy(j: int) -> bool:
        item = model.items[j]
        return item.categories == 2 and (
            is_flexible(item) or (len(item.parents) == 1 and item.depends(0))
        )

    latents = range(len(model.latents))
    usable = [
        sorted(filter(can_copy, own), key=lambda j: len(model.items[j].parents))
        for own in free.children
    ]
    copies = dict(sorted(matching(latents, usable).items()))
    if free.is_point and len(copies) < len(latents):
        return None
    width = sum(generic_size(i) if i.values is None else len(i.values) for i in model.items)
    is_probit = any(item.link == "probit" for item in model.items)
    most = limits.BALL_MINOR_SIZE if is_probit else limits.JACOBIAN_SIZE
    work = _ROWS_A_COLUMN * width * len(latents) * len(model.items) * (20 if is_probit else 1)
    is_small = (
        width <= most and work <= COPY_WORK and max(len(i.parents) for i in model.items) <= 16
    )
    rows = list(_candidates(free, copies)) if is_small else []
    return witnessed(model, range(len(model.items)), partial(_copies_minor, free, copies, rows))


def _candidates(free: Free, copies: dict[int, int]) -> Iterator[Configuration]:
    """Configurations among which each row of each item's table occurs a few times."""
    model, chance = free.model, random.Random(free.model.digest)
    for item in model.items:
        size = generic_size(item) if item.values is None else len(item.values)
        rows = list(every(item.states)) if prod(item.states) <= 2 * size else [()] * size
        for states in rows * (_ROWS_A_COLUMN - 1) * (item.categories - 1):
            fixed = dict(zip(item.parents, states))
            yield tuple(
                fixed.get(k, chance.getrandbits(1)) * (k in copies)
                for k in range(len(model.latents))
            )


def _copies_minor(
    free: Free, copies: dict[int, int], rows: Sequence[Configuration], witness: Witness
) -> Bound:
    model, reduced = free.model, _Reduced(free, copies, witness)
    found = [reduced.row(i, configuration) for i, configuration in enumerate(rows)]
    names = list(dict.fromkeys(name for row in found for name in row))
    matrix = np.array([[row.get(name, 0) for name in names] for row in found], dtype=witness.dtype)
    chosen, columns, minor = _square(witness, matrix) if names else ([], [], None)
    evidence: Json = {
        "rule": "copies",
        "copies": {model.latents[k]: model.item_names[j] for k, j in copies.items()},
    }
    if chosen and minor:
        evidence |= {
            "rows": [[i, label(rows[i], model.states)] for i in chosen],
            "columns": [names[i] for i in columns],
            **minor,
        }
    return Bound(2 ** len(copies) - 1 + len(chosen), evidence)


class _Reduced:
    """Rows of the Jacobian at one cell of the copies, with the prior's columns eliminated."""

    def __init__(self, free: Free, copies: dict[int, int], witness: Witness) -> None:
        self.free, self.model, self.copies, self.witness = free, free.model, copies, witness
        self.others = sorted(set(range(len(self.model.items))) - set(copies.values()))
        self.copied = {j: k for k, j in copies.items()}
        self.local = cache(self._local)

    def _local(self, j: int, states: Configuration) -> tuple[Array, list[tuple[str, int, Any]]]:
        """An item's distribution, and each parameter's slope on the category that it moves."""
        item, witness = self.model.items[j], self.witness
        moves = slopes(item, states)
        if j in self.copied and len(item.parents) > 1:  # the point at which it is a pure child
            states = tuple(h * (k == self.copied[j]) for k, h in zip(item.parents, states))
            moves = dict.fromkeys(moves, next(iter(slopes(item, states).values())))
        weights = witness.array(item.weights(states))
        scale = witness.inverse(sum(weights)) if item.link == "logit" else 1
        square = witness.reduce(scale * scale)
        return witness.reduce(weights * scale), [
            (
                name,
                v,
                witness.reduce(
                    witness.reduce(witness.value(slope) * square) * witness.value(factor)
                ),
            )
            for key, (v, slope) in moves.items()
            for name, factor in self.free.chain(j + 1, key).items()
        ]

    def _at(self, j: int, configuration: Configuration) -> tuple[Array, list[tuple[str, int, Any]]]:
        return self.local(j, tuple([configuration[k] for k in self.model.items[j].parents]))

    def _mass(self, configuration: Configuration) -> Any:
        prior = self.model.prior
        if self.free.is_point and isinstance(prior, JointPrior):
            return self.witness.value(prior.profiles().get(configuration, Fraction(0)))
        return self.witness.random(f"mass:{label(configuration, prior.states)}", 1, 1).item()

    def row(self, number: int, cell: Configuration) -> dict[str, Any]:
        witness, items, reduce = self.witness, self.model.items, self.witness.reduce
        widest = max(item.categories for item in items)
        weights = witness.random(f"row:{number}", len(items), widest).tolist()

        def mean(j: int, configuration: Configuration) -> Any:
            return reduce(
                sum(w * p for w, p in zip(weights[j], self._at(j, configuration)[0].tolist()))
            )

        def multiplied(values: Any) -> Any:
            result = 1
            for value in values:
                result = reduce(result * value)
            return result

        means, found = {j: mean(j, cell) for j in self.others}, dict[str, Any]()
        whole, mass = multiplied(means.values()), self._mass(cell)
        for j in self.others:
            rest = reduce(reduce(mass * whole) * witness.inverse(means[j]))
            for name, v, slope in self._at(j, cell)[1]:
                gain = reduce((weights[j][v] - weights[j][0]) * slope)
                found[name] = reduce(found.get(name, 0) + rest * gain)
        for k, j in self.copies.items():
            source = (*cell[:k], 1 - cell[k], *cell[k + 1 :])
            moved = {i: mean(i, source) for i in self.free.children[k] if i in means}
            low, high = (self.local(j, (h,) * len(items[j].parents))[0].tolist()[1] for h in (0, 1))
            change = (multiplied((means | moved).values()) - whole) * (2 * cell[k] - 1)
            rest = multiplied([change, self._mass(source), witness.inverse(high - low)])
            for name, _, slope in self._at(j, source)[1]:
                found[name] = reduce(found.get(name, 0) + rest * slope)
        return found
