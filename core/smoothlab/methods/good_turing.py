"""Good-Turing: n-grams seen r times share the mass of those seen r + 1 times."""

from collections.abc import Iterator

import numpy as np

from smoothlab.counts.counts import Frequencies
from smoothlab.methods.grams import Grams
from smoothlab.methods.parameters import Parameter
from smoothlab.methods.single_order import SingleOrder
from smoothlab.methods.terms import Symbol, Term, choose
from smoothlab.methods.turing_estimate import CONFIDENCE, Estimate, raw_estimate, simple_estimate
from smoothlab.support.arrays import Ints

R_STAR = Symbol("r*({hw})", "the n-gram's adjusted count")
R_STAR_UNSEEN = Symbol("r*(0)", "the adjusted count of an unseen n-gram")
SEEN_SUM = Symbol("Σr*({h} seen)", "the sum of r* over the history's successors", bare="Σr*(seen)")
N = Symbol("N", "how many n-grams of this order occur, repeats included")
N_0 = Symbol("N0", "how many possible n-grams were never seen")
N_1 = Symbol("N1", "how many n-grams were seen once")
N_R = Symbol("N[r]", "how many n-grams have this one's count, r")
N_NEXT = Symbol("N[r+1]", "how many have a count of r + 1")
RAW = Symbol("raw r*", "Turing's estimate, before any smoothing or capping")
JOINT = Symbol("joint P({hw})", "the n-gram's share among all n-grams of this order")
UNSEEN_MASS = Symbol("unseen mass", "the joint probability of all unseen n-grams together")


class GoodTuring(SingleOrder):
    name, title, rank = "good-turing", "Good-Turing", 80
    summary = "Adjust each count r to r*, by how many n-grams were seen r + 1 times."
    shortens_history = True
    parameters = (
        Parameter("estimator", "how r* is found", "simple", choices=("simple", "raw")),
        Parameter(
            "confidence",
            "how many standard deviations a raw r* must be from the fit to be used",
            default=CONFIDENCE,
            steps=(0, 0.5, 1, 1.65, 1.96, 2.58, 4, 8),
        ),
    )

    def conditional(self, g: Grams) -> Term:
        key = (self.name, self.basis.size, *self.values.values())
        seen = g.quantity(SEEN_SUM, g.row_sum(key, lambda row: self.r_star(row).value * row.kept))
        unseen = g.quantity(R_STAR_UNSEEN, self.estimate(g.order).unseen)
        return self.r_star(g) / (seen + (self.size(g.exact) - g.types) * unseen)

    def r_star(self, g: Grams) -> Term:
        estimate = self.estimate(g.order)
        table = np.concatenate([[estimate.unseen], estimate.seen])
        return g.quantity(R_STAR, table.take(estimate.counts.rank(g.r)))

    def estimate(self, order: int) -> Estimate:
        def compute() -> Estimate:
            counts = self.counts.frequencies(order)
            unseen = self.basis.size * self.counts.history_totals(order).types - counts.types
            if self.values["estimator"] == "raw":
                return raw_estimate(counts, unseen)
            return simple_estimate(counts, unseen, self.values["confidence"])

        key = (self.name, order, self.basis.size, *self.values.values())
        return self.counts.remember(key, compute)

    def check(self) -> None:
        self.require_whole_vocabulary()

    def fallbacks(self) -> Iterator[tuple[int, str]]:
        for order in range(1, self.order + 1):
            if why := self.estimate(order).fallback:
                yield order, why

    def asides(self, g: Grams) -> list[Term]:
        estimate = self.estimate(g.order)
        return joint_figures(g, estimate.counts, self.r_star(g), estimate.unseen_types)

    def remarks(self, g: Grams) -> list[str]:
        return [origin(self.estimate(g.order), int(g.r[0]))]


def origin(estimate: Estimate, r: int) -> str:
    """Whether the r* for a count of r is raw, fitted, discounted or capped."""
    scaled = "scaled so that the seen n-grams share 1 - N1/N"
    if not r and estimate.unseen == estimate.seen[estimate.seen > 0].min(initial=np.inf) / 2:
        return "This r* is capped at half of the smallest r* of a seen n-gram."
    if estimate.fallback:
        return f"This r* is {'the discounted count' if r else 'a share of what was discounted'}."
    if not (r and estimate.fit):
        return "This r* is the raw estimate."
    if r < estimate.fitted_from:
        return f"This r* is the raw estimate, {scaled}."
    return (
        f"This r* is fitted: (r + 1)(1 + 1/r)^b with slope b = {estimate.fit.slope:.4g}, {scaled}."
    )


def joint_figures(
    g: Grams, counts: Frequencies, r_star: Term, unseen_types: float | None = None
) -> list[Term]:
    """The textbook's figures for one n-gram: N_r, Turing's r*, and shares of the joint mass."""

    def how_many(r: Ints) -> Ints:
        return np.array([counts.at(each) for each in r.tolist()])

    tokens, singletons = g.quantity(N, counts.tokens), g.quantity(N_1, counts.at(1))
    figures = [(singletons / tokens).called(UNSEEN_MASS)]
    if g.r.all() or unseen_types:
        raw = (g.count + 1) * g.quantity(N_NEXT, how_many(g.r + 1)) / g.quantity(N_R, how_many(g.r))
        raw = choose(g.r > 0, raw, singletons / g.quantity(N_0, unseen_types or 0))
        figures[:0] = [raw.called(RAW), (r_star / tokens).called(JOINT)]
    return figures
