"""The number that the user brings, and how closely it has to be met."""

import math
from fractions import Fraction
from typing import NamedTuple

from smoothlab.matching.numbers import read_number

_SLACK = 1e-11  # In log10: for the rounding of floats.


class Target(NamedTuple):
    """Sizes are log10 of the absolute value, so that 1e-400 is a number like any other."""

    text: str
    negative: bool
    size: float
    rounded: tuple[float, float]  # The sizes that round to it.
    cut: tuple[float, float] | None  # Those that give it if cut off. None for an exact number.
    spacing: float  # In log10: about how far it is to the next number that is written as briefly.
    percentage: bool = False

    @property
    def exact(self) -> bool:
        return self.cut is None

    @classmethod
    def parse(cls, number: str) -> Target:
        given = str(number).strip()
        signed, unit, percentage = read_number(given)
        value, size = abs(signed), _size(abs(signed))
        if unit is None:
            spacing = math.log10(1 + 1 / max(1, value.numerator * value.denominator))
            return cls(given, False, size, (size - _SLACK, size + _SLACK), None, spacing)
        low, high, top = (_size(value + unit * halves / 2) for halves in (-1, 1, 2))
        rounded, cut = (low - _SLACK, high + _SLACK), (high, top - _SLACK)
        return cls(given, signed < 0, size, rounded, cut, high - low, percentage)


def _size(value: Fraction) -> float:
    return math.log10(value.numerator) - math.log10(value.denominator) if value > 0 else -math.inf
