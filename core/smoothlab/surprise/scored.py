"""Each token's surprise in a written text, and its most surprising words."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from smoothlab.errors import check_top
from smoothlab.explanation import TokenExplanation
from smoothlab.model.model import Model
from smoothlab.model.score import bits_of, is_unknown
from smoothlab.search.spellings import spellings
from smoothlab.support.arrays import Array, Flags, Floats, Ints
from smoothlab.support.caching import remembered
from smoothlab.support.lazy import Lazy
from smoothlab.support.progress import report
from smoothlab.surprise.written import WrittenText
from smoothlab.text.inputs import Sentences
from smoothlab.text.reader import Reader
from smoothlab.text.vocabulary import END, FIRST_WORD

_BLOCK = 1 << 18  # Tokens that are scored at a time.
_DIGITS = 10  # Of bits, so that the formula and the table agree on a tie.
_MOST_CONTEXT = 200  # Tokens of its sentence that a word is explained with.


class Surprise(NamedTuple):
    word: str  # As it is written.
    bits: float
    unknown: bool
    times: int  # That the text has this word.
    file: str
    line: int
    left: str
    right: str
    position: int


@remembered
def _ids_for(written: WrittenText, reader: Reader) -> Ints:
    words = written.text.vocabulary.words
    return np.fromiter(reader.identify(words), np.int32, len(words))


class ScoredText:
    """Only what is asked for is scored, and always in its true context."""

    def __init__(self, model: Model, written: WrittenText) -> None:
        self.model, self.written = model, written
        self._ids, self.is_ranked = _ids_for(written, model.reader), False
        self._tokens, self._ends = written.text.tokens, written.text.boundaries

    def unknown(self, start: int, stop: int) -> Flags:
        return is_unknown(self._ids.take(self._tokens[start:stop]))

    def _sentence_start(self, position: int) -> int:
        start = int(self._ends[self._ends.searchsorted(position) - 1]) + 1
        return max(start, position - _MOST_CONTEXT)

    def context_start(self, position: int) -> int:
        """The first token that bears on this one."""
        if not self.model.predictor.remembers:
            return self._sentence_start(position)
        starts = self.written.document_starts
        return int(starts[starts.searchsorted(position, side="right") - 1])

    def bits(self, start: int, stop: int, by_formula: bool = True) -> Floats:
        """Of the tokens at these positions. The formula fills no table, so suits a few."""
        first, starts = self.context_start(start), self.written.document_starts
        ids, predictor = self._ids.take(self._tokens[first:stop]), self.model.predictor
        documents = starts[(first < starts) & (starts < stop)] - first
        if by_formula:
            log10, _ = predictor.by_formula(predictor.query(ids, documents, start - first))
        else:
            log10, _ = predictor.score(np.append(ids, np.int32(END)), documents, start - first)
        return bits_of(log10[start - first : stop - first])

    def explain(self, position: int) -> TokenExplanation:
        model, start = copy(self.model), self._sentence_start(position)
        # As `after` would, but without spelling out a whole book and looking it up again.
        before = self._ids.take(self._tokens[self.context_start(position) : start])
        model.memory = tuple(before.tolist())
        return model.explain(self.written.tokens(slice(start, position + 1)))[position - start]

    def sentence_to(self, position: int) -> str:
        """The sentence as far as this token, spelled from its tokens."""
        span = slice(self._sentence_start(position), position + 1)
        return self.model.tokeniser.join(self.written.tokens(span))

    @cached_property
    def _peaks(self) -> tuple[Floats, Ints, Ints]:
        """For each word of the text: its most bits, where it first has them, and its count."""
        tokens, size = self._tokens, len(self._ids)
        most, places, times = np.full(size, -np.inf), np.zeros(size, int), np.zeros(size, int)
        for start in range(1, len(tokens), _BLOCK):
            report("Scoring the text", start / len(tokens))
            words = tokens[start : start + _BLOCK]
            bits = self.bits(start, start + len(words), by_formula=False).round(_DIGITS)
            before = most.copy()
            np.maximum.at(most, words, bits)
            peaks = np.flatnonzero((bits == most.take(words)) & (bits > before.take(words)))
            raised, firsts = np.unique(words.take(peaks), return_index=True)
            places[raised] = start + peaks.take(firsts)
            times += np.bincount(words, minlength=size)
        self.is_ranked = True
        return most, places, times

    @remembered
    def surprises(self, known: bool) -> Sequence[Surprise]:
        """Each word once, where it has most bits, and the most first. Punctuation is left out."""
        (most, places, times), unknown = self._peaks, is_unknown(self._ids)
        left_out = spellings(self.written.text.vocabulary).is_punctuation | (unknown & known)
        wanted = FIRST_WORD + np.flatnonzero(~left_out[FIRST_WORD:])
        ranked = wanted.take(np.lexsort((places.take(wanted), -most.take(wanted))))
        columns: list[Array] = [each.take(ranked) for each in (places, most, unknown, times)]
        return Lazy(len(ranked), lambda at: self._surprise(*(each.item(at) for each in columns)))

    def _surprise(self, position: int, bits: float, unknown: bool, times: int) -> Surprise:
        text, file, line, words = self.written.passage(self.written.passage_at(position))
        _, start, end = next(word for word in words if word.position == position)
        left, right = text[:start].lstrip(), text[end:].rstrip()
        return Surprise(text[start:end], bits, unknown, times, file, line, left, right, position)


def surprises(
    model: Model, text: Sentences | None = None, top: int | None = 20, known: bool = False
) -> list[Surprise]:
    """The most surprising words of a text, or of the model's own. `known` leaves out <unk>s."""
    check_top(top)
    corpus = model.corpus if text is None else model.corpus.read_alike(text)
    return list(islice(ScoredText(model, WrittenText(corpus)).surprises(known), top))
