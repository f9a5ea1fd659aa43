"""Counting phrases, and the longest parts of a text that a corpus has."""

import re
from functools import cached_property
from typing import NamedTuple

from smoothlab.search.suffix_array import SuffixArray
from smoothlab.text.stream import Text
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.vocabulary import ABSENT, FIRST_WORD, ROOT

# A wildcard, an alternative, an escape or a marker; but ? or < alone is a token like any other.
_has_signs = re.compile(r"[*|\\\n?<](?:(?<![?<])|(?<=\S.)|(?=\S))").search


class Match(NamedTuple):
    """A part of a text that the corpus has."""

    text: str  # As it is written there, from `start` to `end`.
    start: int
    end: int
    words: tuple[str, ...]
    count: int  # type: ignore[assignment]


class Phrases:
    def __init__(self, text: Text, tokeniser: Tokeniser) -> None:
        self._text, self._tokeniser, self._ids = text, tokeniser, text.vocabulary.ids

    @cached_property
    def _suffixes(self) -> SuffixArray:
        return SuffixArray(self._text)

    def count(self, phrase: str) -> int | None:
        """None if it is more than plain words."""
        if _has_signs(phrase) or self._tokeniser.splitter:
            return None
        try:  # Known words with spaces between them are spared the tokeniser, which takes longer.
            if not self._tokeniser.spaced:
                words = self._tokeniser.normalise(phrase).split(" ")
                return self._suffixes.count([*map(self._ids.__getitem__, words)])
        except KeyError:
            pass
        ids = [self._ids.get(token, ABSENT) for token in self._tokeniser.split(phrase)]
        if ABSENT in ids:
            return 0
        return self._suffixes.count(ids) if ids else None

    def longest_matches(self, text: str) -> list[Match]:
        tokens = self._tokeniser.split(text)
        spans = self._tokeniser.spans(text, tokens)
        # A marker is no word, so it parts the text as an unknown word does.
        ids = [known if (known := self._ids.get(t, 0)) >= FIRST_WORD else ROOT for t in tokens]
        matches = []
        for run, count in self._suffixes.longest_matches(ids):
            words = tuple(tokens[run.start : run.stop])
            start, end = spans[run[0]][0], spans[run[-1]][1]
            matches.append(Match(text[start:end], start, end, words, count))
        return matches
