"""The completions of a command that is being typed, and which of them is chosen."""

from os.path import exists

from prompt_toolkit.completion import Completion

from smoothlab_tui import commands
from smoothlab_tui.panes.content import Content, LazyLines
from smoothlab_tui.panes.lines import Column, Columns, Line, Span, widest
from smoothlab_tui.session.completion import completions_of
from smoothlab_tui.session.workbench import Workbench


class Menu:
    def __init__(self, bench: Workbench, line: str, plain: bool = False) -> None:
        """A `plain` line is a sentence, whatever it looks like."""
        self.line = line
        self.sentence, self.typed = (line, "") if plain else commands.split(line, unfinished=True)
        name, self._space, self._argument = self.typed[1:].partition(" ")
        self.command = commands.COMMANDS.get(name)
        self.options: list[Completion] = []
        if self.typed:
            self.options = completions_of(commands.LineCompleter(bench), line, len(line))
        self.chosen, self._moved = 0, False

    @property
    def searching(self) -> str:
        """`history` or `palette`, whose options are whole lines; or nothing."""
        name = self.command.name if self._space and self.command else ""
        return name if name in ("history", "palette") else ""

    def move(self, step: int) -> None:
        self.chosen, self._moved = (self.chosen + step) % max(1, len(self.options)), True

    @property
    def completed(self) -> str:
        """The line with the chosen option put in."""
        if not self.options:
            return self.line
        option = self.options[self.chosen]
        if self.searching:
            return option.text
        return self.line[: len(self.line) + option.start_position] + option.text

    @property
    def enter_completes(self) -> bool:
        """Whether Enter takes the chosen option, and not the line just as it was typed."""
        if not self.options or self._moved or self.searching or self.command is None:
            return bool(self.options)
        if not self._argument.strip():
            return self.command.needs_argument
        # A name that is only begun, but never a path or a number: those may be meant as they are.
        option = self.options[0]
        named = bool(option.display_meta_text) or self.command.name in (
            "view",
            "grid",
            "plot",
            "sort",
        )
        return named and self._argument.replace("-", "").isalpha() and not exists(self._argument)  # noqa: PTH110

    @property
    def wants_more(self) -> bool:
        """Whether a line that was just completed stops at a folder, or before a value."""
        if not self._argument:
            return self.command is None or self.command.needs_argument
        return self._argument.endswith(("/", "=", ":"))

    def content(self, width: int) -> Content | None:
        options, command = self.options, self.command
        if not options:
            hint = "Nothing matches." if self.searching else command and command.help
            return Content(command.spelled, [[Span(hint, "dim")]]) if command and hint else None
        described = any(option.display_meta_text for option in options[:20])
        names = widest(
            (option.display_text for option in options[:60]), 10, 26 if described else width
        )
        columns = Columns(width, Column("", names), Column("", 1, stretch=True, spare=1))

        def row(at: int) -> Line:
            option = options[at]
            return columns.row(option.display_text, Span(f" {option.display_meta_text}", "dim"))

        title = f"{command.spelled}: {command.help}" if command and self._space else "Commands"
        return Content(title, LazyLines(len(options), row), current=self.chosen, command=str)
