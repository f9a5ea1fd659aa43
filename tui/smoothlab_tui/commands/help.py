"""The keys and commands, from their table."""

from smoothlab import SettingError
from smoothlab_tui.commands import COMMANDS, GROUPS, KEYS
from smoothlab_tui.panes.content import Content, Room
from smoothlab_tui.panes.lines import Line, Span, fit, wrap
from smoothlab_tui.reports import glossary
from smoothlab_tui.session.workbench import Workbench

_INDENT = 24
_INTRODUCTION = (
    "Type a sentence to score it. A command starts with /, on its own or after the sentence and a "
    "space: I like mathematics /match 1/1800. /help TERM explains one term or method, and the "
    "glossary at the end has them all."
)
_IF_KEPT = ": if your terminal keeps one for itself, type its command"


def _entry(term: Span, text: str, width: int, indent: int) -> list[Line]:
    first, *more = wrap(text, max(20, width - indent))
    if len(term.text) >= indent:
        return [[term], *([Span(" " * indent), *line] for line in (first, *more))]
    lead = term._replace(text=fit(term.text, indent))
    return [[lead, *first], *([Span(" " * indent), *line] for line in more)]


def help_content(room: Room, keys: bool = True) -> Content:
    rows = wrap(_INTRODUCTION, room.width)
    if keys:
        rows += [[], [Span("Keys", "head"), Span(_IF_KEPT, "dim")]]
        for command in COMMANDS.values():
            for key, _, text in command.keys:
                described = f"{KEYS[key]:<18}{text or command.help}"
                rows += _entry(Span(key, "key"), described, room.width, _INDENT // 2)
    for title, commands in GROUPS.items():
        rows += [[], [Span(title, "head")]]
        for command in commands:
            rows += _entry(Span(command.spelled, "accent"), command.help, room.width, _INDENT)
    rows += [[], [Span("Glossary", "head")]]
    if keys:
        for term, meaning in glossary.entries().items():
            rows += _entry(Span(term, "strong"), meaning, room.width, _INDENT)
    else:
        rows += wrap(", ".join(glossary.entries()), room.width)
    note = [Span("↑↓ scroll · end: glossary · esc closes", "dim")] if keys else []
    return Content("Keys, commands and glossary", rows, note=note)


def explain_term(bench: Workbench, asked: str) -> None:
    """A word that is both a term and a command's name is the term, unless it has its slash."""
    name = asked.removeprefix("/")
    try:
        bench.say(": ".join(glossary.look_up(asked)))
    except SettingError:
        if name not in COMMANDS:
            raise
        bench.say(f"{COMMANDS[name].spelled}: {COMMANDS[name].help}.")
