"""Counting a text's n-grams into the trie, an order at a time.

The n-gram at a position is its first word plus the (n - 1)-gram at the next position. Positions
stay in the order of their n-grams, so each longer order is one small sort per group of them, on
keys that hold the next position's node. NumPy's vectorised sort does that with nothing to compile.
"""

import threading
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.counts.trie import Trie
from smoothlab.errors import InputError
from smoothlab.support.arrays import Flags, Growing, Ints, blocks, run_starts
from smoothlab.support.limits import MAX_NGRAMS
from smoothlab.support.memory import release_freed_memory, require_memory
from smoothlab.support.progress import report
from smoothlab.support.scattered import add_at, gather, scatter
from smoothlab.support.threads import in_threads
from smoothlab.text.stream import Text
from smoothlab.text.vocabulary import ABSENT, END, ROOT, START, UNKNOWN, Vocabulary

_GROUP_POSITIONS = 1 << 16  # A group has under twice this many, or only one n-gram.
_WORTH_TIDYING = 2_000_000  # Tokens.
_ORDERS_OF_ROOM = 4  # That an array has before it must be moved.


class _Group(NamedTuple):
    """Some neighbouring n-grams. Both arrays are views, and are sorted in place."""

    positions: Ints  # At which they start, in the order of the n-grams.
    is_first: Flags  # Of its n-gram's positions.
    ngrams: int


class _Longer(NamedTuple):
    """The n-grams that extend a group's by one word."""

    groups: list[_Group]
    counts: Ints
    suffixes: Ints
    widths: Ints  # How many extend each of the shorter ones.


def count_ngrams(source: Text, vocabulary: Vocabulary, order: int, markers: str) -> Counts:
    text = source.within(vocabulary)
    shape = Trie(vocabulary, markers, (ROOT, START, len(vocabulary)), {})
    require_memory(
        len(text.tokens) * (12 + 12 * min(order - 1, _ORDERS_OF_ROOM)),
        f"Counting {len(text.tokens):,} tokens to order {order}",
        "Try a lower --order, or a part of the text.",
    )
    counter = _Counter(text, shape, order)
    for length in range(2, order + 1):
        counter.extend(length)
    arrays = counter.finished()
    if not shape.has_end:
        arrays["total"] = row_totals(arrays["first_child"], arrays["count"])
    return Counts(vocabulary, markers, counter.starts, arrays, source)


def row_totals(first_child: Ints, count: Ints) -> Ints:
    """For each history, the sum of its successors' counts."""
    running = np.zeros(len(count) + 1, count.dtype)  # It may wrap round, but no difference does.
    np.cumsum(count, out=running[1:])
    return np.diff(running[first_child])


class _Counter:
    """Has the unigrams at first. Each order is written straight into its place in the arrays."""

    def __init__(self, text: Text, shape: Trie, order: int) -> None:
        self._text, self._has_start, self._order = text, shape.has_start, order
        self.starts = list(shape.starts)
        # A key of 63 bits holds a node and two places in a group.
        node_bits = min(self.starts[-1] + order * len(text.tokens), MAX_NGRAMS).bit_length()
        self._group_size = min(_GROUP_POSITIONS, 1 << (63 - node_bits) // 2 - 1)
        positions, word_starts = text.positions_by_word()
        count = np.diff(word_starts).astype(np.int32)
        count[START], count[END] = text.sentences * shape.has_start, text.sentences * shape.has_end
        count[ROOT] = count[END:].sum()
        suffix = np.full(len(count), ROOT, np.int32)
        suffix[:START] = ABSENT
        room = len(count) + len(text.tokens) * min(order - 1, _ORDERS_OF_ROOM)
        self._count, self._suffix = Growing(count, room), Growing(suffix, room)
        self._continuation = Growing(count[:0], room)
        self._first_child = Growing(np.array([END, END, len(count)], np.int32), room)
        self._tallying = threading.Lock()
        # The node of the longest n-gram so far that starts at each position.
        self._node_at = text.tokens
        # The highest order's nodes, and the first that can be a suffix: none opens with <s>.
        self._nodes, self._first_suffix = slice(ABSENT, len(count)), END + (not shape.has_end)
        bounds = word_starts[UNKNOWN:][run_starts(word_starts[UNKNOWN:])]
        is_first = np.zeros(len(positions), np.bool_)
        is_first[bounds[:-1]] = True
        self._groups = self._grouped(positions, is_first, bounds)
        if shape.has_start:  # In a Text, END stands for <s> too. The last one opens nothing.
            self._groups[:0] = self._grouped(positions, is_first, np.array([0, text.sentences]))

    def extend(self, length: int) -> None:
        nodes, most = self._nodes, len(self._text.tokens)
        if nodes.stop + most > MAX_NGRAMS:
            raise InputError(f"There would be over {MAX_NGRAMS:,} n-grams. Try a lower --order.")
        require_memory(
            16 * (most + nodes.stop // 4),
            f"Counting the {length}-grams",
            f"Try --order {length - 1}, or a part of the text.",
        )
        if most > _WORTH_TIDYING:
            release_freed_memory()
        if length > 2:
            self._note_nodes()
        for array in (self._count, self._suffix, self._first_child):
            array.reserve(most)  # So that none is moved while threads write in it.
        self._continuation.grow(nodes.stop - nodes.start)
        shorter, self._groups = self._groups, []
        jobs = map(self._make_room, in_threads(partial(self._lengthened, length), shorter))
        for done, _ in enumerate(in_threads(self._place, jobs), start=1):
            report(f"Counting {length}-grams", done / len(shorter))
        self._count_openings()
        if length == 2:
            self._widen_to_every_word()
        row_ends = self._first_child.array[max(nodes.start, START) :]
        np.cumsum(row_ends, out=row_ends)  # They were appended as widths.
        self.starts.append(len(self._count.array))
        self._nodes = slice(nodes.stop, self.starts[-1])
        self._first_suffix = int(self._first_child.array[self._first_suffix])

    def finished(self) -> dict[str, Ints]:
        return {
            "count": self._count.finished(),
            "suffix": self._suffix.finished(),
            "continuation": self._continuation.finished(),
            "first_child": self._first_child.finished(),
        }

    def _note_nodes(self) -> None:
        def numbered() -> Iterator[tuple[int, _Group]]:
            first = self._nodes.start
            for group in self._groups:
                yield first, group
                first += group.ngrams

        def note(job: tuple[int, _Group]) -> None:
            first, group = job
            nodes = group.is_first.astype(np.int32)
            nodes[0] = first
            scatter(self._node_at, group.positions, np.cumsum(nodes, out=nodes))

        if self._node_at is self._text.tokens:
            self._node_at = self._node_at.copy()
        list(in_threads(note, numbered()))

    def _lengthened(self, length: int, group: _Group) -> _Longer:
        """A key is an n-gram's rank in the group, the next position's node, and a place."""
        positions, is_first, ngrams = group
        suffix_bits, place_bits = self._nodes.stop.bit_length(), (len(positions) - 1).bit_length()
        suffixes = gather(self._node_at[1:], positions)
        keys = is_first.astype(np.int64)
        keys[0] = 0
        np.cumsum(keys, out=keys)
        keys <<= suffix_bits
        keys |= suffixes
        keys <<= place_bits
        keys |= np.arange(len(keys))
        keys = keys[suffixes >= self._first_suffix]
        keys.sort()
        if length < self._order:
            positions[: len(keys)] = positions.take(keys & ((1 << place_bits) - 1))
        keys >>= place_bits
        is_first[: len(keys)] = run_starts(keys)
        bounds = np.append(np.flatnonzero(is_first[: len(keys)]), len(keys))
        keys = keys.take(bounds[:-1])
        widths = np.bincount(keys >> suffix_bits, minlength=ngrams)
        keys &= (1 << suffix_bits) - 1
        return _Longer(self._grouped(positions, is_first, bounds), np.diff(bounds), keys, widths)

    def _make_room(self, longer: _Longer) -> tuple[_Longer, Ints, Ints, Ints]:
        self._groups += longer.groups
        count, suffix = self._count.grow(len(longer.counts)), self._suffix.grow(len(longer.counts))
        return longer, count, suffix, self._first_child.grow(len(longer.widths))

    def _place(self, job: tuple[_Longer, Ints, Ints, Ints]) -> None:
        """In a thread, since the first write to each page of memory is slow."""
        longer, count, suffix, widths = job
        count[:], suffix[:], widths[:] = longer.counts, longer.suffixes, longer.widths
        with self._tallying:
            add_at(self._continuation.array, suffix, 1)

    def _widen_to_every_word(self) -> None:
        """Only words that occur have had a width, and </s> is never a history."""
        is_history = self._count.array[START : self._nodes.stop] > 0
        is_history[END - START] = False
        widths = np.zeros(len(is_history), np.int32)
        widths[is_history] = self._first_child.array[START + 1 :]
        self._first_child.grow(len(widths) - int(np.count_nonzero(is_history)))
        self._first_child.array[START + 1 :] = widths

    def _count_openings(self) -> None:
        """An n-gram that opens with <s> keeps its count. With no <s>, a start still precedes."""
        opening = slice(self._nodes.start, self._first_suffix)
        self._continuation.array[opening] = self._count.array[opening]
        if not self._has_start:
            first = np.unique(self._node_at[self._text.boundaries[:-1] + 1])
            self._continuation.array[first[first >= self._nodes.start]] += 1

    def _grouped(self, positions: Ints, is_first: Flags, bounds: Ints) -> list[_Group]:
        """The n-grams whose positions lie between these bounds, in groups that fit in the cache."""
        cuts = {0, len(bounds) - 1}
        if bounds[-1] - bounds[0] >= 2 * self._group_size:
            for first, _ in blocks(bounds, self._group_size):
                is_huge = bounds[first + 1] - bounds[first] > self._group_size
                cuts |= {first, first + int(is_huge)}
        spans = ((slice(bounds[a], bounds[b]), b - a) for a, b in pairwise(sorted(cuts)))
        return [_Group(positions[span], is_first[span], ngrams) for span, ngrams in spans]
