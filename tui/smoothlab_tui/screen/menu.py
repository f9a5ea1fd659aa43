"""The command that is being typed in the input, its completions, and which of them is chosen."""

from os.path import exists
from typing import NamedTuple

from smoothlab.output import Lazy
from smoothlab_tui import commands
from smoothlab_tui.commands.command import Among
from smoothlab_tui.panes.content import Content
from smoothlab_tui.panes.lines import Line, Span, fit, widest
from smoothlab_tui.session.completion import completions_of
from smoothlab_tui.session.workbench import Workbench


class Draft(NamedTuple):
    """The text of the input: a sentence, and a command that may stand anywhere in it."""

    before: str
    command: str = ""
    after: str = ""

    @property
    def text(self) -> str:
        return "".join(self)

    def edited(self, text: str, cursor: int) -> Draft:
        """What follows the cursor when a command is begun is no part of that command."""
        if not self.command:
            after = text[cursor:]
        elif text.endswith(self.after):
            after = self.after
        else:
            after = text[len(self.before + self.command) :]
        head = text.removesuffix(after)
        command = commands.split(head, unfinished=True)[1]
        if after and not command:  # Inside a word, it takes a command's whole name.
            rest = head[len(self.before) :] if self.command else head[head.rfind("/") :]
            name = rest[1:].partition(" ")[0] if self.command else rest[1:]
            command = rest if rest.startswith("/") and name in commands.COMMANDS else ""
        return Draft(head.removesuffix(command), command, after) if command else Draft(text)

    def sentence(self, unedited: str) -> tuple[str, int]:
        """The text without the command, or a space typed only to begin it; and the cursor."""
        before, after = self.before, self.after
        if not after:
            before = before.rstrip()
        elif before.endswith(" "):
            spare = before[:-1] + after == unedited or before.endswith("  ") or after[0] == " "
            before = before[:-1] if spare else before
        return before + after, len(before)


class Menu:
    def __init__(self, bench: Workbench, draft: Draft) -> None:
        self.draft, self.typed = draft, draft.command
        name, self._space, self._argument = self.typed[1:].partition(" ")
        self.command = commands.COMMANDS.get(name)
        completer = commands.LineCompleter(bench)
        self.options = completions_of(completer, self.typed, len(self.typed)) if self.typed else []
        self.chosen, self._moved = 0, False

    @property
    def searching(self) -> str:
        """`history` or `palette`, whose options are whole lines; or nothing."""
        name = self.command.name if self._space and self.command else ""
        return name if name in ("history", "palette") else ""

    @property
    def is_live(self) -> bool:
        """Whether the panes show what the command would do."""
        return bool(self.command and self.command.is_live and self._argument.strip())

    def move(self, step: int) -> None:
        self.chosen, self._moved = (self.chosen + step) % max(1, len(self.options)), True

    @property
    def completed(self) -> Draft:
        """With the chosen option put in."""
        if not self.options:
            return self.draft
        option = self.options[self.chosen]
        if self.searching:
            return Draft(option.text)
        kept = self.typed[: len(self.typed) + option.start_position]
        return self.draft._replace(command=kept + option.text)

    @property
    def enter_completes(self) -> bool:
        """Whether Enter takes the chosen option, and not the line just as it was typed."""
        if not self.options or self._moved or self.searching or self.command is None:
            return bool(self.options)
        if not self._argument.strip():
            return self.command.needs_argument
        # A name that is only begun, but never a path or a number: those may be meant as they are.
        named = isinstance(self.command.complete, Among) or bool(self.options[0].display_meta_text)
        return named and self._argument.replace("-", "").isalpha() and not exists(self._argument)  # noqa: PTH110

    @property
    def wants_more(self) -> bool:
        """Whether a line that was just completed stops at a folder, or before a value."""
        if not self._argument:
            return self.command is None or self.command.needs_argument
        return self._argument.endswith(("/", "=", ":"))

    def content(self, width: int) -> Content | None:
        options, command = self.options, self.command
        if self.is_live:
            return None
        if not options:
            hint = "Nothing matches." if self.searching else command and command.help
            return Content(command.spelled, [[Span(hint, "dim")]]) if command and hint else None
        most = 26 if any(option.display_meta_text for option in options[:20]) else width
        names = widest((option.display_text for option in options[:60]), 10, most)

        def row(at: int) -> Line:
            option = options[at]
            name = Span(fit(option.display_text, names))
            return [name, Span(f"  {option.display_meta_text}", "dim")]

        title = f"{command.spelled}: {command.help}" if command and self._space else "Commands"
        return Content(title, Lazy(len(options), row), current=self.chosen, command=str)
