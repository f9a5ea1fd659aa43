"""The one table behind keys, /commands, the palette, help and lessons."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
lazy from difflib import get_close_matches

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
lazy from textual.theme import BUILTIN_THEMES

from smoothlab import SettingError, SmoothlabError
from smoothlab_tui.commands import (
    corpora,
    memory,
    modelling,
    other_texts,
    presenting,
    quizzing,
    searching,
    sentences,
    teaching,
    textbook,
    viewing,
    writing,
)
from smoothlab_tui.commands.command import Command, Group, Kind
from smoothlab_tui.reports import glossary
from smoothlab_tui.session import recording
from smoothlab_tui.session.completion import WordCompleter, choices
from smoothlab_tui.session.history import recalled
from smoothlab_tui.session.workbench import Workbench


def _offered(command: Command, replacing: str) -> Completion:
    keys = "".join(f" ({key.key})" for key in command.keys if not key.help)
    text = f"/{command.name} " if command.usage else f"/{command.name}"
    return Completion(text, -len(replacing), command.spelled, command.help + keys)


def _described(_: Workbench, typed: str) -> list[Completion]:
    words = typed.lower().split()
    found = [c for c in COMMANDS.values() if all(w in f"/{c.name} {c.help}".lower() for w in words)]
    found.sort(key=lambda command: command.name not in words)
    return [_offered(command, typed) for command in found]


def _themes(_: Workbench, typed: str) -> list[Completion]:
    shades = ((name, "dark" if theme.dark else "light") for name, theme in BUILTIN_THEMES.items())
    return choices(typed, shades)


def _terms(_: Workbench, typed: str) -> list[Completion]:
    return choices(typed, dict.fromkeys(glossary.entries(), "").items())


_OWN = Group()
_OWN.define(
    "/help [TERM]", "the keys, commands and glossary; or one term", None, "f1", complete=_terms
)
_OWN.define("/focus", "move to the next pane, where arrows and Enter act on it", None, "f2")
_OWN.define("/cancel", "return to the sentence, or stop work or a search", None, "escape")
_OWN.define("/history [TEXT]", "recall an earlier line", None, "ctrl+r", complete=recalled)
_OWN.define(
    "/palette [WORDS]", "search the commands by what they do", None, "ctrl+p", complete=_described
)
_OWN.define("/theme NAME", "change the colours", None, complete=_themes)
_OWN.define("/quit", "leave smoothlab", None, "ctrl+q")

GROUPS = {
    "The model": modelling.COMMANDS,
    "The sentence": sentences.COMMANDS,
    "Views": viewing.COMMANDS,
    "Memory and classes": memory.COMMANDS,
    "The textbook": textbook.COMMANDS,
    "Searching": searching.COMMANDS,
    "The corpus": corpora.COMMANDS,
    "Other texts": other_texts.COMMANDS,
    "Files": writing.COMMANDS,
    "Presenting": presenting.COMMANDS,
    "Lessons": teaching.COMMANDS,
    "Exercises": quizzing.COMMANDS,
    "The program": _OWN,
}
COMMANDS = {command.name: command for group in GROUPS.values() for command in group}
KEYS = {
    key.key: f"/{command.name} {key.argument}".rstrip()
    for command in COMMANDS.values()
    for key in command.keys
}

_OPENING = re.compile(r"\s*(?=/(?!\s))")
_AFTER_A_SENTENCE = re.compile(r"\s+(?=/([a-z-]*)(\s|$))")


def split(line: str, unfinished: bool = False) -> tuple[str, str]:
    """A line's sentence and its command. After a sentence, only a command's name starts one."""
    if opening := _OPENING.match(line):
        return "", line[opening.end() :]
    for found in _AFTER_A_SENTENCE.finditer(line) if "/" in line else ():
        name, begun = found[1], unfinished and not found[2]
        if name in COMMANDS or (begun and any(known.startswith(name) for known in COMMANDS)):
            return line[: found.start()], line[found.end() :]
    return line, ""


def parse(line: str) -> tuple[Command, str]:
    name, argument, *_ = [*line.removeprefix("/").split(None, 1), "", ""]
    if name not in COMMANDS:
        near = get_close_matches(name[:40], COMMANDS, n=1)
        hint = f"Did you mean /{near[0]}?" if near else "/help lists them."
        raise SettingError(f"There is no command /{name[:40]}. {hint}")
    return COMMANDS[name], argument.strip()


def run(bench: Workbench, line: str) -> Command:
    command, argument = parse(line)
    command.check(argument)
    bench.message = None
    if command.action is None:
        bench.ask(command.name, argument)
        return command
    before, busy = bench.state, list(bench.jobs.running.values())
    argument = command.action(bench, argument) or argument
    if command.kind is Kind.STEP and (argument or command.name != "paste"):
        started = [job for job in bench.jobs.running.values() if job not in busy and not job.quiet]
        recording.add_command(bench, before, f"/{command.name} {argument}".rstrip(), started)
    return command


def attempt(bench: Workbench, line: str) -> None:
    """Run a command, and leave any error as the message."""
    try:
        run(bench, line)
    except SmoothlabError as error:
        bench.fail(error)


@contextmanager
def previewing(bench: Workbench, line: str) -> Iterator[None]:
    """For a moment, the state as a live command would leave it."""
    before, (command, argument) = bench.state, parse(line)
    with suppress(SmoothlabError):  # Enter will say what is wrong.
        if command.action:
            command.action(bench, argument)
    try:
        yield
    finally:
        bench.state = before


class LineCompleter(Completer):
    """Words in a sentence; names and arguments in a command."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._words = WordCompleter(
            lambda: bench.view.recalling(bench.model, bench.state.memory),
            lambda: bench.state.punctuation,
        )

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        _, line = split(document.text_before_cursor, unfinished=True)
        name, space, argument = line[1:].partition(" ")
        if not line:
            if not self._bench.state.hidden:
                yield from self._words.get_completions(document, complete_event)
        elif not space:
            begun = [command for command in COMMANDS.values() if command.name.startswith(name)]
            for command in sorted(begun, key=lambda command: command.name != name):
                yield _offered(command, line)
        elif name in COMMANDS and (complete := COMMANDS[name].complete):
            yield from complete(self._bench, argument.lstrip())
