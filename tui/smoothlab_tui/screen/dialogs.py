"""What opens over the workbench: help, and the box to paste a corpus into."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Button, TextArea

from smoothlab_tui.panes.help import help_content
from smoothlab_tui.screen.lines import Resized
from smoothlab_tui.screen.pane import Pane
from smoothlab_tui.screen.role_styles import RoleStyles


class Help(ModalScreen[None]):
    def __init__(self, role_styles: RoleStyles) -> None:
        super().__init__()
        self._pane = Pane(role_styles, "help")

    def compose(self) -> ComposeResult:
        yield self._pane

    def on_resized(self, message: Resized) -> None:
        message.stop()
        self._pane.show(help_content(self._pane.room))

    def on_key(self, event: events.Key) -> None:
        if not self._pane.press(event.key) and event.key in ("escape", "f1", "enter", "q"):
            self._close()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self._close()

    def _close(self) -> None:
        if self.is_active:
            self.dismiss()


class PasteBox(ModalScreen[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close(False)"),
        Binding("ctrl+s", "close(True)"),
    ]

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title = "Paste or write a corpus"
            yield TextArea(placeholder="Prose, or one sentence a line", compact=True)
            with Horizontal():
                yield Button(
                    "Use it (ctrl+s)", "primary", action="screen.close(True)", compact=True
                )
                yield Button("Cancel (esc)", action="screen.close(False)", compact=True)

    def action_close(self, use: bool) -> None:
        if self.is_active:
            self.dismiss(self.query_one(TextArea).text if use else "")
