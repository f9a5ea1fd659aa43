"""Columns of text in which each different cell is formatted, escaped and padded only once."""

import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from smoothlab.output.escaping import inert
from smoothlab.support.arrays import Array, Ints
from smoothlab_tui.cli import console


class Cells(NamedTuple):
    texts: Sequence[str]
    places: Ints  # Which of the texts each row has.

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Cells":
        return cls(texts, np.arange(len(texts)))

    @classmethod
    def of_figures(cls, values: Array, pattern: str) -> "Cells":
        distinct, places = np.unique(values, return_inverse=True)
        texts = (pattern + "\n") * len(distinct) % tuple(distinct.tolist())
        return cls(texts.split("\n")[:-1], places)

    def each(self, change: Callable[[str], str]) -> "Cells":
        return Cells(list(map(change, self.texts)), self.places)

    def followed_by(self, ending: str) -> "Cells":
        return Cells([text + ending for text in self.texts], self.places)

    def rows(self) -> list[str]:
        return interleaved([self])


def interleaved(columns: Sequence[Cells]) -> list[str]:
    """Every cell, row by row."""
    starts = np.cumsum([0, *(len(column.texts) for column in columns)])
    texts = np.array([text for column in columns for text in column.texts], object)
    places = np.stack([column.places for column in columns], axis=1) + starts[:-1]
    cells: list[str] = texts.take(places.ravel()).tolist()
    return cells


def joined(columns: Sequence[Cells], separator: str) -> str:
    """A line for each row."""
    endings = [separator] * (len(columns) - 1) + ["\n"]
    return "".join(interleaved(list(map(Cells.followed_by, columns, endings))))


class Layout:
    """Aligns a table that may come a block of rows at a time. A column widens when it has to."""

    def __init__(self, titles: Sequence[str], to_the_right: Sequence[bool]) -> None:
        self._titles, self._to_the_right = list(map(inert, titles)), to_the_right
        self._widths = list(map(_width, self._titles))
        self._is_headed = False

    def lines(self, columns: Sequence[Cells]) -> str:
        """The rows, under the titles if they are the first. The cells are inert already."""
        body = joined([self._padded(at, cells) for at, cells in enumerate(columns)], "  ")
        if self._is_headed:
            return body
        self._is_headed = True
        titles = [self._padded(at, Cells.of([title])) for at, title in enumerate(self._titles)]
        return console.styled(joined(titles, "  ").rstrip(), console.BOLD, sys.stdout) + "\n" + body

    def _padded(self, at: int, cells: Cells) -> Cells:
        right = self._to_the_right[at]
        if at == len(self._titles) - 1 and not right:
            return cells
        is_plain = "".join(cells.texts).isascii()
        widths = list(map(len if is_plain else _width, cells.texts))
        width = self._widths[at] = max([self._widths[at], *widths])
        lengths = [width + len(text) - wide for text, wide in zip(cells.texts, widths, strict=True)]
        return Cells(
            list(map(str.rjust if right else str.ljust, cells.texts, lengths)), cells.places
        )


def _width(text: str) -> int:
    """In a terminal's cells."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
