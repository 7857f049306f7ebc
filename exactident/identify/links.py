"""Items with several parents that could pass for pure children of a latent.

Under the hypotheses, two items are linked if each has dim U = H and so has their pair. That is so
exactly when they have the same parents, and split the parents' configurations into the same H
classes, on which their distributions are independent.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

from exactident import limits
from exactident.identify.hypotheses import deficiency
from exactident.model.configurations import Configuration, count, every, label
from exactident.model.item import Item
from exactident.model.model import Model
from exactident.ranks.blocks import independent_columns
from exactident.ranks.columns import Columns
from exactident.result import Json


@dataclass
class Links:
    #: The items with several parents that are not shown to have dim U >= H.
    thin: list[int]
    #: Whether any two items with several parents are linked.
    any_linked: bool
    #: One item from each linked class that could be the pure children of a rival's latent.
    rivals: list[int]
    evidence: Json


def _probes(sizes: Sequence[int]) -> Iterator[Configuration]:
    """Configurations of an item's parents, those first that tend to show what it does."""

    def raised(states: dict[int, int]) -> Configuration:
        return tuple(states.get(i, 0) for i in range(len(sizes)))

    yield raised({})
    yield from (raised({i: h}) for i, size in enumerate(sizes) for h in range(1, size))
    yield from (
        raised(dict.fromkeys(pair, 1))
        for pair in islice(combinations(range(len(sizes)), 2), 4 * len(sizes))
    )
    yield tuple(size - 1 for size in sizes)
    count(sizes)
    yield from every(sizes)


def _distinct(item: Item, wanted: int) -> list[Configuration]:
    """Configurations with distinct distributions: `wanted` of them, or all that there are."""
    found: dict[Hashable, Configuration] = {}
    for configuration in _probes(item.states):
        found.setdefault(item.column(configuration), configuration)
        if len(found) == wanted:
            break
    return list(found.values())


def _rich(model: Model, item: Item, states: int) -> list[Configuration] | None:
    """H configurations at which the item's distributions are independent, if there are any."""
    if item.categories < states:
        return None
    if len(found := independent_columns(model, item, _distinct(item, 2 * states))) < states:
        listed = _distinct(item, limits.CONFIGURATIONS)
        found = independent_columns(model, item, listed)
    return found[:states] if len(found) >= states else None


def _partition(model: Model, j: int, states: int, crowded: Json) -> Hashable | None:
    """How item j splits its parents' configurations, or None if into more than H classes."""
    item = model.items[j]
    if item.gate:
        return item.gate
    if len(found := _distinct(item, states + 1)) > states:
        crowded[item.name] = [label(c, item.states) for c in found]
        return None
    classes = tuple(Columns.every(model, sorted(item.parents)).classes(j))
    rest = len(classes) - 1
    return (
        {(0,) * rest + (1,): "and", (0,) + (1,) * rest: "or"}.get(classes, classes)
        if states == 2
        else classes
    )


def find_links(model: Model) -> Links:
    states = max(model.states, default=2)
    rich: Json = {}
    crowded: Json = {}
    deficient: Json = {}
    thin, groups = [], dict[frozenset[int], list[int]]()
    for j, item in enumerate(model.items):
        if len(item.parents) > 1:
            groups.setdefault(frozenset(item.parents), []).append(j)
            if states > 2:  # with two states, Assumption 2 already gives dim U >= 2
                if found := _rich(model, item, states):
                    rich[item.name] = [label(c, item.states) for c in found]
                else:
                    thin.append(j)
    any_linked, rivals = False, []
    for group in groups.values():
        classes: dict[Hashable, list[int]] = {}
        for j in group if len(group) > 1 else ():
            partition = _partition(model, j, states, crowded)
            if partition is not None and j not in thin:
                classes.setdefault(partition, []).append(j)
            elif isinstance(partition, tuple) and len(set(partition)) == states:
                deficient[model.item_names[j]] = deficiency(model, j, states)
        for partition, members in classes.items():
            any_linked |= len(members) > 1
            is_balanced = (
                isinstance(partition, tuple) and len(set(Counter(partition).values())) == 1
            )
            if len(members) > 1 and is_balanced and not _has_thin_child(model, members[0], thin):
                rivals.append(members[0])
    evidence = {"rich": rich, "crowded": crowded, "deficient": deficient}
    return Links(thin, any_linked, sorted(rivals), evidence)


def _has_thin_child(model: Model, j: int, thin: Sequence[int]) -> bool:
    """Whether a thin item depends on item j's class alone. It would break Assumption 1."""
    parents = sorted(model.items[j].parents)
    columns = Columns.every(model, parents)
    own = columns.classes(j)
    inside = (i for i in thin if set(model.items[i].parents) <= set(parents))
    return any(len(set(zip(own, columns.classes(i)))) == len(set(own)) for i in inside)
