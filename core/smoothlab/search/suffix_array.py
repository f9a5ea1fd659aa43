"""Every position of a text, in the order of the tokens that follow it.

The occurrences of a phrase are then side by side, so two binary searches count them, whatever the
phrase's length or frequency.
"""

import struct
from collections.abc import Iterator, Sequence

import numpy as np

from smoothlab.support.arrays import Ints, blocks, offsets, ranges, run_starts
from smoothlab.support.memory import require_memory
from smoothlab.support.progress import report
from smoothlab.support.sorting import sorting
from smoothlab.text.stream import Text

_BLOCK = 1 << 16
_BYTES_PER_TOKEN = 20
_LEAST, _GREATEST = struct.pack("i", 0), struct.pack("i", 2**31 - 1)


class SuffixArray:
    def __init__(self, text: Text) -> None:
        needed = _BYTES_PER_TOKEN * len(text.tokens)
        require_memory(needed, "Indexing the text", "Use len(corpus.find(...)), which needs less.")
        self._order = _sorted_suffixes(text)
        self._longest = int(np.diff(text.boundaries).max())
        self._padded = np.concatenate([text.tokens, np.zeros(self._longest, np.int32)])
        self._phrases: dict[int, tuple[Ints, struct.Struct]] = {}

    def count(self, ids: Sequence[int]) -> int:
        """Of one or more words within a sentence."""
        if (length := len(ids)) > self._longest:
            return 0
        phrases, layout = self._phrases.get(length) or self._of_length(length)
        # Each occurrence, with its next token, sorts between these two.
        phrase = layout.pack(*ids)
        bounds = np.frombuffer(phrase + _LEAST + phrase + _GREATEST, phrases.dtype)
        first, stop = phrases.searchsorted(bounds, "left", self._order).tolist()
        return int(stop - first)

    def _of_length(self, length: int) -> tuple[Ints, struct.Struct]:
        """A view in which item i is the phrase at i, and one token more.

        NumPy compares strings as rows of 32-bit numbers, so with ids for characters the whole
        search runs in C, and nothing is copied or compiled.
        """
        phrases: Ints = np.ndarray(len(self._order), f"U{length + 1}", self._padded, strides=(4,))
        self._phrases[length] = phrases, struct.Struct(f"{length}i")
        return self._phrases[length]

    def longest_matches(self, ids: Sequence[int]) -> Iterator[tuple[range, int]]:
        """Each run of the ids that occurs and lies in no longer one that does, with its count."""
        stop = 0
        for start in range(len(ids)):
            stop, count = max(stop, start), 0
            while stop < len(ids) and (longer := self.count(ids[start : stop + 1])):
                stop, count = stop + 1, longer
            if count:
                yield range(start, stop), count


def _sorted_suffixes(text: Text) -> Ints:
    """Prefix doubling (Larsson and Sadakane, 2007), from the positions grouped by word.

    Suffixes that agree in their first `depth` tokens form a group, and their rank is where it
    starts. Sorting a group by the ranks `depth` tokens further on doubles the depth.
    """
    positions, word_starts = text.positions
    order = positions.astype(np.intp)  # The only type that `searchsorted` takes without a copy.
    rank = np.append(word_starts.astype(np.int32).take(text.tokens) + 1, np.int32(0))
    starts, sizes, depth = word_starts[:-1], np.diff(word_starts), 1
    while len(starts):
        bounds, tied = offsets(sizes), []
        for first, stop in blocks(bounds, _BLOCK):
            # Most suffixes are settled in the first few rounds.
            report("Indexing the text", 1 - (1 - bounds[first] / bounds[-1] / 2) / depth)
            tied.append(_refine(order, rank, starts[first:stop], sizes[first:stop], depth))
        starts, sizes = map(np.concatenate, zip(*tied, strict=True))
        depth *= 2
    return order


def _refine(order: Ints, rank: Ints, starts: Ints, sizes: Ints, depth: int) -> tuple[Ints, Ints]:
    """Sort these groups in place. Returns the starts and sizes of those that are still tied."""
    places = ranges(starts, sizes)
    suffixes = order.take(places)
    keys = np.repeat(np.arange(len(starts)) * len(rank), sizes)
    keys += rank.take(suffixes + depth, mode="clip")
    moves, keys = sorting(keys)
    order[places] = suffixes = suffixes.take(moves)
    firsts = np.flatnonzero(run_starts(keys))
    starts, sizes = places.take(firsts), np.diff(firsts, append=len(keys))
    rank[suffixes] = np.repeat(starts + 1, sizes)
    return starts[sizes > 1].astype(np.int32), sizes[sizes > 1].astype(np.int32)
