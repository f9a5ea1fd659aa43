"""`P(word | history)`: one probability, asked for as a textbook writes it."""

import re
from typing import NamedTuple

import numpy as np

from smoothlab.errors import InputError
from smoothlab.support.arrays import Ints
from smoothlab.text.reader import Reader
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.vocabulary import ROOT

# The closing bracket may be still to come. `P(x) is small` is a sentence.
_WRITTEN = re.compile(r"\s*[PpS]\((?:(.*)\)\s*[=?]?\s*|([^)]*))")
_SEPARATORS = (",", '"', "'")  # As in P(c | a, b), unless the corpus has them as tokens.


class Conditional(NamedTuple):
    """Tokens, to which no marker is added. Several words are scored by the chain rule."""

    words: list[str]
    history: list[str]

    @classmethod
    def parse(cls, text: object, reader: Reader) -> Conditional | None:
        """None for anything else, such as a sentence."""
        if not (isinstance(text, str) and (found := _WRITTEN.fullmatch(text))):
            return None
        after, _, before = (found[1] or found[2] or "").partition("|")
        words, history = (_tokens(part, reader) for part in (after, before))
        if not history and words[:1] == ["<s>"] and words[1:]:
            words, history = words[1:], words[:1]
        while history[:2] == ["<s>", "<s>"]:  # Books pad with n - 1 markers, which say no more.
            history = history[1:]
        return cls(words, history)

    def written(self, tokeniser: Tokeniser) -> str:
        given = f" | {tokeniser.join(self.history)}" if self.history else ""
        return f"P({tokeniser.join(self.words)}{given})"

    def stream(self, reader: Reader, scores_end: bool) -> Ints:
        """The ids to score, with the words last. Without <s>, it is a fragment."""
        tokens = self.history + self.words
        opens = self.history[:1] == ["<s>"]
        if not self.words:
            raise InputError("Name the word to predict, as in P(word | history).")
        if "<s>" in tokens[opens:]:
            raise InputError("<s> is never predicted. It can only open a history: P(word | <s>).")
        if "</s>" in tokens[:-1]:
            raise InputError("Nothing follows </s>. For a sentence's first word: P(word | <s>).")
        if tokens[-1] == "</s>" and not scores_end:
            raise InputError("This model has no end marker. For one, use --markers both.")
        ids = list(reader.identify(tokens[opens:]))
        return np.array(ids if opens else [ROOT, *ids], np.int32)


def _tokens(text: str, reader: Reader) -> list[str]:
    tokens = reader.tokeniser.split(text.strip())
    known = reader.vocabulary.ids
    return [token for token in tokens if token not in _SEPARATORS or token in known] or tokens
