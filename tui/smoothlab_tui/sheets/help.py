"""The keys and commands, from their table."""

from smoothlab_tui.commands import GROUPS
from smoothlab_tui.sheets.lines import Line, Span, fit, wrap
from smoothlab_tui.sheets.sheet import Room, Sheet

_KEY_NAMES = {"pageup": "page up", "pagedown": "page down", "escape": "esc"}
_INTRODUCTION = (
    "Type a sentence to score it. A command starts with /, on its own or after the sentence and a "
    "space: I like mathematics /match 1/1800"
)


def _entry(key: str, spelled: str, text: str, width: int, keys: bool) -> list[Line]:
    lead = [Span(fit(key, 11), "key")] * keys + [Span(fit(spelled, 23), "accent")]
    indent = 23 + 11 * keys
    first, *more = wrap(text, max(20, width - indent))
    return [lead + first, *([Span(" " * indent), *line] for line in more)]


def help_sheet(room: Room, keys: bool = True) -> Sheet:
    rows = wrap(_INTRODUCTION, room.width)
    for title, commands in GROUPS.items():
        rows += [[], [Span(title, "head")]]
        for command in commands:
            own = next((key.key for key in command.keys if not key.help), "")
            rows += _entry(
                _KEY_NAMES.get(own, own), command.spelled, command.help, room.width, keys
            )
            for key, _, text in command.keys if keys else ():
                rows += _entry(_KEY_NAMES.get(key, key), "", text, room.width, keys) if text else []
    return Sheet("Keys and commands", rows, note=[Span("↑↓ scroll · esc closes", "dim")] * keys)
