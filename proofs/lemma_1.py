"""Lemma 1: the table of several items is a product of their own tables."""

from itertools import product
from math import prod

from account import checked_only, claim, say, section, show, survey
from cases import FAMILIES, parents, sample, table

import exactident as ei

section("Lemma 1")
say("""Write P(Y_M | A_S) for the matrix with a row for each response of the items M and a column
    for each state of the latents S, and co(M) for the parents of M. Then:""")
say("""(14) If no two items of M share a parent, P(Y_M | A_co(M)) is the Kronecker product of
    theirs.""")
say("(15) A latent that is no parent of M only repeats the columns.")
say("""(16) For disjoint groups of items, and a set S that holds all their parents, the table of
    the union is the Khatri-Rao product of the two tables.""")
say("""Status: true, up to the order of rows and columns. Here the last variable changes fastest,
    and the latents are listed in the order that makes each identity exact.""")

section("The argument")
say("""Given its parents, an item is independent of the other items and of the other latents. So
    each entry of P(Y_M | A) is a product of one entry of each item's table. The three identities
    say which entry, and differ only in how the latents are shared.""")
toy = ei.load("example:toy")
show("The toy example", toy.graph)
show("P(Y1 | A1)", table(toy, ["Y1"]))
show("P(Y3 | A2)", table(toy, ["Y3"]))
show("P(Y1, Y3 | A1, A2)", table(toy, ["Y1", "Y3"]))
show("P(Y1 | A2, A1), with symbols", toy.symbolic().conditional(["Y1"], ["A2", "A1"]))

for model, where in ((toy, "at these numbers"), (toy.symbolic(), "for all parameters")):
    say(f"Each side computed by itself, {where}:")
    y1, y3, y5 = (table(model, [item]) for item in ("Y1", "Y3", "Y5"))
    claim("(14) for Y1 and Y3", table(model, ["Y1", "Y3"]) == ei.kronecker(y1, y3))
    repeated = ei.kronecker(ei.Matrix([[1, 1]]), y1)
    claim("(15) for Y1, given A2 and A1", model.conditional(["Y1"], ["A2", "A1"]) == repeated)
    joined = ei.khatri_rao(model.conditional(["Y1", "Y3"]), y5)
    claim("(16) for Y1, Y3 and Y5", model.conditional(["Y1", "Y3", "Y5"]) == joined)
    entries = (
        prod([y1[u, a], y3[v, b], y5[w, 2 * a + b]]) for u, v, w, a, b in product((0, 1), repeat=5)
    )
    by_hand = ei.Matrix([[next(entries) for _ in range(4)] for _ in range(8)])
    claim("and that matrix is the definition, entry by entry", joined == by_hand)

section("Without the hypotheses")
say("In (14), let the items share a parent. The product has four columns, and the table two.")
shared = ei.kronecker(table(toy, ["Y1"]), table(toy, ["Y2"]))
claim("their ranks are 4 and 2", (shared.rank(), table(toy, ["Y1", "Y2"]).rank()) == (4, 2))
say("In (15), repeat the columns over a latent that is a parent. The result is another table.")
repeated = ei.kronecker(ei.Matrix([[1, 1]]), toy.conditional(["Y5"])[:, :2])
claim("Y5 at A1 = 0, repeated, is not P(Y5 | A)", repeated != toy.conditional(["Y5"]))
say("In (16), let the groups overlap. The product lets Y1 differ from itself.")
twice = ei.khatri_rao(toy.conditional(["Y1"]), toy.conditional(["Y1"]))
claim("it gives Y1 = 0 and Y1 = 1 together a positive probability", twice[1, 0] > 0)
say("""In (16), let S miss a parent, here with S empty. The parent that is summed out ties the
    items.""")
apart = ei.kronecker(toy.unfold(["Y1"], []), toy.unfold(["Y2"], []))
claim("P(Y1, Y2) is not the product of P(Y1) and P(Y2)", toy.unfold(["Y1", "Y2"], []) != apart)

section("All small cases")


def identities(model):
    """The identities that apply to two items."""
    first, second = (parents(model, [item]) for item in ("Y1", "Y2"))
    alone = [model.conditional([item]) for item in ("Y1", "Y2")]
    yield model.conditional(["Y1", "Y2"]) == ei.khatri_rao(*alone)
    others = [k for k in model.latents if k not in first]
    ones = ei.Matrix([[1] * model.states[0] ** len(others)])
    yield model.conditional(["Y1"], others + first) == ei.kronecker(ones, table(model, ["Y1"]))
    if not set(first) & set(second):
        tables = table(model, ["Y1"]), table(model, ["Y2"])
        yield model.conditional(["Y1", "Y2"], first + second) == ei.kronecker(*tables)


graphs = [graph for latents in (1, 2, 3) for graph in ei.graphs(latents, 2)]
for name, family in FAMILIES.items():
    survey(name, (all(identities(sample(graph, **family))) for graph in graphs))
checked_only("each graph with two items and K <= 3, at one point of each family")
