"""The words of an ARPA file, and their ids."""

from itertools import repeat

import numpy as np

from smoothlab.formats.arpa.entries import Entries, quoted
from smoothlab.formats.ngram_lines import BadEntry
from smoothlab.support.arrays import Floats, Ints
from smoothlab.support.caching import cached_property
from smoothlab.text.chunk_table import ChunkTable, Spans, line_spans
from smoothlab.text.tokeniser import MARKER_SPELLINGS
from smoothlab.text.vocabulary import ABSENT, RESERVED, START, UNKNOWN, Vocabulary


def unigram_words(entries: Entries) -> list[str]:
    text = b"\n".join([*entries.spelled(), b""])
    if b"\0" in text:
        raise BadEntry(text.count(b"\n", 0, text.index(b"\0")), "has a zero byte")
    try:
        return text.decode().split("\n")[:-1]
    except UnicodeDecodeError as error:
        remedy = "Name its encoding, as in --encoding cp1252"
        raise BadEntry(text.count(b"\n", 0, error.start), "is not UTF-8 text", remedy) from None


def _markers(words: list[str], literal: bool) -> dict[str, int]:
    """The spellings that are markers here: of each marker, the most usual one that is listed.

    KenLM takes <UNK> for <unk> even if both are listed, and so do we, unless the file is `literal`.
    """
    listed, markers = MARKER_SPELLINGS.keys() & words, dict[str, int]()
    for spelling in filter(listed.__contains__, MARKER_SPELLINGS):
        marker = RESERVED.index(MARKER_SPELLINGS[spelling])
        if marker not in markers.values() or (marker == UNKNOWN and not literal):
            markers[spelling] = marker
    return markers


class Lexicon:
    def __init__(self, words: list[str], log_probability: Floats, literal: bool) -> None:
        markers = _markers(words, literal)
        self.has_two_unknowns = list(markers.values()).count(UNKNOWN) > 1
        ordinary = sorted(word for word in dict.fromkeys(words) if word not in markers)
        spellings = {word: id for word, id in markers.items() if word not in RESERVED}
        self.vocabulary = Vocabulary(ordinary, spellings)
        self.unigrams = np.fromiter(map(self.vocabulary.ids.__getitem__, words), np.int32)
        self._log_probability = log_probability
        # Every spelling that a longer n-gram may use, a line each, and its id.
        self._lines = "\n".join([*self.vocabulary.words[START:], *spellings, ""]).encode()
        self._ids = np.r_[START : len(self.vocabulary), *spellings.values()].astype(np.int32)

    @cached_property
    def _dictionary(self) -> dict[bytes, int]:
        return dict(zip(self._lines.split(b"\n"), self._ids.tolist(), strict=False))

    @cached_property
    def _table(self) -> tuple[ChunkTable, Ints]:
        """And the id for each of its numbers. Common words go in first, to be found at once."""
        rarity = np.full(len(self.vocabulary), -np.inf)
        rarity[self.unigrams] = -self._log_probability
        rarity[START] = -np.inf
        commonest, table = rarity.take(self._ids).argsort(), ChunkTable()
        padded, starts, stops = line_spans(self._lines)
        table.add(Spans(padded, starts.take(commonest), stops.take(commonest)))
        return table, np.insert(self._ids.take(commonest), 0, ABSENT)

    def ngrams(self, entries: Entries, order: int) -> Ints:
        """A row of word ids for each entry."""
        if isinstance(entries.words, list):
            ids = np.fromiter(map(self._dictionary.get, entries.words, repeat(ABSENT)), np.int32)
        else:
            table, numbered = self._table
            ids = numbered.take(table.find(entries.words))
        if not ids.all():
            word = entries.spelled()[first := int(ids.argmin())]
            raise BadEntry(first // order, f"has the word {quoted(word)}, which is not a unigram")
        return ids.reshape(-1, order)
