"""Corollary 1: marginals of low order are enough."""

from itertools import combinations

from account import checked_only, claim, say, section, show, survey
from algorithm import read_graph
from cases import (
    AND,
    FAMILIES,
    GATES,
    PURE,
    affordable,
    binary,
    covered_graphs,
    rank,
    repeats,
    sample,
    surveyed,
)

import exactident as ei

#: The numbers of latents and of items for the survey.
SIZES = [(1, 3), (2, 4), (2, 5), (2, 6)]

section("Corollary 1")
say("Under the conditions of Theorem 1, the marginal tensors of 2K items each identify the graph.")
say("""Status: as for Theorem 1, true for generic parameters with a positive prior and no parentless
    item. The test of a pair uses K + 2 items, so the order must be the larger of 2K and K + 2.
    The two differ only for K = 1.""")

section("The argument")
say("""Proposition 2 already uses just 2K items. For Proposition 1, summing items out of the columns
    can only lower a rank, so a pure pair stays at H or below against any columns.""")
toy = ei.load("example:toy")
summing = ei.kronecker(
    ei.Matrix([[1, 0], [0, 1]]), ei.Matrix([[1, 0], [0, 1]]), ei.Matrix([[1], [1]])
)
for model, where in ((toy, "at the toy example's numbers"), (toy.symbolic(), "for all parameters")):
    same = model.unfold(["Y1", "Y2"]) @ summing == model.unfold(["Y1", "Y2"], ["Y3", "Y4"])
    claim(f"summing Y5 out is a product with a matrix of zeros and ones, {where}", same)
say("""Any other pair leaves a pure child of each latent. Those K items are all that Proposition 1's
    proof uses of the columns, so against them the rank is above H. Not knowing which they are, try
    each K columns.""")
show("Y1, Y5 against Y2, Y3", toy.unfold(["Y1", "Y5"], ["Y2", "Y3"]))
claim("this has rank 4", rank(toy, ["Y1", "Y5"], ["Y2", "Y3"]) == 4)
claim("also with symbols", rank(toy.symbolic(), ["Y1", "Y5"], ["Y2", "Y3"]) == 4)
claim(
    "against Y3, Y4 the rank is 2, so the choice matters",
    rank(toy, ["Y1", "Y5"], ["Y3", "Y4"]) == 2,
)


def recovered(model, order):
    """The algorithm's graph, when no marginal of more than `order` items may be read."""

    def limited(rows, cols):
        if len(rows) + len(cols) > order:
            raise ValueError(f"this test needs more than {order} items")
        return rank(model, rows, cols)

    def pair_rank(pair):
        others = [item for item in model.graph if item not in pair]
        ranks = (limited(pair, cols) for cols in combinations(others, min(order - 2, len(others))))
        return next((found for found in ranks if found > model.states[0]), model.states[0])

    return read_graph(list(model.graph), model.states[0], limited, pair_rank)


show("The graph from the marginals of 4 items", recovered(toy, 4))
claim("it is the model's", recovered(toy, 4).is_equivalent(toy.graph))

section("Without the hypotheses")
say("""The order. With three binary items a pair has two columns, so no pair can show a rank above
    2. An order that is too low thus looks like K = 1: it must be chosen from a bound on K.""")
claim("order 3 finds one latent for two", len(recovered(toy, 3).latents) == 1)
say("For K = 1, the order 2K leaves a pair no columns at all, and the test passes for any model.")
claim("Y1, Y3 of the toy example, against nothing, have rank 1", rank(toy, ["Y1", "Y3"], []) == 1)
say("""Genericity, and the rest. Marginals are functions of the tensor, so each pair of models with
    one tensor in theorem_1.py has the same marginals too. And what misleads there misleads
    here.""")
dina = binary("10 10 01 01 11 11", [PURE] * 4 + [AND] * 2)
claim("the DINA example still gives three latents", len(recovered(dina, 4).latents) == 3)

section("All small cases")
graphs = list(covered_graphs(SIZES))


def holds(graph, family):
    size = len(graph.latents)
    return recovered(sample(graph, **family), max(2 * size, size + 2)).is_equivalent(graph)


for name, family in FAMILIES.items():
    outcomes = (holds(graph, family) for graph in affordable(graphs, family))
    survey(name, outcomes, failing=sum(map(repeats, graphs)) if name in GATES else 0)
checked_only(surveyed(SIZES))
