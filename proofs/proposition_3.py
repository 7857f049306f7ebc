"""Proposition 3: two pure children need not identify the parameters, and three do."""

from fractions import Fraction

import sympy
from account import checked_only, claim, say, section, show, survey
from cases import FAMILIES, PURE, binary, covered_graphs, generic, sample, table

import exactident as ei

section("Proposition 3")
say("(a) If H = 2 and each latent has just two children, both pure, some parameters have a twin.")
say("(b) If each latent has three pure children, the tensor determines the parameters.")
say("""Status: (a) is true. (b) is true for a known graph, under Assumption 1 and a positive prior,
    up to relabelling the states of each latent as well as the latents.""")

section("(a) Two sets of parameters, one tensor")
original = binary("1 1", [PURE, PURE], ["1/2", "1/2"])
twin = binary("1 1", [["1/3", "5/6"], ["5/16", "7/8"]], ["2/3", "1/3"])
say("One latent with P(A=1) = 1/2, and P(Y=1 | A) = 1/4, 3/4 for both children.")
show("Its tensor", original.unfold(["Y1"]))
say("Now P(A=1) = 1/3, with 1/3, 5/6 for the first child and 5/16, 7/8 for the second.")
show("Its tensor", twin.unfold(["Y1"]))
claim("they are equal", original.tensor() == twin.tensor())

section("(a) The whole family")
say("""Let w = P(A=1), and let the children have means m and n and slopes d and e: the first has
    P(Y=1 | A) = m + (A - w) d. The tensor holds three numbers: m, n and the covariance.""")


def star(w, m, n, d, e):
    """The prior and the children's chances, from the weight, the means and the slopes."""
    return [[m - w * d, m + (1 - w) * d], [n - w * e, n + (1 - w) * e]], [1 - w, w]


w, m, n, d, e, t, s = sympy.symbols("w m n d e t s")
INSIDE = {"w": "1/2", "m": "1/2", "n": "1/2", "d": "1/2", "e": "1/2", "t": "1/2", "s": 1}
general = binary("1 1", *star(w, m, n, d, e), interior=INSIDE)
covariance = general.tensor()[1, 1] - m * n
claim("the covariance is w (1 - w) d e", (covariance - w * (1 - w) * d * e).expand() == 0)
say("""So choose any new weight t and any factor s for the first slope, and let the second slope
    make up for both. Near t = w and s = 1 all probabilities stay valid. As the three numbers are
    all that the tensor holds, there are no other twins.""")


def moved(w, m, n, d, e, t, s):
    return star(t, m, n, s * d, w * (1 - w) * e / (s * t * (1 - t)))


family = binary("1 1", *moved(w, m, n, d, e, t, s), interior=INSIDE)
claim("the tensor is the same for all w, m, n, d, e, t and s", family.tensor() == general.tensor())
claim(
    "the twin above is t = 1/3, s = 1",
    family.set(INSIDE | {"t": "1/3"}).to_json() == twin.to_json(),
)
say("""If this latent is independent of any others, its tensor is a factor of theirs, so the twin
    stays.""")
chances, (no, yes) = moved(*[Fraction(1, 2)] * 5, Fraction(1, 3), 1)
beside = binary("10 10 01 01", [*chances, PURE, PURE], [no / 2, no / 2, yes / 2, yes / 2])
claim("for K = 2", beside.tensor() == binary("10 10 01 01", [PURE] * 4).tensor())

section("How dependence, or a third child, mends it")
say("""Let P and Q be the two children's tables, and Z any other item. Their joint table is
    M = P diag(prior) Q'. The part N of it with Z = 1 has the weights P(Z=1 | A) besides. So
    N M^-1 = P diag(P(Z=1 | A)) P^-1. If those two chances differ, the columns of P are the
    eigenvectors that sum to 1, and the tensor gives them away.""")


def quotient(model):
    """N M^-1, where Z is Y3."""
    slices = model.unfold(["Y1"], ["Y3", "Y2"])
    return slices[:, 2:].to_sympy() * model.unfold(["Y1"], ["Y2"]).to_sympy().inv()


def reveals(model):
    found = [v / sum(v) for _, _, vectors in quotient(model).eigenvects() for v in vectors]
    P = table(model, ["Y1"]).to_sympy()
    return len(quotient(model).eigenvals()) == 2 and set(map(tuple, found)) == {
        tuple(P[:, 0]),
        tuple(P[:, 1]),
    }


independent = binary("10 10 01 01", [PURE] * 4)
show("N M^-1 for independent latents", ei.Matrix(quotient(independent)))
claim("it is a multiple of I, and says nothing of P", quotient(independent) == sympy.eye(2) / 2)
dependent = binary("10 10 01 01", [PURE] * 4, ["3/8", "1/8", "1/8", "3/8"])
show("N M^-1 for dependent latents, with Z a child of A2", ei.Matrix(quotient(dependent)))
claim("its eigenvectors are the columns of P", reveals(dependent))
claim("so they are with Z a third child of A1", reveals(binary("1 1 1", [PURE, PURE, [0.1, 0.7]])))
three = generic("1 1 1")
P, Q, Z = (table(three, [item]) for item in three.graph)
weighted = P @ ei.Matrix([[Z[1, 0], 0], [0, Z[1, 1]]]) @ three.latent_table(["A1"], ["A1"]) @ Q.T
claim("N has that form for all parameters", three.unfold(["Y1"], ["Y3", "Y2"])[:, 2:] == weighted)

section("(b) Kruskal's theorem")
say("""Make three groups, each with a pure child of every latent, and put all other items in the
    third. The tensor is then a sum of H^K products of three vectors. By Lemmas 1 and 4, each
    group's table has H^K independent columns. Kruskal's theorem, which we cite and do not prove,
    makes such a sum unique up to the order of its terms if the three Kruskal ranks add up to 2 H^K
    + 2.""")


def kruskal_holds(model):
    groups = [[own[i] for own in model.graph.pure_children().values()] for i in (0, 1)]
    groups.append([item for item in model.graph if item not in groups[0] + groups[1]])
    ranks = [model.conditional(group).kruskal_rank() for group in groups]
    return sum(ranks) >= 2 * model.states[0] ** len(model.latents) + 2


model = binary("10 01 10 01 10 01 11", [PURE] * 6 + [[0.1, 0.4, 0.5, 0.9]])
show("The table of the first group", first := model.conditional(["Y1", "Y2"]))
stacked = ei.khatri_rao(first, *map(model.conditional, (["Y3", "Y4"], ["Y5", "Y6", "Y7"])))
cells = stacked @ model.latent_table(model.latents, [])
claim("the tensor is that sum", model.unfold(list(model.graph), []) == cells)
claim("the ranks add up to 12, and 10 are needed", kruskal_holds(model))
claim("also with symbols", kruskal_holds(generic(model.graph)))
say("""The terms are the latent configurations. A pure child's distribution tells the state of its
    parent, so a reordering that keeps the graph can only relabel each latent's states.""")

section("(b) Without the hypotheses")
say("That relabelling is always there, and the printed statement leaves it out.")
plain, flipped = (
    binary("1 1 1", [PURE] * 3, [0.7, 0.3]),
    binary("1 1 1", [PURE[::-1]] * 3, [0.3, 0.7]),
)
claim("swapping the states keeps the tensor", plain.tensor() == flipped.tensor())
say("Assumption 1. A third child that ignores its parent is no help.")
blind = [
    binary("1 1 1", [*own, [0.5, 0.5]], prior)
    for own, prior in (([PURE] * 2, None), (chances, [no, yes]))
]
claim("the twin of (a) is back", blind[0].tensor() == blind[1].tensor())
say("A positive prior. Nothing shows how an item responds in a state that never occurs.")
unseen = [binary("1 1 1", [PURE, PURE, ["1/4", p]], [1, 0]) for p in ("1/2", "3/4")]
claim("two tables give one tensor", unseen[0].tensor() == unseen[1].tensor())

section("All small cases")
say("""(a) For independent latents and binary items, move the first latent a little, among free
    tables. Leakless noisy-OR is left out: it has a zero in each table, and the paper asks for
    none. So is the probit link, whose tables are irrational; the identity with symbols covers
    them.""")


def has_twin(model):
    chances = [table(model, [item]).tolist()[1] for item in model.graph]
    i, j = (list(model.graph).index(item) for item in model.graph.pure_children()["A1"])
    w = model.latent_table(["A1"], [])[1, 0]
    d, e = (chances[k][1] - chances[k][0] for k in (i, j))
    means = chances[i][0] + w * d, chances[j][0] + w * e
    (chances[i], chances[j]), weights = moved(w, *means, d, e, w * Fraction(10**6 - 1, 10**6), 1)
    prior = ei.kronecker(ei.Matrix([weights]).T, model.latent_table(model.latents[1:], []))
    rows = " ".join("".join(map(str, row)) for row in model.graph.rows())
    return binary(rows, chances, prior.T.tolist()[0]).tensor() == model.tensor()


stars = list(covered_graphs([(1, 2), (2, 4), (3, 6)]))
for name, options in FAMILIES.items():
    if not any(word in name for word in ("3", "probit", "no leak")):
        prior = {} if name == "RBM" else {"prior": "independent"}
        survey(name, (has_twin(sample(graph, **options, **prior)) for graph in stars))
say("(b) Kruskal's condition.")
SIZES = [(1, 3), (1, 4), (2, 6), (2, 7)]
graphs = list(covered_graphs(SIZES, pure=3))
for name, options in FAMILIES.items():
    survey(name, (kruskal_holds(sample(graph, **options)) for graph in graphs))
checked_only(f"(a) for K <= 3 and (b) for (K, J) in {SIZES}, at one point of each family")
