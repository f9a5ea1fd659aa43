"""The input box. It keeps the focus, so every key passes through here in the order typed."""

import re
from collections.abc import Callable, Collection
from itertools import groupby

from textual import events
from textual.binding import Binding
from textual.geometry import Region
from textual.strip import Strip
from textual.widgets import Input

from smoothlab_tui.panes.lines import Line, Span, fitting, width_of
from smoothlab_tui.screen.role_styles import RoleStyles

_EDITING = {
    key: binding.action
    for binding in Binding.make_bindings(Input.BINDINGS)
    for key in binding.key.split(",")
}


class Entry(Input):
    def __init__(
        self,
        role_styles: RoleStyles,
        pressed: Callable[[events.Key], bool],
        pasted: Callable[[str], None],
        edited: Callable[[], None],
    ) -> None:
        """`pressed` sees each key first, and says whether it has dealt with it."""
        super().__init__(id="entry", select_on_focus=False, compact=True)
        self._role_styles = role_styles
        self._pressed, self._pasted, self._edited = pressed, pasted, edited
        self._ghost, self._command = "", range(0)
        self._unknown: Collection[str] = ()
        self._first = 0  # The first character in sight.
        self.cursor_blink = False
        self.disable_messages(Input.Changed)

    @property
    def content_width(self) -> int:
        """A width that followed the text would have the whole screen laid out on every key."""
        return 1

    def _cell_offset_to_index(self, offset: int) -> int:
        """Textual's private name for the character under a click."""
        return self._first + fitting(self.value[self._first :], max(0, offset))

    def write(self, text: str, cursor: int | None = None, selected: bool = False) -> None:
        self.value = text
        self.cursor_position = len(text) if cursor is None else cursor
        if selected:
            self.select_all()

    def decorate(self, ghost: str, unknown: Collection[str], command: range) -> None:
        self._ghost, self._unknown, self._command = ghost, unknown, command
        self.refresh()

    @property
    def ghost_shown(self) -> bool:
        return bool(self._ghost and self.value) and self.cursor_at_end and self.selection.is_empty

    async def on_key(self, event: events.Key) -> None:
        # Bindings would run later, in the app's queue, and so fall behind fast typing.
        event.stop()
        event.prevent_default()
        if self._pressed(event):
            return
        if event.is_printable and event.character:
            self.replace(event.character, *self.selection)
        elif action := _EDITING.get(event.key):
            await self.run_action(action)
        self._edited()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        self._pasted(event.text)

    def on_mouse_up(self) -> None:
        self._edited()

    def _roles(self) -> list[str]:
        """A role for each character, and one more for the cursor at the end."""
        text = self.value
        roles = ["strong"] * (len(text) + 1)
        roles[self._command.start : self._command.stop] = ["accent"] * len(self._command)
        if self._unknown:
            for word in re.finditer(r"[^\s.,;:!?\"()]+|\S", text):
                if word[0] in self._unknown or word[0].lower() in self._unknown:
                    roles[word.start() : word.end()] = ["unknown"] * len(word[0])
        start, stop = sorted(self.selection)
        roles[start:stop] = ["marked"] * (stop - start)
        roles[self.cursor_position] = "cursor"
        return roles

    def _scroll(self, text: str, ghost: str, width: int) -> None:
        """Keep the cursor and the ghost in sight, with a little of what comes before them."""
        cursor = self.cursor_position
        wanted = text[: cursor + 1 + len(ghost[: width // 3])]
        earliest, latest = (len(part) - fitting(part[::-1], width) for part in (wanted, text))
        self._first = min(cursor, max(earliest, min(self._first, latest, cursor - width // 8)))
        while self._first < cursor and not width_of(text[self._first]):
            self._first += 1  # An accent would land on the cell before the box.

    def render_lines(self, crop: Region) -> list[Strip]:
        strip = self.render_line(0)
        return [strip if crop.width == strip.cell_length else strip.crop(*crop.column_span)]

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        ghost = self._ghost if self.ghost_shown else "" if self.value else self.placeholder
        text, roles = self.value + (ghost or " "), self._roles()
        roles += ["ghost"] * (len(text) - len(roles))
        self._scroll(text, ghost, width)
        start, line = self._first, Line()
        for role, run in groupby(roles[start : start + fitting(text[start:], width)]):
            stop = start + len(list(run))
            line.append(Span(text[start:stop], role))
            start = stop
        return Strip(self._role_styles.segments(line, width), width)
