"""A backoff method worked out for every n-gram: what an ARPA file holds, and bulk scoring reads."""

from collections.abc import Mapping

import numpy as np

from smoothlab.arrays import Array, Arrays, Flags, Floats, Ints, blocks, frozen
from smoothlab.caching import cached_property
from smoothlab.counts.counts import Counts
from smoothlab.counts.trie import STEPS_PER_TOKEN, history_at, search, search_space
from smoothlab.kernels import WORTH_COMPILING, Kernel, prefetch
from smoothlab.limits import require_memory
from smoothlab.methods.backoff import Backoff
from smoothlab.methods.grams import Grams, Rows
from smoothlab.methods.method import Basis, level
from smoothlab.methods.parameters import Value
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Symbol, Term, choose
from smoothlab.text.vocabulary import ABSENT
from smoothlab.threads import each_in_threads

LISTED = Symbol("p({hw})", "the probability that the file lists for the n-gram", "own")
BACKOFF = Symbol("B({h})", "the history's backoff weight; 1 if it is not listed", "weight")

_BLOCK = 1 << 16
_AHEAD = 32  # Tokens between asking for a probability and reading it.


class BackoffTable:
    """Two arrays of log10 values over the trie's nodes, up to this order.

    `log_probability` is NaN for an n-gram that isn't listed (pruned, or there only to hold the trie
    together) and -inf for a unigram that can't be predicted. `log_backoff` has no top order.
    """

    def __init__(self, counts: Counts, order: int, arrays: Arrays) -> None:
        self.counts, self.order, self.arrays = counts, order, arrays

    @cached_property
    def log_probability(self) -> Floats:
        return frozen(self.arrays["log_probability"])

    @cached_property
    def log_backoff(self) -> Floats:
        return frozen(self.arrays["log_backoff"])

    def listed(self, nodes: Ints | slice) -> Flags:
        return self.log_probability[nodes] > -np.inf

    def score(self, tokens: Ints, steps_so_far: float = 0) -> tuple[Floats, Ints]:
        """Each token's log10 probability, and the order of the longest listed n-gram."""
        counts, size = self.counts, len(tokens)
        scores, matched = np.empty(size), np.empty(size, np.int8)
        due = WORTH_COMPILING * (steps_so_far >= WORTH_COMPILING)
        _score.sized(size * STEPS_PER_TOKEN + due)(
            counts.first_child,
            counts.suffix,
            self.log_probability,
            self.log_backoff,
            tokens,
            counts.opening,
            np.empty((self.order, size), np.int32),
            search_space(size),
            scores,
            matched,
        )
        return scores, matched


@Kernel
def _score(
    first_child: Ints,
    suffix: Ints,
    log_probability: Floats,
    log_backoff: Floats,
    tokens: Ints,
    opening: int,
    found: Ints,
    space: Ints,
    scores: Floats,
    matched: Array,
) -> None:
    search(first_child, suffix, tokens, opening, found, space)
    for at in range(len(tokens)):
        matched[at] = 1
    for length in range(1, len(found)):
        for at in range(len(tokens)):
            matched[at] += found[length, at] != ABSENT
    # Short passes with no branches that are hard to foresee, so that reads of memory overlap.
    last = len(tokens) - 1
    for at in range(len(tokens)):
        ahead = min(at + _AHEAD, last)
        prefetch(log_probability, found[matched[ahead] - 1, ahead])
        while matched[at] > 1 and not log_probability[found[matched[at] - 1, at]] > -np.inf:
            matched[at] -= 1
        scores[at] = log_probability[found[matched[at] - 1, at]]
    for length in range(1, len(found)):
        for at in range(len(tokens)):
            ahead = min(at + _AHEAD, last - 1)  # ABSENT, which is 0, has a weight of 1.
            prefetch(log_backoff, found[length - 1, ahead] * (matched[ahead + 1] <= length))
            history = history_at(tokens, found, opening, length, at)
            scores[at] += log_backoff[history * (matched[at] <= length)]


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
