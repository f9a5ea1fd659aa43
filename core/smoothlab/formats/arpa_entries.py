"""The lines of an ARPA section: a log10 probability, the words, and perhaps a backoff weight."""

import math
import re
from typing import NamedTuple

import numpy as np

from smoothlab.arrays import Array, Floats
from smoothlab.formats.arpa_tables import LOG_ZERO
from smoothlab.formats.ngram_lines import MINUS, NEWLINE, POINT, SPACE, ZERO, BadEntry
from smoothlab.kernels import Kernel, subroutine

_PLUS, _EXPONENT = b"+e"
_MOST_MANTISSA = 10**17
_POWERS = np.array([float(10**exponent) for exponent in range(300)])
_ROUNDED_ONE = 1e-4  # Some toolkits write a certain word's logarithm as just over 0.
_MOST_BACKOFF = 99.0
_ZERO_SPELLINGS = re.compile(rb"-(inf|infinity|1\.#inf0*)", re.IGNORECASE)


class Entries(NamedTuple):
    log_probability: Floats
    log_backoff: Floats
    words: bytes  # Those of all the entries, as one line.
    lines: int


def parse(text: bytes, order: int, steps: int) -> Entries:
    """Read whole lines. `steps` is the size of the whole job, as `Kernel.sized` takes it."""
    most = len(text) // (2 * order + 2) + 1
    numbers, words = np.empty(2 * most), np.empty(len(text) + 1, np.uint8)
    entries, size, lines, whole = _parse.sized(steps)(
        np.frombuffer(text, np.uint8), order, _POWERS, numbers, words
    )
    probabilities, backoffs = numbers[: 2 * entries].reshape(-1, 2).T.copy()
    usual = (probabilities <= 0) & (probabilities > -np.inf) & (abs(backoffs) <= _MOST_BACKOFF)
    if not (whole and usual.all()):
        rows = [line for line in text.split(b"\n") if line.strip()]
        for index in np.flatnonzero(~usual).tolist():
            probabilities[index], backoffs[index] = _unusual(rows[index].split(), order, index)
        if not whole:
            raise BadEntry(
                entries,
                f"is not a probability, {order} word{'s' * (order > 1)} and an optional backoff",
            )
    words[size] = NEWLINE
    return Entries(probabilities, backoffs, words[: size + 1].tobytes(), lines)


def _unusual(fields: list[bytes], order: int, index: int) -> tuple[float, float]:
    probability, backoff = (_logarithm(n, index) for n in (fields[0], [*fields, b"0"][order + 1]))
    if probability > _ROUNDED_ONE:
        raise BadEntry(index, "has a log10 probability above 0")
    if backoff > _MOST_BACKOFF:
        raise BadEntry(index, f"has a log10 backoff weight above {_MOST_BACKOFF:g}")
    return min(probability, 0), backoff


def _logarithm(field: bytes, index: int) -> float:
    if _ZERO_SPELLINGS.fullmatch(field):
        return LOG_ZERO
    try:
        if b"_" not in field and math.isfinite(number := float(field)):
            return number
    except ValueError:
        pass
    raise BadEntry(index, f"has {field.decode(errors='replace')[:40]!r} in place of a number")


# Every scan below stops at a newline, and the text ends in one.


@subroutine
def _in_field(byte: int) -> bool:
    return byte > SPACE or not (byte == SPACE or 9 <= byte <= 13)


@subroutine
def _digits(data: Array, at: int, value: int) -> tuple[int, int]:
    while ZERO <= data[at] <= ZERO + 9 and value < _MOST_MANTISSA:
        value = value * 10 + (data[at] - ZERO)
        at += 1
    return at, value


@subroutine
def _number(data: Array, at: int, powers: Floats) -> tuple[int, float]:
    """Where a field ends, and its value; NaN for anything but a plain decimal."""
    negative = data[at] == MINUS
    start = at + negative
    point, mantissa = _digits(data, start, 0)
    at, decimals = point, 0
    if data[point] == POINT:
        at, mantissa = _digits(data, point + 1, mantissa)
        decimals = at - point - 1
        while ZERO <= data[at] <= ZERO + 9:
            at += 1
    plain = point > start or decimals > 0
    if data[at] | 32 == _EXPONENT and (data[at + 1] == MINUS or data[at + 1] == _PLUS):
        start = at + 2
        at, exponent = _digits(data, start, 0)
        decimals += exponent if data[start - 1] == MINUS else -exponent
        plain = plain and at > start
    while _in_field(data[at]):
        at, plain = at + 1, False
    value = mantissa / powers[decimals] if plain and 0 <= decimals < len(powers) else math.nan
    return at, -value if negative else value


@Kernel
def _parse(
    data: Array, order: int, powers: Floats, numbers: Floats, words: Array
) -> tuple[int, int, int, bool]:
    """Stop at the first line with too few or too many fields."""
    at = entries = size = lines = fields = 0
    while at < len(data):
        if _in_field(data[at]):
            if 0 < fields <= order:
                while _in_field(data[at]):
                    words[size] = data[at]
                    at, size = at + 1, size + 1
                words[size] = SPACE
                size += 1
            else:
                numbers[2 * entries + 1] = 0
                at, numbers[2 * entries + (fields > 0)] = _number(data, at, powers)
            fields += 1
        if data[at] == NEWLINE:
            if 0 < fields <= order or fields > order + 2:
                return entries, size, lines, False
            entries, lines, fields = entries + (fields > 0), lines + 1, 0
        at += 1
    return entries, size, lines, True
