"""The words of an ARPA file, and their ids."""

from itertools import count, filterfalse, repeat

import numpy as np

from smoothlab.formats.arpa.entries import Entries, quoted
from smoothlab.formats.ngram_lines import BadEntry
from smoothlab.support.arrays import Ints
from smoothlab.support.caching import cached_property
from smoothlab.text.chunk_table import ChunkTable, line_spans
from smoothlab.text.tokeniser import MARKER_SPELLINGS
from smoothlab.text.vocabulary import ABSENT, RESERVED, ROOT, START, UNKNOWN, Vocabulary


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
    def __init__(self, words: list[str], literal: bool) -> None:
        markers = _markers(words, literal)
        self.has_two_unknowns = list(markers.values()).count(UNKNOWN) > 1
        ordinary = sorted(filterfalse(markers.__contains__, dict.fromkeys(words)))
        self._spellings = {word: id for word, id in markers.items() if word not in RESERVED}
        # Where a marker has its usual spelling too, that is the one to write again.
        own = {word: id for word, id in self._spellings.items() if RESERVED[id] not in markers}
        self.vocabulary = Vocabulary(ordinary, own)
        self.unigrams = np.fromiter(map((self.vocabulary.ids | markers).get, words), np.int32)
        # Numbered from 1, each word has its id. The first line is none: it stands for the root.
        lines = [" ", *self.vocabulary.words[START:], *self._spellings, ""]
        self._lines = "\n".join(lines).encode()

    @cached_property
    def _dictionary(self) -> dict[bytes, int]:
        return dict(zip(self._lines.split(b"\n"), count(ROOT)))

    @cached_property
    def _table(self) -> ChunkTable:
        table = ChunkTable(len(self.vocabulary))
        table.add(line_spans(self._lines))
        return table

    def ngrams(self, entries: Entries, order: int) -> Ints:
        """A row of word ids for each entry."""
        if isinstance(entries.words, list):
            ids = np.fromiter(map(self._dictionary.get, entries.words, repeat(ABSENT)), np.int32)
        else:
            ids = self._table.find(entries.words)
        for number, marker in enumerate(self._spellings.values(), len(self.vocabulary)):
            ids[ids == number] = marker
        if not ids.all():
            word = entries.spelled()[first := int(ids.argmin())]
            raise BadEntry(first // order, f"has the word {quoted(word)}, which is not a unigram")
        return ids.reshape(-1, order)
