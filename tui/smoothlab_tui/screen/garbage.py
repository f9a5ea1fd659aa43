"""Keeping a long session's memory level, and the collector's pauses away from keystrokes.

A full collection visits every object of SciPy, Textual and a large vocabulary, which takes many
frames. Frozen objects are never visited.
"""

import asyncio
import gc
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_PAUSE_SECONDS = 0.015  # By when a key has been painted.
_SLOW_SECONDS = 0.02
_SWEEPS_PUT_OFF = 20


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
        self._put_off = 0

    def sweep_soon(self) -> None:
        if self._due:
            self._due.cancel()
        self._due = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._sweep)

    def _sweep(self) -> None:
        """The last key's objects are old by now, and pile up unless the sweep is whole."""
        started = time.thread_time()
        gc.collect(1 if self._put_off else 2)
        if self._put_off:
            self._put_off -= 1
        elif time.thread_time() - started > _SLOW_SECONDS:  # Something large is not frozen.
            self._put_off = _SWEEPS_PUT_OFF
