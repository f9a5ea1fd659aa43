"""Tables that the screen and the shell share, and their export."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from smoothlab.comparison import Compared
from smoothlab.errors import one_of
from smoothlab.exploration import Grid, Ngram, Overview
from smoothlab.model.generation import Candidate
from smoothlab.output import escaping
from smoothlab_tui.reports import figures

Cell = str | int | float | None  # None: the figure doesn't apply.
Row = Sequence[Cell]

STYLES = ("csv", "markdown", "latex")
GRIDS = ("counts", "probabilities", "reconstituted")

_NEEDS_QUOTES = re.compile('[,"\r\n]')


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Row]


def ngram_table(ngrams: Iterable[Ngram]) -> Table:
    rows = [(" ".join(n.words), n.count, n.unsmoothed, n.smoothed) for n in ngrams]
    return Table(("n-gram", "count", "unsmoothed P", "smoothed P"), rows)


def grid_table(grid: Grid, kind: str) -> Table:
    """A row for each history and a column for each word. The corner names the figures."""
    cells = getattr(grid, one_of("grid", kind, GRIDS)).tolist()
    rows = [(" ".join(history), *row) for history, row in zip(grid.histories, cells, strict=True)]
    return Table((kind, *grid.words), rows)


def comparison_table(results: Iterable[Compared]) -> Table:
    rows = [
        (method, result.perplexity_known, result.perplexity, 100 * result.unknown_rate)
        if result
        else (method, None, None, None)
        for method, result, _ in results
    ]
    return Table(("method", "perplexity (known words)", "perplexity (all)", "unknown %"), rows)


def overview_table(overview: Overview) -> Table:
    return Table(("order", "n-grams", "singletons"), list(overview.orders))


def next_table(candidates: Iterable[Candidate]) -> Table:
    return Table(("token", "probability"), list(candidates))


def shown(cell: Cell, escape: Callable[[str], str] = escaping.inert) -> str:
    """A cell as a person reads it."""
    if cell is None:
        return "-"
    return escape(cell) if isinstance(cell, str) else figures.number(cell)


def numeric_columns(width: int, rows: Sequence[Row]) -> list[bool]:
    """Which columns hold figures, and so are aligned to the right."""
    return [not any(isinstance(row[at], str) for row in rows) for at in range(width)]


def csv_field(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else figures.in_full(cell)
    text = escaping.csv_cell(cell)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def export(table: Table, style: str) -> str:
    return "".join(exported_lines(table, style))


def exported_lines(table: Table, style: str) -> Iterator[str]:
    """The same a line at a time, for a table of any length. Its first rows decide the alignment."""
    writer = {"csv": _csv, "markdown": _markdown, "latex": _latex}[
        one_of("table format", style, STYLES)
    ]
    rows = iter(table.rows)
    first = list(islice(rows, 100))
    numeric = numeric_columns(len(table.columns), first)
    return (f"{line}\n" for line in writer(Table(table.columns, chain(first, rows)), numeric))


def _csv(table: Table, numeric: list[bool]) -> Iterator[str]:
    return (",".join(map(csv_field, row)) for row in chain([table.columns], table.rows))


def _markdown(table: Table, numeric: list[bool]) -> Iterator[str]:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    yield line(map(escaping.markdown, table.columns))
    yield line("---:" if right else "---" for right in numeric)
    for row in table.rows:
        yield line(shown(cell, escaping.markdown) for cell in row)


def _latex(table: Table, numeric: list[bool]) -> Iterator[str]:
    def line(row: Row) -> str:
        return " & ".join(shown(cell, escaping.latex) for cell in row) + r" \\"

    alignment = "".join("r" if right else "l" for right in numeric)
    yield from (rf"\begin{{tabular}}{{{alignment}}}", r"\hline", line(table.columns), r"\hline")
    yield from map(line, table.rows)
    yield from (r"\hline", r"\end{tabular}")
