"""The report of `certify`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from exactident.report.objects import describe_graph, summary
from exactident.report.prose import (
    aligned,
    bullets,
    counted,
    listing,
    paragraph,
    scope_words,
    shown,
)

if TYPE_CHECKING:
    from exactident.identify.certify import Certification

_GRAPHS = 3
_RELATIVE = (
    "This is relative to the graphs that meet the hypotheses of Theorem 1: {states} states for "
    "each latent, any number of latents, two pure items for each, Assumptions 1 and 2, and a "
    "positive prior. It says nothing of other graphs."
)


def describe(result: Certification) -> str:
    model = result.model
    lines = [paragraph(f"{result.verdict}: {_headline(result)}")]
    lines += [
        paragraph(summary(model), "Model: "),
        paragraph(f"{result.scope}, that is {scope_words(result.scope)}", "Scope: "),
        "",
    ]
    if result.failures:
        lines += _not_covered(result)
    else:
        lines.append(paragraph(_RELATIVE.format(states=max(model.states, default=2))))
        lines.append(paragraph(_algorithm(result)))
    if result.verdict == "ambiguous":
        for number, graph in enumerate(result.graphs[:_GRAPHS], 1):
            own = " (the model's)" if number == 1 else ""
            lines += ["", f"Graph {number}{own}:", describe_graph(graph)]
        if len(result.graphs) > _GRAPHS:
            lines.append(f"--json lists {counted(len(result.graphs) - _GRAPHS, 'more graph')}.")
    if result.tests is not None:
        lines += _tests(result.tests)
    return "\n".join(lines)


def _headline(result: Certification) -> str:
    amount = f"{'' if result.complete else 'at least '}{len(result.graphs)}"
    return {
        "identifiable": "the distribution of the items determines the graph.",
        "ambiguous": f"{amount} different graphs give this same distribution.",
        "not-covered": "the model does not meet the hypotheses of Theorem 1.",
        "undecided": "the hypotheses hold, but the search for rival graphs is past its budget.",
    }[result.verdict]


def _algorithm(result: Certification) -> str:
    if result.paper_algorithm_recovers is None:
        return "Whether the paper's algorithm returns this graph is not known."
    if result.paper_algorithm_recovers:
        return "The paper's algorithm returns this graph."
    orphans = [item.name for item in result.model.items if not item.parents]
    cause = (
        f"an item with no parent ({listing(orphans)}) pairs with every pure item at a low rank"
        if orphans
        else "some items with several parents pair at a low rank, and it takes them for pure items"
    )
    return f"The paper's algorithm misses this graph: {cause}. The verdict does not rest on it."


def _not_covered(result: Certification) -> list[str]:
    lines = []
    if result.items_to_add:
        total = counted(sum(result.items_to_add.values()), "pure item")
        wanted = (f"{number} for {latent}" for latent, number in result.items_to_add.items())
        lines.append(
            f"Each latent needs two pure items, that depend on it alone. "
            f"Add {total}: {listing(wanted, 20)}."
        )
    faults = [f for f in result.failures if f["hypothesis"] != "pure-children"]
    lines += [_fault(result, fault) for fault in faults]
    return [
        *bullets(lines),
        "",
        paragraph(
            "This is no proof that the graph is not identifiable. Run `exactident parameters` to "
            "learn whether, given this graph, the distribution determines the parameters."
        ),
    ]


def _fault(result: Certification, fault: dict[str, str]) -> str:
    item, latent = shown(fault.get("item", "")), shown(fault.get("latent", ""))
    if fault["hypothesis"] == "assumption-1":
        states = result.model.states[result.model.latent_index[fault["latent"]]]
        return f"Assumption 1: the table of the pure item {item} has a rank below {states}."
    if fault["hypothesis"] == "assumption-2":
        return f"Assumption 2: {item} does not depend on its parent {latent}."
    if fault["hypothesis"] == "positive-prior":
        profile = fault["configuration"][:80]
        return f"The prior must be positive, but the configuration {profile} has probability 0."
    sizes = (f"{name} has {size}" for name, size in zip(result.model.latents, result.model.states))
    return f"The latents must have equally many states, but {listing(sizes)}."


def _tests(tests: list[dict[str, Any]]) -> list[str]:
    lines = []
    for proposition, header, low, high in (
        (1, "pair", "pure children of one latent", ""),
        (2, "item, latent", "no edge", "edge"),
    ):
        rows = [
            (
                ", ".join(test["rows"] if proposition == 1 else (test["item"], test["latent"])),
                test["lower"]
                if test["lower"] == test["upper"]
                else "{lower} to {upper}".format(**test),
                test["threshold"],
                low
                if test["upper"] <= test["threshold"]
                else high
                if test["lower"] > test["threshold"]
                else "open",
            )
            for test in tests
            if test["proposition"] == proposition
        ]
        if rows:
            table = aligned([(header, "rank", "threshold", "the paper reads"), *rows])
            lines += ["", f"Tests of Proposition {proposition}:", table]
    return lines
