"""What opens over the workbench: help, the box to paste a corpus into, and a question."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Button, Label, TextArea

from smoothlab_tui.commands.help import help_content
from smoothlab_tui.screen.lines import Resized
from smoothlab_tui.screen.pane import Pane
from smoothlab_tui.screen.role_styles import RoleStyles


class Dialog(ModalScreen[str]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "close('')")]

    def action_close(self, answer: str) -> None:
        if self.is_active:  # A second key may come before it has gone.
            self.dismiss(answer)


def _buttons(answers: dict[str, str]) -> Horizontal:
    actions = {label: f"screen.close({answer!r})" for answer, label in answers.items()}
    return Horizontal(*(Button(label, action=run, compact=True) for label, run in actions.items()))


class Help(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [("f1,enter,q", "close('')")]

    def __init__(self, role_styles: RoleStyles) -> None:
        super().__init__()
        self._pane = Pane(role_styles, "help")

    def compose(self) -> ComposeResult:
        yield self._pane

    def on_resized(self, message: Resized) -> None:
        message.stop()
        self._pane.show(help_content(self._pane.room))

    def on_screen_resume(self) -> None:
        self._pane.recolour()

    def on_key(self, event: events.Key) -> None:
        self._pane.press(event.key)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_close("")


class PasteBox(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [("ctrl+s", "close('use')")]

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title = "Paste or write a corpus"
            self.editor = TextArea(placeholder="Prose, or one sentence a line", compact=True)
            yield self.editor
            yield _buttons({"use": "Use it (ctrl+s)", "": "Cancel (esc)"})


class QuitQuestion(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [("s", "close('save')"), ("q", "close('quit')")]
    AUTO_FOCUS: ClassVar[str | None] = "Button"

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title = "Quit without saving?"
            yield Label("Text that you pasted or added is not in any file, and would be lost.")
            yield _buttons({"save": "Save it (s)", "quit": "Quit (q)", "": "Go back (esc)"})
