"""Keeping a long session's memory level, and the collector's pauses away from keystrokes.

A full collection visits every object of Numba, SciPy and a large vocabulary, which takes many
frames. Frozen objects are never visited.
"""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def starting() -> Iterator[None]:
    """Nothing that is imported or built at the start is garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(700)  # Often and briefly, where a command does it seldom.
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
