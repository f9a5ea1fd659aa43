"""Lines of text to a stream of word ids, in which END closes each sentence."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Flags, Ints, ranges
from smoothlab.text.chunks import Numberings
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.vocabulary import END, LINE_END, START

Identify = Callable[[list[str]], Iterable[int]]  # Tokens to ids, and "\n" to LINE_END.

_MOST_REMEMBERED = 2_000_000


class Encoded(NamedTuple):
    tokens: Ints
    line_ends: Ints  # The position after each line's last END.


def without_spare_markers(ids: Ints) -> Flags:
    """Which ids to keep so that markers in the text end a sentence, and are never doubled.

    Every START among `ids`, which end in LINE_END, becomes END.
    """
    ids[ids == START] = END
    spare: Flags = ids == END
    spare[1:] &= spare[:-1] | (ids[:-1] == LINE_END)
    kept = np.flatnonzero(~spare)
    left = ids[kept]
    spare[kept[:-1][(left[:-1] == END) & (left[1:] == LINE_END)]] = True
    return ~spare


class Encoder:
    """Encodes blocks of whole lines, from any number of threads. A blank line is a lone END."""

    def __init__(self, tokeniser: Tokeniser, identify: Identify, expected: int = 0) -> None:
        self._tokeniser = tokeniser
        self._identify = identify
        self.numberings = Numberings(_Memory, expected)

    def encode(self, lines: str) -> Encoded:
        numbering, memory = self.numberings.borrow(len(lines))
        data = self._tokeniser.with_gaps(lines).encode(errors="surrogatepass")
        chunks, new = numbering.number(data)
        if new:
            tokens = self._tokeniser.split_chunks(new.decode(errors="surrogatepass"))
            memory.learn(np.fromiter(self._identify(tokens), np.int32, len(tokens)))
        ids = memory.recall(chunks)
        if memory.has_markers:
            ids = ids[without_spare_markers(ids)]
        if len(memory.ids) < _MOST_REMEMBERED:
            self.numberings.give_back(numbering, memory)
        line_ends = np.flatnonzero(ids == LINE_END)
        ids[line_ends] = END
        return Encoded(ids, line_ends + 1)


class _Memory:
    """The word ids of every chunk that one thread has met."""

    def __init__(self) -> None:
        self.ids = np.array([LINE_END], np.int32)
        self.has_markers = False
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
        self.has_markers |= bool(((ids == START) | (ids == END)).any())

    def recall(self, chunks: Ints) -> Ints:
        if self._one_each:
            return self.ids.take(chunks)
        return self.ids.take(ranges(self._starts.take(chunks), self._lengths.take(chunks)))
