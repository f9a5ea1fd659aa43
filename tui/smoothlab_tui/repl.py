"""The same commands at a plain prompt: for screen readers, small terminals and pipes."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from prompt_toolkit import PromptSession
from prompt_toolkit.formatted_text import StyleAndTextTuples
from rich.console import Console
from rich.text import Text

from smoothlab import MAX_TYPED_CHARACTERS, InputError, SmoothlabError, input_files
from smoothlab.output import Lazy, inert
from smoothlab_tui import commands
from smoothlab_tui.commands import searching
from smoothlab_tui.commands.command import Command, Kind
from smoothlab_tui.commands.help import explain_term, help_content
from smoothlab_tui.panes import (
    VIEWS,
    Draw,
    corpus,
    guidance,
    hiding,
    methods,
    reader,
    sentence,
    why,
)
from smoothlab_tui.panes.content import Content, Room
from smoothlab_tui.panes.lines import Line, Span, cut, shown, wrap
from smoothlab_tui.reports.progress import showing_progress
from smoothlab_tui.session.example import example_for
from smoothlab_tui.session.history import history, holding
from smoothlab_tui.session.model_set import prepare_all
from smoothlab_tui.session.state import State
from smoothlab_tui.session.view import View
from smoothlab_tui.session.workbench import Workbench

_STYLES = {
    **dict.fromkeys(("strong", "head", "key"), "bold"),
    **dict.fromkeys(("result", "good"), "bold green"),
    "accent": "cyan",
    "bar": "blue",
    "warn": "yellow",
    "bad": "bold red",
    "cursor": "reverse",
    "surprise1": "italic",
    "surprise2": "bold",
    "surprise3": "underline yellow",
    "surprise4": "bold underline yellow",
    "surprise-unknown": "italic underline red",
}
_OPENS = {
    "read": "surprises",
    "pin": "pins",
    "unpin": "pins",
    "word": "why",
    "answer": "quiz",
}
_LISTED = 20  # Rows of a long list.
_PIPED_WIDTH = 120
_UNLIMITED = 10_000


class Repl:
    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        width = None if sys.stdout.isatty() else _PIPED_WIDTH
        self._console = Console(highlight=False, width=width)
        self._going, self._failed, self._warned = True, False, False
        bench.handlers |= {
            "help": self._help,
            "history": self._history,
            "cancel": lambda _: searching.go_back(bench),
            "quit": self._quit,
        }

    @property
    def _room(self) -> Room:
        return Room(max(20, self._console.width - 2), _UNLIMITED, has_keys=False)

    def run(self) -> None:
        """Piped lines are all tried; if any fails, so does the run."""
        if sys.stdin.isatty():
            self._model()
            hint = "Type a sentence, or /help. Tab completes; ctrl+d quits."
            example = f"For example: {example_for(self.bench.model)}"
            self._print([[Span(hint, "dim")], [Span(example, "dim")]])
        self._read()

    def play(self) -> None:
        """A lesson: step by step at a terminal, and otherwise straight through."""
        self._scene()
        if sys.stdin.isatty() and sys.stdout.isatty():
            self._read()
        while self._going and self.bench.lesson and not self.bench.lesson.finished:
            self.enter("/forward")

    def _read(self) -> None:
        for line in self._prompted() if sys.stdin.isatty() else self._piped():
            self.enter(line)
            if not self._going:
                break
        self._going = False
        if self._failed and not sys.stdin.isatty():
            raise SystemExit(1)

    def _piped(self) -> Iterator[str]:
        for block in input_files(["-"])[0].blocks(promptly=True):
            yield from block.split("\n")[:-1]

    def _prompted(self) -> Iterator[str]:
        session = PromptSession[str](
            "> ",
            completer=commands.LineCompleter(self.bench),
            history=history(),
            bottom_toolbar=lambda: self.toolbar(session.default_buffer.text),
        )
        while True:
            try:
                yield from session.prompt().split("\n")
            except KeyboardInterrupt:
                continue
            except EOFError:
                if self._may_end():
                    return

    def toolbar(self, line: str) -> StyleAndTextTuples:
        """The model, and the live score of what is being typed."""
        bench, width = self.bench, self._room.width
        text, command = commands.split(line[:MAX_TYPED_CHARACTERS], unfinished=True)
        text = bench.state.text if command and not text else text
        state = replace(bench.state, text=text, cursor=len(text), typing=not command)
        state = replace(state, entered=state.entered and bool(command))
        view = View(state, bench.memo, bench.wanted)
        totals, remarks = hiding.headline(view, width)
        lines = remarks or sentence.header(view, width), totals
        return [("", "\n".join("".join(shown(s.text) for s in cut(each, width)) for each in lines))]

    def enter(self, line: str) -> None:
        bench = self.bench
        text, command = commands.split(line)
        if not line.strip():
            command = "/forward" if bench.lesson else ""
        if bench.view.answering and not line.strip().startswith("/"):
            text, command = "", f"/answer {line}"
        try:
            with showing_progress():
                if text.strip():
                    bench.type(text)
                    bench.update(entered=False)  # Even the same line again comes after it.
                    if not command:
                        if bench.state.view == "against":
                            self._totals()
                            self._draw(VIEWS["against"].draw)
                        else:
                            bench.update(view="words")
                            self._scored()
                        commands.run(bench, "/pin")
                if command:
                    before, lesson = bench.state, bench.lesson
                    done = commands.run(bench, command)
                    fresh = bench.lesson and (bench.lesson is not lesson)
                    self._scene() if fresh else self._answer_or_go_back(done, before)
        except SmoothlabError as error:
            self._complain(error)
        except KeyboardInterrupt:
            if not sys.stdin.isatty():
                raise
            self._complain(InputError("Cancelled."))

    def _complain(self, error: SmoothlabError) -> None:
        self._failed = True
        print(f"Error: {inert(str(error))}", file=sys.stderr)

    def _answer_or_go_back(self, command: Command, before: State) -> None:
        """A view that can't be printed is not left open, where it would fail the next commands."""
        try:
            self._answer(command, before)
        except SmoothlabError:
            if self.bench.model is before.model:
                self.bench.state = before
            raise

    def _answer(self, command: Command, before: State) -> None:
        """Print what the command has changed."""
        state, name = self.bench.state, command.name
        if message := self.bench.message:
            self._print([[Span(hiding.news(message.text, state))]])
        if state.model is not before.model:
            self._model()
        opened = command.kind is Kind.STEP and state.view != before.view
        opened |= command in searching.COMMANDS and (name, state.view) != ("punctuation", "words")
        if name in _OPENS:
            self.bench.update(view=_OPENS[name])  # So that /export writes what was printed.
            self._draw(why.brief if name == "word" else VIEWS[_OPENS[name]].draw)
        elif name in ("goto", "surprise"):
            self._draw(reader.draw)
            self._draw(reader.why_here)
        elif state.hidden != before.hidden and state.view == "words":
            self._scored()
        elif name == "memory" and state.view != "memory":
            self._totals()
        elif opened or name in ("view", "switch", "reveal", "zoom", *VIEWS):
            if state.view == "methods" and not self.bench.view.blank:
                prepare_all(state.model_set.unprepared())
                self.bench.stale()
                self._draw(methods.selector)
            self._draw(VIEWS[state.view].draw)
        elif state.text != before.text or state.model is not before.model:
            self._totals()

    def _scene(self) -> None:
        if lesson := self.bench.lesson:
            self._print([[], [Span(lesson.heading, "head")]])
            self._print(wrap(lesson.scene.caption, self._room.width, "accent"))
            self._model()
            self._totals()
            state = self.bench.state
            if state.view != "words":
                self._draw(VIEWS[state.view].draw)
            elif not self.bench.view.blank:
                self._draw(sentence.words)
                self._draw(why.brief)
            if state.search.pattern and state.view != "corpus":
                self._draw(corpus.corpus)
            if state.pins and state.view != "pins":
                self._draw(sentence.pins)
            if sys.stdin.isatty():
                self._print([[Span("Enter goes on; /back goes back; or type anything.", "dim")]])

    def _model(self) -> None:
        view = self.bench.view
        self._print([sentence.header(view, _UNLIMITED), sentence.contents(view)])
        self._print([Span(note, "warn")] for note in view.model.notes)

    def _totals(self) -> None:
        if not (view := self.bench.view).blank:
            lines = hiding.headline(view, _UNLIMITED)
            self._print([[Span(view.sentence, "strong")], *filter(None, lines)])

    def _scored(self) -> None:
        self._totals()
        if sys.stdin.isatty() and not (self.bench.state.pins or self.bench.state.hidden):
            self._print([guidance.meaning(self.bench.view, self._room.width)])
        if self.bench.view.asked and not self.bench.view.blank:
            self._draw(why.brief)
        elif not self.bench.view.blank:
            words = hiding.concealed("", sentence.words, self.bench.view, self._room)
            self._content(replace(words, title=""), _UNLIMITED)

    def _draw(self, draw: Draw) -> None:
        self._content(hiding.concealed("", draw, self.bench.view, self._room))

    def _content(self, content: Content, most: int = _LISTED) -> None:
        count = len(content.rows) - content.top
        listed = min(count, most) if isinstance(content.rows, Lazy) else count
        self._print([[Span(content.title, "head")]] if content.title else [])
        rows = [*content.head, *islice(content.rows, content.top, content.top + listed)]
        self._print([Span("  "), *cut(row, self._room.width)] for row in rows)
        if count > listed:
            self._print([[Span(f"  … and {count - listed:,} more", "dim")]])

    def _print(self, lines: Iterable[Line]) -> None:
        for line in lines:
            text = Text.assemble(*((shown(s.text), _STYLES.get(s.role, "")) for s in line))
            text.rstrip()
            self._console.print(text, soft_wrap=True)

    def _help(self, term: str) -> None:
        if term:
            explain_term(self.bench, term)
        else:
            self._content(help_content(self._room, keys=False))

    def _history(self, typed: str) -> None:
        self._print([Span(line)] for line in reversed(holding(typed)[:_LISTED]))

    def _quit(self, _: str) -> None:
        self._going = not self._may_end()

    def _may_end(self) -> bool:
        """At a terminal, the first try is refused if text would be lost."""
        if not (sys.stdin.isatty() and self.bench.unsaved) or self._warned:
            return True
        self._warned = True
        self.bench.return_to_unsaved()
        warning = "Your text is in no file. /save corpus.txt keeps it; quit again to lose it."
        self._print([[Span(warning, "warn")]])
        return False
