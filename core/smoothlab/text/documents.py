"""A corpus's documents as they were written, and the way from a token back to them.

Nothing is kept for a token: each line knows where its tokens end, and is cut again when asked.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from smoothlab.files.sources import BLOCK_CHARACTERS
from smoothlab.support.arrays import Array, Arrays, Ints, blocks
from smoothlab.support.caching import remembered
from smoothlab.support.lazy import LazySequence
from smoothlab.support.progress import report
from smoothlab.text.blocks import Block, file_blocks, gathered, record_blocks
from smoothlab.text.stream import Text
from smoothlab.text.tokeniser import AS_GIVEN, SPACE, Tokeniser
from smoothlab.text.vocabulary import END

# The arrays with an entry for each document: its first line, its file, the line of that file at
# which it starts (0 if it is the whole file), and whether it came as a list of tokens.
COLUMNS = ("document_line", "document_file", "document_row", "document_as_given")
_PIECE_BYTES, _LONG_WAIT_BYTES = 400, 20_000
_GAP, _GAP_OR_STOP = re.compile(b"[ \t]"), re.compile("[ \t]|。".encode())
_BYTES_PER_CHARACTER = 4  # At most, in UTF-8.


@dataclass(frozen=True)
class Document:
    """A file, a record of a table, or one string that was given to the library."""

    file: str  # Empty for a string.
    row: int  # The line of the file at which a record starts, or a string's number; else 0.
    positions: range  # Of its tokens, in the corpus's text.
    _span: range = field(repr=False)
    _of: Documents = field(repr=False)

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


class Documents(LazySequence[Document]):
    """Lines are numbered from 0 through the whole corpus.

    Besides `COLUMNS`, the arrays are `written`, the lines in UTF-8; and `line_ends`, the position
    after each line's last token.
    """

    ARRAYS = ("written", "line_ends", *COLUMNS)

    def __init__(self, text: Text, tokeniser: Tokeniser, files: list[str], arrays: Arrays) -> None:
        self.text, self.tokeniser, self.files, self.arrays = text, tokeniser, files, arrays

    @classmethod
    def of_tokens(cls, name: str, text: Text, tokeniser: Tokeniser) -> Documents:
        """For a text whose spelling is lost: one document, with a sentence on each line."""
        gap = "" if tokeniser.spaced else " "
        spelled = np.array([tokeniser.join([word]) for word in text.vocabulary.words], object)
        words, ends = spelled.take(text.tokens).tolist(), text.boundaries.tolist()
        lines = "".join(gap.join(words[a + 1 : b]) + "\n" for a, b in pairwise(ends))
        collector = Collector()
        block = Block(lines, tokeniser, [name])
        collector.add(block, lines.encode(errors="surrogatepass"), text.boundaries[1:] + 1)
        return collector.finish(text, tokeniser)

    def __len__(self) -> int:
        return len(self.arrays["document_line"])

    def _item(self, number: int) -> Document:
        first, stop = self.first_lines[number : number + 2].tolist()
        return Document(
            self.files[self.arrays["document_file"][number]],
            int(self.arrays["document_row"][number]),
            range(self.first_position(first), self.first_position(stop)),
            range(first, stop),
            self,
        )

    @cached_property
    def first_lines(self) -> Ints:
        return np.append(self.arrays["document_line"], len(self.arrays["line_ends"]))

    @cached_property
    def line_starts(self) -> Ints:
        return np.append(0, np.flatnonzero(self.arrays["written"] == ord("\n")) + 1)

    @cached_property
    def starts(self) -> Ints:
        """The position of each document's first token."""
        return np.append(1, self.arrays["line_ends"]).take(self.arrays["document_line"])

    @cached_property
    def highest_line(self) -> int:
        """The highest number that a line of any file has."""
        return int(max(np.diff(self.first_lines).max(), self.arrays["document_row"].max()))

    def first_position(self, line: int) -> int:
        return int(self.arrays["line_ends"][line - 1]) if line else 1

    def written(self, first: int, stop: int) -> str:
        """These lines, each with its newline."""
        return self._decoded(self.line_starts[first], self.line_starts[stop])

    def locate(self, position: int) -> Place:
        """Where the token at this position of the corpus's text is written."""
        line = self._line_of(position)
        start, end = (
            len(self._decoded(self.line_starts[line], at)) for at in self._bytes(position)
        )
        return Place(*self.named_line(line), self.written(line, line + 1)[:-1], start, end)

    def excerpt(self, positions: range, reach: int, running: bool = False) -> Excerpt:
        """These tokens as written, with up to `reach` characters of their document on each side.

        `running` text stops at a line that ends with its sentence: the next may be unrelated.
        """
        first, last = positions.start, max(positions.start, positions.stop - 1)
        start, top, bottom = self._bytes(first)[0], self._line_of(first), self._line_of(last)
        end, (document, line) = self._bytes(last)[1] if positions else start, self.named_line(top)
        if running:
            top, bottom = self._running(top, -1, reach), self._running(bottom, 1, reach)
        else:
            top, bottom = document._span[0], self.named_line(bottom)[0]._span[-1]
        most = _BYTES_PER_CHARACTER * reach
        # Either end may cut through a character.
        before = self._decoded(max(self.line_starts[top], start - most), start, "ignore")
        after = self._decoded(end, min(self.line_starts[bottom + 1] - 1, end + most), "ignore")
        before, after = before[max(0, len(before) - reach) :], after[:reach]
        return Excerpt(document, line, before, self._decoded(start, end), after)

    def prepare(self) -> None:
        """Do now what tracing a token might wait for."""
        for line in np.flatnonzero(np.diff(self.line_starts) > _LONG_WAIT_BYTES).tolist():
            self._pieces(line)

    def _running(self, line: int, step: int, most: int) -> int:
        """The furthest line, in one direction, that sentences run on to without a pause."""
        ends, tokens = self.arrays["line_ends"], self.text.tokens
        for _ in range(most):
            if (upper := min(line, line + step)) < 0 or tokens[ends[upper] - 1] == END:
                break
            line += step
        return line

    def _decoded(self, start: int, stop: int, errors: str = "surrogatepass") -> str:
        return str(self.arrays["written"][start:stop].data, "utf-8", errors)

    def _line_of(self, position: int) -> int:
        ends = self.arrays["line_ends"]
        return int(ends.searchsorted(ends.dtype.type(position), side="right"))

    def document_of(self, line: int) -> int:
        return int(self.first_lines.searchsorted(line, side="right")) - 1

    def named_line(self, line: int) -> tuple[Document, int]:
        """A line's document, and its number in the file."""
        document = self[self.document_of(line)]
        return document, document.row or line - document._span.start + 1

    def tokeniser_of(self, line: int) -> Tokeniser:
        as_given = self.arrays["document_as_given"][self.document_of(line)]
        return AS_GIVEN if as_given else self.tokeniser

    def _bytes(self, position: int) -> tuple[int, int]:
        """Where a token starts and ends in `written`."""
        line = self._line_of(position)
        cuts, firsts = self._pieces(line)
        piece = bisect_right(firsts, position) - 1
        text = self._decoded(cuts[piece], cuts[piece + 1])
        ids, words = self.text.tokens[firsts[piece] : position + 1], self.text.vocabulary.words
        span = self.tokeniser_of(line).spans(text, [words[word] for word in ids.tolist()])[-1]
        start, end = (cuts[piece] + len(text[:at].encode(errors="surrogatepass")) for at in span)
        return start, end

    def _pieces(self, line: int) -> tuple[list[int], list[int]]:
        """The bytes that bound a line's pieces, and the position of each one's first token.

        A line may be a whole book, which is too much to cut again for every hit.
        """
        start, stop = self.line_starts[line : line + 2].tolist()
        if stop - start < 2 * _PIECE_BYTES or self.tokeniser_of(line).splitter:
            return [start, stop - 1], [self.first_position(line)]
        return self._long_pieces(line, start, stop - 1)

    @remembered
    def _long_pieces(self, line: int, start: int, stop: int) -> tuple[list[int], list[int]]:
        tokeniser, data = self.tokeniser_of(line), self.arrays["written"].data
        # Markers and gaps come and go as a line is read, so only the other tokens are counted.
        unwritten = ["<s>", "</s>", SPACE] if tokeniser.spaced else ["<s>", "</s>"]
        cuts, counts, gaps = [start], [0], _GAP if tokeniser.is_verbatim else _GAP_OR_STOP
        while gap := gaps.search(data, cuts[-1] + _PIECE_BYTES, stop):
            report("Indexing a long line", (gap.start() - start) / (stop - start))
            tokens = tokeniser.split(self._decoded(cuts[-1], gap.start()))
            counts.append(counts[-1] + len(tokens) - sum(map(tokens.count, unwritten)))
            cuts.append(gap.start())
        first, ids = self.first_position(line), self.text.vocabulary.ids
        held = self.text.tokens[first : self.first_position(line + 1)]
        counted = first + np.flatnonzero(~np.isin(held, [ids.get(t, END) for t in unwritten]))
        counts = [count for count in counts[1:] if count < len(counted)]
        return [*cuts[: len(counts) + 1], stop], [first, *counted[counts].tolist()]

    def blocks(self, tokeniser: Tokeniser) -> Iterator[Block]:
        """The same documents, to be read by another tokeniser."""
        return gathered(self._blocks(tokeniser))

    def _blocks(self, tokeniser: Tokeniser) -> Iterator[Block]:
        columns = [self.arrays[name].tolist() for name in COLUMNS[1:]]
        entries = zip(pairwise(self.first_lines.tolist()), *columns, strict=True)
        runs = groupby(entries, lambda entry: (entry[1], entry[2] > 0, entry[3]))
        for (file, are_records, as_given), run in runs:
            name, (spans, _, rows, _) = self.files[file], zip(*run, strict=True)
            if are_records:
                texts = [self.written(*span)[:-1] for span in spans]
                yield from record_blocks(name, texts, rows, AS_GIVEN if as_given else tokeniser)
                continue
            for first, stop in spans:
                parts = blocks(self.line_starts[first : stop + 1], BLOCK_CHARACTERS)
                pieces = (self.written(first + a, first + b) for a, b in parts)
                yield from file_blocks(name, pieces, tokeniser)

    def followed_by(self, other: Documents, both: Text) -> Documents:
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

    def add(self, block: Block, utf8: bytes, line_ends: Ints) -> None:
        self._written += utf8
        self._parts["line_ends"].append(line_ends.astype(np.int32))
        if not block.continues:
            files = [self._files.setdefault(name, len(self._files)) for name in block.files]
            values = block.starts + self._lines, files, block.rows or 0, block.is_tokens
            for name, column in zip(COLUMNS, values, strict=True):
                self._parts[name].append(np.full(len(block.starts), column, np.int32))
        self._lines += len(line_ends)

    def finish(self, text: Text, tokeniser: Tokeniser) -> Documents:
        arrays = {name: np.concatenate(parts) for name, parts in self._parts.items()}
        arrays["written"] = np.frombuffer(self._written, np.uint8)
        return Documents(text, tokeniser, list(self._files), arrays)
