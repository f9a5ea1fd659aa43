"""A trie's n-grams as lines: `number<TAB>words<TAB>number`, with either number left out."""

import re
from collections.abc import Callable
from functools import cache
from typing import BinaryIO

import numpy as np

from smoothlab.counts.trie import Trie
from smoothlab.counts.walking import Speller, node_blocks
from smoothlab.errors import OutputError
from smoothlab.formats.characters import MINUS, NEWLINE, POINT, SPACE, TAB, ZERO
from smoothlab.support.arrays import FIRST_BYTES, PADDING, Array, Flags, Floats, Ints, eights
from smoothlab.support.kernels import POSITIVE, Kernel, prefetch, subroutine
from smoothlab.support.progress import report
from smoothlab.support.threads import in_threads
from smoothlab.text.vocabulary import RESERVED

NO_NUMBERS = np.zeros(0)

_SCALE = 10**7  # Numbers are written to seven decimal places, less trailing zeros.
_NUMBER_BYTES = 26  # A sign, 16 digits, a point, the decimals and a separator.
_SLOT_BYTES = 15
_STEPS_PER_LINE = 20
_AHEAD = 32
_UNWRITABLE = re.compile("[\0\t\n\r \ud800-\udfff]")
_SURROGATE = re.compile(b"\xed[\xa0-\xbf]")


class LineWriter:
    def __init__(self, trie: Trie, order: int, file: BinaryIO, own_markers: bool = False) -> None:
        """With `own_markers`, those of an imported model or a word list are spelled its way."""
        self._trie, self._file = trie, file
        self._speller, self._size = Speller(trie, order), trie.starts[order + 1]
        self._format = _format.sized(_STEPS_PER_LINE * self._size)
        markers = list(RESERVED)
        if own_markers:
            for spelling, marker in reversed(trie.vocabulary.spellings.items()):
                markers[marker] = spelling
        pool = b"".join(["\n".join([*markers, ""]).encode(), trie.vocabulary.lines, PADDING])
        self._starts = np.append(0, np.flatnonzero(np.frombuffer(pool, np.uint8) == NEWLINE) + 1)
        if len(self._starts) > len(trie.vocabulary) + 1 or _has_unwritable(trie.vocabulary.lines):
            word = next(word for word in trie.vocabulary.words if _UNWRITABLE.search(word))
            raise OutputError(
                f"The word {word!r:.40} holds white space, a NUL or half of a surrogate pair, "
                "which this format can't. Clean the sentences, or save the model as .smoothlab."
            )
        self._pool, firsts, self._lengths = eights(pool), self._starts[:-1], np.diff(self._starts)
        # For each word, in one read of memory: its first 15 bytes, and its length.
        tails = self._pool[firsts + 8] & FIRST_BYTES[7] | np.minimum(self._lengths - 1, 127) << 56
        self._slots = np.stack([self._pool[firsts], tails], axis=1).ravel()
        self._longest = int(self._lengths.max())

    def write(
        self, order: int, kept: Flags, numbers: Callable[[slice], tuple[Floats, Floats]]
    ) -> None:
        """`numbers` gives those before and after some nodes: finite, and under 10 ** 16."""

        def lines(nodes: slice) -> memoryview:
            columns, (before, after) = self._speller.words(nodes, order).T, numbers(nodes)
            if not (chosen := kept[nodes]).all():
                columns = columns.compress(chosen, axis=1)
                before, after = (n[chosen] if len(n) else n for n in (before, after))
            # Room for the most there could be: pages that are never written take no memory.
            if (room := columns.size * self._longest) > 1 << 25:
                room = int(self._lengths.take(columns).sum())
            room += _NUMBER_BYTES * (len(before) + len(after)) + len(PADDING)
            out = np.empty(room, np.uint8)
            words = columns.ravel(), order, self._pool, self._starts, self._slots
            size = self._format(*words, before, after, _digits(), out, eights(out.data))
            return out[:size].data

        parts = node_blocks(self._trie, order, 1 << 15)
        for nodes, text in zip(parts, in_threads(lines, parts), strict=True):
            self._file.write(text)
            report("Writing n-grams", nodes.stop / self._size)


def _has_unwritable(lines: bytes) -> bool:
    return any(byte in lines for byte in b"\0\t\r ") or bool(_SURROGATE.search(lines))


@cache
def _digits() -> Ints:
    """The four digits of each number under 10,000, and in the next byte its trailing zeros."""
    numbers = np.arange(10_000)
    digits = sum((ZERO + numbers // 10 ** (3 - at) % 10) << 8 * at for at in range(4))
    zeros = sum(numbers % 10**at == 0 for at in range(1, 5))
    return np.asarray(digits | zeros << 32, np.int64)


@subroutine
def _put_number(out: Array, wide: Ints, at: int, number: float, digits: Ints) -> int:
    whole = int(abs(number))
    part = round((abs(number) - whole) * _SCALE) & POSITIVE
    if part == _SCALE:
        whole, part = whole + 1, 0
    out[at & POSITIVE] = MINUS
    at += (number < 0) & (whole + part > 0)
    stop, limit = at + 1, 10
    while limit <= whole:
        stop, limit = stop + 1, limit * 10
    for place in range(stop - 1, at, -1):
        whole, out[place] = whole // 10, ZERO + whole % 10
    out[at & POSITIVE] = ZERO + whole
    high, low = digits[part // 10_000], digits[part % 10_000]
    wide[stop & POSITIVE] = (low & 0xFFFFFFFF) << 32 | high & 0xFFFFFF00 | POINT
    return int(stop + 8 - (low >> 32) - (high >> 32) * (low >> 34))


@Kernel
def _format(
    columns: Ints,
    order: int,
    pool: Ints,
    starts: Ints,
    slots: Ints,
    before: Floats,
    after: Floats,
    digits: Ints,
    out: Array,
    wide: Ints,
) -> int:
    """`wide` is `out`, eight bytes at a time. What runs past a field's end is overwritten."""
    at, lines = 0, len(columns) // order
    for line in range(lines):
        if len(before):
            at = _put_number(out, wide, at, before[line], digits) + 1
            out[(at - 1) & POSITIVE] = TAB
        for place in range(line, len(columns), lines):
            prefetch(slots, 2 * columns[min(place + _AHEAD, len(columns) - 1) & POSITIVE])
            word = columns[place & POSITIVE] & POSITIVE
            head, tail = slots[2 * word], slots[2 * word + 1]
            wide[at & POSITIVE], wide[(at & POSITIVE) + 8], length = head, tail, tail >> 56
            if length > _SLOT_BYTES:
                length = starts[word + 1] - starts[word] - 1
                for byte in range(8, length, 8):
                    wide[at + byte] = pool[starts[word] + byte]
            at += length + 1
            out[(at - 1) & POSITIVE] = SPACE
        if len(after):
            out[(at - 1) & POSITIVE] = TAB
            at = _put_number(out, wide, at, after[line], digits) + 1
        out[(at - 1) & POSITIVE] = NEWLINE
    return at
