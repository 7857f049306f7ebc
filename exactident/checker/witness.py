"""One point at which values become numbers, so that a determinant can be shown not to vanish."""

import struct
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from hashlib import shake_256
from math import isqrt, prod
from operator import mul
from typing import Any

from . import interval
from .formula import Formula, Value, at, halves
from .interval import Imprecise, Interval
from .parser import parse
from .schema import MINOR_SIZE, Rejected, integer, limit, need, record, run, spend, string

Rows = Sequence[Sequence[Any]]


def words(seed: str, tag: str, count: int) -> tuple[int, ...]:
    spend(count)
    return struct.unpack(f"<{count}I", shake_256(f"{seed}:{tag}".encode()).digest(4 * count))


class Witness:
    """Residues modulo `prime`. Write ``% prime`` after each product; intervals ignore it."""

    def __init__(self, seed: str, prime: int, root: int) -> None:
        self.seed, self.prime, self.root = seed, prime, root
        self.where = f"modulo {prime}"
        self._powers: dict[tuple[str, Any], Any] = {}

    def rational(self, value: Fraction | int) -> Any:
        return value.numerator * self.inverse(value.denominator) % self.prime

    def inverse(self, number: Any) -> Any:
        need(number % self.prime, "a denominator vanishes at the witness")
        return pow(number, -1, self.prime)

    def generator(self, name: str, power: Any) -> Any:
        # Symbols, e^(symbol/root) and e^(1/root) are algebraically independent, so any non-zero
        # residues for them define a ring homomorphism. That is not known of Phi's values.
        is_exponential = name.startswith("exp(")
        need(is_exponential or "(" not in name, "the probit link needs a witness of intervals")
        base = words(self.seed, f"value:{name}", 1)[0] % self.prime
        exponent = power * self.root if is_exponential else power
        need(base and exponent.denominator == 1, "the witness does not fit the model")
        return pow(base, int(exponent), self.prime)

    def value(self, value: Value | int) -> Any:
        if not isinstance(value, Formula):
            return self.rational(value)
        for terms in halves(value):
            spend(20 * len(terms))
            for pair in (pair for monomial in terms for pair in monomial):
                if pair not in self._powers:
                    self._powers[pair] = self.generator(*pair)
        top, bottom = (
            sum(
                prod(map(self._powers.__getitem__, m), start=self.rational(c)) for m, c in t.items()
            )
            for t in halves(value)
        )
        return top * self.inverse(bottom) % self.prime

    def _random(self, word: int) -> Any:
        return word % self.prime

    def random(self, tag: str, rows: int, columns: int) -> list[list[Any]]:
        flat = list(map(self._random, words(self.seed, tag, rows * columns)))
        return [flat[i * columns : (i + 1) * columns] for i in range(rows)]

    def times(self, left: Sequence[Any], right: Sequence[Any]) -> list[Any]:
        """The entrywise product."""
        spend(len(left))
        prime = self.prime
        return [a * b % prime for a, b in zip(left, right)]

    def product(self, left: Rows, right: Rows) -> list[list[Any]]:
        """The matrix product. A row packed into one integer is multiplied at once."""
        width = len(right[0])
        spend(len(left) * (len(right) * (2 + width // 8) + 4 * width))
        packed = [_pack(row) for row in right]
        return [_unpack(sum(map(mul, row, packed)), width, self.prime) for row in left]

    def determinant(self, matrix: Rows) -> str:
        size, prime = len(matrix), self.prime
        spend(size * size * (8 + size // 16))
        rows, result = [_pack(row) for row in matrix], 1
        while rows:
            heads = [(row & _SLOT_MASK) % prime for row in rows]
            place = next((i for i, head in enumerate(heads) if head), None)
            if place is None:
                return "0"
            head = heads.pop(place)
            result = result * (-head if place % 2 else head) % prime
            pivot = _pack(_unpack(rows.pop(place) >> 8 * _SLOT, len(rows), prime))
            scale = -pow(head, -1, prime)
            rows = [(row >> 8 * _SLOT) + h * scale % prime * pivot for row, h in zip(rows, heads)]
        return str(result)

    def invertible(self, matrix: Rows, determinant: Any) -> None:
        """The square matrix must have the recorded determinant, and that must not be zero."""
        limit(len(matrix), MINOR_SIZE, "rows in a minor")
        need(all(len(row) == len(matrix) for row in matrix), "a minor is not square")
        found = self.determinant(matrix)
        need(found != "0", "a minor that should be invertible is singular")
        need(found == determinant, "a minor does not have the recorded determinant")


#: Bytes for one entry of a packed row: room for 2^24 products of residues below 2^32.
_SLOT = 11
_SLOT_MASK = (1 << 8 * _SLOT) - 1


def _pack(row: Sequence[int]) -> int:
    return int.from_bytes(b"".join([entry.to_bytes(_SLOT, "little") for entry in row]), "little")


def _unpack(packed: int, width: int, prime: int) -> list[int]:
    data = packed.to_bytes(_SLOT * width, "little")
    return [
        (low | mid << 64 | top << 80) % prime for low, mid, top in struct.iter_unpack("<QHB", data)
    ]


class IntervalWitness(Witness):
    """Real numbers: each symbol is a rational in (0, 1).

    A determinant is a meromorphic function of the symbols. If it is not zero here, its zeros have
    measure zero.
    """

    def __init__(self, seed: str, bits: int) -> None:
        super().__init__(seed, 0, 1)
        self.bits, self.where = bits, "in interval arithmetic"

    def rational(self, value: Fraction | int) -> Interval:
        return Interval.around(value, self.bits)

    def inverse(self, number: Any) -> Any:
        return (self.rational(0) + number).inverse()

    def _symbol(self, name: str) -> Fraction:
        return Fraction(words(self.seed, f"value:{name}", 1)[0] | 1, 2**32)

    def generator(self, name: str, power: Any) -> Any:
        if name.startswith("exp("):
            base = 1 if name == "exp(1)" else self._symbol(name[4:-1])
            return interval.exp(Fraction(base * power), self.bits)
        limit(power, 2**14, "as a power")
        if "(" not in name:
            return self.rational(self._symbol(name) ** power)
        x = run.arguments[name]
        x = at(x, {s: self._symbol(s) for s in x.generators()}) if isinstance(x, Formula) else x
        if not isinstance(x, Fraction) or name.startswith("log("):
            raise Rejected("a function is misplaced")
        function = interval.probit if name.startswith("Phi(") else interval.density
        return reduce(mul, [function(x, self.bits)] * power)

    def _random(self, word: int) -> Interval:
        return self.rational(Fraction(word - 2**31, 2**31))

    def product(self, left: Rows, right: Rows) -> list[list[Any]]:
        rows, columns = (
            [[self.rational(0) + entry for entry in line] for line in lines]
            for lines in (left, zip(*right))
        )
        return interval.dot_products(rows, columns)

    def determinant(self, matrix: Rows) -> str:
        rows, sign = [[self.rational(0) + entry for entry in row] for row in matrix], 1
        while rows:
            place = max(range(len(rows)), key=lambda i: max(rows[i][0].low, -rows[i][0].high))
            head, *pivot = rows.pop(place)
            sign *= head.sign() * (-1) ** place
            pivot = self.times(pivot, [head.inverse()] * len(pivot))
            rows = [[a - first * b for a, b in zip(rest, pivot)] for first, *rest in rows]
        return "positive" if sign > 0 else "negative"


def read_witness(given: Any) -> Witness:
    fields = record(given, "a witness", "seed", "prime root bits")
    key = ("witness", repr(sorted(fields.items())))
    if key not in run.memo:
        seed = string(fields["seed"], "a seed")
        limit(len(seed), 1000, "characters in a seed")
        if "bits" in fields:
            bits = integer(record(given, "a witness", "seed bits")["bits"], "bits", 64, 2**14)
            need(bits % 32 == 0, "the precision is not a whole number of words")
            run.memo[key] = IntervalWitness(seed, bits * run.sharpness)
        else:
            record(given, "a witness", "seed prime", "root")
            prime, root = (
                integer(fields["prime"], "the prime", 2, 2**32),
                parse(fields.get("root", "1")),
            )
            spend(isqrt(prime))
            need(all(prime % d for d in range(2, isqrt(prime) + 1)), "the modulus is not prime")
            if not isinstance(root, Fraction) or root.denominator != 1 or root < 1:
                raise Rejected("the root is not a positive integer")
            run.memo[key] = Witness(seed, prime, int(root))
    witness: Witness = run.memo[key]
    return witness


def sign(value: Value) -> int:
    """The sign of a value without symbols."""
    if not isinstance(value, Formula):
        return (value > 0) - (value < 0)
    for bits in (64, 512, 4096, 2**15):
        try:
            return int(IntervalWitness("", bits).value(value).sign())
        except Imprecise:
            continue
    raise Rejected("a probability is too close to zero to be given a sign")
