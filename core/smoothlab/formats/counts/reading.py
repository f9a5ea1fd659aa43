"""Reading counts tables: `words<TAB>count` as SRILM writes them, or as a spreadsheet saves them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from smoothlab.counts.building import across_sentences, markers_named
from smoothlab.counts.counts import Counts
from smoothlab.errors import InputError
from smoothlab.files.delimited import TOTAL_LABEL
from smoothlab.files.sources import InputFile
from smoothlab.formats.characters import NEWLINE, SPACE, TAB, ZERO
from smoothlab.formats.counts.columns import COUNT_DIGITS, FROM_A_TOOLKIT, find_columns
from smoothlab.formats.counts.matrix import find_matrix
from smoothlab.formats.counts.tally import Stated, tally
from smoothlab.support.arrays import Ints
from smoothlab.support.limits import MAX_ORDER
from smoothlab.support.memory import require_memory
from smoothlab.support.threads import in_threads
from smoothlab.text.chunks import ChunkCache
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.vocabulary import END, START, UNKNOWN, GrowingVocabulary

_MEMORY_PER_BYTE = 3
_CONVENTIONS = re.compile(r"\A## +[^\d\s][^\t\n]*(?=\n)")  # With a tab, it is an n-gram.


def read_counts(
    files: Sequence[InputFile], tokeniser: Tokeniser, encoding: str | None, column: str | None
) -> tuple[Counts, Ints]:
    """The tables' counts added up, and where each word is first seen.

    `column` names the words' columns in order. Words are normalised, but never split.
    """
    name = ", ".join(Path(str(file)).name for file in files)
    size = sum(file.size for file in files)
    require_memory(_MEMORY_PER_BYTE * size, f"Reading {name}", "Leave out the highest order.")
    growing = GrowingVocabulary(size)

    def normalised(lines: bytes) -> Ints:
        words = lines.decode().split("\n")[:-1]
        spelled = (tokeniser.normalise(word).replace(" ", "") or word for word in words)
        return growing.find("".join(f"{word}\n" for word in spelled).encode())

    cached = partial(ChunkCache(normalised).ids, expected=size)
    ids_in = growing.find if tokeniser.is_verbatim else cached
    parts = [part for file in files for part in _stated(file, encoding, column, ids_in)]
    vocabulary, final = growing.finish()
    order = max((part.order for part in parts), default=1)
    first_seen = _first_seen(parts, final)
    ends = [p.counts[p.ngrams[:, 0] == END] for p in parts if p.order == 1]
    for part in parts:
        final.take(part.ngrams, out=part.ngrams)
    parts = _without_padding(parts)
    if not any((part.ngrams >= UNKNOWN).any() for part in parts):
        raise InputError(f"{name} has no counts of words. Give lines such as 'the cat<TAB>3'.")
    has_start = any((part.ngrams[:, 0] == START).any() for part in parts)
    has_end = any((part.ngrams[:, -1] == END).any() for part in parts)
    ends_left_out = not has_end and any(map(len, ends))  # The line `</s> 0` says so.
    markers = markers_named(has_start, has_end)
    drained = (parts.pop() for _ in range(len(parts)))
    return tally(vocabulary, markers, order, drained, partial=not ends_left_out), first_seen


def _first_seen(parts: Sequence[Stated], final: Ints) -> Ints:
    """Where each word first comes among the table's shortest n-grams."""
    shortest = min((part.order for part in parts), default=1)
    words = [part.ngrams.ravel() for part in parts if part.order == shortest]
    listed = final.take(np.concatenate([np.zeros(0, np.int32), *words]))
    first_seen = np.full(len(final), len(listed))
    np.minimum.at(first_seen, listed, np.arange(len(listed)))
    return first_seen


def _without_padding(parts: Sequence[Stated]) -> list[Stated]:
    """A sentence has one marker at each end, though some tools pad it with several."""
    parts = [part.where(part.counts > 0) for part in parts]
    bigrams = [part.ngrams.T for part in parts if part.order == 2]
    for marker in (START, END):  # A doubled marker's count follows from the other bigrams.
        if any(((first == marker) & (second == marker)).any() for first, second in bigrams):
            parts = [p.where(p.ngrams[:, 0] != marker) if p.order == 1 else p for p in parts]
    return [part.where(~across_sentences(part.ngrams)) for part in parts]


def _stated(
    file: InputFile, encoding: str | None, column: str | None, ids_in: Callable[[bytes], Ints]
) -> list[Stated]:
    blocks = file.blocks(encoding)
    first = _CONVENTIONS.sub("", next(blocks, "\n"))
    if not FROM_A_TOOLKIT.match(first) and (matrix := find_matrix(file, first, column)):
        return _read_tidy(matrix.tidied(chain([first], blocks)), ids_in) or []
    columns = find_columns(file, first, column)
    parts: list[Stated] = []
    line, last = 1, ""

    def less_a_total() -> Iterator[str]:
        """A last row that may be a total is held back until the others are added up."""
        nonlocal last
        for block in chain([first], blocks):
            block = last + block
            at = block.rstrip("\n\t ,;").rfind("\n") + 1
            block, last = (block[:at], block[at:]) if TOTAL_LABEL.search(block, at) else (block, "")
            yield block

    def as_it_is(block: str) -> tuple[str, list[Stated] | None]:
        """Most blocks are tidy already. The rest are rewritten row by row."""
        return block, _read_tidy(block, ids_in) if columns.is_plain else None

    for block, stated in in_threads(as_it_is, less_a_total()):
        parts += stated or _read_tidy("".join(columns.tidied(line, block)), ids_in) or []
        line += sum(len(part.counts) for part in stated) if stated else block.count("\n")
    label, _, count = (total := "".join(columns.tidied(line, last))).partition("\t")
    is_sum = TOTAL_LABEL.match(label) and int(count) == sum(int(p.counts.sum()) for p in parts)
    is_sorted_word = FROM_A_TOOLKIT.match(first) and last.strip() >= max(first.split("\n"))
    if is_sum and sum(len(part.counts) for part in parts) > 1 and not is_sorted_word:
        return parts
    return parts + (_read_tidy(total, ids_in) or [])


def _read_tidy(block: str, ids_in: Callable[[bytes], Ints]) -> list[Stated] | None:
    """None unless every line is 1 to MAX_ORDER words, one tab, and digits."""
    data = np.frombuffer(bytearray(block, "utf-8"), np.uint8)
    ends = np.flatnonzero(data == NEWLINE)
    if np.count_nonzero(data == TAB) != len(ends):
        return None
    counts, going = np.zeros(len(ends), np.int64), np.arange(len(ends))
    for place in range(COUNT_DIGITS):  # Leftwards, until each line reaches its tab.
        at = ends.take(going) - (place + 1)
        if ((digits := data.take(at) - ZERO) > 9).any():
            return None
        counts[going] += digits.astype(np.int64) * 10**place
        data[at] = SPACE
        going = going[data.take(at - 1) != TAB]
    if len(going):
        return None
    counts = counts.astype(np.min_scalar_type(-counts.max(initial=0) - 1))
    words = ids_in(data.tobytes())
    stops = np.flatnonzero(words < 0)
    orders = np.diff(stops, prepend=-1) - 1
    if ((orders < 1) | (orders > MAX_ORDER)).any():
        return None
    chosen = {order: orders == order for order in np.flatnonzero(np.bincount(orders)).tolist()}
    return [
        Stated(words.take(stops[these, np.newaxis] + np.arange(-order, 0)), counts[these])
        for order, these in chosen.items()
    ]
