"""Counts of the document so far, in which an occurrence t tokens ago counts exp(-t / tau)."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from smoothlab.counts.skips import fingerprint
from smoothlab.methods.basis import Basis
from smoothlab.methods.method import Method
from smoothlab.methods.parameters import Parameter
from smoothlab.methods.query import Query
from smoothlab.support.arrays import Array, Flags, Floats, Ints, run_starts
from smoothlab.support.caching import remembered
from smoothlab.support.sorting import sorting
from smoothlab.text.vocabulary import END, UNKNOWN

FORGOTTEN = 1e-4  # A history whose total has faded to this counts as never seen.
HORIZON = 40  # Times tau. Anything older is lost in rounding, and so need not be read.

MEMORY = Parameter(
    "memory", "whether to use the document so far", "on", choices=("on", "off"), tuned=False
)


class WithMemory(Method):
    """A method that has the parameter MEMORY."""

    on_request = True

    @property
    def remembers(self) -> bool:
        return bool(self.values["memory"] == "on")

    @property
    def exact(self) -> bool:
        return False

    def notes(self) -> list[str]:
        note = "These figures use memory of the document so far; memory=off leaves it out."
        return [note, *super().notes()] if self.remembers else super().notes()


class Cache(NamedTuple):
    length: int  # Of its histories.
    tau: float


@remembered
def memorable(basis: Basis) -> Flags:
    """Which ids are remembered. All new words are <unk>, but they are not one word."""
    flags = basis.outcomes.copy()
    flags[UNKNOWN] = basis.counts.count[UNKNOWN] > 0
    return flags


class Memory:
    """What some caches hold at the place of each of a query's tokens: only what came before.

    Its arrays have a row for each cache. `totals` has m(h), or 0 where there is nothing to go on.
    """

    def __init__(self, query: Query, basis: Basis, caches: tuple[Cache, ...]) -> None:
        self._query, self._caches = query, caches
        lengths, taus = map(np.array, zip(*caches, strict=True))
        span = _needed(query, int(HORIZON * taus.max()))
        self._stream, self._at = query.stream[span], query.at - span.start
        documents = None if query.documents is None else np.maximum(query.documents - span.start, 0)
        every = Query(query.trie, lengths.max() + 1, self._stream, documents=documents)
        self._histories = _histories(every, lengths[:, np.newaxis])
        reached = every.reached[lengths] & (lengths[:, np.newaxis] < query.order)
        self._kept = reached & memorable(basis).take(self._stream)
        rows, places = np.nonzero(self._kept)
        histories, taus = self._histories[self._kept], taus.take(rows)
        self._ngrams = _Decaying(fingerprint([histories, self._stream.take(places)]), places, taus)
        totals = _Decaying(histories, places, taus).before(self._histories[:, self._at], self._at)
        self.totals: Floats = totals * (reached[:, self._at] & (totals > FORGOTTEN))

    @cached_property
    def counts(self) -> Floats:
        """m(hw), for the query's words."""
        return self._counts(self._query.words)

    def _counts(self, words: Ints) -> Floats:
        ngrams = fingerprint([self._histories[:, self._at], words])
        counts: Floats = self._ngrams.before(ngrams, self._at) * (self.totals > 0)
        return counts

    def rows(self) -> tuple[Ints, Floats]:
        """For a query of one token: the words in memory, and m(hw) / m(h) for each."""
        words = np.unique(self._stream)
        return words, self._counts(words) / np.maximum(self.totals, FORGOTTEN)

    def remark(self, cache: int) -> str:
        """For a query of one token: how often a cache has met it, in plain words."""
        query, at, length = self._query, self._at[0], self._caches[cache].length
        after = f" after “{query.spelt(range(length, 0, -1))}”" if length else ""
        where = "in this text" if query.at[0] - at <= query.document_start[0] else "lately"
        histories = self._histories[cache]
        same = self._kept[cache] & (histories == histories[at]) & (self._stream == query.words[0])
        ago = at - np.flatnonzero(same[:at])
        if not len(ago):
            return f"Not seen{after} {where}."
        times = {1: "once", 2: "twice"}.get(len(ago), f"{len(ago):,} times")
        distance = "1 word" if ago[-1] == 1 else f"{ago[-1]:,} words"
        return f"Seen {times}{after} {where}, {'last ' if len(ago) > 1 else ''}{distance} ago."


def memory_at(query: Query, basis: Basis, caches: tuple[Cache, ...]) -> Memory:
    """The last one is kept: tuning tries many weights with it, and a row follows a score."""
    kept = _last_memory(query, basis)
    if (memory := kept.get(caches)) is None:
        kept.clear()
        memory = kept[caches] = Memory(query, basis, caches)
    return memory


@remembered
def _last_memory(query: Query, basis: Basis) -> dict[tuple[Cache, ...], Memory]:
    return {}


def _needed(query: Query, horizon: int) -> slice:
    """From the start of a sentence, so that what is cut off changes no history."""
    start, oldest = query.document_start.min(), max(0, query.at.min() - horizon)
    ends = np.flatnonzero(query.stream[start:oldest] == END)
    return slice(start + ends[-1] + 1 if len(ends) else start, query.at.max() + 1)


def _histories(every: Query, lengths: Ints) -> Array:
    """A fingerprint of the cache, the document and the history, at every place."""
    columns = [np.arange(len(lengths))[:, np.newaxis], every.document_start]
    for back in range(1, every.order):
        columns.append(every.words_back(back) * (back <= lengths))
    return fingerprint(columns)


class _Decaying:
    """Each key's decayed count at each of its occurrences, from which any later one follows."""

    def __init__(self, keys: Array, places: Ints, taus: Floats) -> None:
        order, keys = sorting(keys)
        firsts, self._places, self._taus = run_starts(keys), places[order], taus[order]
        self._keys = keys[firsts]
        self._ranked = np.cumsum(firsts) << 32 | self._places
        gaps = np.where(firsts, np.inf, np.diff(self._places, prepend=0))
        self._counts = _running_counts(np.exp(-gaps / self._taus))

    def before(self, keys: Array, places: Ints) -> Floats:
        if not len(self._keys):
            return np.zeros(keys.shape)
        rank = self._keys.searchsorted(keys)
        last = self._ranked.searchsorted((rank + 1) << 32 | places) - 1
        seen = (self._keys.take(rank, mode="clip") == keys) & (last >= 0)
        seen &= self._ranked.take(last) >> 32 == rank + 1
        ago = np.where(seen, places - self._places.take(last), np.inf)
        counts: Floats = self._counts.take(last) * np.exp(-ago / self._taus.take(last))
        return counts


def _running_counts(fading: Floats) -> Floats:
    """count[i] = 1 + fading[i] × count[i - 1]. Each pass looks twice as far back as the last."""
    counts, back = np.ones(len(fading)), 1
    while fading.any():
        counts[back:] += fading[back:] * counts[:-back]
        fading[back:] *= fading[:-back]
        back *= 2
    return counts
