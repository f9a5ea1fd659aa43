"""A program in a real pseudo-terminal, and the screen that it has drawn."""

import os
import re
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import pexpect
import pyte

SMOOTHLAB = (sys.executable, "-m", "smoothlab_tui")
KEYS = {
    "enter": "\r",
    "tab": "\t",
    "backspace": "\x7f",
    "escape": "\x1b",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "shift+up": "\x1b[1;2A",
    "shift+down": "\x1b[1;2B",
    "pageup": "\x1b[5~",
    "pagedown": "\x1b[6~",
    **{f"f{n}": f"\x1bO{letter}" for n, letter in enumerate("PQRS", 1)},
    **{f"f{n}": f"\x1b[{code}~" for n, code in enumerate((15, 17, 18, 19), 5)},
    "f12": "\x1b[24~",
    **{f"ctrl+{letter}": chr(ord(letter) - 96) for letter in "acdefglnopqrtuz"},
}

_KEYBOARD_PROTOCOL = re.compile(rb"\x1b\[[<>]\d*u")  # pyte would print its last letter.

Sought = str | Callable[[str], bool]


class Terminal:
    """Use it in a `with` block, which ends the program."""

    def __init__(
        self,
        command: Sequence[str],
        size: tuple[int, int] = (120, 36),
        env: Mapping[str, str] | None = None,
        cwd: str | os.PathLike[str] | None = None,
    ) -> None:
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.output = bytearray()  # All that the program has written.
        inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.started = self.last_output = time.perf_counter()
        self.process = pexpect.spawn(
            str(command[0]),
            [str(word) for word in command[1:]],
            dimensions=size[::-1],
            env={**inherited, "TERM": "xterm-256color", "COLORTERM": "truecolor", **(env or {})},
            cwd=cwd,
        )
        self.process.delaybeforesend = None
        self.screen.write_process_input = self.type  # Answers questions about the cursor.

    def __enter__(self) -> Terminal:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.close(force=True)

    @property
    def text(self) -> str:
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in range(self.screen.columns)) for row in rows)

    def type(self, text: str) -> None:
        self.process.send(text.encode())

    def press(self, *keys: str) -> None:
        self.type("".join(KEYS[key] for key in keys))

    def paste(self, text: str) -> None:
        self.type(f"\x1b[200~{text}\x1b[201~")

    def resize(self, columns: int, rows: int) -> None:
        self.screen.resize(rows, columns)
        self.process.setwinsize(rows, columns)

    def read(self, patience: float, quiet: float = 0) -> bool:
        """Take in output until it pauses for `quiet` seconds, and say whether there was any.

        It is drawn only afterwards, so that the emulator's time is no part of `last_output`.
        """
        start = len(self.output)
        with suppress(pexpect.TIMEOUT, pexpect.EOF):
            while True:
                wait = quiet if len(self.output) > start else patience
                self.output += self.process.read_nonblocking(1 << 16, wait)
                self.last_output = time.perf_counter()
        self._stream.feed(_KEYBOARD_PROTOCOL.sub(b"", self.output[start:]))
        return len(self.output) > start

    def read_to(self, mark: str) -> None:
        """Take in output as far as this mark, and no further."""
        self.process.expect_exact(mark.encode(), timeout=60)
        self._stream.feed(_KEYBOARD_PROTOCOL.sub(b"", self.process.before))

    def wait_for(self, sought: Sought, timeout: float = 60) -> float:
        """The `perf_counter` time at which the screen came to hold this text, or pass this test."""
        holds = sought if callable(sought) else lambda text: sought in text
        deadline = time.perf_counter() + timeout
        while not holds(self.text):
            ended = not self.read(0.05, quiet=0.002) and not self.process.isalive()
            if (ended or time.perf_counter() > deadline) and not holds(self.text):
                raise AssertionError(f"The screen never showed {sought!r}:\n{self.text}")
        return self.last_output

    def key_to_paint(self, key: str, quiet: float = 0.05) -> float:
        """Seconds from a character, or a named key, to the last byte of the drawing it causes."""
        self.read(0)
        sent = time.perf_counter()
        self.type(KEYS.get(key, key))
        if not self.read(10, quiet):
            raise AssertionError(f"{key!r} drew nothing:\n{self.text}")
        return self.last_output - sent

    def exit_status(self, timeout: float = 30) -> int | None:
        self.wait_for(lambda _: not self.process.isalive(), timeout)
        self.read(0.05)
        return self.process.exitstatus
