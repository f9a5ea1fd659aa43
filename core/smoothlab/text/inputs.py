"""`Files`: text on disk, wherever sentences are taken."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from smoothlab.errors import InputError, SettingError, one_of
from smoothlab.files.kinds import MODEL_KINDS, kind_of
from smoothlab.files.sources import InputFile, Source, input_files
from smoothlab.files.tables import Records, read_records
from smoothlab.text.blocks import Block, Record, file_blocks, gathered, python_blocks, record_blocks
from smoothlab.text.tokeniser import SENTENCE_MODES, Tokeniser

_WORTH_ESTIMATING = 5_000_000
_ESTIMATE_FROM = 10_000


class Files:
    """Text to be read from files, folders, `-` or built-in corpora, in blocks.

    Its sentences are found by the rule of the model that reads it, unless `sentences` names one.
    """

    def __init__(
        self,
        *sources: Source | InputFile,
        sentences: str | None = None,
        encoding: str | None = None,
        column: str | None = None,
        kind: str | None = None,
        on_note: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`on_note` is told, once each, of the choices that are made in reading."""
        if not sources:
            raise SettingError("No source was given. Name a file, a folder or a built-in corpus.")
        self.sources, self.encoding, self._kind = sources, encoding, kind
        self.column = None if column is None else str(column)
        self.sentences = sentences and one_of("way to find sentences", sentences, SENTENCE_MODES)
        self.files = input_files(sources)
        self._on_note, self._noted = on_note, {""}

    def __repr__(self) -> str:
        return f"<Files {self.name}>"

    @property
    def name(self) -> str:
        names = [
            str(source) if isinstance(source, InputFile) else Path(source).name or str(source)
            for source in self.sources
        ]
        if len(names) > 4:
            names[3:] = [f"and {len(names) - 3} more"]
        return ", ".join("standard input" if name == "-" else name for name in names)

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def is_live(self) -> bool:
        return any(file.is_live and file.is_pipe for file in self.files)

    @property
    def paths(self) -> tuple[Source, ...]:
        """Where the files are, whatever the working folder. Standard input may be a file."""
        return tuple(file.path or file.name for file in self.files if not file.is_built_in)

    @cached_property
    def kinds(self) -> list[str]:
        """All are looked at first, so that the last one can't waste a long read."""
        return [kind_of(file, self._kind, self.encoding, self.column) for file in self.files]

    def expected_tokens(self, tokeniser: Tokeniser) -> int:
        """An estimate from the size and the first lines; 0 if the size is unknown or small."""
        if self.size < _WORTH_ESTIMATING or set(self.kinds) != {"text"}:
            return 0
        largest = max(self.files, key=lambda file: file.size)
        sample = largest.sample(self.encoding)
        share = min(1, _ESTIMATE_FROM / max(1, len(sample)))
        tokens = len(tokeniser.split(sample[:_ESTIMATE_FROM]))
        return int(self.size * tokens / share / len(largest.head))

    def blocks(self, tokeniser: Tokeniser, whole: bool = False) -> Iterator[Block]:
        """With `whole`, no document is cut between blocks."""
        for file, kind in zip(self.files, self.kinds, strict=True):
            if kind in MODEL_KINDS:
                raise InputError(
                    f"{file} is {MODEL_KINDS[kind]}, not text. "
                    "Give it by itself as the source of the model, and text here."
                )
        found = self._blocks(self.rule(tokeniser), whole)
        return gathered(found) if self.files[1:] and not self.is_live else found

    def one_by_one(self) -> Iterator[Files]:
        for file, kind in zip(self.files, self.kinds, strict=True):
            one = copy(self)
            one.sources, one.files, one.kinds = (file,), [file], [kind]
            yield one

    def held(self) -> Files:
        """The same, readable again even if it comes down a pipe."""
        for file in self.files:
            file.hold()
        return self

    def rule(self, tokeniser: Tokeniser) -> Tokeniser:
        return replace(tokeniser, sentences=self.sentences) if self.sentences else tokeniser

    def records(self, file: InputFile) -> Iterator[Records]:
        for records in read_records(file, str(self.column), self.encoding):
            self.note(records.note)
            yield records

    def _blocks(self, tokeniser: Tokeniser, whole: bool) -> Iterator[Block]:
        for file, kind in zip(self.files, self.kinds, strict=True):
            if kind == "table":
                for records in self.records(file):
                    yield from record_blocks(str(file), records.texts, records.lines, tokeniser)
                continue
            pieces = file.blocks(self.encoding)
            for block in file_blocks(str(file), ["".join(pieces)] if whole else pieces, tokeniser):
                if block.wrapped:
                    self.note(f"{self.name}: read as wrapped prose, whose sentences cross lines")
                yield block

    def note(self, note: str) -> None:
        if note not in self._noted:
            self._noted.add(note)
            self._on_note(note)


Sentences = Files | Iterable[Record]


def blocks_of(
    sentences: Sentences, tokeniser: Tokeniser, whole: bool = False, small: bool = False
) -> Iterator[Block]:
    """`small` blocks let a short list keep every core busy. They suit only a filled table."""
    if isinstance(sentences, Files):
        return sentences.blocks(tokeniser, whole)
    return python_blocks(sentences, tokeniser, small)
