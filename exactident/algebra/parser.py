"""Read a user's number or arithmetic expression. Text is parsed and never evaluated as Python."""

import numbers
import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import comb

from flint import fmpq, fmpz

from exactident import limits
from exactident.algebra.expression import (
    Expression,
    Scalar,
    bits,
    generators,
    log,
    parts,
    symbol,
    total,
)
from exactident.errors import InputError, located, quote

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(rf"{_NUMBER}|{_NAME}|\*\*|\S")
_RATIO = re.compile(r"(-?[0-9]{1,300})/([1-9][0-9]{0,300})")
_MAX_BITS = 7 * limits.DIGITS  # numerator and denominator together


def is_name(text: str) -> bool:
    """Whether `text` can be a symbol."""
    return re.fullmatch(_NAME, text) is not None and text != "log"


def scalar(value: object) -> Scalar:
    """The exact value of a number, a string or a SymPy expression.

    A float is read as its shortest decimal.

    >>> scalar(0.1), scalar("1 - p/2")
    (Fraction(1, 10), 1 - 1/2*p)
    """
    if isinstance(value, str):
        return _parse_short(value) if len(value) < 60 else parse(value)
    if isinstance(value, Expression):
        return value
    if type(value).__module__.startswith("sympy"):
        from exactident.algebra.sympy_bridge import from_sympy

        return bounded(from_sympy(value))
    if isinstance(value, fmpz | fmpq):
        return bounded(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return bounded(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, Decimal | numbers.Real) and not isinstance(value, bool):
        written = str(value)
        if not re.fullmatch(f"-?{_NUMBER}", written[: 2 * limits.DIGITS]):
            raise InputError(f"{quote(written)} is not a finite number")
        return scalar(written)
    raise InputError(f"expected a number or an expression in quotes, not {quote(value)}")


def parse(text: str) -> Scalar:
    if match := _RATIO.fullmatch(text):
        return Fraction(int(match[1]), int(match[2]))
    limits.require(len(text), limits.EXPRESSION_LENGTH, "characters in an expression")
    with located(f"in {quote(text)}"):
        reader = _Reader(text)
        try:
            value = reader.sum(0)
        except ZeroDivisionError:
            raise InputError("division by zero") from None
        if reader.peek():
            raise InputError(f"expected an operator such as * before {quote(reader.peek())}")
        return value


_parse_short = lru_cache(maxsize=2**14)(parse)


def bounded(value: Scalar) -> Scalar:
    """The value itself, if its numbers and powers are within the limits."""
    for terms in parts(value):
        for monomial, coefficient in terms.items():
            if bits(coefficient) > _MAX_BITS:
                limits.require(bits(coefficient) * 3 // 10, limits.DIGITS, "digits in a number")
            for name, power in monomial:
                if "(" not in name:
                    limits.require(int(power), limits.POWER, f"as a power of {name}")
    return value


def _divisor(value: Scalar) -> Scalar:
    if value == 0:
        raise InputError("division by zero")
    if any(name.startswith("log(") for name in generators(value)):  # it may be a hidden zero
        raise InputError("a log cannot stand in a denominator")
    return value


def _power_work(base: Scalar, power: Scalar) -> int:
    """At most how many products of terms it takes to multiply a power out."""
    if not isinstance(base, Expression) or isinstance(power, Expression):
        return 0
    times = min(abs(int(power)), limits.POWER)
    return sum(len(terms) * comb(len(terms) + times - 1, len(terms)) for terms in parts(base))


def raised(base: Scalar, power: Scalar) -> Scalar:
    """``base ** power``, within the limits."""
    if isinstance(power, Expression) or power.denominator != 1:
        raise InputError("a power must be a whole number")
    limit = limits.POWER if isinstance(base, Expression) else limits.DECIMAL_EXPONENT
    limits.require(abs(int(power)), limit, "as a power")
    largest = max(bits(c) for terms in parts(base) for c in terms.values())
    if power < 0:
        _divisor(base)
    limits.require(abs(int(power)) * largest, 4 * _MAX_BITS, "bits in a power")
    limits.require(_power_work(base, power), limits.TERMS, "products of terms in a power")
    return bounded(base ** int(power))


def _decimal(token: str) -> Fraction:
    mantissa, _, exponent = token.lower().partition("e")
    limits.require(len(mantissa), limits.DIGITS, "digits in a number")
    limits.require(len(exponent), 20, "digits in an exponent")
    limits.require(abs(int(exponent or 0)), limits.DECIMAL_EXPONENT, "as a decimal exponent")
    whole, _, places = mantissa.partition(".")
    shift = int(exponent or 0) - len(places)
    return Fraction(int(whole + places) * 10 ** max(shift, 0), 10 ** max(-shift, 0))


class _Reader:
    """Recursive descent over sums, products, signs, powers and brackets."""

    def __init__(self, text: str) -> None:
        self.tokens = _TOKEN.findall(text)[::-1]
        self.budget = limits.Budget(4 * limits.TERMS, "terms made by one expression")

    def peek(self) -> str:
        return str(self.tokens[-1]) if self.tokens else ""

    def take(self, *wanted: str) -> str:
        return str(self.tokens.pop()) if self.peek() in wanted else ""

    def counted(self, value: Scalar) -> Scalar:
        top, bottom = parts(value)
        self.budget.spend(len(top) + (50 * len(bottom) if len(bottom) > 1 else 0))
        return bounded(value)

    def sum(self, depth: int) -> Scalar:
        values = [self.product(depth)]
        while sign := self.take("+", "-"):
            value = self.product(depth)
            values.append(value if sign == "+" else -value)
        while len(values) > 1:  # in rounds, so that a growing denominator is caught early
            values = [self.counted(total(values[i : i + 16])) for i in range(0, len(values), 16)]
        return values[0]

    def product(self, depth: int) -> Scalar:
        value = self.power(depth)
        while operator := self.take("*", "/"):
            other = self.power(depth)
            self.budget.spend(max(map(len, parts(value))) * max(map(len, parts(other))) // 2)
            value = self.counted(value * other if operator == "*" else value / _divisor(other))
        return value

    def power(self, depth: int) -> Scalar:
        limits.require(depth, limits.NESTING, "levels of nesting")
        if sign := self.take("+", "-"):
            value = self.power(depth + 1)
            return value if sign == "+" else -value
        base = self.atom(depth)
        if self.take("^", "**"):
            exponent = self.power(depth + 1)
            self.budget.spend(_power_work(base, exponent))
            return self.counted(raised(base, exponent))
        return base

    def atom(self, depth: int) -> Scalar:
        if not self.tokens:
            raise InputError("the expression ends where a number or a symbol should follow")
        token = self.tokens.pop()
        if token[0] in "0123456789." and token != ".":
            return _decimal(token)
        if token == "(" or (token == "log" and self.take("(")):
            value = self.sum(depth + 1)
            if not self.take(")"):
                raise InputError("a closing bracket is missing")
            return value if token == "(" else log(value)
        if not is_name(token):
            raise InputError(f"{quote(token)} cannot stand here; use numbers, symbols, + - * / ^")
        if self.peek() == "(":
            raise InputError(f"{quote(token)} is not a function; the only one is log")
        return symbol(token)
