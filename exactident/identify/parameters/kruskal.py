"""Kruskal's theorem for three groups of items, and the permutation that it leaves open."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from math import comb, prod
from typing import Any

from exactident.algebra.witness import Witness
from exactident.identify.parameters.free import Free
from exactident.identify.parameters.profiles import (
    count_classes,
    is_flexible,
    is_injective,
)
from exactident.model.item import Item
from exactident.model.model import Model
from exactident.ranks.blocks import is_full_rank_pure
from exactident.ranks.bound import Bound, witnessed
from exactident.ranks.columns import Columns
from exactident.result import Json

#: Matchings that one search tries, and partitions into three groups.
MATCHINGS, PARTITIONS = 200, 24
#: The most configurations for which a group's full rank is shown by a minor.
KRUSKAL_SIZE = 1024
#: The most minors that show a Kruskal rank below the full one.
KRUSKAL_MINORS = 1000

Groups = list[list[int]]


def _is_additive(item: Item) -> bool:
    """Whether a generic item's family lets no balanced function of two parents in."""
    is_additive = item.family in ("main-effect", "noisy-or", "rbm")
    is_nearly = item.family == "main-interaction" and len(item.parents) > 2
    return item.values is None and (is_additive or is_nearly)


def only_relabels(free: Free) -> bool:
    """Whether a permutation of the configurations that stays in the model must be a relabelling."""
    model = free.model
    injective = [is_injective(item) for item in model.items]
    is_product = model.prior.kind == "independent" and model.prior.values is None
    for k, children in enumerate(free.children):
        shared = [set(model.items[j].parents) for j in children if injective[j]]
        if shared and set.intersection(*shared) == {k}:
            continue
        items = [model.items[j] for j in children]
        if not (is_product or any(map(_is_additive, items))):
            return False
        if not all(item.depends(i) for item in items for i in range(len(item.parents))):
            return False
    return True


def matching(slots: Sequence[int], children: Sequence[Sequence[int]]) -> dict[int, int]:
    """A largest matching, from positions in `slots`, a list of latents, to their children."""
    import networkx

    graph: Any = networkx.Graph()
    graph.add_nodes_from(tops := [~i for i in range(len(slots))])
    graph.add_edges_from((~i, j) for i, k in enumerate(slots) for j in children[k])
    found = networkx.bipartite.hopcroft_karp_matching(graph, tops)
    return {~top: found[top] for top in tops if top in found}


def _matched_groups(free: Free) -> Iterator[tuple[list[Json], Groups]]:
    """Two groups that match each latent to enough children, while the rest cover every latent."""
    model, slots = free.model, list[int]()
    acting = [
        [j for j in own if model.items[j].depends(model.items[j].parents.index(k))]
        for k, own in enumerate(free.children)
    ]
    for k, own in enumerate(acting):
        if len(own) < 3:
            return
        own.sort(key=lambda j: len(model.items[j].parents))
        fewest = min(model.items[j].categories for j in own)
        slots += [k] * next(n for n in range(1, 7) if fewest**n >= model.states[k])
    if len(model.items) <= 2 * len(slots):
        return
    budget = [MATCHINGS]

    def extend(cover: set[int]) -> Iterator[dict[int, int]]:
        budget[0] -= 1
        found = matching(slots * 2, [[j for j in own if j not in cover] for own in acting])
        if len(found) < 2 * len(slots):
            return
        used = set(found.values())
        bare = [own for own in acting if all(j in used for j in own)]
        if not bare:
            yield found
        for j in reversed(min(bare, key=len, default=[])):
            if budget[0] > 0:
                yield from extend(cover | {j})

    for found in extend(set()):
        halves: list[Json] = [{}, {}]
        for i, j in sorted(found.items()):
            halves[i // len(slots)][model.item_names[j]] = model.latents[slots[i % len(slots)]]
        groups = [[model.item_index[name] for name in half] for half in halves]
        yield halves, [*groups, sorted(set(range(len(model.items))) - set(found.values()))]


def _minors(model: Model, items: Sequence[int], size: int, witness: Witness) -> Bound:
    matrix = Columns.every(model, range(len(model.latents))).functionals(witness, items, size)
    chosen = combinations(range(matrix.shape[1]), size)
    if all(witness.determinant(matrix[:, list(columns)]) for columns in chosen):
        return Bound(size, {"rule": "minors", "rank": size, "witness": witness.record()})
    return Bound(0, {})


def _kruskal_rank(model: Model, items: Sequence[int], wanted: int) -> Bound:
    """A proved lower bound on the Kruskal rank of P(Y_S | A). None above `wanted` is sought."""
    size, chosen = prod(model.states), [model.items[j] for j in items]
    if count_classes(model, items) != size:
        return Bound(1, {})
    most = min(size, model.cells(items))
    if wanted > 2 and all(
        i.values is None and i.family == "table" and len(i.parents) == len(model.states)
        for i in chosen
    ):
        return Bound(most, {"rule": "tables"})
    largest = 32 if any(item.link == "probit" for item in chosen) else KRUSKAL_SIZE
    for rank in range(most, 2, -1) if wanted > 2 and size <= largest else ():
        count = comb(size, rank)
        if count > 1 and (count > KRUSKAL_MINORS or size > 16):
            break
        if (found := witnessed(model, items, partial(_minors, model, items, rank))).value:
            return found
    return Bound(2, {"rule": "distinct"})


def _partitions(model: Model) -> Iterator[Groups]:
    """Ways to deal the items into three groups that have enough cells, for few configurations."""
    size, chance = prod(model.states), random.Random(model.digest)
    order = sorted(range(len(model.items)), key=lambda j: -model.items[j].categories)
    for attempt in range(PARTITIONS if size <= 16 else 2 if size <= KRUSKAL_SIZE else 0):
        groups: Groups = [[], [], []]
        for j in order:
            short = [group for group in groups[:2] if model.cells(group) < size]
            target = (short or groups[2:])[0] if attempt % 2 else min(groups, key=model.cells)
            target.append(j)
        if all(groups) and sum(min(size, model.cells(g)) for g in groups) >= 2 * size + 2:
            yield groups
        if attempt:
            chance.shuffle(order)


def kruskal(free: Free) -> Json | None:
    """Three groups whose Kruskal ranks sum to 2 H^K + 2, if some are found."""
    model, size = free.model, prod(free.model.states)
    if not model.has_positive_prior or min(map(len, free.children), default=0) < 3:
        return None
    if not only_relabels(free) or count_classes(model, range(len(model.items))) != size:
        return None
    known: dict[tuple[frozenset[int], bool], Bound] = {}

    def certified(groups: Groups, halves: list[Json]) -> Json | None:
        steps, missing = [], 2 * size + 2
        for number, group in enumerate(map(sorted, groups)):
            if number < len(halves) and all(
                is_flexible(model.items[j]) or is_full_rank_pure(model, j) for j in group
            ):
                found = Bound(size, {"rule": "matching", "latents": halves[number]})
            elif (key := (frozenset(group), missing > 2)) in known:
                found = known[key]
            else:
                found = known[key] = _kruskal_rank(model, group, missing)
            missing -= found.value
            if found.value < 2 or missing > (2 - number) * size:
                return None
            steps.append({"items": model.names(group), **found.evidence})
        return {"rule": "kruskal", "groups": steps}

    for _, (halves, groups) in zip(range(8), _matched_groups(free)):
        if evidence := certified(groups, halves):
            return evidence
    return next(filter(None, (certified(groups, []) for groups in _partitions(model))), None)
