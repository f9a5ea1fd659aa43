"""A method's parameters, as data: for parsing, help, the screen's dial and the tuner."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from smoothlab.errors import SettingError, one_of

Table = tuple[tuple[float, ...], ...]  # A row for each order, from unigrams up. The last repeats.
Value = float | str | Table


@dataclass(frozen=True)
class Parameter:
    """A number, a word from `choices`, or a table, written `a,b,c` with `;` between orders."""

    name: str
    help: str
    default: Value | None = None  # None: it comes from the counts, or is not used.
    interval: str = "[0, inf)"  # Of each number.
    steps: tuple[float, ...] = ()  # Where the screen's dial stops, and what a plot tries.
    choices: tuple[str, ...] = ()
    whole: bool = False
    table: bool = False
    alias: str = ""
    displaces: tuple[str, ...] = ()  # Parameters that the dial resets when it turns this one.

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self.interval[1:-1].split(",")
        return float(low), float(high)

    @property
    def allowed(self) -> str:
        if self.choices:
            return " or ".join(self.choices)
        low, high = self.bounds
        kind = "numbers" if self.table else "a whole number" if self.whole else "a number"
        above = f"at least {low:g}" if self.interval[0] == "[" else f"above {low:g}"
        below = f"at most {high:g}" if self.interval[-1] == "]" else f"below {high:g}"
        return f"{kind} {above}" + (f" and {below}" if high < math.inf else "")

    def parse(self, given: Any) -> Value:
        """Check what was typed, or passed from Python."""
        if self.choices:
            return one_of(self.name, given, self.choices)
        if not self.table:
            return self._number(given)
        if isinstance(given, str):
            given = [row.split(",") for row in given.split(";")]
        rows = list(given) if _is_list(given) else [given]
        rows = rows if any(map(_is_list, rows)) else [rows]
        table = tuple(tuple(map(self._number, row if _is_list(row) else [row])) for row in rows)
        if not all(table):
            raise SettingError(f"{self.name} is empty. Give {self.allowed}.")
        return table

    def _number(self, given: Any) -> float:
        try:
            text = str(given)
            number = float(Fraction(text) if "/" in text and "e" not in text.lower() else text)
        except (ValueError, ZeroDivisionError, OverflowError):
            number = math.nan
        low, high = self.bounds
        above = number >= low if self.interval[0] == "[" else number > low
        below = number <= high if self.interval[-1] == "]" else number < high
        if not (above and below) or (self.whole and not number.is_integer()):
            raise SettingError(f"{self.name}={given} is out of range. Give {self.allowed}.")
        return number

    def stepped(self, current: float, direction: int) -> float:
        """The next stop of the dial, up (1) or down (-1)."""
        beyond = [step for step in self.steps if (step - current) * direction > 1e-12]
        return beyond[0 if direction > 0 else -1] if beyond else current


def _is_list(given: Any) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str)


def written(value: Value, digits: int | None = None) -> str:
    """The value as it would be typed; in full unless `digits` is given."""
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return ";".join(",".join(written(number, digits) for number in row) for row in value)
    return f"{value:.{digits}g}" if digits else repr(float(value)).removesuffix(".0")
