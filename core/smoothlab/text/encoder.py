"""A block of text to a stream of word ids, in which END closes each sentence."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Flags, Ints, ranges
from smoothlab.text.blocks import Block
from smoothlab.text.chunks import Numberings
from smoothlab.text.sentences import marked
from smoothlab.text.tokeniser import SPACE, Tokeniser
from smoothlab.text.vocabulary import END, LINE_END, START
from smoothlab.text.wrapping import soft_breaks

Identify = Callable[[list[str]], Iterable[int]]  # Tokens to ids, and "\n" to LINE_END.

_MOST_REMEMBERED = 2_000_000


class Encoded(NamedTuple):
    block: Block
    ids: Ints
    line_ends: Ints  # The place after each line's last token. A blank line has none.
    is_prose: bool  # Whether its sentences are not just its lines.

    @property
    def document_starts(self) -> Ints:
        """The place at which each document that begins in this block starts."""
        return np.append(0, self.line_ends).take(self.block.starts[self.block.continues :])


def spare_markers(ids: Ints) -> Ints:
    """The places of markers that end no words. Every START among `ids` becomes END."""
    markers = np.flatnonzero(ids <= END)
    markers = markers[ids.take(markers) >= START]
    ids[markers] = END
    spare: Ints = markers[np.diff(markers, prepend=-1) == 1]
    return spare


class Encoder:
    """Encodes blocks, from any number of threads."""

    def __init__(self, identify: Identify) -> None:
        self._identify = identify
        self._numberings: dict[Tokeniser, Numberings[_Memory]] = {}

    def expect(self, tokeniser: Tokeniser, characters: int) -> None:
        self._numberings_for(tokeniser).expect(characters)

    def _numberings_for(self, tokeniser: Tokeniser) -> "Numberings[_Memory]":
        return self._numberings.setdefault(tokeniser, Numberings(_Memory))

    def encode(self, block: Block) -> Encoded:
        tokeniser = block.tokeniser
        text, inner_ends = block.text, 0
        if tokeniser.finds_sentences:
            text, inner_ends = marked(text, across_lines=block.wrapped)
        ids = self._ids(text, tokeniser)
        newlines = np.flatnonzero(ids == LINE_END)
        ids[newlines] = END
        soft, line_ends = newlines[_soft_lines(block)], newlines + 1
        is_prose = bool(len(soft) or inner_ends)
        if tokeniser.spaced and len(soft):  # The break is a gap, unless a marker stands beside it.
            by_marker = np.isin([ids.take(soft - 1), ids.take(soft + 1)], [START, END]).any(axis=0)
            (ids[soft[~by_marker]],) = self._identify([SPACE])
            soft = soft[by_marker]
        ids, line_ends = _without(soft, ids, line_ends)
        return Encoded(block, *_without(spare_markers(ids), ids, line_ends), is_prose)

    def _ids(self, lines: str, tokeniser: Tokeniser) -> Ints:
        numberings = self._numberings_for(tokeniser)
        numbering, memory = numberings.borrow(len(lines))
        chunks, new = numbering.number(tokeniser.with_gaps(lines).encode(errors="surrogatepass"))
        if new:
            tokens = tokeniser.split_chunks(new.decode(errors="surrogatepass"))
            memory.learn(np.fromiter(self._identify(tokens), np.int32, len(tokens)))
        ids = memory.recall(chunks)
        if len(memory.ids) < _MOST_REMEMBERED:
            numberings.give_back(numbering, memory)
        return ids


def _soft_lines(block: Block) -> Flags | slice:
    if not block.wrapped:
        return slice(0)
    lines = block.text.split("\n")[:-1]
    spans = zip(pairwise([*block.starts.tolist(), len(lines)]), block.widths, strict=True)
    return np.concatenate([soft_breaks(lines[a:b], width) for (a, b), width in spans])


def _without(places: Ints, ids: Ints, line_ends: Ints) -> tuple[Ints, Ints]:
    if not len(places):
        return ids, line_ends
    return np.delete(ids, places), line_ends - places.searchsorted(line_ends)


class _Memory:
    """The word ids of every chunk that one thread has met."""

    def __init__(self) -> None:
        self.ids = np.array([LINE_END], np.int32)
        self._starts = np.zeros(1, np.int32)
        self._lengths = np.ones(1, np.int32)
        self._one_each = True

    def learn(self, ids: Ints) -> None:
        """Take the new chunks' ids, each chunk's followed by LINE_END."""
        ends = np.flatnonzero(ids == LINE_END)
        lengths = np.diff(ends, prepend=-1) - 1
        starts = len(self.ids) + np.cumsum(lengths) - lengths
        self._starts = np.concatenate([self._starts, starts], dtype=np.int32)
        self._lengths = np.concatenate([self._lengths, lengths], dtype=np.int32)
        self.ids = np.concatenate([self.ids, ids[ids != LINE_END]])
        self._one_each &= bool((lengths == 1).all())

    def recall(self, chunks: Ints) -> Ints:
        if self._one_each:
            return self.ids.take(chunks)
        return self.ids.take(ranges(self._starts.take(chunks), self._lengths.take(chunks)))
