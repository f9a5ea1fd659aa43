"""The parts of an ARPA file: its header, and a section of entries for each order."""

import codecs
import re
from collections.abc import Callable, Iterator
from typing import NoReturn

import numpy as np

from smoothlab.errors import InputError
from smoothlab.files.sources import InputFile
from smoothlab.formats.arpa.entries import BadEntry, Entries, parse
from smoothlab.support.arrays import Floats, Ints
from smoothlab.support.limits import MAX_LINE_CHARACTERS, MAX_NGRAMS, MAX_ORDER
from smoothlab.support.memory import require_memory
from smoothlab.support.progress import report
from smoothlab.support.threads import in_threads

_SIZE = re.compile(rb"ngram\s+(\d{1,18})\s*=\s*(\d{1,30})")
_HEADING = re.compile(rb"\\(?:\d+-grams:|end\\)[ \t\r]*\n")
_WORTH_COMPILING = 8_000_000  # Bytes. A first compile takes seconds.
_BYTES_PER_NGRAM = 40
_SHORTEST_LINE = len("0 a\n")


def _blocks(file: InputFile, encoding: str | None) -> Iterator[bytes]:
    """Whole lines in UTF-8. To decode all of a large file would take longer than to read it."""
    if (
        encoding
        or file.size < _WORTH_COMPILING
        or b"\\data\\" not in file.head
        or b"\n" not in file.head
    ):
        yield from map(str.encode, file.blocks(encoding))
        return
    rest, done = b"", 0
    for chunk in file.chunks():
        text = chunk if done else chunk.removeprefix(codecs.BOM_UTF8)
        if end := text.rfind(b"\n") + 1:
            yield rest + memoryview(text)[:end]
        rest, done = text[end:] if end else rest + text, done + len(chunk)
        if len(rest) > MAX_LINE_CHARACTERS:  # It is no entry, and will be refused as it stands.
            break
        report(f"Reading {file}", min(1, done / file.size))
    if rest:
        yield rest + b"\n"


def _next_heading(text: bytes, start: int) -> int:
    """Where its line starts; or the text's end."""
    for found in _HEADING.finditer(text, start):
        if not text[(line := text.rfind(b"\n", 0, found.start()) + 1) : found.start()].strip():
            return line
    return len(text)


class Sections:
    """Walks through the file once, knowing its line."""

    def __init__(self, file: InputFile, encoding: str | None) -> None:
        self._file = file
        self._blocks = _blocks(file, encoding)
        self._text, self._at = b"", 0
        self._line = 0  # The last that was read.
        self._bytes = 0
        self._is_credible = False

    def fail(self, why: str, line: int | None = None, remedy: str = "") -> NoReturn:
        raise InputError(
            f"{self._file}, line {max(1, line or self._line):,}, {why}. "
            f"{remedy or 'The ARPA file is cut short or damaged: copy or build it again'}."
        )

    def _more(self) -> bool:
        if self._at == len(self._text):
            self._text, self._at = next(self._blocks, b""), 0
            self._bytes += len(self._text)
        return bool(self._text)

    def _next_line(self) -> bytes | None:
        """The next that isn't blank."""
        while self._more():
            start, self._at = self._at, self._text.index(b"\n", self._at) + 1
            self._line += 1
            if line := self._text[start : self._at].strip():
                return line
        return None

    def header(self) -> list[int]:
        """How many n-grams each order claims."""
        while (line := self._next_line()) != b"\\data\\":
            if line is None:
                raise InputError(
                    f"{self._file} is not an ARPA file: up to its end at line "
                    f"{max(1, self._line):,}, no line is just \\data\\. Check the file."
                )
            if line.split()[0] in (b"iARPA", b"qARPA"):
                remedy = "Convert it with IRSTLM's compile-lm --text yes"
                self.fail("marks a form of IRSTLM's whose numbers mean other things", None, remedy)
        sizes: list[int] = []
        while (line := self._next_line()) and (claim := _SIZE.fullmatch(line)):
            if int(claim[1]) != len(sizes) + 1:
                self.fail(f"should give the number of {len(sizes) + 1}-grams")
            sizes.append(int(claim[2]))
            if len(sizes) > MAX_ORDER or sum(sizes) > MAX_NGRAMS:
                why = f"is past the limit of order {MAX_ORDER} and {MAX_NGRAMS:,} n-grams"
                self.fail(why, remedy="Check the file, or prune the model")
        if not sizes or not sizes[0]:
            self.fail("should come after a count of unigrams, such as 'ngram 1=100'")
        self._expect(line, "\\1-grams:")
        # A claim that the file is too short for is damage, and not a lack of memory.
        self._is_credible = _SHORTEST_LINE * sum(sizes) <= self._file.size
        if self._is_credible or self._file.is_pipe:
            remedy = "Prune the model, or use a machine with more."
            require_memory(_BYTES_PER_NGRAM * sum(sizes), f"Reading {sum(sizes):,} n-grams", remedy)
        return sizes

    def heading(self, wanted: str) -> None:
        self._expect(self._next_line(), wanted)

    def _expect(self, line: bytes | None, wanted: str) -> None:
        if line is None:
            self.fail(f"is the last, and {wanted} is missing")
        if line != wanted.encode():
            self.fail(f"should be {wanted}")

    def room_for(self, size: int) -> int:
        """How many entries to make room for, of those that the header claims."""
        return size if self._is_credible else 0

    def _until_heading(self) -> Iterator[bytes]:
        while self._more():
            start, self._at = self._at, _next_heading(self._text, self._at)
            yield self._text[start : self._at]
            if self._at < len(self._text):
                return

    def section[Result](
        self, order: int, size: int, work: Callable[[Entries], Result]
    ) -> Iterator[tuple[Result, Floats, range | Ints]]:
        """For each block of entries: what `work` makes of it in a thread, its numbers and lines."""

        def read(text: bytes) -> tuple[bytes, tuple[Result, Floats, int] | BadEntry]:
            try:
                is_large = max(self._bytes, self._file.size) >= _WORTH_COMPILING
                entries = parse(text, order, is_large)
                return text, (work(entries), entries.numbers, entries.lines)
            except BadEntry as bad:
                return text, bad

        if order > 1:
            self.heading(f"\\{order}-grams:")
        found = 0
        for text, outcome in in_threads(read, self._until_heading()):
            if isinstance(outcome, BadEntry):
                self.fail(outcome.why, self._entry_lines(text)[outcome.index], outcome.remedy)
            result, numbers, length = outcome
            lines: range | Ints = range(self._line + 1, self._line + 1 + length)
            if length != len(numbers):
                lines = self._entry_lines(text)
            if found + len(lines) > size:
                self.fail(f"is past the header's {size:,} {order}-grams", lines[size - found])
            found, self._line = found + len(lines), self._line + length
            yield result, numbers, lines
        if found < size:
            self.fail(f"ends the {order}-grams after {found:,} of the header's {size:,}")

    def _entry_lines(self, text: bytes) -> Ints:
        return np.flatnonzero(list(map(len, map(bytes.strip, text.split(b"\n"))))) + self._line + 1
