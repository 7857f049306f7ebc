"""Upper bounds on the dimension: some coefficients reach the tensor through fewer numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod

from exactident.algebra.expression import symbols
from exactident.identify.parameters.free import Free, Place, generic_size, latent_keys, unused_key
from exactident.identify.parameters.gauge import gauge_outputs, gauge_witness
from exactident.identify.parameters.profiles import count_classes, gate_kind, patterns
from exactident.model.item import Item
from exactident.ranks.bound import Bound
from exactident.result import Json

#: The most sets of latents that are tried as a piece.
PIECES = 5000
#: Up to this many latents, every set of them is tried.
_ALL_SUBSETS = 6


@dataclass(frozen=True)
class _Piece:
    """Latents and items whose coefficients act through `outputs` numbers."""

    kind: str
    latents: tuple[int, ...]
    items: tuple[int, ...]
    outputs: int
    #: The parts that it replaces whole, and the single coefficients.
    parts: frozenset[int]
    places: frozenset[Place]


def remaining(free: Free, parts: Iterable[int], places: Iterable[Place]) -> int:
    """A bound on the dimension of the coefficients outside these parts and places."""
    gone, dropped = set(parts), set(places)
    dropped |= {(i, key) for i, part in enumerate(free.parts) if (key := unused_key(part))}
    own = sum(free.size(i) for i in range(len(free.parts)) if i not in gone)
    own -= sum(1 for i, key in dropped if i not in gone and free.size(i) and free.chain(i, key))
    held = [
        (name, place)
        for name, places in free.holders.items()
        for place in places
        if place[0] not in gone and place not in dropped
    ]
    return own + min(len({name for name, _ in held}), len({free.value(p) for _, p in held}))


def _weight(free: Free, piece: _Piece) -> int:
    """About how many parameters the piece saves."""
    places = set(piece.places)
    places |= {(i, key) for i in piece.parts if not free.size(i) for key in free.keys(i)}
    named = {name for p in places if not free.size(p[0]) for name in symbols(free.value(p))}
    own = sum(1 for i, key in places if free.size(i) and free.chain(i, key))
    return sum(map(free.size, piece.parts)) + own + len(named) - piece.outputs


def _is_shift(item: Item) -> bool:
    """Whether each parent acts on the item by a linear map of its own."""
    return item.family in ("noisy-or", "rbm") or (item.family, item.link) == (
        "main-effect",
        "identity",
    )


def _contexts(free: Free, items: Sequence[int], latents: Iterable[int]) -> int:
    """How many ways these latents have to act on the items."""
    chosen = [free.model.items[j] for j in items]
    found = patterns(chosen, latents) if gate_kind(chosen) else None
    return prod(free.model.sizes(latents)) if found is None else len(found)


def _pieces(free: Free, latents: tuple[int, ...]) -> Iterator[_Piece]:
    """The ways to sum these independent latents out."""
    model, inside = free.model, set(latents)
    items = tuple(sorted({j for k in latents for j in free.children[k]}))
    chosen, cells = [model.items[j] for j in items], model.cells(items) - 1
    prior = frozenset((0, key) for k in latents for key in latent_keys(model.prior, k))
    whole = frozenset(j + 1 for j in items)
    if all(inside.issuperset(item.parents) or _is_shift(item) for item in chosen):
        pure = frozenset(j + 1 for j in items if inside.issuperset(model.items[j].parents))
        own = {
            (i, key) for i in whole - pure for key in free.keys(i) if _owner(key) in {None, *inside}
        }
        yield _Piece("shift", latents, items, cells, pure, prior | own)
    if model.is_rbm:
        return
    outside = [k for k in model.parents(items) if k not in inside]
    yield _Piece("cells", latents, items, _contexts(free, items, outside) * cells, whole, prior)
    if len(items) == 2:
        first, second = (set(item.parents) - inside for item in chosen)
        shared = prod(model.sizes(first & second))
        m, n = (
            prod(model.sizes(item.parents))
            // prod(model.sizes(inside & set(item.parents)))
            // shared
            * (item.categories - 1)
            for item in chosen
        )
        rank = min(m, n, prod(model.sizes(latents)) - 1)
        yield _Piece("pair", latents, items, shared * (m + n + rank * (m + n - rank)), whole, prior)
    if gate_kind(chosen) and all(inside.issubset(item.parents) for item in chosen):
        yield _Piece("gate", latents, (), 1, frozenset(), prior)


def _gauges(free: Free) -> Iterator[_Piece]:
    """Pieces of several latents with at most two children each, which those children link."""
    model = free.model
    few = {k for k, own in enumerate(free.children) if len(own) <= 2}
    sets = (
        [c for c in _latent_sets(free) if few.issuperset(c)]
        if len(model.latents) <= _ALL_SUBSETS
        else []
    )
    while few:
        members = [few.pop()]
        for k in members:
            members += sorted(near := few.intersection(model.parents(free.children[k])))
            few -= near
        sets.append(tuple(sorted(members)))
    for latents in dict.fromkeys(sets):
        items = tuple(sorted({j for k in latents for j in free.children[k]}))
        is_linked = len(items) < sum(len(free.children[k]) for k in latents)
        if is_linked and (outputs := gauge_outputs(free, latents, items)) is not None:
            prior = frozenset((0, key) for k in latents for key in latent_keys(model.prior, k))
            yield _Piece("gauge", latents, items, outputs, frozenset(j + 1 for j in items), prior)


def _owner(key: str) -> int | None:
    """The parent that a coefficient of a noisy-OR, main-effect or RBM item belongs to."""
    head = key.partition("_")[0].removeprefix("w")
    return int(head) - 1 if head.isdigit() and head != "0" else None


def _latent_sets(free: Free) -> list[tuple[int, ...]]:
    model, size = free.model, len(free.model.latents)
    if size <= _ALL_SUBSETS:
        return [c for n in range(1, size + 1) for c in combinations(range(size), n)]
    found: dict[tuple[int, ...], None] = dict.fromkeys((k,) for k in range(size))
    children = list(map(frozenset, free.children))
    few = [k for k in range(size) if len(children[k]) <= 8]
    for k in range(size):
        near = model.parents(children[k])[:32]
        found[tuple(p for p in near if children[p] == children[k]) or (k,)] = None
        for other in near if k in few and len(found) < PIECES else ():
            if len(both := children[k] | children[other]) <= 8:
                found[tuple(p for p in model.parents(both) if children[p] <= both)] = None
    return [*found, tuple(range(size))]


def _packed(free: Free, ranked: list[_Piece]) -> Bound:
    """The bound from disjoint pieces, taken in this order."""
    model, taken, latents, items = free.model, list[_Piece](), set[int](), set[int]()
    for piece in ranked:
        if latents.isdisjoint(piece.latents) and items.isdisjoint(piece.items):
            taken.append(piece)
            latents.update(piece.latents)
            items.update(piece.items)
    rest = remaining(
        free, (i for p in taken for i in p.parts), (x for p in taken for x in p.places)
    )
    steps: list[Json] = [
        {"kind": p.kind, "latents": [model.latents[k] for k in p.latents]}
        | ({"witness": gauge_witness(free).record()} if p.kind == "gauge" else {})
        for p in taken
    ]
    return Bound(rest + sum(p.outputs for p in taken), {"rule": "pieces", "pieces": steps})


def _cells_bound(free: Free, items: Sequence[int]) -> Bound:
    """The prior and these items act through one table of theirs for each class of the others."""
    model = free.model
    others = sorted(set(range(len(model.items))) - set(items))
    classes = count_classes(model, others) or prod(model.sizes(model.parents(others)))
    rest = remaining(free, [0, *(j + 1 for j in items)], ())
    evidence: Json = {"rule": "cells", "items": model.names(items)}
    return Bound(classes * model.cells(items) - 1 + rest, evidence)


def _cells_bounds(free: Free) -> Iterator[Bound]:
    model, children = free.model, free.children
    yield _cells_bound(free, range(len(model.items)))
    yield _cells_bound(free, ())
    if model.prior.kind != "joint":
        return
    sets = {
        tuple(sorted({j for k in latents for j in children[k]})) for latents in _latent_sets(free)
    }
    size = generic_size(model.prior)
    gains = []
    for items in sorted(sets, key=lambda items: (len(items), items))[: 64 if size < 2**12 else 16]:
        gains.append((found := _cells_bound(free, items), items))
        yield found
    union: set[int] = set()
    for found, items in sorted(gains, key=lambda pair: pair[0].value):
        if found.value < free.count and not union.issuperset(items):
            union.update(items)
            yield _cells_bound(free, sorted(union))


def counted_bounds(free: Free) -> Iterator[Bound]:
    """Upper bounds, the cheapest first."""
    model = free.model
    yield Bound(free.count, {"rule": "parameters"})
    yield _packed(free, [])
    if model.prior.kind != "joint" or len(model.latents) == 1:
        plain = (p for latents in _latent_sets(free) for p in _pieces(free, latents))
        gains: dict[_Piece, int] = {}
        for pieces in (plain, () if model.is_rbm else _gauges(free)):
            gains |= {piece: gain for piece in pieces if (gain := _weight(free, piece)) > 0}
            yield _packed(free, sorted(gains, key=lambda piece: -gains[piece]))
            yield _packed(free, sorted(gains, key=lambda p: (len(p.latents), -gains[p])))
    if model.is_rbm:
        yield Bound(
            model.cells(range(len(model.items))) - 1,
            {"rule": "cells", "items": list(model.item_names)},
        )
    else:
        yield from _cells_bounds(free)
