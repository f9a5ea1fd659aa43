"""What every method is. A new one subclasses `SingleOrder` or `Backoff`, in a file here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.errors import SettingError, one_of
from smoothlab.methods.grams import Grams, Tallies
from smoothlab.methods.parameters import Parameter, Table, Value
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Symbol, Term, choose, quantity
from smoothlab.support.arrays import Flags, Floats, Ints
from smoothlab.support.caching import cached_property
from smoothlab.text.vocabulary import FIRST_WORD

V = Symbol("V", "how many outcomes there are: word types, with </s> and <unk>")

UNSEEN_HISTORY = "The history {h} was never seen, so a shorter one stands in."

MOST_TRACED = 20_000  # A larger query keeps no tree: it would take gigabytes.
_EXACT_VOCABULARY = 300  # Past this, fractions are too long to read and too slow for a keystroke.


@dataclass(frozen=True)
class Basis:
    """The counts and conventions that a method is applied to."""

    counts: Counts
    order: int
    closed: bool = False
    vocabulary_size: int | None = None
    prune: tuple[int, ...] = ()

    @cached_property
    def outcomes(self) -> Flags:
        return self.counts.outcomes(self.closed)

    @cached_property
    def outcome_count(self) -> int:
        return int(np.count_nonzero(self.outcomes))

    @property
    def size(self) -> int:
        """V."""
        return self.vocabulary_size or self.outcome_count

    def threshold(self, order: int) -> int:
        return self.prune[min(order, len(self.prune)) - 1] if self.prune else 0


class Source(NamedTuple):
    """Where in a parameter's table each value of a term came from."""

    name: str
    row: int
    column: Ints | int


class Method:
    name: ClassVar[str] = ""
    title: ClassVar[str]
    summary: ClassVar[str]
    rank: ClassVar[int]  # Its place in lists. Only a method that has one is listed.
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    normalised: ClassVar[bool] = True
    can_prune: ClassVar[bool] = False
    has_table: ClassVar[bool] = False  # Whether it has an exact ARPA form.
    why_no_table: ClassVar[str] = "its unseen words don't take their shares from the order below"
    shortens_history: ClassVar[bool] = True  # Whether an unseen history uses a shorter one.
    short_fractions: ClassVar[bool] = False  # Whether they stay readable on any corpus.

    def __init__(self, basis: Basis, given: Mapping[str, Value]) -> None:
        """`given` has been through `parse`."""
        self.basis, self.counts, self.order = basis, basis.counts, basis.order
        self.given = dict(given)
        self.values: dict[str, Any] = {p.name: p.default for p in self.parameters} | self.given
        self._rows: dict[tuple[str, int], Floats] = {}
        if any(basis.prune) and not self.can_prune:
            raise SettingError(
                f"{self.name} has no lower order to give pruned n-grams to. "
                "Leave out --prune, or choose a method that backs off."
            )
        self.check()

    @classmethod
    def parameter(cls, name: str) -> Parameter:
        if not cls.parameters:
            raise SettingError(f"{cls.name} has no parameters. Leave out {name!r}.")
        by_name = {p.name: p for p in cls.parameters}
        aliases = {p.alias: p for p in cls.parameters if p.alias}
        return aliases.get(name) or by_name[one_of(f"parameter of {cls.name}", name, by_name)]

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> dict[str, Value]:
        named = ((cls.parameter(name), value) for name, value in given.items() if value is not None)
        return {parameter.name: parameter.parse(value) for parameter, value in named}

    @classmethod
    def dial(cls) -> Parameter | None:
        """The parameter that one key turns."""
        return next((parameter for parameter in cls.parameters if parameter.steps), None)

    @classmethod
    def require_table(cls) -> None:
        if not cls.has_table:
            raise SettingError(
                f"{cls.name} has no exact ARPA form: {cls.why_no_table}. "
                "Save it as .smoothlab, or choose a method such as modified-kneser-ney."
            )

    def require_probabilities(self) -> None:
        if not self.normalised:
            raise SettingError(
                f"{self.name} gives scores, not probabilities, so it has no perplexity. "
                "Every other method has one."
            )

    def require_whole_vocabulary(self) -> None:
        if self.basis.size < self.basis.outcome_count:
            raise SettingError(
                f"{self.name} shares mass among the unseen words, so V can't be less than the "
                f"{self.basis.outcome_count:,} outcomes. Raise --vocabulary-size, or leave it out."
            )

    def check(self) -> None:
        """Refuse parameters that are each in range, but wrong together."""

    def with_values(self, values: Mapping[str, Value]) -> Self:
        return type(self)(self.basis, self.given | dict(values))

    def dialled(self, parameter: Parameter, value: float) -> Self:
        """With one number for this parameter at every order."""
        given = {name: v for name, v in self.given.items() if name not in parameter.displaces}
        return type(self)(self.basis, given | {parameter.name: parameter.parse(value)})

    def setting(self, name: str) -> float:
        """One number for a parameter: a table's first at the top order."""
        if self.parameter(name).table:
            return self.row(name, self.levels)[0]
        return float(self.values[name])

    @property
    def levels(self) -> int:
        """How many rows a parameter's table can have."""
        return self.order

    def row(self, name: str, order: int) -> tuple[float, ...]:
        """A table's row for this order."""
        table: Table = self.values[name]
        return table[min(order, len(table)) - 1]

    def cell(self, g: Grams, symbol: Symbol, name: str, column: Ints | int = 0) -> Term:
        """An entry of a table's row for these n-grams, as a term that the tuner can follow."""
        order = g.tallies.row
        if (row := self._rows.get((name, order))) is None:
            row = self._rows[name, order] = np.array(self.row(name, order))
        return g.quantity(symbol, row[column], Source(name, order - 1, column))

    def free_values(self) -> dict[str, tuple[Table, Table]]:
        """What tuning may move by gradient: each table's starting point and upper bounds."""
        return {}

    def fit(self, query: Query) -> dict[str, Value] | None:
        """Parameters fitted to held-out tokens, if the method has a way of its own."""
        return None

    def tallies(self, order: int) -> Tallies:
        return Tallies(self.counts, order, threshold=self.basis.threshold(order))

    def size(self, exact: bool) -> Term:
        return quantity(V, self.basis.size, exact)

    @property
    def exact(self) -> bool:
        """Whether it is worth working in fractions."""
        return self.short_fractions or len(self.counts.vocabulary) <= _EXACT_VOCABULARY

    @property
    def ready(self) -> bool:
        """False if `prepare` still has a long pass over the corpus to make."""
        return True

    def prepare(self) -> None:
        """Make every pass over the corpus that scoring will need."""
        list(self.fallbacks())

    def fallbacks(self) -> Iterator[tuple[int, str]]:
        """Each order whose statistics failed, with a clause on why and what stands in."""
        return iter(())

    def notes(self) -> list[str]:
        reasons = ((self.tallies(row).order, why) for row, why in self.fallbacks())
        notes = [
            f"Fallback at order {order}: {why}."
            for order, why in reasons
            if self.counts.starts[order] < self.counts.starts[order + 1]  # Or it is never used.
        ]
        size, outcomes = self.basis.size, self.basis.outcome_count
        if size > outcomes:
            notes.append(
                f"V is set to {size:,}, but only {outcomes:,} outcomes are known: "
                f"rows sum to 1 only with the other {size - outcomes:,} counted in."
            )
        elif size < outcomes:
            notes.append(
                f"V is set to {size:,}, but there are {outcomes:,} outcomes: rows don't sum to 1."
            )
        return notes

    def matched(self, query: Query) -> Ints:
        """The order of each token's longest n-gram that the model has."""

        def compute() -> Ints:
            least = [[self.basis.threshold(order)] for order in range(2, query.order + 1)]
            kept = self.counts.count.take(query.nodes[1:]) > np.array(least).reshape(-1, 1)
            longest: Ints = 1 + kept.sum(axis=0)
            return longest

        return query.remember(("matched", self.basis.prune), compute)

    def asides(self, g: Grams) -> list[Term]:
        """Named figures that an explanation shows beside this order's formula."""
        return []

    def remarks(self, g: Grams) -> list[str]:
        """Sentences on where one n-gram's figures come from, if the formula doesn't show it."""
        return []

    def formula(self, query: Query) -> Term:
        raise NotImplementedError

    def next_row(self, query: Query) -> Floats:
        """A new array with every id's probability in the place of the query's one token."""
        raise NotImplementedError

    def probability(self, query: Query) -> Term:
        possible = query.remember(self.basis.closed, lambda: self.basis.outcomes.take(query.words))
        return choose(possible, self.formula(query), 0, "{w} is outside the closed vocabulary.")

    def distribution(self, query: Query) -> Floats:
        row = self.next_row(query)
        reserved = slice(FIRST_WORD)
        row[reserved] *= self.basis.outcomes[reserved]
        return row


def level(g: Grams | None, term: Term) -> Term:
    """Mark a term as P(w | h) at the order of these n-grams, or as what lies below them all."""
    if g:
        g.release_rows()
        if len(g.histories) > MOST_TRACED:
            return Term("number", term.value)
    return Term("level", term.value, (term,), detail=g)
