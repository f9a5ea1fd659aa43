"""A backoff table without the unknown word."""

import numpy as np

from smoothlab.counts.backoff_table import BackoffTable, filled, power
from smoothlab.counts.walking import histories_of, node_blocks
from smoothlab.support.arrays import Flags, Floats
from smoothlab.text.vocabulary import ROOT, UNKNOWN

_ROUNDING = 1e-7


def closed(table: BackoffTable) -> BackoffTable:
    """The same model, given that the next word is known: P(w | h) / (1 - P(<unk> | h))."""
    trie, order = table.trie, table.order
    ends_unknown, has_unknown = np.zeros((2, trie.starts[order + 1]), np.bool_)
    ends_unknown[UNKNOWN] = has_unknown[UNKNOWN] = True
    for length in range(2, order + 1):
        for nodes in node_blocks(trie, length):
            ends_unknown[nodes] = ends_unknown.take(trie.suffix[nodes])
            has_unknown[nodes] = ends_unknown[nodes] | has_unknown.take(histories_of(trie, nodes))
    known = _log_known(table, ends_unknown)
    logs = table.log_probability[: len(has_unknown)].copy()
    logs[: trie.starts[2]] -= known[ROOT]
    for length in range(2, order + 1):
        for nodes in node_blocks(trie, length):
            logs[nodes] -= known.take(histories_of(trie, nodes))
    logs[has_unknown], logs[UNKNOWN] = np.nan, -np.inf
    weights = table.log_backoff[: len(known)] + known.take(trie.suffix[: len(known)]) - known
    weights[: trie.starts[1]] = weights[has_unknown[: len(known)]] = 0
    arrays = {"log_probability": logs, "log_backoff": weights.astype(logs.dtype, copy=False)}
    return BackoffTable(trie, order, arrays)


def _log_known(table: BackoffTable, ends_unknown: Flags) -> Floats:
    """log10 (1 - P(<unk> | h)) for each history; or 0 if no known word can follow it."""
    trie, logs = table.trie, filled(table)
    unknown = np.full(trie.starts[table.order], 10 ** logs.item(UNKNOWN))
    for order in range(2, table.order + 1):
        histories, nodes = trie.history_span(order), trie.span(order)
        lower = unknown.take(trie.suffix[histories])
        unknown[histories] = power(table.log_backoff[histories]) * lower
        listed = nodes.start + np.flatnonzero(ends_unknown[nodes])
        unknown[trie.history_of(listed)] = power(logs.take(listed))
    known: Floats = np.log10(np.where(unknown < 1 - _ROUNDING, 1 - unknown, 1))
    return known
