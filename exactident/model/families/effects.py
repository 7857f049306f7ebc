"""Main-effect, main-interaction and all-effect items: P(Y=1) is a link of a sum of effects."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, compress
from typing import Any

from exactident import limits
from exactident.algebra.expression import ONE, Scalar, density, exp, probit, text, total
from exactident.errors import InputError, located, quote, unknown
from exactident.model import fields as read
from exactident.model.configurations import Configuration, every, label
from exactident.model.item import Item, Slopes
from exactident.model.part import Constraint, check_exponent, refuse_log

LINKS = ("identity", "logit", "probit")
#: Under the identity link, an item with more parents is validated by a bound on its sums.
_LISTED_PARENTS = 12


def _key(latents: Sequence[int]) -> str:
    return "_".join(str(k + 1) for k in sorted(latents)) or "0"


class EffectItem(Item):
    """The coefficient ``0`` is the intercept, and ``1_3`` the joint effect of latents 1 and 3."""

    number_keys = ("intercept", "effects")
    option_keys = ("link",)

    def configure(self, fields: Mapping[str, Any]) -> None:
        self.link = fields.get("link", "identity")
        if not isinstance(self.link, str) or self.link not in LINKS:
            raise unknown("link", self.link, LINKS)

    def options(self) -> dict[str, Any]:
        return {"link": self.link}

    def _has_order(self, order: int) -> bool:
        highest = self.family == "main-interaction" and order == len(self.parents)
        return order <= 1 or highest or self.family == "all-effect"

    def _subsets(self, latents: Sequence[int]) -> Iterator[tuple[int, ...]]:
        for order in filter(self._has_order, range(len(latents) + 1)):
            yield from combinations(latents, order)

    def generic_keys(self) -> Iterator[str]:
        return map(_key, self._subsets(self.parents))

    def read(self, fields: Mapping[str, Any], normalizer: read.Normalizer) -> dict[str, Scalar]:
        values = {}
        if "intercept" in fields:
            values["0"] = read.number(fields["intercept"], "intercept")
        known = dict(zip(self.parent_names, self.parents))
        for term, value in read.mapping(fields.get("effects", {}), "effects").items():
            with located(f"effect {quote(term)}"):
                latents = read.positions(str(term).split(":"), known, "parent")
                if not self._has_order(len(latents)):
                    raise InputError(f"a {self.family} item has no such term; use 'all-effect'")
                if _key(latents) in values:
                    raise InputError("this effect is given twice")
            values[_key(latents)] = read.number(value, f"effect {quote(term)}")
        return values

    def effects(self) -> list[tuple[frozenset[int], Scalar]]:
        """Each coefficient, with the latents that must all be 1 for it to count."""
        if "effects" not in self._cache:
            self._cache["effects"] = [
                (frozenset(int(k) - 1 for k in key.split("_") if k != "0"), value)
                for key, value in self.coefficients().items()
            ]
        found: list[tuple[frozenset[int], Scalar]] = self._cache["effects"]
        return found

    def write(self) -> dict[str, Any]:
        terms = {
            ":".join(n for n, k in zip(self.parent_names, self.parents) if k in latents): text(
                value
            )
            for latents, value in self.effects()
        }
        return ({"intercept": terms.pop("")} if "" in terms else {}) | {"effects": terms}

    def check_form(self) -> None:
        if any(":" in name for name in self.parent_names):
            raise InputError("a colon joins the parents of an effect; rename the latent with one")
        for value in self.coefficients().values():
            if self.link != "logit":
                refuse_log(value)
            if self.link == "logit" or (self.link == "probit" and isinstance(value, Fraction)):
                check_exponent(value)

    def predictor(self, configuration: Configuration) -> Scalar:
        """The sum that the link is applied to."""
        active = list(compress(self.parents, configuration))
        if self.values is not None:
            chosen = frozenset(active)
            return total(value for latents, value in self.effects() if latents <= chosen)
        if self.family == "all-effect":
            limits.require(2 ** len(active), limits.TERMS, "effects in one sum")
        return total(self.symbol(_key(subset)) for subset in self._subsets(active))

    def column(self, configuration: Configuration) -> Hashable:
        # Every link is one-to-one. Under a logit, log(4) and 2*log(2) must compare equal.
        value = self.predictor(configuration)
        return exp(value) if self.link == "logit" else value

    def _weights(self, configuration: Configuration) -> tuple[Scalar, ...]:
        value = self.predictor(configuration)
        if self.link == "logit":
            return ONE, exp(value)
        on = probit(value) if self.link == "probit" else value
        return 1 - on, on

    def slopes(self, configuration: Configuration) -> Slopes:
        slope = self.weights(configuration)[1] if self.link == "logit" else ONE
        if self.link == "probit":
            slope = density(self.predictor(configuration))
        keys = self.values or self.generic_keys()
        active = frozenset(compress(self.parents, configuration))
        return {key: (1, slope) for key, (term, _) in zip(keys, self.effects()) if term <= active}

    def _acting(self) -> list[frozenset[int]]:
        """The latents of each effect that is not zero."""
        if "acting" not in self._cache:
            self._cache["acting"] = [
                latents
                for latents, value in self.effects()
                if (exp(value) != 1 if self.link == "logit" else value != 0)
            ]
        found: list[frozenset[int]] = self._cache["acting"]
        return found

    def depends(self, parent: int) -> bool:
        # A function of binary variables has only one multilinear form.
        latent = self.parents[parent]
        return self.values is None or any(latent in term for term in self._acting())

    @property
    def gate(self) -> str | None:
        if self.values is None:
            return None
        return "and" if set(map(len, self._acting())) <= {0, len(self.parents)} else None

    def constraints(self) -> Iterator[Constraint]:
        if self.link != "identity":
            return
        if len(self.parents) <= _LISTED_PARENTS:
            for configuration in every(self.states):
                for v, value in enumerate(self.weights(configuration)):
                    yield value, f"P(Y={v}) at the parents' states {label(configuration, (2,))}"
            return
        low = high = self.coefficient("0")
        for latents, value in self.effects():
            if latents and isinstance(value, Fraction) and value < 0:
                low += value
            elif latents:
                high += value
                yield value, "an effect with symbols, of an item with so many parents,"
        yield low, "the intercept plus all negative effects"
        yield 1 - high, "1 minus the intercept and all positive effects"
