"""The generic model that a design stands for."""

from collections.abc import Sequence
from typing import Any

from exactident.errors import InputError, quote, unknown
from exactident.model.families import FAMILIES
from exactident.model.graph import Graph
from exactident.model.model import Model

#: Other names for a design's family, and the keys that they give each item.
ALIASES: dict[str, dict[str, Any]] = {
    "gdina": {"family": "all-effect", "link": "identity"},
    "lcdm": {"family": "all-effect", "link": "logit"},
    "leakless-noisy-or": {"family": "noisy-or", "leak": 0},
}
DESIGN_FAMILIES = (*FAMILIES, *ALIASES)


def generic_model(
    graph: Graph,
    family: str | None = None,
    link: str | None = None,
    prior: str | None = None,
    states: int | Sequence[int] | None = None,
    categories: int | None = None,
) -> Model:
    """The generic member of a family on this graph. None stands for the default."""
    family = "table" if family is None else family
    if family not in DESIGN_FAMILIES:
        raise unknown("family", family, DESIGN_FAMILIES)
    keys = dict(ALIASES.get(family, {"family": family}))
    if link is not None:
        if "link" not in FAMILIES[keys["family"]].option_keys:
            raise InputError(f"the family {quote(family)} has no link; leave --link out")
        if keys.setdefault("link", link) != link:
            raise InputError(f"{quote(family)} means the {keys['link']} link; use 'all-effect'")
    if categories is not None:
        keys["categories"] = categories
    if family == "rbm" and prior is not None:
        raise InputError("an RBM has no separate prior; leave --prior out")
    return Model(
        {} if family == "rbm" else {"prior": {"generic": "joint" if prior is None else prior}},
        latents=graph.latents,
        states=2 if states is None else states,
        items=[{"name": name, "parents": parents, **keys} for name, parents in graph.items()],
    )
