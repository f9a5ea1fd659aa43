"""The choice of output format, and writing tables and JSON in it."""

import json
import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter

from smoothlab import SettingError
from smoothlab.escaping import inert
from smoothlab_tui import figures, tables
from smoothlab_tui.cli import console

OUTPUT = Group("Output", sort_key=0)

Json = Annotated[bool, Parameter(group=OUTPUT, help="Results for programs.")]


def chosen_format(named: str | None, **flags: bool) -> str:
    chosen = {name for name, given in flags.items() if given} | ({named} if named else set())
    if len(chosen) > 1:
        raise SettingError(f"The output can't be both {' and '.join(sorted(chosen))}. Choose one.")
    return chosen.pop() if chosen else "text"


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Output:
    format: Annotated[
        Literal["text", "json", "csv", "markdown", "latex"] | None,
        Parameter(group=OUTPUT, help="Default: text."),
    ] = None
    json: Json = False
    csv: Annotated[bool, Parameter(group=OUTPUT, help="Short for --format csv.")] = False

    def __post_init__(self) -> None:
        _ = self.style  # Fails before any work.

    @property
    def style(self) -> str:
        return chosen_format(self.format, json=self.json, csv=self.csv)

    def show(self, table: tables.Table, data: Any) -> None:
        """`data` is the same result for JSON."""
        if self.style == "json":
            write_json(data)
        elif self.style == "text":
            write_table(table)
        else:
            console.write(tables.export(table, self.style))


READABLE = Output()


def as_json(value: Any) -> str:
    """Any script stays readable, unless the text holds something that could steer a terminal."""
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else json.dumps(value)


def write_json(data: Any) -> None:
    console.write(as_json(finite(data)) + "\n")


def finite(data: Any) -> Any:
    """With floats cut to the digits that mean something, and null for what JSON has no word for."""
    if isinstance(data, float):
        return float(figures.in_full(data)) if math.isfinite(data) else None
    if isinstance(data, dict):
        return {name: finite(value) for name, value in data.items()}
    return [finite(value) for value in data] if isinstance(data, list | tuple) else data


def write_table(table: tables.Table) -> None:
    rows = list(table.rows)
    layout = Layout(table.columns, tables.numeric_columns(len(table.columns), rows))
    cells = [[tables.shown(row[at]) for row in rows] for at in range(len(table.columns))]
    console.write(layout.lines(cells))


class Layout:
    """Aligns a table that may come a block of rows at a time. A column widens when it has to."""

    def __init__(self, titles: Sequence[str], to_the_right: Sequence[bool]) -> None:
        self._titles, self._to_the_right = list(map(inert, titles)), to_the_right
        self._widths = [0] * len(titles)
        self._headed = False

    def lines(self, columns: Sequence[list[str]]) -> str:
        """The rows, under the titles if they are the first. The cells are inert already."""
        heading, self._headed = not self._headed, True
        if heading:
            columns = [[title, *cells] for title, cells in zip(self._titles, columns, strict=True)]
        padded = (self._padded(at, cells) for at, cells in enumerate(columns))
        lines = list(map(str.rstrip, map("  ".join, zip(*padded, strict=True))))
        if heading:
            lines[0] = console.styled(lines[0], console.BOLD, sys.stdout)
        return "\n".join([*lines, ""])

    def _padded(self, at: int, cells: list[str]) -> list[str]:
        right = self._to_the_right[at]
        if at == len(self._titles) - 1 and not right:
            return cells
        widths = {cell: _cells_wide(cell) for cell in set(cells)}
        width = self._widths[at] = max([self._widths[at], *widths.values()])
        pad = str.rjust if right else str.ljust
        padded = {cell: pad(cell, width + len(cell) - wide) for cell, wide in widths.items()}
        return list(map(padded.__getitem__, cells))


def _cells_wide(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
