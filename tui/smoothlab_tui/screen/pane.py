"""A pane in a frame. It makes only the rows that are in sight, so it scrolls through millions."""

from textual import events

from smoothlab_tui.panes.content import Content, Room
from smoothlab_tui.panes.lines import Line, Span, cut, length
from smoothlab_tui.screen.lines import Chosen, Lines, Row
from smoothlab_tui.screen.role_styles import RoleStyles

_MARGINS = 4  # The frame, and a cell inside it, on each side.
_WHEEL_ROWS = 3
_PLACES = 8


def border(corners: str, label: Line, width: int, role: str, right: bool = False) -> Row:
    """The top or the bottom of a frame, with a label let into it."""
    label = [Span(" "), *cut(label, width - 6), Span(" ")] if label and width > 8 else []
    short, long = Span(corners[1], role), Span(corners[1] * (width - 3 - length(label)), role)
    line = [long, *label, short] if right else [short, *label, long]
    return Row(line, "", Span(corners[0], role), Span(corners[2], role))


class Pane(Lines):
    """While it is `active`, it has a cursor of its own and a heavier frame."""

    def __init__(self, role_styles: RoleStyles, id: str, tint: str = "frame") -> None:
        super().__init__(role_styles, id)
        self._tint = tint
        self.content = Content("")
        self._label: Line = []
        self.active = False
        self._top = self._cursor = 0
        self._places: list[tuple[int, int, int]] = []  # Where the cursor was in earlier lists.

    @property
    def room(self) -> Room:
        return Room(max(1, self.cells.width - _MARGINS), max(1, self.cells.height - 2))

    @property
    def _head(self) -> list[Line]:
        return list(self.content.head[: self.room.height - 1])

    @property
    def _page(self) -> int:
        return self.room.height - len(self._head)

    def show(self, content: Content, label: Line | None = None) -> None:
        """A `label` takes the place of the title."""
        self._label = label or [Span(content.title, "head")]
        before, self.content = self.content, content
        left, entered = (hash((each.subject, each.title)) for each in (before, content))
        if left != entered:
            if self._cursor and before.current is None:
                self._places = [*self._places[-_PLACES:], (left, self._top, self._cursor)]
            places = {shown: place for shown, *place in self._places}
            self._top, self._cursor = places.get(entered, (content.top, content.current or 0))
        if content.current is not None and (content.current != before.current or not self.active):
            self._cursor = content.current
            self._reveal()
        self._draw()

    def activate(self, active: bool) -> None:
        if active != self.active:
            self.active = active
            if self.content.current is not None:
                self._cursor = self.content.current
            elif not self._top <= self._cursor < self._top + self._page:
                self._cursor = self._top
            self._draw()

    def press(self, key: str) -> bool:
        """Move for an arrow or a page key, and say whether it was one."""
        count = len(self.content.rows)
        steps = {"up": -1, "down": 1, "pageup": -self._page, "pagedown": self._page}
        if (step := (steps | {"home": -count, "end": count}).get(key)) is None:
            return False
        if self.content.command:
            self._cursor = max(0, min(count - 1, self._cursor + step))
            self._reveal()
        else:
            self._top += step
        self._draw()
        return True

    @property
    def command(self) -> str:
        """What Enter runs."""
        return self._command_of(self._cursor) or self.content.keys.get("enter", "")

    def _command_of(self, row: int) -> str:
        content = self.content
        return content.command(row) if content.command and 0 <= row < len(content.rows) else ""

    def _reveal(self) -> None:
        self._top = max(min(self._top, self._cursor), self._cursor - self._page + 1)

    def _draw(self) -> None:
        content, head, page, width = self.content, self._head, self._page, self.cells.width
        count = 0 if content.chart else len(content.rows)
        self._top = max(0, min(self._top, count - page))
        role, frame = ("accent", "┏━┓┃┗━┛") if self.active else (self._tint, "╭─╮│╰─╯")
        side = Span(frame[3], role)
        edges = self._scrollbar(side, count, page)
        rows = [border(frame[:3], self._label, width, role)]
        rows += [Row([Span(" "), *line], "", side, side) for line in head]
        for at, edge in enumerate(edges, self._top):
            line = content.rows[at] if at < count else []
            current = at == content.current
            pointed = self.active and content.command is not None and at == self._cursor < count
            background = "cursor" if pointed else "marked" if current else ""
            mark = Span("▸" if current else "›" if pointed else " ", "accent")
            rows.append(Row([mark, *cut(line, width - _MARGINS)], background, side, edge))
        self.put([*rows, border(frame[4:], content.note, width, role, right=True)])

    def _scrollbar(self, side: Span, count: int, page: int) -> list[Span]:
        if count <= page:
            return [side] * page
        size = max(1, page * page // count)
        first = round(self._top / (count - page) * (page - size))
        return [Span("▐", "bar") if first <= y < first + size else side for y in range(page)]

    def on_click(self, event: events.Click) -> None:
        y = event.y - 1 - len(self._head)
        if self.command_at(event.x, event.y) or not 0 <= y < self._page:
            return
        if event.x == self.cells.width - 1:
            self._top = round(y / max(1, self._page - 1) * (len(self.content.rows) - self._page))
            self._draw()
        elif command := self._command_of(self._top + y):
            self.post_message(Chosen(command))

    def on_mouse_scroll_down(self) -> None:
        self._wheel("down", _WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self._wheel("up", -_WHEEL_ROWS)

    def _wheel(self, key: str, rows: int) -> None:
        if key in self.content.keys:
            self.post_message(Chosen(self.content.keys[key]))
        self._top += rows
        self._draw()
