"""An ARPA file as a backoff table."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import chain, count, filterfalse, repeat

import numpy as np

from smoothlab.counts.backoff_table import BackoffTable, new_logs, stored_type
from smoothlab.counts.building import Links, TrieBuilder, markers_named
from smoothlab.counts.trie import Trie
from smoothlab.counts.walking import slices
from smoothlab.files.sources import InputFile
from smoothlab.formats.arpa.entries import BadEntry, Entries, quoted
from smoothlab.formats.arpa.sections import Sections
from smoothlab.support.arrays import Floats, Growing, Ints
from smoothlab.support.threads import each_in_threads
from smoothlab.text.chunk_table import ChunkTable, Spans, line_spans
from smoothlab.text.tokeniser import MARKER_SPELLINGS
from smoothlab.text.vocabulary import (
    ABSENT,
    END,
    RESERVED,
    ROOT,
    START,
    UNKNOWN,
    Vocabulary,
    sorted_lines,
)

_WORTH_A_TABLE = 300_000  # Words.


def read_arpa(file: InputFile, encoding: str | None = None, literal: bool = False) -> BackoffTable:
    """The table's markers are those that the file lists; without <unk>, that has -inf.

    In a `literal` file, as ours are, <UNK> beside <unk> is a word like any other.
    """
    sections = Sections(file, encoding)
    sizes = sections.header()
    orders = [_Order(sections, n, size, n < len(sizes)) for n, size in enumerate(sizes, start=1)]
    words = list(chain.from_iterable(orders[0].read(_unigram_words)))
    lexicon = _Lexicon(words, literal)
    words.clear()
    builder = TrieBuilder(len(lexicon.vocabulary))

    def link(length: int, entries: Entries) -> Links:
        return builder.link(lexicon.ngrams(entries, length))

    for order in orders[1:]:
        builder.add_order(order.read(partial(link, order.length)), sections.room_for(order.size))
    sections.heading("\\end\\")
    starts, arrays, nodes = builder.finish()
    markers = markers_named(START in lexicon.unigrams, END in lexicon.unigrams)
    trie = Trie(lexicon.vocabulary, markers, starts, arrays)
    logs = new_logs(trie, trie.order, stored_type(trie, trie.order))
    probability, backoff = logs.values()
    nodes.insert(0, lexicon.unigrams)
    while orders:
        orders.pop(0).place(trie, nodes.pop(0), probability, backoff, lexicon.has_two_unknowns)
    probability[:END] = -np.inf
    return BackoffTable(trie, trie.order, logs)


def _unigram_words(entries: Entries) -> list[bytes]:
    text = b"\n".join(words := entries.spelled())
    if b"\0" in text:
        raise BadEntry(text.count(b"\n", 0, text.index(b"\0")), "has a zero byte")
    try:
        text.decode()
    except UnicodeDecodeError as error:
        remedy = "Name its encoding, as in --encoding cp1252"
        raise BadEntry(text.count(b"\n", 0, error.start), "is not UTF-8 text", remedy) from None
    return words


def _markers(words: list[bytes], literal: bool) -> dict[str, int]:
    """The spellings that are markers here: of each marker, the most usual one that is listed.

    KenLM takes <UNK> for <unk> even if both are listed, and so do we, unless the file is `literal`.
    """
    listed = {spelling.encode() for spelling in MARKER_SPELLINGS}.intersection(words)
    markers: dict[str, int] = {}
    for spelling in (each for each in MARKER_SPELLINGS if each.encode() in listed):
        marker = RESERVED.index(MARKER_SPELLINGS[spelling])
        if marker not in markers.values() or (marker == UNKNOWN and not literal):
            markers[spelling] = marker
    return markers


class _Lexicon:
    """The words of the file, and their ids."""

    def __init__(self, words: list[bytes], literal: bool) -> None:
        markers = _markers(words, literal)
        self.has_two_unknowns = list(markers.values()).count(UNKNOWN) > 1
        ordinary = filterfalse({word.encode() for word in markers}.__contains__, words)
        spellings = {word: id for word, id in markers.items() if word not in RESERVED}
        # Where a marker has its usual spelling too, that is the one to write again.
        own = {word: id for word, id in spellings.items() if RESERVED[id] not in markers}
        self.vocabulary = Vocabulary(sorted_lines(b"\n".join([*ordinary, b""])), own)
        self._as_read = Vocabulary(self.vocabulary.lines, spellings)
        is_many = len(words) > _WORTH_A_TABLE
        self.unigrams = self._ids(line_spans(b"\n".join([*words, b""])) if is_many else words)

    @cached_property
    def _dictionary(self) -> dict[bytes, int]:
        return dict(zip(self._as_read.numbered_lines().split(b"\n"), count(ROOT)))

    @cached_property
    def _table(self) -> ChunkTable:
        return ChunkTable(self._as_read.numbered_lines())

    def _ids(self, words: list[bytes] | Spans) -> Ints:
        if isinstance(words, list):
            numbers = np.fromiter(map(self._dictionary.get, words, repeat(ABSENT)), np.int32)
        else:
            numbers = self._table.find(words)
        return self._as_read.as_ids(numbers)

    def ngrams(self, entries: Entries, order: int) -> Ints:
        """A row of word ids for each entry."""
        ids = self._ids(entries.words)
        if not ids.all():
            word = entries.spelled()[first := int(ids.argmin())]
            raise BadEntry(first // order, f"has the word {quoted(word)}, which is not a unigram")
        return ids.reshape(-1, order)


class _Order:
    """The numbers of one section, kept in the file's order until the trie is known."""

    def __init__(self, sections: Sections, length: int, size: int, has_backoffs: bool) -> None:
        self._sections, self.length, self.size = sections, length, size
        self._columns = 1 + has_backoffs
        self._lines: list[range | Ints] = []

    def read[Result](self, work: Callable[[Entries], Result]) -> Iterator[Result]:
        self.numbers = Growing(np.zeros((0, self._columns)), self._sections.room_for(self.size))
        for result, numbers, lines in self._sections.section(self.length, self.size, work):
            self.numbers.extend(numbers[:, : self._columns])
            self._lines.append(lines)
            yield result

    def place(
        self, trie: Trie, nodes: Ints, probability: Floats, backoff: Floats, two_unknowns: bool
    ) -> None:
        """With two spellings of <unk>, KenLM keeps a unigram's last entry, and others' first."""

        def place(entries: slice | Ints) -> None:
            at, columns = nodes[entries].astype(np.intp), self.numbers.array[entries].T
            for array, column in zip((probability, backoff), columns, strict=False):
                array[at] = column

        own = probability[trie.starts[self.length] : trie.starts[self.length + 1]]
        own[:] = np.nan if self.length > 1 else -np.inf
        each_in_threads(place, slices(0, len(nodes)), f"Placing {self.length}-grams")
        if np.count_nonzero(own > -np.inf) < len(nodes):
            firsts = np.unique(nodes, return_index=True)[1]
            repeats = wrong = np.delete(np.arange(len(nodes)), firsts)
            if two_unknowns:
                wrong = repeats[(trie.spell(nodes[repeats], self.length) != UNKNOWN).all(axis=1)]
            if len(wrong):
                line = int(np.concatenate(self._lines)[wrong[0]])
                self._sections.fail(f"lists a {self.length}-gram for the second time", line)
            place(firsts if self.length > 1 else repeats)
