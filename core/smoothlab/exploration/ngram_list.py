"""The n-grams of one order, filtered and sorted over all of them."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self, overload

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.errors import SettingError, check_top, one_of
from smoothlab.methods.query import Query
from smoothlab.model.model import Model
from smoothlab.search.pattern import as_flags, parse
from smoothlab.search.spellings import left_out
from smoothlab.support.arrays import Array, Flags, Floats, Ints, best, ranges
from smoothlab.support.sorting import sorting
from smoothlab.support.threads import each_in_threads
from smoothlab.text.vocabulary import END, START

NGRAM_SORTS = ("count", "unsmoothed", "smoothed", "words")

_BLOCK = 1 << 16


@dataclass(frozen=True)
class Ngram:
    words: tuple[str, ...]
    count: int
    unsmoothed: float
    smoothed: float


class NgramList(Sequence[Ngram]):
    """The highest figure first, with the commoner first among equals; or in the order of `words`.

    There may be many millions, so only as many are put in order as are looked at.
    """

    def __init__(
        self,
        model: Model,
        order: int,
        containing: str = "",
        sort: str = "count",
        reverse: bool = False,
        punctuation: bool = True,
    ) -> None:
        self.model, self.order, counts = model, order, model.counts
        if not 1 <= order <= model.order:
            raise SettingError(
                f"The model has orders 1 to {model.order}, not {order}. Raise its order."
            )
        one_of("column", sort, NGRAM_SORTS)
        self.containing, self.phrase_length, span = containing, 0, counts.span(order)
        listed = counts.count[span] > 0
        if model.tokeniser.split(containing):
            branches = parse(containing, model.tokeniser, model.vocabulary).branches
            self.phrase_length = len(branches[-1].slots)  # At its shortest.
            listed &= _containing(counts, order, [branch.slots for branch in branches])
        if not punctuation:
            marks = np.flatnonzero(left_out(model.vocabulary, punctuation))
            listed &= ~_containing(counts, order, [[marks]])
        self._nodes: Ints = span.start + np.flatnonzero(listed).astype(np.int32)
        self._keys = -self._figures(sort) if reverse else self._figures(sort)
        if sort in ("unsmoothed", "smoothed"):
            found = counts.count.take(self._nodes).astype(np.int64)
            commoner_first, _ = sorting(found.max(initial=0) - found)
            self._nodes, self._keys = self._nodes[commoner_first], self._keys[commoner_first]
        self._ranked = self._nodes[:0]

    def under(self, model: Model) -> Self:
        """In the same order, with the probabilities of another model of the same counts."""
        other = copy(self)
        other.model = model
        return other

    def _figures(self, sort: str) -> Array:
        if sort == "words":
            return -self._nodes
        if sort == "count":
            return self.model.counts.count.take(self._nodes)
        parts = np.split(self._nodes, range(_BLOCK, len(self), _BLOCK))
        figure = self._smoothed if sort == "smoothed" else self._unsmoothed
        return np.concatenate(each_in_threads(figure, parts, "Sorting the n-grams"))

    def _unsmoothed(self, nodes: Ints) -> Floats:
        counts = self.model.counts
        shares: Floats = counts.count.take(nodes) / counts.total.take(counts.history_of(nodes))
        return shares

    def _smoothed(self, nodes: Ints) -> Floats:
        if not len(nodes):
            return np.zeros(0)
        return look_up_rows(self.model, self.model.counts.spell(nodes, self.order))[0]

    def __len__(self) -> int:
        return len(self._nodes)

    def __iter__(self) -> Iterator[Ngram]:
        for first in range(0, len(self), _BLOCK):
            yield from self[first : first + _BLOCK]

    @overload
    def __getitem__(self, at: int) -> Ngram: ...
    @overload
    def __getitem__(self, at: slice) -> list[Ngram]: ...
    def __getitem__(self, at: int | slice) -> Ngram | list[Ngram]:
        places = range(len(self))[at]
        if isinstance(places, int):
            return self[places : places + 1][0]
        if (needed := max(places[0], places[-1]) + 1 if places else 0) > len(self._ranked):
            self._ranked = self._nodes.take(best(self._keys, 4 * needed))
        nodes, counts = self._ranked.take(np.array(places, np.intp)), self.model.counts
        spell = self.model.vocabulary.words.__getitem__
        words = (tuple(map(spell, ids)) for ids in counts.spell(nodes, self.order).tolist())
        figures = counts.count.take(nodes), self._unsmoothed(nodes), self._smoothed(nodes)
        return list(map(Ngram, words, *(column.tolist() for column in figures), strict=True))


def commonest(
    model: Model, order: int, top: int | None = 20, containing: str = "", punctuation: bool = True
) -> list[Ngram]:
    """The commonest n-grams of one order, or those of them in which a pattern occurs."""
    check_top(top)
    return NgramList(model, order, containing, punctuation=punctuation)[:top]


def look_up_rows(model: Model, ngrams: Ints) -> tuple[Floats, Ints]:
    """For each row of word ids: P(last word | the others) at that order, and its node."""
    length, stream = ngrams.shape[1], np.where(ngrams == START, END, ngrams).ravel()
    last, apart = slice(length - 1, None, length), np.arange(0, len(stream), length)
    query = Query(model.trie, length, stream, last, documents=apart)
    return np.broadcast_to(model.method.probability(query).value, len(ngrams)), query.nodes[-1]


def _containing(counts: Counts, order: int, phrases: list[list[Ints]]) -> Flags:
    """An n-gram holds a phrase if it is the phrase, or its history or its suffix holds it."""
    holds = np.zeros(counts.starts[order + 1], np.bool_)
    for slots in phrases:
        if len(slots) <= order:
            holds[_matching(counts, slots)] = True
    for longer in range(min(map(len, phrases)) + 1, order + 1):
        histories, span = counts.history_span(longer), counts.span(longer)
        widths = counts.widths(histories)
        holds[span] |= np.repeat(holds[histories], widths) | holds.take(counts.suffix[span])
    return holds[counts.span(order)]


def _matching(counts: Counts, slots: list[Ints]) -> Ints:
    """The nodes of the n-grams that have one of each slot's words at its place."""
    nodes = slots[0]
    for length, slot in enumerate(slots[1:], start=2):
        firsts = counts.first_child.take(nodes)
        nodes = ranges(firsts, counts.first_child.take(nodes + 1) - firsts)
        nodes = nodes[as_flags(slot, counts.vocabulary).take(counts.last_words(nodes, length))]
    return nodes
