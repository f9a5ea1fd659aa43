"""Modified Kneser-Ney along any chain of ever vaguer contexts, for many chains at once.

A context is written oldest position first: `w` is the word there, a number is its class among that
many, and `_` skips it. Every level of every chain lies in one table, so one search serves them all.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smoothlab.counts.counts import Counts, Frequencies
from smoothlab.counts.skips import (
    SkipCounts,
    count_patterns,
    find_skips,
    fingerprint,
    history_depths,
)
from smoothlab.counts.soundness import SavedArrays
from smoothlab.methods.basis import Basis
from smoothlab.methods.discounts import three_discounts
from smoothlab.methods.query import Query
from smoothlab.methods.word_classes import WordClasses
from smoothlab.support.arrays import Array, Flags, Floats, Ints, offsets
from smoothlab.support.progress import report
from smoothlab.support.sparse import Entries
from smoothlab.support.threads import each_in_threads
from smoothlab.text.vocabulary import END

WORD, SKIP = "w", "_"
_STAGE = "Counting the ensemble's parts"
_ONE_AT_A_TIME = 5_000_000  # Tokens.
_LEVEL_BITS = np.uint64(57)  # A context's key is its level, above this much of its fingerprint.


class Chain(NamedTuple):
    name: str
    contexts: str  # From the top, with commas. Each must follow from the one before.
    predicts: str = WORD  # Or a class, within which a word has its share of the counts.

    @property
    def levels(self) -> list[list[str]]:
        """Each context from its newest position, and last the empty one."""
        return [context.split()[::-1] for context in f"{self.contexts},".split(",")]


def clusterings(chains: Sequence[Chain]) -> list[str]:
    """The numbers of classes that the chains use."""
    used = {unit for chain in chains for level in chain.levels for unit in level}
    return sorted(used.union(chain.predicts for chain in chains) - {WORD, SKIP}, key=int)


class ChainTable(NamedTuple):
    """Rows as in `SkipCounts`, with the discounting done. Context 0 is one never seen."""

    contexts: Array
    first_child: Ints
    outcome: Ints  # A word or a class.
    own: Array  # (count - discount) / total
    backoff: Array
    total: Ints


class _Layout:
    """Which unit, of words or of classes, each level reads at each position and predicts."""

    def __init__(self, chains: Sequence[Chain], class_of: Ints) -> None:
        """`class_of` has a row for each of the chains' clusterings."""
        units, ids = [SKIP, WORD, *clusterings(chains)], np.arange(class_of.shape[1])
        self.unit_of: Ints = np.array([0 * ids, ids, *class_of], np.int32)
        levels = [level for chain in chains for level in chain.levels]
        self.depth = np.array([len(level) for level in levels])
        padded = (level + [SKIP] * (self.depth.max() - len(level)) for level in levels)
        self.reads = np.array([[units.index(unit) for unit in level] for level in padded])
        self.predicts = np.array([units.index(chain.predicts) for chain in chains])
        sizes = np.array([len(chain.levels) for chain in chains])
        self.first = offsets(sizes)
        self.spans = [range(*span) for span in pairwise(self.first.tolist())]
        self.chain = np.repeat(np.arange(len(chains)), sizes)

    def keys(self, stream: Ints, at: Ints, levels: Ints) -> Array:
        """A row for each level: its context at each place, which means nothing if out of reach."""
        columns = (
            self.unit_of[units[:, np.newaxis], _back(stream, at, back)]
            for back, units in enumerate(self.reads[levels].T, start=1)
        )
        prints = fingerprint(columns) >> np.uint64(64) - _LEVEL_BITS
        keys: Array = prints | levels.astype(np.uint64)[:, np.newaxis] << _LEVEL_BITS
        return keys


def _back(stream: Ints, at: Ints, distance: int) -> Ints:
    """END stands for <s>, as it does in a Text."""
    return np.where(at < distance, END, stream.take(at - distance, mode="clip"))


def count_chains(counts: Counts, order: int, chains: Sequence[Chain], class_of: Ints) -> ChainTable:
    layout, stream = _Layout(chains, class_of), counts.text.tokens
    depth = history_depths(counts, order)

    def count(chain: int) -> list[ChainTable]:
        """A level counts the different patterns above it, and tokens that reach no higher."""
        tables, at, above = [], np.zeros(0, np.int32), order + 1
        for level in (each for each in layout.spans[chain] if layout.depth[each] < order):
            first_here = np.flatnonzero((depth >= layout.depth[level]) & (depth < above))
            at, above = np.append(at, first_here.astype(np.int32)), layout.depth[level]
            outcomes = layout.unit_of[layout.predicts[chain]].take(stream.take(at))
            counted, at = count_patterns(
                layout.keys(stream, at, np.array([level]))[0], outcomes, at
            )
            tables.append(_discounted(counted))
            report(_STAGE, level / len(layout.depth))  # Heard only outside the threads.
        return tables

    counted = each_that_fits(count, range(len(chains)), counts, _STAGE)
    tables = [table for levels in counted for table in levels]
    del counted
    return _joined(tables)


def each_that_fits[Result](
    work: Callable[[int], Result], items: Sequence[int], counts: Counts, stage: str
) -> list[Result]:
    """In threads; but on a large corpus one at a time, to save memory and report as it goes."""
    if counts.tokens > _ONE_AT_A_TIME:
        return list(map(work, items))
    return each_in_threads(work, items, stage)


def _discounted(counts: SkipCounts) -> ChainTable:
    """One level, without the entries for the unseen, and with widths in place of `first_child`."""
    tally, widths = counts.tally[1:], np.diff(counts.first_child[1:])
    discounts = np.array([0, *three_discounts(Frequencies.of(tally)).values])
    row = np.repeat(np.arange(len(widths)), widths)
    total = np.bincount(row, tally, len(widths))
    own = ((tally - discounts.take(np.minimum(tally, 3))) / total.take(row)).astype(np.float32)
    backoff = 1.0 - np.bincount(row, own, len(widths))  # Of what is stored, so the sum is exact.
    return ChainTable(
        counts.contexts, widths, counts.word[1:], own, backoff, total.astype(np.int32)
    )


def _joined(tables: list[ChainTable]) -> ChainTable:
    """Empties the list, so that each array's pieces are freed as soon as it is whole."""
    pieces = list(zip(*tables, strict=True))
    tables.clear()
    unseen = ChainTable(*map(np.array, ([], [1, 0], [0], [0], [1], [0])))
    whole = []
    for first in unseen:
        rest = pieces.pop(0)
        whole.append(np.concatenate([first.astype(rest[0].dtype), *rest]))
    table = ChainTable(*whole)
    np.cumsum(table.first_child, out=table.first_child)
    return table


def check_chains(
    saved: SavedArrays, names: Sequence[str], chains: Sequence[Chain], class_of: Ints
) -> None:
    """`names` are those of a `ChainTable`'s arrays."""
    contexts, first_child, outcome, own, backoff, total = names
    keys, size = saved.require(contexts, "uint64", rising=True), len(saved.require(own, "float32"))
    rows = len(keys) + 1
    first = saved.require(first_child, "int32", length=rows + 1, low=0, high=size + 1, rising=True)
    saved.require(backoff, "float64", length=rows, low=0, high=2)
    saved.require(total, "int32", length=rows, low=0)
    layout = _Layout(chains, class_of)
    bounds = first[1 + keys.searchsorted(layout.first.astype(np.uint64) << _LEVEL_BITS)]
    outcomes = saved.require(outcome, "int32", length=size, low=0)
    for unit, (start, stop) in zip(layout.predicts, pairwise(bounds), strict=True):
        saved.insist(outcome, outcomes[start:stop].max(initial=0) <= layout.unit_of[unit].max())


class Found(NamedTuple):
    """A query in the table. Arrays have a column for each token, and a row for each level..."""

    contexts: Ints
    entries: Ints
    reach: Floats  # The product of the backoff weights above it.
    # ...or for each chain.
    floor: Floats  # What each of its outcomes gets from below the last level.
    probability: Floats


class Chains:
    def __init__(
        self, basis: Basis, chains: Sequence[Chain], class_of: Ints, table: ChainTable
    ) -> None:
        self.chains, self.table, self.layout = chains, table, _Layout(chains, class_of)
        predicted = self.layout.predicts.tolist()
        self._classes = [WordClasses(basis, self.layout.unit_of[unit]) for unit in predicted]
        self._of_words: Flags = np.array([chain.predicts == WORD for chain in chains])
        self._sizes = np.where(self._of_words, basis.size, [c.outcomes for c in self._classes])
        self._shares = np.array([classes.share for classes in self._classes])
        self._shares[self._of_words] = basis.outcomes
        self._outcome = self.layout.unit_of[self.layout.predicts]

    def find(self, query: Query) -> Found:
        layout, table = self.layout, self.table
        keys = layout.keys(query.stream, query.at, np.arange(len(layout.depth)))
        outcomes = self._outcome[:, query.words][layout.chain]
        rows = SkipCounts(table.contexts, table.first_child, table.outcome, table.own)
        reached = layout.depth[:, np.newaxis] < query.reached.sum(axis=0)
        contexts, entries = np.zeros((2, *keys.shape), np.int32)
        contexts[reached], entries[reached] = find_skips(rows, keys[reached], outcomes[reached])
        passed = table.backoff.take(contexts)
        for span in layout.spans:
            np.cumprod(passed[span.start : span.stop], axis=0, out=passed[span.start : span.stop])
        reach = np.roll(passed, 1, axis=0)
        reach[layout.first[:-1]] = 1
        floor = passed[layout.first[1:] - 1] / self._sizes[:, np.newaxis]
        seen = np.add.reduceat(reach * table.own.take(entries), layout.first[:-1])
        return Found(contexts, entries, reach, floor, (seen + floor) * self._shares[:, query.words])

    def rows(self, found: Found) -> Floats:
        """For a query of one token: each chain's probability for every id."""
        table, rows = self.table, np.empty(self._shares.shape)
        starts, stops = table.first_child[[found.contexts[:, 0], found.contexts[:, 0] + 1]].tolist()
        for chain, span in enumerate(self.layout.spans):
            row = np.full(self._classes[chain].ids, found.floor[chain, 0])
            for level in (each for each in span if starts[each] < stops[each]):
                entries = slice(starts[level], stops[level])
                np.add.at(row, table.outcome[entries], found.reach[level] * table.own[entries])
            np.multiply(row.take(self._outcome[chain]), self._shares[chain], out=rows[chain])
        return rows

    def expectation(self, chain: int, found: Found, tokens: Ints, value: Array, job: int) -> Floats:
        """The mean of a value for each id, under one chain's row at each of some tokens' places."""
        if not self._of_words[chain]:
            classes = self._classes[chain]
            value = np.bincount(classes.class_of, value * classes.share, classes.ids)
        span, table = self.layout.spans[chain], self.table
        contexts = found.contexts[span.start : span.stop, tokens]
        starts, stops = table.first_child.take(contexts), table.first_child.take(contexts + 1)
        sums = Entries(table.outcome, table.own).dot(starts, stops, value, job)
        seen = (sums * found.reach[span.start : span.stop, tokens]).sum(axis=0)
        mean: Floats = seen + found.floor[chain, tokens] * value.sum()
        return mean

    def remark(self, chain: int, query: Query, found: Found) -> str:
        """For a query of one token: its class, or the most exact context that it was seen in."""
        if not self._of_words[chain]:
            return self._classes[chain].remark(query.words[0])
        for level, units in zip(self.layout.spans[chain], self.chains[chain].levels, strict=True):
            if found.entries[level, 0] and units:
                words = [_written(unit, query.spelt([back])) for back, unit in enumerate(units, 1)]
                return f"Seen in training after “{' '.join(reversed(words))}”."
        return "Never seen in training after words like these."


def _written(unit: str, word: str) -> str:
    return "…" if unit == SKIP else word if unit == WORD or word == "<s>" else f"[like {word}]"
