"""The training text in short passages, and the counts of those that resemble a document."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.counts.soundness import SavedArrays
from smoothlab.methods.query import Query
from smoothlab.support.arrays import Array, Floats, Ints, offsets, ranges
from smoothlab.support.sorting import sorting
from smoothlab.support.sparse import Entries
from smoothlab.text.vocabulary import ABSENT

LONGEST = 3  # Of the n-grams that a passage keeps.
_LENGTH = 250  # Tokens.
_CHOSEN = 100
_FAINT = 0.01  # Leads that sum to little more than this are little evidence.
_TELLING = 0.2  # A word that is in a larger share of the passages says nothing of the topic.


class Postings(NamedTuple):
    """For each node of the trie, the passages that it is in, and how often."""

    first: Ints
    passage: Ints
    tally: Array


def count_passages(counts: Counts, order: int) -> Postings:
    nodes = counts.find(counts.text.tokens[1:], order).astype(np.int64)
    keys = nodes << 32 | np.arange(nodes.shape[1]) // _LENGTH
    keys, tally = np.unique(keys[counts.count.take(nodes) > 0], return_counts=True)
    first = offsets(np.bincount(keys >> 32, minlength=counts.starts[order + 1]))
    return Postings(first.astype(np.int32), keys.astype(np.int32), tally.astype(np.float32))


def check_passages(saved: SavedArrays, names: Sequence[str], counts: Counts, order: int) -> None:
    first, passage, tally = names
    size = len(saved.require(tally, "float32", low=1, high=_LENGTH + 1))
    nodes = counts.starts[order + 1]
    saved.require(passage, "int32", length=size, low=0, high=size)
    saved.require(first, "int32", length=nodes + 1, low=0, high=size + 1, rising=True)


class Passages:
    def __init__(self, counts: Counts, postings: Postings) -> None:
        self._first = postings.first
        self._entries = Entries(postings.passage, postings.tally)
        self.number = int(postings.passage.max(initial=0)) + 1
        self._spread = np.diff(postings.first[: len(counts.vocabulary) + 1])
        word = np.repeat(np.arange(len(self._spread)), self._spread)
        passage, tally = postings.passage[: len(word)], postings.tally[: len(word)]
        # Resemblance is the cosine of tf-idf vectors, but for the document's own length.
        telling = (self._spread > 0) & (self._spread < _TELLING * self.number)
        self._idf = np.log(self.number / np.maximum(self._spread, 1)) * telling
        self._tfidf = np.log1p(tally) * self._idf.take(word)
        lengths = np.sqrt(np.bincount(passage, self._tfidf**2, self.number))
        self._tfidf /= np.where(lengths, lengths, 1).take(passage)
        # Each passage's words, padded with ABSENT, and their shares of it.
        order, rows = sorting(passage.astype(np.int64))
        widths = np.bincount(rows, minlength=self.number)
        cells = rows, ranges(np.zeros_like(widths), widths)
        self._words = np.full((self.number, widths.max()), ABSENT)
        self._shares = np.zeros(self._words.shape)
        self._words[cells], self._shares[cells] = word[order], tally[order] / _LENGTH

    def resemblance(self, words: Ints, weights: Floats) -> Array:
        """Of each passage, to these words with these weights."""
        idf = self._idf.take(words)
        widths = self._spread.take(words) * (idf > 0)
        entries = ranges(self._first.take(words), widths)
        amounts = self._tfidf.take(entries) * np.repeat(weights * idf, widths)
        return np.bincount(self._entries.column.take(entries), amounts, self.number)

    def weights(self, resemblance: Floats) -> Floats:
        """By the lead over the best that isn't chosen, so that rounding can't decide a tie."""
        rank = max(self.number - _CHOSEN - 1, 0)
        lead = np.maximum(resemblance - np.partition(resemblance, rank)[rank], 0)
        weights: Floats = lead / (lead.sum() + _FAINT)
        return weights

    def frequencies(self, weights: Floats) -> Array:
        """Every id's share of the weighted passages."""
        chosen = np.flatnonzero(weights)
        shares = self._shares[chosen] * weights[chosen, np.newaxis]
        return np.bincount(self._words[chosen].ravel(), shares.ravel(), len(self._spread))

    def counts(self, starts: Ints, stops: Ints, weights: Floats, job: int) -> Floats:
        """The weighted count of each range of nodes."""
        return self._entries.dot(self._first.take(starts), self._first.take(stops), weights, job)

    def remark(self, query: Query, length: int, weights: Floats) -> str:
        """For a query of one token, and a history of this length."""
        node = query.nodes[length, 0]
        holding = self._entries.column[self._first[node] : self._first[node + 1]]
        return (
            f"Follows “{query.spelt(range(length, 0, -1))}” in "
            f"{np.count_nonzero(weights.take(holding)) or 'none'} of the "
            f"{np.count_nonzero(weights)} training passages most like the recent text."
        )
