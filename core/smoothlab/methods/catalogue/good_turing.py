"""Good-Turing: n-grams seen r times share the mass of those seen r + 1 times."""

from collections.abc import Iterator

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.methods import turing_estimate as turing
from smoothlab.methods.grams import Grams
from smoothlab.methods.parameters import Parameter
from smoothlab.methods.single_order import SingleOrder
from smoothlab.methods.terms import Symbol, Term
from smoothlab.support.caching import remembered

R_STAR_UNSEEN = Symbol("r*(0)", "the adjusted count of an unseen n-gram")


class GoodTuring(SingleOrder, turing.Adjusting):
    name, title, rank = "good-turing", "Good-Turing", 80
    summary = "Adjust each count r to r*, by how many n-grams were seen r + 1 times."
    about = (
        "It judges how likely the unseen is from how much was seen just once. Every count is then"
        " adjusted, to leave that much room."
    )
    by_counts_alone = True
    shortens_history = True
    parameters = (
        Parameter("estimator", "how r* is found", "simple", choices=("simple", "raw")),
        Parameter(
            "confidence",
            "how many standard deviations a raw r* must be from the fit to be used",
            default=turing.CONFIDENCE,
            steps=(0, 0.5, 1, 1.65, 1.96, 2.58, 4, 8),
        ),
    )

    def conditional(self, g: Grams) -> Term:
        unseen = g.quantity(R_STAR_UNSEEN, self.estimate(g.order).unseen)
        return self.r_star(g) / (self.seen_sum(g) + (self.size(g.exact) - g.types) * unseen)

    def r_star(self, g: Grams) -> Term:
        estimate = self.estimate(g.order)
        table = np.concatenate([[estimate.unseen], estimate.seen])
        return g.quantity(turing.R_STAR, table.take(estimate.counts.rank(g.r)))

    def estimate(self, order: int) -> turing.Estimate:
        confidence = None if self.values["estimator"] == "raw" else self.values["confidence"]
        return _estimate(self.counts, order, self.basis.size, confidence)

    def fallbacks(self) -> Iterator[tuple[int, str]]:
        for order in range(1, self.order + 1):
            if why := self.estimate(order).fallback:
                yield order, why

    def asides(self, g: Grams) -> list[Term]:
        estimate = self.estimate(g.order)
        return turing.joint_figures(g, estimate.counts, self.r_star(g), estimate.unseen_types)

    def remarks(self, g: Grams) -> list[str]:
        return [turing.origin(self.estimate(g.order), int(g.r[0]))]


@remembered
def _estimate(counts: Counts, order: int, size: int, confidence: float | None) -> turing.Estimate:
    seen = counts.frequencies(order)
    unseen = size * counts.history_totals(order).types - seen.types
    if confidence is None:
        return turing.raw_estimate(seen, unseen)
    return turing.simple_estimate(seen, unseen, confidence)
