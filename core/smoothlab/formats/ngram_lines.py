"""Lines of words and numbers, in and out: what ARPA files and counts tables have in common."""

from collections.abc import Callable, Iterable
from typing import BinaryIO

import numpy as np

from smoothlab.arrays import Array, Flags, Ints
from smoothlab.counts.stretches import Speller, stretches
from smoothlab.counts.trie import Trie
from smoothlab.kernels import Kernel, subroutine
from smoothlab.progress import report
from smoothlab.text.chunks import ChunkDictionary, ChunkTable
from smoothlab.threads import in_threads

NEWLINE, TAB, SPACE, MINUS, POINT, ZERO = b"\n\t -.0"
NO_NUMBERS = np.zeros(0, np.int64)

_WORTH_A_TABLE = 8_000_000  # Bytes that a dictionary reads in the time Numba takes to load.
_NUMBER_BYTES = 22  # A sign, 19 digits, a point and a separator.
_STEPS_PER_FIELD = 12


class BadEntry(Exception):
    """The entry with this index in its block can't be read."""

    def __init__(self, index: int, why: str) -> None:
        self.index, self.why = index, why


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


class LineWriter:
    """Writes a trie's n-grams, each with a number before it, after it, or both."""

    def __init__(self, trie: Trie, order: int, file: BinaryIO, decimals: int) -> None:
        self._trie, self._file, self._decimals = trie, file, decimals
        self._speller, self._size = Speller(trie, order), trie.starts[order + 1]
        words = "\n".join([*trie.vocabulary.words, ""]).encode(errors="replace")
        self._pool = np.frombuffer(words, np.uint8)
        self._starts = np.concatenate([[0], np.flatnonzero(self._pool == NEWLINE) + 1])
        self._lengths = np.diff(self._starts).astype(np.int32)

    def write(
        self, order: int, kept: Flags | None, numbers: Callable[[slice], tuple[Ints, Ints]]
    ) -> None:
        """`numbers` gives those before and after some nodes, in units of the last decimal place."""

        def lines(nodes: slice) -> Array:
            columns, (before, after) = self._speller.words(nodes, order).T, numbers(nodes)
            if kept is not None and not (chosen := kept[nodes]).all():
                columns = columns.compress(chosen, axis=1)
                before, after = (n[chosen] if len(n) else n for n in (before, after))
            room = self._lengths.take(columns).sum() + _NUMBER_BYTES * (len(before) + len(after))
            out = np.empty(room, np.uint8)
            size = _format.sized(self._size * (self._trie.order + 2) * _STEPS_PER_FIELD // 2)(
                columns.ravel(), order, self._pool, self._starts, before, after, self._decimals, out
            )
            return out[:size]

        parts = stretches(self._trie, order)
        for nodes, text in zip(parts, in_threads(lines, parts), strict=True):
            self._file.write(text.data)
            report("Writing n-grams", nodes.stop / self._size)


@subroutine
def _put_number(out: Array, at: int, number: int, decimals: int) -> int:
    out[at] = MINUS
    at += number < 0
    number = abs(number)
    while decimals and number % 10 == 0:
        number, decimals = number // 10, decimals - 1
    digits, limit = 1, 10
    while digits <= decimals or limit <= number:
        digits, limit = digits + 1, limit * 10
    stop = at + digits + (decimals > 0)
    for place in range(digits):
        out[stop - 1 - place - (0 < decimals <= place)] = ZERO + number % 10
        number //= 10
    if decimals:
        out[stop - 1 - decimals] = POINT
    return stop


@Kernel
def _format(
    columns: Ints,
    order: int,
    pool: Array,
    starts: Ints,
    before: Ints,
    after: Ints,
    decimals: int,
    out: Array,
) -> int:
    at, lines = 0, len(columns) // order
    for line in range(lines):
        if len(before):
            at = _put_number(out, at, before[line], decimals) + 1
            out[at - 1] = TAB
        for column in range(order):
            word = columns[column * lines + line]
            for byte in range(starts[word], starts[word + 1]):
                out[at] = pool[byte]
                at += 1
            out[at - 1] = SPACE
        if len(after):
            out[at - 1] = TAB
            at = _put_number(out, at, after[line], decimals) + 1
        out[at - 1] = NEWLINE
    return at
