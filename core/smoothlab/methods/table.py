"""A backoff method worked out for every n-gram: what an ARPA file holds, and bulk scoring reads."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from itertools import tee
from operator import itemgetter

import numpy as np

from smoothlab.counts.backoff_table import BackoffTable, new_logs, power
from smoothlab.counts.soundness import table_lengths
from smoothlab.counts.walking import history_blocks
from smoothlab.methods.backoff import Backoff
from smoothlab.methods.basis import Basis
from smoothlab.methods.formula import Formula
from smoothlab.methods.grams import Successors
from smoothlab.methods.marks import level
from smoothlab.methods.parameters import Value
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Symbol, Term, choose, quantity
from smoothlab.support.arrays import Array, Floats, Ints, Streamed
from smoothlab.support.progress import report
from smoothlab.support.scattered import gather
from smoothlab.support.threads import in_threads

LISTED = Symbol("p({hw})", "the probability that the file lists for the n-gram", "own")
BACKOFF = Symbol("B({h})", "the history's backoff weight; 1 if it is not listed", "weight")


def fill_table(method: Backoff, kind: type[np.floating] = np.float64) -> BackoffTable:
    arrays = new_logs(method.counts, method.order, kind)
    probability, backoff = arrays.values()  # What is left to fill.
    for logs, weights in _logs(method, kind):
        probability[: len(logs)], backoff[: len(weights)] = logs, weights
        probability, backoff = probability[len(logs) :], backoff[len(weights) :]
        report("Smoothing", 1 - len(probability) / len(arrays["log_probability"]))
    return BackoffTable(method.counts, method.order, arrays)


def streamed_table(method: Backoff) -> dict[str, Streamed]:
    """The same arrays in single precision, worked out as they are read. Read them in step."""
    lengths, kind = table_lengths(method.counts.starts, method.order), np.float32
    return {
        name: Streamed(np.dtype(kind), lengths[name], map(itemgetter(side), pairs))
        for side, (name, pairs) in enumerate(zip(lengths, tee(_logs(method, kind)), strict=True))
    }


def _logs(method: Backoff, kind: type[np.floating]) -> Iterator[tuple[Array, Array]]:
    """The next piece of each of a table's arrays.

    Each order is worked out from the one below in double precision, whatever is stored.
    """
    counts, order, starts = method.counts, method.order, method.counts.starts

    def smooth(length: int, below: Floats, here: Floats, histories: slice) -> tuple[Array, Array]:
        rows = Successors(method.tallies(length), histories)
        first = starts[length] - len(below)
        found, weights = method.whole_rows(rows, gather(below, counts.suffix[rows.nodes] - first))
        found = found if rows.kept.all() else np.where(rows.kept, found, np.nan)
        if len(here):
            here[counts.first_child[histories.start] - starts[length] :][: len(found)] = found
        return _log10(found, kind), _log10(weights, kind)

    below = method.unigrams
    yield _log10(below, kind), np.zeros(starts[1], kind)
    for n in range(2, order + 1):
        here = np.empty(starts[n + 1] - starts[n] if n < order else 0)
        yield from in_threads(partial(smooth, n, below, here), history_blocks(counts, n))
        below = here


def _log10(values: Floats, kind: type[np.floating]) -> Array:
    with np.errstate(divide="ignore"):
        if kind is np.float64:
            return np.log10(values)
        logs: Array = np.log(values) * np.log10(np.e)  # Twice as fast, without AVX-512.
        return logs.astype(kind)


class Tabled(Formula):
    """A table's own arithmetic: the listed probability, or else a weight times the order below."""

    name, title = "arpa", "ARPA model"
    summary = "The probabilities and backoff weights that the file lists."
    has_table = True

    def __init__(self, basis: Basis, given: Mapping[str, Value], table: BackoffTable) -> None:
        super().__init__(basis, given)
        self.table = table

    def formula(self, query: Query) -> Term:
        logs = np.fmax(self.table.log_probability.take(query.nodes), -np.inf)
        listed, weights = power(logs), power(self.table.log_backoff.take(query.histories))
        probability = level(1, quantity(LISTED, listed[0], False))
        for row in range(1, query.order):
            here = choose(
                logs[row] > -np.inf,
                quantity(LISTED, listed[row], False),
                quantity(BACKOFF, weights[row], False) * probability,
                "{hw} is not listed, so back off.",
            )
            probability = choose(query.reached[row], level(row + 1, here), probability)
        return probability

    def matched(self, query: Query) -> Ints:
        orders = np.arange(1, query.order + 1)[:, np.newaxis]
        longest: Ints = (self.table.listed(query.nodes) * orders).max(axis=0, initial=1)
        return longest

    @cached_property
    def _unigrams(self) -> Floats:
        return power(self.table.log_probability[: len(self.table.trie.vocabulary)])

    def next_row(self, query: Query) -> Floats:
        """Lay each history's listed successors over the unigrams, scaled by the weights above."""
        trie, histories = self.table.trie, query.histories[1:, 0]
        above = np.append(np.cumsum(self.table.log_backoff.take(histories)[::-1])[::-1], 0)
        row: Floats = self._unigrams * 10 ** above[0]
        for length, history in enumerate(histories.tolist(), start=1):
            nodes = slice(*trie.first_child[history : history + 2])
            words = trie.last_words(trie.suffix[nodes], length)
            logs = self.table.log_probability[nodes]
            if not (listed := logs > -np.inf).all():
                words, logs = words[listed], logs[listed]
            row[words] = power(logs + above[length])
        return row
