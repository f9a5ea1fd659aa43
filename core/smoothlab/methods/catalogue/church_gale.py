"""Church and Gale's enhanced Good-Turing (1991): unseen n-grams of common words count for more.

Every pair of a seen history and a word falls in a bucket by its predicted frequency, c(h) c(w)/N,
and Good-Turing runs inside each bucket. Histories and words are grouped by count, so that nothing
here makes a pass over all the pairs.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smoothlab.counts.counts import Counts, Frequencies
from smoothlab.methods import turing_estimate as turing
from smoothlab.methods.grams import Grams, Successors, Tallies
from smoothlab.methods.parameters import Parameter
from smoothlab.methods.single_order import SingleOrder
from smoothlab.methods.terms import Symbol, Term
from smoothlab.support.arrays import Array, Floats, Ints, blocks
from smoothlab.support.caching import is_remembered, remembered
from smoothlab.support.threads import each_in_threads

ROW_SUM = Symbol("Σr*({h} •)", "the sum of r* over the whole vocabulary", bare="Σr*(•)")
WORD_COUNT = Symbol("c({w})", "how often the word occurs; 0.5 if it never does")
TOKENS = Symbol("tokens", "how many tokens the corpus has")
PREDICTED = Symbol("predicted", "the n-gram's expected count if its parts were independent")
BUCKET = Symbol("bucket", "floor(buckets_per_decade × log10 predicted)")
FIRST = Symbol("merged from bucket", "the first of the buckets that are fitted together")
LAST = Symbol("merged to bucket", "the last of them")

_COUNT_BITS = 44  # A key is a bucket or a group above a count.
_SMALL = 64
_QUICK_NGRAMS = 100_000


class _Groups(NamedTuple):
    """One order's buckets, merged into groups that can each be fitted."""

    lowest: int
    group_of: Ints  # For each bucket from the lowest.
    estimates: list[turing.Estimate]
    keys: Ints  # Every group and count, 0 included...
    r_star: Floats  # ...and its r*.
    small: Floats  # The same for quick reading: for each bucket, the r* of each small count.
    unseen_rows: Floats  # For each different c(h), its row's sum if no word had been seen.


class ChurchGale(SingleOrder, turing.Adjusting):
    name, title, rank = "church-gale", "Church-Gale", 100
    summary = "Good-Turing inside buckets of predicted frequency, so unseen n-grams don't tie."
    about = (
        "It sorts n-grams into buckets by how common their parts are, and applies Good-Turing in "
        "each. So an unseen pair of common words gets more than one of rare words."
    )
    by_counts_alone = True
    shortens_history = True
    parameters = (
        Parameter(
            "buckets_per_decade",
            "buckets for each factor of 10 in predicted frequency",
            default=3,
            interval="(0, 100]",
            steps=(1, 2, 3, 4, 6, 10),
        ),
    )

    def conditional(self, g: Grams) -> Term:
        groups = self._groups(g.order)
        if not groups.estimates:
            return g.quantity(turing.R_STAR, np.zeros(len(g.r)))
        totals = self.counts.history_totals(g.order).rank(g.totals)
        row_sum = groups.unseen_rows.take(totals - 1) + g.row_sum(self._gain)
        return self.r_star(g) / g.quantity(ROW_SUM, row_sum)

    def r_star(self, g: Grams) -> Term:
        return g.quantity(turing.R_STAR, self._r_star(g, self._place(g)))

    def _gain(self, row: Grams) -> Floats:
        """How much more than an unseen word each of a row's words has."""
        place = self._place(row)
        return self._r_star(row, place) - self._groups(row.order).small.take(place * _SMALL)

    def _place(self, g: Grams) -> Ints:
        groups = self._groups(g.order)
        place: Ints = _bucket_of(g, self._per_decade) - groups.lowest
        return place.clip(0, len(groups.group_of) - 1)

    def _r_star(self, g: Grams, place: Ints) -> Floats:
        groups = self._groups(g.order)
        found: Floats = groups.small.take(place * _SMALL + np.minimum(g.r, _SMALL - 1))
        large = np.flatnonzero(g.r >= _SMALL)
        group = groups.group_of[place[large]]
        found[large] = _look_up(groups.keys, groups.r_star, group, g.r[large])
        return found

    @property
    def _per_decade(self) -> float:
        return float(self.values["buckets_per_decade"])

    def _groups(self, order: int) -> _Groups:
        return _grouped(self.counts, order, self._per_decade, self.basis.size)

    @property
    def ready(self) -> bool:
        return self.counts.starts[self.order + 1] < _QUICK_NGRAMS or all(
            is_remembered(_grouped, self.counts, order, self._per_decade, self.basis.size)
            for order in range(1, self.order + 1)
        )

    def fallbacks(self) -> Iterator[tuple[int, str]]:
        for order in range(1, self.order + 1):
            estimates = self._groups(order).estimates
            if estimates and (why := estimates[-1].fallback):
                where = "the last group of buckets" if estimates[1:] else "one bucket for all"
                yield order, f"in {where}, {why}"

    def asides(self, g: Grams) -> list[Term]:
        groups, place = self._groups(g.order), self._place(g)
        group = groups.group_of[place[0]]
        merged = np.flatnonzero(groups.group_of == group) + groups.lowest
        word = g.quantity(WORD_COUNT, np.maximum(self.counts.count.take(g.words), 0.5))
        where = [
            (g.total * word / g.quantity(TOKENS, self.counts.tokens)).called(PREDICTED),
            g.quantity(BUCKET, _bucket_of(g, self._per_decade)),
        ]
        if len(merged) > 1:
            where += [g.quantity(FIRST, merged[0]), g.quantity(LAST, merged[-1])]
        estimate = groups.estimates[group]
        figures = turing.joint_figures(g, estimate.counts, self.r_star(g), estimate.unseen_types)
        return [*where, *figures[:-2]] if g.order > 1 else figures

    def remarks(self, g: Grams) -> list[str]:
        groups = self._groups(g.order)
        estimate = groups.estimates[groups.group_of[self._place(g)[0]]]
        remark = turing.origin(estimate, int(g.r[0]))
        within = "N0, N1 and N[r] count only the n-grams of this bucket."
        return [within, remark] if g.order > 1 else [remark]


def _bucket(
    counts: Counts, order: int, per_decade: float, totals: Array, word_counts: Array
) -> Ints:
    """With no history, the prediction would be the count itself, so there is one bucket."""
    scale = per_decade if order > 1 else 0
    history = np.log10(np.maximum(totals, 1) / counts.tokens)
    predicted = history + np.log10(np.maximum(word_counts, 0.5))
    predicted *= scale
    predicted += 1e-9
    buckets: Ints = np.floor(predicted, out=predicted).astype(np.int64)
    return buckets


def _bucket_of(g: Grams, per_decade: float) -> Ints:
    counts = g.tallies.counts
    return _bucket(counts, g.order, per_decade, g.totals, counts.count.take(g.words))


@remembered
def _grouped(counts: Counts, order: int, per_decade: float, size: int) -> _Groups:
    histories, words = counts.history_totals(order), counts.frequencies(1)
    if not histories.types:
        return _Groups(0, histories.r, [], histories.r, np.zeros(0), np.zeros(0), np.zeros(0))
    never_seen = size - words.types
    if never_seen:
        words = Frequencies(np.append(0, words.r), np.append(never_seen, words.n))
    places = _bucket(counts, order, per_decade, histories.r[:, np.newaxis], words.r)
    lowest = int(places.min())
    places -= lowest
    pairs = np.bincount(places.ravel(), np.outer(histories.n, words.n.astype(float)).ravel())
    keys, how_many = _seen_by_bucket(counts, order, per_decade, lowest)

    def counts_in(first: int, stop: int) -> Frequencies:
        inside = slice(*keys.searchsorted([first << _COUNT_BITS, stop << _COUNT_BITS]))
        return _summed(keys[inside] & ((1 << _COUNT_BITS) - 1), how_many[inside])

    edges = [0]
    for stop in range(1, len(pairs) + 1):
        if not turing.why_unfit(counts_in(edges[-1], stop)):
            edges.append(stop)
    edges[max(1, len(edges) - 1) :] = [len(pairs)]  # A remainder joins the group before it.
    estimates = []
    for first, stop in pairwise(edges):
        seen = counts_in(first, stop)
        estimates.append(turing.simple_estimate(seen, pairs[first:stop].sum() - seen.types))
    group_of = np.repeat(np.arange(len(estimates)), np.diff(edges))
    keys = np.concatenate(
        [n << _COUNT_BITS | np.append(0, e.counts.r) for n, e in enumerate(estimates)]
    )
    r_star = np.concatenate([np.append(e.unseen, e.seen) for e in estimates])
    small = _look_up(keys, r_star, group_of[:, np.newaxis], np.arange(_SMALL))
    unseen_rows = small[:, 0].take(places) @ words.n.astype(float)
    return _Groups(lowest, group_of, estimates, keys, r_star, small.ravel(), unseen_rows)


def _seen_by_bucket(counts: Counts, order: int, per_decade: float, lowest: int) -> Frequencies:
    span = counts.history_span(order)

    def tally(block: tuple[int, int]) -> Frequencies:
        histories = slice(span.start + block[0], span.start + block[1])
        rows = Successors(Tallies(counts, order), histories)
        keys = (_bucket_of(rows, per_decade) - lowest) << _COUNT_BITS | rows.r
        return Frequencies(*np.unique(keys[rows.kept], return_counts=True))

    parts = blocks(counts.first_child[span.start : span.stop + 1], 1 << 17)
    found = each_in_threads(tally, parts, f"Bucketing {order}-grams for Church-Gale")
    return _summed(*(np.concatenate(column) for column in zip(*found, strict=True)))


def _look_up(keys: Ints, r_star: Floats, groups: Ints, r: Ints) -> Floats:
    found: Floats = r_star.take(keys.searchsorted(groups << _COUNT_BITS | r), mode="clip")
    return found


def _summed(keys: Ints, how_many: Ints) -> Frequencies:
    distinct, spread = np.unique(keys, return_inverse=True)
    return Frequencies(distinct, np.bincount(spread, how_many, len(distinct)).astype(np.int64))
