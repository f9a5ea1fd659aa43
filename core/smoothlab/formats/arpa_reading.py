"""An ARPA file as a backoff table."""

import re
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import NamedTuple, NoReturn, TypeVar

import numpy as np

from smoothlab.arrays import Floats, Ints
from smoothlab.counts.building import Built, Links, TrieBuilder, markers_named
from smoothlab.counts.counts import Counts
from smoothlab.errors import InputError
from smoothlab.formats.arpa_entries import Entries, parse
from smoothlab.formats.ngram_lines import BadEntry, Fields
from smoothlab.limits import MAX_NGRAMS, MAX_ORDER, require_memory
from smoothlab.methods.table import BackoffTable
from smoothlab.text.reading import Document
from smoothlab.text.tokens import MARKER_SPELLINGS
from smoothlab.text.vocabulary import ABSENT, END, FIRST_WORD, RESERVED, START, Vocabulary
from smoothlab.threads import each_in_threads, in_threads

Words = TypeVar("Words")

_SIZE = re.compile(rb"ngram\s+(\d{1,18})\s*=\s*(\d{1,30})")
_HEADING = re.compile(rb"\\(?:\d+-grams:|end\\)[ \t\r]*\n")
_BYTES_PER_NGRAM = 44


def read_arpa(document: Document, encoding: str | None = None) -> BackoffTable:
    """The table's markers are those that the file lists; without <unk>, that has -inf."""
    file = _File(document, encoding)
    sizes = file.header()
    words = [word for part in file.section(1, sizes[0], _decoded) for word in part]
    vocabulary, ids = _vocabulary(words)
    fields = Fields(lambda new: map(ids.get, new, repeat(ABSENT)), document.size)
    builder = TrieBuilder(len(vocabulary))

    def link(text: bytes, order: int) -> Links:
        ngrams = fields.read(text)[:-1]
        if not ngrams.all():
            first = int(ngrams.argmin())
            word = text.split()[first].decode(errors="replace")
            raise BadEntry(first // order, f"has the word {word[:40]!r}, which is not a unigram")
        return builder.link(ngrams.reshape(-1, order))

    for order, size in enumerate(sizes[1:], start=2):
        builder.add_order(file.section(order, size, link))
    file.heading("\\end\\")
    unigrams = np.array([ids[word.encode()] for word in words], np.int32)
    markers = markers_named(START in unigrams, END in unigrams)
    built = builder.finish()
    counts = Counts(vocabulary, markers, built.starts, built.arrays)
    return BackoffTable(counts, len(sizes), file.numbers(counts, built, unigrams))


def _decoded(text: bytes, _: int) -> list[str]:
    try:
        return text.decode().split(" ")[:-1]
    except UnicodeDecodeError as error:
        raise BadEntry(text.count(b" ", 0, error.start), "is not UTF-8 text") from None


def _vocabulary(words: list[str]) -> tuple[Vocabulary, dict[bytes, int]]:
    """Another spelling of a marker, such as <UNK>, is a word if the usual one is listed too."""
    present = set(words)
    markers = {marker: marker for marker in RESERVED[START:]}
    for spelling, marker in MARKER_SPELLINGS.items():
        if spelling in present and markers[marker] not in present:
            markers[marker] = spelling
    vocabulary = Vocabulary(sorted(present.difference(markers.values())))
    spelled = [*markers.values(), *vocabulary.words[FIRST_WORD:]]
    return vocabulary, dict(
        zip(map(str.encode, spelled), range(START, len(vocabulary)), strict=True)
    )


class _Block(NamedTuple):
    """The numbers of some entries of one order."""

    first: int  # How many entries of the order come before.
    log_probability: Floats
    log_backoff: Floats | None
    lines: range | Ints


class _File:
    """Walks through the file once, keeping its numbers and knowing its line."""

    def __init__(self, document: Document, encoding: str | None) -> None:
        self._document = document
        self._blocks = (block.encode() for block in document.blocks(encoding))
        self._text, self._at = b"", 0
        self._line = 0  # The last that was read.
        self._bytes = self._order = 0
        self._sections: list[list[_Block]] = []

    def _fail(self, why: str, line: int | None = None) -> NoReturn:
        raise InputError(
            f"{self._document}, line {max(1, line or self._line):,}, {why}. "
            "The ARPA file is cut short or damaged: copy or build it again."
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
        """How many n-grams each order claims. Nothing is allocated on the strength of it."""
        while (line := self._next_line()) != b"\\data\\":
            if line is None:
                raise InputError(
                    f"{self._document} is not an ARPA file: up to its end at line "
                    f"{max(1, self._line):,}, no line is just \\data\\. Check the file."
                )
        sizes: list[int] = []
        while (line := self._next_line()) and (claim := _SIZE.fullmatch(line)):
            if int(claim[1]) != len(sizes) + 1:
                self._fail(f"should give the number of {len(sizes) + 1}-grams")
            sizes.append(int(claim[2]))
            if len(sizes) > MAX_ORDER or sum(sizes) > MAX_NGRAMS:
                raise InputError(
                    f"{self._document}, line {self._line:,}, is past the limit of order "
                    f"{MAX_ORDER} and {MAX_NGRAMS:,} n-grams. Check the file, or prune the model."
                )
        if not sizes or not sizes[0]:
            self._fail("should come after a count of unigrams, such as 'ngram 1=100'")
        self._expect(line, "\\1-grams:")
        # A line takes at least four bytes, so a false claim can't be taken for a lack of memory.
        if 4 * sum(sizes) <= self._document.size:
            require_memory(
                _BYTES_PER_NGRAM * sum(sizes),
                f"Reading {sum(sizes):,} n-grams",
                "Prune the model, or use a machine with more.",
            )
        self._order = len(sizes)
        return sizes

    def heading(self, wanted: str) -> None:
        self._expect(self._next_line(), wanted)

    def _expect(self, line: bytes | None, wanted: str) -> None:
        if line is None:
            self._fail(f"is the last, and {wanted} is missing")
        if line != wanted.encode():
            self._fail(f"should be {wanted}")

    def _until_heading(self) -> Iterator[bytes]:
        while self._more():
            text, start, stop = self._text, self._at, len(self._text)
            for heading in _HEADING.finditer(text, start) if b"\\" in text else ():
                line_start = text.rfind(b"\n", 0, heading.start()) + 1
                if not text[line_start : heading.start()].strip():
                    stop = line_start
                    break
            self._at = stop
            yield text[start:stop]
            if stop < len(text):
                return

    def section(
        self, order: int, size: int, read_words: Callable[[bytes, int], Words]
    ) -> Iterator[Words]:
        """Keep the numbers of one order, and yield what `read_words` makes of its words."""

        def read(text: bytes) -> tuple[bytes, tuple[Entries, Words] | BadEntry]:
            try:
                entries = parse(text, order, 2 * max(self._bytes, self._document.size))
                return text, (entries, read_words(entries.words, order))
            except BadEntry as bad:
                return text, bad

        if order > 1:
            self.heading(f"\\{order}-grams:")
        blocks, found = [], 0
        for text, result in in_threads(read, self._until_heading()):
            if isinstance(result, BadEntry):
                self._fail(result.why, self._entry_lines(text)[result.index])
            (probabilities, backoffs, _, length), words = result
            lines: range | Ints = range(self._line + 1, self._line + 1 + length)
            if length != len(probabilities):
                lines = self._entry_lines(text)
            if found + len(lines) > size:
                self._fail(f"is past the header's {size:,} {order}-grams", lines[size - found])
            kept = backoffs if order < self._order else None
            blocks.append(_Block(found, probabilities, kept, lines))
            found, self._line = found + len(lines), self._line + length
            yield words
        if found < size:
            self._fail(f"ends the {order}-grams after {found:,} of the header's {size:,}")
        self._sections.append(blocks)

    def _entry_lines(self, text: bytes) -> Ints:
        return np.flatnonzero([bool(line.strip()) for line in text.split(b"\n")]) + self._line + 1

    def numbers(self, trie: Counts, built: Built, unigrams: Ints) -> dict[str, Floats]:
        """The table's arrays. Each block is let go as soon as it has been placed."""
        probability, backoff = np.empty(trie.starts[-1]), np.zeros(trie.starts[-2])
        built.nodes.insert(0, unigrams)
        for order in range(1, trie.order + 1):
            span = trie.history_span(order + 1)
            probability[span] = np.nan if order > 1 else -np.inf
            self._place(order, built.nodes.pop(0), span, probability, backoff)
        probability[:END] = -np.inf
        return {"log_probability": probability, "log_backoff": backoff}

    def _place(
        self, order: int, nodes: Ints, span: slice, probability: Floats, backoff: Floats
    ) -> None:
        def place(block: _Block) -> None:
            at = nodes[block.first : block.first + len(block.lines)].astype(np.intp)
            probability[at] = block.log_probability
            if block.log_backoff is not None:
                backoff[at] = block.log_backoff

        blocks = self._sections.pop(0)
        each_in_threads(place, blocks, f"Placing {order}-grams")
        if np.count_nonzero(probability[span] > -np.inf) < len(nodes):
            repeats = np.ones(len(nodes), np.bool_)
            repeats[np.unique(nodes, return_index=True)[1]] = False
            lines = np.concatenate([block.lines for block in blocks])
            self._fail(f"lists a {order}-gram for the second time", int(lines[repeats][0]))
