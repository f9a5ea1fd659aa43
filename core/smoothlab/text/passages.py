"""Text on its way to the tokeniser, in blocks that threads can take one each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from smoothlab.errors import SettingError, one_of
from smoothlab.text.reading import Source, documents, sentence_blocks
from smoothlab.text.sentences import (
    SENTENCE_MODES,
    choose_mode,
    has_long_lines,
    split_prose,
    whole_paragraphs,
)
from smoothlab.text.tokens import Tokeniser


class Passage(NamedTuple):
    text: str
    mode: str = "lines"
    wrapped: bool = False

    def lines(self) -> str:
        """One sentence a line."""
        return split_prose(self.text, self.wrapped) if self.mode == "prose" else self.text


def passages(blocks: Iterable[str], sentences: str, tokeniser: Tokeniser) -> Iterator[Passage]:
    """One document's blocks, each marked with how its sentences are found."""
    one_of("way to find sentences", sentences, SENTENCE_MODES)
    blocks = iter(blocks)
    first = next(blocks, "")
    if sentences == "auto" and tokeniser.kind != "whitespace":
        mode, wrapped = choose_mode(first)
    elif sentences == "prose":
        mode, wrapped = "prose", not has_long_lines(first)
    else:
        mode, wrapped = "lines", False
    blocks = chain([first], blocks)
    for block in whole_paragraphs(blocks) if wrapped else blocks:
        if block:
            yield Passage(block, mode, wrapped)


@dataclass(frozen=True, init=False)
class Files:
    """Text to be read from files, folders, `-` or built-in corpora, wherever sentences are taken.

    It is read in blocks, so its size doesn't matter.
    """

    sources: tuple[Source, ...]
    sentences: str
    encoding: str | None
    column: str | None

    def __init__(
        self,
        *sources: Source,
        sentences: str = "auto",
        encoding: str | None = None,
        column: str | None = None,
    ) -> None:
        if not sources:
            raise SettingError("No source was given. Name a file, a folder or a built-in corpus.")
        vars(self).update(sources=sources, sentences=sentences, encoding=encoding, column=column)

    @property
    def size(self) -> int:
        return sum(document.size for document in documents(self.sources))

    def passages(self, tokeniser: Tokeniser) -> Iterator[Passage]:
        for document in documents(self.sources):
            yield from passages(document.blocks(self.encoding), self.sentences, tokeniser)


Sentences = Files | Iterable[str | Sequence[str]]


def passages_of(sentences: Sentences, tokeniser: Tokeniser) -> Iterator[Passage]:
    if isinstance(sentences, Files):
        return sentences.passages(tokeniser)
    return map(Passage, sentence_blocks(sentences))
