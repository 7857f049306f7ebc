"""What each kind of prior means."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

from .families import Configuration, Part, every, from_label, label
from .formula import ONE, ZERO, Value, exp, symbol, total
from .schema import CONFIGURATIONS, limit, need, record, sequence, spend, string, table

#: Some latents, and a value for each configuration of them.
Factor = tuple[Sequence[int], dict[Configuration, Value]]


class Prior(Part):
    """`kind` is "joint", "independent" or "rbm". The last holds only the latents' biases."""

    def __init__(self, top: dict[str, Any], names: list[str], states: list[int], seen: set[str]):
        super().__init__(seen)
        self.states = states
        need(("prior" in top) != ("latent_biases" in top), "a model needs one prior")
        if "latent_biases" in top:
            self.kind = "rbm"
            if top["latent_biases"] == "generic":
                self.make_generic("c")
            else:
                rows = self._rows(top["latent_biases"], names)
                self._keep([self.exponents(row, size - 1) for row, size in zip(rows, states)])
        elif "generic" in (given := table(top["prior"], "the prior")):
            record(given, "the prior", "generic", "stem")
            self.kind = string(given["generic"], "a prior", ("joint", "independent"))
            self.make_generic(given.get("stem", "nu" if self.kind == "joint" else "pi"))
        elif "marginals" in given:
            self.kind = "independent"
            rows = self._rows(record(given, "the prior", "marginals")["marginals"], names)
            self._keep([self.probabilities(row, size)[1:] for row, size in zip(rows, states)])
        else:
            self.kind = "joint"
            if "joint" in given:
                texts = sequence(
                    record(given, "the prior", "joint")["joint"], "joint", prod(states)
                )
                keys = list(product(*map(range, states)))
            else:
                listed = table(record(given, "the prior", "profiles")["profiles"], "profiles")
                keys, texts = [from_label(key, states) for key in listed], list(listed.values())
            need(len(set(keys)) == len(keys), "a profile is given twice")
            self.cache["profiles"] = found = dict(zip(keys, self.probabilities(texts, len(keys))))
            self.values = {self.key(c): value for c, value in found.items() if any(c)}

    @staticmethod
    def _rows(given: Any, names: list[str]) -> list[Any]:
        need(table(given, "the prior").keys() == set(names), "the prior names other latents")
        return [given[name] for name in names]

    def _keep(self, rows: list[list[Value]]) -> None:
        self.values = {key: v for k, row in enumerate(rows) for key, v in zip(self.keys(k), row)}

    def key(self, configuration: Configuration) -> str:
        """The key of a joint prior's coefficient."""
        return label(configuration, self.states).replace(",", "_")

    def keys(self, latent: int) -> list[str]:
        """The keys of one latent's coefficients, in the other kinds."""
        size = self.states[latent]
        return [f"{latent + 1}" + f"_s{h}" * (size > 2) for h in range(1, size)]

    @property
    def is_free(self) -> bool:
        return self.kind == "joint" and self.values is None

    def profiles(self) -> dict[Configuration, Value]:
        """A joint prior's probabilities. A configuration that is left out has none."""
        if "profiles" not in self.cache:
            if self.values is None:
                keys = every(self.states)[1:]
            else:
                keys = [from_label(key.replace("_", ","), self.states) for key in self.values]
            rest = {c: self.coefficient(self.key(c)) for c in keys}
            self.cache["profiles"] = {(0,) * len(self.states): 1 - total(rest.values()), **rest}
        found: dict[Configuration, Value] = self.cache["profiles"]
        return found

    def row(self, latent: int) -> list[Value]:
        """An independent latent's distribution, or the exponentials of an RBM latent's biases."""
        rest = list(map(self.coefficient, self.keys(latent)))
        return [ONE, *map(exp, rest)] if self.kind == "rbm" else [1 - total(rest), *rest]

    def factors(self, latents: Sequence[int]) -> list[Factor]:
        """Functions whose product is in proportion to the marginal on these latents."""
        if self.kind != "joint":
            return [([k], {(h,): v for h, v in enumerate(self.row(k))}) for k in latents]
        listed = every([self.states[k] for k in latents])
        if self.is_free:
            return [(latents, dict(zip(listed, self.free_weights(len(listed)))))]
        return [(latents, dict.fromkeys(listed, ZERO) | self.marginal(latents))]

    def marginal(self, latents: Sequence[int]) -> dict[Configuration, Value]:
        """A joint prior's marginal, in order, without the configurations that have none."""
        terms: dict[Configuration, list[Value]] = {}
        spend(len(self.profiles()) * (20 + len(latents)))
        for configuration, value in self.profiles().items():
            if value != 0:
                terms.setdefault(tuple(configuration[k] for k in latents), []).append(value)
        return {key: total(terms[key]) for key in sorted(terms)}

    def free_weights(self, count: int) -> list[Value]:
        """A marginal of the generic joint prior is generic: up to scale, its cells are free."""
        return [symbol(f"{self.stem}_m{i}") for i in range(count)]

    def zero(self) -> Configuration | None:
        """The first configuration of probability zero, if there is one."""
        if "zero" not in self.cache:
            zeros: Any = iter(())
            size = len(self.states)
            if self.values is not None and self.kind == "joint":
                zeros = (c for c in product(*map(range, self.states)) if not self.profiles().get(c))
            elif self.values is not None and self.kind == "independent":
                pairs = [(k, h) for k in range(size) for h, v in enumerate(self.row(k)) if v == 0]
                zeros = iter(sorted(tuple(h * (i == k) for i in range(size)) for k, h in pairs))
            self.cache["zero"] = next(zeros, None)
        found: Configuration | None = self.cache["zero"]
        return found

    def support(self, latents: Sequence[int]) -> list[Configuration]:
        """The configurations of these latents that have a probability, for a prior with a zero."""
        if self.kind == "joint":
            return list(self.marginal(latents))
        allowed = [[h for h, value in enumerate(self.row(k)) if value] for k in latents]
        limit(prod(map(len, allowed)), CONFIGURATIONS, "configurations to list")
        return list(product(*allowed))
