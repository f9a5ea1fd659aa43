"""Text on its way to the tokeniser, in blocks that threads can take one each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from smoothlab.errors import InputError, SettingError, one_of
from smoothlab.files.kinds import MODEL_KINDS, kind_of
from smoothlab.files.sources import (
    BLOCK_CHARACTERS,
    InputFile,
    Source,
    input_files,
    sentence_blocks,
)
from smoothlab.text.prose import Prose
from smoothlab.text.sentences import SAMPLE_CHARACTERS, SENTENCE_MODES, find_prose, whole_sentences
from smoothlab.text.tokeniser import Tokeniser

_WORTH_ESTIMATING = 5_000_000
_ESTIMATE_FROM = 10_000


class Passage(NamedTuple):
    text: str
    prose: Prose | None = None  # None if it has one sentence a line already.

    @property
    def mode(self) -> str:
        return "lines" if self.prose is None else "prose"

    def lines(self) -> str:
        """One sentence a line."""
        return self.text if self.prose is None else self.prose.split(self.text)


def passages(
    blocks: Iterable[str], sentences: str, tokeniser: Tokeniser, may_be_wrapped: bool = True
) -> Iterator[Passage]:
    """One document's blocks, each marked with how its sentences are found."""
    one_of("way to find sentences", sentences, SENTENCE_MODES)
    blocks = iter(blocks)
    prose = None
    if sentences == "prose" or (sentences == "auto" and tokeniser.kind != "whitespace"):
        first = ""
        while len(first) < SAMPLE_CHARACTERS and (block := next(blocks, "")):
            first += block
        prose = find_prose(first, sentences == "prose", may_be_wrapped)
        blocks = chain([first], blocks)
    for block in whole_sentences(blocks, prose) if prose and prose.width else blocks:
        if block:
            yield Passage(block, prose)


def _gathered(small: Iterable[Passage]) -> Iterator[Passage]:
    """Neighbours of one layout joined into blocks, since each passage has a cost of its own."""
    for prose, alike in groupby(small, lambda passage: passage.prose):
        between, texts, size = "\n" if prose and prose.width else "", [], 0
        for passage in alike:
            texts.append(passage.text)
            if (size := size + len(passage.text)) > BLOCK_CHARACTERS // 2:
                yield Passage(between.join(texts), prose)
                texts, size = [], 0
        if texts:
            yield Passage(between.join(texts), prose)


class Files:
    """Text to be read from files, folders, `-` or built-in corpora, wherever sentences are taken.

    It is read in blocks, so its size doesn't matter.
    """

    def __init__(
        self,
        *sources: Source | InputFile,
        sentences: str = "auto",
        encoding: str | None = None,
        column: str | None = None,
    ) -> None:
        if not sources:
            raise SettingError("No source was given. Name a file, a folder or a built-in corpus.")
        self.sources, self.encoding = sources, encoding
        self.column = None if column is None else str(column)
        self.sentences = one_of("way to find sentences", sentences, SENTENCE_MODES)
        self.documents = input_files(sources)
        self._kinds: dict[InputFile, str] = {}

    def __repr__(self) -> str:
        return f"<Files {self.name}>"

    @property
    def name(self) -> str:
        names = [
            str(source) if isinstance(source, InputFile) else Path(source).name or str(source)
            for source in self.sources
        ]
        names[3:] = [f"and {len(names) - 3} more"] if len(names) > 4 else names[3:]
        return ", ".join("standard input" if name == "-" else name for name in names)

    @property
    def size(self) -> int:
        return sum(document.size for document in self.documents)

    @property
    def paths(self) -> tuple[Source, ...]:
        """Where the documents are, whatever the working folder. Standard input may be a file."""
        return tuple(d.path or d.name for d in self.documents if d.path or d.is_pipe)

    def expected_tokens(self, tokeniser: Tokeniser) -> int:
        """A guess from the size and the first lines; 0 if the size is unknown or small."""
        if self.size < _WORTH_ESTIMATING:
            return 0
        largest = max(self.documents, key=lambda document: document.size)
        if self._text_kind(largest) != "text":
            return 0
        sample = largest.sample(self.encoding)
        share = min(1, _ESTIMATE_FROM / max(1, len(sample)))
        tokens = len(tokeniser.split(sample[:_ESTIMATE_FROM]))
        return int(self.size * tokens / share / len(largest.head))

    def kind(self, document: InputFile) -> str:
        """What a document holds. An option that says how to read it outranks a guess."""
        if document not in self._kinds:
            self._kinds[document] = self._find_kind(document)
        return self._kinds[document]

    def _find_kind(self, document: InputFile) -> str:
        kind = kind_of(document, self.encoding, self.sentences == "auto" or self.column is not None)
        if self.column is None or kind not in ("text", "counts") or document.is_built_in:
            return kind
        from smoothlab.files.tables import has_column

        # One --column serves a model's source and its test text, and only one may be a table.
        is_table = document.is_pipe or has_column(document, self.column, self.encoding)
        return "table" if is_table and document.suffix != ".counts" else kind

    def passages(self, tokeniser: Tokeniser) -> Iterator[Passage]:
        found = self._passages(tokeniser)
        return _gathered(found) if len(self.documents) > 1 else found

    def _passages(self, tokeniser: Tokeniser) -> Iterator[Passage]:
        # All are looked at first, so that the last one can't waste a long read.
        kinds = [self._text_kind(document) for document in self.documents]
        for document, kind in zip(self.documents, kinds, strict=True):
            if self.column is None or kind == "text":
                yield from passages(document.blocks(self.encoding), self.sentences, tokeniser)
                continue
            from smoothlab.files.tables import read_texts

            cells = read_texts(document, self.column, self.encoding)
            yield from passages(cells, self.sentences, tokeniser, may_be_wrapped=False)

    def _text_kind(self, document: InputFile) -> str:
        if (kind := self.kind(document)) in MODEL_KINDS:
            is_guess = kind == "counts" and document.suffix != ".counts"
            raise InputError(
                f"{document} is {MODEL_KINDS[kind]}, not text. "
                "Give it by itself as the source of the model, and text here."
                + " If it only looks like one, give --sentences lines."
                * is_guess
            )
        if kind == "table" and self.column is None:
            from smoothlab.files.tables import column_needed

            raise column_needed(document, self.encoding)
        return kind


Sentences = Files | Iterable[str | Sequence[str]]


def passages_of(sentences: Sentences, tokeniser: Tokeniser) -> Iterator[Passage]:
    if isinstance(sentences, Files):
        return sentences.passages(tokeniser)
    return map(Passage, sentence_blocks(sentences))
