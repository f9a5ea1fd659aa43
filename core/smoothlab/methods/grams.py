"""The statistics of the n-grams that a formula is asked about."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from smoothlab.counts.counts import Counts, Frequencies
from smoothlab.methods.terms import NOTHING, Symbol, Term, quantity
from smoothlab.support.arrays import Array, Flags, Floats, Ints, ranges
from smoothlab.support.caching import cached_property
from smoothlab.text.vocabulary import ABSENT

COUNT = Symbol("c({hw})", "how often the n-gram occurs", "count")
TOTAL = Symbol("c({h})", "how many tokens follow the history", "total", bare="N")
CONTINUATION = Symbol("a({hw})", "how many different words come just before it", "continuation")
CONTINUATION_TOTAL = Symbol("a({h} •)", "the sum of a after the history", "total", bare="a(•)")
TYPES = Symbol("T({h})", "how many different words follow the history", bare="T")
DROPPED = Symbol("pruned({h})", "the counts of pruned or unlisted successors", bare="pruned")

_FEW = 512
_MEMO_ROWS = 20_000
_MEMO_KEYS = 2_000


@dataclass(frozen=True)
class Tallies:
    """One order's counts of one kind, in a row for each history."""

    in_trie: ClassVar[bool] = True
    counts: Counts
    order: int
    continuation: bool = False
    threshold: int = 0  # N-grams that occur this often or less are pruned.

    @property
    def positions(self) -> tuple[int, ...]:
        """How far back each word of a history is, oldest first."""
        return tuple(range(self.order - 1, 0, -1))

    @property
    def row(self) -> int:
        """Which row of a parameter's table applies, from 1."""
        return self.order

    @property
    def first_child(self) -> Ints:
        return self.counts.first_child

    @property
    def count(self) -> Ints:
        return self.counts.continuation if self.continuation else self.counts.count

    @property
    def total(self) -> Ints | None:
        """Each history's total, if it is stored."""
        return None if self.continuation else self.counts.total

    def frequencies(self) -> Frequencies:
        return self.counts.frequencies(self.order, self.continuation)

    @property
    def symbols(self) -> tuple[Symbol, Symbol]:
        return (CONTINUATION, CONTINUATION_TOTAL) if self.continuation else (COUNT, TOTAL)


class Grams:
    """Some n-grams of one order: a keystroke's ten, a test text's, or a stretch of the corpus's.

    Statistics come as `Term`s for formulas; `r`, `seen` and `kept` are plain arrays for choices.
    """

    def __init__(
        self,
        tallies: Tallies,
        nodes: Ints | slice,
        histories: Ints,
        exact: bool = False,
        words: Ints | None = None,
    ) -> None:
        self.tallies = tallies
        self.order = tallies.order
        self.nodes = nodes
        self.histories = histories
        self.exact = exact
        self.lower: Floats | None = None  # P(w | h'), where the caller already has it.
        self._rows: dict[tuple[int, ...], Rows] = {}
        self._terms: dict[Hashable, Any] = {}
        if words is not None:
            self.words = words

    @cached_property
    def words(self) -> Ints:
        counts = self.tallies.counts
        if self.order == 1:
            return np.arange(len(counts.vocabulary))[self.nodes]
        return counts.last_words(counts.suffix[self.nodes], self.order - 1)

    def quantity(self, symbol: Symbol, values: Any, source: Any = None) -> Term:
        return quantity(symbol, values, self.exact, source)

    @cached_property
    def r(self) -> Ints:
        return self.tallies.count[self.nodes]

    @cached_property
    def kept(self) -> Flags:
        """Whether each n-gram was seen, and not pruned."""
        if self.tallies.threshold:
            return self.tallies.counts.count[self.nodes] > self.tallies.threshold
        return self.r > 0

    @cached_property
    def totals(self) -> Array:
        stored = self.tallies.total
        return self.row_sum("total", _r) if stored is None else stored.take(self.histories)

    @cached_property
    def seen(self) -> Flags:
        """Whether each history was seen."""
        return self.totals > 0

    @cached_property
    def count(self) -> Term:
        return self.quantity(self.tallies.symbols[0], self.r)

    @cached_property
    def total(self) -> Term:
        return self.quantity(self.tallies.symbols[1], self.totals)

    @cached_property
    def types(self) -> Term:
        return self.quantity(TYPES, self.row_sum("types", lambda row: row.r > 0))

    @cached_property
    def kept_types(self) -> Term:
        return self.successors(1, or_more=True)

    @cached_property
    def dropped(self) -> Term:
        """The part of the total that no kept n-gram accounts for."""
        if not (self.tallies.threshold or self.tallies.counts.partial):
            return NOTHING
        kept = self.row_sum("kept", lambda row: row.r * row.kept)
        return self.quantity(DROPPED, self.totals - kept)

    def count_class(self, classes: int) -> Ints | int:
        """0 for a count of 1 or less, 1 for 2, and so on; the last class takes the rest."""
        if classes == 1:
            return 0
        if classes not in self._terms:
            self._terms[classes] = np.maximum(np.minimum(self.r, classes), 1).astype(np.intp) - 1
        found: Ints = self._terms[classes]
        return found

    def successors(self, r: int, or_more: bool = False) -> Term:
        """How many kept successors of each history have a count of r."""
        key = ("successors", r, or_more)
        if key not in self._terms:
            name = f"N{r}{'+' * or_more}"
            meaning = f"how many words follow the history with a count of {r}{' or more' * or_more}"
            symbol = Symbol(f"{name}({{h}})", meaning, bare=name)
            found = self.row_sum(
                key, lambda row: row.kept & (row.r >= r if or_more else row.r == r)
            )
            self._terms[key] = self.quantity(TYPES if (r, or_more) == (1, True) else symbol, found)
        term: Term = self._terms[key]
        return term

    def row_sum(self, key: Hashable, each: Callable[["Grams"], Array]) -> Array:
        """For each n-gram, `each` summed over all the listed successors of its history.

        `key` names the sum, with every parameter that it depends on. A row can be as long as the
        vocabulary, so the sums of a few histories are remembered from one keystroke to the next.
        """
        histories, spread = self._distinct
        if spread is not None and len(histories) > _FEW:
            return self._all_rows.sum(key, each).take(spread)
        memos = self.tallies.counts.row_memo
        memo = memos.get(name := (self.tallies, key, self.exact))
        if memo is None or len(memo) > _MEMO_ROWS:
            if len(memos) > _MEMO_KEYS:
                memos.clear()
            memo = memos[name] = {ABSENT: 0}
        listed = histories.tolist()
        if missing := tuple({history for history in listed if history not in memo}):
            if missing not in self._rows:
                self._rows[missing] = Rows(self.tallies, np.array(missing), self.exact)
            memo.update(zip(missing, self._rows[missing].sum(key, each).tolist(), strict=True))
        sums = np.array([memo[history] for history in listed])
        return sums if spread is None else sums.take(spread)

    def release_rows(self) -> None:
        """Free the successors of many histories, once a formula has its sums."""
        vars(self).pop("_all_rows", None)

    @cached_property
    def _distinct(self) -> tuple[Ints, Ints | None]:
        if len(self.histories) <= _FEW:
            return self.histories, None
        return np.unique(self.histories, return_inverse=True)

    @cached_property
    def _all_rows(self) -> "Rows":
        return Rows(self.tallies, self._distinct[0], self.exact)


def _r(row: Grams) -> Ints:
    return row.r


class Rows(Grams):
    """All of the listed successors of some histories."""

    def __init__(self, tallies: Tallies, heads: Ints | slice, exact: bool = False) -> None:
        first_child = tallies.first_child
        nodes: Ints | slice
        if isinstance(heads, slice):
            bounds = first_child[heads.start : heads.stop + 1]
            widths = np.diff(bounds)
            nodes = slice(int(bounds[0]), int(bounds[-1]))
            heads = np.arange(heads.start, heads.stop)
        else:
            starts = first_child.take(heads)
            widths = first_child.take(heads + 1) - starts
            nodes = ranges(starts, widths)
        self.heads = heads
        self.row_of = np.repeat(np.arange(len(heads)), widths)
        self._sums: dict[Hashable, Array] = {}
        super().__init__(tallies, nodes, heads.take(self.row_of), exact)

    def sum(self, key: Hashable, each: Callable[[Grams], Array]) -> Array:
        """One sum for each history."""
        if key not in self._sums:
            values = each(self)
            sums: Array
            if values.dtype == object:
                sums = np.zeros(len(self.heads), object)
                np.add.at(sums, self.row_of, values)
            else:
                sums = np.bincount(self.row_of, values, len(self.heads))
            self._sums[key] = sums
        return self._sums[key]

    def row_sum(self, key: Hashable, each: Callable[[Grams], Array]) -> Array:
        return self.sum(key, each).take(self.row_of)


class Unseen(Grams):
    """For each history of some rows, a word that was never seen after it."""

    def __init__(self, rows: Rows) -> None:
        super().__init__(rows.tallies, np.zeros_like(rows.heads), rows.heads, rows.exact)
        self._of = rows

    def row_sum(self, key: Hashable, each: Callable[[Grams], Array]) -> Array:
        return self._of.sum(key, each)
