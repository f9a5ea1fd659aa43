"""The statistics of the n-grams that a formula is asked about."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from types import MethodType
from typing import Any, ClassVar, cast

import numpy as np

from smoothlab.counts.counts import Counts, Frequencies
from smoothlab.counts.walking import RowBlock
from smoothlab.methods.terms import NOTHING, Symbol, Term, quantity
from smoothlab.support.arrays import Array, Flags, Floats, Ints
from smoothlab.support.caching import remembered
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
        self._rows: dict[tuple[int, ...], Successors] = {}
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
        return self.row_sum(_r) if stored is None else stored.take(self.histories)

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
        return self.quantity(TYPES, self.row_sum(_occurs))

    @cached_property
    def dropped(self) -> Term:
        """The part of the total that no kept n-gram accounts for."""
        if not (self.tallies.threshold or self.tallies.counts.partial):
            return NOTHING
        return self.quantity(DROPPED, self.totals - self.row_sum(_kept_r))

    @remembered
    def count_class(self, classes: int) -> Ints | int:
        """0 for a count of 1 or less, 1 for 2, and so on; the last class takes the rest."""
        if classes == 1:
            return 0
        found: Ints = np.maximum(np.minimum(self.r, classes), 1).astype(np.intp) - 1
        return found

    def successors(self, r: int, or_more: bool = False) -> Term:
        """How many kept successors of each history have a count of r."""
        return self._successors(r, or_more)

    @remembered
    def _successors(self, r: int, or_more: bool) -> Term:
        name, count = (f"N{r}+", f"{r} or more") if or_more else (f"N{r}", r)
        meaning = f"how many words follow the history with a count of {count}"
        symbol = TYPES if name == "N1+" else Symbol(f"{name}({{h}})", meaning, bare=name)
        return self.quantity(symbol, self.row_sum(_kept_with_count, r, or_more))

    def row_sum(self, each: Callable[..., Array], *arguments: Hashable) -> Array:
        """For each n-gram, `each(row, *arguments)` summed over the successors of its history.

        A row can be as long as the vocabulary, so the sums of a few histories are remembered from
        one keystroke to the next. `each` is a plain function, or one of a method's own.
        """
        histories, spread = self._distinct
        if spread is not None and len(histories) > _FEW:
            return self._all_rows.sum(each, *arguments).take(spread)
        memos = _known_sums(self.tallies.counts)
        memo = memos.get(name := (self.tallies, _key(each, arguments), self.exact))
        if memo is None or len(memo) > _MEMO_ROWS:
            if len(memos) > _MEMO_KEYS:
                memos.clear()
            memo = memos[name] = {ABSENT: 0}
        listed = histories.tolist()
        if missing := tuple({history for history in listed if history not in memo}):
            if missing not in self._rows:
                self._rows[missing] = Successors(self.tallies, np.array(missing), self.exact)
            found = self._rows[missing].sum(each, *arguments).tolist()
            memo.update(zip(missing, found, strict=True))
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
    def _all_rows(self) -> Successors:
        return Successors(self.tallies, self._distinct[0], self.exact)


def _r(row: Grams) -> Ints:
    return row.r


def _occurs(row: Grams) -> Flags:
    return row.r > 0


def _kept_r(row: Grams) -> Ints:
    return row.r * row.kept


def _kept_with_count(row: Grams, r: int, or_more: bool) -> Array:
    return row.kept & (row.r >= r if or_more else row.r == r)


def _key(each: Callable[..., Array], arguments: tuple[Hashable, ...]) -> Hashable:
    """A method stands for its settings, so that it isn't kept alive and an equal one gains."""
    if isinstance(each, MethodType):
        return each.__func__, cast(Any, each.__self__).identity, arguments
    return each, arguments


@remembered
def _known_sums(counts: Counts) -> dict[Hashable, dict[int, Any]]:
    return {}


class Successors(Grams):
    """All of the listed successors of some histories."""

    def __init__(self, tallies: Tallies, heads: Ints | slice, exact: bool = False) -> None:
        self.block = block = RowBlock(tallies.first_child, heads)
        self.heads = np.arange(heads.start, heads.stop) if isinstance(heads, slice) else heads
        self._sums: dict[Hashable, Array] = {}
        super().__init__(tallies, block.nodes, block.spread(self.heads), exact)

    def sum(self, each: Callable[..., Array], *arguments: Hashable) -> Array:
        """One sum for each history."""
        if (key := _key(each, arguments)) not in self._sums:
            self._sums[key] = self.block.sum(each(self, *arguments))
        return self._sums[key]

    def row_sum(self, each: Callable[..., Array], *arguments: Hashable) -> Array:
        return self.block.spread(self.sum(each, *arguments))


class Unseen(Grams):
    """For each history of some rows, a word that was never seen after it."""

    def __init__(self, rows: Successors) -> None:
        super().__init__(rows.tallies, np.zeros_like(rows.heads), rows.heads, rows.exact)
        self._of = rows

    def row_sum(self, each: Callable[..., Array], *arguments: Hashable) -> Array:
        return self._of.sum(each, *arguments)
