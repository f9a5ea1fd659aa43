"""Words with figures. There may be a million, so a row is made only when it is looked at."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from smoothlab.errors import one_of
from smoothlab.support.arrays import Array, Ints
from smoothlab.support.lazy import LazySequence


class WordList[Row](LazySequence[Row]):
    def __init__(
        self,
        row: Callable[..., Row],
        words: Sequence[str],
        ids: Ints,
        figures: Mapping[str, Array],
        is_typical: Array,
        sort: str,
    ) -> None:
        """The highest figure first, or the `word`s in alphabetical order.

        Log-likelihood is as high for too few as for too many, so the untypical go last by it.
        """
        keys = {"word": -ids, **figures}
        keys["log_likelihood"] = np.where(is_typical, 1, -1) * figures["log_likelihood"]
        order = np.argsort(-keys[one_of("column", sort, keys)], kind="stable")
        self._row, self._words, self._ids = row, words, ids.take(order)
        self.figures = {name: column.take(order) for name, column in figures.items()}

    def __len__(self) -> int:
        return len(self._ids)

    def word(self, at: int) -> str:
        return self._words[int(self._ids[at])]

    def _item(self, at: int) -> Row:
        return self._row(self.word(at), *(column[at].item() for column in self.figures.values()))
