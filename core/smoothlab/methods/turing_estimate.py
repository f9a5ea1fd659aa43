"""From counts of counts to adjusted counts r*: raw, and Gale and Sampson's simple estimator."""

from typing import NamedTuple

import numpy as np

from smoothlab.counts.counts import Frequencies
from smoothlab.methods.discounts import single_discount
from smoothlab.support.arrays import Floats

CONFIDENCE = 1.96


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
