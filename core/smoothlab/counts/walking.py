"""Going through a whole trie, a block of neighbouring nodes at a time."""

from functools import cached_property

import numpy as np

from smoothlab.counts.trie import Trie
from smoothlab.support.arrays import Array, Ints, blocks, ranges
from smoothlab.support.scattered import gather
from smoothlab.support.threads import in_threads

BLOCK = 1 << 16


class Speller:
    """The words of whole blocks of a trie, far faster than `Trie.spell` finds them."""

    def __init__(self, trie: Trie, order: int) -> None:
        self._trie = trie
        self._last = np.empty(trie.starts[max(order, 2)], np.int32)
        self._last[: trie.starts[2]] = np.arange(trie.starts[2])

        def note(nodes: slice) -> None:
            self._last[nodes] = gather(self._last, trie.suffix[nodes])

        for length in range(2, order):
            list(in_threads(note, node_blocks(trie, length)))

    def words(self, nodes: slice, order: int) -> Ints:
        """A row of word ids for each of these nodes."""
        words = np.empty((order, nodes.stop - nodes.start), np.int32)
        ancestors = np.arange(nodes.start, nodes.stop)
        words[-1] = gather(self._last, self._trie.suffix[nodes]) if order > 1 else ancestors
        for column in words[-2::-1]:
            histories = histories_of(self._trie, slice(int(ancestors[0]), int(ancestors[-1]) + 1))
            ancestors = histories.take(ancestors - ancestors[0])
            self._last.take(ancestors, out=column, mode="clip")
        return words.T


def node_blocks(trie: Trie, order: int, size: int = BLOCK) -> list[slice]:
    """The nodes of one order, <s> among the unigrams, in blocks that suit a thread."""
    return slices(trie.starts[order], trie.starts[order + 1], size)


def slices(start: int, stop: int, size: int = BLOCK) -> list[slice]:
    return [slice(at, min(at + size, stop)) for at in range(start, stop, size)]


def histories_of(trie: Trie, nodes: slice) -> Ints:
    """The history of each node in a block that is above the unigrams, and not empty."""
    first, last = trie.history_of(np.array([nodes.start, nodes.stop - 1])).tolist()
    rows_begun = np.bincount(
        trie.first_child[first + 1 : last + 1] - nodes.start, minlength=nodes.stop - nodes.start
    )
    rows_begun[0] = first
    return np.cumsum(rows_begun, out=rows_begun)


class RowBlock:
    """Some histories, and all of their successors: `nodes` is a slice if `histories` is."""

    def __init__(self, first_child: Ints, histories: slice | Ints) -> None:
        starts = first_child[histories]
        self._widths = first_child[1:][histories] - starts
        self.histories = histories
        self.nodes: slice | Ints = (
            slice(int(first_child[histories.start]), int(first_child[histories.stop]))
            if isinstance(histories, slice)
            else ranges(starts, self._widths)
        )

    @cached_property
    def row_of(self) -> Ints:
        return np.repeat(np.arange(len(self._widths)), self._widths)

    def sum(self, values: Array) -> Array:
        """One sum for each history, of a value for each successor. Fractions stay exact."""
        if values.dtype == object:
            np.add.at(sums := np.zeros(len(self._widths), object), self.row_of, values)
            return sums
        if len(self._widths) == 1:  # As for the next word, where one row may be very long.
            return np.array([values.sum(dtype=np.float64)])
        return np.bincount(self.row_of, values, len(self._widths)).astype(np.float64, copy=False)

    def spread(self, values: Array) -> Array:
        """Each history's value, for each of its successors."""
        return values.repeat(self._widths[0]) if len(values) == 1 else values.take(self.row_of)


def history_blocks(trie: Trie, order: int) -> list[slice]:
    """The histories of an order from 2, in blocks whose successors suit a thread."""
    first, stop = trie.starts[order - 1 : order + 1]
    parts = blocks(trie.first_child[first : stop + 1], BLOCK)
    return [slice(first + low, first + high) for low, high in parts]
