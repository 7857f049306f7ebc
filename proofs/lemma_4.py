"""Lemma 4 (Stegeman and Sidiropoulos, 2007): the Kruskal rank of a Khatri-Rao product."""

from itertools import combinations_with_replacement, product

from account import checked_only, claim, say, section, show, survey
from cases import FAMILIES, sample

import exactident as ei

section("Lemma 4")
say("""The Kruskal rank of a matrix is the largest k such that every k of its columns are
    independent. Let A and B have R columns each, and Kruskal ranks a and b.""")
say("(a) If a or b is 0, so is the Kruskal rank of their Khatri-Rao product.")
say("(b) Otherwise it is at least the smaller of a + b - 1 and R.")
say("Status: true.")

section("The argument")
say("(a) A Kruskal rank of 0 means a zero column, and that column of the product is zero too.")
say("""(b) Suppose that m columns of the product have a dependency, with weights c that are all
    non-zero. Fold the long vector into a matrix: it is A diag(c) B' on those m columns.""")
A = ei.Matrix([[1, 1, 1, 1], [0, 1, 2, 3]])
B = ei.Matrix([[1, 1, 1, 1], [3, 2, 1, 0]])
show("A", A)
show("B", B)
show("Their Khatri-Rao product", AB := ei.khatri_rao(A, B))
claim("a = b = 2", A.kruskal_rank() == B.kruskal_rank() == 2)


def diagonal(weights):
    return ei.Matrix([[w if i == j else 0 for j in range(4)] for i, w in enumerate(weights)])


weights = ["c1", "c2", "c3", "c4"]
long = AB @ ei.Matrix([weights]).T
folded = ei.Matrix([[long[0, 0], long[1, 0]], [long[2, 0], long[3, 0]]])
claim("the folded vector is A diag(c) B', for all c", folded == A @ diagonal(weights) @ B.T)
say("""By Sylvester's inequality, that matrix has a rank of at least min(a, m) + min(b, m) - m. For
    m up to a + b - 1 this is positive, so the matrix is not zero: there is no such dependency.""")
claim("every 3 columns are independent, but not all 4", AB.kruskal_rank() == 3)
claim("the 4 have the weights 1, -3, 3, -1", (A @ diagonal([1, -3, 3, -1]) @ B.T).rank() == 0)
say("So the bound can be met. Generic matrices do better.")
A, B = (ei.Matrix([[1] * 4, [f"{letter}{i}" for i in range(4)]]) for letter in "ab")
claim("with symbols in the second rows it is 4", ei.khatri_rao(A, B).kruskal_rank() == 4)

section("The use that the paper makes of it")
say("""Take a = R, and for B a table of probabilities, which has no zero column. Then the product
    has independent columns: more items never hide what some items already tell apart.""")
toy = ei.load("example:toy", symbolic=True)
claim("P(Y2, Y4 | A) has 4 independent columns", toy.conditional(["Y2", "Y4"]).rank() == 4)
claim("so has P(Y2, Y4, Y5 | A)", toy.conditional(["Y2", "Y4", "Y5"]).rank() == 4)

section("Without the hypotheses")
say("With a zero column in B, the formula of (b) would promise a - 1.")
A, B = ei.Matrix([[1, 0], [0, 1]]), ei.Matrix([[1, 0]])
claim("for a = 2 and b = 0 the product has 0", ei.khatri_rao(A, B).kruskal_rank() == 0)
say("With ranks in place of Kruskal ranks, the inequality is false.")
A = ei.Matrix([[1, 1, 0], [0, 0, 1]])
claim(
    "two matrices of rank 2 have a product of rank 2", A.rank() == ei.khatri_rao(A, A).rank() == 2
)

section("All small cases")


def holds(left, right):
    a, b, found = (m.kruskal_rank() for m in (left, right, ei.khatri_rao(left, right)))
    return found >= min(a + b - 1, left.shape[1]) if a and b else found == 0


columns = list(product((0, 1), repeat=2))
lefts = [ei.Matrix(chosen).T for chosen in combinations_with_replacement(columns, 3)]
rights = [ei.Matrix(chosen).T for chosen in product(columns, repeat=3)]
survey("2 x 3 matrices of zeros and ones", (holds(a, b) for a in lefts for b in rights))
for name, family in FAMILIES.items():
    models = (sample(graph, **family) for graph in ei.graphs(2, 2))
    survey(name, (holds(m.conditional(["Y1"]), m.conditional(["Y2"])) for m in models))
checked_only("those matrices, and the tables of two items for K = 2 at one point of each family")
