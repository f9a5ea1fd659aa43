"""Typed and test text as the ids of a model's vocabulary."""

from collections.abc import Iterable
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Ints, offsets
from smoothlab.support.threads import in_threads
from smoothlab.text.blocks import Record, with_plain_line_ends
from smoothlab.text.encoder import Encoder, spare_markers
from smoothlab.text.inputs import Sentences, blocks_of
from smoothlab.text.sentences import marked
from smoothlab.text.splitters import text_of
from smoothlab.text.tokeniser import AS_GIVEN, Tokeniser
from smoothlab.text.vocabulary import ABSENT, END, FIRST_WORD, START, UNKNOWN, Vocabulary
from smoothlab.text.wrapping import soft_breaks, wrap_width


class Reader:
    def __init__(self, tokeniser: Tokeniser, vocabulary: Vocabulary, closed: bool) -> None:
        self.tokeniser, self.vocabulary = tokeniser, vocabulary
        self.unknown = ABSENT if closed else UNKNOWN
        self.encoder = Encoder(partial(vocabulary.find, unknown=self.unknown))

    def expect(self, characters: int) -> None:
        """Say that this much text is coming, so that a lot takes the fast way from the start."""
        self.encoder.expected = self.vocabulary.numbering.expected = characters

    def identify(self, tokens: list[str]) -> Iterable[int]:
        return map(self.vocabulary.ids.get, tokens, repeat(self.unknown))

    def documents(self, sentences: Sentences) -> tuple[Ints, Ints]:
        """All of the ids in one array, and the place at which each document starts."""
        parts = list(in_threads(self.encoder.encode, blocks_of(sentences, self.tokeniser)))
        places = offsets(np.array([len(part.ids) for part in parts], np.int64))
        starts = [part.document_starts + place for part, place in zip(parts, places, strict=False)]
        ids = np.concatenate([np.zeros(0, np.int32), *(part.ids for part in parts)])
        return ids, np.unique(np.concatenate([places[:1], *starts]))

    def stream(self, sentences: Sentences) -> Ints:
        return self.documents(sentences)[0]

    def tokeniser_of(self, record: Record) -> Tokeniser:
        return self.tokeniser if isinstance(record, str) else AS_GIVEN

    def sentence(self, record: Record) -> tuple[list[str], Ints]:
        """One document's tokens and their ids, with </s> last: what the encoder gives in bulk."""
        tokeniser = self.tokeniser_of(record)
        text = with_plain_line_ends(text_of(record, self.tokeniser.splitter))
        tokens = tokeniser.split(with_end_markers(text, tokeniser))
        listed = list(self.identify(tokens))
        tokens.append("</s>")
        if START not in listed and END not in listed:
            listed.append(END)
            return tokens, np.array(listed, np.int32)
        ids = np.array([*listed, END], np.int32)
        kept = np.delete(np.arange(len(ids)), spare_markers(ids)).tolist() or [-1]
        return ["</s>" if ids[at] == END else tokens[at] for at in kept], ids[kept]

    def spell(self, ids: Ints, text: str, tokeniser: Tokeniser) -> list[str]:
        """The tokens behind a text's ids. Only an unknown word needs the text cut again."""
        words, listed = self.vocabulary.words, ids.tolist()
        if UNKNOWN not in listed and ABSENT not in listed:
            return list(map(words.__getitem__, listed))
        cuts_matter = tokeniser.splitter or tokeniser.spaced
        tokens = tokeniser.split(with_end_markers(text, tokeniser) if cuts_matter else text)
        known = self.vocabulary.ids
        unknown = (token for token in tokens if known.get(token, UNKNOWN) == UNKNOWN)
        return [next(unknown, "<unk>") if id in (UNKNOWN, ABSENT) else words[id] for id in listed]

    def excerpt(self, ids: Ints) -> Excerpt:
        used = np.union1d(ids, np.arange(FIRST_WORD))
        words = map(self.vocabulary.words.__getitem__, used[FIRST_WORD:].tolist())
        return Excerpt(used, Vocabulary(words, self.vocabulary.spellings))


class Excerpt(NamedTuple):
    """Enough of a vocabulary to spell some ids."""

    ids: Ints
    vocabulary: Vocabulary

    def spell(self, ids: Ints, text: str, tokeniser: Tokeniser) -> list[str]:
        reader = Reader(tokeniser, self.vocabulary, closed=False)
        return reader.spell(self.ids.searchsorted(ids), text, tokeniser)

    def excerpt(self, ids: Ints) -> Excerpt:
        return self


def with_end_markers(text: str, tokeniser: Tokeniser) -> str:
    """A document on one line, with </s> between its sentences."""
    width = wrap_width(text, tokeniser) if "\n" in text else 0
    ended = marked(text, bool(width))[0] if tokeniser.finds_sentences else text
    if not width:
        return ended.replace("\n", " </s> ")
    breaks = np.where(soft_breaks(text.split("\n"), width), " ", " </s> ").tolist()
    return "".join(
        map(str.__add__, (line.strip(" \t") for line in ended.split("\n")), breaks, strict=True)
    )
