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
from smoothlab.support.arrays import Flags, Growing, Ints, blocks, run_starts
from smoothlab.support.limits import MAX_NGRAMS
from smoothlab.support.memory import require_memory
from smoothlab.support.progress import report
from smoothlab.support.threads import in_threads
from smoothlab.text.stream import Text
from smoothlab.text.vocabulary import ABSENT, END, ROOT, START, UNKNOWN, Vocabulary

_GROUP_POSITIONS = 1 << 16
_ORDERS_OF_ROOM = 4  # That an array has before it must be moved.


@dataclass(frozen=True)
class _Level:
    start: int  # Its first node.
    stop: int
    node_at: Ints  # The node of the n-gram that starts at each position, or ABSENT.
    opening: int  # How many of its nodes, the first, can't be the suffix of a longer n-gram.


@dataclass(frozen=True)
class _Arrays:
    """Each order is written straight into its place."""

    count: Growing
    suffix: Growing
    continuation: Growing
    first_child: Growing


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
        len(text.tokens) * (12 + 12 * min(order - 1, _ORDERS_OF_ROOM)),
        f"Counting {len(text.tokens):,} tokens to order {order}",
        "Try a lower --order, or a part of the text.",
    )
    growing, starts = _unigrams(text, shape, order), list(shape.starts)
    level = _Level(ABSENT, len(vocabulary), text.tokens, END + (not shape.has_end))
    for length in range(2, order + 1):
        level = _Extension(text, level, growing, length, shape.has_start, length < order).run()
        starts.append(level.stop)
    arrays = {name: array.finished() for name, array in vars(growing).items()}
    if not shape.has_end:
        arrays["total"] = row_totals(arrays["first_child"], arrays["count"])
    return Counts(vocabulary, markers, starts, arrays, source)


def row_totals(first_child: Ints, count: Ints) -> Ints:
    """For each history, the sum of its successors' counts."""
    running = np.concatenate([[0], np.cumsum(count, dtype=np.int64)])
    return np.diff(running[first_child]).astype(count.dtype)


def _unigrams(text: Text, shape: Trie, order: int) -> _Arrays:
    count = text.frequencies.astype(np.int32)
    count[START] = text.sentences * shape.has_start
    count[END] = text.sentences * shape.has_end
    count[ROOT] = count[END:].sum()
    suffix = np.full(len(count), ROOT, np.int32)
    suffix[:START] = ABSENT
    firsts = count, suffix, count[:0], np.array([END, END, len(count)], np.int32)
    room = len(count) + len(text.tokens) * min(order - 1, _ORDERS_OF_ROOM)
    return _Arrays(*(Growing(first, room) for first in firsts))


class _Extension:
    """Makes the level one word longer, and counts how many of it extend each node of this one.

    `_widths` has those that extend it to the right, and `_continuation` those to the left.
    """

    def __init__(
        self,
        text: Text,
        level: _Level,
        arrays: _Arrays,
        length: int,
        has_start: bool,
        goes_on: bool,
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
        self._arrays = arrays
        self._count, self._suffix = arrays.count.spare(most), arrays.suffix.spare(most)
        self._continuation = arrays.continuation.spare(level.stop - level.start)
        self._first_history = max(level.start, START)
        self._widths = arrays.first_child.spare(level.stop - self._first_history)
        self._node_at = np.zeros(most if goes_on else 0, np.int32)
        self._size = self._opening = 0
        self._tallying = threading.Lock()

    def run(self) -> _Level:
        word_starts = self._text.positions[1][UNKNOWN:]
        groups = [(UNKNOWN + a, UNKNOWN + b) for a, b in blocks(word_starts, _GROUP_POSITIONS)]
        if self._has_start:
            groups.insert(0, (END, END + 1))  # In a Text, END stands for <s> too.
        placed = in_threads(self._place, self._numbered(in_threads(self._sort, groups)))
        for done, _ in enumerate(placed, start=1):
            report(f"Counting {self._length}-grams", done / len(groups))
        self._count_openings()
        self._widths[:1] += self._level.stop
        np.cumsum(self._widths, out=self._widths)
        self._arrays.count.grow(self._size)
        self._arrays.suffix.grow(self._size)
        self._arrays.continuation.grow(len(self._continuation))
        self._arrays.first_child.grow(len(self._widths))
        start = self._level.stop
        return _Level(start, start + self._size, self._node_at, self._opening)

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
            np.add.at(self._continuation, group.suffixes - level.start, np.int32(1))
        if len(self._node_at):
            nodes = np.cumsum(group.is_first, dtype=np.int32)
            nodes += level.stop + span.start - 1
            self._node_at[group.positions] = nodes
        if group.opens and self._length == 2:
            self._widths[0] = len(group.firsts)
        else:
            histories = level.node_at.take(group.positions.take(group.firsts))
            widths = np.bincount(histories - histories[0])
            self._widths[histories[0] - self._first_history :][: len(widths)] = widths

    def _count_openings(self) -> None:
        """An n-gram that opens with <s> keeps its count. With no <s>, a start still precedes."""
        level = self._level
        self._continuation[: level.opening] = self._arrays.count.array[level.start :][
            : level.opening
        ]
        if not self._has_start:
            first = np.unique(level.node_at[self._text.boundaries[:-1] + 1])
            self._continuation[first[first != ABSENT] - level.start] += 1
