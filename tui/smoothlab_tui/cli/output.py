"""The choice of output format, and writing tables and JSON in it."""

import sys
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter

from smoothlab import SettingError, output
from smoothlab_tui.cli import console
from smoothlab_tui.reports.report import Report

OUTPUT = Group("Output", sort_key=0)
FORMAT = Parameter(group=OUTPUT, help="Default: text.")
Json = Annotated[bool, Parameter(group=OUTPUT, help="Results for programs.")]


def chosen_format(named: str | None, **flags: bool) -> str:
    chosen = {name for name, given in flags.items() if given} | ({named} if named else set())
    if len(chosen) > 1:
        raise SettingError(f"The output can't be both {' and '.join(sorted(chosen))}. Choose one.")
    return chosen.pop() if chosen else "text"


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Output:
    format: Annotated[Literal["text", "json", "csv", "markdown", "latex"] | None, FORMAT] = None
    json: Json = False
    csv: Annotated[bool, Parameter(group=OUTPUT, help="Short for --format csv.")] = False

    def __post_init__(self) -> None:
        _ = self.style  # Fails before any work.

    @property
    def style(self) -> str:
        return chosen_format(self.format, json=self.json, csv=self.csv)

    def show(self, report: Report) -> None:
        console.note(*report.notes)
        console.write(report.written(self.style, bold))


READABLE = Output()


def bold(text: str) -> str:
    return console.styled(text, console.BOLD, sys.stdout)


def write_json(data: Any) -> None:
    console.write(output.json_line(data))


def write_table(table: output.Table) -> None:
    console.write(output.write_table(table, "text", bold))
