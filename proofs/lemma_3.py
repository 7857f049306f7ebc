"""Lemma 3: two items with several parents between them have a table of rank above H."""

from account import checked_only, claim, say, section, show, survey
from cases import AND, GATES, PAPER_FAMILIES, binary, generic, sample, table

import exactident as ei

PAIR = ["Y1", "Y2"]

section("Lemma 3")
say("""If two items have more than one parent between them, their table P given those parents has a
    rank above H, for generic parameters.""")
say("""Status: true generically, provided that each item has a parent. The rank in case (b), and the
    matrix S in case (d), need the corrections below; the conclusion stands.""")
say("""A rank above H means that some minor is not zero. That minor is a polynomial in the entries
    of the tables, so one point at which it is not zero proves the generic claim for tables. Each
    case below has such a point, and the same rank with symbols.""")


def both(rows, chances, expected, prior=None):
    """The case at a point, once its rank has been found there and with symbols."""
    model = binary(rows, chances, prior)
    show("P", table(model, PAIR))
    claim(f"P has rank {expected}", table(model, PAIR).rank() == expected)
    claim("and so it has with symbols", table(generic(rows), PAIR).rank() == expected)
    return model


section("Case (a): no parent in common")
say("By Lemma 1, P is a Kronecker product, so its rank is the product of the two ranks.")
model = both("10 01", [[0.1, 0.8], [0.3, 0.9]], 4)
product = ei.kronecker(table(model, ["Y1"]), table(model, ["Y2"]))
claim("P is that product", table(model, PAIR) == product)

section("Case (b): the same parents")
say("""P is the Khatri-Rao product of two free tables, and has the largest rank that its shape
    allows.""")
both("11 11", [[0.1, 0.4, 0.5, 0.9], [0.2, 0.7, 0.3, 0.8]], 4)
say("""Correction. That rank is the smaller of V^2 and H^parents. The paper goes on to equate it
    with H^parents, which fails for three binary parents. Either way it is at least H^2.""")
claim("with three parents it is 4, not 8", table(generic("111 111"), PAIR).rank() == 4)

section("Case (c): the parents of Y1 are some of those of Y2")
say("""If Y1 has one parent, its table has independent columns by Assumption 1, and Lemma 2
    applies. If it has more, fix the other latents: the columns that remain are case (b).""")
both("10 11", [[0.1, 0.8], [0.1, 0.4, 0.5, 0.9]], 4)
remaining = table(generic("110 111"), PAIR)[:, ::2]
claim("for the parents 110 and 111, the columns with A3 = 0 have rank 4", remaining.rank() == 4)

section("Case (d): each has a parent that the other lacks")
PRIOR = [f"{n}/20" for n in (1, 2, 3, 4, 4, 1, 2, 3)]
CHANCES = [[0.1, 0.4, 0.5, 0.9], [0.2, 0.7, 0.3, 0.8]]
model = both("110 011", CHANCES, 4, PRIOR)
say("""The paper sums A1 out, to reach case (c): P(Y1, Y2 | A2, A3) = P S. Correction: S must hold
    the probabilities P(A | A2, A3), and not ones. To find the left side by another way, add two
    items that copy A2 and A3, and condition on those.""")
copied = binary("110 011 010 001", [*CHANCES, [0, 1], [0, 1]], PRIOR)
divide = ei.Matrix(model.latent_table(["A2", "A3"], ["A2", "A3"]).to_sympy().inv())
smaller = copied.unfold(PAIR, ["Y3", "Y4"]) @ divide
joint = model.latent_table(model.latents, ["A2", "A3"])
show("S, with rows A1,A2,A3 and columns A2,A3", S := joint @ divide)
claim("P(Y1, Y2 | A2, A3) = P S", smaller == table(model, PAIR) @ S)
ones = ei.Matrix([[int(entry != 0) for entry in row] for row in S.tolist()])
claim("this fails with ones in S", smaller != table(model, PAIR) @ ones)
claim("the smaller table has rank 4, so P has too", smaller.rank() == 4)
say("It is shorter to fix A1 than to sum it out. Those columns of P are case (c) as well.")
claim("the columns with A1 = 0 have rank 4", table(generic("110 011"), PAIR)[:, :4].rank() == 4)

section("Without the hypotheses")
say("An item with no parent adds nothing, however many parents the other has.")
claim("the rank is 2 for all parameters", table(generic("00 11"), PAIR).rank() == 2)
say("With one parent between them, the table has only H columns.")
claim("the rank is 2", table(generic("1 1"), PAIR).rank() == 2)
say("Genericity is needed. Two items that respond to A1 AND A2 meet Assumptions 1 and 2.")
show("P", P := table(binary("11 11", [AND, AND]), PAIR))
claim("P has two distinct columns, and rank 2", P.rank() == 2)

section("All small cases")
say("""A family is a thin set of tables, so the generic claim needs a point inside each family. In
    DINA and DINO, two items with the same parents have only two distinct columns at every
    point.""")
graphs = [graph for latents in (2, 3) for graph in ei.graphs(latents, 2)]


def outcomes(family):
    models = (sample(graph, **family) for graph in graphs)
    return (table(model, PAIR).rank() > model.states[0] for model in models)


for name, family in PAPER_FAMILIES.items():
    survey(name, outcomes(family))
for name, family in GATES.items():
    survey(name, outcomes(family), failing=sum(g["Y1"] == g["Y2"] for g in graphs))
checked_only("each pair of parent sets with two or three latents between them")
