"""The written words of many texts, as columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Array, Flags, Floats, Ints, offsets, run_starts


class WordScores(NamedTuple):
    """An entry for each word as it is written between spaces."""

    result: Ints  # Which text it is in, from 0.
    word: list[str]
    bits: Floats  # Of its tokens.
    end_bits: Floats  # Of any end marker that comes in it or straight after it.
    tokens: Ints
    unknown: Ints  # How many of its tokens are.
    entropy: Floats | None  # Before its first token. NaN if it has none.

    @classmethod
    def of(
        cls,
        words: Sequence[Sequence[str]],
        owners: Sequence[Sequence[int]],
        is_end: Flags,
        bits: Floats,
        unknown: Flags,
        entropy: Floats | None,
    ) -> WordScores:
        """Each text's words, and which of them has each token; then a figure for every token."""
        counts = np.array([len(each) for each in words], np.int64)
        result_of = np.repeat(np.arange(len(words)), [len(each) for each in owners])
        owner = offsets(counts)[result_of] + np.array([at for o in owners for at in o], np.int64)
        ends, own = np.flatnonzero(is_end & (counts[result_of] > 0)), np.flatnonzero(~is_end)

        def summed(values: Array, places: Ints) -> Floats:
            return np.bincount(owner[places], values[places], counts.sum()).astype(np.float64)

        if entropy is not None:
            firsts, by_token = own[run_starts(owner[own])], entropy
            entropy = np.full(counts.sum(), np.nan)
            entropy[owner[firsts]] = by_token[firsts]
        return cls(
            np.repeat(np.arange(len(words)), counts),
            [word for each in words for word in each],
            summed(bits, own),
            summed(bits, ends),
            summed(~is_end, own).astype(np.int64),
            summed(unknown, own).astype(np.int64),
            entropy,
        )
