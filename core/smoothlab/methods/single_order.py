"""Methods that answer from one order's counts."""

from typing import ClassVar

import numpy as np

from smoothlab.methods.grams import Grams, Successors
from smoothlab.methods.marks import UNSEEN_HISTORY, level
from smoothlab.methods.method import Method
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Term, choose
from smoothlab.support.arrays import Flags, Floats


class SingleOrder(Method):
    """A subclass gives `conditional`."""

    shortens_history: ClassVar[bool] = False

    def conditional(self, g: Grams) -> Term:
        """P(w | h)."""
        raise NotImplementedError

    def notes(self) -> list[str]:
        partial = "The table is partial: c(h) is as stated, so the listed words may not sum to 1."
        return [*super().notes(), partial] if self.counts.partial else super().notes()

    def _usable(self, query: Query, g: Grams) -> Flags:
        return g.seen if self.shortens_history else query.reached[g.order - 1]

    def formula(self, query: Query) -> Term:
        return self._from(query, query.order)

    def _from(self, query: Query, order: int) -> Term:
        g = query.grams(self.tallies(order))
        formula = self.conditional(g)
        here = level(g, formula)
        if order == 1 or (usable := self._usable(query, g)).all():
            return here
        lower = self._from(query, order - 1)
        if not self.shortens_history:
            return choose(usable, here, lower)
        passed_on = choose(g.seen, formula, lower, UNSEEN_HISTORY)
        return choose(query.reached[order - 1], level(g, passed_on), lower)

    def next_row(self, query: Query) -> Floats:
        if not self.by_counts_alone:
            return super().next_row(query)
        levels = (query.grams(self.tallies(order)) for order in range(query.order, 0, -1))
        g = next(g for g in levels if g.order == 1 or self._usable(query, g)[0])
        examples, places = self.counts.words_by_count(False)
        histories = g.histories.repeat(len(examples))
        # With no history, a word is its own n-gram. With one, most words are unseen after it.
        nodes = examples if g.order == 1 else np.zeros_like(examples)
        alike = Grams(g.tallies, nodes, histories, words=examples)
        row: Floats = self.conditional(alike).value.take(places)
        if g.order > 1:
            seen = Successors(g.tallies, slice(g.histories[0], g.histories[0] + 1))
            row[seen.words] = self.conditional(seen).value
        return row
