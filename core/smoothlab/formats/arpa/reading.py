"""An ARPA file as a backoff table."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import TypeVar

import numpy as np

from smoothlab.counts.backoff_table import BackoffTable
from smoothlab.counts.building import Growing, Links, TrieBuilder, markers_named
from smoothlab.counts.counts import Counts
from smoothlab.counts.walking import BLOCK
from smoothlab.files.sources import InputFile
from smoothlab.formats.arpa.entries import Entries, Lexicon, unigram_words
from smoothlab.formats.arpa.sections import Sections
from smoothlab.support.arrays import Floats, Ints
from smoothlab.support.threads import each_in_threads
from smoothlab.text.vocabulary import END, START

Result = TypeVar("Result")


def read_arpa(document: InputFile, encoding: str | None = None) -> BackoffTable:
    """The table's markers are those that the file lists; without <unk>, that has -inf."""
    file = Sections(document, encoding)
    sizes = file.header()
    orders = [_Order(file, n, size, n < len(sizes)) for n, size in enumerate(sizes, start=1)]
    words = list(chain.from_iterable(orders[0].read(unigram_words)))
    lexicon = Lexicon(words, orders[0].numbers.array[:, 0])
    words.clear()
    builder = TrieBuilder(len(lexicon.vocabulary))

    def link(length: int, entries: Entries) -> Links:
        return builder.link(lexicon.ngrams(entries, length))

    for order in orders[1:]:
        builder.add_order(order.read(partial(link, order.length)), file.room_for(order.size))
    file.heading("\\end\\")
    starts, arrays, nodes = builder.finish()
    markers = markers_named(START in lexicon.unigrams, END in lexicon.unigrams)
    probability, backoff = np.empty(starts[-1]), np.zeros(starts[-2])
    nodes.insert(0, lexicon.unigrams)
    for length in range(1, len(sizes) + 1):
        span = slice(starts[length], starts[length + 1])
        orders.pop(0).place(nodes.pop(0), span, probability, backoff)
    probability[:END] = -np.inf
    counts = Counts(lexicon.vocabulary, markers, starts, arrays)
    return BackoffTable(
        counts, counts.order, {"log_probability": probability, "log_backoff": backoff}
    )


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

    def place(self, nodes: Ints, span: slice, probability: Floats, backoff: Floats) -> None:
        def place(start: int) -> None:
            at = nodes[start : start + BLOCK].astype(np.intp)
            columns = self.numbers.array[start : start + BLOCK].T
            for array, column in zip((probability, backoff), columns, strict=False):
                array[at] = column

        probability[span] = np.nan if self.length > 1 else -np.inf
        each_in_threads(place, range(0, len(nodes), BLOCK), f"Placing {self.length}-grams")
        if np.count_nonzero(probability[span] > -np.inf) < len(nodes):
            repeats = np.ones(len(nodes), np.bool_)
            repeats[np.unique(nodes, return_index=True)[1]] = False
            line = int(np.concatenate(self._lines)[repeats][0])
            self._file.fail(f"lists a {self.length}-gram for the second time", line)
