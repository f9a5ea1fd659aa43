"""A text as it is written, with each token's surprise under a model."""

import re
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from smoothlab.corpus import Corpus
from smoothlab.errors import check_top
from smoothlab.explanation import TokenExplanation
from smoothlab.model.model import Model
from smoothlab.model.score import bits_of, is_unknown
from smoothlab.search.spellings import spellings
from smoothlab.support.arrays import Array, Flags, Floats, Ints
from smoothlab.support.caching import cached_property
from smoothlab.support.lazy import Lazy
from smoothlab.support.progress import report
from smoothlab.support.remembering import remembered
from smoothlab.text.inputs import Sentences
from smoothlab.text.reader import Reader
from smoothlab.text.tokeniser import SPACE
from smoothlab.text.vocabulary import END, FIRST_WORD

_LONG = 4000  # A longer line is held in passages, so that showing a part of it is quick.
_PASSAGE = re.compile(rf".{{{_LONG // 2}}}.*?(?:[ \t]+|。)|.+")
_BLOCK = 1 << 18  # Tokens that are scored at a time.
_DIGITS = 10  # Of bits, so that the formula and the table agree on a tie.
_MOST_CONTEXT = 200  # Tokens of its sentence that a word is explained with.


class Word(NamedTuple):
    position: int  # Among the text's tokens.
    start: int  # In its passage.
    end: int


class Passage(NamedTuple):
    """A line, or a part of a very long one. End markers and gaps are not among its words."""

    text: str
    file: str
    line: int  # Of the file, from 1. For a record, the line at which that starts.
    words: list[Word]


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


class WrittenText:
    """A corpus's lines, and the way between them and its tokens."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.text, self._documents = corpus, corpus.require_text(), corpus.documents
        self.document_starts, arrays = self._documents.starts, self._documents.arrays
        vocabulary, self.has_many_files = self.text.vocabulary, len(self._documents.files) > 1
        self._unwritten = [END, vocabulary.ids.get(SPACE, END) if corpus.tokeniser.spaced else END]
        sizes = np.diff(self._documents.line_starts)
        self._cut: dict[int, list[str]] = {}
        for line in np.flatnonzero(sizes > _LONG).tolist():
            report("Cutting long lines", line / len(sizes))
            self._cut[line] = _PASSAGE.findall(self._documents.written(line, line + 1))
        parts = np.ones(len(sizes), int)
        parts[list(self._cut)] = list(map(len, self._cut.values()))
        self._lines = np.repeat(np.arange(len(sizes)), parts)  # For each passage.
        self._ends = arrays["line_ends"].take(self._lines).astype(np.int64)
        for line in self._cut:
            self._end_passages(line)
        self.passage = lru_cache(maxsize=512)(self._passage)
        self.passage(0)

    def __len__(self) -> int:
        """How many passages it has."""
        return len(self._lines)

    def _written_positions(self, start: int, stop: int) -> Ints:
        return start + np.flatnonzero(~np.isin(self.text.tokens[start:stop], self._unwritten))

    def _end_passages(self, line: int) -> None:
        first, tokeniser = int(self._lines.searchsorted(line)), self._documents.tokeniser_of(line)
        unwritten, stop = {"<s>", "</s>", SPACE if tokeniser.spaced else ""}, self._ends[first]
        positions = self._written_positions(self._documents.first_position(line), stop)
        positions, before = np.append(positions, stop), 0
        for number, text in enumerate(self._cut[line][:-1], first):
            report("Cutting long lines")
            before += sum(token not in unwritten for token in tokeniser.split(text))
            self._ends[number] = positions.take(before, mode="clip")

    def _passage(self, number: int) -> Passage:
        line = int(self._lines[number])
        if line in self._cut:
            text = self._cut[line][number - int(self._lines.searchsorted(line))]
        else:
            text = self._documents.written(line, line + 1)[:-1]
        start = self._ends[number - 1] if number else 1
        positions = self._written_positions(start, self._ends[number])
        spans = self._documents.tokeniser_of(line).spans(text, self.tokens(positions))
        words = [Word(at, *span) for at, span in zip(positions.tolist(), spans, strict=True)]
        document, file_line = self._documents.named_line(line)
        return Passage(text, document.file, file_line, words)

    def tokens(self, positions: Ints | slice) -> list[str]:
        words = self.text.vocabulary.words
        return [words[word] for word in self.text.tokens[positions].tolist()]

    def passage_at(self, position: int) -> int:
        return int(self._ends.searchsorted(position, side="right"))

    def word_from(self, position: int, step: int = 1) -> int:
        """The first written token from here on, or back; failing that, the other way."""
        tokens = self.text.tokens
        position = max(1, min(position, len(tokens) - 1))
        for way in (step, -step):
            for at in range(position, len(tokens) if way > 0 else 0, way):
                if tokens[at] not in self._unwritten:
                    return at
        return position

    def line_start(self, line: int, near: int) -> int:
        """The first word from this line of the file that the token at `near` is in."""
        arrays, firsts = self._documents.arrays, self._documents.first_lines
        number = self._documents.document_of(int(self._lines[self.passage_at(near)]))
        if self._documents[number].row:
            records = np.flatnonzero(arrays["document_file"] == arrays["document_file"][number])
            after = arrays["document_row"].take(records).searchsorted(line, side="right")
            found = firsts[records[max(0, int(after) - 1)]]
        else:
            found = min(firsts[number] + line, firsts[number + 1]) - 1
        return self.word_from(self._documents.first_position(int(found)))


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
