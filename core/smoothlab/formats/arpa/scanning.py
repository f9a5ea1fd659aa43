"""The fast way through a large ARPA file: compiled, and eight bytes at a time.

It gives up on a block that has anything unusual in it, which is then read line by line.
Positions are unsigned, which spares Numba a test for a negative index at every read.
"""

import numpy as np

from smoothlab.formats.characters import MINUS, NEWLINE, POINT, SPACE, TAB, ZERO
from smoothlab.support.arrays import FIRST_BYTES, PADDING, Array, Floats, Ints, eights
from smoothlab.support.kernels import WORTH_COMPILING, Kernel, subroutine
from smoothlab.text.chunk_table import Spans

_SEPARATORS = 1 << SPACE | 1 << TAB | 1 << ord("\r")
_PLUS, _EXPONENT = b"+e"
_MOST_MANTISSA = 10**17
_POWERS = np.array([float(10**exponent) for exponent in range(100)])


def scan(text: bytes, order: int) -> tuple[Floats, Spans, int] | None:
    """The fields of `Entries`, for some whole lines."""
    padded = text + PADDING
    data = np.frombuffer(padded, np.uint8)[: len(text)]
    gaps = np.flatnonzero(data <= SPACE).view(np.uint64)
    numbers = np.empty((len(gaps) // (order + 1) + 1, 2))
    starts, stops = np.empty((2, len(gaps)), np.uint32)
    entries, lines = _scan.sized(WORTH_COMPILING)(
        data, eights(padded), gaps, order, numbers.ravel(), starts, stops
    )
    words = Spans(padded, starts[: entries * order], stops[: entries * order])
    return (numbers[:entries], words, lines) if entries >= 0 else None


@subroutine
def _digits(data: Array, at: int, value: int) -> tuple[int, int]:
    """It stops at the gap that ends the field, if not before."""
    while ZERO <= data[at] <= ZERO + 9 and value < _MOST_MANTISSA:
        value = value * 10 + (data[at] - ZERO)
        at += 1
    return at, value


@subroutine
def _any_decimal(data: Array, start: int, stop: int) -> float:
    point, mantissa = _digits(data, start, 0)
    at, decimals = point, 0
    if data[point] == POINT:
        at, mantissa = _digits(data, point + 1, mantissa)
        decimals = at - point - 1
    if at + 2 < stop and data[at] | 32 == _EXPONENT and data[at + 1] in (MINUS, _PLUS):
        sign = 1 if data[at + 1] == MINUS else -1
        at, exponent = _digits(data, at + 2, 0)
        decimals += sign * exponent
    if at < stop or point == start or not 0 <= decimals < len(_POWERS):
        return np.nan
    return float(mantissa / _POWERS[decimals])


@subroutine
def _short_decimal(text: Ints, start: int, stop: int) -> float:
    """One digit, a point and up to eight more, as nearly all are; otherwise -1."""
    head, decimals = text[np.uint64(start)], stop - start - 2
    whole = (head & 0xFFFF) - (POINT << 8 | ZERO)
    if decimals < 0 or decimals > 8 or whole < 0 or whole > 9:
        return -1.0
    digits = (text[np.uint64(start + 2)] ^ 0x3030303030303030) & FIRST_BYTES[decimals]
    if (digits | digits + 0x0606060606060606) & ~0x0F0F0F0F0F0F0F0F:
        return -1.0
    digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF
    digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF
    digits = (digits * 10_000 + (digits >> 32)) & 0xFFFFFFFF
    return float((whole * 10**8 + digits) / 1e8)


@Kernel
def _scan(
    data: Array, text: Ints, gaps: Ints, order: int, numbers: Floats, starts: Ints, stops: Ints
) -> tuple[int, int]:
    """How many entries and lines there are, or -1. A field that is no plain number gives NaN."""
    start = entries = words = lines = fields = 0
    for gap in range(len(gaps)):
        stop = int(np.int64(gaps[gap]))
        if stop > start:
            if 0 < fields <= order:
                starts[np.uint64(words)], stops[np.uint64(words)] = start, stop
                words += 1
            else:
                negative = data[np.uint64(start)] == MINUS
                size = _short_decimal(text, start + negative, stop)
                if size < 0:
                    size = _any_decimal(data, start + negative, stop)
                numbers[np.uint64(2 * entries + 1)] = 0
                numbers[np.uint64(2 * entries + (fields > 0))] = -size if negative else size
            fields += 1
        byte = data[gaps[gap]]
        if byte == NEWLINE:
            if 0 < fields <= order or fields > order + 2:
                return -1, 0
            entries, lines, fields = entries + (fields > 0), lines + 1, 0
        elif not _SEPARATORS >> byte & 1:  # A control character, within a word.
            return -1, 0
        start = stop + 1
    return entries, lines
