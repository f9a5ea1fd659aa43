"""The shape of the n-gram trie, and finding n-grams in it.

Nodes are numbered order by order, each order in lexicographic order of word ids, and a word's id is
its unigram's node. Two arrays hold the shape:

- `first_child[h]` to `first_child[h + 1]` are the n-grams that extend h by one word;
- `suffix[n]` is n without its oldest word.

No array holds last words: siblings are in order of suffix too, so (h, w) is found by searching h's
children for the node of (h', w). If either of those is absent, there is nothing to search.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import cast

import numpy as np

from smoothlab.errors import one_of
from smoothlab.support.arrays import Arrays, Ints, frozen
from smoothlab.support.kernels import (
    AT_A_GLANCE,
    POSITIVE,
    WORTH_COMPILING,
    Kernel,
    place_among,
    prefetch,
    scratch,
    subroutine,
)
from smoothlab.text.vocabulary import ABSENT, END, ROOT, START, Vocabulary

MARKERS = ("both", "start", "end", "none")
STEPS_PER_TOKEN = 40  # Of a search, for Kernel.sized.
_STEPS_PER_ROW = 32
_WORTH_PREPARING = 3_000_000  # Nodes.
ABREAST = 2048  # Searches that go in step.


class Trie:
    def __init__(
        self, vocabulary: Vocabulary, markers: str, starts: Sequence[int], arrays: Arrays
    ) -> None:
        """Order k has the nodes from `starts[k]` to `starts[k + 1]`; order 0 is the root."""
        self.vocabulary = vocabulary
        self.markers = one_of("markers", markers, MARKERS)
        self.starts = tuple(starts)
        self.arrays = arrays
        self.order = len(starts) - 2
        self.has_start = markers in ("both", "start")
        self.has_end = markers in ("both", "end")
        self.opening = START if self.has_start else ABSENT

    @cached_property
    def first_child(self) -> Ints:
        return frozen(self.arrays["first_child"])

    @cached_property
    def suffix(self) -> Ints:
        return frozen(self.arrays["suffix"])

    def span(self, order: int) -> slice:
        """The nodes of one order. <s> is a history only, so it is not among the unigrams."""
        return slice(END if order == 1 else self.starts[order], self.starts[order + 1])

    def history_span(self, order: int) -> slice:
        """The nodes that can be the history of an n-gram of this order."""
        return slice(self.starts[order - 1], self.starts[order])

    def children(self, history: int) -> Ints:
        """The nodes that extend it by one word."""
        return np.arange(*self.first_child[history : history + 2])

    def widths(self, histories: slice) -> Ints:
        """How many children each has."""
        return np.diff(self.first_child[histories.start : histories.stop + 1])

    def history_of(self, nodes: Ints) -> Ints:
        wanted = nodes.astype(self.first_child.dtype)
        return np.maximum(self.first_child.searchsorted(wanted, side="right") - 1, ROOT)

    def last_words(self, nodes: Ints, order: int) -> Ints:
        for _ in range(order - 1):
            nodes = self.suffix.take(nodes)
        return nodes

    def spell(self, nodes: Ints, order: int) -> Ints:
        """The word ids of these n-grams, a row each."""
        words = np.empty((len(nodes), order), np.int32)
        for length in range(order, 0, -1):
            words[:, length - 1] = self.last_words(nodes, length)
            nodes = self.history_of(nodes)
        return words

    def find(self, tokens: Ints, order: int) -> Ints:
        """`found[k - 1, i]` is the node of the k-gram that ends at token i, or ABSENT."""
        found = np.empty((order, len(tokens)), np.int32)
        tokens = frozen(np.ascontiguousarray(tokens, np.int32))  # Another type would compile again.
        _find.sized(len(tokens) * STEPS_PER_TOKEN)(
            self.first_child, self.suffix, tokens, self.opening, found
        )
        return found

    def prepare(self) -> None:
        """Compile the search now, if rows are long enough for a keystroke to feel the lack."""
        if self.starts[-1] > _WORTH_PREPARING:
            self.find(np.zeros(WORTH_COMPILING // STEPS_PER_TOKEN, np.int32), 1)

    def node(self, words: Sequence[int]) -> int:
        """The node of one n-gram, which may open with START."""
        if len(words) < 2:
            return words[0] if words else ROOT
        opens = words[0] == START
        if len(words) > self.order or START in words[1:] or END in words[:-1]:
            return ABSENT
        return int(self.find(np.array(words[opens:], np.int32), len(words))[-1, -1])


def search_rows(first_child: Ints, keys: Ints, rows: Ints, wanted: Ints) -> Ints:
    """The place of each wanted key in its row, or ABSENT. Row 0 and key 0 are never found.

    Row r is `keys[first_child[r] : first_child[r + 1]]`, and is in rising order.
    """
    rows, found = np.array([rows, wanted], np.int32)
    _search_rows.sized(len(rows) * _STEPS_PER_ROW)(frozen(first_child), frozen(keys), rows, found)
    return cast(Ints, found)


@subroutine
def lengthen(
    first_child: Ints,
    suffix: Ints,
    tokens: Ints,
    opening: int,
    found: Ints,
    length: int,
    start: int,
    back: int,
    histories: Ints,
) -> None:
    """From `start`, fill row `length` of `found` given the row above, and note each history.

    Each token follows the one that is `back` places before it.
    """
    lanes, nodes = min(len(histories), ABREAST), scratch(len(histories), np.int32)
    start, length, above = start & POSITIVE, length & POSITIVE, (length - 1) & POSITIVE
    first = int(start < back)  # The text's first token follows none.
    before = (start + first - back) & POSITIVE
    histories[0] = at_a_start = opening * (length == 1)
    for lane in range(lanes - first):
        history = found[above, before + lane]
        histories[first + lane] = at_a_start if tokens[before + lane] == END else history
    for lane in range(lanes):
        nodes[lane] = found[above, start + lane]
    _search_abreast(first_child, suffix, histories, nodes)
    for lane in range(lanes):
        found[length, start + lane] = nodes[lane]


@Kernel
def _find(first_child: Ints, suffix: Ints, tokens: Ints, opening: int, found: Ints) -> None:
    room = scratch(min(len(tokens), ABREAST), np.int32)
    for at in range(len(tokens)):
        found[0, at] = tokens[at]
    for start in range(0, len(tokens), ABREAST):
        histories = room[: len(tokens) - start]
        for length in range(1, len(found)):
            lengthen(first_child, suffix, tokens, opening, found, length, start, 1, histories)


@Kernel
def _search_rows(first_child: Ints, keys: Ints, rows: Ints, wanted: Ints) -> None:
    for start in range(0, len(rows), ABREAST):
        stop = start + ABREAST
        _search_abreast(first_child, keys, rows[start:stop], wanted[start:stop])


@subroutine
def _search_abreast(first_child: Ints, keys: Ints, rows: Ints, wanted: Ints) -> None:
    """Binary searches, thousands in step and with no branches, so that waits for memory overlap.

    Each wanted key is replaced by its place. Nothing is read unless an earlier loop asked for it:
    one plain read that misses the cache holds up all that follow.
    """
    most = min(len(rows), ABREAST)
    lows, sizes, sought = scratch(most, np.int32), scratch(most, np.int32), scratch(most, np.int32)
    askers, unfinished, lanes, going = scratch(most, np.int32), scratch(most, np.int32), 0, 0
    for asker in range(most):
        wanted[asker] *= rows[asker] != ABSENT
    for asker in range(most):  # Only a key that could be there gets a lane.
        lane = lanes & POSITIVE
        askers[lane], lows[lane], sought[lane] = asker, rows[asker], wanted[asker]
        prefetch(first_child, rows[asker])
        lanes += wanted[asker] != ABSENT
    for lane in range(lanes):
        row = lows[lane] & POSITIVE
        low, size = first_child[row], first_child[row + 1] - first_child[row]
        prefetch(keys, low + (size >> 1))
        lows[lane], sizes[lane], unfinished[going & POSITIVE] = low, size, lane
        going += size > AT_A_GLANCE
    while going:
        places, going = going, 0
        for place in range(places):
            lane = unfinished[place] & POSITIVE
            low, size = lows[lane], sizes[lane]
            half = size >> 1
            # All ones, or 0. Given >> 63, the compiler sees a comparison, and may branch on it.
            upper = (keys[(low + half) & POSITIVE] - sought[lane] - 1) >> 31
            low, size = low + (half & upper), size - half
            prefetch(keys, low + (size >> 1))
            lows[lane], sizes[lane], unfinished[going & POSITIVE] = low, size, lane
            going += size > AT_A_GLANCE
    for lane in range(lanes):
        prefetch(keys, lows[lane])
        prefetch(keys, lows[lane] + sizes[lane] - 1)
    for lane in range(lanes):
        wanted[askers[lane] & POSITIVE] = place_among(keys, lows[lane], sizes[lane], sought[lane])
