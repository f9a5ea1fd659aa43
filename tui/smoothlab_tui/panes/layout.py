"""A report's table, fitted to a pane. Only the rows in sight are made."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from smoothlab.output import Lazy, Table
from smoothlab_tui.panes.content import Content, Room
from smoothlab_tui.panes.lines import Line, Span, fit, widest, width_of
from smoothlab_tui.reports.figures import bar
from smoothlab_tui.reports.report import Report

_MEASURED = 40  # Rows on each side of the current one, whose cells decide a column's width.
_WIDEST = 24


class Look(NamedTuple):
    """What a pane adds to a column. One with no `width` is as wide as its cells."""

    width: int = 0
    role: str | Callable[[int], str] = ""  # Of every cell, or by its row.
    most: int = 0  # It widens to this for long cells.
    stretch: bool = False  # It takes what room is left, as a bar always does.
    spare: int = 0  # Where there is no room, the highest goes first. 0 always stays.
    keep_end: bool = False
    title: str | None = None  # In place of its own.
    command: str = ""  # What a click on its title runs.
    hidden: bool = False


class Layout:
    """`looks` go with the table's columns for people, in order."""

    def __init__(
        self, table: Table, width: int, looks: Sequence[Look], near: int = 0, gap: int = 1
    ) -> None:
        rows = range(len(table))[max(0, near - _MEASURED) : near + _MEASURED]
        kept = []
        for column, look in zip_longest(table.for_people, looks[: len(table.for_people)]):
            if (look := look or Look()).hidden:
                continue
            title = (column.title if look.title is None else look.title) or ""
            values, size = column.listed(), max(look.width, 4 if column.is_bar else 1)
            if look.most or not (look.width or column.is_bar):
                cells = [title, *(column.shown(values[at]) for at in rows)]
                size = widest(cells, size, look.most or _WIDEST)
            stretch = look.stretch or column.is_bar
            kept.append((column, values, look._replace(width=size, title=title, stretch=stretch)))

        def left_over() -> int:
            return width + gap - sum(look.width + gap for _, _, look in kept)

        while left_over() < 0 and any(look.spare for _, _, look in kept):
            del kept[max(range(len(kept)), key=lambda at: kept[at][2].spare)]
        extra = left_over() // max(1, sum(look.stretch for _, _, look in kept))
        self._width, self._columns, self.head = width, [], Line()
        for column, values, look in kept:
            size = max(1, look.width + extra) if look.stretch else look.width
            before = " " * gap if self.head else ""
            self._columns.append((column, values, look, size, before))
            title = fit(look.title or "", size, column.to_the_right)
            self.head.append(Span(before + title, "head", look.command))

    def row(self, at: int, excuse: str = "") -> Line:
        """An `excuse` takes the place of all but the first cell."""
        if excuse:
            column, values, _, size, _ = self._columns[0]
            name, room = column.shown(values[at]), self._width - 1 - width_of(excuse)
            size = min(size, room) if room >= width_of(name) else size
            return [Span(fit(name, size)), Span(f" {excuse}", "dim")]
        line = []
        for column, values, look, size, before in self._columns:
            role = look.role if isinstance(look.role, str) else look.role(at)
            if column.is_bar:
                line.append(Span(before + bar(values[at], size), role or "bar"))
            else:
                text = fit(column.shown(values[at]), size, column.to_the_right, look.keep_end)
                line.append(Span(before + text, role))
        return line


def laid_out(
    report: Report,
    room: Room,
    /,
    *looks: Look,
    above: Sequence[Line] = (),
    headed: bool = True,
    excuses: Sequence[str] = (),
    **more: Any,
) -> Content:
    """`more` is the rest of the `Content`: its current row, the rows' command, a note."""
    layout = Layout(report.table, room.width, looks, more.get("current") or 0)
    rows = Lazy(len(report.table), lambda at: layout.row(at, excuses[at] if excuses else ""))
    head = [*above, layout.head] if headed else above
    defaults: dict[str, Any] = {"title": report.title, "report": lambda: report}
    return Content(rows=rows, head=head, **defaults | more)
