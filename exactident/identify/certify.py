"""Does a model's distribution determine its graph?"""

from contextlib import suppress
from dataclasses import dataclass

from exactident.display import Plotted
from exactident.errors import LimitError
from exactident.identify.hypotheses import failures, missing_pure_children
from exactident.identify.links import find_links
from exactident.identify.paper_tests import run_tests, thin_pairs
from exactident.identify.rivals import rival_graphs
from exactident.model.graph import Graph
from exactident.model.model import Model
from exactident.result import Json, Result, aside, optional


@dataclass(frozen=True, kw_only=True)
class Certification(Result, Plotted):
    """The answer of `certify`. It speaks only of graphs that meet the hypotheses of Theorem 1.

    Attributes
    ----------
    verdict : {"identifiable", "ambiguous", "not-covered", "undecided"}
    graphs : list of Graph
        The graphs that meet the hypotheses and give this distribution, the model's own first.
    complete : bool
        False if that list was cut short.
    paper_algorithm_recovers : bool or None
        Whether the algorithm of Propositions 1 and 2 returns the model's graph. None if not known.
    items_to_add : dict
        For each latent with fewer than two pure children, how many it lacks.
    failures : list of dict
        Each broken ``hypothesis``, with the ``item``, ``latent`` or ``configuration`` at fault.
    tests : list of dict, optional
        The paper's tests, each with its ``threshold`` and the bounds on its rank.
    """

    verdict: str
    scope: str
    graphs: list[Graph]
    complete: bool
    paper_algorithm_recovers: bool | None
    items_to_add: dict[str, int]
    failures: list[dict[str, str]]
    tests: list[Json] | None = optional()
    model: Model = aside()


def certify_graph(model: Model, with_tests: bool = False) -> Certification:
    broken, deficient = failures(model)
    missing = missing_pure_children(model)
    evidence: Json = {"deficient": deficient}
    graphs, complete = [] if broken else [Graph(model.graph, model.latents)], bool(broken)
    # The algorithm gives each latent two pure children, and links a parentless item to them all.
    has_orphan = len(model.items) > 1 and any(not item.parents for item in model.items)
    recovers = False if missing or (has_orphan and not broken) else None
    if not broken:
        with suppress(LimitError):
            links = find_links(model)
            rivals, choices, complete = rival_graphs(model, links.rivals)
            graphs += rivals
            named = [
                [{model.latents[k]: model.item_names[j] for k, j in swap.items()} for swap in swaps]
                for swaps in choices
            ]
            evidence["uniqueness"] = links.evidence | {"choices": named, "exhaustive": complete}
            recovers = False
            if not links.any_linked and not has_orphan:
                recovers, pairs = thin_pairs(model, links)
                evidence["uniqueness"] |= {"pairs": pairs} if pairs else {}
    tests = None
    if with_tests:
        tests, evidence["tests"] = run_tests(model)
    verdict = "ambiguous" if len(graphs) > 1 else "identifiable" if complete else "undecided"
    return Certification(
        verdict="not-covered" if broken else verdict,
        scope=model.scope,
        graphs=graphs,
        complete=complete,
        paper_algorithm_recovers=recovers,
        items_to_add=missing,
        failures=broken,
        tests=tests,
        model=model,
    )._certified("certify", {"model": model.to_json()}, evidence)
