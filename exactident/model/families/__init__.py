"""The item families, by the name that a model file gives them."""

from exactident.model.families.effects import EffectItem
from exactident.model.families.gate import GateItem
from exactident.model.families.noisy_or import NoisyOrItem
from exactident.model.families.rbm import RbmItem
from exactident.model.families.table import TableItem
from exactident.model.item import Item

FAMILIES: dict[str, type[Item]] = {
    "table": TableItem,
    "noisy-or": NoisyOrItem,
    "dina": GateItem,
    "dino": GateItem,
    "main-effect": EffectItem,
    "main-interaction": EffectItem,
    "all-effect": EffectItem,
    "rbm": RbmItem,
}
