"""The free parameters of a model, and derivatives with respect to them."""

from collections.abc import Iterable, Mapping
from copy import copy
from fractions import Fraction
from itertools import combinations, compress
from math import prod
from typing import Any

from ..families import Configuration, Effects, Gate, Item, NoisyOr, Part, Rbm, Table, every
from ..formula import ONE, ZERO, Formula, Value, density, halves, ratio, symbol, total
from ..model import Model
from ..prior import Prior
from ..schema import integer, limit, need, spend, string

#: A coefficient: the number of its part (0 for the prior, then the items), and its key.
Place = tuple[int, str]


def symbols(value: Value) -> set[str]:
    """The symbols of a coefficient. Its only other generators are logarithms of numbers."""
    return {n for n in value.generators() if "(" not in n} if isinstance(value, Formula) else set()


def gradient(value: Value) -> dict[str, Value]:
    """A coefficient's derivatives that are not zero, by symbol."""
    above, below = dict[str, dict[Any, Any]](), dict[str, dict[Any, Any]]()
    for found, terms in zip((above, below), halves(value)):
        for monomial, c in terms.items():
            spend(20 * len(monomial) ** 2)
            for name, power in (pair for pair in monomial if "(" not in pair[0]):
                lowered = tuple((n, p - (n == name)) for n, p in monomial if (n, p) != (name, 1))
                found.setdefault(name, {})[lowered] = c * power
    top, bottom = map(ratio, halves(value))
    slopes = {
        name: (ratio(above.get(name, {})) - top * ratio(below[name]) / bottom) / bottom
        if name in below
        else ratio(above[name]) / bottom
        for name in sorted(above.keys() | below.keys())
    }
    return {name: slope for name, slope in slopes.items() if slope != 0}


def substituted(value: Value, values: Mapping[str, Value]) -> Value:
    """A coefficient with some symbols replaced, all at once."""
    if symbols(value).isdisjoint(values):
        return value
    top, bottom = (
        total(
            prod((values.get(n, symbol(n)) for n, p in m for _ in range(p)), start=Fraction(c))
            for m, c in terms.items()
        )
        for terms in halves(value)
    )
    result: Value = top / bottom
    return result


def latent_keys(prior: Prior, latent: int) -> list[str]:
    """The keys of one latent's coefficients, if it is independent or the only one."""
    return family_keys(prior) if prior.kind == "joint" else prior.keys(latent)


def family_keys(part: Part) -> list[str]:
    """The keys of the generic member of the part's family."""
    if isinstance(part, Prior):
        if part.kind == "joint":
            return list(map(part.key, every(part.states)[1:]))
        return [key for k in range(len(part.states)) for key in part.keys(k)]
    if isinstance(part, Table):
        return [key for c in every(part.states) for key in part.keys(c)]
    if isinstance(part, Rbm):
        rows = (part.keys(i, h) for i, size in enumerate(part.states) for h in range(1, size))
        return [*part.keys(), *(key for row in rows for key in row)]
    if isinstance(part, Effects):
        return _terms(part, part.parents)
    if isinstance(part, NoisyOr):
        return ["leak", *(str(k + 1) for k in part.parents)]
    return ["guess", "slip"]


def family_size(part: Part) -> int:
    """How many keys that member has."""
    if isinstance(part, Prior) and part.kind == "joint":
        return prod(part.states) - 1
    if isinstance(part, Item) and part.family in ("table", "all-effect"):
        return prod(part.states) * (part.categories - 1)
    return len(family_keys(part))


def _terms(item: Effects, latents: list[int]) -> list[str]:
    """The keys of the item's effects that involve only these latents."""
    if item.values is not None:
        spend(10 * len(item.terms))
        return [item.key(term) for term in item.terms if term.issubset(latents)]
    limit(len(latents) if item.family == "all-effect" else 0, 17, "parents of one item")
    orders = filter(item.has_order, range(len(latents) + 1))
    found = [item.key(term) for order in orders for term in combinations(latents, order)]
    spend(20 * len(found))
    return found


def slopes(item: Item, configuration: Configuration) -> dict[str, tuple[int, Value]]:
    """For each key that acts here, a category and the derivative of its probability.

    Category 0 loses as much. In an RBM it is the derivative of the category's weight.
    """
    active = list(compress(item.parents, configuration))
    if isinstance(item, Effects):
        slope: Value = density(item.predictor(configuration)) if item.link == "probit" else ONE
        if item.link == "logit":
            slope = prod(item.distribution(configuration), start=ONE)
        return dict.fromkeys(_terms(item, active), (1, slope))
    if isinstance(item, NoisyOr):
        spend(len(active) ** 2)
        found = {"leak": (1, prod(map(item.inhibition, active), start=ONE))}
        for k in active:
            others = (item.inhibition(other) for other in active if other != k)
            without = prod(others, start=1 - item.coefficient("leak"))
            found[str(k + 1)] = 1, without * item.inhibition(k) if item.weighted else -without
        return found
    if isinstance(item, Table):
        return {key: (v, ONE) for v, key in enumerate(item.keys(configuration), 1)}
    if isinstance(item, Rbm):
        rows = [item.keys(), *(item.keys(i, h) for i, h in enumerate(configuration) if h)]
        weights = item.weights(configuration)
        return {key: (v, weights[v]) for row in rows for v, key in enumerate(row, 1)}
    is_open = (all if item.gate == "and" else any)(configuration)
    return {"slip": (1, -ONE)} if is_open else {"guess": (1, ONE)}


def unused_key(part: Part) -> str | None:
    """A gate without parents is always open, or always closed."""
    if isinstance(part, Gate) and not part.parents:
        return "guess" if part.gate == "and" else "slip"
    return None


def hidden_keys(item: Item) -> list[str]:
    """The coefficients that the item's table does not show."""
    if isinstance(item, NoisyOr) and item.coefficient("leak") == 1:
        return [str(k + 1) for k in item.parents]
    return list(filter(None, [unused_key(item)]))


class Free:
    """The symbols; or at a point the coefficients, each named by its place, as ``3:slip``."""

    def __init__(self, model: Model) -> None:
        self.model, self.is_point = model, model.scope == "point"
        self.parts: list[Part] = [model.prior, *model.items]
        self.children: list[list[int]] = [[] for _ in model.latents]
        for j, item in enumerate(model.items):
            for k in item.parents:
                self.children[k].append(j)
        self.count = sum(map(self.size, range(len(self.parts)))) + len(model.symbols)
        self._chains: dict[Place, dict[str, Value]] = {}

    def is_whole(self, i: int) -> bool:
        """Whether every coefficient of the part's family is a parameter of its own."""
        return self.parts[i].values is None or (self.is_point and i == 0)

    def keys(self, i: int) -> Iterable[str]:
        return family_keys(self.parts[i]) if self.is_whole(i) else self.parts[i].values or ()

    def size(self, i: int) -> int:
        """How many of a part's coefficients are parameters of their own."""
        part = self.parts[i]
        if not self.is_whole(i):
            return len(part.values or ()) if self.is_point else 0
        return family_size(part)

    def chain(self, i: int, key: str) -> dict[str, Value]:
        """The derivatives of one coefficient, by parameter."""
        part = self.parts[i]
        if part.values is None:
            return {f"{part.stem}_{key}": ONE}
        if self.is_point:
            return {f"{i}:{key}": ONE} if i == 0 or key in part.values else {}
        if (i, key) not in self._chains:
            self._chains[i, key] = gradient(part.values.get(key, ZERO))
        return self._chains[i, key]

    def place(self, text: Any) -> Place:
        """A coefficient that the model's text gives."""
        number, _, key = string(text, "a coefficient").partition(":")
        need(number.isascii() and number.isdigit() and len(number) < 9, "a part has no number")
        i = integer(int(number), "a part", 0, len(self.parts) - 1)
        return i, string(key, "a coefficient", self.parts[i].values or ())

    def design(self) -> "Free":
        """A point's model with a symbol for each parameter, as ``p3_slip``."""
        model = copy(self.model)
        model.prior, model.items = copy(model.prior), list(map(copy, model.items))
        model.scope, model.symbols = "generic", set()
        for i, part in enumerate([model.prior, *model.items]):
            keys = list(part.values or ())
            part.stem, part.values, part.cache = f"p{i}", None, {}
            if isinstance(part, NoisyOr):
                part.weighted = False
            if i and len(keys) < family_size(part):
                part.values = {key: part.coefficient(key) for key in keys}
                model.symbols.update(f"p{i}_{key}" for key in keys)
        return Free(model)
