"""Lines entered on the screen or at the prompt, kept between runs."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from prompt_toolkit.completion import Completion
from prompt_toolkit.history import FileHistory
lazy from platformdirs import user_state_path

from smoothlab.output import inert

_MOST_LINES = 2000


class History(FileHistory):
    """Where the file can't be read or written, the lines last only for this run."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._path = path
        self.lines: list[str] = []  # Newest first.
        with suppress(OSError):
            self.lines = list(islice(super().load_history_strings(), _MOST_LINES))

    def load_history_strings(self) -> Iterable[str]:
        return list(self.lines)

    def store_string(self, string: str) -> None:
        if string.strip() and self.lines[:1] != [string]:
            self.lines.insert(0, string)
            with suppress(OSError, UnicodeError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.touch(mode=0o600)
                super().store_string(string)


_opened = cache(History)


def history() -> History:
    return _opened(user_state_path("smoothlab") / "history")


def holding(typed: str) -> list[str]:
    """Earlier lines that hold this text, newest first."""
    return [line for line in history().lines if typed.lower() in line.lower()]


def recalled(_: object, typed: str) -> list[Completion]:
    return [Completion(line, -len(typed), inert(line)) for line in dict.fromkeys(holding(typed))]
