"""A report's table, fitted to a pane. Only the rows in sight are made."""

from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple, cast

from smoothlab.output import Column, Lazy, Table
from smoothlab_tui.panes.content import Content, Room
from smoothlab_tui.panes.lines import Line, Span, fit, widest, width_of
from smoothlab_tui.reports.report import Report

_MEASURED = 40  # Rows on each side of the current one, whose cells decide a column's width.
_WIDEST = 24
_LONGEST_BAR = 40


class Look(NamedTuple):
    """What a pane adds to a column. One with no `width` is as wide as its cells."""

    width: int = 0
    role: str | Callable[[int], str] = ""  # Of every cell, or by its row.
    most: int = 0  # It widens to this for long cells.
    stretch: bool = False  # It takes what it can use of the room left, as a bar always does.
    spare: int = 0  # Where there is no room, the highest goes first. 0 always stays.
    keep_end: bool = False
    title: str | None = None  # In place of its own.
    command: str = ""  # What a click on its title runs.
    hidden: bool = False


class _Placed:
    """A column in a pane. Its size starts as what these rows need."""

    def __init__(self, column: Column, look: Look, rows: range) -> None:
        self.column, self.look, self.values = column, look, column.listed()
        self.title = (column.title if look.title is None else look.title) or ""
        self.size, self.before, self._right = look.width or 1, "", column.to_the_right
        self._measured: dict[int, str] = {}
        has_figures = self._right and not isinstance(self.values, Lazy)  # Which must not be cut.
        if look.most or has_figures or not (look.width or column.is_bar):
            self._measured = {at: column.shown(self.values[at]) for at in rows}
            cells = self.title, *self._measured.values()
            self.size = widest(cells, self.size, look.most or max(_WIDEST, self.size))

    def stretch(self, extra: int) -> None:
        """No further than it has use for, so that figures stay beside their labels."""
        size = self.size + extra
        if self.column.is_bar:
            size = min(size, _LONGEST_BAR)
        elif extra > _WIDEST and not isinstance(self.values, Lazy):
            size = widest(map(self.column.shown, self.values), self.size, size)
        self.size = max(1, size)

    def fitted(self, text: str) -> str:
        return self.before + fit(text, self.size, self._right, self.look.keep_end)

    def cell(self, at: int) -> Span:
        role = self.look.role if isinstance(self.look.role, str) else self.look.role(at)
        if self.column.is_bar:
            bar = cast("Callable[..., str]", self.column.format)(self.values[at], width=self.size)
            return Span(self.before + bar, role or "bar")
        return Span(self.fitted(self._measured.get(at) or self.column.shown(self.values[at])), role)


class Layout:
    """`looks` go with the table's columns for people, in order."""

    def __init__(
        self, table: Table, width: int, looks: Sequence[Look], near: int = 0, gap: int = 1
    ) -> None:
        rows = range(len(table))[max(0, near - _MEASURED) : near + _MEASURED]
        pairs = zip(table.for_people, chain(looks, repeat(Look())), strict=False)
        kept = [_Placed(column, look, rows) for column, look in pairs if not look.hidden]
        extra = width + gap - sum(each.size + gap for each in kept)
        while extra < 0 and (spared := max(kept, key=lambda each: each.look.spare)).look.spare:
            kept.remove(spared)
            extra += spared.size + gap
        stretching = [each for each in kept if each.look.stretch or each.column.is_bar]
        for each in stretching:
            each.stretch(extra // len(stretching))
        for each in kept[1:]:
            each.before = " " * gap
        self._width, self._placed = width, kept
        self.head = [Span(each.fitted(each.title), "head", each.look.command) for each in kept]

    def row(self, at: int, excuse: str = "") -> Line:
        """An `excuse` takes the place of all but the first cell."""
        if not excuse:
            return [each.cell(at) for each in self._placed]
        first, room = self._placed[0], self._width - 1 - width_of(excuse)
        name = first.column.shown(first.values[at])
        size = min(first.size, room) if room >= width_of(name) else first.size
        return [Span(fit(name, size)), Span(f" {excuse}", "dim")]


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
