"""Any conditional distribution, as a row per parent configuration."""

from collections.abc import Iterator, Mapping
from math import prod
from typing import Any

from exactident import limits
from exactident.algebra.expression import ONE, Scalar, text, total
from exactident.model import fields as read
from exactident.model.configurations import Configuration, every, label
from exactident.model.item import Item, Slopes
from exactident.model.part import Constraint


class TableItem(Item):
    """The coefficient ``01`` is P(Y=1 | parents 0, 1); ``01_c2`` is that of category 2 of many."""

    number_keys = ("table",)
    binary = False

    def _keys(self, configuration: Configuration) -> list[str]:
        row = label(configuration, self.states).replace(",", "_") or "p"
        return [row] if self.categories == 2 else [f"{row}_c{v}" for v in range(1, self.categories)]

    def generic_keys(self) -> Iterator[str]:
        for configuration in every(self.states):
            yield from self._keys(configuration)

    def read(self, fields: Mapping[str, Any], normalizer: read.Normalizer) -> dict[str, Scalar]:
        reason = "one row for each configuration of the parents"
        rows = read.listed(fields["table"], "table", prod(self.states), reason)
        if "categories" not in fields:
            width = len(read.listed(rows[0], "table row 1"))
            self.categories = read.whole(width, "the number of categories", limits.CATEGORIES)
        values: dict[str, Scalar] = {}
        for i, (configuration, row) in enumerate(zip(every(self.states), rows), 1):
            entries = read.listed(row, f"table row {i}", self.categories, "one for each category")
            found = normalizer.distribution(entries, f"table row {i}", f"item {self.name}")
            self._cache[configuration] = tuple(found)
            values.update(zip(self._keys(configuration), found[1:]))
        return values

    def write(self) -> dict[str, Any]:
        return {"table": [list(map(text, self.weights(c))) for c in every(self.states)]}

    def _weights(self, configuration: Configuration) -> tuple[Scalar, ...]:
        rest = [self.coefficient(key) for key in self._keys(configuration)]
        return (1 - total(rest), *rest)

    def slopes(self, configuration: Configuration) -> Slopes:
        return {key: (v, ONE) for v, key in enumerate(self._keys(configuration), 1)}

    def depends(self, parent: int) -> bool:
        return self.values is None or super().depends(parent)

    def constraints(self) -> Iterator[Constraint]:
        for i, configuration in enumerate(every(self.states), 1):
            for value in self.weights(configuration):
                yield value, f"a probability in table row {i}"
