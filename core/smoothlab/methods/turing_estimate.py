"""From counts of counts to adjusted counts r*: raw, and Gale and Sampson's simple estimator.

Good-Turing, Katz and Church-Gale share these, and the figures that their explanations show.
"""

from typing import NamedTuple

import numpy as np

from smoothlab.counts.counts import Frequencies
from smoothlab.errors import SettingError
from smoothlab.methods.discounts import single_discount
from smoothlab.methods.grams import Grams
from smoothlab.methods.method import Method
from smoothlab.methods.terms import Symbol, Term, choose
from smoothlab.support.arrays import Array, Floats, Ints

CONFIDENCE = 1.96

R_STAR = Symbol("r*({hw})", "the n-gram's adjusted count")
SEEN_SUM = Symbol("Σr*({h} seen)", "the sum of r* over the history's successors", bare="Σr*(seen)")
N = Symbol("N", "how many n-grams of this order occur, repeats included")
N_0 = Symbol("N0", "how many possible n-grams were never seen")
N_1 = Symbol("N1", "how many n-grams were seen once")
N_R = Symbol("N[r]", "how many n-grams have this one's count, r")
N_NEXT = Symbol("N[r+1]", "how many have a count of r + 1")
RAW = Symbol("raw r*", "Turing's estimate, before any smoothing or capping")
JOINT = Symbol("joint P({hw})", "the n-gram's share among all n-grams of this order")
UNSEEN_MASS = Symbol("unseen mass", "the joint probability of all unseen n-grams together")


class Adjusting(Method):
    """A subclass gives `r_star`. What the seen n-grams lose is shared among the unseen ones."""

    def r_star(self, g: Grams) -> Term:
        raise NotImplementedError

    def seen_sum(self, g: Grams) -> Term:
        return g.quantity(SEEN_SUM, g.row_sum(self._kept_r_star))

    def _kept_r_star(self, row: Grams) -> Array:
        kept: Array = self.r_star(row).value * row.kept
        return kept

    def check(self) -> None:
        if self.basis.size < (outcomes := self.basis.outcome_count):
            raise SettingError(
                f"{self.name} shares mass among the unseen words, so V can't be less than the "
                f"{outcomes:,} outcomes. Raise --vocabulary-size, or leave it out."
            )


class Fit(NamedTuple):
    """ln Z = intercept + slope × ln r, where Z is N_r averaged over the gaps beside r."""

    intercept: float
    slope: float
    z: Floats


class Estimate(NamedTuple):
    counts: Frequencies
    seen: Floats  # r* for each of `counts.r`.
    unseen: float  # r* for a count of 0.
    unseen_types: float  # N_0.
    fit: Fit | None = None
    fitted_from: int = 0  # The first r that takes its r* from the fit.
    fallback: str = ""


def fit_line(counts: Frequencies) -> Fit:
    """Needs two different counts."""
    r = counts.r.astype(np.float64)
    before = np.concatenate([[0], r[:-1]])
    after = np.concatenate([r[1:], [2 * r[-1] - before[-1]]])
    z = 2 * counts.n / (after - before)
    x, y = np.log(r), np.log(z)
    slope = float((x - x.mean()) @ (y - y.mean()) / ((x - x.mean()) @ (x - x.mean())))
    return Fit(float(y.mean() - slope * x.mean()), slope, z)


def why_unfit(counts: Frequencies) -> str:
    """Why the simple estimator fails on these counts; empty if it works."""
    if not counts.at(1):
        return "nothing was seen just once"
    if len(counts.r) < 2:
        return "everything was seen just once"
    # Tiny tables often have a slope of exactly -1, which rounding must not decide.
    if (slope := fit_line(counts).slope) >= -1 - 1e-9:
        return f"N_r falls too slowly (slope {slope:.2f})"
    return ""


def _next_counts(counts: Frequencies) -> Floats:
    """N_(r+1) for each r."""
    following = np.zeros(len(counts.r))
    following[:-1] = counts.n[1:] * (np.diff(counts.r) == 1)
    return following


def raw_estimate(counts: Frequencies, unseen_types: float) -> Estimate:
    seen = (counts.r + 1) * _next_counts(counts) / counts.n
    return Estimate(counts, seen, _unseen(counts.at(1), unseen_types, seen), unseen_types)


def simple_estimate(
    counts: Frequencies, unseen_types: float, confidence: float = CONFIDENCE
) -> Estimate:
    r, n = counts.r.astype(np.float64), counts.n
    if why := why_unfit(counts):
        d = single_discount(counts).values[0]
        unseen = _unseen(d * counts.types, unseen_types, r - d)
        return Estimate(counts, r - d, unseen, unseen_types, fallback=f"{why}, so r* = r - {d:.3g}")
    fit, following = fit_line(counts), _next_counts(counts)
    raw = raw_estimate(counts, unseen_types).seen
    fitted = (r + 1) * ((r + 1) / r) ** fit.slope
    deviation = (r + 1) * np.sqrt(following / n / n * (1 + following / n))
    use_raw = np.logical_and.accumulate(
        (following > 0) & (abs(raw - fitted) > confidence * deviation)
    )
    seen = np.where(use_raw, raw, fitted)
    seen *= (counts.tokens - counts.at(1)) / (n @ seen)
    unseen = _unseen(counts.at(1), unseen_types, seen)
    return Estimate(counts, seen, unseen, unseen_types, fit, int(r[use_raw.sum()]))


def _unseen(mass: float, unseen_types: float, seen: Floats) -> float:
    """An unseen n-gram's r*: its share of the mass, kept well under any seen n-gram's."""
    if unseen_types <= 0:
        return 0.0
    return float(min(mass / unseen_types, seen[seen > 0].min(initial=np.inf) / 2))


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
