"""The input box and the panes: what each key, paste and click does to the workbench."""

from contextlib import nullcontext

from textual import events

from smoothlab import MAX_TYPED_CHARACTERS, InputError, SmoothlabError
from smoothlab_tui import commands
from smoothlab_tui.commands.searching import go_back
from smoothlab_tui.commands.teaching import CLICKER
from smoothlab_tui.panes import VIEWS, chrome
from smoothlab_tui.screen.board import Board
from smoothlab_tui.screen.entry import Entry
from smoothlab_tui.screen.garbage import Sweeper
from smoothlab_tui.screen.menu import Draft, Menu
from smoothlab_tui.screen.pane import Pane
from smoothlab_tui.screen.role_styles import RoleStyles
from smoothlab_tui.session.history import history
from smoothlab_tui.session.lesson import Lesson
from smoothlab_tui.session.other_texts import is_reading
from smoothlab_tui.session.search import Search
from smoothlab_tui.session.workbench import Workbench

_MENU_KEYS = {"up": -1, "shift+tab": -1, "down": 1, "ctrl+n": 1, "pageup": -10, "pagedown": 10}
_TOO_LONG = (
    f"The input takes up to {MAX_TYPED_CHARACTERS:,} characters. "
    "To use a long text as the corpus, give it to /paste."
)


class Controls:
    def __init__(self, bench: Workbench, role_styles: RoleStyles) -> None:
        self.bench = bench
        self.entry = Entry(role_styles, self._pressed, self._pasted, self._edited)
        self.board = Board(role_styles, self.entry)
        self.menu = Menu(bench, Draft(""))
        self.waiting = False  # For the first corpus.
        self._sweeper = Sweeper()
        self._active: Pane | None = None
        self._cursor, self._redraw_due = 0, False
        self._unedited = ""  # The sentence, before what was typed since the cursor last moved.
        self._step: Lesson | None = None  # The step whose sentence was last put in the box.
        self._replaceable = False  # Whether typing would take the place of that sentence.
        bench.handlers |= {
            "focus": self._focus_next,
            "cancel": self._cancel,
            "history": lambda text: self.offer(f"/history {text}"),
            "palette": lambda text: self.offer(f"/palette {text}"),
        }

    def redraw(self) -> None:
        """At once; but while more keys are waiting, only after the last of them."""
        if not self.entry.message_queue_size:
            self._draw()
        elif not self._redraw_due:
            self._redraw_due = self.entry.call_later(self._draw)

    def _draw(self) -> None:
        self._redraw_due = False
        try:
            self._fill()
        except SmoothlabError as error:  # A saved model's damage may show only when it is read.
            self.bench.fail(error)
            self.board.show_status(self.bench, self.waiting)
        self._sweeper.sweep_soon()

    def _fill(self) -> None:
        bench, menu, entry = self.bench, self.menu, self.entry
        if self._active not in self.board.in_sight:
            self._activate(None)
        hints = chrome.IN_A_LESSON if bench.lesson else chrome.TYPING
        hints = chrome.IN_A_QUIZ if bench.view.answering else hints
        hints = chrome.READING if is_reading(bench.view) else hints
        hints = chrome.IN_A_COMMAND if menu.typed else hints
        with commands.previewing(bench, menu.typed) if menu.is_live else nullcontext():
            self.board.show(bench, chrome.IN_A_PANE if self._active else hints, self.waiting)
        self.board.show_menu(menu.content(self.board.menu.room.width))
        wanted = "your answer" if bench.view.answering else "a sentence"
        entry.placeholder = f" Type {wanted}, or / for commands"
        if menu.typed or self.waiting:
            text, whole = menu.draft.text, menu.completed.text
            command = range(len(menu.draft.before), len(text) - len(menu.draft.after))
            entry.decorate(whole[len(text) :] if whole.startswith(text) else "", (), command)
        else:
            view = bench.view
            ghost = view.offer.rest if view.offer and bench.state.typing else ""
            entry.decorate("" if bench.state.hidden else ghost, set(view.unknown), range(0))

    def _edited(self) -> None:
        """The box has changed: score it now, so that the key and its result share a frame."""
        bench, draft, self._replaceable = self.bench, self.menu.draft, False
        text, cursor = self.entry.value, self.entry.cursor_position
        if len(text) > MAX_TYPED_CHARACTERS:
            self.entry.write(draft.text, self._cursor)
            bench.fail(InputError(_TOO_LONG))
        elif text != draft.text:
            self._read(draft.edited(text, cursor), changed=True)
        elif cursor != self._cursor:
            self._unedited = self._unedited if draft.command else text
            self._read(draft, changed=False)
        self.redraw()

    def _read(self, draft: Draft, changed: bool) -> None:
        bench, self._cursor = self.bench, self.entry.cursor_position
        self.menu, bench.message = Menu(bench, draft), None
        if not draft.command:
            if draft.text.strip() not in ("", bench.state.text.strip()):
                bench.update(search=Search())
            bench.type(draft.text, self._cursor, typing=changed or bench.state.typing)
            bench.update(edited=self._cursor if changed else None)
            if "/" in draft.text and commands.split(draft.text.replace("/", " /", 1))[1]:
                bench.say("If that is meant as a command, put a space before the /.")
            return
        sentence, cursor = draft.sentence(self._unedited)
        if draft.after:
            bench.type(sentence, cursor)
        elif sentence not in ("", bench.state.text) or bench.state.typing:
            bench.type(sentence or bench.state.text)

    def follow(self, selected: bool = False) -> None:
        """Put the workbench's sentence in the box."""
        state = self.bench.state
        self.entry.write(state.text, state.cursor, selected or state.example)
        self.menu = Menu(self.bench, Draft(state.text))
        self._cursor, self._unedited = self.entry.cursor_position, state.text
        lesson = self._step = self.bench.lesson
        self._replaceable = lesson is not None and state.text == lesson.scene.state.text

    @property
    def step_changed(self) -> bool:
        return self.bench.lesson is not None and self.bench.lesson is not self._step

    def offer(self, line: str, after: str = "") -> None:
        """Put a line in the box for the user to finish."""
        self._activate(None)
        self._replaceable = False
        self.entry.write(line + after, len(line))
        self._read((self.menu.draft if after else Draft("")).edited(line + after, len(line)), True)
        self.redraw()

    def perform(self, line: str, entered: bool = False) -> None:
        """Run a command. One that lacks its argument is offered in the box instead.

        After one that was entered alone, the sentence comes back selected, so typing replaces it.
        """
        if self.menu.is_live and not entered and line != "/cancel":
            self.perform(self.menu.typed, entered=True)  # A key or a click acts on what is shown.
        bench, before = self.bench, self.bench.state
        command = commands.COMMANDS.get(line[1:].strip())
        if self.waiting and not (command and command.action is None):
            bench.say("Commands can wait until the corpus is in.")
            return
        if command and command.needs_argument:
            self.offer(f"/{command.name} ")
            return
        alone = entered and not self.menu.draft.sentence("")[0]
        if entered:
            self.follow()
        commands.attempt(bench, line)
        if self.step_changed:
            self._activate(None)
            self.follow()
        elif (bench.state.text, bench.state.cursor) != (before.text, before.cursor):
            self.follow(selected=alone and not line.startswith(("/word", "/type", "/draw")))
        elif alone and not self.menu.typed:
            self.follow(selected=True)
        is_typing = bench.state.typing or bench.state.text != before.text or self.menu.typed
        if self._is_exploring and not is_typing:
            self._activate(self.board.panes["view"])
        self.redraw()

    @property
    def _is_exploring(self) -> bool:
        """Whether a list has taken the place of the methods, and so takes the arrows."""
        return VIEWS[self.bench.state.view].wide and self.bench.lesson is None

    def _pressed(self, event: events.Key) -> bool:
        if event.key in ("up", "down") and not self._active:
            if self.menu.is_live:
                self.perform(self.menu.typed, entered=True)
            if self._is_exploring and not self.menu.typed:
                self._activate(self.board.panes["view"])
                self.redraw()
                return True
        key, menu = event.key, self.menu
        if self._active and self._press_in_pane(self._active, key):
            return True
        if command := self._readers_command(event):
            self.perform(command)
            return True
        if event.is_printable or key == "backspace":
            self._activate(None)
            if self._replaceable and event.character == " ":
                self.entry.action_end()
            elif self._replaceable and event.is_printable:
                self.entry.select_all()
            return event.character == "/" and self._begins_command()
        if menu.typed and key in (*_MENU_KEYS, "tab", "enter"):
            self._press_in_menu(key)
        elif key == "enter":
            self._enter()
        elif key == "right" and self.entry.ghost_shown:
            self._pressed(events.Key("tab", None))
        elif key == "ctrl+c":
            self._interrupt()
        elif self.bench.lesson and key in CLICKER:
            self.perform(CLICKER[key])
        elif key in commands.KEYS:
            self.perform(commands.KEYS[key])
        else:
            return False
        return True

    def _readers_command(self, event: events.Key) -> str | None:
        """A lesson keeps the keys that step through it."""
        is_lessons = self.bench.lesson and event.key in (*CLICKER, "enter")
        if is_lessons or self.menu.typed or not is_reading(self.bench.view):
            return None
        if self._redraw_due:
            self._draw()
        keys = self.board.panes["view"].content.keys
        return keys.get(event.key) or keys.get(event.character or "")

    def _begins_command(self) -> bool:
        """After a sentence that is finished with, a slash needs no space before it."""
        inside = self.entry.selection.is_empty and not self.entry.cursor_at_end
        if self.menu.typed or self.bench.state.typing or inside:
            return False
        self.offer("/")
        return True

    def _press_in_pane(self, pane: Pane, key: str) -> bool:
        if self._redraw_due:
            self._draw()
        if key == "enter":
            if line := pane.command:
                self._activate(None if line.startswith(("/type", "/accept")) else pane)
                self.perform(line)
            return True
        if key == "left" and self.bench.state.search.opened_from:
            go_back(self.bench)
            self.redraw()
            return True
        if key == "tab":
            self.perform("/focus")
            return True
        if key == "delete" and pane is self.board.panes["pins"] and pane.command:
            self.perform(pane.command.replace("/type", "/unpin", 1))
            return True
        return pane.press(key)

    def _press_in_menu(self, key: str) -> None:
        menu = self.menu
        if key in _MENU_KEYS:
            menu.move(_MENU_KEYS[key])
            self.redraw()
            return
        if key == "tab" or menu.enter_completes:
            before, command, after = menu.completed
            self.offer(before + command, after)
            if key == "tab" or menu.searching == "history" or self.menu.wants_more:
                return
        history().store_string(self.menu.typed.strip())
        self.perform(self.menu.typed, entered=True)

    def _enter(self) -> None:
        bench = self.bench
        if bench.view.answering:
            self.perform(f"/answer {bench.state.text}")
        elif bench.lesson and bench.state.text in (bench.lesson.scene.state.text, ""):
            self.perform("/forward")
        elif bench.state.text.strip():
            history().store_string(bench.state.text.strip())
            commands.attempt(bench, "/pin")
            self.follow(selected=True)
            self.redraw()

    def _interrupt(self) -> None:
        if self.bench.jobs.cancel():
            self.redraw()
        elif self.entry.value:
            self.offer("")
        else:
            self.perform("/quit")

    def _pasted(self, text: str) -> None:
        lines = text.strip().splitlines()
        if len(lines) > 1 and not self.menu.typed:
            self.perform("/paste " + "\n".join(lines))
        else:
            self._activate(None)
            if self._replaceable:
                self.entry.select_all()
            flat = " ".join(text.splitlines()).replace("\t", " ")
            self.entry.replace(flat[: MAX_TYPED_CHARACTERS + 1], *self.entry.selection)
            self._edited()

    def clicked(self, command: str) -> None:
        """A row of the menu gives its number, and anything else a command."""
        if command.isdecimal():
            self.menu.move(int(command) - self.menu.chosen)
            self._press_in_menu("enter")
        else:
            self.perform(command)

    def _activate(self, pane: Pane | None) -> None:
        self._active = pane
        for each in self.board.panes.values():
            each.activate(each is pane)

    def _focus_next(self, _: str) -> None:
        stops = [*self.board.in_sight, None]
        self._activate(stops[stops.index(self._active) + 1 if self._active in stops[:-1] else 0])

    def _cancel(self, _: str) -> None:
        bench = self.bench
        if self._active and not self._is_exploring:
            self._activate(None)
        elif self.menu.typed:
            self.follow()
        elif not bench.jobs.cancel():
            go_back(bench)
            self._activate(None)
            self.follow()
