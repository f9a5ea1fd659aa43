"""Where a pattern matches: from its rarest place's positions, keep those with the right neighbours.

The text is taken in growing pieces, so that the first hits come before it has all been read.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from smoothlab.search.pattern import Branch, Pattern, as_flags, is_marker
from smoothlab.support.arrays import Flags, Ints, ranges, run_starts
from smoothlab.support.progress import report
from smoothlab.text.stream import Text
from smoothlab.text.vocabulary import END, START

_FIRST_PIECE, _LARGEST_PIECE = 1 << 16, 1 << 18
_MOST_MERGED = 400_000  # Positions of several words. More are sooner found by reading the text.


class Spans(NamedTuple):
    """Matches, without any marker at either end."""

    starts: Ints
    stops: Ints
    branches: Ints

    @classmethod
    def joined(cls, parts: list[Spans]) -> Spans:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, chosen: Ints | Flags) -> Spans:
        return Spans(*(column[chosen] for column in self))


def leading_markers(branch: Branch) -> int:
    """1 if its first place is the boundary before its words."""
    first, *others = branch.slots
    return int(is_marker(first) and (bool(others) or first[0] == START))


def scan(text: Text, pattern: Pattern) -> Iterator[Spans]:
    """In text order. Of matches that start at one token, only the longest is a hit."""
    scanners = [_Scanner(text, branch, number) for number, branch in enumerate(pattern.branches)]
    first, size = 1, _FIRST_PIECE
    # The fewer places there are to try, the more of the text a piece can take.
    largest = _LARGEST_PIECE * len(text.tokens) // max(1, sum(each.tries for each in scanners))
    while first < len(text.tokens):
        report("Searching", first / len(text.tokens))
        found = Spans.joined([each.between(first, first + size) for each in scanners])
        if len(scanners) > 1:
            found = found.take(np.lexsort((-found.stops, found.starts)))
            found = found.take(run_starts(found.starts))
        yield found
        first, size = first + size, min(2 * size, max(largest, _LARGEST_PIECE))


class _Scanner:
    """For one branch. Offsets count from its first word."""

    def __init__(self, text: Text, branch: Branch, number: int) -> None:
        self._tokens, self._number, lead = text.tokens, number, leading_markers(branch)
        self._reach = len(branch.slots) - lead
        self._length = self._reach - (self._reach > 0 and is_marker(branch.slots[-1]))
        # In a text, END stands for <s> too.
        slots = [np.array([END]) if is_marker(slot) else slot for slot in branch.slots]
        positions, word_starts = text.positions
        sizes = [word_starts.take(slot + 1) - word_starts.take(slot) for slot in slots]
        rarest_first = sorted(range(len(slots)), key=lambda at: sizes[at].sum())
        self._tests = [
            (
                at - lead,
                slots[at][0] if len(slots[at]) == 1 else as_flags(slots[at], text.vocabulary),
            )
            for at in rarest_first
        ]
        ids, counts = slots[rarest_first[0]], sizes[rarest_first[0]]
        self._anchors: Ints | None = None
        if len(ids) == 1:
            self._anchors = positions[word_starts[ids[0]] : word_starts[ids[0] + 1]]
        elif counts.sum() <= _MOST_MERGED:
            self._anchors = np.sort(positions.take(ranges(word_starts.take(ids), counts)))
        self.tries = len(self._tokens if self._anchors is None else self._anchors)

    def between(self, first: int, stop: int) -> Spans:
        """The matches whose first word is in this part of the text."""
        stop = max(first, min(stop, len(self._tokens) + 1 - max(1, self._reach)))
        (offset, allowed), *others = self._tests
        if self._anchors is None:
            starts = first + np.flatnonzero(
                allowed.take(self._tokens[first + offset : stop + offset])
            )
        else:
            ends = np.array([first + offset, stop + offset], self._anchors.dtype)
            starts = self._anchors[slice(*self._anchors.searchsorted(ends))].astype(int) - offset
        for offset, allowed in others:
            if not len(starts):
                break
            words = self._tokens.take(starts + offset)
            starts = starts[allowed.take(words) if allowed.ndim else words == allowed]
        starts = starts.astype(np.int32)
        return Spans(starts, starts + self._length, np.full(len(starts), self._number, np.int8))
