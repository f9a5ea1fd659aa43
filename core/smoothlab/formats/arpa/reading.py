"""An ARPA file as a backoff table."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import TypeVar

import numpy as np

from smoothlab.counts.backoff_table import BackoffTable
from smoothlab.counts.building import Growing, Links, TrieBuilder, markers_named
from smoothlab.counts.trie import Trie
from smoothlab.counts.walking import slices
from smoothlab.files.sources import InputFile
from smoothlab.formats.arpa.entries import Entries
from smoothlab.formats.arpa.sections import Sections
from smoothlab.formats.arpa.words import Lexicon, unigram_words
from smoothlab.support.arrays import Floats, Ints
from smoothlab.support.threads import each_in_threads
from smoothlab.text.vocabulary import END, START, UNKNOWN

Result = TypeVar("Result")


def read_arpa(
    document: InputFile, encoding: str | None = None, literal: bool = False
) -> BackoffTable:
    """The table's markers are those that the file lists; without <unk>, that has -inf.

    In a `literal` file, as ours are, <UNK> beside <unk> is a word like any other.
    """
    file = Sections(document, encoding)
    sizes = file.header()
    orders = [_Order(file, n, size, n < len(sizes)) for n, size in enumerate(sizes, start=1)]
    words = list(chain.from_iterable(orders[0].read(unigram_words)))
    lexicon = Lexicon(words, literal)
    words.clear()
    builder = TrieBuilder(len(lexicon.vocabulary))

    def link(length: int, entries: Entries) -> Links:
        return builder.link(lexicon.ngrams(entries, length))

    for order in orders[1:]:
        builder.add_order(order.read(partial(link, order.length)), file.room_for(order.size))
    file.heading("\\end\\")
    starts, arrays, nodes = builder.finish()
    markers = markers_named(START in lexicon.unigrams, END in lexicon.unigrams)
    trie = Trie(lexicon.vocabulary, markers, starts, arrays)
    probability, backoff = np.empty(starts[-1]), np.zeros(starts[-2])
    nodes.insert(0, lexicon.unigrams)
    while orders:
        orders.pop(0).place(trie, nodes.pop(0), probability, backoff, lexicon.has_two_unknowns)
    probability[:END] = -np.inf
    return BackoffTable(trie, trie.order, {"log_probability": probability, "log_backoff": backoff})


class _Order:
    """The numbers of one section, kept in the file's order until the trie is known."""

    def __init__(self, file: Sections, length: int, size: int, has_backoffs: bool) -> None:
        self._file, self.length, self.size, self._columns = file, length, size, 1 + has_backoffs
        self._lines: list[range | Ints] = []

    def read(self, work: Callable[[Entries], Result]) -> Iterator[Result]:
        self.numbers = Growing(np.zeros((0, self._columns)), self._file.room_for(self.size))
        for result, numbers, lines in self._file.section(self.length, self.size, work):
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
                self._file.fail(f"lists a {self.length}-gram for the second time", line)
            place(firsts if self.length > 1 else repeats)
