"""Proposition 1: the pairs of low rank are the pairs of pure children of one latent."""

from fractions import Fraction

from account import checked_only, claim, say, section, show, survey
from cases import (
    AND,
    FAMILIES,
    GATES,
    PURE,
    affordable,
    binary,
    covered_graphs,
    generic,
    pairs,
    parents,
    rank,
    repeats,
    sample,
    surveyed,
    table,
)

import exactident as ei

#: The numbers of latents and of items for the survey.
SIZES = [(1, 3), (2, 4), (2, 5), (2, 6), (3, 6)]

section("Proposition 1")
say("""Let Assumptions 1 and 2 hold, and let each latent have two pure children. Unfold the tensor
    with two items as rows and all others as columns. The rank is at most H exactly when the two
    are pure children of one latent.""")
say("""Status: "if" is always true. "Only if" is true for generic parameters, as the paper's proof
    says, provided that the prior is positive and that each item has a parent.""")

section("The argument: equation (18)")
say("""Given the pair's parents C, the pair is independent of the rest. So the unfolding is P1 P2
    P3: the pair's table, the joint table of C and all latents, and the other items' table.""")


def factors(model, pair):
    others = [item for item in model.graph if item not in pair]
    middle = model.latent_table(parents(model, pair), model.latents)
    return table(model, pair), middle, model.conditional(others).T


CHANCES = [[0.1, 0.8], [0.2, 0.9], [0.3, 0.9], [0.1, 0.7], [0.2, 0.6], [0.4, 0.9]]
model = binary(
    "100 100 010 010 001 001 110",
    [*CHANCES, [0.1, 0.4, 0.5, 0.9]],
    [f"{n}/20" for n in (1, 2, 3, 4, 4, 1, 2, 3)],
)
show("A graph with K = 3", model.graph)
P1, P2, P3 = factors(model, ["Y1", "Y7"])
show("P1 for Y1, Y7", P1)
show("P2", P2)
claim("(18) for Y1, Y7", model.unfold(["Y1", "Y7"]) == P1 @ P2 @ P3)
toy = ei.load("example:toy", symbolic=True)
for pair in (["Y1", "Y2"], ["Y1", "Y5"]):
    left, middle, right = factors(toy, pair)
    words = f"(18) for {', '.join(pair)} in the toy example, for all parameters"
    claim(words, toy.unfold(pair) == left @ middle @ right)

say("If. For pure children of one latent, P1 has only H columns.")
claim("Y1, Y2 have rank 2", rank(model, ["Y1", "Y2"]) == 2)
say("""Only if. Any other pair leaves a pure child of each latent among the columns. By Lemma 1 and
    Assumption 1 these have a table with H^K independent columns, and by Lemma 4 so has P3'.""")
claim("Y2, Y3, Y5 have rank 8", model.conditional(["Y2", "Y3", "Y5"]).rank() == P3.rank() == 8)
say("The rows of P2 have disjoint supports, and under a positive prior none is zero.")
claim("its 4 rows are independent", P2.rank() == 4)
say("So the unfolding has the rank of P1, which by Lemma 3 is generically above H.")
claim("both are 4", rank(model, ["Y1", "Y7"]) == P1.rank() == 4)

section("Without the hypotheses")
say("Genericity. Two items on A1 AND A2 meet each stated assumption.")
gates = binary("10 10 01 01 11 11", [PURE] * 4 + [AND] * 2)
claim("Y5, Y6 have rank 2, and are not pure", rank(gates, ["Y5", "Y6"]) == 2)
say("""Equal columns are not needed for that. With H = V = 4, two items whose tables have rank 2
    will do: here each mixes two distributions, in a proportion that depends on both parents.""")
wide = sample("10 10 01 01 11 11", states=4, categories=4).to_json()
for item, power in zip(wide["items"][4:], (1, 2)):
    shares = [Fraction(n, 17) ** power for n in range(1, 17)]
    item["table"] = [[p / 2, p / 2, (1 - p) / 2, (1 - p) / 2] for p in shares]
claim("Y5, Y6 have rank 4 = H", rank(ei.Model(wide), ["Y5", "Y6"]) == 4)
say("A parent for each item. An item without one adds nothing to a pair.")
claim("Y1, Y5 have rank 2", rank(sample("10 10 01 01 00"), ["Y1", "Y5"]) == 2)
say("A positive prior. If A1 = A2 for sure, they are one latent.")
tied = binary("10 10 01 01", [PURE] * 4, ["1/2", 0, 0, "1/2"])
claim("Y1, Y3 have rank 2", rank(tied, ["Y1", "Y3"]) == 2)
say("Two pure children. If Y3 is the only child of A2, the columns of Y1, Y3 see only A1.")
claim("Y1, Y3 have rank 2 for all parameters", rank(generic("10 10 01"), ["Y1", "Y3"]) == 2)
say("Assumption 1. Let the pure child Y1 ignore its parent.")
claim("Y1, Y3 have rank 2", rank(ei.load("example:toy").set(a1="1/10"), ["Y1", "Y3"]) == 2)
say("Assumption 2. Let Y5 ignore A2, although the graph has that edge.")
idle = ei.load("example:toy").set(x01="1/10", x11="1/2")
claim("Y1, Y5 have rank 2", rank(idle, ["Y1", "Y5"]) == 2)

section("All small cases")
say("""A case is a graph with all its pairs. One point with a rank above H proves that rank for
    generic parameters of the family. DINA and DINO fail where several parents repeat as a set.""")
graphs = list(covered_graphs(SIZES))


def holds(model):
    return all(
        (rank(model, pair) <= model.states[0]) == (len(parents(model, pair)) == 1)
        for pair in pairs(model)
    )


for name, family in FAMILIES.items():
    outcomes = (holds(sample(graph, **family)) for graph in affordable(graphs, family))
    survey(name, outcomes, failing=sum(map(repeats, graphs)) if name in GATES else 0)
checked_only(surveyed(SIZES))
