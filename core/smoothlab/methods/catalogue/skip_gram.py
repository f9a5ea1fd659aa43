"""Skip-gram smoothing (Pickhardt and others, 2014): Kneser-Ney over every subset of the history.

Plain backoff can only forget the oldest word. Here a level is a subset of the history's positions,
numbered by its bits, and the order below it is a weighted mean of the subsets one word smaller.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import add

import numpy as np

from smoothlab.counts.counts import Frequencies
from smoothlab.counts.skips import SkipCounts, count_levels, find_skips, fingerprints, positions_of
from smoothlab.counts.soundness import SavedArrays
from smoothlab.errors import SettingError
from smoothlab.methods.catalogue.modified_kneser_ney import ModifiedKneserNey
from smoothlab.methods.grams import COUNT, TOTAL, Grams, Successors, Tallies, Unseen
from smoothlab.methods.marks import level
from smoothlab.methods.parameters import Parameter, Table
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Symbol, Term, choose
from smoothlab.support.arrays import Array, Floats, Ints
from smoothlab.support.caching import remembered
from smoothlab.text.vocabulary import END

MAX_ORDER = 6
LOWER = Symbol("lower({hw})", "the weighted mean of the levels with one word less")
SKIPPED = Symbol("a({hw})", "how many different words fill the nearest gap", "continuation")

_QUICK_PATTERNS = 30_000
_ATTESTED = np.array([1, 3, 10, 100])  # The totals at which a context enters the next class.
# Each class's weight without tuning: a rounded fit to the Penn Treebank's validation set.
_TRUST = (2.0, 5.0, 10.0, 20.0, 50.0)


@remembered
def _mixing_column(left: Grams, dropped: int) -> Ints:
    return dropped * len(_TRUST) + _ATTESTED.searchsorted(left.totals, side="right")


@cache
def _default_mixing(subset: int) -> tuple[float, ...]:
    """Prefer to drop a far word, and to be left with a well-attested context."""
    weights = (position**3 * trust for position in positions_of(subset) for trust in _TRUST)
    return tuple(weights) or (1.0,)


def _names(order: int, subset: int) -> list[str]:
    return [f"skip{order}.{subset}.{array}" for array in SkipCounts._fields]


@dataclass(frozen=True)
class SkipTallies(Tallies):
    in_trie = False
    subset: int = 0
    model_order: int = 1

    @cached_property
    def table(self) -> SkipCounts:
        return SkipCounts(
            *map(self.counts.extras.__getitem__, _names(self.model_order, self.subset))
        )

    @property
    def positions(self) -> tuple[int, ...]:
        return positions_of(self.subset)

    @property
    def row(self) -> int:
        return self.subset + 1

    @property
    def first_child(self) -> Ints:
        return self.table.first_child

    @property
    def count(self) -> Ints:
        return self.table.tally

    @property
    def total(self) -> None:
        return None

    @property
    def symbols(self) -> tuple[Symbol, Symbol]:
        return (SKIPPED, super().symbols[1]) if self.continuation else (COUNT, TOTAL)

    def frequencies(self) -> Frequencies:
        return Frequencies.of(self.count)


@remembered
def _look_up(query: Query, tallies: SkipTallies) -> Grams:
    padding = tallies.model_order
    stream = np.concatenate([[END] * padding, query.stream])
    prints = fingerprints(stream, query.at + padding, tallies.positions)
    contexts, nodes = find_skips(tallies.table, prints, query.words)
    reached = query.reached[tallies.subset.bit_length()]
    return Grams(tallies, nodes * reached, contexts * reached, query.exact, query.words)


class SkipGram(ModifiedKneserNey):
    name, title, rank = "skip-gram", "Skip-gram", 130
    summary = "Modified Kneser-Ney over every subset of the history, not only its newest words."
    about = (
        "It can ignore any word of the history, where other methods drop only the oldest. So “the"
        " red bus” can help after “the old bus”."
    )
    on_request = True
    can_prune = False
    why_no_table = "ARPA can drop only the oldest word of a history"
    tuned_discounts = 4
    parameters = (
        *ModifiedKneserNey.parameters,
        Parameter(
            "mixing",
            "for each level, five weights for dropping each word, oldest first; tuning sets them",
            interval="(0, 1e100]",
            table=True,
        ),
    )

    def formula(self, query: Query) -> Term:
        levels: list[Term] = []
        for subset in range(1 << (query.order - 1)):
            g = self._grams(query, subset)
            lower = self._lower(query, subset, levels) if subset else self.uniform(query.exact)
            levels.append(level(g, self.step(g, lower)))
        probability = levels[0]
        for length in range(1, query.order):
            probability = choose(query.reached[length], levels[(1 << length) - 1], probability)
        return probability

    def _lower(self, query: Query, subset: int, levels: list[Term]) -> Term:
        smaller = [levels[subset ^ 1 << (position - 1)] for position in positions_of(subset)]
        if len(smaller) == 1:
            return smaller[0]
        weights = self._mixing(query, subset)
        mean = reduce(add, map(Term.__mul__, weights, smaller, strict=True)) / reduce(add, weights)
        return mean.called(LOWER)

    def _mixing(self, query: Query, subset: int) -> list[Term]:
        """The weight of dropping each word, by how well attested the context that is left is."""
        g, weights = self._grams(query, subset), []
        for n, position in enumerate(positions_of(subset)):
            left = self._grams(query, subset ^ 1 << (position - 1))
            column = _mixing_column(left, n)
            symbol = Symbol(f"m{position}", f"the weight of dropping the word {position} back")
            weights.append(self.cell(g, symbol, "mixing", column))
        return weights

    def row(self, name: str, order: int) -> tuple[float, ...]:
        if name == "mixing" and name not in self.given:
            return _default_mixing(order - 1)
        return super().row(name, order)

    def next_row(self, query: Query) -> Floats:
        """A level's own mass counts as much as all the paths down to it weigh."""
        row = np.zeros(len(self.counts.vocabulary))
        top = (1 << (int(query.reached[:, 0].sum()) - 1)) - 1
        reach = np.zeros(top + 1)
        reach[top] = 1
        for subset in range(top, 0, -1):
            g = self._grams(query, subset)
            if g.histories[0]:
                rows = Successors(g.tallies, slice(g.histories[0], g.histories[0] + 1))
                row[self._levels[subset].table.word[rows.nodes]] += (
                    reach[subset] * self.own(rows).value
                )
                reach[subset] *= self.weight(g).value[0]
            weights = np.ravel([weight.value for weight in self._mixing(query, subset)])
            smaller = [subset ^ 1 << (position - 1) for position in positions_of(subset)]
            reach[smaller] += reach[subset] * weights / weights.sum()
        row += reach[0] * self.unigrams
        return row

    @cached_property
    def unigrams(self) -> Floats:
        rows = Successors(self.tallies(1), slice(1, 2))
        row = np.full(
            len(self.counts.vocabulary), self.weight(Unseen(rows)).value[0] / self.basis.size
        )
        row[self._levels[0].table.word[rows.nodes]] += self.own(rows).value
        return row

    @property
    def levels(self) -> int:
        return 1 << (self.order - 1)

    def tallies(self, order: int) -> Tallies:
        """`order` is the level's row in a parameter's table."""
        return self._levels[order - 1]

    @cached_property
    def _levels(self) -> list[SkipTallies]:
        self.arrays  # noqa: B018 (the levels read them)
        whole = self.levels - 1
        return [
            SkipTallies(self.counts, subset.bit_count() + 1, subset != whole, 0, subset, self.order)
            for subset in range(whole + 1)
        ]

    def _grams(self, query: Query, subset: int) -> Grams:
        return _look_up(query, self._levels[subset])

    def matched(self, query: Query) -> Ints:
        unbroken = (self._grams(query, (1 << length) - 1) for length in range(1, query.order))
        return sum((g.kept for g in unbroken), np.ones(len(query.at), np.int8))

    def fallbacks(self) -> Iterator[tuple[int, str]]:
        if "discounts" not in self.given:
            for subset in range(self.levels):
                if why := self.estimate(subset + 1).fallback:
                    pattern = "".join(
                        "x" if subset >> p & 1 else "_" for p in range(subset.bit_length())
                    )
                    yield subset + 1, f"for the pattern {pattern[::-1]}w, {why}"

    def free_values(self) -> dict[str, tuple[Table, Table]]:
        mixing = tuple(self.row("mixing", row) for row in range(1, self.levels + 1))
        most = tuple((1e9,) * len(row) for row in mixing)
        return super().free_values() | {"mixing": (mixing, most)}

    def check(self) -> None:
        super().check()
        if self.order > MAX_ORDER:
            raise SettingError(
                f"skip-gram goes up to order {MAX_ORDER}: its levels double with each order. "
                "Choose a lower order."
            )
        self.require_text()
        widths = [len(_default_mixing(subset)) for subset in range(self.levels)]
        if "mixing" in self.given and list(map(len, self.values["mixing"])) != widths:
            raise SettingError(
                f"At order {self.order}, mixing takes rows of {widths} weights. "
                "Leave it out, or let tuning set it."
            )

    @property
    def ready(self) -> bool:
        return self.has_arrays or self.counts.tokens * self.levels < _QUICK_PATTERNS

    def array_names(self) -> list[str]:
        return [name for subset in range(self.levels) for name in _names(self.order, subset)]

    def build_arrays(self) -> dict[str, Array]:
        return {
            name: array
            for subset, table in count_levels(self.counts, self.order)
            for name, array in zip(_names(self.order, subset), table, strict=True)
        }

    def check_arrays(self, saved: SavedArrays) -> None:
        for subset in range(self.levels):
            contexts, first_child, word, tally = _names(self.order, subset)
            rows = len(saved.require(contexts, "uint64")) + 2
            size = len(saved.require(word, "int32", low=0, high=len(self.counts.vocabulary)))
            saved.require(first_child, "int32", length=rows, low=0, high=size + 1, rising=True)
            saved.require(tally, "int32", length=size, low=0)
