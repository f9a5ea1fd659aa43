"""Stupid backoff (Brants and others, 2007): a quick score, not a probability."""

import numpy as np

from smoothlab.methods.backoff import Backoff
from smoothlab.methods.grams import Grams, Successors
from smoothlab.methods.parameters import Parameter
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Symbol, Term, choose
from smoothlab.support.arrays import Floats

ALPHA = Symbol("α", "the fixed penalty for backing off", "weight")


class StupidBackoff(Backoff):
    name, title, rank = "stupid-backoff", "Stupid backoff", 40
    summary = "The longest n-gram seen, times alpha for each step down. A score, not a probability."
    about = (
        "It uses the longest n-gram that was seen, with a fixed penalty for each word of history "
        "that it drops. It is simple and quick, but its scores don't sum to 1."
    )
    by_counts_alone = True
    normalised = False
    needs_pruned_counts = False
    has_table = False
    why_no_table = "its scores are not probabilities, and it penalises unseen histories too"
    short_fractions = True
    parameters = (
        Parameter(
            "alpha",
            "the penalty for each step down",
            default=0.4,
            interval="(0, 1]",
            steps=(0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1),
        ),
        Parameter("min_count", "the least count that is trusted", 1, "[1, inf)", whole=True),
    )

    def step(self, g: Grams, lower: Term) -> Term:
        if g.order == 1:
            return ((g.count + 1) / (g.total + self.size(g.exact))).playing("own")
        trusted = g.kept & (g.r >= self.values["min_count"])
        backed_off = g.quantity(ALPHA, self.values["alpha"]) * lower
        own = (g.count / g.total).playing("own")
        return choose(trusted, own, backed_off, "{hw} was not seen often enough, so back off.")

    def whole_rows(self, rows: Successors, lower: Floats) -> tuple[Floats, Floats]:
        return self.step(rows, Term("number", lower)).value, np.array([self.values["alpha"]])

    def next_row(self, query: Query) -> Floats:
        unseen_histories = np.count_nonzero(query.reached[:, 0] & (query.histories[:, 0] == 0))
        row = super().next_row(query)
        row *= self.values["alpha"] ** unseen_histories
        return row
