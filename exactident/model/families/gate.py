"""DINA and DINO: P(Y=1) is 1 - slip if all parents, or any, are 1, and otherwise guess."""

from collections.abc import Iterator, Mapping
from typing import Any

from exactident.algebra.expression import ONE, Scalar, text
from exactident.model import fields as read
from exactident.model.configurations import Configuration
from exactident.model.item import Item, Slopes
from exactident.model.part import Constraint


class GateItem(Item):
    number_keys = ("guess", "slip")

    def generic_keys(self) -> Iterator[str]:
        return iter(self.number_keys)

    def read(self, fields: Mapping[str, Any], normalizer: read.Normalizer) -> dict[str, Scalar]:
        return {key: read.number(read.required(fields, key), key) for key in self.number_keys}

    def write(self) -> dict[str, Any]:
        return {key: text(self.coefficient(key)) for key in self.number_keys}

    @property
    def gate(self) -> str:
        return "and" if self.family == "dina" else "or"

    def _is_open(self, configuration: Configuration) -> bool:
        return all(configuration) if self.family == "dina" else any(configuration)

    def weights(self, configuration: Configuration) -> tuple[Scalar, ...]:
        return super().weights((self._is_open(configuration),))  # one cached row for each side

    def _weights(self, configuration: Configuration) -> tuple[Scalar, ...]:
        on = 1 - self.coefficient("slip") if configuration[0] else self.coefficient("guess")
        return 1 - on, on

    def slopes(self, configuration: Configuration) -> Slopes:
        return {"slip": (1, -ONE)} if self._is_open(configuration) else {"guess": (1, ONE)}

    def depends(self, parent: int) -> bool:
        return super().weights((False,)) != super().weights((True,))

    def constraints(self) -> Iterator[Constraint]:
        for key in self.number_keys:
            yield self.coefficient(key), key
            yield 1 - self.coefficient(key), f"1 - {key}"
