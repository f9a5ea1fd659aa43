"""What explanations of Good-Turing, Katz and Church-Gale show beside their formulas."""

import numpy as np

from smoothlab.counts.counts import Frequencies
from smoothlab.methods.grams import Grams
from smoothlab.methods.terms import Symbol, Term, choose
from smoothlab.methods.turing_estimate import Estimate
from smoothlab.support.arrays import Ints

R_STAR = Symbol("r*({hw})", "the n-gram's adjusted count")
N = Symbol("N", "how many n-grams of this order occur, repeats included")
N_0 = Symbol("N0", "how many possible n-grams were never seen")
N_1 = Symbol("N1", "how many n-grams were seen once")
N_R = Symbol("N[r]", "how many n-grams have this one's count, r")
N_NEXT = Symbol("N[r+1]", "how many have a count of r + 1")
RAW = Symbol("raw r*", "Turing's estimate, before any smoothing or capping")
JOINT = Symbol("joint P({hw})", "the n-gram's share among all n-grams of this order")
UNSEEN_MASS = Symbol("unseen mass", "the joint probability of all unseen n-grams together")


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
