"""The shape of the n-gram trie, and finding n-grams in it.

Nodes are numbered order by order, each order in lexicographic order of word ids, and a word's id is
its unigram's node. Two arrays hold the shape:

- `first_child[h]` to `first_child[h + 1]` are the n-grams that extend h by one word;
- `suffix[n]` is n without its oldest word.

No array holds last words: siblings are in order of suffix too, so (h, w) is found by searching h's
children for the node of (h', w). If either of those is absent, there is nothing to search.
"""

from collections.abc import Sequence

import numpy as np

from smoothlab.arrays import Arrays, Ints, frozen
from smoothlab.caching import cached_property
from smoothlab.errors import one_of
from smoothlab.kernels import Kernel, prefetch, subroutine
from smoothlab.text.vocabulary import ABSENT, END, ROOT, START, Vocabulary

MARKERS = ("both", "start", "end", "none")
STEPS_PER_TOKEN = 40  # Of a search, for Kernel.sized.
_ABREAST = 512
_POSITIVE = 0x7FFFFFFF  # Spares the compiled code its checks for a negative index.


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
        _find.sized(len(tokens) * STEPS_PER_TOKEN)(
            self.first_child, self.suffix, tokens, self.opening, found, search_space(len(tokens))
        )
        return found

    def node(self, words: Sequence[int]) -> int:
        """The node of one n-gram, which may open with START."""
        if len(words) < 2:
            return words[0] if words else ROOT
        opens = words[0] == START
        if len(words) > self.order or START in words[1:] or END in words[:-1]:
            return ABSENT
        return int(self.find(np.array(words[opens:], np.int32), len(words))[-1, -1])


def search_space(tokens: int) -> Ints:
    return np.empty((4, min(tokens, _ABREAST)), np.int32)


@subroutine
def history_at(tokens: Ints, found: Ints, opening: int, length: int, at: int) -> int:
    """The node of the `length` tokens before token `at`."""
    if at == 0 or tokens[at - 1] == END:
        return opening if length == 1 else ABSENT
    return int(found[length - 1, at - 1])


@subroutine
def search(
    first_child: Ints, suffix: Ints, tokens: Ints, opening: int, found: Ints, space: Ints
) -> None:
    """Binary searches, hundreds abreast and with no branches, so that waits for memory overlap.

    `space` holds each search that is still going: its token, the suffix that it wants, and the
    first and the number of the nodes that are left.
    """
    for start in range(0, len(tokens), _ABREAST):
        stop = min(start + _ABREAST, len(tokens))
        for at in range(start, stop):
            found[0, at] = tokens[at]
        for length in range(1, len(found)):
            going = 0
            for at in range(start, stop):
                history = history_at(tokens, found, opening, length, at)
                wanted, found[length, at] = found[length - 1, at], ABSENT
                prefetch(first_child, history)
                space[0, going], space[1, going], space[2, going] = at, wanted, history
                going += (history != ABSENT) & (wanted != ABSENT)
            lanes, going = going, 0
            for lane in range(lanes):
                low = first_child[space[2, lane]]
                size = first_child[space[2, lane] + 1] - low
                prefetch(suffix, low + (size >> 1))
                space[0, going], space[1, going] = space[0, lane], space[1, lane]
                space[2, going], space[3, going] = low, size
                going += size > 0
            while going:
                going = _halve(suffix, found, length, space, going)


@subroutine
def _halve(suffix: Ints, found: Ints, length: int, space: Ints, lanes: int) -> int:
    going = 0
    for lane in range(lanes):
        at, wanted, low, size = space[0, lane], space[1, lane], space[2, lane], space[3, lane]
        half = size >> 1
        gap = suffix[(low + half) & _POSITIVE] - wanted
        found[length, at & _POSITIVE] = (low + half) * (gap == 0)
        above = gap >> 63  # All ones if what is wanted lies above.
        low, size = low + ((half + 1) & above), half + ((size - 2 * half - 1) & above)
        prefetch(suffix, low + (size >> 1))
        going &= _POSITIVE
        space[0, going], space[1, going], space[2, going], space[3, going] = at, wanted, low, size
        going += (size > 0) & (gap != 0)
    return going


_find = Kernel(search)
