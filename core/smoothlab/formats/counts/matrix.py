"""A matrix of counts, as books print it: a row for each history and a column for each word."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from smoothlab.errors import InputError
from smoothlab.files.delimited import Row, Table, is_number, table_of_words, trimmed
from smoothlab.files.sources import InputFile
from smoothlab.files.tables import listed
from smoothlab.formats.counts.columns import COUNT_NAMES, whole_count
from smoothlab.support.limits import MAX_ORDER

_NOTHING = ("", "-", "–", "—", "·")  # How a book leaves a 0 out.
_TOTAL = re.compile(
    r"\(?((row|column|grand) )?(totals?|sums?)\)?|all|[σς∑]|unigrams?( counts?)?|c\(\w+\)"
)
_RULE = re.compile(r"[-:=+ ]+")  # Under a Markdown table's header.


class Line(NamedTuple):
    """A row, or a column."""

    label: str
    counts: list[int]


class Matrix(NamedTuple):
    table: Table  # It starts below the header.
    words: list[str]
    margin: int  # Empty columns on the left.

    def tidied(self, blocks: Iterable[str]) -> str:
        """As lines of `words<TAB>count`."""
        rows = [self._row(*row) for row in _unruled(chain.from_iterable(self.table.rows(blocks)))]
        columns = [Line(w, [row.counts[at] for row in rows]) for at, w in enumerate(self.words)]
        in_last_column = self._are_totals(columns, [row.label for row in rows])
        in_last_row = self._are_totals(rows, self.words)
        inner = rows[: len(rows) - in_last_row]
        words = self.words[: len(columns) - in_last_column]
        lines = []
        for history, counts in inner:
            cells = zip(words, counts, strict=False)
            lines += [self._ngram(history, word, count) for word, count in cells]
        # Totals above the sums mean that this is an excerpt, and they are the real counts.
        stated: dict[str, int] = {}
        for is_given, cross, size in (
            (in_last_row, columns[: len(words)], len(inner)),
            (in_last_column, inner, len(words)),
        ):
            if is_given and any(line.counts[-1] > sum(line.counts[:size]) for line in cross):
                stated |= {line.label: line.counts[-1] for line in cross}
        return "".join([*lines, *(f"{label}\t{count}\n" for label, count in stated.items())])

    def _row(self, line: int, row: list[str]) -> Line:
        label, *cells = trimmed(row[self.margin :]) or [""]
        place = f"{self.table.file}, line {line:,},"
        is_short = len(row) - self.margin <= len(self.words)
        if not 0 < len(label.split()) < MAX_ORDER or is_short or len(cells) > len(self.words):
            raise InputError(
                f"{place} is not a row of the matrix: {listed(row)}. "
                f"Give a history, and then {len(self.words)} counts."
            )
        counts = [0 if c in _NOTHING else whole_count(c, self.table.delimiter) for c in cells]
        if -1 in counts:
            raise InputError(
                f"{place} has {cells[counts.index(-1)][:40]!r} in a matrix of counts. "
                "Write whole numbers of 0 or more, not probabilities."
            )
        return Line(" ".join(label.split()), counts + [0] * (len(self.words) - len(counts)))

    def _are_totals(self, lines: Sequence[Line], across: Sequence[str]) -> bool:
        """Whether the last line adds the others up. `total` and `all` can be words too."""
        *others, (label, stated) = lines
        if not (others and _TOTAL.fullmatch(label.lower())):
            return False
        sums = map(sum, zip(*(line.counts for line in others), strict=True))
        cells = list(zip(across, stated, sums, strict=True))
        if _TOTAL.fullmatch(across[-1].lower()) and not stated[-1]:
            cells.pop()  # The corner where two totals meet is often left empty.
        short = [(name, count, least) for name, count, least in cells if count < least]
        if not short:
            return label != "all" or all(count == least for _, count, least in cells)
        if label == "all" or (label.isalpha() and label.islower() and 2 * len(short) > len(cells)):
            return False
        name, count, least = short[0]
        raise InputError(
            f"{self.table.file} gives {count:,} as the {label!r} of {name!r}, whose counts add up "
            f"to {least:,}. Correct it; or, if {label!r} is a word, move it from the last place."
        )

    def _ngram(self, history: str, word: str, count: int) -> str:
        if word.lower() == "<s>" or history.lower().endswith("</s>"):
            if count:
                raise InputError(
                    f"{self.table.file} has {word} after {history}. Give each history a row, and "
                    "each next word a column: transpose the matrix, or clear that cell."
                )
            return ""
        return f"{history} {word}\t{count}\n"


def _unruled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if not _RULE.fullmatch("".join(row[1])) or len(row[1][0]) == 1)


def find_matrix(file: InputFile, start: str, column: str | None) -> Matrix | None:
    """None for a list of n-grams. A table that could be either is refused."""
    table = table_of_words(file, start)
    top = list(_unruled(table.top))
    margin = min((_leading_gaps(cells) for _, cells in top[1:][-3:]), default=0)
    rows = [(line, trimmed(cells[margin:])) for line, cells in top]
    at = next((at for at, (_, cells) in enumerate(rows) if at and _is_row(cells)), 0)
    if at > 1 and not rows[at][1][0]:  # Its labels are numbers, and so it looked like a row.
        at += 1
    (line, header), body = rows[at - 1] if at else (0, []), [cells for _, cells in rows[at:]]
    if not at or 2 * sum(map(_is_row, body)) <= len(body):
        return None
    width = max(len(cells) - margin for _, cells in top[at : at + 3])
    has_no_corner = len(header) == max(map(len, body)) - 1 and header[:1] != [""]
    corner, *words = ["", *header] if has_no_corner else header or [""]
    if len(words) < 2 or width <= len(words) or not all(words):
        return None
    if corner and is_number(words[-1]) and "\\" not in corner:
        return None
    histories = {cells[0].lower().rpartition(" ")[2] for cells in body if cells}
    verdict = _is_matrix(corner, [word.lower() for word in words], histories)
    if verdict is None and not column:
        raise InputError(
            f"{file} could be a matrix, with a column for each next word, or a list of n-grams "
            f"with several columns of figures: {listed(header)}. For a matrix, write "
            "history\\word in its top left cell. For a list, head the words 'ngram', and one "
            "column 'count'."
        )
    return Matrix(table._replace(start=line + 1), words, margin) if verdict else None


def _is_matrix(corner: str, names: Sequence[str], histories: set[str]) -> bool | None:
    """By its labels. None if they don't say."""
    if any(" " in name for name in names[:-1]):
        return False
    if "\\" in corner or "</s>" in names or "<s>" in names:
        return True
    counts = [name for name in names if re.fullmatch("|".join(COUNT_NAMES), name)]
    shared = histories.intersection(names)
    is_square = len(shared) > 1 and 2 * len(shared) >= len(histories)
    # Two rows of a list may happen to be the words `count` and `rank`.
    if is_square and not (len(shared) == 2 and {"count", "frequency"} & shared):
        return True
    if corner:
        may_be_total = counts == names[-1:] == ["total"] and len(names) > 2
        return False if counts and not may_be_total else None
    return False if {"count", "freq", "frequency"} & set(names) and not is_square else None


def _leading_gaps(cells: Sequence[str]) -> int:
    return next(at for at, cell in enumerate(cells) if cell.strip())


def _is_row(cells: Sequence[str]) -> bool:
    figures = cells[1:]
    return (
        bool(cells)
        and all(cell in _NOTHING or is_number(cell) for cell in figures)
        and any(figures)
    )
