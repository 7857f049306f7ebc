"""From labelled estimates to the items of a model file."""

from collections.abc import Sequence
from typing import Any

from exactident.algebra.expression import text
from exactident.errors import InputError, located, quote, unknown
from exactident.formats.dropping import Dropping
from exactident.formats.fit_estimates import Estimate
from exactident.formats.fit_labels import Term, match_items
from exactident.model import fields
from exactident.model.configurations import every, label
from exactident.model.families.effects import LINKS
from exactident.model.graph import Graph

#: What `family` may be, and the link that each implies.
IMPLIED_LINKS = {
    **dict.fromkeys(["dina", "dino", "table", "all-effect", "main-effect", "main-interaction"]),
    "gdina": "identity",
    "lcdm": "logit",
}
_EFFECT_FAMILIES = ("all-effect", "main-effect", "main-interaction")


def by_item(
    estimates: Sequence[Estimate], graph: Graph, drop: Dropping, in_order: bool
) -> tuple[dict[str, list[Estimate]], tuple[str, ...]]:
    """Each item's estimates, and a note if the names are not the design's own."""
    grouped: dict[str, list[Estimate]] = {}
    for entry in estimates:
        grouped.setdefault(entry.item, []).append(entry)
    left_out = list(drop.items)
    labels = [name for name in grouped if name in graph or not drop.takes_item(name)]
    if in_order:
        if len(labels) != len(graph):
            raise InputError(
                f"--in-order needs as many items as the design has, {len(graph)}, not {len(labels)}"
            )
        names, how = dict(zip(labels, graph)), "order"
    else:
        names, by_number = match_items(labels, [*graph, *left_out])
        how = "numbers" * by_number
    found = {names[name]: grouped[name] for name in labels}
    for name in graph:
        if name not in found:
            raise InputError(f"item {quote(name)} has no estimates; add them, or pass --drop")
    if not how or not labels:
        return found, ()
    note = f"Items are matched by their {how}: {labels[0]} is {names[labels[0]]}, and so on."
    if [name for name in found if name in graph] != list(graph):
        note += " The design has another order. If the numbers count its rows, pass --in-order."
    return found, (note,)


def build_item(
    name: str, graph: Graph, estimates: Sequence[Estimate], family: str | None, link: str | None
) -> dict[str, Any]:
    seen: dict[Term, Estimate] = {}
    for entry in estimates:
        if (first := seen.setdefault(entry.term, entry)) is not entry:
            raise InputError(
                f"lines {first.line} and {entry.line}: item {quote(name)} has the term "
                f"{quote(entry.label)} twice; keep one"
            )
    kinds = {entry.term.kind for entry in estimates}
    with located(f"line {estimates[0].line}, item {quote(name)}"):
        if kinds <= {"guess", "slip"}:
            keys = _gate(graph[name], estimates, family, link)
        elif kinds == {"profile"}:
            keys = _table(graph[name], graph.latents, estimates, family, link)
        elif kinds <= {"effect", "delta"}:
            keys = _effects(graph[name], graph.latents, estimates, family, link)
        else:
            raise InputError("it mixes effects, probabilities, or guess and slip; --drop one kind")
    return {"name": name, "parents": graph[name], **keys}


def _agreed(flag: str, given: str | None, stated: set[str]) -> str | None:
    """The one value that the option and the table allow."""
    values = sorted({value.lower() for value in (given or "", *stated) if value})
    if len(values) > 1:
        raise InputError(f"{flag} and the table say both {' and '.join(map(quote, values))}")
    return values[0] if values else None


def _refuse_link(link: str | None, what: str) -> None:
    if link not in (None, "identity"):
        raise InputError(
            f"the table gives {what}, which take no link; leave out --link or --family"
        )


def _gate(
    parents: list[str], estimates: Sequence[Estimate], family: str | None, link: str | None
) -> dict[str, Any]:
    _refuse_link(link, "guess and slip")
    values = {entry.term.kind: entry.value for entry in estimates}
    for key in ("guess", "slip"):
        if key not in values:
            raise InputError(f"its {key} is missing; add it")
    family = _agreed("--family", family, {entry.rule for entry in estimates})
    if family is None and len(parents) == 1:  # the two gates are then the same
        family = "dina"
    if family not in ("dina", "dino"):
        stated = f"do not determine a {quote(family)} item" if family else "do not say which gate"
        raise InputError(f"guess and slip {stated}; pass --family dina or --family dino")
    return {"family": family, **values}


def _table(
    parents: list[str],
    latents: Sequence[str],
    estimates: Sequence[Estimate],
    family: str | None,
    link: str | None,
) -> dict[str, Any]:
    """P(Y=1) under each profile of the item's parents, or of all latents."""
    _refuse_link(link, "probabilities")
    if family not in (None, "table", "gdina"):
        raise InputError("the table gives probabilities, and so a 'table' item; leave --family out")
    rows: dict[tuple[int, ...], Any] = {}
    for entry in estimates:
        states = entry.term.numbers
        if len(states) == len(latents):
            states = tuple(state for state, k in zip(states, latents) if k in parents)
        if len(states) != len(parents):
            raise InputError(
                f"{quote(entry.label)} is no profile of its parents, of which the design gives it "
                f"{len(parents)}; check that the design is the one that was fitted"
            )
        value = fields.number(entry.value, entry.label)
        if rows.setdefault(states, value) != value:
            raise InputError(f"{quote(entry.label)} shows that it depends on more than its parents")
    table = []
    for states in every([2] * len(parents)):
        if states not in rows:
            raise InputError(f"P({label(states, [2])}) is missing; give every profile")
        table.append([text(1 - rows[states]), text(rows[states])])
    return {"table": table}


def _effects(
    parents: list[str],
    latents: Sequence[str],
    estimates: Sequence[Estimate],
    family: str | None,
    link: str | None,
) -> dict[str, Any]:
    if family in ("dina", "dino", "table"):
        raise InputError(
            f"the table gives effects, not a {quote(family)} item; pass --link instead"
        )
    link = _agreed("--link", link, {entry.link for entry in estimates})
    if link is None:
        raise InputError(
            "the table does not say what scale its effects are on; pass --link logit (LCDM), "
            "--link identity (G-DINA) or --link probit"
        )
    if link not in LINKS:
        raise InputError(f"{unknown('link', link, LINKS)}. Export the item's probabilities instead")
    if len(parents) > 1 and any(entry.rule.lower() == "dino" for entry in estimates):
        raise InputError("a DINO effect is no interaction; export the item's probabilities instead")
    effects = {}
    for entry in estimates:
        names = _acting(entry, parents, latents)
        if set(parents).issuperset(names):
            effects[tuple(names)] = entry.value
        elif fields.number(entry.value, entry.label) != 0:
            raise InputError(
                f"it has the effect {quote(entry.label)}, but the design gives it only the parents "
                f"{quote(parents, 200)}; check that the design is the one that was fitted"
            )
    if () not in effects:
        raise InputError("its intercept is missing; add it, as 0 if it was fixed")
    for name in parents:
        if not any(name in names for names in effects):
            raise InputError(
                f"the design gives it the parent {quote(name)}, but no effect names that latent; "
                "add one, as 0 if it was fixed. For a DINA or DINO fit, export the probabilities"
            )
    return {
        "family": family if family in _EFFECT_FAMILIES else "all-effect",
        "link": link,
        "intercept": effects.pop(()),
        "effects": {
            ":".join(names): effects[names]
            for names in sorted(effects, key=lambda n: (len(n), [parents.index(k) for k in n]))
        },
    }


def _acting(entry: Estimate, parents: list[str], latents: Sequence[str]) -> list[str]:
    """The names of an effect's latents. GDINA's deltas count within the item's own parents."""
    names = parents if entry.term.kind == "delta" else latents
    numbers = entry.term.numbers
    if numbers and (max(numbers) >= len(names) or list(numbers) != sorted(set(numbers))):
        raise InputError(f"{quote(entry.label)} is no effect of its {len(parents)} parents")
    return [names[k] for k in numbers]
