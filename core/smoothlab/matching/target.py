"""The number that the user brings, and how closely it has to be met."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from smoothlab.errors import SettingError

_SLACK = 1e-11  # In log10: for the rounding of floats.
_LONGEST = 400
_DIGITS = r"(?:\d+\.?\d*|\.\d+)"
_DECIMAL = re.compile(rf"([-+]?)({_DIGITS}(?:e[-+]?\d{{1,5}})?)(%?)", re.ASCII)
_RATIO = rf"(?:{_DIGITS}(?:/{_DIGITS})?)"
_PRODUCT = re.compile(rf"{_RATIO}(?:\*{_RATIO})*", re.ASCII)
_SPELLINGS = (
    (r"(?<![\d.])\s+|\s+(?![\d.])", ""),
    ("[−–]", "-"),
    ("[×x·]", "*"),
    (r"\*10(?:\^|\*\*)[({]?([-+]?\d+)[)}]?", r"e\1"),
    (r"^(-?0),", r"\1."),
    (r"\(([\d./]+)\)(?=\*|$)", r"\1"),
)


class Target(NamedTuple):
    """Sizes are log10 of the absolute value, so that 1e-400 is a number like any other."""

    text: str
    negative: bool
    size: float
    rounded: tuple[float, float]  # The sizes that round to it.
    cut: tuple[float, float] | None  # Those that give it if cut off. None for an exact number.
    percentage: bool = False

    @property
    def exact(self) -> bool:
        return self.cut is None

    @classmethod
    def parse(cls, number: str) -> "Target":
        given = str(number).strip()
        text = _plain(given) if len(given) <= _LONGEST else ""
        if found := _DECIMAL.fullmatch(text):
            sign, digits, percent = found.groups()
            if digits != "0":
                value = Decimal(digits).scaleb(-2 * bool(percent))
                return cls._rounded(given, sign == "-", value, bool(percent))
        if _PRODUCT.fullmatch(text):
            ratios = [list(map(Fraction, f"{ratio}/1".split("/"))) for ratio in text.split("*")]
            if all(ratio[1] for ratio in ratios):
                product = Fraction(math.prod(ratio[0] / ratio[1] for ratio in ratios))
                size = _size(product.numerator) - _size(product.denominator)
                return cls(given, False, size, (size - _SLACK, size + _SLACK), None)
        raise SettingError(
            f"Can't read {given[:40]!r} as a number. Give a fraction or a decimal with a point, "
            "such as 1/1800, 0.00056, 5.6e-4, 0.056% or -3.26."
        )

    @classmethod
    def _rounded(cls, given: str, negative: bool, value: Decimal, percentage: bool) -> "Target":
        unit = Decimal(1).scaleb(int(value.as_tuple().exponent))
        low, high, top = (_size(value + unit * Decimal(step)) for step in ("-0.5", "0.5", "1"))
        rounded, cut = (low - _SLACK, high + _SLACK), (high, top - _SLACK)
        return cls(given, negative, _size(value), rounded, cut, percentage)


def _plain(text: str) -> str:
    """Without the many ways to write one number. A comma that could be either is left in."""
    text = text.lower()
    for spelling, plain in _SPELLINGS:
        text = re.sub(spelling, plain, text)
    return re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text) if "/" in text or "." in text else text


def _size(value: Decimal | int) -> float:
    return float(Decimal(value).log10()) if value > 0 else -math.inf
