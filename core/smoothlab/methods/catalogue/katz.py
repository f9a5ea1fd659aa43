"""Katz backoff: Good-Turing discounts on small counts; what they free goes to unseen words."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.methods.backoff import Backoff
from smoothlab.methods.discounts import D, Discounts, single_discount
from smoothlab.methods.grams import Grams
from smoothlab.methods.parameters import Parameter
from smoothlab.methods.terms import Symbol, Term, choose
from smoothlab.methods.turing_estimate import Adjusting, joint_figures
from smoothlab.support.arrays import Array, Flags
from smoothlab.support.caching import remembered

RATIO = Symbol("d[r]", "the share of its count r that a seen n-gram keeps", "kept")
R_STAR = Symbol("r*({hw})", "the n-gram's discounted count")
LOWER = Symbol("ΣP(seen | shorter)", "what the same successors have at the order below")


class Katz(Backoff, Adjusting):
    name, title, rank = "katz", "Katz backoff", 90
    summary = "Good-Turing discounts for seen n-grams; only unseen ones back off."
    about = (
        "Seen n-grams keep their counts, less a Good-Turing discount. Only unseen ones turn to "
        "the shorter history, and share what was taken."
    )
    by_counts_alone = True
    weight_symbol = Symbol("B({h})", "the history's backoff weight", "weight", bare="B")
    parameters = (
        Parameter(
            "max_count",
            "counts above this are not discounted",
            default=7,
            interval="[1, 1000]",
            steps=(1, 2, 3, 4, 5, 6, 7, 8, 10, 15, 20),
            whole=True,
        ),
    )

    def own(self, g: Grams) -> Term:
        return self.r_star(g) / self.divisor(g)

    def weight(self, g: Grams) -> Term:
        lower = g.quantity(LOWER, g.row_sum(self._lower_if_kept))
        left = 1 - self.seen_sum(g) / self.divisor(g)
        return choose(self._some_unseen(g), left / (1 - lower), 1)

    def combine(self, g: Grams, own: Term, weight: Term, lower: Term) -> Term:
        why = "is unseen or pruned" if g.tallies.threshold else "was never seen"
        return choose(g.kept, own, weight * lower, f"{{hw}} {why}, so back off.")

    def r_star(self, g: Grams) -> Term:
        found = self.discounts(g.order)
        if found.fallback:
            return g.count - g.quantity(D, found.values[0])
        ratios = np.array(found.values).take(g.count_class(len(found.values)))
        return g.quantity(RATIO, ratios) * g.count

    def divisor(self, g: Grams) -> Term:
        kept = self.seen_sum(g)
        nothing_left = "No discount frees any mass after {h}, so 1 is added to its count."
        total = choose(kept.value < g.totals, g.total, g.total + 1, nothing_left)
        return choose(self._some_unseen(g), total, kept, "Every word follows {h}, so rescale.")

    def _some_unseen(self, g: Grams) -> Flags:
        some: Flags = g.successors(1, or_more=True).value < self.basis.size
        return some

    def _lower_if_kept(self, row: Grams) -> Array:
        lower: Array
        if row.lower is not None:
            lower = row.lower
        elif row.order == 1:
            lower = self.uniform(row.exact).value
        else:
            # Whatever is kept after h is kept after h' too, so it has only its own mass there.
            suffix, shorter = self.counts.suffix, self.tallies(row.order - 1)
            below = Grams(shorter, suffix[row.nodes], suffix[row.histories], row.exact)
            lower = self.own(below).value
        return np.where(row.kept, lower, 0)

    def discounts(self, order: int) -> Discounts:
        return _ratios(self.counts, order, int(self.values["max_count"]))

    def fallbacks(self) -> Iterator[tuple[int, str]]:
        for order in range(1, self.order + 1):
            if why := self.discounts(order).fallback:
                yield order, why

    def asides(self, g: Grams) -> list[Term]:
        r_star = self.r_star(g).called(R_STAR)
        figures = joint_figures(g, self.counts.frequencies(g.order), r_star)
        return [r_star, *figures] if g.r.all() else figures

    def remarks(self, g: Grams) -> list[str]:
        found, r = self.discounts(g.order), int(g.r[0])
        k, n = len(found.values) - 1, self.counts.frequencies(g.order).at
        if found.fallback or not g.kept[0]:
            return []
        if r > k:
            return [f"A count above {k} is not discounted."]
        if found.values[r - 1] == 1:
            return [f"Good-Turing gives no usable discount for a count of {r}, so d[r] is 1."]
        a = f"{k + 1} × N{k + 1} / N1 = {k + 1} × {n(k + 1)} / {n(1)}"
        return [f"d[r] = (raw r* / r - A) / (1 - A), where A = {a}."]


@remembered
def _ratios(counts: Counts, order: int, most: int) -> Discounts:
    """d_r for r up to k, then 1; or one absolute discount, if no d_r is usable."""
    n = counts.frequencies(order).at
    k = next((k for k in range(most, 0, -1) if n(k + 1)), 0)
    ratios: dict[int, Fraction] = {}
    if n(1) and k and (a := Fraction((k + 1) * n(k + 1), n(1))) != 1:
        turing = {r: Fraction((r + 1) * n(r + 1), r * n(r)) for r in range(1, k + 1) if n(r)}
        ratios = {r: d for r, q in turing.items() if 0 < (d := (q - a) / (1 - a)) <= 1}
    if ratios:
        return Discounts(tuple(float(ratios.get(r, 1)) for r in range(1, k + 2)))
    (taken,) = single_discount(counts.frequencies(order)).values
    return Discounts((taken,), f"no Good-Turing discount is usable, so r* = r - {taken:.3g}")
