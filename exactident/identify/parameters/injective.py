"""The last step of every proof of identifiability: the tables determine the parameters."""

from math import prod

import numpy as np

from exactident import limits
from exactident.algebra.expression import Scalar, parts, symbols
from exactident.algebra.modular import ModularWitness
from exactident.algebra.witness import Unlucky
from exactident.identify.parameters.free import Free, Place, hidden_keys
from exactident.model.item import Item
from exactident.ranks.bound import with_luck
from exactident.result import Json


def _is_seen(free: Free, item: Item) -> bool:
    """Whether the configurations that have a probability show the item's whole table."""
    if free.model.has_positive_prior:
        return True
    support = free.model.prior.support(item.parents)
    if len(support) == prod(item.states):
        return True
    is_gate = item.family in ("dina", "dino")
    return is_gate and len(support) > 2 and len(set(map(item.column, support))) == 2


def solve_steps(free: Free) -> list[Json] | None:
    """Linear systems that give the symbols in turn, or None if the tables may not give them."""
    for i, item in enumerate(free.model.items, 1):
        if not _is_seen(free, item) or any(free.chain(i, key) for key in hidden_keys(item)):
            return None
    unknown, steps = dict.fromkeys(free.holders), list[Json]()
    while unknown:
        before = len(steps)
        for name in list(unknown):
            for place in free.holders[name]:
                value = free.value(place)
                if unknown.keys() & symbols(value) == {name} and _is_linear(value, {name}):
                    steps.append(_step(free, [name], [place]))
                    del unknown[name]
                    break
        if len(steps) == before:
            system = _system(free, list(unknown))
            if system is None:
                return None
            steps.append(_step(free, *system))
            unknown = {name: None for name in unknown if name not in system[0]}
    return steps


def _is_linear(value: Scalar, names: set[str]) -> bool:
    """Whether ``value = c`` is a linear equation in these symbols, once it is cleared."""
    monomials = (monomial for half in parts(value) for monomial in half)
    return all(sum(power for name, power in m if name in names) <= 1 for m in monomials)


def _system(free: Free, unknown: list[str]) -> tuple[list[str], list[Place]] | None:
    """Symbols that as many linear equations, in no other unknown, determine."""
    left, done = set(unknown), set[str]()
    for start in unknown:
        if start in done:
            continue
        names, places = [start], dict[Place, None]()
        done.add(start)
        for name in names:
            for place in free.holders[name]:
                if place in places or not _is_linear(free.value(place), left):
                    continue
                places[place] = None
                fresh = sorted((symbols(free.value(place)) & left) - done)
                names += fresh
                done.update(fresh)
        if len(names) <= min(len(places), limits.JACOBIAN_SIZE):
            chosen = _independent(free, names, list(places))
            if len(chosen) == len(names):
                return names, chosen
    return None


def _slopes(
    free: Free, witness: ModularWitness, names: list[str], places: list[Place]
) -> np.ndarray:
    chains = [free.chain(*place) for place in places]
    return np.array([[witness.value(c[n]) if n in c else 0 for c in chains] for n in names])


def _independent(free: Free, names: list[str], places: list[Place]) -> list[Place]:
    def work(seed: str) -> list[Place]:
        witness = ModularWitness(seed, formal=True)
        return [places[i] for i in witness.pivots(_slopes(free, witness, names, places))]

    return with_luck(free.model.digest, work)


def _step(free: Free, names: list[str], places: list[Place]) -> Json:
    step: Json = {"symbols": names, "from": [f"{i}:{key}" for i, key in places]}
    if len(names) == 1:
        return step

    def work(seed: str) -> Json:
        witness = ModularWitness(seed)
        determinant = witness.determinant(_slopes(free, witness, names, places))
        if determinant is None:
            raise Unlucky
        return step | {"witness": witness.record(), "determinant": determinant}

    return with_luck(free.model.digest, work)
