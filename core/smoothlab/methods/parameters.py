"""A method's parameters, as data: for parsing, help, the screen's dial and the tuner."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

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
    tuned: bool = True  # False for a choice that is the user's alone.
    bulky: bool = False  # A table that only tuning sets, too large to show or to save as text.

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
        except ValueError, ZeroDivisionError, OverflowError:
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


class Parameterised:
    """What has parameters: the class says which, and an instance has their values."""

    name: str = ""
    parameters: ClassVar[tuple[Parameter, ...]] = ()

    def __init__(self, order: int, given: Mapping[str, Value]) -> None:
        """`given` has been through `parse`."""
        self.order, self.given = order, dict(given)
        self.values: dict[str, Any] = {p.name: p.default for p in self.parameters} | self.given

    @classmethod
    def parameter(cls, name: str) -> Parameter:
        if not cls.parameters:
            raise SettingError(f"{cls.name} has no parameters. Leave out {name!r}.")
        by_name = {p.name: p for p in cls.parameters}
        aliases = {p.alias: p for p in cls.parameters if p.alias}
        return aliases.get(name) or by_name[one_of(f"parameter of {cls.name}", name, by_name)]

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> dict[str, Value]:
        named = ((cls.parameter(name), value) for name, value in given.items() if value is not None)
        return {parameter.name: parameter.parse(value) for parameter, value in named}

    @classmethod
    def dial(cls) -> Parameter | None:
        """The parameter that one key turns."""
        return next((parameter for parameter in cls.parameters if parameter.steps), None)

    def setting(self, name: str) -> float:
        """One number for a parameter: a table's first at the top order."""
        if self.parameter(name).table:
            return self.row(name, self.levels)[0]
        return float(self.values[name])

    @property
    def levels(self) -> int:
        """How many rows a parameter's table can have."""
        return self.order

    def row(self, name: str, order: int) -> tuple[float, ...]:
        """A table's row for this order."""
        table: Table = self.values[name]
        return table[min(order, len(table)) - 1]


def _is_list(given: Any) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str)


def written(value: Value, digits: int | None = None) -> str:
    """The value as it would be typed; in full unless `digits` is given."""
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return ";".join(",".join(written(number, digits) for number in row) for row in value)
    return f"{value:.{digits}g}" if digits else repr(float(value)).removesuffix(".0")
