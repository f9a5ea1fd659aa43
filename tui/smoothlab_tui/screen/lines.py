"""The base of every pane: it holds finished lines, and repaints only those that changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.messages import Update
from textual.strip import Strip
from textual.widget import Widget

from smoothlab_tui.panes.lines import Line, Span, width_of
from smoothlab_tui.screen.role_styles import RoleStyles


class Row(NamedTuple):
    """A line between two edges. The line alone takes the background."""

    line: Line
    background: str = ""
    left: Span = Span("")
    right: Span = Span("")


@dataclass
class Chosen(Message):
    """A click on something that runs a command."""

    command: str


class Resized(Message):
    """A widget needs its lines again, for its new size."""

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, Resized)


class Lines(Widget):
    ALLOW_SELECT = False

    def __init__(self, role_styles: RoleStyles, id: str) -> None:
        super().__init__(id=id)
        self._role_styles = role_styles
        self._rows: Sequence[Row] = ()
        self._strips: dict[int, Strip] = {}
        self.cells = Size()  # Its size, which Textual is slow to look up.

    def put(self, rows: Sequence[Row]) -> None:
        changed = [y for y, (old, new) in enumerate(zip_longest(self._rows, rows)) if old != new]
        self._rows = rows
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            self.refresh(*(Region(0, y, self.cells.width, 1) for y in changed))
            if self.is_running and self.cells:
                # Left until this widget is idle, the news would miss the frame that echoes the key.
                self.screen.post_message(Update(self))

    def recolour(self) -> None:
        self._strips = {}
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """The strips are complete, so they go round Textual's borders, padding and caches."""
        strips = [self.render_line(y) for y in crop.line_range]
        if crop.column_span == (0, self.cells.width):
            return strips
        plain = self._role_styles.style("")
        return [strip.crop_extend(crop.x, crop.right, plain) for strip in strips]

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            self._strips[y] = self._strip(y)
        return self._strips[y]

    def _strip(self, y: int) -> Strip:
        width, role_styles = self.cells.width, self._role_styles
        line, background, left, right = self._rows[y] if y < len(self._rows) else Row([])
        inner = width - len(left.text) - len(right.text)
        if inner < 0:
            return Strip.blank(width, role_styles.style(""))
        middle = role_styles.segments(line, inner, background)
        return Strip([*role_styles.edge(left), *middle, *role_styles.edge(right)], width)

    def command_at(self, x: int, y: int) -> str:
        if y >= len(self._rows):
            return ""
        x -= len(self._rows[y].left.text)
        for span in self._rows[y].line if x >= 0 else ():
            if (x := x - width_of(span.text)) < 0:
                return span.command
        return ""

    def on_click(self, event: events.Click) -> None:
        if command := self.command_at(event.x, event.y):
            self.post_message(Chosen(command))

    def on_resize(self) -> None:
        if self.cells != self.outer_size:
            self.cells = self.outer_size
            self.recolour()
            self.post_message(Resized())
