"""What every feature's result is."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from smoothlab import Model
from smoothlab.output import Column, Table, json_line, write_table
from smoothlab_tui.reports import figures


class Report(NamedTuple):
    title: str
    table: Table
    summary: Sequence[str] = ()  # Lines that people read above the table.
    notes: Sequence[str] = ()  # Remarks that are no part of the result.
    row_notes: Sequence[tuple[str, list[str]]] = ()  # Remarks on rows, by the rows' names.
    data: Callable[[], Any] | None = None  # For JSON, if that is more than the table's records.

    def written(self, style: str, heading: Callable[[str], str] = str) -> str:
        if style == "json" and self.data:
            return json_line(self.data())
        table = write_table(self.table, style, heading)
        if style == "text" and self.summary:
            return f"{write_table(Table(Column(None, '', self.summary)), style)}\n{table}"
        return table


def figure(name: str, values: Sequence[float | None]) -> Column:
    """A column of numbers that people and programs know by one name."""
    return Column(name, name, values, figures.number)


def alike(name: str, values: Sequence[float | None]) -> Column:
    """The same, all written to as many places."""
    return Column(name, name, values, figures.number_column(values))


def bars(
    values: Sequence[float | None], cells: int, title: str = "", most: float | None = None
) -> Column:
    """A full bar stands for `most`, or else for the largest finite value."""
    most = most or max((value for value in values if value and value < math.inf), default=1)
    shares = [(value or 0) / most for value in values]
    return Column(None, title, shares, partial(figures.bar, width=cells), is_bar=True)


def capped_bars(values: Sequence[float | None], cells: int) -> Column:
    """To twice the median at most, so that a few huge values don't flatten all the others."""
    finite = sorted(value for value in values if value and value < math.inf) or [1]
    column = bars(values, cells, most=min(finite[-1], 2 * finite[len(finite) // 2]))
    return column._replace(format=partial(figures.open_bar, width=cells))


def letter(model: Model) -> str:
    """P for a probability, and S for a mere score."""
    return "P" if model.method.normalised else "S"
