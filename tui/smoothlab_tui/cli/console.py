"""Results to standard output; notes, errors and progress to standard error."""

import errno
import io
import os
import stat
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from smoothlab import reporting
from smoothlab.output import inert
from smoothlab_tui.reports.progress import QUIET_SECONDS, progress_line

BOLD, DIM, RED = "1", "2", "31"


class OutputClosed(Exception):
    """Whoever was reading the results, such as `head`, has had enough."""


class _Outlet(io.FileIO):
    """Drops all that follows a failure, so that Python's last flush has nothing to complain of."""

    holds_results = False
    stops_when_closed = False
    _failed = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self._failed else super().write(data)
        except OSError as error:
            self._failed = True
            closed = errno.EINVAL if sys.platform == "win32" else errno.EPIPE
            if self.holds_results and error.errno not in (closed, errno.EPIPE):
                raise
            if self.stops_when_closed:
                raise OutputClosed from None
            return len(data)


def prepare_streams(stop_when_closed: bool) -> None:
    """Files and pipes get UTF-8, as sources are read; a terminal gets what it can show."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            stream = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
        # Windows' console has a raw stream of its own.
        elif stream is getattr(sys, f"__{name}__") and (os.name == "posix" or not stream.isatty()):
            outlet = _Outlet(stream.fileno(), "w", closefd=False)
            if name == "stdout":
                outlet.holds_results, outlet.stops_when_closed = True, stop_when_closed
            encoding = stream.encoding if stream.isatty() else "utf-8"
            buffer = io.BufferedWriter(outlet)
            stream = io.TextIOWrapper(buffer, encoding, newline="\n", line_buffering=True)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, stream)


def _is_screen(stream: TextIO) -> bool:
    """Whether it obeys escape codes. Windows' classic console does so only when asked."""
    if sys.platform == "win32":
        from colorama.winterm import enable_vt_processing

        return stream.isatty() and bool(enable_vt_processing(stream.fileno()))
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def styled(text: str, style: str, stream: TextIO) -> str:
    plain = os.environ.get("NO_COLOR") or not _is_screen(stream)
    return text if plain else f"\x1b[{style}m{text}\x1b[0m"


class _ProgressLine:
    """The last line of the terminal. A thread redraws it, so it ticks through a silent stage."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._latest: tuple[str, float | None] | None = None
        self._since = 0.0
        self._drawn = False
        self.steps_aside = True  # Whether results may reach the same terminal.

    def update(self, stage: str, done: float | None) -> None:
        if self._latest is None:
            self._since = time.monotonic()
        self._latest = stage, done

    def clear(self) -> None:
        with self._lock:
            self._latest = None
            if self._drawn:
                self._show("")

    def redraw_until(self, finished: threading.Event) -> None:
        while not finished.wait(0.1):
            with self._lock:
                seconds = time.monotonic() - self._since
                if self._latest and seconds > QUIET_SECONDS:
                    self._show(progress_line(*self._latest, seconds))

    def _show(self, text: str) -> None:
        # Wrapping is turned off around the text, so that a long name stays on the one line.
        sys.stderr.write(f"\r\x1b[K\x1b[?7l{text}\x1b[?7h")
        sys.stderr.flush()
        self._drawn = bool(text)


_line = _ProgressLine()


@contextmanager
def progress() -> Iterator[None]:
    """Show the engine's reports as a bar, if standard error is a terminal."""
    if not _is_screen(sys.stderr):
        yield
        return

    def listen(stage: str, done: float | None) -> None:
        if not (stage == "Reading standard input" and sys.stdin.isatty()):  # Someone is typing.
            _line.update(stage, done)

    _line.steps_aside = not stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    finished = threading.Event()
    threading.Thread(target=_line.redraw_until, args=(finished,), daemon=True).start()
    try:
        with reporting(listen):
            yield
    finally:
        finished.set()
        _line.clear()


def write(text: str) -> None:
    if _line.steps_aside:
        _line.clear()
    sys.stdout.write(text)
    sys.stdout.flush()


def note(*notes: str, style: str = DIM) -> None:
    _line.clear()
    for text in notes:
        print(styled(inert(text), style, sys.stderr), file=sys.stderr, flush=True)
