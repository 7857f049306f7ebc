"""Lemma 2: items that bring in a new latent raise the rank."""

from account import checked_only, claim, say, section, show, survey
from cases import FAMILIES, PURE, binary, parents, sample, table

import exactident as ei

section("Lemma 2")
say("""Let S1 and S2 be disjoint groups of items, and let S2 have all the parents of S1 and at
    least one more. If F = P(Y_S1 | A_co(S1)) has independent columns, R of them, and Assumption 2
    holds, then P(Y_S1, Y_S2 | A_co(S2)) has a rank above R.""")
say("""Status: true, at every such point and not only generically. In the printed proof, the latent
    k must be a parent of S2 and not of S1, and the probability vectors after (25) sum to 1.""")

section("The argument")
toy = ei.load("example:toy")
say("Take S1 = {Y1} and S2 = {Y5} in the toy example, so that R = 2. The new latent is A2.")
show("F = P(Y1 | A1)", table(toy, ["Y1"]))
show("E = P(Y5 | A1, A2)", table(toy, ["Y5"]))
say("""Step 1. By Assumption 2, two columns of E differ although their states differ only in the
    new latent. Here take 00 and 01. Keep all R columns that have A2 = 0, and add the column 01.""")
CHOSEN = [0, 2, 1]
show("These R + 1 columns of P(Y1, Y5 | A)", toy.conditional(["Y1", "Y5"])[:, CHOSEN])
say("""Step 2. Each is a column of F times a column of E. As F has independent columns, a matrix L
    with L F = I exists. Apply it to the index of Y1: columns with different states of A1 land in
    different rows, so a dependency can only join columns with one state of A1.""")
for model, where in ((toy, "at these numbers"), (toy.symbolic(), "with symbols")):
    F, E = table(model, ["Y1"]), table(model, ["Y5"])
    undo = ei.kronecker(ei.Matrix(F.to_sympy().inv()), ei.Matrix([[1, 0], [0, 1]]))
    blocks = ei.Matrix(
        [[E[0, 0], 0, E[0, 1]], [E[1, 0], 0, E[1, 1]], [0, E[0, 2], 0], [0, E[1, 2], 0]]
    )
    show(f"After L, {where}", blocks)
    columns = model.conditional(["Y1", "Y5"])[:, CHOSEN]
    claim("L takes the chosen columns to this matrix", undo @ columns == blocks)
    claim("they are independent", columns.rank() == 3)
say("""Step 3. The two columns with A1 = 0 are different probability vectors. Both sum to 1, so
    neither is a multiple of the other. Each other column is alone in its rows, and not zero.""")
minor = blocks[:2, [0, 2]].to_sympy().det().expand()
claim(f"the first two have the determinant {minor}", minor == (E[1, 1] - E[1, 0]).expand())

section("Without the hypotheses")
say("Drop Assumption 2: let Y5 ignore A2.")
idle = toy.symbolic().set(x01="x00", x11="x10")
claim("the rank is R = 2, for all other parameters", table(idle, ["Y1", "Y5"]).rank() == 2)
say("Drop the independence of F's columns: let Y1 ignore A1.")
blind = toy.symbolic().set(a1="a0")
claim("the rank is 2, which is not above H = 2", table(blind, ["Y1", "Y5"]).rank() == 2)
say("Drop the new latent: take Y1 and Y2, which have the same parent.")
claim("the rank is R = 2", table(toy.symbolic(), ["Y1", "Y2"]).rank() == 2)
say("The bound cannot be raised: one differing pair of columns adds just one.")
claim("with x10 = x11 it is R + 1", table(toy.symbolic().set(x11="x10"), ["Y1", "Y5"]).rank() == 3)

section("All small cases")
say("S1 is a pure child of each of some latents, and S2 is one item with more parents.")


def rises(model):
    *first, last = model.graph
    return table(model, [*first, last]).rank() > model.states[0] ** len(parents(model, first))


for name, family in FAMILIES.items():
    survey(name, (rises(sample(rows, **family)) for rows in ("10 11", "100 111", "100 010 111")))
say("""The lemma needs no genericity, so try every Boolean function of two parents that depends on
    A2.""")
functions = [[PURE[int(bit)] for bit in f"{number:04b}"] for number in range(16)]
functions = [f for f in functions if f[0] != f[1] or f[2] != f[3]]
survey("Boolean items", (rises(binary("10 11", [PURE, f])) for f in functions))
checked_only("those groups for K <= 3, at one point of each family")
