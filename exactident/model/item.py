"""An observed variable and its distribution given its parents."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar

from exactident.algebra.expression import Scalar, total
from exactident.errors import InputError, quote
from exactident.model import configurations
from exactident.model.configurations import Configuration
from exactident.model.fields import Normalizer
from exactident.model.part import Part

#: By key, a category and the derivative of its probability, times the squared sum of the weights.
#: Category 0 loses as much. In an RBM it is the derivative of the category's weight.
Slopes = dict[str, tuple[int, Scalar]]


class Item(Part):
    """One item. A family is a subclass, and never expands its table unless asked to.

    A configuration here gives a state to each parent, in the order of `parents`.
    """

    #: The keys that hold the family's numbers in a model file. Without any, the item is generic.
    number_keys: ClassVar[tuple[str, ...]]
    option_keys: ClassVar[tuple[str, ...]] = ()
    #: Whether the item and its parents must have two values each.
    binary: ClassVar[bool] = True

    def __init__(
        self,
        name: str,
        family: str,
        stem: str,
        parents: Sequence[int],
        latents: Sequence[str],
        states: Sequence[int],
    ) -> None:
        super().__init__()
        self.name, self.family, self.stem = name, family, stem
        #: The parents' positions among the model's latents.
        self.parents = tuple(parents)
        self.parent_names = tuple(latents[k] for k in parents)
        self.states = tuple(states[k] for k in parents)
        self.categories = 2
        if self.binary and max(self.states, default=2) > 2:
            raise InputError(
                f"the family {quote(family)} needs parents with two states; use 'table' or 'rbm'"
            )

    def configure(self, fields: Mapping[str, Any]) -> None:
        """Read the keys that a generic member has too."""

    @abstractmethod
    def read(self, fields: Mapping[str, Any], normalizer: Normalizer) -> dict[str, Scalar]:
        """The coefficients that the family's keys give."""

    @abstractmethod
    def write(self) -> dict[str, Any]:
        """The inverse of `read`."""

    def options(self) -> dict[str, Any]:
        """The inverse of `configure`."""
        return {}

    @abstractmethod
    def _weights(self, configuration: Configuration) -> tuple[Scalar, ...]: ...

    def weights(self, configuration: Configuration) -> tuple[Scalar, ...]:
        """One value per category, proportional to its probability."""
        known: tuple[Scalar, ...] | None = self._cache.get(configuration)
        if known is None:
            known = self._cache[configuration] = self._weights(configuration)
        return known

    @abstractmethod
    def slopes(self, configuration: Configuration) -> Slopes:
        """How the distribution at one configuration moves with each coefficient."""

    def distribution(self, configuration: Configuration) -> tuple[Scalar, ...]:
        weights = self.weights(configuration)
        mass = total(weights)
        return weights if mass == 1 else tuple(weight / mass for weight in weights)

    def column(self, configuration: Configuration) -> Hashable:
        """A key that is equal for two configurations exactly when their distributions are."""
        return self.weights(configuration)

    def depends(self, parent: int) -> bool:
        """Assumption 2: whether changing this parent alone can change the distribution."""
        return any(
            self.column(c) != self.column((*c[:parent], 0, *c[parent + 1 :]))
            for c in configurations.every(self.states)
            if c[parent]
        )

    @property
    def gate(self) -> str | None:
        """The function, "and" or "or", through which alone the parents act, if that is evident."""
        return None

    def to_object(self) -> dict[str, Any]:
        result = {"name": self.name, "parents": list(self.parent_names), "family": self.family}
        result |= self.options()
        if self.values is not None:
            return result | self.write()
        if self.categories != 2:
            result["categories"] = self.categories  # type: ignore[assignment]
        if self.stem != self.name:
            result["stem"] = self.stem
        return result

    def __repr__(self) -> str:
        return f"<Item {self.name!r}: {self.family} on {list(self.parent_names)}>"
