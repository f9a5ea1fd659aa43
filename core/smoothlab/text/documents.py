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
from smoothlab.text.vocabulary import END

# The arrays with an entry for each document: its first line, its file, the line of that file at
# which it starts (0 if it is the whole file), and whether it came as a list of tokens.
COLUMNS = ("document_line", "document_file", "document_row", "document_as_given")
_RECENT_LINES = 64
_BYTES_PER_CHARACTER = 4  # At most, in UTF-8.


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


class Excerpt(NamedTuple):
    """Some tokens in their surrounding text, line breaks and all."""

    document: Document
    line: int  # On which `text` starts, as in a `Place`.
    before: str
    text: str
    after: str


class Documents(Sequence[Document]):
    """Lines are numbered from 0 through the whole corpus.

    Besides `COLUMNS`, the arrays are `written`, the lines in UTF-8; and `line_ends`, the position
    after each line's last token.
    """

    ARRAYS = ("written", "line_ends", *COLUMNS)

    def __init__(self, text: Text, tokeniser: Tokeniser, files: list[str], arrays: Arrays) -> None:
        self.text, self.tokeniser, self.files, self.arrays = text, tokeniser, files, arrays
        self._recent: dict[int, tuple[str, list[tuple[int, int]]]] = {}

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

    @cached_property
    def highest_line(self) -> int:
        """The highest number that a line of any file has."""
        return int(max(np.diff(self._first_lines).max(), self.arrays["document_row"].max()))

    def first_position(self, line: int) -> int:
        return int(self.arrays["line_ends"][line - 1]) if line else 1

    def written(self, first: int, stop: int) -> str:
        """These lines, each with its newline."""
        data = self.arrays["written"][self._line_starts[first] : self._line_starts[stop]]
        return str(data.data, "utf-8", "surrogatepass")

    def locate(self, position: int) -> Place:
        """Where the token at this position of the corpus's text is written."""
        line = self._line_of(position)
        document, (written, spans) = self[self._document_of(line)], self._cut(line)
        in_file = document.row or line - document._span.start + 1
        return Place(document, in_file, written, *spans[position - self.first_position(line)])

    def excerpt(self, positions: range, reach: int, running: bool = False) -> Excerpt:
        """These tokens as written, with up to `reach` characters of their document on each side.

        `running` text stops at a line that ends with its sentence: the next may be unrelated.
        """
        ends = positions.start, max(positions.start, positions.stop - 1)
        (first, last), (top, bottom) = map(self.locate, ends), map(self._line_of, ends)
        end = last.end if positions else first.start
        if top == bottom:
            text = first.text[first.start : end]
        else:
            text = f"{first.text[first.start :]}\n{self.written(top + 1, bottom)}{last.text[:end]}"
        starts, most = self._line_starts, _BYTES_PER_CHARACTER * reach
        opening, closing = first.document._span.start, last.document._span.stop
        if running:
            opening, closing = self._running(top, -1, reach), self._running(bottom, 1, reach) + 1
        opening, closing = starts[opening], starts[closing] - 1
        above = self._decoded(max(opening, starts[top] - most), starts[top])
        below = self._decoded(starts[bottom + 1] - 1, min(closing, starts[bottom + 1] + most))
        before = above + first.text[max(0, first.start - reach) : first.start]
        after = last.text[end : end + reach] + below
        before, after = before[max(0, len(before) - reach) :], after[:reach]
        return Excerpt(first.document, first.line, before, text, after)

    def _running(self, line: int, step: int, most: int) -> int:
        """The furthest line, in one direction, that sentences run on to without a pause."""
        ends, tokens = self.arrays["line_ends"], self.text.tokens
        for _ in range(most):
            if (upper := min(line, line + step)) < 0 or tokens[ends[upper] - 1] == END:
                break
            line += step
        return line

    def _decoded(self, start: int, stop: int) -> str:
        """Without any character that either end cuts through."""
        return str(self.arrays["written"][start:stop].data, "utf-8", "ignore")

    def _line_of(self, position: int) -> int:
        ends = self.arrays["line_ends"]
        return int(ends.searchsorted(ends.dtype.type(position), side="right"))

    def _document_of(self, line: int) -> int:
        return int(self._first_lines.searchsorted(line, side="right")) - 1

    def _cut(self, line: int) -> tuple[str, list[tuple[int, int]]]:
        """A line, and where its tokens are. It is kept a while, as it may be a whole book."""
        if (found := self._recent.get(line)) is None:
            written, words = self.written(line, line + 1)[:-1], self.text.vocabulary.words
            ids = self.text.tokens[self.first_position(line) : self.first_position(line + 1)]
            as_given = self.arrays["document_as_given"][self._document_of(line)]
            tokeniser = AS_GIVEN if as_given else self.tokeniser
            if len(self._recent) >= _RECENT_LINES:
                self._recent.clear()
            spans = tokeniser.spans(written, [words[word] for word in ids.tolist()])
            found = self._recent[line] = written, spans
        return found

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
