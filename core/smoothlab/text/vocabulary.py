"""Words and their ids. A large vocabulary stays as bytes until strings are asked for."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain

import numpy as np

from smoothlab.support.arrays import FIRST_BYTES, Ints, eights, line_count, ranges, run_starts
from smoothlab.support.threads import in_threads
from smoothlab.text.chunk_table import LINE_END, Spans, line_spans
from smoothlab.text.chunks import Numbering

# A word's id is also its unigram's node in the trie, so the first two ids are not words.
ABSENT = 0  # No such n-gram; also a word outside a closed vocabulary.
ROOT = 1  # The empty history.
START, END, UNKNOWN = 2, 3, 4
FIRST_WORD = 5

RESERVED = ("", "", "<s>", "</s>", "<unk>")
MARKER_IDS = {"\n": LINE_END, "<s>": START, "</s>": END, "<unk>": UNKNOWN}
# With these first, a chunk's number is its id. No text can spell the root's.
RESERVED_LINES = b"\xfe\n<s>\n</s>\n<unk>\n"
_WORTH_SORTING_AS_BYTES = 2_000
_PART = 10_000  # Words.


class Vocabulary:
    """The reserved ids, then the words in code point order, so that a prefix is a range of ids."""

    def __init__(
        self, ordered_words: Iterable[str] | bytes, spellings: Mapping[str, int] | None = None
    ) -> None:
        """`spellings` are an imported model's or a word list's own ways to write the markers."""
        self.spellings = dict(spellings or {})
        if isinstance(ordered_words, bytes):
            self.lines, self.types = ordered_words, line_count(ordered_words)
        else:
            self.words = [*RESERVED, *ordered_words]
            self.types = len(self.words) - FIRST_WORD

    @classmethod
    def union(cls, vocabularies: Iterable[Vocabulary]) -> Vocabulary:
        # Unlike a set, a dictionary leaves them in sorted runs, which are quick to merge.
        words = chain.from_iterable(each.words[FIRST_WORD:] for each in vocabularies)
        return cls(sorted(dict.fromkeys(words)))

    def __len__(self) -> int:
        """The number of ids, reserved ones included."""
        return self.types + FIRST_WORD

    @cached_property
    def words(self) -> list[str]:
        return [*RESERVED, *self.lines.decode(errors="surrogatepass").split("\n")[:-1]]

    @cached_property
    def lines(self) -> bytes:
        """The words in UTF-8, each with a newline."""
        return "\n".join([*self.words[FIRST_WORD:], ""]).encode(errors="surrogatepass")

    @cached_property
    def ids(self) -> dict[str, int]:
        ids = dict(zip(self.words[FIRST_WORD:], range(FIRST_WORD, len(self)), strict=True))
        ids.update(MARKER_IDS | self.spellings)
        return ids

    def numbered_lines(self) -> bytes:
        """Line n, from 1, has the word whose id is n. Other spellings of markers come last."""
        others = "".join(f"{word}\n" for word in self.spellings if word not in RESERVED)
        return b"".join([RESERVED_LINES, self.lines, others.encode()])

    def as_ids(self, numbers: Ints) -> Ints:
        """Turn numbers of `numbered_lines` into ids, in place. Only those last lines differ."""
        markers = (marker for word, marker in self.spellings.items() if word not in RESERVED)
        for number, marker in enumerate(markers, len(self)):
            np.putmask(numbers, numbers == number, marker)
        return numbers

    @cached_property
    def numbering(self) -> Numbering:
        return Numbering(self.numbered_lines())

    def find(self, text: bytes, unknown: int = UNKNOWN) -> Ints:
        """The id of each token between white space, and LINE_END for each newline."""
        numbers = self.numbering.find(text)
        numbers += (numbers == ABSENT) * np.int32(unknown)
        return self.as_ids(numbers)

    def has_word(self, word: str) -> bool:
        """For a few words, this is quicker than making `ids`."""
        lines, wanted = self.lines, word.encode(errors="surrogatepass")

        def line_at(byte: int) -> bytes:
            return lines[lines.rfind(b"\n", 0, byte) + 1 : lines.find(b"\n", byte)]

        at = bisect_left(range(len(lines)), wanted, key=line_at)
        return at < len(lines) and line_at(at) == wanted

    def find_words(self, lines: bytes) -> Ints:
        """The id of each line's word. An imported one may hold white space."""
        if b"\v" in lines or b"\f" in lines or b" " in lines:
            words = lines.decode(errors="surrogatepass").split("\n")[:-1]
            return np.array([self.ids.get(word, UNKNOWN) for word in words], np.int32)
        return self.find(lines)[::2]

    def keeping(self, ids: Ints) -> Vocabulary:
        """Only these words. Their ids must be in order."""
        return Vocabulary(_taken(line_spans(self.lines), ids - FIRST_WORD))

    def starting_with(self, prefix: str) -> range:
        first = bisect_left(self.words, prefix, FIRST_WORD)
        return range(first, bisect_left(self.words, prefix + "\U0010ffff", first))


class GrowingVocabulary:
    """Gives ids in order of first sight, from any thread, and sorts them out at the end."""

    def __init__(self, expected: int = 0) -> None:
        self._numbering = Numbering(RESERVED_LINES, expected)

    def find(self, text: bytes) -> Ints:
        return self._numbering.add(text)

    def finish(self) -> tuple[Vocabulary, Ints]:
        """The vocabulary, and the final id for each one that was given out."""
        words = line_spans(self._numbering.lines_from(FIRST_WORD))
        del self._numbering
        ranked = _ranked(words)
        final = np.arange(FIRST_WORD + len(ranked), dtype=np.int32)
        final[FIRST_WORD + ranked] = final[FIRST_WORD:].copy()
        return Vocabulary(_taken(words, ranked)), final


def sorted_lines(lines: bytes) -> bytes:
    spans = line_spans(lines)
    return _taken(spans, _ranked(spans))


def _taken(lines: Spans, chosen: Ints) -> bytes:
    data, starts = np.frombuffer(lines.padded, np.uint8), lines.starts.take(chosen).astype(np.int64)
    lengths = lines.stops.take(chosen) - starts + 1

    def take(at: int) -> bytes:
        return data.take(ranges(starts[at : at + _PART], lengths[at : at + _PART])).tobytes()

    return b"".join(in_threads(take, range(0, len(chosen), _PART)))


def _ranked(lines: Spans) -> Ints:
    """The order of the lines. They are sorted a few bytes at a time while many are tied."""
    starts, stops = lines.starts.astype(np.int64), lines.stops.astype(np.int64)
    order, tied = np.arange(len(starts)), np.arange(len(starts))
    groups, depth = np.zeros(len(starts), np.uint64), 0
    while len(tied) > _WORTH_SORTING_AS_BYTES and depth < 200:
        # A key is a line's group, its next bytes, and how many of those it really has.
        width, which = (61 - int(groups[-1]).bit_length()) // 8, order.take(tied)
        at = np.minimum(starts.take(which) + depth, stops.take(which))
        held = np.minimum(stops.take(which) - at, width)
        keys = (eights(lines.padded)[at] & FIRST_BYTES.take(held)).byteswap().view(np.uint64)
        keys = (keys >> 64 - 8 * width | groups << 8 * width) << 3 | held.view(np.uint64)
        by_key = keys.argsort()
        order[tied], is_first = which.take(by_key), run_starts(keys.take(by_key))
        is_tied = ~(is_first & np.append(is_first[1:], True))
        tied, groups = tied[is_tied], np.cumsum(is_first[is_tied], dtype=np.uint64)
        depth += width
    which = order.take(tied)
    spans = map(slice, starts[which].tolist(), stops[which].tolist(), strict=True)
    rest = list(map(lines.padded.__getitem__, spans))
    order[tied] = which.take(sorted(range(len(rest)), key=rest.__getitem__)) if rest else which
    return order
