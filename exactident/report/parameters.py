"""The report on whether a model's parameters are identifiable."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod
from typing import TYPE_CHECKING, Any

from exactident.algebra.expression import brief
from exactident.report.prose import aligned, counted, listing, paragraph, scope_words, shown

if TYPE_CHECKING:
    from exactident.identify.parameters import Identification

_HEADS = {
    "identifiable": "the distribution determines the parameters",
    "locally-identifiable": "no other parameters nearby give the same distribution",
    "not-identifiable": "other parameters give the same distribution",
    "undecided": "identifiability is neither proved nor refuted",
}
_CONSTRUCTIONS = {
    "merge": "moves probability between two profiles that no item tells apart",
    "unseen": "changes an item only where no profile with a probability shows it",
    "line": "follows a line on which the distribution is constant",
    "shear": "mixes two states of {0}, which at most two items tell apart",
    "product": "keeps the product of the probabilities of {0} and {1}, which share all their items",
    "errors": "trades a guess or a slip against the probabilities of the profiles",
    "swap": "replaces {0} by {0} XOR {1}, as each item that depends on {0} has the parent {1} too",
}
_UPPER = {
    "cells": "counting the cells and the classes of profiles that the parameters act through",
    "pieces": "counting the numbers that the parameters act through",
    "merged": "two profiles that merge",
    "gates": "counting the patterns of answers that guesses and slips can reach",
    "flattenings": "minors that vanish on the whole model",
    "kernel": "exact vectors in the Jacobian's kernel",
}
_SHOWN_DIFFERENCES = 6


def _proof(result: Identification) -> str:
    step, model = result.certificate["evidence"]["verdict"], result.model
    if step["rule"] == "anchors":
        return (
            "Kruskal's theorem, latent by latent: each has a full-rank pure child, a second child "
            "of full rank, and further items that tell its states apart"
        )
    if step["rule"] == "kruskal":
        groups = "; ".join(listing(group["items"], 5) for group in step["groups"])
        return f"Kruskal's theorem, on three groups of items: {groups}"
    if step["rule"] == "gu-xu":
        return "the theorem of Gu and Xu (Psychometrika, 2019), which is cited and not proved again"
    if step["rule"] == "rank":
        return "the Jacobian has full rank. That claims nothing about distant parameters"
    if step["rule"] == "deficit":
        return "the dimension is less than the number of parameters"
    if step["rule"] == "constant-rank":
        return (
            "the Jacobian has the same deficient rank at every point nearby, so twins fill a curve "
            "through this one. None is written out, as none was found in exact numbers"
        )
    if result.construction:
        kind, latents = result.construction
        return "a twin, which " + _CONSTRUCTIONS[kind].format(*map(shown, latents))
    if model.scope == "point" and result.dimension.upper < result.parameters:
        return (
            "none. The Jacobian is deficient here, but that proves nothing at a point that is on "
            "the boundary or may be special, and no twin was found in exact numbers. Try the "
            "design alone, for a generic verdict"
        )
    return "none of the rules applies within the limits"


def _dimension(result: Identification) -> str:
    found, upper = result.dimension, result.certificate["evidence"]["upper"]
    rule = upper.get("bound", upper)["rule"]
    value = f"{found.lower:,}" if found.is_exact else f"from {found.lower:,} to {found.upper:,}"
    line = f"{value} of {counted(result.parameters, 'free parameter')}"
    line += " (the Jacobian's rank at this point)" * (result.scope == "point")
    if found.upper < result.parameters:
        line += f"; the deficit is proved by {_UPPER[rule]}"
    if found.error_bound is not None and found.error_bound < 1:
        line += f". Probably {found.probable:,}, not proved: the chance of an error is at most "
        line += f"{found.error_bound:g}"
    return line


def _gu_xu(failures: dict[str, Any]) -> str:
    equal = "; ".join(listing(names) for names in failures["equal_columns"][:4])
    conditions = (
        (
            "a pure item for each latent",
            listing(failures["without_pure_item"]),
            "without_pure_item",
        ),
        (
            "three items for each latent",
            listing(failures["under_three_items"]),
            "under_three_items",
        ),
        ("distinct columns without those pure items", equal, "equal_columns"),
    )
    return ". ".join(
        f"{what.capitalize()}: " + (f"no ({names})" if failures[key] else "yes")
        for what, names, key in conditions
    )


def _twin_words(result: Identification) -> str:
    words = {
        "finite": "finite: no twin is near these parameters",
        "continuum": "a continuum of twins",
        None: "not known to be finite or a continuum",
    }[result.ambiguity]
    if result.family:
        names = list(result.certificate["evidence"]["verdict"]["family"]["member"])
        source = " (Proposition 3(a))" * (len(names) == 2)
        words += f", with a family in {' and '.join(names)}{source} verified as an identity"
    if result.twin_is_monotone is not None:
        which = "In an example, the twin" if result.scope == "generic" else "The twin"
        words += f". {which} is {'monotone' if result.twin_is_monotone else 'not monotone'}"
    return words


def _facts(result: Identification) -> Iterator[tuple[str, str]]:
    model = result.model
    yield "scope", scope_words(result.scope) + _open_set(result)
    yield "proof", _proof(result)
    if result.assumes:
        yield "assumes", f"{result.assumes} for every item, in the model and in its rivals"
    elif result.verdict == "identifiable":
        yield (
            "up to",
            "relabelling each latent's states, and permuting latents with the same children",
        )
    yield "dimension", _dimension(result)
    if result.classes is not None and result.classes < (profiles := prod(model.states)):
        line = f"{profiles:,} profiles merge into {counted(result.classes, 'class', 'classes')}"
        first = f", such as {listing(result.merged[0], 3)}" if result.merged else ""
        yield "profiles", line + first
    if result.verdict == "not-identifiable":
        yield "ambiguity", _twin_words(result)
    if result.undetermined:
        rest = result.parameters - len(result.undetermined)
        others = f"; the other {rest:,} are" if rest else ""
        yield "probably", f"not determined locally: {listing(result.undetermined, 6)}{others}"
    if result.gu_xu is not None:
        yield "Gu and Xu", _gu_xu(result.gu_xu)
    if result.items_to_add:
        wanted = (f"{count} for {name}" for name, count in result.items_to_add.items())
        yield "advice", f"these further pure items would do for a proof: {listing(wanted)}"


def _open_set(result: Identification) -> str:
    is_everywhere = result.dimension.upper < result.parameters or result.scope == "point"
    if result.twin is None or is_everywhere or (result.construction or ("",))[0] == "swap":
        return ""
    return "; the twin is shown to be valid on an open set of them"


def _differences(result: Identification) -> list[str]:
    if not result.differences:
        return []
    rows = [
        (name, brief(old), brief(new)) for name, old, new in result.differences[:_SHOWN_DIFFERENCES]
    ]
    more = len(result.differences) - len(rows)
    where = "In one example, the twin" if result.example else "The twin"
    return [
        "",
        f"{where} differs in {counted(len(result.differences), 'coefficient')}"
        + "; --json gives them all" * bool(more)
        + ":",
        aligned([("", "model", "twin"), *rows]),
    ]


def describe(result: Identification) -> str:
    lines = [f"{result.verdict}: {_HEADS[result.verdict]}"]
    lines += [paragraph(text, f"  {name + ':':<11} ") for name, text in _facts(result)]
    return "\n".join(lines + _differences(result))
