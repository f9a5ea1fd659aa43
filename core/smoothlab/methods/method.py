"""A formula over counts. A new one subclasses `Backoff`, `SingleOrder` or `Method` itself."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from smoothlab.errors import SettingError
from smoothlab.methods.basis import Basis
from smoothlab.methods.formula import Formula
from smoothlab.methods.grams import Grams, Tallies
from smoothlab.methods.own_arrays import OwnArrays
from smoothlab.methods.parameters import Table, Value
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Symbol, Term, quantity
from smoothlab.support.arrays import Array, Floats, Ints
from smoothlab.support.caching import remembered

V = Symbol("V", "how many outcomes there are: word types, with </s> and <unk>")

_EXACT_VOCABULARY = 300  # Past this, fractions are too long to read and too slow for a keystroke.


class Source(NamedTuple):
    """Where in a parameter's table each value of a term came from."""

    name: str
    row: int
    column: Ints | int
    owner: Method | None = None  # Which tells a part's parameter from the mixture's own.


class Method(Formula, OwnArrays):
    rank: ClassVar[int]  # Its place in lists. Only a method that has one is listed.
    about: ClassVar[str] = ""  # Two plain sentences, for the glossary.
    file: ClassVar[str] = ""  # The user's own file, if it came from one.
    on_request: ClassVar[bool] = False  # Whether it is built only when it is chosen.
    compared_up_to: ClassVar[float] = math.inf  # Tokens. Beyond, `compare` waits to be asked.
    can_prune: ClassVar[bool] = False
    needs_pruned_counts: ClassVar[bool] = True  # Whether its formula reads what it has pruned.
    why_no_table: ClassVar[str] = "its unseen words don't take their shares from the order below"
    shortens_history: ClassVar[bool] = True  # Whether an unseen history uses a shorter one.
    short_fractions: ClassVar[bool] = False  # Whether they stay readable on any corpus.
    by_counts_alone: ClassVar[bool] = False  # Whether words with equal counts are treated alike.

    def __init_subclass__(cls) -> None:
        """A shortcut is right for one formula, so a class with another doesn't inherit it."""

        def distance(*names: str) -> int:
            return min(n for n, base in enumerate(cls.__mro__) if vars(base).keys() & names)

        cls.by_counts_alone = vars(cls).get("by_counts_alone", False)
        for shortcut in ("next_row", "has_table"):
            if distance("formula", "step") < distance(shortcut):
                setattr(cls, shortcut, getattr(Formula, shortcut))

    def __init__(self, basis: Basis, given: Mapping[str, Value]) -> None:
        super().__init__(basis, given)
        self.counts = basis.counts
        if any(basis.prune) and not self.can_prune:
            raise SettingError(
                f"{self.name} has no lower order to give pruned n-grams to. "
                "Leave out --prune, or choose a method that backs off."
            )
        self.check()

    def check(self) -> None:
        """Refuse settings that are each in range, but wrong together."""

    def require_text(self) -> None:
        """For a method that builds arrays of its own."""
        if self.counts.source is None and not self.has_arrays:
            raise SettingError(
                f"{self.name} needs the training text, which this model doesn't hold. "
                "Open the text."
            )

    @classmethod
    def require_table(cls) -> None:
        if not cls.has_table:
            raise SettingError(
                f"{cls.name} has no exact ARPA form: {cls.why_no_table}. "
                "Export, mixing and entropy pruning need one. "
                "Choose a method such as modified-kneser-ney, or save it whole as .smoothlab."
            )

    # What a formula is written with.

    def tallies(self, order: int) -> Tallies:
        return Tallies(self.counts, order, threshold=self.basis.threshold(order))

    def size(self, exact: bool) -> Term:
        return quantity(V, self.basis.size, exact)

    def cell(self, g: Grams, symbol: Symbol, name: str, column: Ints | int = 0) -> Term:
        """An entry of a table's row for these n-grams, as a term that the tuner can follow."""
        row = g.tallies.row
        source = Source(name, row - 1, column, self)
        return g.quantity(symbol, self._row_array(name, row)[column], source)

    @remembered
    def _row_array(self, name: str, row: int) -> Floats:
        return np.array(self.row(name, row))

    def matched(self, query: Query) -> Ints:
        return query.longest(*map(self.basis.threshold, range(2, query.order + 1)))

    @property
    def exact(self) -> bool:
        return self.short_fractions or len(self.counts.vocabulary) <= _EXACT_VOCABULARY

    @cached_property
    def identity(self) -> Hashable:
        """Equal for methods that give the same figures from the same counts."""
        basis = self.basis
        return type(self), basis.order, basis.closed, basis.size, basis.prune, *self.values.items()

    # Wrapping other methods.

    @property
    def parts(self) -> Sequence[Method]:
        """Those over the same counts that its formula calls: they are prepared and saved too."""
        return ()

    @property
    def remembers(self) -> bool:
        return any(part.remembers for part in self.parts)

    @property
    def ready(self) -> bool:
        return self.has_arrays and all(part.ready for part in self.parts)

    def prepare(self) -> None:
        self.arrays  # noqa: B018
        for part in self.parts:
            part.prepare()
        list(self.fallbacks())

    def arrays_to_save(self) -> dict[str, Array]:
        return self.arrays | {n: a for part in self.parts for n, a in part.arrays_to_save().items()}

    # Tuning.

    def with_values(self, values: Mapping[str, Value | None]) -> Self:
        """None resets a parameter."""
        given = {name: v for name, v in {**self.given, **values}.items() if v is not None}
        return type(self)(self.basis, given)

    def free_values(self) -> dict[str, tuple[Table, Table]]:
        """What tuning may move by gradient: each table's starting point and upper bounds."""
        return {}

    def fit(self, query: Query) -> dict[str, Value] | None:
        """Parameters fitted to held-out tokens, if the method has a way of its own."""
        return None

    # Explaining.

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
        notes += [note for part in self.parts for note in part.notes()]
        return list(dict.fromkeys(notes + super().notes()))

    def asides(self, g: Grams) -> list[Term]:
        """Named figures that an explanation shows beside this order's formula."""
        return []

    def remarks(self, g: Grams) -> list[str]:
        """Sentences on where one n-gram's figures come from, if the formula doesn't show it."""
        return []
