"""A backoff method worked out for every n-gram: what an ARPA file holds, and bulk scoring reads."""

from collections.abc import Mapping

import numpy as np

from smoothlab.counts.backoff_table import BackoffTable
from smoothlab.methods.backoff import Backoff
from smoothlab.methods.grams import Grams, Rows
from smoothlab.methods.method import Basis, level
from smoothlab.methods.parameters import Value
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Symbol, Term, choose
from smoothlab.support.arrays import Floats, Ints, blocks
from smoothlab.support.caching import cached_property
from smoothlab.support.memory import require_memory
from smoothlab.support.threads import each_in_threads

LISTED = Symbol("p({hw})", "the probability that the file lists for the n-gram", "own")
BACKOFF = Symbol("B({h})", "the history's backoff weight; 1 if it is not listed", "weight")

_BLOCK = 1 << 16


def fill_table(method: Backoff) -> BackoffTable:
    counts, order = method.counts, method.order
    sizes = counts.starts[order + 1], counts.starts[order]
    require_memory(8 * sum(sizes), "The table of probabilities", "Try a lower --order.")
    probability, backoff = np.empty(sizes[0]), np.empty(sizes[1])
    probability[: len(method.unigrams)] = method.unigrams
    backoff[: counts.starts[1]] = 0

    def fill(job: tuple[int, slice]) -> None:
        rows = Rows(method.tallies(job[0]), job[1])
        found, weights = method.whole_rows(rows, probability.take(counts.suffix[rows.nodes]))
        probability[rows.nodes] = found if rows.kept.all() else np.where(rows.kept, found, np.nan)
        _log10(weights, backoff[job[1]])

    for length in range(2, order + 1):
        first, stop = counts.starts[length - 1 : length + 1]
        parts = blocks(counts.first_child[first : stop + 1], _BLOCK)
        jobs = [(length, slice(first + a, first + b)) for a, b in parts]
        each_in_threads(fill, jobs, f"Smoothing {length}-grams")
    pieces = np.array_split(probability, len(probability) // (16 * _BLOCK) + 1)
    each_in_threads(lambda piece: _log10(piece, piece), pieces, "Taking logarithms")
    return BackoffTable(counts, order, {"log_probability": probability, "log_backoff": backoff})


def _log10(values: Floats, out: Floats) -> None:
    with np.errstate(divide="ignore"):
        np.log10(values, out=out)


class Tabled(Backoff):
    """A table read as a method: an imported ARPA model, or a quick stand-in for the table's own."""

    name, title = "arpa", "ARPA model"
    summary = "The probabilities and backoff weights that the file lists."

    def __init__(self, basis: Basis, given: Mapping[str, Value], table: BackoffTable) -> None:
        super().__init__(basis, given)
        self.table = table

    @property
    def exact(self) -> bool:
        return False

    def formula(self, query: Query) -> Term:
        g = query.grams(self.tallies(1))
        probability = level(g, self._listed(g))
        for order in range(2, query.order + 1):
            g = query.grams(self.tallies(order))
            weight = g.quantity(BACKOFF, 10 ** self.table.log_backoff.take(g.histories))
            here = choose(
                self.table.listed(g.nodes),
                self._listed(g),
                weight * probability,
                "{hw} is not listed, so back off.",
            )
            probability = choose(query.reached[order - 1], level(g, here), probability)
        return probability

    def matched(self, query: Query) -> Ints:
        orders = np.arange(1, query.order + 1)[:, np.newaxis]
        longest: Ints = (self.table.listed(query.nodes) * orders).max(axis=0, initial=1)
        return longest

    def _listed(self, g: Grams) -> Term:
        return g.quantity(LISTED, _power(np.fmax(self.table.log_probability[g.nodes], -np.inf)))

    @cached_property
    def unigrams(self) -> Floats:
        return _power(self.table.log_probability[: len(self.counts.vocabulary)])

    def whole_rows(self, rows: Rows, lower: Floats) -> tuple[Floats, Floats]:
        weights = _power(self.table.log_backoff.take(rows.heads))
        found = _power(self.table.log_probability[rows.nodes])
        return np.where(np.isnan(found), weights.take(rows.row_of) * lower, found), weights


def _power(logs: Floats) -> Floats:
    powers: Floats = np.exp(logs * np.log(10))
    return powers
