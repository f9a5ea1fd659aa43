"""The fast way through a large ARPA file: compiled, and eight bytes at a time.

It gives up on a block that has anything unusual in it, and `arpa_entries` reads that line by line.
"""

from typing import NamedTuple

import numpy as np

from smoothlab.arrays import Array, Floats, Ints
from smoothlab.formats.ngram_lines import MINUS, NEWLINE, PADDING, POINT, SPACE, ZERO, eights
from smoothlab.kernels import WORTH_COMPILING, Kernel, prefetch, subroutine

_PLUS, _EXPONENT = b"+e"
_MOST_MANTISSA = 10**17
_POWERS = np.array([float(10**exponent) for exponent in range(100)])
_KEY_BYTES = 12
_SCATTER = 0x2545F4914F6CDD1D
_ID = 0xFFFFFFFF
_AHEAD = 24


class Scanned(NamedTuple):
    padded: bytes
    numbers: Floats  # A row for each entry: its probability and its backoff weight.
    spans: Ints  # A row for each word: where it starts and stops.
    lines: int


def scan(text: bytes, order: int) -> Scanned | None:
    """`text` is whole lines."""
    padded = text + PADDING
    data, gaps = np.frombuffer(padded, np.uint8)[: len(text)], np.empty(len(text), np.int32)
    gaps = gaps[: _find_gaps.sized(WORTH_COMPILING)(data, gaps)]
    numbers, spans = np.empty((len(gaps) // (order + 1) + 1, 2)), np.empty((len(gaps), 2), np.int32)
    entries, lines = _scan.sized(WORTH_COMPILING)(data, gaps, order, _POWERS, numbers, spans)
    return (
        None if entries < 0 else Scanned(padded, numbers[:entries], spans[: entries * order], lines)
    )


@Kernel
def _find_gaps(data: Array, gaps: Ints) -> int:
    found = 0
    for at in range(len(data)):
        gaps[np.uint64(found)] = at
        found += data[at] <= SPACE
    return found


@subroutine
def _digits(data: Array, at: int, value: int) -> tuple[int, int]:
    """It stops at the gap that ends the field, if not before."""
    while ZERO <= data[at] <= ZERO + 9 and value < _MOST_MANTISSA:
        value = value * 10 + (data[at] - ZERO)
        at += 1
    return at, value


@subroutine
def _decimal(data: Array, start: int, stop: int, powers: Floats) -> float:
    """NaN for anything but a plain number."""
    negative = data[start] == MINUS
    point, mantissa = _digits(data, start + negative, 0)
    at, decimals = point, 0
    if data[point] == POINT:
        at, mantissa = _digits(data, point + 1, mantissa)
        decimals = at - point - 1
    if at + 2 < stop and data[at] | 32 == _EXPONENT and data[at + 1] in (MINUS, _PLUS):
        sign = 1 if data[at + 1] == MINUS else -1
        at, exponent = _digits(data, at + 2, 0)
        decimals += sign * exponent
    if at < stop or point == start + negative or not 0 <= decimals < len(powers):
        return np.nan
    return float((-mantissa if negative else mantissa) / powers[decimals])


@Kernel
def _scan(
    data: Array, gaps: Ints, order: int, powers: Floats, numbers: Floats, spans: Ints
) -> tuple[int, int]:
    start = entries = words = lines = fields = 0
    for stop in gaps:
        if stop > start:
            if 0 < fields <= order:
                spans[words, 0], spans[words, 1] = start, stop
                words += 1
            else:
                numbers[entries, 1] = 0
                numbers[entries, int(fields > 0)] = _decimal(data, start, stop, powers)
            fields += 1
        if data[stop] == NEWLINE:
            if 0 < fields <= order or fields > order + 2:
                return -1, 0
            entries, lines, fields = entries + (fields > 0), lines + 1, 0
        elif not ((data[stop] == SPACE) | ((data[stop] >= 9) & (data[stop] <= 13))):
            return -1, 0
        start = stop + 1
    return entries, lines


class WordTable:
    """A fixed list of words, to be found by their bytes. Threads can share it."""

    def __init__(self, lines: bytes, first_id: int) -> None:
        stops = np.flatnonzero(np.frombuffer(lines, np.uint8) == NEWLINE)
        self._pool, self._first_id = eights(lines + PADDING), first_id
        self._spans = np.stack([np.append(0, stops[:-1] + 1), stops], axis=1).astype(np.int32)
        self._slots = np.zeros(4 << len(stops).bit_length(), np.int64)
        _enter.sized(WORTH_COMPILING)(self._keys(self._pool, self._spans), self._slots, first_id)

    def _keys(self, text: Ints, spans: Ints) -> Ints:
        keys = np.empty((len(spans), 3), np.int64)
        _keys.sized(WORTH_COMPILING)(text, spans, len(self._slots), keys)
        return keys

    def ids(self, scanned: Scanned) -> Ints:
        """0 for a word that isn't in the list."""
        text, spans = eights(scanned.padded), scanned.spans
        ids = np.empty(len(spans), np.int32)
        _look_up.sized(WORTH_COMPILING)(
            text,
            spans,
            self._keys(text, spans),
            self._slots,
            self._pool,
            self._spans,
            self._first_id,
            ids,
        )
        return ids


@subroutine
def _first_bytes(text: Ints, at: int, length: int) -> int:
    """Up to eight. It shifts in two halves, because no shift can be by all 64 bits."""
    half = 4 * min(max(length, 0), 8)
    return int(text[at] & ((1 << half << half) - 1))


@Kernel
def _keys(text: Ints, spans: Ints, slots: int, keys: Ints) -> None:
    """A word's first eight bytes; its next four, or a hash of all the rest; and its first slot."""
    for word in range(len(spans)):
        start, stop = spans[word, 0], spans[word, 1]
        head, tail = (
            _first_bytes(text, start, stop - start),
            _first_bytes(text, start + 8, stop - start - 8),
        )
        if stop - start > _KEY_BYTES:
            for at in range(start + 16, stop, 8):
                tail = (tail ^ tail >> 29) * _SCATTER + _first_bytes(text, at, stop - at)
            tail = (tail * _SCATTER >> 32) & 0xFFFFFE00 | 256  # No short word has this tail.
        mixed = (head ^ head >> 29) * _SCATTER + tail
        keys[word, 0], keys[word, 1] = head, tail << 32
        keys[word, 2] = (mixed * _SCATTER >> 31) & (slots - 2)


@Kernel
def _enter(keys: Ints, slots: Ints, first_id: int) -> None:
    for word in range(len(keys)):
        slot = keys[word, 2]
        while slots[slot + 1]:
            slot = (slot + 2) & (len(slots) - 1)
        slots[slot], slots[slot + 1] = keys[word, 0], keys[word, 1] | (first_id + word)


@subroutine
def _same(text: Ints, start: int, length: int, pool: Ints, pooled: int, its_length: int) -> bool:
    at = 8
    while length == its_length and at < length:
        if _first_bytes(text, start + at, length - at) != _first_bytes(
            pool, pooled + at, length - at
        ):
            return False
        at += 8
    return length == its_length


@Kernel
def _look_up(
    text: Ints,
    spans: Ints,
    keys: Ints,
    slots: Ints,
    pool: Ints,
    pooled: Ints,
    first_id: int,
    ids: Ints,
) -> None:
    for word in range(len(keys)):
        prefetch(slots, keys[min(word + _AHEAD, len(keys) - 1), 2])
        slot, length = keys[word, 2], spans[word, 1] - spans[word, 0]
        while slots[slot + 1]:
            if (slots[slot] == keys[word, 0]) & ((slots[slot + 1] ^ keys[word, 1]) >> 32 == 0):
                if length <= _KEY_BYTES:
                    break
                its = (slots[slot + 1] & _ID) - first_id
                if _same(
                    text,
                    spans[word, 0],
                    length,
                    pool,
                    pooled[its, 0],
                    pooled[its, 1] - pooled[its, 0],
                ):
                    break
            slot = (slot + 2) & (len(slots) - 1)
        ids[word] = slots[slot + 1] & _ID
