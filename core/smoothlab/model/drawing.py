"""Drawing a word from a backoff table without working out its whole row.

A history's row is the shorter history's, scaled, but for its own successors. So are the row's sums
over blocks of words. A draw chooses a block and then a word in it, just as `generation.draw` does:
one seed gives one sentence, whichever is used.
"""

import math
from collections.abc import Iterable
from functools import lru_cache, reduce
from random import Random
from typing import NamedTuple

import numpy as np

from smoothlab.counts.backoff_table import BackoffTable, power
from smoothlab.model.generation import BLOCK, block_sums, pick
from smoothlab.support.arrays import Flags, Floats, Ints
from smoothlab.text.vocabulary import ROOT

COLDEST = 0.1  # Below this temperature, powers of probabilities may be too small for a float.
_KEPT_LEVELS = 2048
_LEAST_SHARE = 1e-6
_LARGEST_LOG = 300


class Level(NamedTuple):
    """What can follow one history. Weights are probabilities raised to 1/temperature."""

    length: int
    first: int  # The node of its first successor.
    words: Ints
    weights: Floats
    backoff: float
    sums: Floats  # For each block of the whole row.
    added: float  # All that went into the sums, before anything was taken away.
    lower: Level | None

    @property
    def is_precise(self) -> bool:
        """False if the sums are mostly rounding, as when nothing at all can follow."""
        return bool(_LEAST_SHARE * self.added < self.sums.sum() < math.inf)

    def draw(self, random: Random) -> int:
        start = BLOCK * pick(self.sums, random)
        return start + pick(self._block(start), random)

    def _block(self, start: int) -> Floats:
        if self.lower is None:
            return self.weights[start : start + BLOCK]
        row = self.backoff * self.lower._block(start)
        low, high = self.words.searchsorted((start, start + BLOCK)).tolist()
        if low < high:
            row[self.words[low:high] - start] = self.weights[low:high]
        return row


class Levels:
    def __init__(self, table: BackoffTable, outcomes: Flags, temperature: float) -> None:
        self._table, self._outcomes, self.temperature = table, outcomes, temperature
        weights = self._weights(table.log_probability[: len(outcomes)]) * outcomes
        words = np.arange(len(outcomes))
        self._root = Level(0, 0, words, weights, 0, block_sums(weights), weights.sum(), None)
        self._level = lru_cache(_KEPT_LEVELS)(self._new_level)

    def start(self, words: Iterable[int]) -> Level:
        """After a sentence's first words, or any order - 1 of them."""
        return reduce(self.after, words, self.after(self._root, self._table.trie.opening))

    def after(self, level: Level, word: int) -> Level:
        shorter = level if word > ROOT else None
        while shorter:
            if shorter.length + 1 < self._table.order:
                place = int(shorter.words.searchsorted(word))
                if place < len(shorter.words) and shorter.words[place] == word:
                    return self._level(shorter.first + place, shorter.length + 1)
            shorter = shorter.lower
        return self._root

    def _new_level(self, history: int, length: int) -> Level:
        table, trie = self._table, self._table.trie
        lower = self._level(trie.suffix.item(history), length - 1) if length > 1 else self._root
        first, stop = trie.first_child[history : history + 2].tolist()
        below = np.subtract(trie.suffix[first:stop], lower.first, dtype=np.intp)
        words, logs = lower.words.take(below), table.log_probability[first:stop]
        backoff = 10 ** min(table.log_backoff.item(history) / self.temperature, _LARGEST_LOG)
        backed_off = backoff * lower.weights.take(below)
        is_listed = (logs > -np.inf) & self._outcomes.take(words)
        weights = np.where(is_listed, self._weights(logs), backed_off)
        sums = backoff * lower.sums
        sums += np.bincount(words // BLOCK, weights - backed_off, len(sums))
        added = backoff * lower.added + weights.sum()
        return Level(length, first, words, weights, backoff, sums, added, lower)

    def _weights(self, logs: Floats) -> Floats:
        return power(np.divide(logs, self.temperature, dtype=np.float64))
