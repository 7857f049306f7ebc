"""Scalars as FLINT's multivariate polynomials, and elimination over them within a budget."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm, prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from exactident import limits
from exactident.algebra.expression import UNIT, Scalar, Terms, parts, ratio

#: FLINT's gcd and factoring make polynomials dense in one variable, so they get no higher degree.
DENSE_DEGREE = 20_000
_GENERATORS = 2000


class Ring:
    """A polynomial ring that holds the given scalars, once their denominators are cleared.

    ``exp(p)`` may have rational powers. Its variable here is e^(p/N), for their common
    denominator N.
    """

    def __init__(self, values: Iterable[Scalar] = (), terms: Iterable[Terms] = ()) -> None:
        roots: dict[str, int] = {}
        for group in (*terms, *(half for value in values for half in parts(value))):
            for monomial in group:
                for name, power in monomial:
                    roots[name] = lcm(roots.get(name, 1), power.denominator)
        limits.require(len(roots), _GENERATORS, "symbols in one polynomial ring")
        self.names = sorted(roots)
        self.roots = [roots[name] for name in self.names]
        self._place = {name: i for i, name in enumerate(self.names)}
        self.context = fmpq_mpoly_ctx.get(("x", max(len(roots), 1)), "lex")
        self.zero, self.one = self.context.constant(0), self.context.constant(1)
        self.budget = limits.Budget(limits.TERM_PRODUCTS, "products of polynomial terms")

    def shifted(self, groups: Sequence[Terms]) -> list[fmpq_mpoly]:
        """The polynomials, all times the one monomial that leaves no power negative."""
        shift = [0] * self.context.nvars()
        for terms in groups:
            for monomial in terms:
                for name, power in monomial:
                    i = self._place[name]
                    shift[i] = max(shift[i], -int(power * self.roots[i]))
        result = []
        for terms in groups:
            table = {}
            for monomial, c in terms.items():
                powers = shift.copy()
                for name, power in monomial:
                    i = self._place[name]
                    powers[i] += int(power * self.roots[i])
                table[tuple(powers)] = fmpq(c.numerator, c.denominator)
            result.append(self.context.from_dict(table))
        return result

    def cleared(self, values: Sequence[Scalar]) -> list[fmpq_mpoly]:
        """The values, all times one non-zero factor that makes them polynomials."""
        halves = [parts(value) for value in values]
        tops = self.shifted([top for top, _ in halves])
        if all(bottom == UNIT for _, bottom in halves):
            return tops
        return self.over(tops, self.shifted([bottom for _, bottom in halves]))

    def over(self, tops: Sequence[fmpq_mpoly], bottoms: Sequence[fmpq_mpoly]) -> list[fmpq_mpoly]:
        """Each top over its bottom, all times the product of the distinct bottoms."""
        keys = [str(bottom) for bottom in bottoms]
        distinct = dict(zip(keys, bottoms))
        self.budget.spend(len(distinct) ** 2)
        others = {
            key: self.product(b for other, b in distinct.items() if other != key)
            for key in distinct
        }
        return [self.times(top, others[key]) for top, key in zip(tops, keys)]

    def times(self, left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
        self.budget.spend(len(left) * len(right) + 4)
        return left * right

    def product(self, factors: Iterable[fmpq_mpoly]) -> fmpq_mpoly:
        result = self.one
        for factor in factors:
            result = self.times(result, factor)
        return result

    def dot(self, left: Iterable[fmpq_mpoly], right: Iterable[fmpq_mpoly]) -> fmpq_mpoly:
        return sum((self.times(a, b) for a, b in zip(left, right) if a and b), self.zero)

    def terms(self, polynomial: fmpq_mpoly) -> Terms:
        result: Terms = {}
        for powers, c in polynomial.terms():
            monomial = tuple(
                (name, int(power) if root == 1 else Fraction(int(power), root))
                for name, root, power in zip(self.names, self.roots, powers)
                if power
            )
            result[monomial] = Fraction(int(c.p), int(c.q))
        return result

    def scalar(self, polynomial: fmpq_mpoly) -> Scalar:
        return ratio(self.terms(polynomial))

    def primitive(self, vector: Sequence[fmpq_mpoly]) -> list[fmpq_mpoly]:
        """The vector without its entries' common factor, where that is cheap to find."""
        entries = sorted((entry for entry in vector if entry), key=len)
        if not entries or not all(map(has_cheap_gcd, entries)):
            return list(vector)
        common = entries[0]
        for entry in entries[1:]:
            if common.is_constant():
                break
            common = common.gcd(entry)
        return [entry / common for entry in vector]

    def null_vector(self, matrix: Sequence[Sequence[fmpq_mpoly]]) -> list[fmpq_mpoly]:
        """A non-zero vector that n independent rows of length n + 1 annihilate.

        Gauss-Jordan without fractions: each step's division by the last pivot is exact.
        """
        rows = [self.primitive(row) for row in matrix]
        open_rows, open_columns = set(range(len(rows))), set(range(len(rows) + 1))
        pivots, last = {}, self.one
        while open_rows:
            _, r, c = min(
                (len(rows[i][j]), i, j) for i in open_rows for j in open_columns if rows[i][j]
            )
            open_rows.remove(r)
            open_columns.remove(c)
            pivot = rows[r][c]
            for i, row in enumerate(rows):
                if i != r:
                    for j in open_columns:
                        row[j] = (self.times(pivot, row[j]) - self.times(row[c], rows[r][j])) / last
                        self.budget.spend(len(row[j]) * len(last))
            pivots[c], last = r, pivot
        (free,) = open_columns
        vector = [last if c == free else -rows[pivots[c]][free] for c in range(len(rows) + 1)]
        return self.primitive(vector)


def has_cheap_gcd(polynomial: fmpq_mpoly) -> bool:
    """Whether the degrees are low enough for FLINT's gcd and factoring."""
    high = [int(degree) for degree in polynomial.degrees() if degree > 16]
    return prod(high) <= DENSE_DEGREE


def cancel(numerator: Terms, denominator: Terms) -> tuple[Terms, Terms]:
    """A ratio in lowest terms."""
    ring = Ring(terms=(numerator, denominator))
    top, bottom = ring.primitive(ring.shifted([numerator, denominator]))
    return ring.terms(top), ring.terms(bottom)
