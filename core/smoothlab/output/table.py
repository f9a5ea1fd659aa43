"""A result as columns. Millions of rows are written a column at a time, and a few drawn alone."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from smoothlab.support.arrays import Array, Ints

Format = str | Callable[[Any], str]  # A pattern such as "%.2f" is the faster on an array.


class Cells(NamedTuple):
    """A column of text in which each different cell is formatted, escaped and padded once."""

    texts: Sequence[str]
    places: Ints  # Which of the texts each row has.

    @classmethod
    def of(cls, texts: Sequence[str]) -> Cells:
        return cls(texts, np.arange(len(texts)))

    @classmethod
    def of_figures(cls, values: Array, format: Format) -> Cells:
        if values.dtype == bool:
            distinct, places = np.array([False, True]), values.astype(int)
        else:
            distinct, places = np.unique(_rounded(values, format), return_inverse=True)
        if not isinstance(format, str):
            return cls(list(map(format, distinct.tolist())), places)
        texts = (format + "\n") * len(distinct) % tuple(distinct.tolist())
        return cls(texts.split("\n")[:-1], places)

    @staticmethod
    def interleaved(columns: Sequence[Cells]) -> list[str]:
        """Every cell, row by row."""
        starts = np.cumsum([0, *(len(column.texts) for column in columns)])
        texts = np.array([text for column in columns for text in column.texts], object)
        places = np.stack([column.places for column in columns], axis=1) + starts[:-1]
        cells: list[str] = texts.take(places.ravel()).tolist()
        return cells

    def each(self, change: Callable[[str], str]) -> Cells:
        return Cells(list(map(change, self.texts)), self.places)

    def rows(self) -> list[str]:
        return Cells.interleaved([self])


def _rounded(values: Array, format: Format) -> Array:
    """Fewer different values, which a pattern such as "%.2f" shows just as it does these."""
    fixed = re.fullmatch(r"%\.(\d)f", format) if isinstance(format, str) else None
    if not fixed or values.dtype != np.float64:
        return values
    scale = 10.0 ** int(fixed[1])
    scaled = np.where(abs(values) < 1e3, values, 0) * scale
    nearest = np.rint(scaled)
    # A tie is left for the pattern to settle, and a zero keeps its sign.
    return np.where((abs(scaled - nearest) < 0.49) & (nearest != 0), nearest / scale, values)


class Column(NamedTuple):
    name: str | None  # For programs. None if the column is only for people.
    title: str | None  # For people. None if it is only for programs.
    values: Sequence[Any] | Array | Cells  # None where a figure doesn't apply.
    format: Format | None = None  # Of a figure, for people. Text has none.
    absent: str = "-"  # What people read for None.
    is_bar: bool = False  # Its values are shares of its width. Only a terminal shows it.
    is_flush_right: bool = False  # Of text. Figures always are.

    @property
    def to_the_right(self) -> bool:
        return self.is_flush_right or (self.format is not None and not self.is_bar)

    def listed(self) -> Sequence[Any]:
        """Its values, as Python's own."""
        if isinstance(self.values, Cells):
            return self.values.rows()
        return self.values.tolist() if isinstance(self.values, np.ndarray) else self.values

    def shown(self, value: Any) -> str:
        """One of its values as people read it, not yet escaped."""
        if value is None:
            return self.absent
        if self.format is None:
            return str(value)
        return self.format % value if isinstance(self.format, str) else self.format(value)


class Table:
    def __init__(self, *columns: Column) -> None:
        self.columns = columns
        self.for_people = [column for column in columns if column.title is not None]
        self.for_programs = [column for column in columns if column.name is not None]

    def __len__(self) -> int:
        values = self.columns[0].values
        return len(values.places if isinstance(values, Cells) else values)

    def __getitem__(self, name: str) -> Sequence[Any]:
        return {column.name: column for column in self.for_programs}[name].listed()

    def records(self) -> list[dict[str | None, Any]]:
        names = [column.name for column in self.for_programs]
        rows = zip(*map(Column.listed, self.for_programs), strict=True)
        return [dict(zip(names, row, strict=True)) for row in rows]
