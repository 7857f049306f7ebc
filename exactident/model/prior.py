"""The distribution of the latents."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from math import prod
from typing import Any, ClassVar

from exactident import limits
from exactident.algebra.expression import ONE, ZERO, Scalar, exp, text, total
from exactident.errors import InputError, unknown
from exactident.model import fields
from exactident.model.configurations import (
    Configuration,
    count,
    every,
    from_label,
    label,
)
from exactident.model.families.rbm import read_energies, write_energies
from exactident.model.part import Constraint, Part, Stems, check_exponent

#: Some latents, and a value for each of their configurations.
Factor = tuple[tuple[int, ...], Sequence[Scalar]]


class Prior(Part):
    #: "joint", "independent" or "rbm".
    kind: ClassVar[str]
    #: The stem of the generic member's symbols, unless that is taken.
    usual_stem: ClassVar[str]

    def __init__(self, latents: Sequence[str], states: Sequence[int], stem: str) -> None:
        super().__init__()
        self.latents, self.states, self.stem = tuple(latents), tuple(states), stem

    @abstractmethod
    def factors(self, latents: Sequence[int]) -> list[Factor]:
        """Functions whose product is the marginal distribution of these latents."""

    @abstractmethod
    def to_object(self) -> dict[str, Any]:
        """The keys that the prior adds to a model object."""

    def zero(self) -> Configuration | None:
        """The first configuration that has probability zero, if any has."""
        return None

    def support(self, latents: Sequence[int]) -> list[Configuration]:
        """The configurations of these latents that have a probability."""
        allowed = [
            [h for h, v in enumerate(values) if v != 0] for _, values in self.factors(latents)
        ]
        count(list(map(len, allowed)))
        return list(product(*allowed))

    @property
    def is_free(self) -> bool:
        """Whether this is the generic joint prior, of which every marginal is generic too."""
        return self.kind == "joint" and self.values is None

    def free_weights(self, size: int) -> list[Scalar]:
        """Fresh symbols for the cells of one marginal of that prior, up to scale."""
        return [self.symbol(f"m{i}") for i in range(size)]

    def _generic_object(self) -> dict[str, Any]:
        return {"generic": self.kind} | (
            {"stem": self.stem} if self.stem != self.usual_stem else {}
        )


class JointPrior(Prior):
    """The coefficient ``01`` is the probability of that configuration."""

    kind, usual_stem = "joint", "nu"

    def _key(self, configuration: Configuration) -> str:
        return label(configuration, self.states).replace(",", "_")

    def generic_keys(self) -> Iterator[str]:
        return map(self._key, islice(every(self.states), 1, None))

    def coefficients(self) -> dict[str, Scalar]:
        if self.values is None:  # refuse before any key is spelt out
            what = "coefficients of a generic joint prior"
            limits.require(
                prod(self.states) - 1, limits.PARAMETERS, what, "pass --prior independent"
            )
        return super().coefficients()

    def assign(self, profiles: Mapping[Configuration, Scalar]) -> None:
        self.values = {self._key(c): value for c, value in profiles.items() if any(c)}
        self._cache["profiles"] = {(0,) * len(self.states): ZERO, **profiles}

    def profiles(self) -> dict[Configuration, Scalar]:
        """The probability of each configuration. One that is left out has none."""
        if "profiles" not in self._cache:
            values = self.coefficients()
            self._cache["profiles"] = {(0,) * len(self.states): 1 - total(values.values())} | {
                from_label(key.replace("_", ","), self.states): v for key, v in values.items()
            }
        found: dict[Configuration, Scalar] = self._cache["profiles"]
        return found

    def factors(self, latents: Sequence[int]) -> list[Factor]:
        sizes = [self.states[k] for k in latents]
        count(sizes, limits.CELLS)
        marginal = self.marginal(latents)
        return [(tuple(latents), [marginal.get(c, ZERO) for c in every(sizes)])]

    def zero(self) -> Configuration | None:
        if self.values is None:
            return None
        profiles = self.profiles()
        return next((c for c in every(self.states) if profiles.get(c, ZERO) == 0), None)

    def support(self, latents: Sequence[int]) -> list[Configuration]:
        count([len(found := self.marginal(latents))])
        return list(found)

    def marginal(self, latents: Sequence[int]) -> dict[Configuration, Scalar]:
        """The probability of each configuration of these latents that has one, in order."""
        terms: dict[Configuration, list[Scalar]] = {}
        for configuration, value in self.profiles().items():
            if value != 0:
                terms.setdefault(tuple(configuration[k] for k in latents), []).append(value)
        return {key: total(terms[key]) for key in sorted(terms)}

    def constraints(self) -> Iterator[Constraint]:
        for configuration, value in self.profiles().items():
            yield value, f"the probability of {label(configuration, self.states)}"

    def to_object(self) -> dict[str, Any]:
        if self.values is None:
            return {"prior": self._generic_object()}
        ordered = sorted(self.profiles().items())
        if len(ordered) == prod(self.states):
            return {"prior": {"joint": [text(value) for _, value in ordered]}}
        return {"prior": {"profiles": {label(c, self.states): text(v) for c, v in ordered}}}


class _PerLatent(Prior):
    """The coefficient ``3`` belongs to latent 3; ``3_s2`` to its state 2, if it has more."""

    def keys(self, latent: int) -> list[str]:
        size = self.states[latent]
        return [f"{latent + 1}" + f"_s{state}" * (size > 2) for state in range(1, size)]

    def generic_keys(self) -> Iterator[str]:
        for latent in range(len(self.states)):
            yield from self.keys(latent)

    def _row(self, latent: int) -> list[Scalar]:
        return [self.coefficient(key) for key in self.keys(latent)]


class IndependentPrior(_PerLatent):
    kind, usual_stem = "independent", "pi"

    def marginal(self, latent: int) -> list[Scalar]:
        rest = self._row(latent)
        return [1 - total(rest), *rest]

    def factors(self, latents: Sequence[int]) -> list[Factor]:
        return [((k,), self.marginal(k)) for k in latents]

    def zero(self) -> Configuration | None:
        size = len(self.states)
        zeros = [(k, h) for k in range(size) for h, v in enumerate(self.marginal(k)) if v == 0]
        return min((tuple(h * (i == k) for i in range(size)) for k, h in zeros), default=None)

    def constraints(self) -> Iterator[Constraint]:
        for k, name in enumerate(self.latents):
            for state, value in enumerate(self.marginal(k)):
                yield value, f"the probability that {name!r} is {state}"

    def to_object(self) -> dict[str, Any]:
        if self.values is None:
            return {"prior": self._generic_object()}
        rows = {name: list(map(text, self.marginal(k))) for k, name in enumerate(self.latents)}
        return {"prior": {"marginals": rows}}


class RbmPrior(_PerLatent):
    """The latents' biases. Their distribution also depends on the items: see `Model.factors`."""

    kind, usual_stem, link = "rbm", "c", "exp"

    def factors(self, latents: Sequence[int]) -> list[Factor]:
        return [((k,), [ONE, *map(exp, self._row(k))]) for k in latents]

    def check_form(self) -> None:
        for value in self.coefficients().values():
            check_exponent(value)

    def to_object(self) -> dict[str, Any]:
        if self.values is None and self.stem == self.usual_stem:
            return {"latent_biases": "generic"}
        rows = {name: write_energies(self._row(k)) for k, name in enumerate(self.latents)}
        return {"latent_biases": rows}

    def read(self, biases: object, spill: Mapping[tuple[int, int], Scalar]) -> None:
        if isinstance(biases, str) and biases == "generic":
            return  # a generic bias absorbs whatever the items spill
        given = fields.mapping(biases, "latent_biases", self.latents)
        self.values = {}
        for k, (name, size) in enumerate(zip(self.latents, self.states)):
            row = read_energies(given.get(name, [0] * size), size, f"the bias of {name!r}")
            for state, key in enumerate(self.keys(k), 1):
                self.values[key] = row[state] - row[0] + spill.get((k, state), ZERO)


def read_prior(
    given: object,
    latents: Sequence[str],
    states: Sequence[int],
    stems: Stems,
    normalizer: fields.Normalizer,
) -> Prior:
    kinds = ("joint", "profiles", "marginals", "generic")
    table = fields.mapping(given, "the prior", (*kinds, "stem"))
    if len(table.keys() - {"stem"}) != 1:
        raise InputError("give exactly one of " + ", ".join(kinds))
    kind = table.get("generic", "independent" if "marginals" in table else "joint")
    if not isinstance(kind, str) or kind not in ("joint", "independent"):
        raise unknown("generic prior", kind, ("joint", "independent"))
    if kind == "independent":
        prior = IndependentPrior(latents, states, stems.take(table.get("stem"), "pi"))
        if "marginals" in table:
            rows = fields.mapping(table["marginals"], "marginals", latents)
            prior.values = {}
            for k, name in enumerate(latents):
                what = f"the marginal of {name!r}"
                row = fields.listed(fields.required(rows, name), what, states[k], "one a state")
                found = normalizer.distribution(row, what, "prior")
                prior.values.update(zip(prior.keys(k), found[1:]))
        return prior
    joint = JointPrior(latents, states, stems.take(table.get("stem"), "nu"))
    if "joint" in table:
        reason = "one for each configuration of the latents"
        entries = fields.listed(table["joint"], "joint", prod(states), reason)
        joint.assign(dict(zip(every(states), normalizer.distribution(entries, "joint", "prior"))))
    elif "profiles" in table:
        rows = fields.mapping(table["profiles"], "profiles")
        keys = [from_label(key, states) for key in rows]
        if len(set(keys)) < len(keys):
            raise InputError("profiles: one configuration is given twice")
        joint.assign(dict(zip(keys, normalizer.distribution(rows.values(), "profiles", "prior"))))
    return joint
