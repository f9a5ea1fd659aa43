"""A trie's n-grams as lines: `number<TAB>words<TAB>number`, with either number left out."""

import re
from collections.abc import Callable
from functools import cache
from typing import BinaryIO

import numpy as np

from smoothlab.counts.trie import Trie
from smoothlab.counts.walking import Speller, node_blocks
from smoothlab.errors import OutputError
from smoothlab.formats.ngram_lines import MINUS, NEWLINE, PADDING, POINT, SPACE, TAB, ZERO, eights
from smoothlab.support.arrays import Array, Flags, Floats, Ints
from smoothlab.support.caching import cached_property
from smoothlab.support.kernels import WORTH_COMPILING, Kernel, prefetch, subroutine
from smoothlab.support.progress import report
from smoothlab.support.threads import in_threads

NO_NUMBERS = np.zeros(0)

_SCALE = 10**7  # Numbers are written to seven decimal places, less trailing zeros.
_NUMBER_BYTES = 26  # A sign, 16 digits, a point, the decimals and a separator.
_SLOT_BYTES = 15
_WORTH_COMPILING = 300_000  # Lines that Python writes in the time Numba takes to load.
_AHEAD = 16
_SURROGATE = re.compile(rb"\xed[\xa0-\xbf]")


class LineWriter:
    def __init__(self, trie: Trie, order: int, file: BinaryIO) -> None:
        self._trie, self._file = trie, file
        self._speller, self._size = Speller(trie, order), trie.starts[order + 1]
        self._spelling = _Spelling(trie.vocabulary.words)

    def write(
        self, order: int, kept: Flags, numbers: Callable[[slice], tuple[Floats, Floats]]
    ) -> None:
        """`numbers` gives those before and after some nodes: finite, and under 10 ** 16."""
        spell = self._spelling.compiled if self._size > _WORTH_COMPILING else self._spelling.plain

        def lines(nodes: slice) -> bytes | memoryview:
            columns, (before, after) = self._speller.words(nodes, order).T, numbers(nodes)
            if not (chosen := kept[nodes]).all():
                columns = columns.compress(chosen, axis=1)
                before, after = (n[chosen] if len(n) else n for n in (before, after))
            return spell(columns, before, after)

        parts = node_blocks(self._trie, order, 1 << 15)
        for nodes, text in zip(parts, in_threads(lines, parts), strict=True):
            self._file.write(text)
            report("Writing n-grams", nodes.stop / self._size)


class _Spelling:
    """Two ways to the same bytes, from a row of word ids for each place in the n-grams."""

    def __init__(self, words: list[str]) -> None:
        self._words = words
        self._pool = "\n".join([*words, ""]).encode(errors="surrogatepass")
        if b"\0" in self._pool or _SURROGATE.search(self._pool):
            raise OutputError(
                "A word has a NUL or half of a surrogate pair in it, which a text file can't hold. "
                "Clean the sentences first."
            )

    def plain(self, columns: Ints, before: Floats, after: Floats) -> bytes:
        words = (map(self._words.__getitem__, column) for column in columns.tolist())
        fields = [
            _decimals(before),
            list(map(" ".join, zip(*words, strict=True))),
            _decimals(after),
        ]
        lines = map("\t".join, zip(*filter(None, fields), strict=True))
        return "\n".join([*lines, ""]).encode()

    @cached_property
    def _arrays(self) -> tuple[Ints, Ints, Ints, int]:
        """All the words end to end; where each starts; its first bytes and length; the longest."""
        pool = self._pool + PADDING
        starts = np.append(0, np.flatnonzero(np.frombuffer(pool, np.uint8) == NEWLINE) + 1)
        text, lengths = eights(pool), np.diff(starts) - 1
        tails = text[starts[:-1] + 8] & ((1 << 56) - 1) | np.minimum(lengths, 127) << 56
        return (
            text,
            starts,
            np.stack([text[starts[:-1]], tails], axis=1).ravel(),
            int(lengths.max()),
        )

    def compiled(self, columns: Ints, before: Floats, after: Floats) -> memoryview:
        pool, starts, slots, longest = self._arrays
        # Room for the most there could be: pages that are never written take no memory.
        room = columns.size * (longest + 1)
        if room > 1 << 23:
            room = _room.sized(WORTH_COMPILING)(columns.ravel(), starts)
        out = np.empty(room + _NUMBER_BYTES * (len(before) + len(after)) + len(PADDING), np.uint8)
        size = _format.sized(WORTH_COMPILING)(
            columns.ravel(),
            len(columns),
            pool,
            starts,
            slots,
            before,
            after,
            _digits(),
            out,
            eights(out.data),
        )
        return out[:size].data


def _decimals(numbers: Floats) -> list[str]:
    wholes, parts = np.divmod(abs(numbers), 1)
    carries, parts = np.divmod(np.rint(parts * _SCALE).astype(np.int64), _SCALE)
    wholes = wholes.astype(np.int64) + carries
    signs = np.where((numbers < 0) & (wholes + parts > 0), "-", "")
    return [
        f"{sign}{whole}.{part:07}".rstrip("0") if part else f"{sign}{whole}"
        for sign, whole, part in zip(signs.tolist(), wholes.tolist(), parts.tolist(), strict=True)
    ]


@cache
def _digits() -> Ints:
    """The four digits of each number under 10,000, and in the next byte its trailing zeros."""
    numbers = np.arange(10_000)
    digits = sum((ZERO + numbers // 10 ** (3 - at) % 10) << 8 * at for at in range(4))
    zeros = sum(numbers % 10**at == 0 for at in range(1, 5))
    return np.asarray(digits | zeros << 32, np.int64)


@Kernel
def _room(words: Ints, starts: Ints) -> int:
    room = 0
    for word in words:
        room += starts[word + 1] - starts[word]
    return room


@subroutine
def _put_number(out: Array, wide: Ints, at: int, number: float, digits: Ints) -> int:
    whole = int(abs(number))
    part = int(np.rint((abs(number) - whole) * _SCALE))
    if part == _SCALE:
        whole, part = whole + 1, 0
    out[at] = MINUS
    at += (number < 0) & (whole + part > 0)
    stop, limit = at + 1, 10
    while limit <= whole:
        stop, limit = stop + 1, limit * 10
    for place in range(stop - 1, at, -1):
        whole, out[place] = whole // 10, ZERO + whole % 10
    out[at] = ZERO + whole
    high, low = digits[part // 10_000], digits[part % 10_000]
    wide[stop] = low << 32 | high & 0xFFFFFF00 | POINT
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
            out[at - 1] = TAB
        for place in range(line, len(columns), lines):
            prefetch(slots, 2 * columns[min(place + _AHEAD, len(columns) - 1)])
            word = columns[place]
            head, tail = slots[2 * word], slots[2 * word + 1]
            wide[at], wide[at + 8], length = head, tail, tail >> 56
            if length > _SLOT_BYTES:
                length = starts[word + 1] - starts[word] - 1
                for byte in range(8, length, 8):
                    wide[at + byte] = pool[starts[word] + byte]
            at += length + 1
            out[at - 1] = SPACE
        if len(after):
            out[at - 1] = TAB
            at = _put_number(out, wide, at, after[line], digits) + 1
        out[at - 1] = NEWLINE
    return at
