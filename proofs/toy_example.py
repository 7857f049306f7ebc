"""Section 4.2: five items, two latents, and what the ten pair unfoldings reveal."""

from account import claim, say, section, show
from algorithm import edge_test
from cases import FAMILIES, pairs, rank, sample, table

import exactident as ei

toy = ei.load("example:toy")
A = ["A1", "A2"]
BOTH = ((toy, "at these numbers"), (toy.symbolic(), "for all parameters"))

section("The toy example")
show("The graph", toy.graph)
say("""Status: true for generic parameters, in each family of the paper. The numbers here are ours.
    They are in exactident/examples/toy.toml, and toy.set(x00="1/3") changes one.""")

section("Two pure children of one latent: equation (9)")
say("""Y1 and Y2 see the other items only through A1, so their unfolding factors through H = 2
    states.""")
show("The unfolding of Y1, Y2", toy.unfold(["Y1", "Y2"]))
show("P(Y1, Y2 | A1)", table(toy, ["Y1", "Y2"]))
show("P(A1, (A1, A2))", toy.latent_table(["A1"], A))
say("""The paper prints this last matrix with A1 changing fastest. That is against its convention
    for Kronecker products, which is ours; no rank depends on it.""")
for model, where in BOTH:
    middle, right = model.latent_table(["A1"], A), model.conditional(["Y3", "Y4", "Y5"]).T
    claim(
        f"(9), {where}", model.unfold(["Y1", "Y2"]) == table(model, ["Y1", "Y2"]) @ middle @ right
    )
claim("the rank is 2", rank(toy, ["Y1", "Y2"]) == 2)

section("Pure children of different latents: equation (11)")
say("Now the middle factor is the diagonal matrix of the prior, and all three factors have rank 4.")
show("P1 = P(Y1, Y3 | A)", toy.conditional(["Y1", "Y3"]))
show("P2 = P(A, A)", toy.latent_table(A, A))
for model, where in BOTH:
    P1, P2 = model.conditional(["Y1", "Y3"]), model.latent_table(A, A)
    P3 = model.conditional(["Y2", "Y4", "Y5"]).T
    claim(f"(11), {where}", model.unfold(["Y1", "Y3"]) == P1 @ P2 @ P3)
    y1, y2, y3, y4, y5 = (table(model, [item]) for item in model.graph)
    claim("P1 is a Kronecker product", ei.kronecker(y1, y3) == P1)
    claim("P3 is one too, with Y5 joined on", ei.khatri_rao(ei.kronecker(y2, y4), y5) == P3.T)
claim("the rank is 4", rank(toy, ["Y1", "Y3"]) == 4)

section("A pure child and Y5: equation (13)")
say("The columns still tell all latent states apart, so the rank is that of P(Y1, Y5 | A).")
show("P(Y1, Y5 | A)", toy.conditional(["Y1", "Y5"]))
claim("both ranks are 4", rank(toy, ["Y1", "Y5"]) == toy.conditional(["Y1", "Y5"]).rank() == 4)
determinant = toy.symbolic().conditional(["Y1", "Y5"]).to_sympy().det(method="berkowitz").factor()
show("Its determinant, with symbols", determinant)

section("Without the hypotheses")
say("""Each factor is a way to lose rank. The first breaks Assumption 1. Assumption 2 allows one of
    the other two to vanish, but not both, and then the rank is still above H.""")
claim("with a0 = a1 the rank is 2", rank(toy.set(a1="1/10"), ["Y1", "Y5"]) == 2)
claim("with x00 = x01 it is 3", rank(toy.set(x01="1/10"), ["Y1", "Y5"]) == 3)
claim("with x10 = x11 as well it is 2", rank(toy.set(x01="1/10", x11="1/2"), ["Y1", "Y5"]) == 2)
claim("with A1 = A2 for sure, Y1, Y3 have rank 2", rank(toy.set(nu01=0, nu10=0), ["Y1", "Y3"]) == 2)

section("Every family")
say("""The ranks of the pairs 12, 13, 14, 15, 23, 24, 25, 34, 35, 45, and then of Proposition 2's
    two tests for Y5, at one point of each family. Only the pairs 12 and 34 have a rank of H.""")
EXPECTED = {"DINA": "2443443233 33", "DINO": "2443443233 33"}
for name, family in FAMILIES.items():
    model = sample(toy.graph, **family)
    tests = [edge_test(toy.graph.pure_children(), "Y5", latent) for latent in A]
    found = "".join(str(rank(model, pair)) for pair in pairs(model))
    found += " " + "".join(str(rank(model, *test)) for test in tests)
    usual = "3999999399 99" if family.get("states") == 3 else "2444444244 44"
    claim(f"{found}  {name}", found == EXPECTED.get(name, usual))
say("This checks one graph. For the others, see proposition_1.py and proposition_2.py.")
