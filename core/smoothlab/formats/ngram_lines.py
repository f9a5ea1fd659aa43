"""Lines of words and numbers, in and out: what ARPA files and counts tables have in common."""

from collections.abc import Callable, Iterable

import numpy as np

from smoothlab.arrays import Array, Ints
from smoothlab.text.chunks import ChunkDictionary, ChunkTable

NEWLINE, TAB, SPACE, MINUS, POINT, ZERO = b"\n\t -.0"
PADDING = bytes(24)  # After the text, so that a kernel may read or write past a word's end.

_WORTH_A_TABLE = 8_000_000  # Bytes that a dictionary reads in the time Numba takes to load.


class BadEntry(Exception):
    """The entry with this index in its block can't be read."""

    def __init__(self, index: int, why: str, remedy: str = "") -> None:
        self.index, self.why, self.remedy = index, why, remedy


class Fields:
    """Turns the fields between white space into numbers, asking once about each different one."""

    def __init__(self, identify: Callable[[list[bytes]], Iterable[int]], expected: int) -> None:
        self._identify = identify
        self._bytes, self._expected = 0, expected
        self._idle: list[tuple[ChunkDictionary | ChunkTable, Ints]] = []

    def read(self, lines: bytes) -> Ints:
        """What `identify` gives for each field, and -1 for each newline. Threads may share it."""
        self._bytes += len(lines)
        kind = ChunkTable if max(self._bytes, self._expected) > _WORTH_A_TABLE else ChunkDictionary
        try:
            while not isinstance((memory := self._idle.pop())[0], kind):
                pass
        except IndexError:
            memory = kind(), np.full(1, -1, np.int32)
        numbering, known = memory
        numbers, new = numbering.number(lines)
        if new:
            known = np.concatenate([known, np.fromiter(self._identify(new.split()), np.int32)])
        self._idle.append((numbering, known))
        return known.take(numbers)


def eights(buffer: bytes | Array) -> Ints:
    """Element i is the eight bytes from byte i. Only a compiled kernel can use these."""
    return np.ndarray(len(buffer) - 7, "<i8", buffer, strides=(1,))
