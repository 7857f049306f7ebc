"""Twins: valid, different parameters with the same tensor. docs/parameter-rules.md derives each."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from math import prod

from exactident import limits
from exactident.algebra.expression import symbol, text
from exactident.errors import LimitError
from exactident.identify.parameters import moves
from exactident.identify.parameters.dimension import Bounds
from exactident.identify.parameters.fitting import Values
from exactident.identify.parameters.free import Free, stored_size
from exactident.identify.parameters.moves import Move
from exactident.identify.parameters.rival import Changes, Rival
from exactident.result import Json

#: Coefficients of all the candidates that one search writes out.
TWIN_WORK = 10**6
#: The most profiles of a generic prior that a twin writes out, and of any prior that a family does.
WRITTEN_PROFILES, FAMILY_PROFILES = 2**15, 2**8
_STEPS = [Fraction(sign, 2**power) for power in (2, 4, 8, 16, 40, 130) for sign in (1, -1)]


@dataclass
class Twin:
    move: Move
    rival: Rival
    #: The number of a part that no relabelling explains.
    differing: int
    #: A family of rivals in one or two new symbols, and the values of those that give the twin.
    family: Rival | None = None
    member: Values = field(default_factory=dict)

    def evidence(self) -> Json:
        model = self.rival.free.model
        found = {
            "rule": "twin",
            "latents": [model.latents[k] for k in self.move.latents],
            "items": model.names(self.move.items),
            "symbols": _texts(self.rival.symbols),
            "differing": self.differing,
        }
        if self.family:
            found["family"] = {
                "symbols": _texts(self.family.symbols),
                "member": _texts(self.member),
            }
        return found

    @property
    def is_segment(self) -> bool:
        """Whether one part differs, and the tensor is linear in it."""
        free = self.rival.free
        if not free.is_point or len(self.rival.parts) > 1:
            return False
        if self.differing:
            item = free.model.items[self.differing - 1]
            return item.link == "identity" and item.family != "noisy-or"
        return free.model.prior.kind == "joint" or len(self.move.latents) == 1


def _texts(values: Values) -> dict[str, str]:
    return {name: text(value) for name, value in values.items()}


def _fresh(free: Free, name: str) -> str:
    while name in free.holders:
        name += name[0]
    return name


def _with_family(twin: Twin, step: Fraction) -> Twin:
    """The twin with the widest family through it that its items' families can hold."""
    free, move = twin.rival.free, twin.move
    prior = free.model.prior
    if prior.kind == "joint" and stored_size(prior) > FAMILY_PROFILES:
        return twin
    most = 4 if free.is_point else 1  # the checker reduces no fraction, so keep them short
    if any(len(free.model.items[i - 1].parents) > most for i in twin.rival.parts if i):
        return twin
    t, s = _fresh(free, "t"), _fresh(free, "s")
    attempts: list[tuple[Callable[[], Changes | None], Values]] = []
    if move.plane and move.member:
        attempts.append(
            (partial(move.plane, symbol(t), symbol(s)), dict(zip((t, s), move.member(step))))
        )
    if free.is_point and move.is_curve and not twin.is_segment:
        attempts.append((partial(move.changes, symbol(t)), {t: step}))
    for build, member in attempts:
        with suppress(LimitError, ZeroDivisionError):
            changes = build()
            family = None if changes is None else Rival.of(free, changes, member)
            if family and family.is_valid and member.keys() <= family.used:
                return Twin(move, twin.rival, twin.differing, family, member)
    return twin


def _tried(free: Free, move: Move, budget: limits.Budget) -> Twin | None:
    for step in _STEPS if move.is_curve else _STEPS[:1]:
        try:
            changes = move.changes(step)
        except ZeroDivisionError:
            continue
        budget.spend(200 + sum(map(len, (changes or {}).values())))
        rival = None if changes is None else Rival.of(free, changes)
        if rival is None or not rival.parts:
            return None
        if rival.is_valid and (differing := rival.differing()) is not None:
            return _with_family(Twin(move, rival, differing), step)
    return None


def _moves(bounds: Bounds) -> Iterator[Move]:
    """Continuous moves come first, where the Jacobian leaves room for one."""
    free, is_full = bounds.free, bounds.lower.value == bounds.free.count
    if not is_full:
        yield from moves.merges(free)
        yield from moves.unseen(free)
        yield from moves.shears(free, pure=True)
    if not free.is_point:
        yield from moves.swaps(free)
    is_large = free.model.prior.kind == "joint" and prod(free.model.states) > FAMILY_PROFILES
    if not is_full and not (bounds.has_deficit and is_large):
        yield from moves.shears(free, pure=False)
        yield from moves.products(free)
    if free.is_point:
        yield from bounds.gates.trades() if bounds.gates else ()
        yield from moves.lines(free, bounds.undetermined() or [])
        yield from moves.swaps(free)


def find_twin(bounds: Bounds) -> Twin | None:
    """The first twin that the known constructions give."""
    free, model = bounds.free, bounds.model
    is_listed = model.prior.kind != "joint" or model.prior.values is not None
    if model.is_rbm or not (is_listed or prod(model.states) <= WRITTEN_PROFILES):
        return None
    budget = limits.Budget(TWIN_WORK, "coefficients of candidate twins")
    with suppress(LimitError):
        for move in _moves(bounds):
            if twin := _tried(free, move, budget):
                return twin
    return None


def nested_pair(free: Free) -> tuple[int, int] | None:
    """Latents k and l, if all is generic and k's children have free tables and l as a parent."""
    if not free.model.prior.is_free:
        return None
    for k, children in enumerate(free.children):
        items = [free.model.items[j] for j in children]
        if items and all(i.values is None and i.family in ("table", "all-effect") for i in items):
            shared = set(items[0].parents).intersection(*(item.parents for item in items))
            if others := sorted(shared - {k}):
                return k, others[0]
    return None
