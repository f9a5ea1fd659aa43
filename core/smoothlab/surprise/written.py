"""A text as it is written, in passages, with the place of each token."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from smoothlab.corpus import Corpus
from smoothlab.support.arrays import Ints
from smoothlab.support.progress import report
from smoothlab.text.tokeniser import SPACE
from smoothlab.text.vocabulary import END

_LONG = 4000  # A longer line is held in passages, so that showing a part of it is quick.
_PASSAGE = re.compile(rf".{{{_LONG // 2}}}.*?(?:[ \t]+|。)|.+")
_BETWEEN_SPACES = re.compile(rf".{{{_LONG // 2}}}.*?[ \t]+|.+")  # Where a token may hold a 。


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
            by_spaces = self._documents.tokeniser_of(line).kind == "whitespace"
            pattern = _BETWEEN_SPACES if by_spaces else _PASSAGE
            self._cut[line] = pattern.findall(self._documents.written(line, line + 1))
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
        first = int(self._lines.searchsorted(line))
        stop = self._ends[first]
        positions = self._written_positions(self._documents.first_position(line), stop)
        before = self._words_before_cuts(line, positions)
        ends = np.append(positions, stop).take(before, mode="clip")
        self._ends[first : first + len(ends)] = ends

    def _words_before_cuts(self, line: int, positions: Ints) -> Ints:
        texts, tokeniser = self._cut[line], self._documents.tokeniser_of(line)
        if tokeniser.splitter:  # It may find other tokens in a part than in the whole.
            spans = tokeniser.spans("".join(texts), self.tokens(positions))
            cuts = np.cumsum(list(map(len, texts[:-1])))
            return np.searchsorted([start for start, _ in spans], cuts)
        unwritten, words = {"<s>", "</s>", SPACE if tokeniser.spaced else ""}, []
        for text in texts[:-1]:
            report("Cutting long lines")
            words.append(sum(token not in unwritten for token in tokeniser.split(text)))
        return np.cumsum(words, dtype=np.intp)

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
