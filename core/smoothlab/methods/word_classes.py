"""Words grouped into classes, and each word's share of its class."""

import math
from functools import cached_property

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.methods.basis import Basis
from smoothlab.support.arrays import Array, Floats, Ints, offsets
from smoothlab.text.vocabulary import END, FIRST_WORD, UNKNOWN

MOST_CLASSES = 2000
_EXAMPLES = 3
_NEARLY_ALL = 0.9


def usual_number(counts: Counts) -> int:
    """Twice the square root of the number of words seen: 200 classes for 10,000."""
    types = int(np.count_nonzero(counts.count[UNKNOWN : len(counts.vocabulary)]))
    return max(1, min(round(2 * math.sqrt(types)), types // 2, MOST_CLASSES))


class WordClasses:
    """`class_of` is as `find_classes` gives it. The class UNKNOWN has the words never seen."""

    def __init__(self, basis: Basis, class_of: Ints) -> None:
        self.class_of, self._words = class_of, basis.trie.vocabulary.words
        self.ids = max(FIRST_WORD, int(class_of.max()) + 1)
        self._count = basis.counts.count[: len(class_of)]
        # Words never seen count 1 each among themselves, and so do those that V adds.
        self.count: Ints = np.maximum(self._count, 1) * basis.outcomes
        self.total: Array = np.bincount(class_of, self.count, self.ids)
        self.total[UNKNOWN] += max(0, basis.size - basis.outcome_count)
        self.outcomes = int(np.count_nonzero(self.total))

    @cached_property
    def share(self) -> Floats:
        """P(w | its class), for every id."""
        return self.count / np.maximum(self.total, 1).take(self.class_of)

    @cached_property
    def rows(self) -> tuple[Ints, Ints]:
        """Where each class begins among all the words, and those words, commonest first."""
        first = offsets(np.bincount(self.class_of, minlength=self.ids))
        return first, np.lexsort((-self._count, self.class_of))

    def members(self, number: int) -> Ints:
        first, words = self.rows
        return words[first[number] : first[number + 1]]

    def remark(self, word: int) -> str:
        number = self.class_of[word]
        if number == UNKNOWN:
            return "Never seen in training, so it is in the class of unseen words."
        others = [w for w in self.members(number)[: _EXAMPLES + 1].tolist() if w != word]
        if number == END or not others:
            return "In a class of its own."
        if self.count[word] > _NEARLY_ALL * self.total[number]:
            return "In a class almost of its own."
        return f"Behaves like {', '.join(f'“{self._words[w]}”' for w in others[:_EXAMPLES])}."
