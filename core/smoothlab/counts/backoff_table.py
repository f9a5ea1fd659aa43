"""A probability for every n-gram of a trie: what an ARPA file holds, and bulk scoring reads."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from smoothlab.counts.trie import ABREAST, STEPS_PER_TOKEN, Trie, lengthen
from smoothlab.counts.walking import histories_of, node_blocks
from smoothlab.support.arrays import Array, Arrays, Flags, Floats, Ints, frozen, offsets
from smoothlab.support.kernels import (
    POSITIVE,
    WORTH_COMPILING,
    Kernel,
    prefetch,
    scratch,
    subroutine,
)
from smoothlab.support.memory import require_memory
from smoothlab.support.threads import each_in_threads
from smoothlab.text.vocabulary import ABSENT, START

LOG_ZERO = -99.0  # What ARPA files write for the logarithm of 0.
_MOST_ON_THE_STACK = 5 * ABREAST  # Histories.
_MOST_IN_DOUBLE = 1 << 20  # Nodes. A larger table is stored to seven digits, as in ARPA files.


class TableArrays(NamedTuple):
    """A table as kernels take it."""

    first_child: Ints
    suffix: Ints
    log_probability: Floats
    log_backoff: Floats
    starts: Ints  # Of each order.
    opening: int
    has_end: int


class BackoffTable:
    """Two arrays of log10 values over the trie's nodes, up to this order.

    `log_probability` is NaN for an n-gram that isn't listed (pruned, or there only to hold the trie
    together) and -inf for a unigram that can't be predicted. `log_backoff` has no top order.
    """

    def __init__(self, trie: Trie, order: int, arrays: Arrays) -> None:
        self.trie, self.order, self.arrays = trie, order, arrays

    @cached_property
    def log_probability(self) -> Floats:
        return frozen(self.arrays["log_probability"])

    @cached_property
    def log_backoff(self) -> Floats:
        return frozen(self.arrays["log_backoff"])

    @cached_property
    def for_kernels(self) -> TableArrays:
        trie, logs = self.trie, (self.log_probability, self.log_backoff)
        starts = np.array(trie.starts[1 : self.order + 1])
        return TableArrays(
            trie.first_child, trie.suffix, *logs, starts, trie.opening, int(trie.has_end)
        )

    def listed(self, nodes: Ints | slice) -> Flags:
        return self.log_probability[nodes] > -np.inf

    def score(self, tokens: Ints, steps_so_far: float = 0) -> tuple[Floats, Ints]:
        """Each token's log10 probability, and the order of the longest listed n-gram."""
        size, due = len(tokens), steps_so_far if steps_so_far >= WORTH_COMPILING else 0
        scores, matched = np.empty(size), np.empty(size, np.int8)
        score = _score.sized(size * STEPS_PER_TOKEN + due)
        score(self.for_kernels, tokens, np.empty((self.order, size), np.int32), 0, scores, matched)
        return scores, matched


def stored_type(trie: Trie, order: int) -> type[np.floating]:
    """Of a table that is read from a file, or written to one."""
    return np.float64 if trie.starts[order + 1] <= _MOST_IN_DOUBLE else np.float32


def new_logs(trie: Trie, order: int, kind: type[np.floating]) -> dict[str, Array]:
    """A table's arrays, to fill in."""
    nodes, histories = trie.starts[order + 1], trie.starts[order]
    needed = np.dtype(kind).itemsize * (nodes + histories)
    require_memory(needed, "The table of probabilities", "Try a lower --order.")
    return {"log_probability": np.empty(nodes, kind), "log_backoff": np.zeros(histories, kind)}


def power(logs: Floats) -> Floats:
    powers: Floats = np.exp(logs * np.log(10))
    return powers


def backoffs(table: BackoffTable, histories: slice) -> Floats:
    """Finite log10 weights. What nothing can follow, such as </s>, has a weight of 1."""
    weights = table.log_backoff[histories]
    has_successors = table.trie.widths(histories) > 0
    return np.where(weights > -np.inf, weights, LOG_ZERO * has_successors)


def filled(table: BackoffTable) -> Floats:
    """Every node's log10 probability: by backing off, for those that aren't listed."""
    trie, logs = table.trie, table.log_probability[: table.trie.starts[table.order + 1]]
    if not np.isnan(logs.max()):
        return logs
    logs = logs.copy()

    def fill(nodes: slice) -> None:
        weights = table.log_backoff.take(histories_of(trie, nodes))
        np.copyto(logs[nodes], weights + logs.take(trie.suffix[nodes]), where=np.isnan(logs[nodes]))

    for order in range(2, table.order + 1):
        each_in_threads(fill, node_blocks(trie, order), f"Completing {order}-grams")
    return logs


def written(table: BackoffTable) -> Flags:
    """The nodes that have a line in the table's ARPA file.

    They are the listed ones, the unigrams, and every history and suffix of one, as KenLM expects.
    """
    trie, kept = table.trie, table.listed(slice(table.trie.starts[table.order + 1]))
    kept[START : trie.starts[2]] = True
    for order in range(table.order, 2, -1):
        if not kept[trie.span(order - 1)].all():
            for nodes in node_blocks(trie, order):
                kept[histories_of(trie, nodes)[kept[nodes]]] = True
                kept[trie.suffix[nodes][kept[nodes]]] = True
    return kept


def compacted(table: BackoffTable) -> tuple[BackoffTable, Ints]:
    """The same model over a trie of only the `written` nodes, and their numbers in the old one."""
    trie, kept = table.trie, written(table)
    kept[:START] = True
    nodes, renumbered = np.flatnonzero(kept), offsets(kept).astype(np.int32)
    starts = renumbered.take(trie.starts[: table.order + 2]).tolist()
    histories = nodes[: starts[-2]]
    first_child = trie.first_child.take(np.append(histories, trie.starts[table.order]))
    shape = {"first_child": renumbered[first_child], "suffix": renumbered[trie.suffix.take(nodes)]}
    arrays = {
        "log_probability": table.log_probability.take(nodes),
        "log_backoff": table.log_backoff.take(histories),
    }
    smaller = Trie(trie.vocabulary, trie.markers, starts, shape)
    return BackoffTable(smaller, table.order, arrays), nodes


@subroutine
def score_tokens(
    table: TableArrays, tokens: Ints, found: Ints, beam: int, scores: Floats, matched: Array
) -> None:
    """`BackoffTable.score`, for kernels to call. It fills `found` as `Trie.find` does.

    Each token follows the one before it, unless there is a `beam`. Then that many columns of
    `found` are given, and each token follows the one that many places before it.
    """
    first_child, suffix, log_probability, log_backoff, _, opening, _ = table
    back, most = max(beam, 1), min(len(tokens), ABREAST, _MOST_ON_THE_STACK // len(found))
    room, longest = scratch(most, np.int32), scratch(most, np.int32)
    histories = scratch((len(found), most), np.int32)
    for start in range(beam, len(tokens), max(most, 1)):
        start, lanes = start & POSITIVE, min(len(tokens) - start, most, ABREAST)
        for lane in range(lanes):
            found[0, start + lane] = longest[lane] = tokens[start + lane]
            matched[start + lane] = 1
        for length in range(1, len(found)):
            lengthen(first_child, suffix, tokens, opening, found, length, start, back, room[:lanes])
            for lane in range(lanes):
                node = found[length, start + lane]
                longest[lane], histories[length, lane] = max(longest[lane], node), room[lane]
                matched[start + lane] += node != ABSENT
        for lane in range(lanes):
            prefetch(log_probability, longest[lane])
        for lane in range(lanes):
            scores[start + lane] = log_probability[longest[lane] & POSITIVE]
        for at in range(start, start + lanes):
            while not scores[at] > -np.inf and matched[at] > 1:  # It is there, but not listed.
                matched[at] -= 1
                scores[at] = log_probability[found[matched[at] - 1, at]]
        for length in range(1, len(found)):
            for lane in range(lanes):  # Those that are backed off from. ABSENT weighs nothing.
                room[lane] = histories[length, lane] * (length >= matched[start + lane])
            for lane in range(lanes):
                prefetch(log_backoff, room[lane])
            for lane in range(lanes):
                scores[start + lane] += log_backoff[room[lane] & POSITIVE]


_score = Kernel(score_tokens)
