"""Numbering the chunks between white space, so that each distinct one is looked at only once."""

import threading
from collections import defaultdict
from collections.abc import Callable
from itertools import count, islice, repeat

import numpy as np

from smoothlab.support.arrays import Growing, Ints, ranges
from smoothlab.support.kernels import any_is_loaded
from smoothlab.text.chunk_table import LINE_END, ChunkTable, chunk_spans

_WORTH_A_TABLE = 8_000_000  # Bytes, which a dictionary reads in a fifth of a second.
_MOST_REMEMBERED = 4_000_000  # Ids.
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
        return self._dictionary_lines(number)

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

    def _dictionary_lines(self, first: int) -> bytes:
        return b"\n".join([*islice(self._dictionary or {}, first, None), b""])

    def _prepare(self, size: int) -> bool:
        """Returns whether there is a table."""
        with self._lock:
            self._read += size
            enough = _WORTH_A_TABLE // (16 if any_is_loaded() else 1)
            if self._table is None and max(self._read, self.expected, len(self._known)) >= enough:
                lines = self._dictionary_lines(1) if self._dictionary else self._known
                self._table = ChunkTable(lines)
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
    """The ids of every chunk met so far, so that each is tokenised once. Threads may share it."""

    def __init__(self, ids_of: Callable[[bytes], Ints]) -> None:
        """`ids_of` takes new chunks, a line each, and gives each one's ids and then LINE_END."""
        self._ids_of, self._lock = ids_of, threading.Lock()
        self._forget()

    def _forget(self) -> None:
        self._numbering = Numbering()
        # Chunk n has the ids from `_starts[n]` to `_starts[n + 1]`. Chunk 0 is a newline.
        self._ids = Growing(np.array([LINE_END], np.int32), 0)
        self._starts = Growing(np.array([0, 1], np.int32), 0)

    def ids(self, text: bytes, expected: int = 0) -> Ints:
        """`expected` is how much text is coming."""
        with self._lock:
            if len(self._ids.array) > _MOST_REMEMBERED:
                self._forget()
            self._numbering.expected = expected
            chunks = self._numbering.add(text).clip(0)
            if new := self._numbering.lines_from(len(self._starts.array) - 1):
                ends = np.flatnonzero((ids := self._ids_of(new)) == LINE_END)
                self._starts.extend(len(self._ids.array) + ends - np.arange(len(ends)))
                self._ids.extend(ids[ids != LINE_END])
            ids, starts = self._ids.array, self._starts.array
        first = starts.take(chunks)
        lengths = starts[1:].take(chunks) - first
        return ids.take(first if (lengths == 1).all() else ranges(first, lengths))
