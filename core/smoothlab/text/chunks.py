"""Numbering the chunks between white space, so that each distinct one is tokenised only once."""

from collections import defaultdict
from collections.abc import Callable
from itertools import count, islice
from typing import Generic, TypeVar

import numpy as np

from smoothlab.support.arrays import Array, Ints
from smoothlab.support.kernels import WORTH_COMPILING, Kernel, numba_is_loaded, subroutine

LINE_END = 0  # The number of the chunk that stands for a newline.
_NEWLINE = 10
_KEY_BYTES = 7
_WORTH_A_TABLE = 8_000_000  # Bytes that a dictionary reads in the time Numba takes to load.

Memory = TypeVar("Memory")


class ChunkDictionary:
    """Gives chunks numbers in order of first sight. For one thread at a time."""

    def __init__(self) -> None:
        # No UTF-8 text holds the byte 0xFF, so it can stand for a newline.
        self._numbers = defaultdict(count(1).__next__, {b"\xff": LINE_END})

    def number(self, lines: bytes) -> tuple[Ints, bytes]:
        """Return a number for each chunk and newline, and the new chunks, a line each."""
        chunks = lines.replace(b"\n", b" \xff ").split()
        known = len(self._numbers)
        numbers = np.fromiter(map(self._numbers.__getitem__, chunks), np.int32, len(chunks))
        return numbers, b"\n".join([*islice(self._numbers, known, None), b""])


class ChunkTable:
    """The same straight from the bytes: several times faster, once Numba has loaded."""

    def __init__(self) -> None:
        self.size = 1
        self._table = np.zeros((1 << 16, 2), np.int64)  # A chunk's key, and its number.
        self._starts = np.zeros(len(self._table) // 2 + 2, np.int64)  # Of each chunk in the pool.
        self._pool = np.zeros(0, np.uint8)

    def number(self, lines: bytes) -> tuple[Ints, bytes]:
        data = np.frombuffer(lines, np.uint8)
        numbers = np.empty(len(data), np.int32)
        pooled = int(self._starts[self.size])
        if pooled + len(data) > len(self._pool):
            self._pool = np.concatenate([self._pool, np.empty(pooled + len(data), np.uint8)])
        read = written = 0
        while read < len(data):
            if self.size >= len(self._table) // 2:
                self._grow()
            read, written, self.size = _number.sized(WORTH_COMPILING)(
                data, read, numbers, written, self._table, self._starts, self._pool, self.size
            )
        return numbers[:written], self._pool[pooled : self._starts[self.size]].tobytes()

    def _grow(self) -> None:
        """Read the pool into a larger table: the same chunks in the same order."""
        known = self._pool[: self._starts[self.size]].tobytes()
        self._table = np.zeros((4 * len(self._table), 2), np.int64)
        self._starts = np.zeros(len(self._table) // 2 + 2, np.int64)
        self.size = 1
        self.number(known)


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


@subroutine
def _is_space(byte: int) -> bool:
    return byte <= 32 and (byte == 32 or 9 <= byte <= 13)


@subroutine
def _same(data: Array, start: int, length: int, pool: Array, starts: Ints, number: int) -> bool:
    pooled, at = starts[number], 0
    while at < length and data[start + at] == pool[pooled + at]:
        at += 1
    return bool(at == length and pool[pooled + at] == _NEWLINE)


@Kernel
def _number(
    data: Array,
    read: int,
    numbers: Ints,
    written: int,
    table: Ints,
    starts: Ints,
    pool: Array,
    size: int,
) -> tuple[int, int, int]:
    """Number chunks until the data, which ends in a newline, runs out or the table is half full."""
    mask = len(table) - 1
    while read < len(data) and size <= mask // 2:
        if _is_space(data[read]):
            numbers[written] = LINE_END
            written += data[read] == _NEWLINE
            read += 1
            continue
        start, key = read, 0
        while not _is_space(data[read]):
            # Up to seven bytes, the key is the chunk itself; past that, the oldest is folded in.
            key = ((key & 0xFFFFFFFFFFFF) << 8) ^ ((key >> 48) * 0x9E3779B1) ^ data[read]
            read += 1
        length = read - start
        key |= min(length, 127) << 56
        slot = ((((key >> 31) ^ key) & 0xFFFFFFFF) * 0x4F1BBCDD + (key >> 20)) >> 24 & mask
        while table[slot, 1] and not (
            table[slot, 0] == key
            and (length <= _KEY_BYTES or _same(data, start, length, pool, starts, table[slot, 1]))
        ):
            slot = (slot + 1) & mask
        number = table[slot, 1]
        if not number:
            number = size
            size += 1
            table[slot, 0], table[slot, 1] = key, number
            for at in range(length):
                pool[starts[number] + at] = data[start + at]
            pool[starts[number] + length] = _NEWLINE
            starts[size] = starts[number] + length + 1
        numbers[written] = number
        written += 1
        read += data[read] == 32
    return read, written, size
