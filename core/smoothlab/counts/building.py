"""The trie from lists of n-grams in any order, as files and mixtures give them.

N-grams are numbered from 1 as they arrive, and linked by hashing to their history and suffix, which
are added where they are missing. One sort per order then gives the trie's own numbering.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smoothlab.counts.hashing import Index
from smoothlab.counts.walking import BLOCK, slices
from smoothlab.errors import InputError
from smoothlab.support.arrays import Array, Flags, Growing, Ints, run_starts
from smoothlab.support.limits import MAX_NGRAMS
from smoothlab.support.progress import report
from smoothlab.support.scattered import gather, scatter
from smoothlab.support.sorting import sorting
from smoothlab.support.threads import each_in_threads, in_threads
from smoothlab.text.vocabulary import ABSENT, END, ROOT, START

_LOW_HALF = (1 << 32) - 1


class Links(NamedTuple):
    """Some n-grams of one order, by the numbers of the shorter ones in them."""

    keys: Ints  # The suffix in the high half, and the first word in the low.
    histories: Ints
    orphans: Ints  # The words of those whose suffix or history is missing, and so is ABSENT above.


class Built(NamedTuple):
    starts: list[int]
    arrays: dict[str, Array]
    nodes: list[Ints]  # For each order from 2, the node of each n-gram in the order given.


class _Level:
    """One order's n-grams in order of arrival, after a first entry that stands for none."""

    index: Index  # Once the next order is being read.

    def __init__(self, room: int) -> None:
        self.keys = Growing(np.full(1, -1, np.int64), room + room // 4)
        self.histories = Growing(np.zeros(1, np.int32), room + room // 4)
        self.given = 0

    def extend(self, keys: Ints, histories: Ints) -> None:
        self.keys.extend(keys)
        self.histories.extend(histories)


def _joined(high: Ints, low: Ints) -> Ints:
    keys: Ints = np.left_shift(high, 32, dtype=np.int64)
    keys |= low
    return keys


class TrieBuilder:
    """Takes the bigrams, then the trigrams and so on. Every word id is a unigram already."""

    def __init__(self, ids: int) -> None:
        self._ids = ids
        self._levels: list[_Level] = []

    def link(self, ngrams: Ints) -> Links:
        """Look up a block of n-grams, a row of word ids each. Threads may do this at once."""
        below = self._levels[: ngrams.shape[1] - 2]
        suffixes, histories = ngrams[:, -1], ngrams[:, 0].astype(np.int32)
        for back, level in enumerate(below, start=2):
            suffixes = level.index.find(_joined(suffixes, ngrams[:, -back]))
        if below:
            middles = gather(below[-1].histories.array, suffixes)
            histories = below[-1].index.find(_joined(middles, histories))
        return Links(_joined(suffixes, ngrams[:, 0]), histories, ngrams[histories == ABSENT])

    def add_order(self, parts: Iterable[Links], expected: int = 0) -> None:
        """Add all of the next order. The `parts` may be linked as they are asked for."""
        if self._levels:
            self._levels[-1].index = Index(self._levels[-1].keys.array)
        level, orphans = _Level(expected), []
        for part in parts:
            level.extend(part.keys, part.histories)
            level.given += len(part.keys)
            orphans.append(part.orphans)
        if level.given + sum(len(lower.keys.array) for lower in self._levels) > MAX_NGRAMS:
            raise InputError(f"There are over {MAX_NGRAMS:,} n-grams. Prune them first.")
        if any(map(len, orphans)):
            at = np.flatnonzero(level.histories.array == ABSENT)[1:]
            adopted = self._adopt(np.concatenate(orphans))
            level.keys.array[at], level.histories.array[at] = adopted.keys, adopted.histories
        self._levels.append(level)

    def _adopt(self, ngrams: Ints) -> Links:
        """Link these n-grams, first adding whatever shorter ones they lack."""
        links = self.link(ngrams)
        if not len(links.orphans):
            return links
        level = self._levels[ngrams.shape[1] - 3]
        parts = np.concatenate([links.orphans[:, 1:], links.orphans[:, :-1]])
        # Each order down doubles them. Dropping repeats is slow, so short ones are spared it.
        shorter = self._adopt(np.unique(parts, axis=0) if parts.shape[1] > 4 else parts)
        new = np.flatnonzero(level.index.find(shorter.keys) == ABSENT)
        keys, firsts = np.unique(shorter.keys[new], return_index=True)
        level.extend(keys, shorter.histories[new[firsts]])
        level.index.update(level.keys.array)
        return self.link(ngrams)

    def finish(self) -> Built:
        """Sort the n-grams into a trie. One that was given twice has one node."""
        for level in self._levels[:-1]:
            del level.index
        starts, nodes = [ROOT, START, self._ids], []
        # Room for the most there could be: pages that are never written take no memory.
        room = self._ids + sum(len(level.keys.array) for level in self._levels)
        first_child, suffix = np.empty(room + 1, np.int32), np.empty(room, np.int32)
        first_child[: START + 1] = END, END, self._ids
        suffix[:START], suffix[START : self._ids] = ABSENT, ROOT
        node_of = np.arange(self._ids, dtype=np.int32)
        while self._levels:
            given, stage = self._levels[0].given, f"Sorting {len(starts) - 1}-grams"
            node_of = _place(self._levels.pop(0), node_of, starts, first_child, suffix, stage)
            nodes.append(node_of[1 : given + 1])
        arrays = {"first_child": first_child[: starts[-2] + 1], "suffix": suffix[: starts[-1]]}
        return Built(starts, arrays, nodes)


def _place(
    level: _Level, shorter: Ints, starts: list[int], first_child: Ints, suffix: Ints, stage: str
) -> Ints:
    """Append a level to the trie's arrays and return its nodes, given those of the level below."""
    report(stage)
    low, start = starts[-2:]
    keys = np.empty(len(level.keys.array) - 1, np.int64)

    def pair(part: slice) -> None:
        histories = gather(shorter, level.histories.array[1:][part])
        keys[part] = _joined(histories, np.arange(part.start + 1, part.stop + 1))

    each_in_threads(pair, slices(0, len(keys)), stage)
    keys.sort()
    node_of = np.zeros(len(level.keys.array), np.int32)

    def sort_rows(cut: tuple[int, int]) -> tuple[Ints, Ints, Ints, Ints]:
        numbers, histories = keys[slice(*cut)] & _LOW_HALF, keys[slice(*cut)] >> 32
        suffixes = gather(shorter, gather(level.keys.array, numbers) >> 32)
        pairs = (np.cumsum(run_starts(histories)) - 1) * (start - low) + (suffixes - low)
        order, pairs = sorting(pairs)
        is_new = run_starts(pairs)
        return numbers.take(order), np.cumsum(is_new), histories[is_new], suffixes[order[is_new]]

    cuts = np.unique(keys.searchsorted(keys[::BLOCK] & ~_LOW_HALF)).tolist()
    widths, stop = first_child[low + 1 : start + 1], start
    widths[:] = 0
    for numbers, ranks, histories, suffixes in in_threads(sort_rows, pairwise([*cuts, len(keys)])):
        scatter(node_of, numbers, ranks + (stop - 1))
        suffix[stop : stop + len(suffixes)] = suffixes
        widths[histories[0] - low : histories[-1] - low + 1] = np.bincount(histories - histories[0])
        stop += len(suffixes)
        report(stage, (stop - start) / len(keys))
    np.cumsum(widths, out=widths)
    widths += start
    starts.append(stop)
    return node_of


def build(ids: int, orders: Iterable[Iterable[Ints]]) -> Built:
    """The trie of some blocks of n-grams for each order from 2."""
    builder = TrieBuilder(ids)
    for ngrams in orders:
        expected = sum(map(len, ngrams)) if isinstance(ngrams, list) else 0
        builder.add_order(in_threads(builder.link, ngrams), expected)
    return builder.finish()


def across_sentences(ngrams: Ints) -> Flags:
    """Which n-grams have a marker inside them, as some tools count. No sentence meets those."""
    across = np.zeros(len(ngrams), np.bool_)
    for before, after in pairwise(ngrams.T):
        across |= (before == END) | (after == START)
    return across


def markers_named(has_start: bool, has_end: bool) -> str:
    return (("none", "end"), ("start", "both"))[has_start][has_end]
