"""A weighted mean of backoff tables as one table, over all of their words and n-grams."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, zip_longest

import numpy as np

from smoothlab.counts.backoff_table import LOG_ZERO, BackoffTable, filled, power, written
from smoothlab.counts.building import across_sentences, build, markers_named
from smoothlab.counts.trie import Trie, search_rows
from smoothlab.counts.walking import (
    RowBlock,
    Speller,
    histories_of,
    history_blocks,
    node_blocks,
    slices,
)
from smoothlab.model.shared_vocabulary import sharing_unknown
from smoothlab.support.arrays import Floats, Ints
from smoothlab.support.memory import require_memory
from smoothlab.support.threads import each_in_threads
from smoothlab.text.stream import translation
from smoothlab.text.vocabulary import END, UNKNOWN, Vocabulary

_BYTES_PER_NGRAM = 56
_NOTHING = 1e-12  # A sum this close to 1 is 1, but for rounding.
_RESERVED_MASS = 1e-6  # For the unlisted words of a row whose listed ones claim everything.


class Part:
    """A table, asked about the words of a larger vocabulary."""

    def __init__(self, table: BackoffTable, union: Vocabulary) -> None:
        self.table, self.trie, self.union = table, table.trie, union
        self.ids, self.log_share = sharing_unknown(self.trie.vocabulary, union)

    def score(self, tokens: Ints) -> Floats:
        """log10 of each token's probability."""
        logs: Floats = self.table.score(self.ids.take(tokens))[0] + self.log_share.take(tokens)
        return logs

    def ngrams(self) -> Iterator[Iterator[Ints]]:
        """For each order from 2, blocks of those that it lists, in the union's ids."""
        speller, kept = Speller(self.trie, self.table.order), written(self.table)
        ids = translation(self.trie.vocabulary, self.union)

        def of_order(order: int) -> Iterator[Ints]:
            for nodes in node_blocks(self.trie, order):
                ngrams = ids.take(speller.words(nodes, order).T).T
                chosen = kept[nodes] & ~across_sentences(ngrams)
                yield ngrams if chosen.all() else ngrams[chosen]

        return map(of_order, range(2, self.table.order + 1))

    def over(self, union: Trie) -> BackoffTable:
        """The same model on the union's nodes, where those that it lacks are not listed."""
        table, trie = self.table, self.trie
        twins = np.zeros(union.starts[-1], np.int32)  # Its own node for each of the union's.
        logs, weights = np.full(len(twins), np.nan), np.zeros(union.starts[-2])
        twins[: len(self.ids)] = self.ids
        logs[: len(self.ids)] = table.log_probability.take(self.ids) + self.log_share

        def copy(order: int, nodes: slice) -> None:
            histories, suffixes = histories_of(union, nodes), union.suffix[nodes]
            rows = twins.take(histories)
            weights[histories] = table.log_backoff.take(rows)
            own = search_rows(trie.first_child, trie.suffix, rows, twins.take(suffixes))
            twins[nodes], listed = own, np.flatnonzero(table.listed(own))
            last = union.last_words(suffixes.take(listed), order - 1)
            logs[nodes][listed] = table.log_probability[own[listed]] + self.log_share.take(last)

        for order in range(2, table.order + 1):
            stage = f"Mixing {order}-grams"
            each_in_threads(partial(copy, order), node_blocks(union, order), stage)
        return BackoffTable(union, union.order, {"log_probability": logs, "log_backoff": weights})


def weighted_mean(parts: Sequence[Part], weights: Sequence[float]) -> BackoffTable:
    """Exact for the listed n-grams. Backoff weights are recomputed so that rows sum to 1."""
    trie = _union(parts)
    mean, backoff = np.zeros(trie.starts[-1]), np.zeros(trie.starts[-2])
    for part, weight in zip(parts, weights, strict=True):
        logs = filled(part.over(trie))
        for nodes in slices(0, len(mean)):
            mean[nodes] += weight * power(logs[nodes])
        del logs
    mean[:END] = 0
    mean[trie.span(1)] /= mean[trie.span(1)].sum()

    def normalise(histories: slice) -> None:
        rows = RowBlock(trie.first_child, histories)
        listed = rows.sum(mean[rows.nodes])
        left, lower_left = 1 - listed, 1 - rows.sum(mean.take(trie.suffix[rows.nodes]))
        full, spent = lower_left < _NOTHING, left < _NOTHING
        if full.any() or spent.any():
            left = np.where(full, 0, np.where(spent, _RESERVED_MASS, left))
            scale = np.divide(1 - left, listed, out=np.ones(len(left)), where=listed > 0)
            mean[rows.nodes] *= rows.spread(scale)
        backoff[histories] = np.log10(np.where(full, 1, left) / np.where(full, 1, lower_left))

    for order in range(2, trie.order + 1):
        each_in_threads(normalise, history_blocks(trie, order), f"Normalising {order}-grams")
    never = np.flatnonzero(mean[: UNKNOWN + 1] == 0)
    np.log10(np.maximum(mean, 10**LOG_ZERO, out=mean), out=mean)
    mean[never] = -np.inf
    return BackoffTable(trie, trie.order, {"log_probability": mean, "log_backoff": backoff})


def _union(parts: Sequence[Part]) -> Trie:
    most = sum(part.trie.starts[part.table.order + 1] for part in parts)
    require_memory(_BYTES_PER_NGRAM * most, f"Mixing {most:,} n-grams", "Prune the models first.")
    orders = zip_longest(*(part.ngrams() for part in parts), fillvalue=())
    built = build(len(parts[0].union), map(chain.from_iterable, orders))
    markers = markers_named(any(part.trie.has_start for part in parts), parts[0].trie.has_end)
    return Trie(parts[0].union, markers, built.starts, built.arrays)
