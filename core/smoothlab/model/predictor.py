"""All that a model knows of where its probabilities come from: counts, or a table."""

import math
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from random import Random
from typing import cast

import numpy as np

from smoothlab.counts.automaton import Automaton
from smoothlab.counts.backoff_table import BackoffTable, stored_type
from smoothlab.counts.soundness import table_lengths, trie_lengths
from smoothlab.counts.trie import Trie
from smoothlab.methods.backoff import Backoff
from smoothlab.methods.formula import Formula
from smoothlab.methods.method import Method
from smoothlab.methods.query import Query
from smoothlab.methods.table import Tabled, fill_table, streamed_table
from smoothlab.model.drawing import COLDEST, Levels
from smoothlab.model.generation import draw
from smoothlab.support.arrays import Array, Floats, Ints, Streamed, best, offsets
from smoothlab.support.caching import remembered
from smoothlab.text.vocabulary import END, FIRST_WORD, ROOT, UNKNOWN

# The ids that are still needed: the sentence's last order - 1, or the whole document for a
# predictor that remembers. Scoring from a state is scoring what follows those ids.
State = tuple[int, ...]

# Scoring starts by formula and uncompiled. Once that has cost as much as filling the table, or as
# loading a kernel, it does so. Work is counted in table entries, which are about a loop step each.
_TOKEN_COST = 30
_LEAST_CALL_COST = 2_000
_WORDS_PER_ENTRY = 16  # Of a next-word row.


class Predictor:
    """A method's formula, and its filled table once the work is worth that.

    `method` has the name, the parameters and the terms that explain a probability. Where there are
    no counts, it is the table's own arithmetic.
    """

    def __init__(self, method: Formula, table: BackoffTable | None = None) -> None:
        self.method, self.trie, self.order = method, method.basis.trie, method.order
        self._tabled = Tabled(method.basis, {}, table) if table else None  # Quicker to read.
        self.is_tabled = table is not None
        self._filling = threading.Lock()
        self._work = 0
        self._call_cost = min(max(self.trie.starts[-1] // 20, _LEAST_CALL_COST), 100_000)
        self._rows: dict[State, Floats] = {}
        self._levels: Levels | None = None

    @property
    def remembers(self) -> bool:
        """Whether it looks beyond the sentence, so that a document must be scored whole."""
        return self.method.remembers

    def start(self, fragment: bool = False) -> State:
        return self.after((), [ROOT] if fragment else [])

    def after(self, state: State, ids: Sequence[int]) -> State:
        state = (*state, *ids)
        if self.remembers:
            return state
        state = state[max(0, len(state) - self.order + 1) :]
        while END in state:
            state = state[state.index(END) + 1 :]
        return state

    def score_from(self, state: State, ids: Sequence[int]) -> tuple[Floats, Array]:
        log10, matched = self.score(np.array([*state, *ids], np.int32), first=len(state))
        return log10[len(state) :], matched[len(state) :]

    def score_each(self, documents: Sequence[State]) -> Floats:
        """The log10 probability of each one's last id."""
        if self.remembers or len(documents) == 1:
            return np.array([self.score_from(ids[:-1], ids[-1:])[0].item() for ids in documents])
        # A stream that has any fragment opens with ROOT.
        parts = [(ROOT, END), *((*ids, END) for ids in documents)]
        ends = offsets(np.array(list(map(len, parts))))[2:]
        return self.score(np.fromiter(chain(*parts), np.int32))[0].take(ends - 2)

    def score(
        self, ids: Ints, documents: Ints | None = None, first: int = 0
    ) -> tuple[Floats, Array]:
        """Each token's log10 probability, and the order of its longest n-gram in the model.

        `documents` has the places where another starts. Figures before `first` are not wanted.
        What isn't predicted, ROOT and perhaps END, has a log10 of 0.
        """
        call_cost = _LEAST_CALL_COST if self.is_tabled else self._call_cost
        self._work += (len(ids) - first) * _TOKEN_COST + call_cost
        if self._tabled is None:
            self.expect(0)
        if self._tabled is None:
            return self.by_formula(self.query(ids, documents, first))
        log10, matched = self._tabled.table.score(ids, self._work)
        if not self.trie.has_end:
            log10[ids == END] = 0
        if len(ids) and ids.item(0) == ROOT:
            log10[ids == ROOT] = 0
        return log10, matched

    def score_fragments(self, ids: Ints, documents: Ints | None = None) -> tuple[Floats, Array]:
        """As `score`, but no sentence has a start marker, and no end marker is predicted."""
        stream = as_fragments(ids)
        places = np.flatnonzero(stream != ROOT)
        if documents is not None:  # Each now starts at a ROOT.
            documents = np.append(places - 1, len(stream)).take(documents)
        log10, matched = self.score(stream, documents)
        return np.where(ids == END, 0, log10.take(places)), matched.take(places)

    def fragment_query(self, ids: Ints) -> Query:
        stream = as_fragments(ids)
        words = np.flatnonzero((stream != ROOT) & (stream != END))
        return Query(self.trie, self.order, stream, words)

    def query(self, ids: Ints, documents: Ints | None = None, first: int = 0) -> Query:
        """A short one is kept, for the next model of this trie that is asked the same."""
        recent = _recent_queries(self.trie)
        key = (self.order, first, ids.tobytes()) if len(ids) < 20_000 else None
        if documents is not None or (query := recent.get(key)) is None:
            scored: Ints | slice = slice(first, None)
            if not self.trie.has_end or ids[:1].tolist() == [ROOT]:
                predicted = (ids != ROOT) & ((ids != END) | self.trie.has_end)
                scored = first + np.flatnonzero(predicted[first:])
            query = Query(self.trie, self.order, ids, scored, documents=documents)
            if len(recent) > 8:
                recent.clear()
            if key and documents is None:
                recent[key] = query
        return query

    def by_formula(self, query: Query) -> tuple[Floats, Array]:
        """As `score`, from the terms that explain it. It never fills a table or compiles."""
        log10, matched = np.zeros(len(query.stream)), np.zeros(len(query.stream), np.int8)
        with np.errstate(divide="ignore"):
            log10[query.at] = np.log10(self.method.probability(query).value)
        matched[query.at] = self.method.matched(query)
        return log10, matched

    def row(self, state: State, query: Query | None = None) -> Floats:
        """Every id's probability of coming next. A query for that place saves a search."""
        if (row := self._rows.get(state)) is None:
            query = query or Query.after(self.trie, self.order, state)
            row = (self._tabled or self.method).distribution(query)
            row.flags.writeable = False
            self._rows = {**dict(list(self._rows.items())[-2:]), state: row}
        return row

    def draws(self, state: State, random: Random, temperature: float) -> Iterator[int]:
        """Ids drawn one by one, up to and including END, if that ever comes."""
        levels = self._levels_at(temperature)
        level = levels.start(state) if levels else None
        drawn: int | None = None
        while drawn != END:
            if level and level.is_precise:
                drawn = level.draw(random)
            elif (drawn := draw(self.row(state), random, temperature)) is None:
                return
            yield drawn
            state = self.after(state, [drawn])
            level = levels.after(level, drawn) if levels and level else None

    def _levels_at(self, temperature: float) -> Levels | None:
        if not (self.is_tabled and COLDEST <= temperature < math.inf):
            return None
        levels = self._levels
        if levels is None or levels.temperature != temperature:
            levels = self._levels = Levels(self.table, self.method.basis.outcomes, temperature)
        return levels

    def count_draws(self, words: int) -> None:
        """Fill the table once whole rows have cost as much."""
        if self.method.has_table and not self.is_tabled:
            self._work += words * (len(self.trie.vocabulary) // _WORDS_PER_ENTRY + _LEAST_CALL_COST)
            if self._work >= self.trie.starts[self.order + 1]:
                self._fill()

    def foresee(self, tokens: int) -> None:
        """Count a long text as work done, so that its first block is scored the quick way too."""
        self._work += tokens * _TOKEN_COST

    def expect(self, tokens: int) -> None:
        """Get ready, in this thread, to score about this many tokens."""
        due = self._work + tokens * _TOKEN_COST >= self.trie.starts[self.order + 1]
        if due and self.method.has_table:
            self._fill()
        elif not self.method.ready:
            self.method.prepare()

    def prepare(self) -> None:
        self.trie.prepare()
        self.method.prepare()
        if isinstance(self.method, Method):
            # The commonest words have the longest rows to sum.
            words = self.method.counts.count[FIRST_WORD : len(self.trie.vocabulary)]
            ids = np.append(FIRST_WORD + best(words, 20), [UNKNOWN, END])
            self.by_formula(self.query(ids.astype(np.int32)))

    @property
    def table(self) -> BackoffTable:
        """The model in ARPA form."""
        return self._fill()

    def _fill(self) -> BackoffTable:
        with self._filling:
            if self._tabled is None:
                method = cast(Backoff, self.method)
                method.require_table()
                self._tabled = Tabled(method.basis, {}, fill_table(method))
                self.is_tabled = True
        return self._tabled.table

    def table_to_store(self) -> BackoffTable:
        method = self._method_to_store_from()
        return fill_table(method, np.float32) if method else self.table

    def _method_to_store_from(self) -> Backoff | None:
        """A large table is stored with fewer digits, so it is not the one that is scored from."""
        is_held = self._tabled and self._tabled.table.log_probability.dtype == np.float32
        if is_held or stored_type(self.trie, self.order) is np.float64:
            return None
        if isinstance(self.method, Method):
            self.method.require_table()
        return self.method if isinstance(self.method, Backoff) else None

    @cached_property
    def automaton(self) -> Automaton:
        return Automaton(self.table)

    def arrays(self, with_table: bool = True) -> dict[str, Array | Streamed]:
        """What to save."""
        starts, held = self.trie.starts[: self.order + 2], self.trie.arrays
        own = self.method.arrays_to_save() if isinstance(self.method, Method) else {}
        trie = {name: held[name][:n] for name, n in trie_lengths(starts).items() if name in held}
        return {**trie, **own, **(self._table_arrays() if with_table else {})}

    def _table_arrays(self) -> Mapping[str, Array | Streamed]:
        if not self.method.has_table:
            return {}
        if method := self._method_to_store_from():
            method.prepare()  # The counts of counts that it works out are saved too.
            return streamed_table(method)
        lengths = table_lengths(self.trie.starts, self.order)
        return {name: self.table.arrays[name][:length] for name, length in lengths.items()}


def as_fragments(ids: Ints) -> Ints:
    """With ROOT before each sentence."""
    return np.insert(ids, np.append(0, np.flatnonzero(ids[:-1] == END) + 1), ROOT)


@remembered
def _recent_queries(trie: Trie) -> dict[tuple[int, int, bytes] | None, Query]:
    return {}
