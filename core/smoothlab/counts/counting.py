"""Counting a text's n-grams into the trie, an order at a time.

The n-gram at a position is its first word plus the (n - 1)-gram at the next position. Positions
stay grouped by first word, so each order is one small sort per group, of keys that hold the next
position's node. NumPy's vectorised sort does that with nothing to compile.
"""

import threading
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.counts.trie import Trie
from smoothlab.errors import InputError
from smoothlab.support.arrays import Flags, Ints, blocks, run_starts
from smoothlab.support.limits import MAX_NGRAMS
from smoothlab.support.memory import require_memory
from smoothlab.support.progress import report
from smoothlab.support.threads import in_threads
from smoothlab.text.stream import Text
from smoothlab.text.vocabulary import ABSENT, END, ROOT, START, UNKNOWN, Vocabulary

_GROUP_POSITIONS = 1 << 16


@dataclass(frozen=True)
class _Level:
    start: int  # Its first node.
    count: Ints
    suffix: Ints
    node_at: Ints  # The node of the n-gram that starts at each position, or ABSENT.
    opening: int  # How many of its nodes, the first, can't be the suffix of a longer n-gram.

    @property
    def stop(self) -> int:
        return self.start + len(self.count)


class _Sorted(NamedTuple):
    """The longer n-grams that start with a range of words."""

    opens: bool  # Whether that is <s>.
    positions: Ints  # In the order of their n-grams.
    is_first: Flags  # Of its n-gram's positions.
    firsts: Ints
    suffixes: Ints


def count_ngrams(source: Text, vocabulary: Vocabulary, order: int, markers: str) -> Counts:
    # A copy, so that an index of positions that is built for this is freed afterwards.
    text = copy(source.within(vocabulary))
    shape = Trie(vocabulary, markers, (ROOT, START, len(vocabulary)), {})
    require_memory(
        len(text.tokens) * (12 + 12 * min(order - 1, 4)),
        f"Counting {len(text.tokens):,} tokens to order {order}",
        "Try a lower --order, or a part of the text.",
    )
    level, starts = _unigrams(text, shape), list(shape.starts)
    parts: dict[str, list[Ints]] = {
        "count": [level.count],
        "suffix": [level.suffix],
        "continuation": [np.zeros(0, np.int32)],
        "first_child": [np.array([END, END, level.stop], np.int32)],
    }
    for length in range(2, order + 1):
        extension = _Extension(text, level, length, shape.has_start, goes_on=length < order)
        level = extension.run()
        ends = np.cumsum(extension.widths, out=extension.widths)[START if length == 2 else 0 :]
        ends += level.start
        parts["first_child"].append(ends)
        parts["continuation"].append(extension.continuation)
        parts["count"].append(level.count)
        parts["suffix"].append(level.suffix)
        starts.append(level.stop)
        del extension, ends
    del level, text
    arrays = {name: np.concatenate(parts.pop(name)) for name in list(parts)}
    if not shape.has_end:
        arrays["total"] = row_totals(arrays["first_child"], arrays["count"])
    return Counts(vocabulary, markers, starts, arrays, source)


def row_totals(first_child: Ints, count: Ints) -> Ints:
    """For each history, the sum of its successors' counts."""
    running = np.concatenate([[0], np.cumsum(count, dtype=np.int64)])
    return np.diff(running[first_child]).astype(count.dtype)


def _unigrams(text: Text, shape: Trie) -> _Level:
    count = text.frequencies.astype(np.int32)
    count[START] = text.sentences * shape.has_start
    count[END] = text.sentences * shape.has_end
    count[ROOT] = count[END:].sum()
    suffix = np.full(len(count), ROOT, np.int32)
    suffix[:START] = ABSENT
    return _Level(ABSENT, count, suffix, text.tokens, END + (not shape.has_end))


class _Extension:
    """Makes the level one word longer, and counts how many of it extend each node of this one.

    `widths` has those that extend it to the right, and `continuation` those to the left.
    """

    def __init__(
        self, text: Text, level: _Level, length: int, has_start: bool, goes_on: bool
    ) -> None:
        self._text, self._level, self._length, self._has_start = text, level, length, has_start
        most = len(text.tokens)
        if level.stop + most > MAX_NGRAMS:
            raise InputError(f"There would be over {MAX_NGRAMS:,} n-grams. Try a lower --order.")
        require_memory(
            16 * (most + level.stop // 4),
            f"Counting the {length}-grams",
            f"Try --order {length - 1}, or a part of the text.",
        )
        # Room for the most there could be: pages that are never written take no memory.
        self._count, self._suffix = np.empty(most, np.int32), np.empty(most, np.int32)
        self._node_at = np.zeros(most if goes_on else 0, np.int32)
        self._size = self._opening = 0
        self._tallying = threading.Lock()
        self.widths = np.zeros(len(level.count), np.int32)
        self.continuation = np.zeros(len(level.count), np.int32)

    def run(self) -> _Level:
        word_starts = self._text.positions[1][UNKNOWN:]
        groups = [(UNKNOWN + a, UNKNOWN + b) for a, b in blocks(word_starts, _GROUP_POSITIONS)]
        if self._has_start:
            groups.insert(0, (END, END + 1))  # In a Text, END stands for <s> too.
        placed = in_threads(self._place, self._numbered(in_threads(self._sort, groups)))
        for done, _ in enumerate(placed, start=1):
            report(f"Counting {self._length}-grams", done / len(groups))
        self._count_openings()
        self._count.resize(self._size, refcheck=False)
        self._suffix.resize(self._size, refcheck=False)
        return _Level(self._level.stop, self._count, self._suffix, self._node_at, self._opening)

    def _sort(self, words: tuple[int, int]) -> _Sorted:
        """A key is a first word's rank, a suffix and a place among the group's positions."""
        (low, high), level, (positions, word_starts) = words, self._level, self._text.positions
        # The text's last END opens no sentence.
        here = positions[word_starts[low] : word_starts[high] - (low == END)].astype(np.intp)
        suffix_bits, place_bits = level.stop.bit_length(), len(here).bit_length()
        keys = level.node_at[1:].take(here).astype(np.int64)
        usable = keys >= level.start + level.opening
        if high - low > 1:
            frequencies = np.diff(word_starts[low : high + 1])
            keys |= np.repeat(np.cumsum(frequencies > 0) << suffix_bits, frequencies)
        keys <<= place_bits
        keys |= np.arange(len(here))
        keys = keys[usable]
        keys.sort()
        here = here.take(keys & ((1 << place_bits) - 1))
        keys >>= place_bits
        firsts = np.flatnonzero(is_first := run_starts(keys))
        suffixes = keys.take(firsts) & ((1 << suffix_bits) - 1)
        return _Sorted(low == END, here, is_first, firsts, suffixes)

    def _numbered(self, groups: Iterator[_Sorted]) -> Iterator[tuple[slice, _Sorted]]:
        for group in groups:
            start, self._size = self._size, self._size + len(group.firsts)
            self._opening += len(group.firsts) * group.opens
            if start < self._size:
                yield slice(start, self._size), group

    def _place(self, numbered: tuple[slice, _Sorted]) -> None:
        (span, group), level = numbered, self._level
        self._count[span] = np.diff(group.firsts, append=len(group.positions))
        self._suffix[span] = group.suffixes
        with self._tallying:
            np.add.at(self.continuation, group.suffixes - level.start, np.int32(1))
        if len(self._node_at):
            nodes = np.cumsum(group.is_first, dtype=np.int32)
            nodes += level.stop + span.start - 1
            self._node_at[group.positions] = nodes
        if group.opens and self._length == 2:
            self.widths[START] = len(group.firsts)
        else:
            histories = level.node_at.take(group.positions.take(group.firsts)) - level.start
            self.widths[histories[0] : histories[-1] + 1] = np.bincount(histories - histories[0])

    def _count_openings(self) -> None:
        """An n-gram that opens with <s> keeps its count. With no <s>, a start still precedes."""
        level = self._level
        self.continuation[: level.opening] = level.count[: level.opening]
        if not self._has_start:
            first = np.unique(level.node_at[self._text.boundaries[:-1] + 1])
            self.continuation[first[first != ABSENT] - level.start] += 1
