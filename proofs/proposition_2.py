"""Proposition 2: one rank decides each edge of an item with several parents."""

from account import checked_only, claim, say, section, show, survey
from algorithm import edge_test
from cases import FAMILIES, PURE, affordable, binary, covered_graphs, rank, sample, surveyed, table

import exactident as ei

#: The numbers of latents and of items for the survey. The test sees one item beside the pure ones.
SIZES = [(2, 5), (3, 7)]

section("Proposition 2")
say("""Let Assumptions 1 and 2 hold, and let each latent have two pure children. To test an item
    and a latent k, take as rows the item and the first pure child of each other latent, and as
    columns the second pure child of every latent. The rank is above H^(K-1) exactly when k is a
    parent of the item.""")
say("""Status: true, provided that the prior is positive. It is stronger than printed: it holds at
    every such point, and for an item with any number of parents. Where the printed proof cites
    Lemma 3, it uses Lemma 2.""")

section("The argument: equation (19)")
CHANCES = [[0.1, 0.8], [0.2, 0.9], [0.3, 0.9], [0.1, 0.7], [0.2, 0.6], [0.4, 0.9]]
model = binary(
    "100 100 010 010 001 001 110",
    [*CHANCES, [0.1, 0.4, 0.5, 0.9]],
    [f"{n}/20" for n in (1, 2, 3, 4, 4, 1, 2, 3)],
)
show("A graph with K = 3", model.graph)
say("Test Y7 and A1. The unfolding is P1 P2 P3: the rows' table, the prior, the columns' table.")
rows, cols = ["Y5", "Y3", "Y7"], ["Y2", "Y4", "Y6"]


def factors(model, rows, cols):
    prior = model.latent_table(model.latents, model.latents)
    return model.conditional(rows), prior, model.conditional(cols).T


P1, P2, P3 = factors(model, rows, cols)
claim("(19)", model.unfold(rows, cols) == P1 @ P2 @ P3)
toy = ei.load("example:toy", symbolic=True)
left, middle, right = factors(toy, ["Y3", "Y5"], ["Y2", "Y4"])
claim(
    "(19) for Y5 and A1 in the toy example, for all parameters",
    toy.unfold(["Y3", "Y5"], ["Y2", "Y4"]) == left @ middle @ right,
)
say("""P2 is diagonal and positive. P3 is a Kronecker product of tables of rank H. So both have H^K
    independent rows, and the unfolding has the rank of P1.""")
claim("P2 and P3 have rank 8", P2.rank() == P3.rank() == 8)
say("If. The pure children of latents that are no parents split off from P1 as a Kronecker factor.")
show("P11 = P(Y5 | A3)", P11 := table(model, ["Y5"]))
show("P12 = P(Y3, Y7 | A1, A2)", P12 := table(model, ["Y3", "Y7"]))
claim("P1 is their product", model.conditional(rows, ["A3", "A1", "A2"]) == ei.kronecker(P11, P12))
say("In P12 the item brings in A1, which the pure children lack. Lemma 2 gives a rank above H.")
claim("P12 has rank 4, the unfolding 2 * 4 > 4", (P12.rank(), rank(model, rows, cols)) == (4, 8))
say("Only if. Test Y7 and A3. No row depends on A3, so P1 has at most H^(K-1) distinct columns.")
show("P1 for Y1, Y3, Y7, without its repeats", table(model, ["Y1", "Y3", "Y7"]))
claim("the rank is 4", rank(model, ["Y1", "Y3", "Y7"], cols) == 4)

section("Without the hypotheses")
toy, test = ei.load("example:toy"), (["Y1", "Y5"], ["Y2", "Y4"])
claim("in the toy example, the test of Y5 and A2 has rank 4 > 2", rank(toy, *test) == 4)
say("Each of these hides that edge.")
claim("A1 = A2 for sure: rank 2", rank(toy.set(nu01=0, nu10=0), *test) == 2)
claim("Y4 ignores A2, against Assumption 1: rank 2", rank(toy.set(d1="1/10"), *test) == 2)
claim("Y5 ignores A2, against Assumption 2: rank 2", rank(toy.set(x01=0.1, x11=0.5), *test) == 2)
say("And a row item that is not pure invents an edge. Here Y1 has both parents, and Y5 only A1.")
claim("the rank is 4", rank(sample("11 10 01 01 10"), *test) == 4)

section("All small cases")
say("A case is a graph, with the tests of its one further item against each latent.")
graphs = list(covered_graphs(SIZES))


def holds(model, item, expected):
    pure = {k: [j for j in own if j != item] for k, own in model.graph.pure_children().items()}
    threshold = model.states[0] ** (len(pure) - 1)
    return [k for k in pure if rank(model, *edge_test(pure, item, k)) > threshold] == expected


def extra_item(graph):
    """The item beyond two pure children per latent."""
    spoken_for = {j for children in graph.pure_children().values() for j in children[:2]}
    return next(item for item in graph if item not in spoken_for)


for name, family in FAMILIES.items():
    chosen = affordable(graphs, family)
    survey(name, (holds(sample(g, **family), extra_item(g), g[extra_item(g)]) for g in chosen))
say("""No genericity is needed, so try all 16 Boolean functions. The test finds those parents that
    act.""")
outcomes = []
for f in ([PURE[int(bit)] for bit in f"{number:04b}"] for number in range(16)):
    acting = ["A1"] * (f[:2] != f[2:]) + ["A2"] * (f[::2] != f[1::2])
    outcomes.append(holds(binary("10 10 01 01 11", [PURE] * 4 + [f]), "Y5", acting))
survey("Boolean items", outcomes)
checked_only(surveyed(SIZES))
