"""The rank tests of Propositions 1 and 2, and whether the paper's algorithm passes them."""

from collections.abc import Iterator
from itertools import combinations
from math import comb

from exactident import limits
from exactident.errors import LimitError
from exactident.identify.links import Links
from exactident.model import fields
from exactident.model.model import Model
from exactident.ranks.bound import OTHER
from exactident.ranks.columns import Columns
from exactident.ranks.factored import factored_bounds
from exactident.ranks.span import span_at_least, span_at_most
from exactident.result import Json


def _questions(model: Model) -> Iterator[Json]:
    states = max(model.states, default=2)
    for pair in combinations(model.item_names, 2):
        # Proposition 1: rank <= H iff both are pure children of one latent
        yield {"proposition": 1, "rows": list(pair), "threshold": states}
    pure = model.graph.pure_children()
    if len(set(model.states)) > 1 or any(len(children) < 2 for children in pure.values()):
        return
    for item in (item for item in model.items if len(item.parents) > 1):
        for latent in model.latents:
            # Proposition 2: rank > H**(K-1) iff the latent is a parent of the item
            yield {
                "proposition": 2,
                "item": item.name,
                "latent": latent,
                "rows": [*(pure[k][0] for k in model.latents if k != latent), item.name],
                "cols": [pure[k][1] for k in model.latents],
                "threshold": states ** (len(model.latents) - 1),
            }


def run_tests(model: Model) -> tuple[list[Json], list[Json]]:
    """Each test with the bounds on its rank, and the evidence for each."""
    size = comb(len(model.items), 2) + len(model.items) * len(model.latents)
    limits.require(size, limits.TESTS, "tests", "leave --tests out; the verdict does not need them")
    tests, evidence = [], []
    for test in _questions(model):
        sides = dict(zip(OTHER, fields.groups(test["rows"], test.get("cols"), model.item_index)))
        lower, upper = factored_bounds(model, sides)
        tests.append(test | {"lower": lower.value, "upper": upper.value})
        evidence.append({"lower": lower.evidence, "upper": upper.evidence})
    return tests, evidence


def _open_pairs(model: Model, thin: list[int]) -> Iterator[list[int]]:
    """The pairs that links do not settle: a thin item with another, or with a wider rich one."""
    is_thin = set(thin)
    for i in thin:
        for j, item in enumerate(model.items):
            if j > i if j in is_thin else set(model.items[i].parents) <= set(item.parents):
                yield [i, j]


def thin_pairs(model: Model, links: Links) -> tuple[bool | None, Json | None]:
    """Whether every pair with a thin item has a rank above H, if that can be proved either way."""
    states, high = max(model.states, default=2), list[Json]()
    is_open = False
    try:
        for pair in _open_pairs(model, links.thin):
            limits.require(len(high), limits.TESTS, "pairs")
            if (lower := span_at_least(model, pair, states + 1)).value > states:
                high.append(lower.evidence)
            elif (
                upper := span_at_most(Columns.representatives(model, pair), pair)
            ).value <= states:
                return False, {"low": model.names(pair), "kernels": upper.evidence}
            else:
                is_open = True
    except LimitError:
        is_open = True
    return (None, None) if is_open else (True, {"high": high})
