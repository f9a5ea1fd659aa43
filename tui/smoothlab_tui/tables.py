"""Tables that the screen and the shell share, and their export."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from smoothlab import escaping
from smoothlab.comparison import Compared
from smoothlab.errors import one_of
from smoothlab.exploration import Grid, Ngram, Overview
from smoothlab.generation import Candidate
from smoothlab_tui import figures

Cell = str | int | float | None  # None: the figure doesn't apply.
Row = Sequence[Cell]

STYLES = ("csv", "markdown", "latex")
GRIDS = ("counts", "probabilities", "reconstituted")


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
    return [any(isinstance(row[at], int | float) for row in rows) for at in range(width)]


def csv_field(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else f"{cell:.{figures.DATA_DIGITS}g}"
    text = escaping.csv_cell(cell)
    return '"' + text.replace('"', '""') + '"' if any(c in text for c in ',"\r\n') else text


def export(table: Table, style: str) -> str:
    writers = {"csv": _csv, "markdown": _markdown, "latex": _latex}
    lines = writers[one_of("table format", style, STYLES)](table.columns, list(table.rows))
    return "".join(f"{line}\n" for line in lines)


def _csv(columns: Sequence[str], rows: Sequence[Row]) -> Iterator[str]:
    return (",".join(map(csv_field, row)) for row in (columns, *rows))


def _markdown(columns: Sequence[str], rows: Sequence[Row]) -> Iterator[str]:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    yield line(map(escaping.markdown, columns))
    yield line("---:" if right else "---" for right in numeric_columns(len(columns), rows))
    for row in rows:
        yield line(shown(cell, escaping.markdown) for cell in row)


def _latex(columns: Sequence[str], rows: Sequence[Row]) -> Iterator[str]:
    def line(row: Row) -> str:
        # The empty group keeps a row's first [ or * from being read as part of the \\ before it.
        text = " & ".join(shown(cell, escaping.latex) for cell in row)
        return "{}" * text.startswith(("[", "*")) + text + r" \\"

    alignment = "".join("r" if right else "l" for right in numeric_columns(len(columns), rows))
    yield from (rf"\begin{{tabular}}{{{alignment}}}", r"\hline", line(columns), r"\hline")
    yield from map(line, rows)
    yield from (r"\hline", r"\end{tabular}")
