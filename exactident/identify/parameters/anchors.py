"""Identifiability latent by latent: Kruskal's theorem determines one pure child of each.

That child is the latent's anchor. Inverting its table makes the latent as good as observed, so a
later step may fix the states of the latents that are anchored already.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, combinations, islice
from math import prod

import numpy as np

from exactident import limits
from exactident.algebra.witness import Witness
from exactident.errors import LimitError
from exactident.identify.parameters.free import Free
from exactident.identify.parameters.profiles import GATES, LISTED_ROWS, is_flexible
from exactident.model import configurations
from exactident.model.configurations import Configuration, every, restriction
from exactident.model.item import Item
from exactident.model.model import Model
from exactident.ranks.blocks import is_full_rank_pure
from exactident.ranks.bound import Bound, guided, witnessed
from exactident.result import Json

#: Configurations times items and latents, over all the sums that tell a latent's states apart.
ANCHOR_WORK = 2 * 10**7
_CONTEXTS, _PAIRS, _SINGLE_ITEMS = 16, 24, 8

Context = dict[int, int]


def _columns(model: Model, item: Item, k: int, context: Context) -> list[Configuration]:
    """The item's parents' states, for each state of latent k."""
    return [tuple(context.get(p, h) for p in item.parents) for h in range(model.states[k])]


def _has_full_rank(model: Model, item: Item, rows: Sequence[Configuration]) -> bool:
    """Whether the item's distributions at these configurations are independent."""
    if len(rows) > item.categories or len(set(map(item.column, rows))) < len(rows):
        return False
    if len(rows) <= 2 or item.values is None:
        return True
    return guided(
        model, lambda w: w.rank(np.array([w.array(item.weights(c)) for c in rows]))
    ) == len(rows)


class _Search:
    def __init__(self, free: Free) -> None:
        self.free, self.model = free, free.model
        self.anchors: dict[int, int] = {}
        self.work = 0

    def step(self, k: int) -> Json | None:
        model, children = self.model, self.free.children[k]
        pure = [j for j in children if is_full_rank_pure(model, j)]
        if not pure:
            return None
        usable = [j for j in children if set(model.items[j].parents) - {k} <= self.anchors.keys()]
        usable.sort(key=lambda j: (j not in pure, len(model.items[j].parents)))
        anchor, others = usable[0], usable[1:]
        for second, third in islice(combinations(others, 2), _PAIRS):
            for context in self._contexts(k, second, third):
                rows = _columns(model, model.items[third], k, context)
                if len(set(map(model.items[third].column, rows))) == len(rows):
                    return self._record(k, anchor, second, context, "columns", [third])
        for second in others[:_SINGLE_ITEMS]:
            for context in islice(self._contexts(k, second), 2):
                if found := self._by_the_rest(k, anchor, second, context):
                    return found
        return None

    def _contexts(self, k: int, second: int, *more: int) -> Iterator[Context]:
        """States of the other parents, at which the second item has full rank."""
        model, item = self.model, self.model.items[second]
        latents = [p for p in model.parents([second, *more]) if p != k]
        ones = [(1,) * len(latents)] if latents else []
        support = None if model.has_positive_prior else set(model.prior.support([*latents, k]))
        for states in islice(chain(ones, every(model.sizes(latents))), _CONTEXTS):
            if support is None or all((*states, h) in support for h in range(model.states[k])):
                context = dict(zip(latents, states))
                if _has_full_rank(model, item, _columns(model, item, k, context)):
                    yield context

    def _by_the_rest(self, k: int, anchor: int, second: int, context: Context) -> Json | None:
        """A step in which items with parents that are not fixed tell the states apart."""
        model, taken = self.model, {anchor, second, *(self.anchors[p] for p in context)}
        record = partial(self._record, k, anchor, second, context)
        near = [j for j in self.free.children[k] if j not in taken]
        for j in near:
            if is_flexible(model.items[j]) or _is_monotone(model, model.items[j], k, context):
                return record("child", [j])
        if model.prior.kind == "independent":
            near = [j for j in near if prod(model.items[j].states) <= LISTED_ROWS]
            if not near:
                return None
        far = (j for j in range(len(model.items)) if j not in taken)
        rest = sorted(far, key=lambda j: (j not in near, len(model.items[j].parents)))
        groups = [[j] for j in rest[:_SINGLE_ITEMS]] + [near[:_SINGLE_ITEMS], rest]
        for group in filter(None, groups):
            if (latents := self._afford(group, [k, *context])) is not None:
                work = partial(_means, model, k, context, group, latents)
                with suppress(LimitError):
                    if (found := witnessed(model, group, work)).value:
                        return record("means", group) | found.evidence
        return None

    def _afford(self, group: list[int], fixed: list[int]) -> list[int] | None:
        model = self.model
        latents = model.reach(group, fixed)
        size = prod(model.sizes(latents))
        work = size * (len(model.items if model.is_rbm else group) + len(latents))
        work *= 100 if any(model.items[j].link == "probit" for j in group) else 1
        work += len(model.prior.values or ()) * (model.prior.kind == "joint")
        if size > limits.CONFIGURATIONS or self.work + work > ANCHOR_WORK:
            return None
        if any(prod(model.items[j].states) > LISTED_ROWS for j in group):
            return None
        self.work += work
        return latents

    def _record(
        self, k: int, anchor: int, second: int, context: Context, by: str, third: list[int]
    ) -> Json:
        model = self.model
        self.anchors[k] = anchor
        return {
            "pair": model.names([anchor, second]),
            "given": {model.latents[p]: state for p, state in context.items()},
            "third": model.names(third),
            "by": by,
        }


def _is_monotone(model: Model, item: Item, k: int, context: Context) -> bool:
    """Whether the item's mean moves with latent k, as no context moves it the other way."""
    is_product = model.prior.kind == "independent" and model.has_positive_prior
    is_product &= context.keys().isdisjoint(item.parents)  # a fixed parent may silence a gate
    return (
        is_product and item.family in ("noisy-or", *GATES) and item.depends(item.parents.index(k))
    )


def _means(
    model: Model, k: int, context: Context, group: list[int], latents: list[int], witness: Witness
) -> Bound:
    """1 if one product functional of the group has a different mean in each state of latent k."""
    rows = configurations.grid(model.sizes(latents))
    for p, state in context.items():
        rows = rows[rows[:, latents.index(p)] == state]
    sums = witness.ones(2, len(rows))
    for own, values in model.factors(latents, group, up_to_scale=True):
        sums = witness.reduce(
            sums * witness.array(values)[restriction(model.states, latents, rows, own)]
        )
    for j in group:
        item = model.items[j]
        table = np.array([witness.array(item.weights(c)) for c in every(item.states)]).T
        weights = np.vstack(
            [witness.ones(1, item.categories), witness.random(f"item:{j}", 1, item.categories)]
        )
        pair = witness.matmul(weights, table)
        if not model.is_rbm:
            inverses = np.array([witness.inverse(mass) for mass in pair[0]], dtype=witness.dtype)
            pair = witness.reduce(pair * inverses)
        sums = witness.reduce(
            sums * pair[:, restriction(model.states, latents, rows, item.parents)]
        )
    states = rows[:, latents.index(k)]
    totals = [witness.reduce(sums[:, states == h].sum(axis=1)) for h in range(model.states[k])]
    apart = all(witness.determinant(np.array(two)) for two in combinations(totals, 2))
    return Bound(1, {"witness": witness.record()}) if apart else Bound(0, {})


def anchor_steps(free: Free) -> list[Json] | None:
    """One step for each latent, or None if some latent gets none."""
    model, search = free.model, _Search(free)
    pure = {item.parents[0] for item in model.items if len(item.parents) == 1}
    if len(pure) < len(model.latents) or any(len(own) < 2 for own in free.children):
        return None
    steps, waiting = [], list(range(len(model.latents)))
    while waiting:
        fresh = set()
        for k in waiting:
            if step := search.step(k):
                steps.append(step)
                fresh.update(model.parents(free.children[k]))
        waiting = sorted(fresh - search.anchors.keys())
    return steps if len(steps) == len(model.latents) else None
