"""The choice of output format, and writing tables and JSON in it."""

import json
import math
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter

from smoothlab import SettingError
from smoothlab_tui.cli import console
from smoothlab_tui.cli.cells import Cells, Layout
from smoothlab_tui.reports import figures, tables

OUTPUT = Group("Output", sort_key=0)
_READABLE_JSON = json.JSONEncoder(ensure_ascii=False)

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
    text = _READABLE_JSON.encode(value)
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
    cells = [Cells.of([tables.shown(row[at]) for row in rows]) for at in range(len(table.columns))]
    console.write("".join(f"{line.rstrip()}\n" for line in layout.lines(cells).split("\n")[:-1]))
