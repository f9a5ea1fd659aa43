"""The lines of an ARPA section: a log10 probability, the words, and perhaps a backoff weight."""

import math
import re
from bisect import bisect_left
from contextlib import suppress
from itertools import compress, count, repeat
from typing import NamedTuple

import numpy as np

from smoothlab.counts.backoff_table import LOG_ZERO
from smoothlab.formats.arpa.scanning import Scanned, scan
from smoothlab.formats.arpa.words import WordTable
from smoothlab.formats.ngram_lines import BadEntry
from smoothlab.support.arrays import Floats, Ints, run_starts
from smoothlab.support.caching import cached_property
from smoothlab.text.tokeniser import MARKER_SPELLINGS
from smoothlab.text.vocabulary import ABSENT, FIRST_WORD, RESERVED, START, Vocabulary

_ROUNDED_ONE = 1e-4  # Some toolkits write a certain word's logarithm as just over 0.
_MOST_BACKOFF = 99.0
_ZERO_SPELLINGS = re.compile(rb"-(inf|infinity|1\.#inf0*)", re.IGNORECASE)


class Entries(NamedTuple):
    """What a block of whole lines holds."""

    numbers: Floats  # A row for each entry: its probability and its backoff weight.
    words: list[bytes] | Scanned
    lines: int

    def spelled(self) -> list[bytes]:
        if isinstance(self.words, list):
            return self.words
        spans = map(slice, self.words.starts.tolist(), self.words.stops.tolist())
        return list(map(self.words.padded.__getitem__, spans))


def parse(text: bytes, order: int, compiled: bool) -> Entries:
    scanned = scan(text, order) if compiled else None
    if scanned and _are_usual(scanned.numbers):
        return Entries(scanned.numbers, scanned, scanned.lines)
    fields: list[bytes] = []
    words: list[bytes] = []
    for index, row in enumerate(filter(None, map(bytes.split, text.split(b"\n")))):
        if not 0 < len(row) - order < 3:
            wanted = f"{order} word{'s' * (order > 1)}"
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
    return np.array([_logarithm(field, *divmod(at, 2)) for at, field in enumerate(fields)]).reshape(
        -1, 2
    )


def _logarithm(field: bytes, index: int, is_backoff: int) -> float:
    if _ZERO_SPELLINGS.fullmatch(field):
        return LOG_ZERO
    number = math.nan
    with suppress(ValueError):
        number = float(field.replace(b"_", b"?"))
    if not math.isfinite(number):
        raise BadEntry(index, f"has {_quoted(field)} in place of a number")
    if is_backoff and number > _MOST_BACKOFF:
        raise BadEntry(index, f"has a log10 backoff weight above {_MOST_BACKOFF:g}")
    if not is_backoff and number > _ROUNDED_ONE:
        raise BadEntry(index, "has a log10 probability above 0")
    return number if is_backoff else min(number, 0)


def _quoted(field: bytes) -> str:
    return repr(field[:40].decode(errors="replace"))


def unigram_words(entries: Entries) -> list[bytes]:
    words = entries.spelled()
    text = b"\n".join(words)
    try:
        text.decode()
    except UnicodeDecodeError as error:
        remedy = "Name its encoding, as in --encoding cp1252"
        raise BadEntry(text.count(b"\n", 0, error.start), "is not UTF-8 text", remedy) from None
    if b"\0" in text:
        raise BadEntry(text.count(b"\n", 0, text.index(b"\0")), "has a zero byte")
    return words


class Lexicon:
    """The unigrams' ids. <UNK> and its like are markers, unless the usual spelling is there too."""

    def __init__(self, words: list[bytes], log_probability: Floats) -> None:
        ranked = sorted(range(len(words)), key=words.__getitem__)
        ordered = np.array(words, object).take(ranked)
        is_new = run_starts(ordered)
        distinct = ordered[is_new].tolist()
        markers, places = {marker: marker.encode() for marker in RESERVED[START:]}, {}
        for spelling, marker in MARKER_SPELLINGS.items():
            at = bisect_left(distinct, word := spelling.encode())
            if distinct[at : at + 1] == [word] and marker not in places:
                markers[marker], places[marker] = word, at
        is_word = np.ones(len(distinct), np.bool_)
        is_word[list(places.values())] = False
        ids = np.cumsum(is_word, dtype=np.int32) + (FIRST_WORD - 1)
        ids[list(places.values())] = list(map(RESERVED.index, places))
        self.unigrams = np.empty(len(words), np.int32)  # The id of each of `words`.
        self.unigrams[ranked] = ids.take(np.cumsum(is_new) - 1)
        self._log_probability = log_probability
        self._lines = b"\n".join([*markers.values(), *compress(distinct, is_word.tolist()), b""])
        self.vocabulary = Vocabulary(self._lines.decode().split("\n")[len(markers) : -1])

    @cached_property
    def _ids(self) -> dict[bytes, int]:
        return dict(zip(self._lines.split(), count(START)))

    @cached_property
    def _table(self) -> WordTable:
        rarity = np.full(len(self.vocabulary), -np.inf)
        rarity[self.unigrams] = -self._log_probability
        rarity[START] = -np.inf
        return WordTable(self._lines, START, rarity[START:].argsort() + START)

    def ngrams(self, entries: Entries, order: int) -> Ints:
        """A row of word ids for each entry."""
        if isinstance(entries.words, list):
            ids = np.fromiter(map(self._ids.get, entries.words, repeat(ABSENT)), np.int32)
        else:
            ids = self._table.ids(entries.words)
        if not ids.all():
            word = entries.spelled()[first := int(ids.argmin())]
            raise BadEntry(first // order, f"has the word {_quoted(word)}, which is not a unigram")
        return ids.reshape(-1, order)
