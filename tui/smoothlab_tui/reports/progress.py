"""How long work is shown, the same on the screen, at the prompt and in the shell."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import NamedTuple

from smoothlab import reporting
from smoothlab.output import inert
from smoothlab_tui.reports import figures

QUIET_SECONDS = 0.5  # Work that ends sooner shows nothing.

_TRACK = "░"
_CELLS_PER_SECOND = 12


class ProgressBar(NamedTuple):
    """In parts, so that the screen can colour them."""

    before: str
    filled: str
    after: str
    percent: str


def progress_bar(share: float | None, cells: int, seconds: float) -> ProgressBar:
    """Filled to the share that is done or, where that is unknown, a block that moves with time."""
    if share is None:
        at = int(seconds * _CELLS_PER_SECOND) % cells
        return ProgressBar(_TRACK * at, "█", _TRACK * (cells - at - 1), "")
    filled = figures.bar(share, cells).rstrip()
    return ProgressBar("", filled, _TRACK * (cells - len(filled)), f" {share:4.0%}")


def progress_line(stage: str, share: float | None, seconds: float, cells: int = 20) -> str:
    """With no cells there is no bar, which suits a screen reader."""
    line = f"{seconds:.0f} s  {inert(stage)}"
    return f"{''.join(progress_bar(share, cells, seconds))}  {line}" if cells else line


@contextmanager
def showing_progress() -> Iterator[None]:
    """Name each stage of long work as it starts, on a terminal. Nothing is drawn over."""
    began, stages = monotonic(), set[str]()

    def listen(stage: str, _: float | None) -> None:
        if stage not in stages and monotonic() - began > QUIET_SECONDS and sys.stderr.isatty():
            stages.add(stage)
            print(progress_line(stage, None, monotonic() - began, cells=0), file=sys.stderr)

    with reporting(listen):
        yield
