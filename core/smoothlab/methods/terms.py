"""Arithmetic on arrays that remembers how it was done.

A method writes its formula once, with `Term`s. The values are the scores. The tree behind them is
the explanation, and walking it backwards gives the gradients that tuning follows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from smoothlab.support.arrays import Array, Flags


class Symbol(NamedTuple):
    """How a quantity is written. {w} is the word, {h} the history and {hw} the two together."""

    text: str
    meaning: str = ""
    role: str = ""  # Its column in the backoff ladder, if it has one.
    bare: str = ""  # The text when the history is empty, if that differs.


@dataclass(slots=True, eq=False, repr=False)
class Term:
    """`value` has a number for each n-gram asked about, or one number for them all.

    A term equals only itself, so it can be a key.
    """

    __array_ufunc__ = None

    operator: str
    value: Any
    operands: tuple[Term, ...] = ()
    symbol: Symbol | None = None
    detail: Any = None

    def __add__(self, other: Term | int) -> Term:
        if other is NOTHING:
            return self
        other = _term(other)
        return other if self is NOTHING else Term("+", self.value + other.value, (self, other))

    def __sub__(self, other: Term | int) -> Term:
        if other is NOTHING:
            return self
        other = _term(other)
        return Term("-", self.value - other.value, (self, other))

    def __mul__(self, other: Term | int) -> Term:
        if self is NOTHING or other is NOTHING:
            return NOTHING
        other = _term(other)
        return Term("*", self.value * other.value, (self, other))

    def __truediv__(self, other: Term | int) -> Term:
        """Dividing by 0 divides by 1: a formula meets that only in a branch that isn't chosen."""
        if self is NOTHING:
            return self
        other = _term(other)
        return Term("/", self.value / _nonzero(other.value), (self, other))

    def __radd__(self, other: int) -> Term:
        return _term(other) + self

    def __rsub__(self, other: int) -> Term:
        return _term(other) - self

    def __rmul__(self, other: int) -> Term:
        return _term(other) * self

    def __rtruediv__(self, other: int) -> Term:
        return _term(other) / self

    def called(self, symbol: Symbol) -> Term:
        """The same, written as one symbol and worked out on a line of its own."""
        return Term("name", self.value, (self,), symbol)

    def playing(self, role: str) -> Term:
        """The same, written in place, and listed in the ladder under this role."""
        return Term("name", self.value, (self,), Symbol("", role=role))


NOTHING = Term("number", 0)  # A zero that leaves no trace in a formula.


def _term(operand: Term | int) -> Term:
    return operand if isinstance(operand, Term) else Term("number", operand)


def _nonzero(divisor: Any) -> Any:
    if isinstance(divisor, np.ndarray):
        return divisor + zero if np.count_nonzero(zero := divisor == 0) else divisor
    return divisor or 1


def choose(condition: Flags, then: Term | int, otherwise: Term | int, because: str = "") -> Term:
    """`because` is the sentence that explains `otherwise`; it may use {w}, {h} and {hw}."""
    then, otherwise = _term(then), _term(otherwise)
    if isinstance(then.value, np.ndarray) and np.count_nonzero(condition) == len(condition):
        return then
    value = np.where(condition, then.value, otherwise.value)
    return Term("choose", value, (then, otherwise), detail=(condition, because))


def quantity(symbol: Symbol, values: Any, exact: bool, source: Any = None) -> Term:
    """A count or a parameter. `source` tells the tuner where a parameter came from."""
    if isinstance(values, np.ndarray):
        values = _rationals(values) if exact else values.astype(np.float64, copy=False)
    else:
        values = _rational(float(values)) if exact else float(values)
    return Term("number", values, (), symbol, source)


@lru_cache(4096)
def _rational(number: float) -> Fraction | float:
    """The simple fraction that a float stands for. Any other stays a float, and so inexact."""
    near = Fraction(number).limit_denominator(1_000_000)
    return near if float(near) == number else number


def _rationals(numbers: Array) -> Array:
    if numbers.dtype == object:
        return numbers
    return np.array([_rational(number) for number in numbers.tolist()], object)


def _upstream_first(term: Term, ordered: dict[Term, None]) -> dict[Term, None]:
    for operand in term.operands:
        if operand not in ordered:
            _upstream_first(operand, ordered)
    ordered[term] = None
    return ordered


def gradients(result: Term, seed: Any, wanted: Any) -> Iterator[tuple[Term, Any]]:
    """Each term for which `wanted(term)`, with `seed` times the slope of `result` against it."""
    ordered = _upstream_first(result, {})
    leads: set[Term] = set()
    for term in ordered:
        if wanted(term) or not leads.isdisjoint(term.operands):
            leads.add(term)
    slopes = {result: seed}
    for term in reversed(ordered):
        if (slope := slopes.pop(term, None)) is None:
            continue
        if wanted(term):
            yield term, slope
        for side, operand in enumerate(term.operands):
            if operand in leads:
                part = _passed_back(term, side, slope)
                slopes[operand] = slopes[operand] + part if operand in slopes else part


def _passed_back(term: Term, side: int, slope: Any) -> Any:
    match term.operator, side:
        case "-", 1:
            return -slope
        case "*", _:
            return slope * term.operands[1 - side].value
        case "/", 0:
            return slope / _nonzero(term.operands[1].value)
        case "/", 1:
            return -slope * term.value / _nonzero(term.operands[1].value)
        case "choose", _:
            return slope * (~term.detail[0] if side else term.detail[0])
    return slope
