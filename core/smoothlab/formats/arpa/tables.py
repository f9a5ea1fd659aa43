"""What writing, pruning and mixing all need of a backoff table."""

import numpy as np

from smoothlab.counts.backoff_table import BackoffTable
from smoothlab.counts.walking import histories_of, node_blocks
from smoothlab.support.arrays import Flags, Floats
from smoothlab.support.threads import each_in_threads
from smoothlab.text.vocabulary import START

LOG_ZERO = -99.0  # What ARPA files write for the logarithm of 0.


def power(logs: Floats) -> Floats:
    powers: Floats = np.exp(logs * np.log(10))
    return powers


def backoffs(table: BackoffTable, histories: slice) -> Floats:
    """Finite log10 weights. What nothing can follow, such as </s>, has a weight of 1."""
    weights = table.log_backoff[histories]
    has_successors = np.diff(table.trie.first_child[histories.start : histories.stop + 1]) > 0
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


def needed(table: BackoffTable, listed: Flags) -> Flags:
    """These nodes, the unigrams, and every history and suffix of one: KenLM expects them all."""
    trie, kept = table.trie, listed.copy()
    kept[START : trie.starts[2]] = True
    for order in range(table.order, 2, -1):
        if not kept[trie.span(order - 1)].all():
            for nodes in node_blocks(trie, order):
                kept[histories_of(trie, nodes)[kept[nodes]]] = True
                kept[trie.suffix[nodes][kept[nodes]]] = True
    return kept


def written(table: BackoffTable) -> Flags:
    """The nodes that have a line in the table's ARPA file."""
    return needed(table, table.listed(slice(table.trie.starts[table.order + 1])))
