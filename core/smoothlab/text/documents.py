"""A corpus's documents as they were written, and the way from a token back to them.

Nothing is kept for a token: each line knows where its tokens end, and is cut again when asked.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from smoothlab.files.sources import BLOCK_CHARACTERS
from smoothlab.support.arrays import Array, Arrays, Ints, blocks
from smoothlab.support.caching import cached_property
from smoothlab.text.blocks import Block, file_blocks, gathered, record_blocks
from smoothlab.text.stream import Text
from smoothlab.text.tokeniser import AS_GIVEN, Tokeniser

# The arrays with an entry for each document: its first line, its file, the line of that file at
# which it starts (0 if it is the whole file), and whether it came as a list of tokens.
COLUMNS = ("document_line", "document_file", "document_row", "document_as_given")


@dataclass(frozen=True)
class Document:
    """A file, a record of a table, or one string that was given to the library."""

    file: str  # Empty for a string.
    row: int  # The line of the file at which a record starts, or a string's number; else 0.
    positions: range  # Of its tokens, in the corpus's text.
    _span: range = field(repr=False)
    _of: "Documents" = field(repr=False)

    @property
    def name(self) -> str:
        return f"{self.file or 'text'}:{self.row}" if self.row else self.file

    @property
    def text(self) -> str:
        return self._of.written(self._span.start, self._span.stop).removesuffix("\n")

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")


class Place(NamedTuple):
    """Where a token is written. An end marker has no width."""

    document: Document
    line: int  # Of the file, from 1. For a record, the line at which that starts.
    text: str  # The line.
    start: int
    end: int


class Documents(Sequence[Document]):
    """Lines are numbered from 0 through the whole corpus.

    Besides `COLUMNS`, the arrays are `written`, the lines in UTF-8; and `line_ends`, the position
    after each line's last token.
    """

    ARRAYS = ("written", "line_ends", *COLUMNS)

    def __init__(self, text: Text, tokeniser: Tokeniser, files: list[str], arrays: Arrays) -> None:
        self.text, self.tokeniser, self.files, self.arrays = text, tokeniser, files, arrays

    @classmethod
    def of_tokens(cls, name: str, text: Text, tokeniser: Tokeniser) -> "Documents":
        """For a text whose spelling is lost: one document, with a sentence on each line."""
        gap = "" if tokeniser.spaced else " "
        spelled = np.array([tokeniser.join([word]) for word in text.vocabulary.words], object)
        words, ends = spelled.take(text.tokens).tolist(), text.boundaries.tolist()
        lines = "".join(gap.join(words[a + 1 : b]) + "\n" for a, b in pairwise(ends))
        collector = Collector()
        collector.add(Block(lines, tokeniser, [name]), text.boundaries[1:] + 1)
        return collector.finish(text, tokeniser)

    def __len__(self) -> int:
        return len(self.arrays["document_line"])

    def __getitem__(self, number: int) -> Document:  # type: ignore[override]
        number = range(len(self))[number]
        first, stop = self._first_lines[number : number + 2].tolist()
        return Document(
            self.files[self.arrays["document_file"][number]],
            int(self.arrays["document_row"][number]),
            range(self.first_position(first), self.first_position(stop)),
            range(first, stop),
            self,
        )

    @cached_property
    def _first_lines(self) -> Ints:
        return np.append(self.arrays["document_line"], len(self.arrays["line_ends"]))

    @cached_property
    def _line_starts(self) -> Ints:
        return np.append(0, np.flatnonzero(self.arrays["written"] == ord("\n")) + 1)

    @cached_property
    def starts(self) -> Ints:
        """The position of each document's first token."""
        return np.append(1, self.arrays["line_ends"]).take(self.arrays["document_line"])

    def first_position(self, line: int) -> int:
        return int(self.arrays["line_ends"][line - 1]) if line else 1

    def written(self, first: int, stop: int) -> str:
        """These lines, each with its newline."""
        data = self.arrays["written"][self._line_starts[first] : self._line_starts[stop]]
        return str(data.data, "utf-8", "surrogatepass")

    def locate(self, position: int) -> Place:
        """Where the token at this position of the corpus's text is written."""
        ends = self.arrays["line_ends"]
        line = int(ends.searchsorted(ends.dtype.type(position), side="right"))
        number = int(self._first_lines.searchsorted(line, side="right")) - 1
        document, written = self[number], self.written(line, line + 1)[:-1]
        ids = self.text.tokens[self.first_position(line) : position + 1].tolist()
        tokeniser = AS_GIVEN if self.arrays["document_as_given"][number] else self.tokeniser
        span = tokeniser.spans(written, [self.text.vocabulary.words[word] for word in ids])[-1]
        in_file = document.row or line - int(self._first_lines[number]) + 1
        return Place(document, in_file, written, *span)

    def blocks(self, tokeniser: Tokeniser) -> Iterator[Block]:
        """The same documents, to be read by another tokeniser."""
        return gathered(self._blocks(tokeniser))

    def _blocks(self, tokeniser: Tokeniser) -> Iterator[Block]:
        columns = [self.arrays[name].tolist() for name in COLUMNS[1:]]
        entries = zip(pairwise(self._first_lines.tolist()), *columns, strict=True)
        runs = groupby(entries, lambda entry: (entry[1], entry[2] > 0, entry[3]))
        for (file, are_records, as_given), run in runs:
            name, (spans, _, rows, _) = self.files[file], zip(*run, strict=True)
            if are_records:
                texts = [self.written(*span)[:-1] for span in spans]
                yield from record_blocks(name, texts, rows, AS_GIVEN if as_given else tokeniser)
                continue
            for first, stop in spans:
                parts = blocks(self._line_starts[first : stop + 1], BLOCK_CHARACTERS)
                pieces = (self.written(first + a, first + b) for a, b in parts)
                yield from file_blocks(name, pieces, tokeniser)

    def followed_by(self, other: "Documents", both: Text) -> "Documents":
        shifts = {
            "line_ends": len(self.text.tokens) - 1,
            "document_line": len(self.arrays["line_ends"]),
            "document_file": len(self.files),
        }
        arrays = {
            name: np.concatenate([self.arrays[name], array + shifts.get(name, 0)])
            for name, array in other.arrays.items()
        }
        return Documents(both, self.tokeniser, self.files + other.files, arrays)


class Collector:
    """Takes blocks as they are read."""

    def __init__(self) -> None:
        self._written, self._lines = bytearray(), 0
        self._files: dict[str, int] = {}
        self._parts: dict[str, list[Array]] = {name: [] for name in ("line_ends", *COLUMNS)}

    def add(self, block: Block, line_ends: Ints) -> None:
        self._written += block.text.encode(errors="surrogatepass")
        self._parts["line_ends"].append(line_ends.astype(np.int32))
        if not block.continues:
            files = [self._files.setdefault(name, len(self._files)) for name in block.files]
            values = block.starts + self._lines, files, block.rows or 0, block.tokeniser is AS_GIVEN
            for name, column in zip(COLUMNS, values, strict=True):
                self._parts[name].append(np.full(len(block.starts), column, np.int32))
        self._lines += len(line_ends)

    def finish(self, text: Text, tokeniser: Tokeniser) -> Documents:
        arrays = {name: np.concatenate(parts) for name, parts in self._parts.items()}
        arrays["written"] = np.frombuffer(self._written, np.uint8)
        return Documents(text, tokeniser, list(self._files), arrays)
