"""What each family of items means. A configuration gives a state to each of the item's parents."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, compress, product
from math import prod
from typing import Any

from .formula import ONE, PRIME, ZERO, Value, checked, exp, probit, residue, symbol, total
from .parser import LOG, parse
from .schema import (
    CONFIGURATIONS,
    chosen,
    integer,
    limit,
    need,
    record,
    sequence,
    spend,
    string,
    table,
)

Configuration = tuple[int, ...]


def every(sizes: Sequence[int]) -> list[Configuration]:
    limit(prod(sizes), CONFIGURATIONS, "configurations to list")
    spend(prod(sizes) * (4 + len(sizes)))
    return list(product(*map(range, sizes)))


def label(configuration: Sequence[int], sizes: Sequence[int]) -> str:
    return ("," if max(sizes, default=0) > 10 else "").join(map(str, configuration))


def from_label(text: Any, sizes: Sequence[int]) -> Configuration:
    digits = string(text, "a configuration").split(",") if max(sizes, default=0) > 10 else text
    spend(10 * len(sizes))
    need(
        isinstance(text, str) and len(digits) == len(sizes), "a configuration has the wrong length"
    )
    need(all(d.isascii() and d.isdigit() and len(d) < 4 for d in digits), "a state is no number")
    states = tuple(map(int, digits))
    need(all(map(int.__lt__, states, sizes)), "a state is out of range")
    return states


class Part:
    """An item or a prior. If it is generic, its coefficients are the symbols ``{stem}_{key}``."""

    stem = ""
    values: dict[str, Value] | None = None

    def __init__(self, seen: set[str]) -> None:
        #: The symbols that the model's text names, and values that must not be negative.
        self.seen, self.nonnegative = seen, list[Value]()
        self.cache: dict[Any, Any] = {}

    def make_generic(self, stem: Any) -> None:
        self.stem = string(stem, "a stem")
        need(re.fullmatch("[A-Za-z][A-Za-z0-9]*", stem), "a stem is not letters and digits")

    def coefficient(self, key: str) -> Value:
        return symbol(f"{self.stem}_{key}") if self.values is None else self.values.get(key, ZERO)

    def number(self, text: Any) -> Value:
        return parse(text, None, self.seen)

    def probability(self, text: Any) -> Value:
        value = self.number(text)
        self.nonnegative += value, 1 - value
        return value

    def probabilities(self, texts: Any, length: int) -> list[Value]:
        values = list(map(self.number, sequence(texts, "a distribution", length)))
        need(total(values) == 1, "probabilities do not sum to 1")
        self.nonnegative += values
        return values

    def exponent(self, text: Any) -> Value:
        exp(value := parse(text, LOG, self.seen))
        return value

    def exponents(self, given: Any, length: int) -> list[Value]:
        return list(
            map(self.exponent, [given] if length == 1 else sequence(given, "energies", length))
        )


class Item(Part):
    #: The keys that an item with numbers must have, and those that it may have.
    required, optional, options, binary = "", "", "", True
    sizing = ""
    #: "and" or "or", if the parents act through that function alone.
    gate: str | None = None

    def __init__(self, fields: Any, latents: dict[str, int], states: list[int], seen: set[str]):
        super().__init__(seen)
        self.name, self.family = string(fields.get("name"), "a name"), fields["family"]
        self.parents = chosen(fields.get("parents"), latents, "a parent")
        self.states = [states[k] for k in self.parents]
        self.categories = integer(fields.get("categories", 2), "categories", 2, 256)
        what, common = f"item {self.name!r:.60}", f"name parents family {self.options} "
        if fields.keys().isdisjoint(f"{self.required} {self.optional}".split()):
            self.make_generic(
                record(fields, what, common, "categories stem").get("stem", self.name)
            )
        else:
            record(fields, what, common + self.required, self.optional + self.sizing)
        need(not self.binary or {self.categories, *self.states} == {2}, f"{what} must be binary")
        self.read(fields)

    def read(self, fields: dict[str, Any]) -> None:
        raise NotImplementedError

    def evaluate(self, configuration: Configuration) -> tuple[Value, ...]:
        raise NotImplementedError

    def weights(self, configuration: Configuration) -> tuple[Value, ...]:
        """One value per category, in proportion to its probability."""
        if configuration not in self.cache:
            spend(50 * (self.categories + len(configuration)))
            self.cache[configuration] = self.evaluate(configuration)
        found: tuple[Value, ...] = self.cache[configuration]
        return found

    def distribution(self, configuration: Configuration) -> tuple[Value, ...]:
        mass = total(weights := self.weights(configuration))
        return weights if mass == 1 else tuple(weight / mass for weight in weights)

    def column(self, configuration: Configuration) -> Hashable:
        """Equal for two configurations exactly when their distributions are."""
        return self.weights(configuration)

    def classes(self, configurations: Iterable[Configuration]) -> list[int]:
        """For each configuration, the number of its distribution in order of appearance."""
        listed, numbers = list(configurations), dict[Hashable, int]()
        spend(5 * len(listed))
        found = {c: numbers.setdefault(self.column(c), len(numbers)) for c in dict.fromkeys(listed)}
        return [found[c] for c in listed]

    def independent(self, configurations: Sequence[Configuration]) -> bool:
        """True only if the distributions at these configurations are linearly independent."""
        if len(set(self.classes(configurations))) < len(configurations):
            return False
        if len(configurations) <= 2 or len(configurations) > self.categories:
            return len(configurations) <= 2  # two distinct distributions are never proportional
        rows = [list(map(residue, self.weights(c))) for c in configurations]
        spend(2 * len(rows) ** 2 * self.categories)
        while rows and any(pivot := rows.pop()):
            i = next(i for i, entry in enumerate(pivot) if entry)
            rows = [
                [(a * pivot[i] - b * row[i]) % PRIME for a, b in zip(row, pivot)] for row in rows
            ]
            if not rows:
                return True
        return False

    def is_full_rank_pure(self) -> bool:
        if "full" not in self.cache:
            self.cache["full"] = len(self.parents) == 1 and self.independent(every(self.states))
        return bool(self.cache["full"])

    def idle_parents(self) -> list[int]:
        """The parents that break Assumption 2: changing one alone changes nothing."""
        raise NotImplementedError


class Table(Item):
    required, binary = "table", False

    def keys(self, configuration: Configuration) -> list[str]:
        row = label(configuration, self.states).replace(",", "_") or "p"
        return [row + f"_c{v}" * (self.categories > 2) for v in range(1, self.categories)]

    def read(self, fields: dict[str, Any]) -> None:
        if not self.stem:
            rows = sequence(fields["table"], "a table", prod(self.states))
            self.categories = integer(len(sequence(rows[0], "a row")), "categories", 2, 256)
            self.values = {}
            for configuration, row in zip(product(*map(range, self.states)), rows):
                self.cache[configuration] = found = tuple(self.probabilities(row, self.categories))
                self.values.update(zip(self.keys(configuration), found[1:]))

    def evaluate(self, configuration: Configuration) -> tuple[Value, ...]:
        rest = list(map(self.coefficient, self.keys(configuration)))
        return (1 - total(rest), *rest)

    def idle_parents(self) -> list[int]:
        def is_idle(i: int) -> bool:
            moved = (c for c in product(*map(range, self.states)) if c[i])
            return all(self.weights(c) == self.weights((*c[:i], 0, *c[i + 1 :])) for c in moved)

        return [] if self.stem else [k for i, k in enumerate(self.parents) if is_idle(i)]


class NoisyOr(Item):
    optional, weighted = "leak inhibit weights", False

    def read(self, fields: dict[str, Any]) -> None:
        if not self.stem:
            self.weighted = "weights" in fields
            need(self.weighted != ("inhibit" in fields), "noisy-or needs inhibit or weights")
            given = fields["weights" if self.weighted else "inhibit"]
            read = self.exponent if self.weighted else self.probability
            numbers = map(read, sequence(given, "inhibit or weights", len(self.parents)))
            self.values = {str(k + 1): value for k, value in zip(self.parents, numbers)}
            if self.weighted:
                self.nonnegative += [1 - self.inhibition(k) for k in self.parents]
            if "leak" in fields:
                self.values["leak"] = self.probability(fields["leak"])
            self.gate = "or" if all(self.inhibition(k) == 0 for k in self.parents) else None

    def inhibition(self, latent: int) -> Value:
        value = self.coefficient(str(latent + 1))
        return exp(-value) if self.weighted else value

    def evaluate(self, configuration: Configuration) -> tuple[Value, ...]:
        off = 1 - self.coefficient("leak")
        for k in compress(self.parents, configuration):
            off *= self.inhibition(k)
            off = checked(off) if isinstance(off, Fraction) else off
        return off, 1 - off

    def idle_parents(self) -> list[int]:
        always_on = self.coefficient("leak") == 1
        return [k for k in self.parents if always_on or self.inhibition(k) == 1]


class Gate(Item):
    required = "guess slip"

    def read(self, fields: dict[str, Any]) -> None:
        self.gate = "and" if self.family == "dina" else "or"
        if not self.stem:
            self.values = {key: self.probability(fields[key]) for key in ("guess", "slip")}

    def weights(self, configuration: Configuration) -> tuple[Value, ...]:
        return super().weights(((all if self.gate == "and" else any)(configuration),))

    def evaluate(self, configuration: Configuration) -> tuple[Value, ...]:
        on = 1 - self.coefficient("slip") if configuration[0] else self.coefficient("guess")
        return 1 - on, on

    def idle_parents(self) -> list[int]:
        return self.parents if self.evaluate((0,)) == self.evaluate((1,)) else []


class Effects(Item):
    required, optional, options = "effects", "intercept", "link"

    def has_order(self, order: int) -> bool:
        highest = self.family == "main-interaction" and order == len(self.parents)
        return order <= 1 or highest or self.family == "all-effect"

    @staticmethod
    def key(latents: Iterable[int]) -> str:
        return "_".join(str(k + 1) for k in sorted(latents)) or "0"

    def read(self, fields: dict[str, Any]) -> None:
        self.link = string(fields["link"], "a link", ("identity", "logit", "probit"))
        if self.stem:
            return
        need(not any(":" in name for name in fields["parents"]), "a parent's name has a colon")
        known = dict(zip(fields["parents"], self.parents))
        given = [
            (frozenset(chosen(term.split(":"), known, "an effect's parent")), text)
            for term, text in table(fields["effects"], "effects").items()
        ] + ([(frozenset(), fields["intercept"])] if "intercept" in fields else [])
        self.terms = [term for term, _ in given]
        read = self.exponent if self.link == "logit" else self.number
        self.values = {self.key(term): read(text) for term, text in given}
        need(len(self.values) == len(given), "an effect is given twice")
        need(
            all(self.has_order(len(term)) for term in self.terms), "an effect is not of its family"
        )
        if all(len(term) in (0, len(self.parents)) for term in self.acting()):
            self.gate = "and"
        if self.link == "identity":
            self.nonnegative += self.bounds()

    def bounds(self) -> Iterator[Value]:
        if len(self.parents) <= 12:
            yield from (p for c in every(self.states) for p in self.weights(c))
            return
        effects = [self.coefficient(self.key(term)) for term in self.terms if term]
        lowering = [e for e in effects if isinstance(e, Fraction) and e < 0]
        raising = [e for e in effects if not (isinstance(e, Fraction) and e < 0)]
        base = self.coefficient("0")
        yield from (*raising, base + total(lowering), 1 - base - total(raising))

    def acting(self) -> list[frozenset[int]]:
        """The terms whose effect is not zero."""
        effects = ((term, self.coefficient(self.key(term))) for term in self.terms)
        return [term for term, e in effects if (exp(e) != 1 if self.link == "logit" else e != 0)]

    def predictor(self, configuration: Configuration) -> Value:
        active = set(compress(self.parents, configuration))
        if self.values is not None:
            spend(10 * len(self.terms))
            return total(self.coefficient(self.key(t)) for t in self.terms if t <= active)
        limit(len(active) if self.family == "all-effect" else 0, 17, "active parents")
        orders = filter(self.has_order, range(len(active) + 1))
        return total(self.coefficient(self.key(t)) for n in orders for t in combinations(active, n))

    def column(self, configuration: Configuration) -> Hashable:
        return (
            self.predictor(configuration) if self.link == "probit" else self.weights(configuration)
        )

    def evaluate(self, configuration: Configuration) -> tuple[Value, ...]:
        x = self.predictor(configuration)
        if self.link == "logit":
            return ONE, exp(x)
        on = probit(x) if self.link == "probit" else x
        return 1 - on, on

    def idle_parents(self) -> list[int]:
        # A function of binary variables has one multilinear form, and links are one-to-one.
        used = set(self.parents) if self.stem else set().union(*self.acting())
        return [k for k in self.parents if k not in used]


class Rbm(Item):
    required, sizing, binary = "bias weights", "categories", False

    def keys(self, parent: int | None = None, state: int = 1) -> list[str]:
        head = "b"
        if parent is not None:
            head = f"w{self.parents[parent] + 1}" + f"_s{state}" * (self.states[parent] > 2)
        return [head + f"_c{v}" * (self.categories > 2) for v in range(1, self.categories)]

    def read(self, fields: dict[str, Any]) -> None:
        if not self.stem:
            width = self.categories - 1
            self.values = dict(zip(self.keys(), self.exponents(fields["bias"], width)))
            for i, given in enumerate(sequence(fields["weights"], "weights", len(self.parents))):
                rows = [given] if self.states[i] == self.categories == 2 else given
                for state, row in enumerate(sequence(rows, "weights", self.states[i] - 1), 1):
                    self.values.update(zip(self.keys(i, state), self.exponents(row, width)))

    def evaluate(self, configuration: Configuration) -> tuple[Value, ...]:
        rows = [self.keys(), *(self.keys(i, h) for i, h in enumerate(configuration) if h)]
        return (ONE, *(exp(total(map(self.coefficient, keys))) for keys in zip(*rows)))

    def idle_parents(self) -> list[int]:
        def is_idle(i: int) -> bool:
            keys = (key for h in range(1, self.states[i]) for key in self.keys(i, h))
            return all(exp(self.coefficient(key)) == 1 for key in keys)

        return [k for i, k in enumerate(self.parents) if is_idle(i)]


FAMILIES: dict[str, type[Item]] = {
    "table": Table,
    "noisy-or": NoisyOr,
    "dina": Gate,
    "dino": Gate,
    "main-effect": Effects,
    "main-interaction": Effects,
    "all-effect": Effects,
    "rbm": Rbm,
}
