"""Entropy pruning (Stolcke, 1998): drop the n-grams whose loss changes the model least."""

import math
from functools import partial
from numbers import Integral, Real

import numpy as np

from smoothlab.counts.backoff_table import BackoffTable, backoffs, filled, power, written
from smoothlab.counts.walking import RowBlock, histories_of, history_blocks, node_blocks
from smoothlab.errors import SettingError
from smoothlab.support.arrays import Flags, Floats
from smoothlab.support.threads import each_in_threads
from smoothlab.text.vocabulary import END, START

_TINY = 1e-300


def check_pruning(threshold: float | None, target_size: int | None) -> None:
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold < math.inf):
        raise SettingError(
            f"The entropy threshold can't be {threshold!r}. Give 0 or more, such as 1e-7."
        )
    if target_size is not None and not (isinstance(target_size, Integral) and target_size > 0):
        raise SettingError(
            f"The target size can't be {target_size!r}. Give a whole number of n-grams."
        )


def pruned(
    table: BackoffTable, threshold: float | None = None, target_size: int | None = None
) -> BackoffTable:
    """Without n-grams that each raise perplexity by a share under `threshold`, and then with at
    most `target_size` in all. Unigrams stay, as do the history and suffix of whatever stays.
    """
    check_pruning(threshold, target_size)
    unigrams = table.trie.starts[2] - START
    if target_size is not None and target_size < unigrams:
        raise SettingError(
            f"The {unigrams:,} unigrams are never pruned, so the size can't be {target_size:,}. "
            "Give a larger target, or a smaller vocabulary with --unk top:N."
        )
    pruning = _Pruning(table)
    worth = pruning.worth()
    kept = pruning.listed & (worth >= math.log1p(threshold or 0))
    if target_size is not None and np.count_nonzero(kept) > target_size:
        least = np.partition(worth[kept], -target_size)[-target_size]
        tied = np.flatnonzero(kept & (worth == least))
        kept &= worth > least
        kept[tied[: target_size - np.count_nonzero(kept)]] = True  # The shorter come first.
    del worth
    return pruning.keeping(kept)


class _Pruning:
    def __init__(self, table: BackoffTable) -> None:
        self.table, self.trie = table, table.trie
        self.logs, self.listed = filled(table), written(table)

    def _masses(self, rows: RowBlock) -> tuple[Floats, Floats, Floats, Floats]:
        """P(w | h) and P(w | h') of the listed words; and what the unlisted have of each."""
        listed = self.listed[rows.nodes]
        here = power(self.logs[rows.nodes]) * listed
        lower = power(self.logs.take(self.trie.suffix[rows.nodes])) * listed
        lower_left = np.maximum(1 - rows.sum(lower), 0)
        return here, lower, power(self.table.log_backoff[rows.histories]) * lower_left, lower_left

    def worth(self) -> Floats:
        """For each node, the most relative entropy, in nats, of it or an n-gram that needs it."""
        trie, order = self.trie, self.table.order
        worth = np.full(len(self.logs), np.inf)
        joint = np.zeros(trie.starts[max(order, 2)])  # P(h)
        joint[: trie.starts[2]] = power(self.logs[: trie.starts[2]])
        joint[START] = joint[END]  # As many sentences start as end.
        for length in range(2, order + 1):
            measure = partial(self._measure, joint, worth)
            each_in_threads(measure, history_blocks(trie, length), f"Weighing {length}-grams")
        for length in range(order, 2, -1):
            for nodes in node_blocks(trie, length):
                own = worth[nodes].copy()
                np.maximum.at(worth, histories_of(trie, nodes), own)
                np.maximum.at(worth, trie.suffix[nodes], own)
        return worth

    def _measure(self, joint: Floats, worth: Floats, histories: slice) -> None:
        rows = RowBlock(self.trie.first_child, histories)
        here, lower, left, lower_left = self._masses(rows)
        left, lower_left, chance = map(rows.spread, (left, lower_left, joint[histories]))
        old_weight = rows.spread(backoffs(self.table, histories) * math.log(10))
        new_weight = _ln(left + here) - _ln(lower_left + lower)
        change = here * (_ln(lower) + new_weight - _ln(here)) + left * (new_weight - old_weight)
        worth[rows.nodes] = np.maximum(-chance * change, 0)
        if self.trie.first_child[histories.start] < len(joint):
            joint[rows.nodes] = chance * here

    def keeping(self, kept: Flags) -> BackoffTable:
        """What a row's dropped n-grams had goes to its backoff weight."""
        table = self.table
        backoff = backoffs(table, slice(0, self.trie.starts[table.order]))

        def reweigh(histories: slice) -> None:
            rows = RowBlock(self.trie.first_child, histories)
            here, lower, left, lower_left = self._masses(rows)
            dropped = self.listed[rows.nodes] & ~kept[rows.nodes]
            weight = _ln(left + rows.sum(here * dropped))
            weight -= _ln(lower_left + rows.sum(lower * dropped))
            np.copyto(backoff[histories], weight / math.log(10), where=rows.sum(dropped) > 0)
            np.copyto(backoff[histories], 0, where=~kept[histories])

        for length in range(2, table.order + 1):
            each_in_threads(reweigh, history_blocks(self.trie, length), f"Pruning {length}-grams")
        probability = np.where(kept, self.logs, np.nan)
        probability[:START] = -np.inf
        arrays = {"log_probability": probability, "log_backoff": backoff}
        return BackoffTable(self.trie, table.order, arrays)


def _ln(values: Floats) -> Floats:
    logs: Floats = np.log(np.maximum(values, _TINY))
    return logs
