"""The full-screen workbench."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import count, filterfalse
from os.path import exists
from typing import ClassVar

from textual.app import App, ComposeResult

from smoothlab import SmoothlabError, one_of
from smoothlab_tui.commands.help import explain_term
from smoothlab_tui.screen.compositor import MainScreen
from smoothlab_tui.screen.controls import Controls
from smoothlab_tui.screen.dialogs import Dialog, Help, PasteBox, QuitQuestion
from smoothlab_tui.screen.garbage import Freezer
from smoothlab_tui.screen.lines import Chosen
from smoothlab_tui.screen.role_styles import RoleStyles
from smoothlab_tui.session.workbench import Workbench


class Smoothlab(App[SmoothlabError]):
    """It exits with an error if the corpus that it was started on can't be opened."""

    CSS_PATH = "app.tcss"
    TITLE = "smoothlab"
    ENABLE_COMMAND_PALETTE = False  # The menu of commands is the palette.
    AUTO_FOCUS: ClassVar[str | None] = "#entry, TextArea"

    def __init__(
        self, bench: Workbench, start: Callable[[Smoothlab], None] = lambda _: None
    ) -> None:
        super().__init__()
        self.bench, self._start = bench, start
        self._role_styles = RoleStyles()
        self._freezer = Freezer(bench.model.trie)
        self.controls = Controls(bench, self._role_styles)
        # Each is made once, since Textual's caches keep all that a closed one has drawn.
        self._help, self._box, self._question = Help(self._role_styles), PasteBox(), QuitQuestion()
        bench.handlers |= {
            "help": lambda term: explain_term(bench, term) if term else self._open(self._help),
            "paste": self._paste_box,
            "theme": self._change_theme,
            "quit": self._quit,
        }

    def get_default_screen(self) -> MainScreen:
        return MainScreen()

    def compose(self) -> ComposeResult:
        yield from (self._role_styles, self.controls.board)

    def on_mount(self) -> None:
        loop = asyncio.get_running_loop()

        def post(finish: Callable[[], None]) -> None:
            with suppress(RuntimeError):  # The app has closed.
                loop.call_soon_threadsafe(self.call_next, self._finished, finish)

        self.bench.jobs.post = post
        self.bench.warm()
        self.theme_changed_signal.subscribe(self, lambda _: self.call_after_refresh(self._recolour))
        self.set_interval(0.1, self._show_progress)
        self.controls.follow()
        self._start(self)

    def on_unmount(self) -> None:
        self.bench.jobs.drop(*self.bench.jobs.running)

    def on_resized(self) -> None:
        self.controls.redraw()

    def on_chosen(self, message: Chosen) -> None:
        self.controls.clicked(message.command)

    def _recolour(self) -> None:
        self.controls.redraw()
        self.controls.board.recolour()

    def _show_progress(self) -> None:
        if self.bench.jobs.running:
            self.controls.board.show_status(self.bench, self.controls.waiting)

    def _finished(self, finish: Callable[[], None]) -> None:
        bench, text = self.bench, self.bench.state.text
        finish()
        bench.stale()
        if bench.state.text != text or self.controls.step_changed:
            self.controls.follow()
        self.controls.redraw()
        if not bench.jobs.running:
            self._freezer.settle(bench.model.trie)

    def _open(self, dialog: Dialog, answered: Callable[[str | None], None] | None = None) -> None:
        if not isinstance(self.screen, Dialog):
            if not self.is_screen_installed(dialog):
                self.install_screen(dialog, type(dialog).__name__)
            self.push_screen(dialog, answered)

    def _paste_box(self, _: str) -> None:
        def closed(answer: str | None) -> None:
            editor = self._box.editor
            if answer and editor.text.strip():
                self.controls.perform(f"/paste {editor.text}")
                if not (self.bench.message and self.bench.message.bad):
                    editor.load_text("")

        self._open(self._box, closed)

    async def action_quit(self) -> None:
        """Ctrl+Q, which works in a dialog too. What is in the paste box becomes the corpus."""
        if isinstance(self.screen, QuitQuestion):
            return
        writing = self.screen is self._box and bool(self._box.editor.text.strip())
        if isinstance(self.screen, Dialog):
            await self.screen.dismiss("use")
        self.call_later(self._quit, "", writing)

    def _quit(self, _: str, writing: bool = False) -> None:
        def answered(answer: str | None) -> None:
            if answer == "quit":
                self.exit()
            elif answer == "save":
                self.bench.return_to_unsaved()
                names = (f"corpus-{number}.txt" for number in count(1))
                self.controls.offer(f"/save {next(filterfalse(exists, names))}")

        if writing or self.bench.unsaved:
            self._open(self._question, answered)
        else:
            self.exit()

    def _change_theme(self, name: str) -> None:
        self.theme = one_of("theme", name, self.available_themes)
