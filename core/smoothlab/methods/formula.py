"""Probabilities as terms: all that scoring and explaining need of a method or a table."""

from collections.abc import Mapping
from typing import ClassVar

from smoothlab.errors import SettingError
from smoothlab.methods.basis import Basis
from smoothlab.methods.parameters import Parameterised, Value
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Term, choose
from smoothlab.support.arrays import Floats, Ints
from smoothlab.text.vocabulary import FIRST_WORD


class Formula(Parameterised):
    title: str
    summary: str
    normalised: ClassVar[bool] = True
    has_table: ClassVar[bool] = False  # Whether it has an exact ARPA form.

    def __init__(self, basis: Basis, given: Mapping[str, Value]) -> None:
        super().__init__(basis.order, given)
        self.basis = basis

    def formula(self, query: Query) -> Term:
        """The probability of each of `query.words`. It may read the stream only before `at`."""
        raise NotImplementedError

    def next_row(self, query: Query) -> Floats:
        """A new array with every id's probability in the place of the query's one token."""
        row: Floats = self.formula(query.every_word()).value.copy()
        return row

    def matched(self, query: Query) -> Ints:
        """The order of each token's longest n-gram that the model has."""
        raise NotImplementedError

    def probability(self, query: Query) -> Term:
        possible = self.basis.outcomes.take(query.words)
        return choose(possible, self.formula(query), 0, "{w} is outside the closed vocabulary.")

    def distribution(self, query: Query) -> Floats:
        row = self.next_row(query)
        row[:FIRST_WORD][~self.basis.outcomes[:FIRST_WORD]] = 0
        return row

    def require_probabilities(self, wanted: str = "perplexity") -> None:
        if not self.normalised:
            raise SettingError(
                f"{self.name} gives scores, not probabilities, so it has no {wanted}. "
                "Every other method has one."
            )

    @property
    def remembers(self) -> bool:
        """Whether it looks further back in the document than the n-gram's history."""
        return False

    @property
    def exact(self) -> bool:
        """Whether it is worth working in fractions."""
        return False

    @property
    def ready(self) -> bool:
        """False if `prepare` still has a long pass over the corpus to make."""
        return True

    def prepare(self) -> None:
        """Make every pass over the corpus that scoring will need."""

    def notes(self) -> list[str]:
        """Every fallback, and any reason why rows don't sum to 1."""
        return self.basis.notes()
