"""The n-grams and conventions that a formula is applied to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.counts.trie import Trie
from smoothlab.errors import SettingError
from smoothlab.support.arrays import Flags
from smoothlab.text.vocabulary import END, UNKNOWN


@dataclass(frozen=True)
class Basis:
    trie: Trie
    order: int
    closed: bool = False
    vocabulary_size: int | None = None
    prune: tuple[int, ...] = ()

    @property
    def counts(self) -> Counts:
        if not isinstance(self.trie, Counts):
            raise SettingError(
                "This needs counts, and the model has only probabilities, as an ARPA file and a "
                "pruned saved model do. Open the text, a counts file, or a model that was saved "
                "--with-text."
            )
        return self.trie

    @cached_property
    def outcomes(self) -> Flags:
        """Which ids can be predicted."""
        trie, possible = self.trie, np.ones(len(self.trie.vocabulary), np.bool_)
        possible[:END], possible[END] = False, trie.has_end
        possible[UNKNOWN] = not self.closed or (isinstance(trie, Counts) and trie.count[UNKNOWN])
        return possible

    @cached_property
    def outcome_count(self) -> int:
        return int(np.count_nonzero(self.outcomes))

    @property
    def size(self) -> int:
        """V."""
        return self.vocabulary_size or self.outcome_count

    def threshold(self, order: int) -> int:
        return self.prune[min(order, len(self.prune)) - 1] if self.prune else 0

    def notes(self) -> list[str]:
        size, outcomes = self.size, self.outcome_count
        if size > outcomes:
            return [
                f"V is set to {size:,}, but only {outcomes:,} outcomes are known: "
                f"rows sum to 1 only with the other {size - outcomes:,} counted in."
            ]
        too_few = f"V is set to {size:,}, but there are {outcomes:,} outcomes: rows don't sum to 1."
        return [too_few] if size < outcomes else []
