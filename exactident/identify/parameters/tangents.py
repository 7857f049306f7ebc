"""Exact directions in which the tensor does not move: the Jacobian's kernel."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from math import lcm, prod

import numpy as np

from exactident import limits
from exactident.algebra.expression import ONE, ZERO, Scalar, generators, parts, text, total
from exactident.algebra.kernel import integer_kernel, polynomial_kernel
from exactident.algebra.polynomial import Ring
from exactident.algebra.witness import Array
from exactident.errors import LimitError
from exactident.identify.parameters.free import Free, latent_keys
from exactident.identify.parameters.jacobian import slopes
from exactident.identify.parameters.profiles import class_numbers
from exactident.model.configurations import Configuration, every
from exactident.ranks.bound import Bound, with_luck

#: Configurations times cells times parameters of an exact Jacobian: of numbers, and of expressions.
EXACT_WORK = 2 * 10**6
SYMBOLIC_WORK = 4000
#: Products of terms in the elimination of one symbolic Jacobian.
SYMBOLIC_PRODUCTS = 2 * 10**5
#: In an RBM, the column of the tensor itself, as its cells are known only up to scale.
SCALE = "(scale)"

Direction = dict[str, Scalar]


def _outer(vectors: Sequence[Sequence[Scalar]]) -> Array:
    result = np.array([ONE], dtype=object)
    for vector in vectors:
        result = np.multiply.outer(result, np.array(vector, dtype=object)).ravel()
    return result


def _prior_slopes(free: Free, configuration: Configuration) -> tuple[Scalar, dict[str, Scalar]]:
    """The weight of one configuration, and its derivative by each key of the prior."""
    prior = free.model.prior
    if prior.kind == "joint":
        keys = list(prior.generic_keys())
        place = int(np.ravel_multi_index(configuration, prior.states)) if configuration else 0
        if place:
            return prior.coefficient(keys[place - 1]), {keys[place - 1]: ONE}
        return 1 - total(map(prior.coefficient, keys)), dict.fromkeys(keys, -ONE)
    rows = prior.factors(range(len(configuration)))
    factors, found = [row[h] for (_, row), h in zip(rows, configuration)], {}
    weight = prod(factors, start=ONE)
    for k, state in enumerate(configuration):
        keys, others = latent_keys(prior, k), prod(factors[:k] + factors[k + 1 :], start=ONE)
        if state:
            found[keys[state - 1]] = weight if free.model.is_rbm else others
        elif not free.model.is_rbm:
            found |= dict.fromkeys(keys, -others)
    return weight, found


def _exact_columns(free: Free, names: Collection[str], items: Sequence[int]) -> dict[str, Array]:
    """The Jacobian, with a row for each cell of these items and each class of the others."""
    model = free.model
    others = sorted(set(range(len(model.items))) - set(items))
    groups = class_numbers(model, others, range(len(model.latents)))
    assert groups is not None
    shape = int(groups.max()) + 1, model.cells(items)
    columns = {name: np.full(shape, ZERO, dtype=object) for name in names}

    def add(group: int, i: int, key: str, factor: Scalar, vectors: list[Sequence[Scalar]]) -> None:
        for name, slope in free.chain(i, key).items():
            if name in columns and factor != 0:
                columns[name][group] += _outer([[factor * slope], *vectors])

    for group, configuration in zip(groups.tolist(), every(model.states)):
        chosen = [
            (model.items[j], tuple(configuration[k] for k in model.items[j].parents)) for j in items
        ]
        vectors: list[Sequence[Scalar]] = [
            i.weights(c) if model.is_rbm else i.distribution(c) for i, c in chosen
        ]
        weight, moves = _prior_slopes(free, configuration)
        for key, slope in moves.items():
            add(group, 0, key, slope, vectors)
        if SCALE in columns:
            columns[SCALE][group] += _outer([[weight], *vectors])
        for place, (item, own) in enumerate(chosen):
            scale = weight if model.is_rbm else weight / total(item.weights(own)) ** 2
            for key, (v, slope) in slopes(item, own).items():
                move = [
                    Fraction((u == v) - (u == 0 and not model.is_rbm))
                    for u in range(item.categories)
                ]
                add(
                    group,
                    items[place] + 1,
                    key,
                    scale * slope,
                    [*vectors[:place], move, *vectors[place + 1 :]],
                )
    return columns


def _kernel(matrix: Array, seed: str) -> list[dict[int, Scalar]]:
    if all(isinstance(entry, Fraction) for entry in matrix.flat):
        scales = np.array(
            [[lcm(*(entry.denominator for entry in row))] for row in matrix], dtype=object
        )
        return integer_kernel(np.frompyfunc(int, 1, 1)(matrix * scales), seed)
    ring = Ring(matrix.flat)
    ring.budget = limits.Budget(SYMBOLIC_PRODUCTS, "products of polynomial terms")
    ring.budget.spend(sum(len(half) for entry in matrix.flat for half in parts(entry)))
    return polynomial_kernel(ring, [ring.cleared(row) for row in matrix.tolist()], seed)


def _is_rational(free: Free, items: Sequence[int]) -> bool:
    """Whether the prior and these items hold only rational probabilities."""
    model = free.model
    values = [v for _, row in model.prior.factors(range(len(model.latents))) for v in row]
    values += [
        v for j in items for c in every(model.items[j].states) for v in model.items[j].weights(c)
    ]
    return not any(map(generators, values))


def directions(free: Free, names: Sequence[str], wanted: int) -> tuple[list[int], list[Direction]]:
    """Independent kernel vectors on these parameters, and the items that verifying them expands.

    Only the items that hold the parameters are expanded, unless that gives fewer than `wanted`.
    """
    model, best = free.model, (list[int](), list[Direction]())
    size, everything = prod(model.states), list(range(len(model.items)))
    if size > 256 or not names:
        return best
    own = [j for j in everything if not set(names).isdisjoint(free.names(j + 1))]
    columns = [SCALE] * model.is_rbm + list(names)
    for items in (own, everything)[: 1 + (own != everything)]:
        work = size * model.cells(items) * len(columns)
        if len(best[1]) >= wanted or work > (
            EXACT_WORK if _is_rational(free, items) else SYMBOLIC_WORK
        ):
            break
        if any(model.items[j].link == "probit" for j in items):
            break
        try:
            found = _exact_columns(free, columns, items)
            matrix = np.column_stack([found[name].ravel() for name in columns])
            vectors = with_luck(model.digest, lambda seed, matrix=matrix: _kernel(matrix, seed))  # type: ignore[misc]
        except LimitError:
            break
        if len(vectors) > len(best[1]):
            best = items, [{columns[i]: value for i, value in vector.items()} for vector in vectors]
    return best


def kernel_bound(free: Free, names: Sequence[str], lower: int) -> Bound | None:
    """An upper bound on the dimension, from kernel vectors on these parameters."""
    items, found = directions(free, names, free.count - lower)
    if not found:
        return None
    vectors = [{name: text(value) for name, value in vector.items()} for vector in found]
    evidence = {"rule": "kernel", "items": free.model.names(items), "vectors": vectors}
    return Bound(free.count - len(found), evidence)
