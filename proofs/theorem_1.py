"""Theorem 1: two pure children for each latent identify the graph."""

from functools import partial

from account import checked_only, claim, say, section, show, survey
from algorithm import read_graph
from cases import (
    AND,
    FAMILIES,
    GATES,
    PURE,
    XOR,
    affordable,
    binary,
    covered_graphs,
    generic,
    pairs,
    rank,
    repeats,
    sample,
    surveyed,
)

import exactident as ei

#: The numbers of latents and of items for the survey.
SIZES = [(1, 3), (2, 4), (2, 5), (2, 6), (3, 6)]


def recovered(model):
    return read_graph(list(model.graph), model.states[0], partial(rank, model))


section("Theorem 1")
say("""If Assumptions 1 and 2 hold and each latent has two pure children, then the tensor determines
    the number of latents and the graph, and ranks of its unfoldings find both.""")
say("""Status: true for generic parameters with a positive prior and no parentless item, which is
    what the paper's proof shows. As printed, for all parameters, it is false: see XOR below.""")

section("The argument")
toy = ei.load("example:toy")
say("""Step 1. Join two items if their pair has a rank of at most H. By Proposition 1, the maximal
    classes are the pure children of the latents, one class for each. That gives K.""")
show(
    "The pair ranks of the toy example",
    "  ".join(f"{a}{b}:{rank(toy, [a, b])}" for a, b in pairs(toy)),
)
say("""Step 2. For each other item and each latent, Proposition 2 decides the edge. Its matrix is
    V^K by V^K, where the printed proof has H^K.""")
show("The unfolding that tests Y5 and A1", toy.unfold(["Y3", "Y5"], ["Y2", "Y4"]))
show("The graph that the ranks give", recovered(toy))
claim("it is the model's", recovered(toy).is_equivalent(toy.graph))
claim("and so it is with symbols", recovered(toy.symbolic()).is_equivalent(toy.graph))
say("Both steps read only the tensor. So two generic models with one tensor have one graph.")

section("Without genericity, 1: DINA misleads the algorithm")
dina = binary("10 10 01 01 11 11", [PURE] * 4 + [AND] * 2)
say("Y5 and Y6 respond to A1 AND A2. That is a function with two values, so they look pure.")
show("The graph that the ranks give", recovered(dina))
claim("it has three latents", len(recovered(dina).latents) == 3)
everywhere = generic("10 10 01 01 11 11", family="dina").conditional(["Y5", "Y6"])
claim("P(Y5, Y6 | A) has rank 2 for all DINA parameters", everywhere.rank() == 2)
say("""The graph is still identifiable. Three latents with a positive prior would give rank 8 to
    Y1, Y3, Y5 against Y2, Y4, Y6. And A1 AND A2 cannot replace A1 or A2, since the pair would not
    take all four values. `exactident certify example:repeated-dina` gives the full proof.""")
claim("that rank is 4", rank(dina, ["Y1", "Y3", "Y5"]) == 4)

section("Without genericity, 2: XOR refutes the statement for all parameters")
say("""Let Y5 and Y6 respond to A1 XOR A2. Any two of A1, A2 and their XOR determine the third, so
    any two can be called the latents. Each of these models meets every stated condition.""")
rivals = [
    binary("10 10 01 01 11 11", [PURE, PURE, PURE, PURE, XOR, XOR]),
    binary("10 10 11 11 01 01", [PURE, PURE, XOR, XOR, PURE, PURE]),
    binary("11 11 10 10 01 01", [XOR, XOR, PURE, PURE, PURE, PURE]),
]
for number, rival in enumerate(rivals, 1):
    show(f"Graph {number}", rival.graph)
first, second, third = (rival.tensor() for rival in rivals)
claim(
    f"the tensors are equal in all 64 cells; the first is {first[(0,) * 6]}",
    first == second == third,
)
different = (not rivals[i].graph.is_equivalent(rivals[i - 1].graph) for i in range(3))
claim("no two graphs are the same up to the order of the latents", all(different))

section("Without the other hypotheses")
say("A positive prior. With A1 = A2 for sure, the tensor is that of one latent.")
tied = binary("10 10 01 01", [PURE] * 4, ["1/2", 0, 0, "1/2"])
claim("the tensors are equal", tied.tensor() == binary("1 1 1 1", [PURE] * 4).tensor())
say("A parent for each item. An item without one joins every class, and the algorithm merges them.")
claim("it finds one latent for two", len(recovered(sample("10 10 01 01 00")).latents) == 1)
say("Two pure children. A latent with a single child can be summed out of that child.")
lone = binary("10 10 01", [PURE] * 3, ["3/8", "1/8", "1/8", "3/8"])
summed = binary("1 1 1", [PURE, PURE, ["3/8", "5/8"]])
claim("the tensors of 10 10 01 and of 1 1 1 are equal", lone.tensor() == summed.tensor())
say("Assumption 1. A latent whose children ignore it leaves no trace.")
blind = binary("10 10 01 01", [PURE, PURE, ["1/3"] * 2, ["1/3"] * 2])
without = binary("1 1 0 0", [PURE, PURE, ["1/3"], ["1/3"]])
claim("the tensor is that of a graph without A2", blind.tensor() == without.tensor())
say("Assumption 2. An edge that does nothing can be there or not.")
idle = binary("10 10 01 01 11", [PURE] * 4 + [PURE * 2])
claim("the tensors are equal", idle.tensor() == binary("10 10 01 01 01", [PURE] * 5).tensor())

section("All small cases")
say("The algorithm, at one point of each family. DINA and DINO fail on the graph above.")
graphs = list(covered_graphs(SIZES))
for name, family in FAMILIES.items():
    outcomes = (
        recovered(sample(graph, **family)).is_equivalent(graph)
        for graph in affordable(graphs, family)
    )
    survey(name, outcomes, failing=sum(map(repeats, graphs)) if name in GATES else 0)
checked_only(surveyed(SIZES))
