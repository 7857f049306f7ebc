"""The rank of the Jacobian: the dimension of a generic model, or the rank at a point."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from exactident import limits
from exactident.errors import InputError, LimitError
from exactident.identify.parameters.copies import copies_bound
from exactident.identify.parameters.counting import counted_bounds
from exactident.identify.parameters.flattenings import flattened_bound
from exactident.identify.parameters.free import Free
from exactident.identify.parameters.gates import Gates
from exactident.identify.parameters.jacobian import Minors
from exactident.identify.parameters.profiles import merged_classes, merged_pair
from exactident.identify.parameters.tangents import kernel_bound
from exactident.model.configurations import label
from exactident.ranks.bound import Bound
from exactident.ranks.estimate import error_bound
from exactident.ranks.rank import Rank

#: Jacobians up to this much work are tried before the rules for many latents.
_QUICK_WORK = 10**6


@dataclass(frozen=True, kw_only=True)
class Dimension(Rank):
    """Proved bounds on the Jacobian's rank, with the keys of a rank. It also reads as a mapping."""

    def __getitem__(self, key: str) -> Any:
        return self.to_json()[key]

    def __str__(self) -> str:
        return str(self.lower) if self.is_exact else f"from {self.lower} to {self.upper}"


class Bounds:
    """The best bounds that the rules give, and which parameters are probably not determined."""

    def __init__(self, free: Free) -> None:
        self.free, self.model = free, free.model
        self.gates = Gates.of(free)
        self.lower = Bound(0, {"rule": "minors", "blocks": []})
        self.upper = Bound(free.count, {"rule": "parameters"})
        self.minors: Minors | None = None
        with suppress(LimitError):
            self._raise_lower(Minors(free, _QUICK_WORK))
        if self.gates:
            self._raise_lower(self.gates.lower)
        self._lower_upper(self._counts())
        if self.is_open and not self.lower.exhaustive:
            with suppress(LimitError):
                self._raise_lower(copies_bound(free, self.upper.value))
        if self.is_open and not self.lower.exhaustive:
            with suppress(LimitError):
                self._raise_lower(Minors(free))
        self._lower_upper(self._identities())

    @property
    def is_open(self) -> bool:
        return self.lower.value < self.upper.value

    @property
    def has_deficit(self) -> bool:
        """Whether a generic model's dimension is proved to fall short."""
        return not self.free.is_point and self.upper.value < self.free.count

    def from_design(self) -> bool:
        """Bound a point's rank by its design's. Returns whether the rank is constant nearby."""
        if self.is_open and not self.lower.exhaustive:
            return False
        with suppress(InputError, LimitError):
            found = Bounds(self.free.design()).upper
            if found.value <= self.upper.value and found.value < self.free.count:
                self.upper = Bound(found.value, {"rule": "design", "bound": found.evidence})
                return not self.is_open
        return False

    def _raise_lower(self, found: Minors | Bound | None) -> None:
        if isinstance(found, Minors):
            self.minors, found = found, found.bound
        if found and (found.value, found.exhaustive) > (self.lower.value, self.lower.exhaustive):
            self.lower = found

    def _lower_upper(self, bounds: Iterator[Bound | None]) -> None:
        with suppress(LimitError, StopIteration):
            while self.is_open:
                if (found := next(bounds)) and found.value < self.upper.value:
                    self.upper = found

    def _counts(self) -> Iterator[Bound | None]:
        free, model = self.free, self.model
        yield from counted_bounds(free)
        yield self.gates.upper if self.gates else None
        is_free = model.prior.kind == "joint" and free.is_whole(0)
        if is_free and (pair := merged_pair(model, free.children)):
            profiles = [label(c, model.states) for c in pair]
            yield Bound(free.count - 1, {"rule": "merged", "profiles": profiles})

    def _identities(self) -> Iterator[Bound | None]:
        yield flattened_bound(self.model, self.lower.value)
        if self.lower.exhaustive and (names := self.undetermined()):
            is_decisive = not self.free.is_point and not self.has_deficit
            yield kernel_bound(self.free, names, self.lower.value, is_decisive)

    def undetermined(self) -> list[str] | None:
        """The parameters that a kernel vector moves at the witness, if that is known."""
        free, model = self.free, self.model
        if self.lower.value == free.count:
            return []
        if free.count > limits.PARAMETERS:
            return None
        if self.minors and self.minors.exhaustive:
            names = dict.fromkeys(name for i in range(len(free.parts)) for name in free.names(i))
            return [n for n in names if n in self.minors.moved or n not in self.minors.acted]
        if self.gates and self.gates.lower and not self.gates.loose:
            merged = {c for members in merged_classes(model) or () for c in members if any(c)}
            keys = (label(c, model.states) for c in sorted(merged))
            return [name for key in keys for name in free.chain(0, key)] or None
        return None

    def result(self) -> Dimension:
        model, lower = self.model, self.lower.value
        if lower == self.upper.value:
            return Dimension(lower=lower, upper=lower, scope=model.scope)
        chance = 1.0
        is_algebraic = all(item.link != "probit" for item in model.items)
        if self.lower.exhaustive and is_algebraic:
            # A derivative has at most twice the degree and the height of what it is taken of.
            chance = min(1.0, 2 * error_bound(model, range(len(model.items)), lower))
        return Dimension(
            lower=lower,
            upper=self.upper.value,
            scope=model.scope,
            probable=lower,
            error_bound=chance,
        )
