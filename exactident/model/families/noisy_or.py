"""Noisy-OR: P(Y=0) is 1 - leak, times the inhibition of each active parent."""

from collections.abc import Iterator, Mapping
from itertools import compress
from typing import Any

from exactident.algebra.expression import Scalar, exp, product, text
from exactident.errors import InputError
from exactident.model import fields as read
from exactident.model.configurations import Configuration
from exactident.model.item import Item, Slopes
from exactident.model.part import Constraint, check_exponent, refuse_log


class NoisyOrItem(Item):
    """The coefficients are ``leak``, and an inhibition or a weight under each parent's number."""

    number_keys = ("leak", "inhibit", "weights")

    @property
    def weighted(self) -> bool:
        """Whether a parent's coefficient is a weight w, for an inhibition of exp(-w)."""
        return self.link == "exp"

    def _parent_keys(self) -> list[str]:
        return [str(k + 1) for k in self.parents]

    def generic_keys(self) -> Iterator[str]:
        yield "leak"
        yield from self._parent_keys()

    def read(self, fields: Mapping[str, Any], normalizer: read.Normalizer) -> dict[str, Scalar]:
        self.link = "exp" if "weights" in fields else "identity"
        if self.weighted and "inhibit" in fields:
            raise InputError("give either inhibit or weights, not both")
        values = {"leak": read.number(fields["leak"], "leak")} if "leak" in fields else {}
        what, keys = "weights" if self.weighted else "inhibit", self._parent_keys()
        if what not in fields:
            return values | {key: self.symbol(key) for key in keys}
        entries = read.listed(fields[what], what, len(keys), "one for each parent")
        return values | {key: read.number(entry, what) for key, entry in zip(keys, entries)}

    def write(self) -> dict[str, Any]:
        leak = {"leak": text(self.coefficient("leak"))} if "leak" in self.coefficients() else {}
        entries = [text(self.coefficient(key)) for key in self._parent_keys()]
        return {**leak, "weights" if self.weighted else "inhibit": entries}

    def check_form(self) -> None:
        for key, value in self.coefficients().items():
            (check_exponent if self.weighted and key != "leak" else refuse_log)(value)

    @property
    def inhibitions(self) -> list[Scalar]:
        if "inhibitions" not in self._cache:
            values = [self.coefficient(key) for key in self._parent_keys()]
            self._cache["inhibitions"] = [exp(-w) for w in values] if self.weighted else values
        found: list[Scalar] = self._cache["inhibitions"]
        return found

    def _weights(self, configuration: Configuration) -> tuple[Scalar, ...]:
        off = product([*compress(self.inhibitions, configuration), 1 - self.coefficient("leak")])
        return off, 1 - off

    def slopes(self, configuration: Configuration) -> Slopes:
        factors = dict(compress(zip(self._parent_keys(), self.inhibitions), configuration))
        found = {"leak": (1, product(factors.values()))}
        for key, factor in factors.items():
            others = product(value for other, value in factors.items() if other != key)
            without = (1 - self.coefficient("leak")) * others
            found[key] = 1, without * factor if self.weighted else -without
        return found

    def depends(self, parent: int) -> bool:
        return self.inhibitions[parent] != 1 and self.coefficient("leak") != 1

    @property
    def gate(self) -> str | None:
        return "or" if all(value == 0 for value in self.inhibitions) else None

    def constraints(self) -> Iterator[Constraint]:
        yield self.coefficient("leak"), "leak"
        yield 1 - self.coefficient("leak"), "1 - leak"
        what = "exp(-weight)" if self.weighted else "inhibit"
        for name, value in zip(self.parent_names, self.inhibitions):
            if not self.weighted:
                yield value, f"{what} for {name!r}"
            yield 1 - value, f"1 - {what} for {name!r}"
