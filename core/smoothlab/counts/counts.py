"""The counts that every method shares."""

from collections import ChainMap
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from smoothlab.counts.trie import Trie
from smoothlab.errors import SettingError
from smoothlab.support.arrays import Array, Arrays, Flags, Ints
from smoothlab.support.caching import Remembering, cached_property
from smoothlab.support.threads import in_threads
from smoothlab.text.stream import Text
from smoothlab.text.vocabulary import END, ROOT, UNKNOWN, Vocabulary

_DENSE_COUNTS = 4096


class Frequencies(NamedTuple):
    """Counts of counts: `n[i]` different n-grams were each seen `r[i]` times."""

    r: Ints
    n: Ints

    @classmethod
    def of(cls, counts: Ints) -> "Frequencies":
        def tally(part: Ints) -> tuple[Ints, Ints]:
            small = np.bincount(np.minimum(part, _DENSE_COUNTS), minlength=_DENSE_COUNTS + 1)
            return small[:_DENSE_COUNTS], part[part >= _DENSE_COUNTS] if small[-1] else part[:0]

        parts = (counts[at : at + (1 << 18)] for at in range(0, len(counts) + 1, 1 << 18))
        smalls, larges = zip(*in_threads(tally, parts), strict=True)
        small = np.sum(smalls, axis=0)
        seen = np.flatnonzero(small[1:]) + 1
        large, how_many = np.unique(np.concatenate(larges), return_counts=True)
        return cls(np.concatenate([seen, large]), np.concatenate([small[seen], how_many]))

    def at(self, r: int) -> int:
        """N_r."""
        index = self.r.searchsorted(r)
        return int(self.n[index]) if index < len(self.r) and self.r[index] == r else 0

    def rank(self, counts: Array) -> Ints:
        """Each count's place among `r`, from 1; 0 for a count of 0."""
        if len(counts) < 1000:
            return self.r.searchsorted(counts, side="right")
        # Up to the first gap in r, which is where nearly all counts lie, a count is its own place.
        ranks = counts.astype(np.intp)
        high = np.flatnonzero(ranks > np.count_nonzero(self.r == np.arange(1, len(self.r) + 1)))
        ranks[high] = self.r.searchsorted(ranks[high], side="right")
        return ranks

    @property
    def types(self) -> int:
        return int(self.n.sum())

    @property
    def tokens(self) -> int:
        return int(self.r @ self.n)


class Counts(Trie, Remembering):
    """A trie with numbers on its nodes. An imported ARPA model has the trie alone.

    - `count[n]`: how often n occurs;
    - `continuation[n]`, below the top order: how many different words occur just before n, or its
      count if it opens with <s>;
    - `total[h]`: c(h), stored only where it isn't `count[h]`.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        markers: str,
        starts: Sequence[int],
        arrays: Arrays,
        source: Text | None = None,
        partial: bool = False,
    ) -> None:
        """In a `partial` table, c(h) may be more than the counts of h's listed successors."""
        Trie.__init__(self, vocabulary, markers, starts, arrays)
        Remembering.__init__(self)  # Passes over the corpus, which every model shares.
        self.source = source
        self.partial = partial
        self.has_counts = "count" in arrays
        # Further counts that a method has built, by name. They are saved with the model.
        self.extras: ChainMap[str, Array] = ChainMap({}, arrays)  # type: ignore[arg-type]
        self.row_memo: dict[Hashable, dict[int, Any]] = {}

    def require_counts(self) -> None:
        if not self.has_counts:
            raise SettingError(
                "This needs counts, and an ARPA model has only probabilities. "
                "Open the text, a counts file or a .smoothlab model made from one."
            )

    def _numbers(self, name: str) -> Array:
        self.require_counts()
        return self.arrays[name]

    @cached_property
    def count(self) -> Ints:
        return self._numbers("count")

    @cached_property
    def continuation(self) -> Ints:
        return self._numbers("continuation")

    @cached_property
    def total(self) -> Ints:
        return self._numbers("total" if "total" in self.arrays else "count")

    @property
    def tokens(self) -> int:
        """N: the number of predicted tokens."""
        return int(self.total[ROOT])

    @cached_property
    def text(self) -> Text:
        """The training text as it was counted, with <unk> put in."""
        if self.source is None:
            raise SettingError("This needs the training text, and a table has none. Open the text.")
        return self.source.within(self.vocabulary)

    def frequencies(self, order: int, continuation: bool = False) -> Frequencies:
        return self.remember(
            ("frequencies", order, continuation),
            lambda: Frequencies.of(
                (self.continuation if continuation else self.count)[self.span(order)]
            ),
        )

    def history_totals(self, order: int) -> Frequencies:
        """How many of the histories that have a successor at this order have each c(h)."""

        def compute() -> Frequencies:
            span = self.history_span(order)
            widths = np.diff(self.first_child[span.start : span.stop + 1])
            return Frequencies.of(self.total[span] * (widths > 0))

        return self.remember(("history totals", order), compute)

    def outcomes(self, closed: bool) -> Flags:
        """Which ids can be predicted."""

        def compute() -> Flags:
            possible = np.arange(len(self.vocabulary)) >= END
            possible[END] = self.has_end
            possible[UNKNOWN] = not closed or (self.has_counts and self.count[UNKNOWN] > 0)
            return possible

        return self.remember(("outcomes", closed), compute)

    def word_classes(self, continuation: bool = False) -> tuple[Ints, Ints]:
        """Words grouped by their count: one word of each class, and each id's class."""

        def compute() -> tuple[Ints, Ints]:
            counts = (self.continuation if continuation else self.count)[: len(self.vocabulary)]
            _, examples, classes = np.unique(counts, return_index=True, return_inverse=True)
            return examples, classes

        return self.remember(("word classes", continuation), compute)
