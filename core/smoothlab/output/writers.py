"""A table as aligned text, CSV, JSON, Markdown or LaTeX. It may come a block of rows at a time."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from smoothlab.errors import one_of
from smoothlab.output.escaping import csv_cell, inert, latex, markdown
from smoothlab.output.table import Cells, Column, Table
from smoothlab.output.width import display_width

IN_FULL = "%.12g"  # For programs: all the digits that sums of logarithms leave exact.

_NEEDS_QUOTES = re.compile('[,"\r\n]')
_READABLE_JSON = json.JSONEncoder(ensure_ascii=False)

Restyle = Callable[[str], str]


def write_table(table: Table, style: str, heading: Restyle = str) -> str:
    """`heading` restyles the line of titles in text."""
    if style == "json":
        return json_line(table.records())
    text = "".join(streamed([table], style, heading))
    return "\n".join(line.rstrip(" ") for line in text.split("\n")) if style == "text" else text


def aligned(table: Table) -> list[str]:
    """Its lines as text. It has no line of titles if they are all empty."""
    return write_table(table, "text").split("\n")[:-1]


def streamed(blocks: Iterable[Table], style: str, heading: Restyle = str) -> Iterator[str]:
    """A piece of output for each block, as it comes. The blocks have the same columns."""
    writers = {"csv": _csv, "markdown": _markdown, "latex": _latex}
    if one_of("table format", style, ["text", *writers]) == "text":
        return _text(blocks, heading)
    return writers[style](blocks)


def as_json(value: Any) -> str:
    """Any script stays readable, unless the text holds something that could steer a terminal."""
    text = _READABLE_JSON.encode(value)
    return text if text.isprintable() else json.dumps(value)


def json_line(data: Any) -> str:
    """With floats cut to the digits that mean something, and null for what JSON has no word for."""
    return as_json(_finite(data)) + "\n"


def _finite(data: Any) -> Any:
    if isinstance(data, float):
        return float(IN_FULL % data) if math.isfinite(data) else None
    if isinstance(data, dict):
        return {name: _finite(value) for name, value in data.items()}
    return [_finite(value) for value in data] if isinstance(data, list | tuple) else data


def _shown(column: Column, escape: Restyle) -> Cells:
    """The cells for people. Only text is escaped."""
    values = column.values
    if isinstance(values, np.ndarray):
        return Cells.of_figures(values, column.format or IN_FULL)
    if isinstance(values, Cells):
        return values.each(escape)
    cells = Cells.of(list(map(column.shown, values)))
    return cells if column.format else cells.each(escape)


def _joined(columns: Sequence[Cells], separator: str, end: str = "\n") -> str:
    endings = [separator] * (len(columns) - 1) + [end]
    ended = [
        Cells([text + ending for text in texts], places)
        for (texts, places), ending in zip(columns, endings, strict=True)
    ]
    return "".join(Cells.interleaved(ended))


def _text(blocks: Iterable[Table], heading: Restyle) -> Iterator[str]:
    """A column widens when a later block needs it to."""
    widths: list[int] = []

    def padded(at: int, cells: Cells) -> Cells:
        right = columns[at].to_the_right
        if at == len(columns) - 1 and not right:
            return cells
        is_plain = "".join(cells.texts).isascii()
        sizes = list(map(len if is_plain else display_width, cells.texts))
        width = widths[at] = max([widths[at], *sizes])
        spare = (width + len(text) - size for text, size in zip(cells.texts, sizes, strict=True))
        pad, lengths = str.rjust if right else str.ljust, repeat(width) if is_plain else spare
        return Cells(list(map(pad, cells.texts, lengths, strict=False)), cells.places)

    for number, block in enumerate(blocks):
        columns = block.for_people
        titles = [inert(column.title or "") for column in columns]
        widths = widths or list(map(display_width, titles))
        body = _joined([padded(at, _shown(c, inert)) for at, c in enumerate(columns)], "  ")
        if number == 0 and any(titles):
            line = _joined([padded(at, Cells.of([title])) for at, title in enumerate(titles)], "  ")
            body = heading(line.rstrip()) + "\n" + body
        yield body


def _csv_field(value: Any) -> str:
    if isinstance(value, str):
        text = csv_cell(value)
        return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
    return "" if value is None else f"{value:d}" if isinstance(value, int) else IN_FULL % value


def _csv(blocks: Iterable[Table]) -> Iterator[str]:
    def fields(column: Column) -> Cells:
        if isinstance(values := column.values, np.ndarray):
            return Cells.of_figures(values, IN_FULL)
        return (values if isinstance(values, Cells) else Cells.of(column.listed())).each(_csv_field)

    for number, block in enumerate(blocks):
        columns = block.for_programs
        header = "" if number else ",".join(_csv_field(column.name) for column in columns) + "\n"
        yield header + _joined(list(map(fields, columns)), ",")


def _markdown(blocks: Iterable[Table]) -> Iterator[str]:
    for number, block in enumerate(blocks):
        columns = [column for column in block.for_people if not column.is_bar]
        titles = " | ".join(markdown(column.title or "") for column in columns)
        rule = " | ".join("---:" if column.to_the_right else "---" for column in columns)
        first, *others = (_shown(column, markdown) for column in columns)
        body = _joined([first.each("| ".__add__), *others], " | ", " |\n")
        yield body if number else f"| {titles} |\n| {rule} |\n{body}"


def _latex(blocks: Iterable[Table]) -> Iterator[str]:
    columns: list[Column] = []
    for number, block in enumerate(blocks):
        columns = [column for column in block.for_people if not column.is_bar]
        if number == 0:
            layout = "".join("r" if column.to_the_right else "l" for column in columns)
            titles = " & ".join(latex(column.title or "") for column in columns)
            yield f"\\begin{{tabular}}{{{layout}}}\n\\hline\n{titles} \\\\\n\\hline\n"
        yield _joined([_shown(column, str).each(latex) for column in columns], " & ", " \\\\\n")
    if columns:
        yield "\\hline\n\\end{tabular}\n"
