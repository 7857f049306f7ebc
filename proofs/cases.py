"""The models that the scripts try, and ranks taken from the cells of their tensors."""

import random
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

import exactident as ei

#: The families of the paper's section 2.3 and free tables, as the options that `ei.load` takes.
PAPER_FAMILIES = {
    "tables": {},
    "tables, V = 3": {"categories": 3},
    "tables, V = H = 3": {"categories": 3, "states": 3},
    "noisy-OR": {"family": "noisy-or"},
    "noisy-OR, no leak": {"family": "leakless-noisy-or"},
    **{
        f"{family}, {link}": {"family": family, "link": link}
        for family in ("main-effect", "main-interaction", "all-effect")
        for link in ("identity", "logit", "probit")
    },
    "RBM": {"family": "rbm"},
    "RBM, V = H = 3": {"family": "rbm", "categories": 3, "states": 3},
}
#: Two families that meet the paper's assumptions, but whose tables are never generic.
GATES = {"DINA": {"family": "dina"}, "DINO": {"family": "dino"}}
FAMILIES = PAPER_FAMILIES | GATES

#: P(Y=1) at the states of the parents: of a pure child, and of two Boolean functions of two.
PURE = ["1/4", "3/4"]
AND = ["1/4", "1/4", "1/4", "3/4"]
XOR = ["1/4", "3/4", "3/4", "1/4"]


def generic(rows, **family):
    """The model with a symbol for each parameter, on a graph such as "10 10 11"."""
    return ei.load(ei.Graph.from_rows(rows.split()) if isinstance(rows, str) else rows, **family)


def sample(rows, **family):
    """One fixed, arbitrary point of a family. Only a probit link makes its tensor irrational."""
    model, chance = generic(rows, **family), random.Random(0)
    is_exponential = family.get("link") == "logit" or family.get("family") == "rbm"

    def value(name):
        if is_exponential and not name.startswith(("nu_", "pi_")):
            return f"log({chance.randint(1, 9999)}/1000)"
        return Fraction(chance.randint(1, 9999), 10_000 * len(model.symbols))

    return model.set({name: value(name) for name in model.symbols})


def binary(rows, chances, prior=None, **keys):
    """A binary model, from each item's P(Y=1) at the states of its parents. The prior is joint."""
    graph = ei.Graph.from_rows(rows.split())
    size = 2 ** len(graph.latents)
    return ei.Model(
        latents=graph.latents,
        prior={"joint": prior or [Fraction(1, size)] * size},
        items=[
            {"name": name, "parents": parents, "table": [[f"1 - ({p})", f"{p}"] for p in row]}
            for (name, parents), row in zip(graph.items(), chances, strict=True)
        ],
        **keys,
    )


def parents(model, items):
    """co(S), in the order of the latents."""
    return [k for k in model.latents if any(k in model.graph[j] for j in items)]


def table(model, items):
    """P(Y_S | A_co(S))."""
    return model.conditional(items, parents(model, items))


@lru_cache(maxsize=8)
def _rational_tensor(model):
    """The tensor, if it is plainly one of fractions."""
    is_probit = any(item.get("link") == "probit" for item in model.to_json()["items"])
    return None if model.symbols or is_probit else model.tensor()


def rank(model, rows, cols=None):
    """The rank of an unfolding, by elimination on its cells and with no rule of the paper's."""
    if (tensor := _rational_tensor(model)) is not None:
        return tensor.unfold(rows, cols).rank()
    result = ei.rank(model, rows, cols, method="dense")
    if result.lower != result.upper:
        raise SystemExit(f"the rank for {rows} is past the budget; try a smaller case")
    return result.lower


def covered_graphs(sizes, pure=2):
    """Each graph of these sizes (K, J) in which every latent has enough pure children."""
    for latents, items in sizes:
        for graph in ei.graphs(latents, items):
            if all(len(children) >= pure for children in graph.pure_children().values()):
                yield graph


def affordable(graphs, family):
    """The graphs to survey. Elimination on values of the probit link is slow past five items."""
    return [graph for graph in graphs if family.get("link") != "probit" or len(graph) <= 5]


def surveyed(sizes):
    return f"""each graph with two pure children per latent and (K, J) in {sizes}, at one point of
        each family (under the probit link, for J <= 5)"""


def repeats(graph):
    """Whether two items have the same several parents."""
    rows = [row for row in graph.rows() if sum(row) > 1]
    return len(set(rows)) < len(rows)


def pairs(model):
    return map(list, combinations(model.graph, 2))
