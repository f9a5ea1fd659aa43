"""Where a phrase occurs in the text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Ints
from smoothlab.text.stream import Text
from smoothlab.text.vocabulary import END, START


class Line(NamedTuple):
    """An occurrence in its sentence. Markers are left out."""

    sentence: int
    before: list[str]
    phrase: list[str]
    after: list[str]


class Occurrences:
    """Every place where a phrase of word ids occurs, in text order. It may have START and END."""

    def __init__(self, text: Text, phrase: Sequence[int]) -> None:
        self.text, self.phrase = text, tuple(phrase)
        self._starts = self._search()

    def __len__(self) -> int:
        return len(self._starts)

    def _search(self) -> Ints:
        """Start from the rarest word's positions, and keep those with the right neighbours."""
        positions, word_starts = self.text.positions
        phrase, tokens = self.phrase, self.text.tokens
        if not phrase or START in phrase[1:] or END in phrase[:-1]:
            return positions[:0]
        words = [END if word == START else word for word in phrase]
        rarest, *others = sorted(
            range(len(words)), key=lambda at: word_starts[words[at] + 1] - word_starts[words[at]]
        )
        found = positions[word_starts[words[rarest]] : word_starts[words[rarest] + 1]]
        lowest = rarest + (phrase[0] != START)
        highest = len(tokens) - len(words) + rarest - (phrase[-1] != END)
        found = found[slice(*found.searchsorted(np.array([lowest, highest + 1], found.dtype)))]
        starts: Ints = found - np.int32(rarest)
        for at in others:
            starts = starts[tokens[at:].take(starts) == words[at]]
        return starts

    def line(self, number: int, around: int = 60) -> Line:
        """One occurrence, with up to `around` words on each side."""
        text = self.text
        start = int(self._starts[number]) + (self.phrase[0] == START)
        stop = int(self._starts[number]) + len(self.phrase) - (self.phrase[-1] == END)
        sentence = int(text.boundaries.searchsorted(start)) - 1
        first, last = text.boundaries[sentence] + 1, text.boundaries[sentence + 1]
        spans = (max(first, start - around), start), (start, stop), (stop, min(last, stop + around))
        words = text.vocabulary.words
        return Line(sentence, *([words[w] for w in text.tokens[a:b].tolist()] for a, b in spans))
