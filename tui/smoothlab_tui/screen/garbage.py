"""Keeping a long session's memory level, and the collector's pauses away from keystrokes.

A full collection visits every object of Numba, SciPy and a large vocabulary, which takes many
frames. Frozen objects are never visited.
"""

import asyncio
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_PAUSE_SECONDS = 0.015  # By when a key has been painted.
_SWEEPS_PER_WHOLE = 100


@contextmanager
def starting() -> Iterator[None]:
    """Nothing that is imported or built at the start is garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


class Freezer:
    def __init__(self, counts: object) -> None:
        self._seen = id(counts), len(sys.modules)

    def settle(self, counts: object) -> None:
        """After slow work that brought new counts or a large library, collect once and freeze."""
        has_grown = id(counts) != self._seen[0] or len(sys.modules) > self._seen[1] + 100
        if has_grown and gc.get_freeze_count():
            self._seen = id(counts), len(sys.modules)
            gc.unfreeze()
            gc.collect()
            gc.freeze()


class Sweeper:
    """Collects garbage in the pause after a key, so that there is never enough to start it then."""

    def __init__(self) -> None:
        self._due: asyncio.TimerHandle | None = None
        self._sweeps = 0

    def sweep_soon(self) -> None:
        if self._due:
            self._due.cancel()
        self._due = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._sweep)

    def _sweep(self) -> None:
        self._sweeps += 1
        gc.collect(1 if self._sweeps % _SWEEPS_PER_WHOLE else 2)
