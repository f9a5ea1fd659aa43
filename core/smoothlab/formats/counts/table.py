"""Counts tables in and out: `words<TAB>count`, as SRILM writes them."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np

from smoothlab.corpus import Corpus
from smoothlab.counts.building import across_sentences, markers_named
from smoothlab.counts.counts import Counts
from smoothlab.errors import InputError, SettingError
from smoothlab.files.sources import InputFile
from smoothlab.formats.counts.lines import Fields, stated_in
from smoothlab.formats.counts.tally import Stated, converted, tally, to_state
from smoothlab.formats.ngram_writing import NO_NUMBERS, LineWriter
from smoothlab.support.arrays import Ints
from smoothlab.support.memory import require_memory
from smoothlab.text.stream import GrowingVocabulary
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.unknowns import restrict
from smoothlab.text.vocabulary import END, FIRST_WORD, START, UNKNOWN, Vocabulary

_MEMORY_PER_BYTE = 3


class CountsTable(Corpus):
    """A corpus that is known only by its counts. It has its own `order` and `markers`."""

    order: int
    markers: str
    _whole: Counts
    _first_seen: Ints

    @classmethod
    def holding(cls, name: str, tokeniser: Tokeniser, counts: Counts, first_seen: Ints) -> Self:
        table = cls.of(name, tokeniser, None)
        table.order, table.markers, table._whole = counts.order, counts.markers, counts
        table._first_seen = first_seen
        table.keep(counts, "open")
        return table

    def vocabulary(self, unk: str) -> Vocabulary:
        if unk not in self._vocabularies:
            own = self._whole.vocabulary
            frequencies = self._whole.count[: len(own)]
            self._vocabularies[unk] = restrict(
                own, unk, frequencies, self._first_seen, self.tokeniser
            )
        return self._vocabularies[unk]

    def _count(self, order: int, markers: str, unk: str) -> Counts:
        if order > self.order:
            raise SettingError(
                f"{self.name} has counts up to order {self.order}, not {order}. "
                f"Give --order {self.order} or less, or open the text."
            )
        return converted(self._whole, self.vocabulary(unk), markers, order)


def read_counts(
    documents: Sequence[InputFile], tokeniser: Tokeniser, encoding: str | None = None
) -> CountsTable:
    """Several tables add up. Their words are normalised as the tokeniser would, but never split."""
    growing = GrowingVocabulary()

    def identify(new: list[bytes]) -> list[int]:
        words = map(bytes.decode, new)
        return growing.identify([tokeniser.normalise(w).replace(" ", "") or w for w in words])

    name = ", ".join(Path(str(document)).name for document in documents)
    size = sum(document.size for document in documents)
    require_memory(_MEMORY_PER_BYTE * size, f"Reading {name}", "Leave out the highest order.")
    fields = Fields(identify, size)
    parts = [part for document in documents for part in stated_in(document, encoding, fields)]
    vocabulary, final = growing.finish()
    order = max((part.ngrams.shape[1] for part in parts), default=1)
    first_seen = _first_seen(parts, final)
    ends = [p.counts[p.ngrams[:, 0] == END] for p in parts if p.ngrams.shape[1] == 1]
    for part in parts:
        final.take(part.ngrams, out=part.ngrams)
    parts = _without_padding(parts)
    if not any((part.ngrams >= UNKNOWN).any() for part in parts):
        raise InputError(f"{name} has no counts of words. Give lines such as 'the cat<TAB>3'.")
    has_start = any((part.ngrams[:, 0] == START).any() for part in parts)
    has_end = any((part.ngrams[:, -1] == END).any() for part in parts)
    ends_left_out = not has_end and any(map(len, ends))  # The line `</s> 0` says so.
    markers = markers_named(has_start, has_end)
    drained = (parts.pop() for _ in range(len(parts)))
    counts = tally(vocabulary, markers, order, drained, partial=not ends_left_out)
    return CountsTable.holding(name, tokeniser, counts, first_seen)


def _first_seen(parts: Sequence[Stated], final: Ints) -> Ints:
    """Where each word first comes among the table's shortest n-grams."""
    shortest = min((part.ngrams.shape[1] for part in parts), default=1)
    words = [part.ngrams.ravel() for part in parts if part.ngrams.shape[1] == shortest]
    listed = final.take(np.concatenate([np.zeros(0, np.int32), *words]))
    first_seen = np.full(len(final), len(listed))
    np.minimum.at(first_seen, listed, np.arange(len(listed)))
    return first_seen


def _without_padding(parts: Sequence[Stated]) -> list[Stated]:
    """A sentence has one marker at each end, though some tools pad it with several."""
    kept, doubled = [], {START: 0, END: 0}
    for part in parts:
        ngrams = part.ngrams
        across = across_sentences(ngrams)
        kept.append(part.where(~across & (part.counts > 0)))
        if ngrams.shape[1] == 2 and across.any():
            for marker in doubled:
                doubled[marker] += part.counts[(ngrams == marker).all(axis=1)].sum()
    for marker in filter(doubled.get, doubled):  # Their counts then follow from the bigrams.
        kept = [p.where(p.ngrams[:, 0] != marker) if p.ngrams.shape[1] == 1 else p for p in kept]
    return kept


def write_counts(counts: Counts, order: int, file: BinaryIO) -> None:
    """Lines with a count of 0 keep what would be lost: unseen words, uncounted ends, the order."""
    count = to_state(counts, order)
    kept = np.ones(counts.starts[order + 1], np.bool_)
    kept[:FIRST_WORD] = counts.count[:FIRST_WORD] > 0
    kept[END] |= not counts.partial
    lines = LineWriter(counts, order, file)
    for length in range(1, order + 1):
        lines.write(length, kept, lambda nodes: (NO_NUMBERS, count[nodes].astype(np.float64)))
    if counts.starts[order] == counts.starts[order + 1]:
        file.write(b" ".join([b"<unk>"] * order) + b"\t0\n")
