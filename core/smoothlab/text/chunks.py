"""Numbering the chunks between white space, so that each distinct one is tokenised only once."""

from collections import defaultdict
from collections.abc import Callable
from itertools import count, islice
from typing import Generic, TypeVar

import numpy as np

from smoothlab.support.arrays import Ints
from smoothlab.support.kernels import numba_is_loaded
from smoothlab.text.chunk_table import ChunkTable

LINE_END = 0  # The number of the chunk that stands for a newline.
_WORTH_A_TABLE = 8_000_000  # Bytes that a dictionary reads in the time Numba takes to load.

Memory = TypeVar("Memory")


class ChunkDictionary:
    """A ChunkTable for small texts: several times slower, but with nothing to compile."""

    def __init__(self) -> None:
        # No UTF-8 text holds the byte 0xFF, so it can stand for a newline.
        self._numbers = defaultdict(count(1).__next__, {b"\xff": LINE_END})

    def number(self, lines: bytes) -> tuple[Ints, bytes]:
        """Return a number for each chunk and newline, and the new chunks, a line each."""
        chunks = lines.replace(b"\n", b" \xff ").split()
        known = len(self._numbers)
        numbers = np.fromiter(map(self._numbers.__getitem__, chunks), np.int32, len(chunks))
        return numbers, b"\n".join([*islice(self._numbers, known, None), b""])


Numbering = ChunkDictionary | ChunkTable


class Numberings(Generic[Memory]):
    """Lends each thread a numbering that suits the amount of text, with what was learnt from it."""

    def __init__(self, new_memory: Callable[[], Memory], expected: int = 0) -> None:
        self._new_memory, self._expected, self._read = new_memory, expected, 0
        self._idle: list[tuple[Numbering, Memory]] = []

    def expect(self, size: int) -> None:
        """Say that this much text is coming, so that a lot takes the fast way from the start."""
        self._expected = max(self._expected, size)

    def borrow(self, size: int) -> tuple[Numbering, Memory]:
        self._read += size
        enough = _WORTH_A_TABLE // (16 if numba_is_loaded() else 1)
        kind = ChunkTable if max(self._read, self._expected) >= enough else ChunkDictionary
        try:
            while not isinstance((lent := self._idle.pop())[0], kind):
                pass
        except IndexError:
            return kind(), self._new_memory()
        return lent

    def give_back(self, numbering: Numbering, memory: Memory) -> None:
        self._idle.append((numbering, memory))
