"""The lines of a counts table as arrays of word ids and counts."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np

from smoothlab.errors import InputError
from smoothlab.files.sources import InputFile
from smoothlab.formats.counts.layout import COUNT_DIGITS, Layout
from smoothlab.formats.counts.tally import Stated
from smoothlab.formats.ngram_lines import NEWLINE, SPACE, TAB, ZERO, BadEntry
from smoothlab.support.arrays import Ints
from smoothlab.support.limits import MAX_ORDER
from smoothlab.support.threads import in_threads
from smoothlab.text.chunks import Numberings


class Fields:
    """Turns the fields between white space into numbers, asking once about each different one."""

    def __init__(self, identify: Callable[[list[bytes]], Iterable[int]], expected: int) -> None:
        self._identify = identify
        self._numberings = Numberings(lambda: np.full(1, -1, np.int32), expected)

    def read(self, lines: bytes) -> Ints:
        """What `identify` gives for each field, and -1 for each newline. Threads may share it."""
        numbering, known = self._numberings.borrow(len(lines))
        numbers, new = numbering.number(lines)
        if new:
            known = np.concatenate([known, np.fromiter(self._identify(new.split()), np.int32)])
        self._numberings.give_back(numbering, known)
        return known.take(numbers)


def stated_in(document: InputFile, encoding: str | None, fields: Fields) -> Iterator[Stated]:
    blocks = document.blocks(encoding)
    first = next(blocks, "\n")
    layout = Layout.of(first)
    first = "\n" * layout.skipped + first.split("\n", layout.skipped)[-1]

    def read(block: str) -> tuple[list[Stated] | BadEntry, int]:
        try:
            return _read(block, layout, fields), block.count("\n")
        except BadEntry as bad:
            return bad, 0

    line = 1
    for found, lines in in_threads(read, chain([first], blocks)):
        if isinstance(found, BadEntry):
            raise InputError(
                f"{document}, line {line + found.index:,}, {found.why}. {found.remedy}."
            )
        line += lines
        yield from found


def _read(block: str, layout: Layout, fields: Fields) -> list[Stated]:
    """Most blocks are tidy already. The rest are rewritten line by line."""
    if layout.is_plain and (stated := _read_tidy(block, fields)) is not None:
        return stated
    lines = [layout.tidy(line, index) for index, line in enumerate(block.split("\n"))]
    stated = _read_tidy("".join(f"{line}\n" for line in lines if line), fields)
    if stated is None:
        index = next(at for at, line in enumerate(lines) if line.count(" ") >= MAX_ORDER)
        raise BadEntry(index, f"has over {MAX_ORDER} words, the highest order", "Delete it")
    return stated


def _read_tidy(block: str, fields: Fields) -> list[Stated] | None:
    """None unless every line is 1 to MAX_ORDER words, one tab, and digits."""
    data = np.frombuffer(bytearray(block, "utf-8"), np.uint8)
    tabs, ends = np.flatnonzero(data == TAB), np.flatnonzero(data == NEWLINE)
    if len(tabs) != len(ends) or ((widths := ends - tabs - 1) < 1).any():
        return None
    counts, going = np.zeros(len(ends), np.int64), np.arange(len(ends))
    for place in range(COUNT_DIGITS):
        at = ends.take(going) - (place + 1)
        if ((digits := data.take(at) - ZERO) > 9).any():
            return None
        counts[going] += digits.astype(np.int64) * 10**place
        data[at] = SPACE
        going = going[widths.take(going) > place + 1]
    if len(going):
        return None
    words = fields.read(data.tobytes())
    stops = np.flatnonzero(words < 0)
    orders = np.diff(stops, prepend=-1) - 1
    if ((orders < 1) | (orders > MAX_ORDER)).any():
        return None
    chosen = {order: orders == order for order in np.flatnonzero(np.bincount(orders)).tolist()}
    return [
        Stated(words.take(stops[these, np.newaxis] + np.arange(-order, 0)), counts[these])
        for order, these in chosen.items()
    ]
