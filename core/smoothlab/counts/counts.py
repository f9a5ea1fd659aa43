"""The counts that every method shares."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from smoothlab.counts.soundness import trie_lengths
from smoothlab.counts.trie import Trie
from smoothlab.errors import SettingError
from smoothlab.support.arrays import Array, Arrays, Ints
from smoothlab.support.caching import remembered
from smoothlab.support.threads import in_threads
from smoothlab.text.stream import Text
from smoothlab.text.vocabulary import ROOT, Vocabulary

_DENSE_COUNTS = 4096


class Frequencies(NamedTuple):
    """Counts of counts: `n[i]` different n-grams were each seen `r[i]` times."""

    r: Ints
    n: Ints

    @classmethod
    def of(cls, counts: Ints) -> Frequencies:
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


class Counts(Trie):
    """A trie with numbers on its nodes.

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
        super().__init__(vocabulary, markers, starts, arrays)
        self.source = source
        self.partial = partial
        self.extras: dict[str, Array] = {}  # Methods' own arrays, once built or checked.
        self.known_frequencies: dict[tuple[int, bool], Frequencies] = {}

    @staticmethod
    def packed_names(prefix: str) -> list[str]:
        parts = ("starts", "first_child", "suffix", "count", "continuation", "total")
        return [f"{prefix}.{part}" for part in parts]

    def packed(self, prefix: str) -> dict[str, Array]:
        """These counts as a method's own arrays."""
        held = {"total": self.total, **self.arrays}
        arrays = {name: held[name][:length] for name, length in trie_lengths(self.starts).items()}
        arrays["starts"] = np.array(self.starts, np.int64)
        return {f"{prefix}.{name}": array for name, array in arrays.items()}

    @classmethod
    def unpacked(cls, prefix: str, arrays: Arrays, vocabulary: Vocabulary, markers: str) -> Self:
        own = {name.rpartition(".")[2]: arrays[name] for name in cls.packed_names(prefix)}
        return cls(vocabulary, markers, own.pop("starts").tolist(), own)

    @cached_property
    def count(self) -> Ints:
        return self.arrays["count"]

    @cached_property
    def continuation(self) -> Ints:
        return self.arrays["continuation"]

    @cached_property
    def total(self) -> Ints:
        return self.arrays["total" if "total" in self.arrays else "count"]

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
        if (key := (order, continuation)) not in self.known_frequencies:
            counts = self.continuation if continuation else self.count
            self.known_frequencies[key] = Frequencies.of(counts[self.span(order)])
        return self.known_frequencies[key]

    @remembered
    def history_totals(self, order: int) -> Frequencies:
        """How many of the histories that have a successor at this order have each c(h)."""
        span = self.history_span(order)
        return Frequencies.of(self.total[span] * (self.widths(span) > 0))

    @remembered
    def words_by_count(self, continuation: bool) -> tuple[Ints, Ints]:
        """One word with each count, and the place among those of each id's count."""
        counts = (self.continuation if continuation else self.count)[: len(self.vocabulary)]
        places = Frequencies.of(counts).rank(counts)
        examples = np.full(places.max() + 1, len(counts))
        np.minimum.at(examples, places, np.arange(len(counts)))
        return examples, places
