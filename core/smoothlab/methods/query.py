"""Some tokens, looked up once for every method."""

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.methods.grams import Grams, Tallies
from smoothlab.support.arrays import Flags, Ints
from smoothlab.support.caching import Remembering, cached_property
from smoothlab.text.vocabulary import ABSENT, END, ROOT


class Query(Remembering):
    """The chosen tokens of a stream of sentences, each with the history that it has there."""

    def __init__(
        self,
        counts: Counts,
        order: int,
        stream: Ints,
        chosen: Ints | slice = slice(None),
        exact: bool = False,
    ) -> None:
        self.counts, self.order, self.stream, self.exact = counts, order, stream, exact
        self.at = np.arange(len(stream))[chosen]
        self.words = stream[chosen]
        self._chosen = chosen
        self._whole: Query | None = None
        super().__init__()  # Statistics that several methods, or each step of a tuning, ask for.

    def part(self, chosen: Ints | slice, exact: bool = False) -> "Query":
        part = Query(self.counts, self.order, self.stream, self.at[chosen], exact)
        part._whole = self._whole or self
        return part

    @cached_property
    def _found(self) -> Ints:
        return self._whole._found if self._whole else self.counts.find(self.stream, self.order)

    @cached_property
    def nodes(self) -> Ints:
        """Row k - 1 has each token's k-gram."""
        return self._found[:, self._chosen]

    @cached_property
    def place(self) -> Ints:
        """How many words of its sentence come before each token."""
        starts = np.arange(len(self.stream))
        starts[1:] *= self.stream[:-1] == END
        return self.at - np.maximum.accumulate(starts).take(self.at)

    @cached_property
    def histories(self) -> Ints:
        """Row k - 1 has the history of each token's k-gram."""
        histories = np.empty((self.order, len(self.at)), np.int32)
        histories[0] = ROOT
        histories[1:] = self._found[:-1].take(self.at - 1, axis=1)
        first = self.place == 0
        histories[1:2, first] = self.counts.opening
        histories[2:, first] = ABSENT
        return histories

    @cached_property
    def reached(self) -> Flags:
        """Row k - 1 says whether each token has the k - 1 tokens before it that a k-gram needs."""
        return np.arange(self.order)[:, np.newaxis] <= self.place + self.counts.has_start

    def grams(self, tallies: Tallies) -> Grams:
        row = tallies.order - 1
        return self.remember(
            tallies,
            lambda: Grams(tallies, self.nodes[row], self.histories[row], self.exact, self.words),
        )
