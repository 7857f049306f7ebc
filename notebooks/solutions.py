"""Solutions to the exercises. No notebook needs this file, so it can be held back."""

import sys
from fractions import Fraction
from itertools import combinations

from selfcheck import check, damaged_certificate, mystery, verdict

import exactident as ei

answers = {}
toy = ei.load("example:toy")

# 1. Given the latent, the items are independent. Multiply within each state, then average.
answers[1] = Fraction(2, 3) * Fraction(1, 10) * Fraction(1, 5) + Fraction(1, 3 * 2) * Fraction(4, 5)

# 2. Given all the latents, each column is the Kronecker product of the items' columns.
answers[2] = ei.khatri_rao(*(toy.conditional([item]) for item in ("Y1", "Y2", "Y5")))

# 3. Let Y2 respond to A1 XOR A2. With A2 a fair coin, it looks the same for both states of A1.
answers[3] = ["1/4", "3/4", "3/4", "1/4"]

# 4. Proposition 1.
tensor = mystery()
pure = [pair for pair in combinations(tensor.items, 2) if tensor.unfold(pair).rank() <= 2]
answers[4] = pure

# 5. Proposition 2, with K = 3: a rank above 4 is an edge.
answers[5] = []
for pair in pure:
    rows = [other[0] for other in pure if other != pair] + ["Y2"]
    if tensor.unfold(rows, [other[1] for other in pure]).rank() > 4:
        answers[5] += pair

# 6. The checker says that the separator does not separate. Y1 and Y2 are children of A1, so it is
#    A1, and not A2, that cuts them off from the other items.
answers[6] = damaged_certificate()
answers[6]["evidence"]["upper"]["latents"] = ["A1"]

# 7. The locus for Y3, Y5 is x00 = x10 or x01 = x11. Meet just one, or Y5 would ignore A1.
answers[7] = {"x00": "1/5", "x10": "1/5"}

# 8. Four of the cases single out one configuration. AND singles out 11 and OR 00; take 01.
answers[8] = (["1/5", "4/5", "1/5", "1/5"], ["1/3", "1/2", "1/3", "1/3"])

# 9. No row depends on D3, and the six pure symptoms among the rows tell the other diseases apart.
answers[9] = 2**6

# 10. Keep the means at 1/2 and the covariance w(1-w)de at 1/16. For w = 1/4 that needs de = 1/3.
w, d, e = Fraction(1, 4), Fraction(1, 2), Fraction(2, 3)
answers[10] = [[Fraction(1, 2) - w * slope, Fraction(1, 2) + (1 - w) * slope] for slope in (d, e)]

# 11. Search. In the graph found, each child of one latent is a child of the other too, so the
#     first can be replaced by the XOR of the two.
for graph in ei.graphs(latents=2, items=5):
    if all(sum(column) >= 3 for column in zip(*graph.rows())):
        result = ei.parameters(graph)
        if result.verdict == "not-identifiable" and result.dimension.lower == result.parameters:
            answers[11] = graph
            break

# 12. Four items have 15 free cells for 19 parameters. Five make groups of 2, 2 and 1, whose Kruskal
#     ranks are 4 + 4 + 2, and 10 is what the theorem asks.
answers[12] = 5

if __name__ == "__main__":
    for number, answer in answers.items():
        check(number, answer)
    sys.exit(any(verdict(number, answer) != "right" for number, answer in answers.items()))
