"""A compiled hash table of byte strings, which reads them straight from a text.

Positions are made unsigned, which spares Numba a test for a negative index at every read.
"""

from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import FIRST_BYTES, PADDING, Array, Ints, eights
from smoothlab.support.kernels import (
    POSITIVE,
    WORTH_COMPILING,
    Kernel,
    lowest_bit,
    prefetch,
    scratch,
    subroutine,
)

LINE_END = -1  # The number of an empty chunk, which stands for a newline.
_TAB, _NEWLINE, _RETURN, _SPACE = b"\t\n\r "
_KEY_BYTES = 11
_SCATTER = 0x2545F4914F6CDD1D
_NUMBER = 0xFFFFFFFF
_MANY_SLOTS = 1 << 19  # From here, room to grow costs more than growing again.
_BATCH = 2048  # Chunks whose slots are asked of memory before any is read.


class Spans(NamedTuple):
    """Some chunks of a text that ends in PADDING."""

    padded: bytes
    starts: Ints
    stops: Ints


def line_spans(lines: bytes) -> Spans:
    stops = np.flatnonzero(np.frombuffer(lines, np.uint8) == _NEWLINE).astype(np.uint32)
    starts = np.zeros_like(stops)
    np.add(stops[:-1], 1, out=starts[1:])
    return Spans(lines + PADDING, starts, stops)


def chunk_spans(lines: bytes) -> Spans:
    """The chunks between ASCII white space, and an empty one for each newline."""
    starts, stops = np.empty((2, len(lines) + 1), np.uint32)
    size = _split_text.sized(WORTH_COMPILING)(np.frombuffer(lines, np.uint8), starts, stops)
    return Spans(lines + PADDING, starts[:size], stops[:size])


class ChunkTable:
    """Numbers chunks from 1, in order of first sight.

    A slot is two numbers: a chunk's first eight bytes; and its length and next three bytes, above
    its number. A longer chunk has a hash in place of those, and is checked against its spelling.
    """

    def __init__(self, known: bytes) -> None:
        """`known` are the first chunks, a line each."""
        spans = line_spans(known)
        self._pool = np.zeros(len(PADDING), np.uint8)  # The chunks, a line each.
        self._empty(2 << max(len(spans.starts), 1 << 15).bit_length())
        self.add(spans)

    def _empty(self, slots: int) -> None:
        self.size, self._slots = 1, np.zeros(2 * slots, np.int64)
        self._starts = np.zeros(slots // 2 + _BATCH + 2, np.int64)  # Of each chunk in the pool.

    @property
    def arrays(self) -> tuple[Ints, Ints, Ints]:
        """For `find_in_line`, until more is added."""
        return self._slots, eights(self._pool.data), self._starts

    def lines_from(self, number: int) -> bytes:
        return self._pool[self._starts[number] : self._starts[self.size]].tobytes()

    def add(self, spans: Spans) -> Ints:
        """Each chunk's number. For one thread at a time."""
        if (used := self._starts[self.size]) + len(spans.padded) > len(self._pool):
            pooled, self._pool = self._pool, np.empty(2 * used + len(spans.padded), np.uint8)
            self._pool[:used] = pooled[:used]
        numbers = np.empty(len(spans.starts), np.int32)
        done, self.size = self._look_up(spans, 0, numbers, adds=True)
        while done < len(numbers):
            known = line_spans(self.lines_from(1))
            slots = len(self._slots) // 2
            self._empty(slots * (4 if slots < _MANY_SLOTS else 2))
            self.add(known)
            done, self.size = self._look_up(spans, done, numbers, adds=True)
        return numbers

    def find(self, spans: Spans) -> Ints:
        """Each chunk's number, or 0. Threads may do this at once."""
        self._look_up(spans, 0, numbers := np.empty(len(spans.starts), np.int32), adds=False)
        return numbers

    def _look_up(self, spans: Spans, first: int, numbers: Ints, adds: bool) -> tuple[int, int]:
        chunks = eights(spans.padded), spans.starts, spans.stops
        table = *self.arrays, self.size
        keys = np.empty((_BATCH, 4), np.int64)
        return _look_up_text.sized(WORTH_COMPILING)(chunks, table, first, adds, keys, numbers)


@subroutine
def _split(data: Array, starts: Ints, stops: Ints) -> int:
    size = start = 0
    for first in range(0, len(data), 64):
        low_bytes = 0  # A bit for each. The compiler finds them all at once.
        for place in range(min(64, len(data) - first)):
            low_bytes |= (data[(first & POSITIVE) + place] <= _SPACE) << place
        while low_bytes:
            at = (first + lowest_bit(low_bytes)) & POSITIVE
            low_bytes &= low_bytes - 1
            is_space = (data[at] == _SPACE) | (data[at] >= _TAB) & (data[at] <= _RETURN)
            is_newline = data[at] == _NEWLINE
            starts[size & POSITIVE], stops[size & POSITIVE] = start, at
            size += is_space & (at > start)
            start += (at + 1 - start) * is_space
            starts[size & POSITIVE] = stops[size & POSITIVE] = at
            size += is_newline
    return size


@subroutine
def _first_bytes(text: Ints, at: int, stop: int) -> int:
    return int(text[np.uint64(at)] & FIRST_BYTES[np.uint64(min(max(stop - at, 0), 8))])


@subroutine
def _key(text: Ints, start: int, stop: int) -> tuple[int, int]:
    head, tail = _first_bytes(text, start, stop), _first_bytes(text, start + 8, stop)
    if stop - start <= _KEY_BYTES:
        return head, (tail << 8 | stop - start) << 32
    for at in range(start + 16, stop, 8):
        tail = (tail ^ tail >> 29) * _SCATTER + _first_bytes(text, at, stop)
    return head, (tail * _SCATTER >> 32 | 0xFF) << 32


@subroutine
def _same(text: Ints, start: int, stop: int, pool: Ints, pooled: int, pooled_stop: int) -> bool:
    same = stop - start == pooled_stop - pooled
    while same and start + 8 < stop:
        start, pooled = start + 8, pooled + 8
        same = _first_bytes(text, start, stop) == _first_bytes(pool, pooled, pooled_stop)
    return same


@subroutine
def _look_up(
    chunks: tuple[Ints, Ints, Ints],
    table: tuple[Ints, Ints, Ints, int],
    first: int,
    adds: bool,
    keys: Ints,
    numbers: Ints,
) -> tuple[int, int]:
    """If it `adds`, it stops when the table is half full. Returns where, and the size."""
    (text, starts, stops), (slots, pool, pooled, size) = chunks, table
    for batch in range(first, len(numbers), _BATCH):
        if adds and 4 * size > len(slots):
            return batch, size
        lanes, longs = min(_BATCH, len(numbers) - batch), 0
        for lane in range(lanes):
            at = np.uint64(batch + lane)
            head, tail = _key(text, int(np.int64(starts[at])), int(np.int64(stops[at])))
            slot = ((head ^ head >> 29) + (tail >> 15)) * _SCATTER >> 34 & (len(slots) - 2)
            keys[lane, 0], keys[lane, 1], keys[lane, 2] = head, tail, slot
            prefetch(slots, slot)
            prefetch(slots, slot + 4)  # Where it may have been pushed to.
            keys[longs, 3], longs = slot, longs + (stops[at] - starts[at] > _KEY_BYTES)
        for place in range(longs):  # Their spellings will be read too.
            keys[place, 3] = slots[keys[place, 3] + 1] & _NUMBER
            prefetch(pooled, keys[place, 3])
        for place in range(longs):
            prefetch(pool, pooled[keys[place, 3]] >> 3)
            prefetch(pool, (pooled[keys[place, 3]] >> 3) + 3)
        for lane in range(lanes):
            at = np.uint64(batch + lane)
            head, tail, slot = keys[lane, 0], keys[lane, 1], keys[lane, 2]
            start, stop = int(np.int64(starts[at])), int(np.int64(stops[at]))
            while True:
                its_head, its_tail = slots[np.uint64(slot)], slots[np.uint64(slot + 1)]
                number = its_tail & _NUMBER
                if not number:
                    break
                if (its_head ^ head) | (its_tail - number ^ tail) == 0 and (
                    stop - start <= _KEY_BYTES
                    or _same(text, start, stop, pool, pooled[number], pooled[number + 1] - 1)
                ):
                    break
                slot = (slot + 2) & (len(slots) - 1)
            if not number and adds and stop > start:
                number, size = size, size + 1
                slots[slot], slots[slot + 1] = head, tail | number
                for byte in range(0, stop - start, 8):
                    pool[pooled[number] + byte] = text[start + byte]
                pooled[size] = pooled[number] + stop - start + 1
                pool[pooled[size] - 1] = _NEWLINE
            numbers[at] = number - (stop == start)
    return len(numbers), size


@subroutine
def find_in_line(line: bytes, slots: Ints, pool: Ints, pooled: Ints, numbers: Ints) -> int:
    """`ChunkTable.find` on a short line, for compiled kernels. Returns how many chunks it has."""
    data, text = scratch(len(line) + 1, np.uint8), scratch(len(line) + len(PADDING), np.int64)
    data[len(line)], following = _SPACE, 0
    for at in range(len(line) - 1, -1, -1):
        data[at] = line[at]
        text[at] = following = following << 8 | line[at]
    starts, stops = scratch(len(data), np.uint32), scratch(len(data), np.uint32)
    size = _split(data, starts, stops)
    keys = scratch((size, 4), np.int64)
    _look_up((text, starts, stops), (slots, pool, pooled, 0), 0, False, keys, numbers[:size])
    return size


_split_text, _look_up_text = Kernel(_split), Kernel(_look_up)
