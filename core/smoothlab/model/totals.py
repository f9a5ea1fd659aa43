"""A short text's probability and no more, with little between the string and a kernel."""

import math
from collections.abc import Callable

import numpy as np

from smoothlab.counts.automaton import LONGEST_TEXT, Automaton, summed
from smoothlab.counts.backoff_table import TableArrays
from smoothlab.support.arrays import Ints
from smoothlab.support.kernels import entry, scratch
from smoothlab.text.chunk_table import find_in_line
from smoothlab.text.reader import Reader
from smoothlab.text.vocabulary import ABSENT, END, START

_SPACE = ord(" ")
_LONGEST_LINE = 2 * LONGEST_TEXT - 2  # In bytes.


class Totals:
    def __init__(self, automaton: Automaton, reader: Reader) -> None:
        self._automaton, self._reader = automaton, reader
        self._of_line: Callable[[bytes], float] | None = None
        tokeniser = reader.tokeniser
        self._only_splits = tokeniser.kind == "whitespace" and not tokeniser.finds_sentences

    def log10(self, text: str) -> float | None:
        """None for a text that is too long."""
        if self._of_line:
            total = self._of_line(text.encode("utf-8", "surrogatepass"))
            if not math.isnan(total):
                return total
        elif self._only_splits and self._automaton.total.is_compiled:
            vocabulary = self._reader.vocabulary
            words = *vocabulary.numbering.table().arrays, len(vocabulary), self._reader.unknown
            self._of_line = entry(_line_total, (self._automaton.table, *words), (b"",))
        if len(text) > 8 * LONGEST_TEXT:
            return None
        ids = self._reader.sentence(text)[1]
        return self._automaton.total.call(ids) if len(ids) <= LONGEST_TEXT else None


def _line_total(
    table: TableArrays, slots: Ints, pool: Ints, pooled: Ints, words: int, unknown: int, line: bytes
) -> float:
    """For words between spaces. NaN if the line is long, or has a control character or a marker."""
    if len(line) > _LONGEST_LINE:
        return np.nan
    for byte in line:
        if byte < _SPACE:
            return np.nan
    ids = scratch(LONGEST_TEXT, np.int32)
    size = find_in_line(line, slots, pool, pooled, ids)
    for at in range(size):
        if ids[at] == START or ids[at] == END or ids[at] >= words:
            return np.nan
        ids[at] = unknown if ids[at] == ABSENT else ids[at]
    ids[size] = END
    return summed(table, ids[: size + 1])
