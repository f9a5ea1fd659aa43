"""Methods that lean on the order below, down to 1/V."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from smoothlab.methods.grams import Grams, Successors, Unseen
from smoothlab.methods.marks import UNSEEN_HISTORY, level
from smoothlab.methods.method import Method
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Symbol, Term, choose
from smoothlab.support.arrays import Floats, Ints
from smoothlab.text.vocabulary import FIRST_WORD, ROOT

WEIGHT = Symbol("λ({h})", "the history's weight on the order below", "weight", bare="λ")
_LONG_ROW = 20_000  # Few histories have more successors, but those are typed often.


class _Listed(NamedTuple):
    """The successors of one history."""

    first: int  # The first one's node.
    words: Ints
    probabilities: Floats
    weight: float


class Backoff(Method):
    """A subclass gives an n-gram's `own` mass (0 if it is unseen) and its history's `weight`."""

    can_prune = True
    has_table = True
    weight_symbol = WEIGHT

    def own(self, g: Grams) -> Term:
        raise NotImplementedError

    def weight(self, g: Grams) -> Term:
        raise NotImplementedError

    def combine(self, g: Grams, own: Term, weight: Term, lower: Term) -> Term:
        """Interpolate. A method that backs off only for unseen n-grams overrides this."""
        if g.tallies.threshold:
            own = choose(g.kept | (g.r == 0), own, 0, "{hw} is pruned.")
        return own + weight * lower

    def step(self, g: Grams, lower: Term) -> Term:
        """P(w | h), given P(w | h')."""
        own, weight = self.own(g).playing("own"), self.weight(g).called(self.weight_symbol)
        return choose(g.seen, self.combine(g, own, weight, lower), lower, UNSEEN_HISTORY)

    def uniform(self, exact: bool) -> Term:
        return level(0, (1 / self.size(exact)).playing("own"))

    def formula(self, query: Query) -> Term:
        probability = self.uniform(query.exact)
        for order in range(1, query.order + 1):
            g = query.grams(self.tallies(order))
            here = level(g, self.step(g, probability))
            probability = choose(query.reached[order - 1], here, probability)
        return probability

    def whole_rows(self, rows: Successors, lower: Floats) -> tuple[Floats, Floats]:
        """The probability of each of the rows' n-grams, and each history's weight."""
        rows.lower = lower
        # The sums of a single row are remembered from one keystroke to the next.
        is_one = len(rows.heads) == 1
        heads = Grams(rows.tallies, np.zeros(1, np.intp), rows.heads) if is_one else Unseen(rows)
        weights = np.where(heads.seen, self.weight(heads).value, 1.0)
        weight, below = Term("number", rows.block.spread(weights)), Term("number", lower)
        return self.combine(rows, self.own(rows), weight, below).value, weights

    @cached_property
    def unigrams(self) -> Floats:
        tallies = self.tallies(1)
        if self.by_counts_alone:
            examples, places = self.counts.words_by_count(tallies.continuation)
        else:
            examples = places = np.arange(len(self.counts.vocabulary))
        g = Grams(tallies, examples, np.full(len(examples), ROOT), words=examples)
        row: Floats = self.step(g, self.uniform(exact=False)).value.take(places)
        row[:FIRST_WORD] *= self.basis.outcomes[:FIRST_WORD]
        return row

    def prepare(self) -> None:
        super().prepare()
        self.unigrams  # noqa: B018

    def next_row(self, query: Query) -> Floats:
        """Work up through each history's successors, then lay them over the scaled unigrams."""
        levels: list[_Listed] = []
        scales = np.ones(query.order)  # For each order, the product of the weights above it.
        for order, history in enumerate(query.histories[1:, 0].tolist(), start=2):
            if not history:
                break
            levels.append(self._listed(order, history, levels[-1] if levels else None))
            scales[: order - 1] *= levels[-1].weight
        row: Floats = self.unigrams * scales[0]
        for listed, scale in zip(levels, scales[1:], strict=False):
            row[listed.words] = listed.probabilities * scale
        return row

    def _listed(self, order: int, history: int, below: _Listed | None) -> _Listed:
        """`below` is the same for the history without its oldest word."""
        if known := self._long_rows.get(history):
            return known
        rows = Successors(self.tallies(order), slice(history, history + 1))
        first, lower = (below.first, below.probabilities) if below else (0, self.unigrams)
        places = np.subtract(self.counts.suffix[rows.nodes], first, dtype=np.intp)
        found, weights = self.whole_rows(rows, lower.take(places))
        words = below.words.take(places) if below else places
        listed = _Listed(int(self.counts.first_child[history]), words, found, weights[0])
        if len(words) > _LONG_ROW:
            self._long_rows[history] = listed
        return listed

    @cached_property
    def _long_rows(self) -> dict[int, _Listed]:
        return {}
