"""Numbering the chunks between white space, so that each distinct one is looked at only once."""

import threading
from collections import defaultdict
from collections.abc import Callable
from itertools import count, islice, repeat

import numpy as np

from smoothlab.support.arrays import Ints, ranges
from smoothlab.support.kernels import numba_is_loaded
from smoothlab.text.chunk_table import LINE_END, ChunkTable, chunk_spans

_WORTH_A_TABLE = 8_000_000  # Bytes that a dictionary reads in the time Numba takes to load.
_MOST_REMEMBERED = 2_000_000
_NEWLINE = b"\xff"  # No UTF-8 text holds this byte.


class Numbering:
    """Numbers chunks from 1 in order of first sight, and a newline LINE_END. Threads may share it.

    It is a dictionary until there has been enough text to be worth compiling a table for.
    """

    def __init__(self, known: bytes = b"", expected: int = 0) -> None:
        """`known` are the first chunks, a line each. `expected` is how much text is coming."""
        self._known, self.expected, self._read = known, expected, 0
        self._dictionary: dict[bytes, int] | None = None
        self._table: ChunkTable | None = None
        self._lock = threading.Lock()

    def add(self, text: bytes) -> Ints:
        """A number for each chunk and newline."""
        spans = chunk_spans(text) if self._prepare(len(text)) else None
        with self._lock:
            if self._table:
                return self._table.add(spans or chunk_spans(text))
            return np.fromiter(map((self._dictionary or {}).__getitem__, chunks_of(text)), np.int32)

    def lines_from(self, number: int) -> bytes:
        """The chunks from this one on, a line each."""
        self._prepare(0)
        if self._table:
            return self._table.lines_from(number)
        return b"\n".join([*islice(self._dictionary or {}, number, None), b""])

    def find(self, text: bytes) -> Ints:
        """The same without adding any: an unknown chunk is 0."""
        self._prepare(len(text))
        if self._table:
            return self._table.find(chunk_spans(text))
        return np.fromiter(map((self._dictionary or {}).get, chunks_of(text), repeat(0)), np.int32)

    def table(self) -> ChunkTable:
        """The compiled form, whatever the work so far."""
        self._prepare(_WORTH_A_TABLE)
        assert self._table
        return self._table

    def _prepare(self, size: int) -> bool:
        """Returns whether there is a table."""
        with self._lock:
            self._read += size
            enough = _WORTH_A_TABLE // (16 if numba_is_loaded() else 1)
            if self._table is None and max(self._read, self.expected, len(self._known)) >= enough:
                lines = [*islice(self._dictionary or (), 1, None), b""]
                self._table = ChunkTable(b"\n".join(lines) if self._dictionary else self._known)
            elif self._table is None and self._dictionary is None:
                chunks = self._known.split(b"\n")[:-1]
                numbers = zip(
                    [_NEWLINE, *chunks], [LINE_END, *range(1, len(chunks) + 1)], strict=True
                )
                self._dictionary = defaultdict(count(len(chunks) + 1).__next__, numbers)
            return self._table is not None


def chunks_of(text: bytes) -> list[bytes]:
    return text.replace(b"\n", b" " + _NEWLINE + b" ").split()


class ChunkCache:
    """The ids of every chunk that a thread has met, so that each is tokenised only once."""

    def __init__(self, ids_of: Callable[[bytes], Ints]) -> None:
        """`ids_of` takes new chunks, a line each, and gives each one's ids and then LINE_END."""
        self.expected, self._ids_of = 0, ids_of
        self._idle: list[_Memory] = []

    def ids(self, text: bytes) -> Ints:
        try:
            memory = self._idle.pop()
        except IndexError:
            memory = _Memory()
        memory.numbering.expected = self.expected
        chunks = memory.numbering.add(text)
        if new := memory.numbering.lines_from(len(memory)):
            memory.learn(self._ids_of(new))
        ids = memory.recall(chunks)
        if len(memory.ids) < _MOST_REMEMBERED:
            self._idle.append(memory)
        return ids


class _Memory:
    """Entry 0 is for a newline."""

    def __init__(self) -> None:
        self.numbering = Numbering()
        self.ids = np.array([LINE_END], np.int32)
        self._starts, self._lengths = np.zeros(1, np.int32), np.ones(1, np.int32)
        self._one_each = True

    def __len__(self) -> int:
        return len(self._lengths)

    def learn(self, ids: Ints) -> None:
        lengths = np.diff(np.flatnonzero(ids == LINE_END), prepend=-1) - 1
        starts = len(self.ids) + np.cumsum(lengths) - lengths
        self._starts = np.concatenate([self._starts, starts], dtype=np.int32)
        self._lengths = np.concatenate([self._lengths, lengths], dtype=np.int32)
        self.ids = np.concatenate([self.ids, ids[ids != LINE_END]])
        self._one_each &= bool((lengths == 1).all())

    def recall(self, chunks: Ints) -> Ints:
        if self._one_each:
            return self.ids.take(chunks, mode="clip")
        starts, lengths = (each.take(chunks, mode="clip") for each in (self._starts, self._lengths))
        return self.ids.take(ranges(starts, lengths))
