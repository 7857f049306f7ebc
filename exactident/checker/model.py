"""The model that a certificate embeds, read and shown to be valid."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from .families import FAMILIES, Configuration, Item, Part, every
from .formula import Formula, at, total
from .parser import parse
from .prior import Factor, Prior
from .schema import (
    integer,
    limit,
    need,
    normalizations,
    numbered,
    record,
    say,
    sequence,
    spend,
    string,
    table,
)
from .witness import sign


class Model:
    def __init__(self, given: Any) -> None:
        optional = "prior latent_biases interior normalized"
        top = record(given, "the model", "format latents states items", optional)
        string(top["format"], "the model's format", ["exactident-model/1"])
        self.latent_index = numbered(top["latents"], "the latents")
        self.latents = list(self.latent_index)
        limit(len(self.latents), 4000, "latents")
        states = (
            [top["states"]] * len(self.latents) if type(top["states"]) is int else top["states"]
        )
        self.states = [
            integer(h, "states", 2, 64) for h in sequence(states, "states", len(self.latents))
        ]
        #: The symbols that the model's text names.
        self.symbols: set[str] = set()
        self.prior = Prior(top, self.latents, self.states, self.symbols)
        self.items: list[Item] = []
        for fields in sequence(top["items"], "the items"):
            family = FAMILIES[string(table(fields, "an item").get("family"), "a family", FAMILIES)]
            self.items.append(family(fields, self.latent_index, self.states, self.symbols))
        self.item_index = numbered([item.name for item in self.items], "the items")
        self.is_rbm = self.prior.kind == "rbm"
        need(self.items, "the model has no item")
        need(all((i.family == "rbm") == self.is_rbm for i in self.items), "an RBM is mixed")

        parts: list[Part] = [self.prior, *self.items]
        stems = [part.stem for part in parts if part.stem]
        named = {name.partition("_")[0] for name in self.symbols if "_" in name}
        need(len(set(stems) - named) == len(stems), "a generic part's symbols are used elsewhere")
        is_generic = any(item.stem for item in self.items) or (self.prior.stem and self.latents)
        self.scope = "generic" if is_generic or self.symbols else "point"
        self._validate(parts, table(top.get("interior", {}), "the interior point"))
        self.normalized = normalizations(top.get("normalized", []))

    def _validate(self, parts: list[Part], interior: dict[str, Any]) -> None:
        """A probability that varies must be positive at one point, and so on an open set."""
        values = {name: parse(text) for name, text in interior.items()}
        point = {name: value for name, value in values.items() if isinstance(value, Fraction)}
        need(values.keys() == point.keys() <= self.symbols, "the interior point is not one")
        for part in parts:
            for value in part.nonnegative:
                if isinstance(value, Formula):
                    need(sign(at(value, point)) > 0, "the interior point is not strictly valid")
                else:
                    need(value.numerator >= 0, "a probability is negative")
        say(
            f"The model has {len(self.latents)} latents and {len(self.items)} items. Its "
            "probabilities sum to 1, and none is negative"
            + (" on an open set of values of its symbols." if self.scope == "generic" else ".")
        )

    def describe(self) -> str:
        """The subject of a statement."""
        families = sorted(
            {i.family + f" ({i.link})" if hasattr(i, "link") else i.family for i in self.items}
        )
        prior = "" if self.is_rbm else f", {self.prior.kind} prior"
        return (
            f"the embedded model (K = {len(self.latents)}, J = {len(self.items)}, "
            f"{', '.join(families)}{prior}"
            + self.normalized
            + (
                "), at its exact values"
                if self.scope == "point"
                else "), for almost all values of its symbols"
            )
        )

    def parents(self, items: Iterable[int]) -> list[int]:
        return sorted({k for j in items for k in self.items[j].parents})

    def sizes(self, latents: Iterable[int]) -> list[int]:
        return [self.states[k] for k in latents]

    def reach(self, items: Iterable[int]) -> list[int]:
        """The latents to sum over for these items' distribution. An RBM's other items add some."""
        found = set(self.parents(items))
        while self.is_rbm:
            spend(sum(len(item.parents) + 5 for item in self.items))
            more = {k for i in self.items if not found.isdisjoint(i.parents) for k in i.parents}
            if more <= found:
                break
            found |= more
        return sorted(found)

    def factors(self, latents: Sequence[int], kept: Iterable[int]) -> list[Factor]:
        """The distribution of the `kept` items is in proportion to a sum over their `reach`.

        Each term is the product of these factors and of the kept items' distributions; in an RBM,
        of their weights.
        """
        factors = self.prior.factors(latents)
        for j in sorted(set(range(len(self.items))) - set(kept)) if self.is_rbm else ():
            if not set(latents).isdisjoint((item := self.items[j]).parents):
                factors.append(
                    (item.parents, {c: total(item.weights(c)) for c in every(item.states)})
                )
        return factors


def restricted(
    configurations: Sequence[Configuration], latents: Sequence[int], own: Sequence[int]
) -> list[Configuration]:
    """Configurations of `latents`, each cut down to the latents in `own`."""
    spend((len(configurations) + len(latents)) * (2 + len(own)))
    places = [latents.index(k) for k in own]
    return [tuple([c[i] for i in places]) for c in configurations]


def column_keys(
    model: Model, items: Iterable[int], latents: Sequence[int], listed: Sequence[Configuration]
) -> list[tuple[int, ...]]:
    """For each configuration, a key that is equal exactly where the column of P(Y_S | A) is."""
    chosen = (model.items[j] for j in items)
    classes = (item.classes(restricted(listed, latents, item.parents)) for item in chosen)
    return list(zip([0] * len(listed), *classes))
