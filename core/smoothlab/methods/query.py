"""Some tokens, looked up once for every method."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self, cast

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.counts.trie import Trie
from smoothlab.methods.grams import Grams, Tallies
from smoothlab.support.arrays import Flags, Ints
from smoothlab.support.caching import remembered
from smoothlab.text.vocabulary import ABSENT, END, ROOT, START, UNKNOWN


class Query:
    """How likely is each of `words`, in its place `at` in a `stream` of sentences?

    In a stream of fragments, which have no <s>, each opens with ROOT. `documents` has the places
    where another document starts, in order.
    """

    def __init__(
        self,
        trie: Trie,
        order: int,
        stream: Ints,
        chosen: Ints | slice = slice(None),
        exact: bool = False,
        documents: Ints | None = None,
    ) -> None:
        self.trie, self.order, self.stream, self.exact = trie, order, stream, exact
        self.at = np.arange(len(stream))[chosen]
        self.words = stream[chosen]
        self.documents = documents
        self._chosen, self._fragments = chosen, len(stream) > 0 and stream.item(0) == ROOT
        self._whole: Query | None = None

    @classmethod
    def after(cls, trie: Trie, order: int, history: Sequence[int]) -> Self:
        """For the one place that follows these ids, which may open with START."""
        stream = np.array([*history, END], np.int32)
        stream[stream == START] = END
        return cls(trie, order, stream, slice(-1, None))

    @property
    def whole(self) -> Query:
        """The query that this is part of: the one to remember a pass over the stream with."""
        return self._whole or self

    def part(self, chosen: Ints | slice, exact: bool = False) -> Query:
        part = type(self)(
            self.trie, self.order, self.stream, self.at[chosen], exact, self.documents
        )
        part.words, part._whole = self.words[chosen], self.whole
        return part

    def every_word(self) -> Query:
        """Each id of the vocabulary in the place of this query's one token."""
        words = np.arange(len(self.trie.vocabulary), dtype=np.int32)
        at = self.at.repeat(len(words))
        row = _Alternatives(self.trie, self.order, self.stream, at, documents=self.documents)
        row.words, row._whole = words, self.whole
        return row

    def translated(self, trie: Trie, order: int, ids: Ints) -> Self:
        """The same tokens in another trie, as `ids[word]`. Reserved ids must stay as they are."""
        other = type(self)(trie, order, ids.take(self.stream), self.at, self.exact, self.documents)
        other.words = ids.take(self.words)
        return other

    @cached_property
    def document_start(self) -> Ints:
        """The place in the stream where each token's document starts."""
        starts = np.zeros(1, np.intp) if self.documents is None else np.append(0, self.documents)
        return starts.take(starts.searchsorted(self.at, side="right") - 1)

    @cached_property
    def _found(self) -> Ints:
        if self._whole:
            return self._whole._found
        if len(self.stream) < len(self.at) + 2 * self.order or not len(self.at):
            return self.trie.find(self.stream, self.order)
        # Most of the stream may be a document's memory, whose n-grams are not needed.
        needed = slice(max(0, self.at.min() - self.order), None)
        found = np.zeros((self.order, len(self.stream)), np.int32)
        found[:, needed] = self.trie.find(self.stream[needed], self.order)
        return found

    @cached_property
    def nodes(self) -> Ints:
        """Row k - 1 has each token's k-gram."""
        return self._found[:, self._chosen]

    @cached_property
    def place(self) -> Ints:
        """How many words of its sentence come before each token."""
        starts, before = np.arange(len(self.stream)), self.stream[:-1]
        starts[1:] *= (before == END) | (before == ROOT) if self._fragments else before == END
        return self.at - np.maximum.accumulate(starts).take(self.at)

    @cached_property
    def reached(self) -> Flags:
        """Row k - 1 says whether each token has the k - 1 tokens before it that a k-gram needs."""
        has_start: Flags | bool = self.trie.has_start
        if has_start and self._fragments:
            has_start = self.stream.take(self.at - self.place - 1, mode="clip") != ROOT
        return np.arange(self.order)[:, np.newaxis] <= self.place + has_start

    @cached_property
    def histories(self) -> Ints:
        """Row k - 1 has the history of each token's k-gram."""
        histories = np.empty((self.order, len(self.at)), np.int32)
        histories[0] = ROOT
        histories[1:] = self._found[:-1].take(self.at - 1, axis=1)
        histories[1:2, self.place == 0] = self.trie.opening
        histories[~self.reached] = ABSENT
        return histories

    def words_back(self, distance: int) -> Ints:
        """The word this far before each token, or START where its sentence has none."""
        words = self.stream.take(self.at - distance, mode="clip")
        return np.where(distance <= self.place, words, START)

    def spelt(self, distances: Iterable[int]) -> str:
        """The words at these distances before the first token."""
        names = self.trie.vocabulary.words
        return " ".join(names[self.words_back(back)[0] or UNKNOWN] for back in distances)

    @remembered
    def grams(self, tallies: Tallies) -> Grams:
        row = tallies.order - 1
        return Grams(tallies, self.nodes[row], self.histories[row], self.exact, self.words)

    @remembered
    def longest(self, *thresholds: int) -> Ints:
        """The order of each token's longest n-gram with a count above its order's, from 2."""
        counts = cast(Counts, self.trie).count.take(self.nodes[1:])
        longest: Ints = 1 + (counts > np.array(thresholds).reshape(-1, 1)).sum(axis=0)
        return longest


class _Alternatives(Query):
    """Many words in one place."""

    @cached_property
    def nodes(self) -> Ints:
        trie = self.trie
        nodes = np.zeros((self.order, len(trie.vocabulary)), np.int32)
        nodes[0] = np.arange(len(trie.vocabulary))
        for length, history in enumerate(self.histories[1:, 0].tolist(), start=1):
            children = trie.children(history)
            nodes[length, trie.last_words(children, length + 1)] = children
        return nodes.take(self.words, axis=1)
