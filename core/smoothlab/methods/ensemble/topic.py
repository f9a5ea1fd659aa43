"""What a document is about, judged afresh every few tokens from what came before."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from smoothlab.methods.basis import Basis
from smoothlab.methods.ensemble.passages import Passages
from smoothlab.methods.memory import HORIZON, memorable
from smoothlab.methods.query import Query
from smoothlab.support.arrays import Floats, Ints, run_starts

_STRETCH = 16  # Tokens between judgements.
_WORDS_TAU, _PASSAGES_TAU = 150, 70
_FROM_WORDS, _FROM_PASSAGES, _POWER = 14, 20, 0.9


class Topic(NamedTuple):
    """`lift` multiplies each id's probability, before the row is scaled to sum to 1 again:

    (1 + (14 × its share of recent words + 20 × its share of the passages) / its usual share) ^ 0.9
    """

    tokens: Ints  # Those of the query that it holds for.
    weights: Floats  # Of the training passages.
    lift: Floats


class Topics:
    def __init__(self, basis: Basis, passages: Passages) -> None:
        self.passages, counts = passages, basis.counts
        usual = np.maximum(counts.count[: len(counts.vocabulary)], 0.5) / counts.tokens
        self._rarity = memorable(basis) / usual

    def along(self, query: Query) -> Iterator[Topic]:
        """One for each stretch of a document that has tokens of the query, in order."""
        judged = query.at - (query.at - query.document_start) % _STRETCH
        order = np.argsort(judged, kind="stable")
        recent, resemblance = np.zeros(len(self._rarity)), np.zeros(self.passages.number)
        read = 0
        for tokens in np.split(order, np.flatnonzero(run_starts(judged[order]))[1:]):
            stop, start = int(judged[tokens[0]]), int(query.document_start[tokens[0]])
            if start >= read:
                recent[:], resemblance[:] = 0, 0
            words = query.stream[max(start, read, stop - HORIZON * _WORDS_TAU) : stop]
            ago = np.arange(len(words), 0, -1)
            recent *= np.exp((read - stop) / _WORDS_TAU)
            np.add.at(recent, words, np.exp(-ago / _WORDS_TAU) * (_FROM_WORDS / _WORDS_TAU))
            resemblance *= np.exp((read - stop) / _PASSAGES_TAU)
            resemblance += self.passages.resemblance(words, np.exp(-ago / _PASSAGES_TAU))
            weights, read = self.passages.weights(resemblance), stop
            shares = recent + _FROM_PASSAGES * self.passages.frequencies(weights)
            yield Topic(tokens, weights, (1 + shares * self._rarity) ** _POWER)
