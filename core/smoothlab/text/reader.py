"""Typed and test text as the ids of a model's vocabulary."""

from collections.abc import Iterable
from itertools import repeat

import numpy as np

from smoothlab.errors import InputError
from smoothlab.support.arrays import Ints
from smoothlab.support.threads import in_threads
from smoothlab.text.encoding import Encoder, without_spare_markers
from smoothlab.text.inputs import Sentences, passages_of
from smoothlab.text.stream import blank_lines
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.vocabulary import ABSENT, END, LINE_END, START, UNKNOWN, Vocabulary


class Reader:
    def __init__(self, tokeniser: Tokeniser, vocabulary: Vocabulary, closed: bool) -> None:
        self.tokeniser, self.vocabulary = tokeniser, vocabulary
        self._unknown = ABSENT if closed else UNKNOWN
        self.encoder = Encoder(tokeniser, self.identify)

    def expect(self, characters: int) -> None:
        """Get ready for this much text, before threads each do the same."""
        self.encoder.numberings.expect(characters)
        self.vocabulary.ids  # noqa: B018

    def identify(self, tokens: list[str]) -> Iterable[int]:
        return map(self.vocabulary.ids.get, tokens, repeat(self._unknown))

    def stream(self, sentences: Sentences) -> Ints:
        """All of the sentences' ids in one array, without blank lines."""
        passages = passages_of(sentences, self.tokeniser)
        parts = in_threads(lambda passage: self.encoder.encode(passage.lines()).tokens, passages)
        ids = np.concatenate([np.zeros(0, np.int32), *parts])
        return ids[~blank_lines(ids)]

    def sentence(self, text: str) -> tuple[list[str], Ints]:
        """The tokens of one line and their ids, with </s> last: what the encoder gives in bulk."""
        if not isinstance(text, str):
            raise InputError(f"Expected one sentence as a string, but got a {type(text).__name__}.")
        tokens = self.tokeniser.split(text)
        listed = list(self.identify(tokens))
        tokens.append("</s>")
        if START not in listed and END not in listed:
            listed.append(END)
            return tokens, np.array(listed, np.int32)
        ids = np.array([*listed, LINE_END], np.int32)
        kept = np.flatnonzero(without_spare_markers(ids))
        ids[-1] = END
        return ["</s>" if ids[at] == END else tokens[at] for at in kept.tolist()], ids[kept]
