"""The lines of an ARPA section: a log10 probability, the words, and perhaps a backoff weight."""

import math
import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from smoothlab.counts.backoff_table import LOG_ZERO
from smoothlab.formats.arpa.scanning import scan
from smoothlab.support.arrays import Floats
from smoothlab.text.chunk_table import Spans

# As in KenLM, a vertical tab or a form feed is part of a word.
_FIELD = re.compile(rb"[^ \t\r]+")
_ROUNDED_ONE = 1e-4  # Some toolkits write a certain word's logarithm as just over 0.
_MOST_BACKOFF = 100  # CMU Sphinx writes 99.999 for an infinite weight.
_ZERO_SPELLINGS = re.compile(rb"-(inf|infinity|1\.#inf0*)", re.IGNORECASE)


class BadEntry(Exception):
    """The entry with this index in its block can't be read."""

    def __init__(self, index: int, why: str, remedy: str = "") -> None:
        self.index, self.why, self.remedy = index, why, remedy


class Entries(NamedTuple):
    """What a block of whole lines holds."""

    numbers: Floats  # A row for each entry: its probability and its backoff weight.
    words: list[bytes] | Spans
    lines: int

    def spelled(self) -> list[bytes]:
        if isinstance(self.words, list):
            return self.words
        spans = map(slice, self.words.starts.tolist(), self.words.stops.tolist(), strict=True)
        return list(map(self.words.padded.__getitem__, spans))


def parse(text: bytes, order: int, compiled: bool) -> Entries:
    if compiled and (scanned := scan(text, order)) and _are_usual(scanned[0]):
        return Entries(*scanned)
    split = _FIELD.findall if b"\v" in text or b"\f" in text else bytes.split
    fields: list[bytes] = []
    words: list[bytes] = []
    for index, row in enumerate(map(split, filter(bytes.strip, text.split(b"\n")))):
        if not 0 < len(row) - order < 3:
            wanted = "1 word" if order == 1 else f"{order} words"
            raise BadEntry(index, f"is not a probability, {wanted} and an optional backoff weight")
        words += row[1 : order + 1]
        fields += row[0], row[-1] if len(row) == order + 2 else b"0"
    return Entries(_logarithms(fields), words, text.count(b"\n"))


def _are_usual(numbers: Floats) -> bool:
    return not len(numbers) or bool(
        numbers[:, 0].max() <= 0 and -math.inf < numbers.min() <= numbers.max() <= _MOST_BACKOFF
    )


def _logarithms(fields: list[bytes]) -> Floats:
    with suppress(ValueError):
        numbers = np.fromiter(map(float, fields), np.float64).reshape(-1, 2)
        if _are_usual(numbers) and b"_" not in b"".join(fields):
            return numbers
    checked = [_logarithm(field, *divmod(at, 2)) for at, field in enumerate(fields)]
    return np.array(checked, np.float64).reshape(-1, 2)


def _logarithm(field: bytes, index: int, is_backoff: int) -> float:
    if _ZERO_SPELLINGS.fullmatch(field):
        return LOG_ZERO
    number = math.nan
    with suppress(ValueError):
        number = float(field.replace(b"_", b"?"))
    if not math.isfinite(number):
        raise BadEntry(index, f"has {quoted(field)} in place of a number")
    if is_backoff and number > _MOST_BACKOFF:
        raise BadEntry(index, f"has a log10 backoff weight above {_MOST_BACKOFF}")
    if not is_backoff and number > _ROUNDED_ONE:
        raise BadEntry(index, "has a log10 probability above 0")
    return number if is_backoff else min(number, 0)


def quoted(field: bytes) -> str:
    return repr(field[:40].decode(errors="replace"))
