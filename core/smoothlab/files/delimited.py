"""Delimited text as spreadsheets save it: the one reader for columns of text, counts and words."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, takewhile
from typing import NamedTuple
lazy from statistics import mode

from smoothlab.errors import InputError
from smoothlab.files.sources import InputFile
from smoothlab.support.limits import MAX_LINE_CHARACTERS

Row = tuple[int, list[str]]  # The line on which it starts, and its cells.

TOTAL_LABEL = re.compile(r"\b(Grand total|(Grand |GRAND )?(Total|TOTAL)|Sum|SUM)\b")
ONE_COLUMN = "\0"  # A delimiter that no text holds.
_TITLE_ROWS = 20
SAMPLE_CHARACTERS = 1 << 16
is_number = re.compile(r"\s*[-+]?\d[\d,.'’ \u00a0\u202f]*([eE][-+]?\d+)?%?\s*").fullmatch
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


class Fit(NamedTuple):
    """How well a delimiter suits a sample. The earlier fields count for more."""

    parts: bool  # Most of the rows.
    is_tab: bool
    is_tight: bool  # No space follows it, as one would follow punctuation.
    is_even: bool


class Table(NamedTuple):
    """One way to cut a file into cells."""

    file: InputFile
    delimiter: str
    quotes: str = "literal"  # Or `csv`; or `cell`, where they can't hold a delimiter or a break.
    padded: bool = False  # Whether a space follows the delimiter, as it would in prose.
    start: int = 1  # The first line after any `sep=;`.
    top: Sequence[Row] = ()  # The rows of a sample.

    def rows(self, blocks: Iterable[str], first: int = 1) -> Iterator[list[Row]]:
        """The rows that aren't empty, as each block ends. The blocks begin at line `first`."""
        ends: list[int] = []

        def lines() -> Iterator[io.StringIO]:
            end = first
            for block in blocks:
                ends.append(end := end + block.count("\n"))
                yield io.StringIO(block)

        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
        reader = csv.reader(
            chain.from_iterable(lines()),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quotes == "csv" else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=True,
        )
        rows, line, unquote = [], first, self.quotes == "cell"
        try:
            for cells in reader:
                if (joined := "".join(cells)).strip() and line >= self.start:
                    rows.append((line, _unquoted(cells) if unquote and '"' in joined else cells))
                if (line := first + reader.line_num) >= ends[0]:
                    yield rows
                    rows, ends[:] = [], [end for end in ends if end > line]
        except csv.Error as error:
            raise self.bad_row(line, str(error)) from None

    def sampled(self, sample: str) -> Table:
        top: list[Row] = []
        with suppress(InputError):  # A sample can end inside a cell.
            top += chain.from_iterable(self.rows(io.StringIO(_whole_lines(sample))))
        return self._replace(top=top)

    def bad_row(self, line: int, why: str) -> InputError:
        return InputError(
            f"{self.file}, line {line}, is not a row of the table: {why}. Put a field that holds "
            "the delimiter or a quote in double quotes, and double the quotes inside it."
        )

    @property
    def opening(self) -> Sequence[Row]:
        """The rows among which there may be titles and a header."""
        return self.top[:_TITLE_ROWS]

    @property
    def above_numbers(self) -> list[Row]:
        rows = ((line, trimmed(cells)) for line, cells in self.opening)
        return list(takewhile(lambda row: not is_numbered(row[1]), rows))

    @property
    def body(self) -> Sequence[Row]:
        """The sample below any titles, which fill one cell or are not as wide as the rest."""
        width = mode([len(cells) for _, cells in self.top if len(cells) > 1] or [1])
        for at, (_, cells) in enumerate(self.opening):
            if len(cells) == width and sum(map(bool, cells)) >= min(2, width):
                return self.top[at:]
        return self.top

    @property
    def fit(self) -> Fit:
        widths = [len(cells) for _, cells in self.body]
        parts = sum(width > 1 for width in widths) > 0.7 * len(widths) > 0.3 * len(self.top)
        is_even = parts and len(set(widths)) == 1
        return Fit(parts, parts and self.delimiter == "\t", parts and not self.padded, is_even)


def tables(file: InputFile, sample: str) -> list[Table]:
    """The ways to cut a file that begins with this sample, likeliest first."""
    sample = _whole_lines(sample)
    if stated := re.match(r'"?sep=(.)"?[,;\t]*\n', sample):
        return [_with_quotes(Table(file, stated[1], start=2), sample)]
    delimiters = [ONE_COLUMN, *(delimiter for delimiter in "\t;,|" if delimiter in sample)]
    found = (_with_quotes(Table(file, delimiter), sample) for delimiter in delimiters)
    return sorted(found, key=lambda table: table.fit, reverse=True)


def table_of_words(file: InputFile, sample: str) -> Table:
    """Words beside numbers. Spaces may part them, and punctuation and quotes may be words."""
    sample = _whole_lines(sample)
    for table in (found := tables(file, re.sub(r"(?m)( \d{1,3})(,\d{3})+$", r"\1", sample))):
        body = table.body
        if table.fit.parts and 2 * sum(is_numbered(row) for _, row in body) >= len(body):
            if table.delimiter == "\t" and (table.quotes == "csv" or '"' not in sample):
                table = table._replace(quotes="literal")
            return table.sampled(sample)
    spaced = Table(file, " ", padded=True).sampled(sample)
    return spaced if any(is_numbered(cells) for _, cells in spaced.top) else found[0]


def is_numbered(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and any(map(is_number, cells))


def trimmed(cells: Iterable[str]) -> list[str]:
    """Without spaces around the cells, or empty cells at the end."""
    cells = [cell.strip(" \t") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _whole_lines(text: str) -> str:
    return text[: text.find("\n", SAMPLE_CHARACTERS) + 1] or text + "\n"


def _with_quotes(table: Table, sample: str) -> Table:
    quoted = table._replace(quotes="csv")
    if table.delimiter not in ("\t", ONE_COLUMN):
        mark = re.escape(table.delimiter)
        is_tight = re.search(rf"(?<!\d){mark}\d|{mark}(?![\s\d”’»]|['\"]\s)", sample)
        return quoted._replace(padded=not is_tight).sampled(sample)
    # Most programs that write tabs leave quotes as they stand. Spreadsheets don't.
    bare, quoted = table.sampled(sample), quoted.sampled(sample)
    is_even = table.delimiter == "\t" and len({len(cells) for _, cells in bare.body}) == 1
    if not is_even and any("\n" in c or "\t" in c for _, cells in quoted.top for c in cells):
        return quoted
    marked = [cell for _, cells in bare.top for cell in cells if '"' in cell]
    are_needed = any(re.search('[",; ]', cell[1:-1]) for cell in marked)
    are_usual = not marked or are_needed or 2 * len(marked) > len(bare.top)
    are_spreadsheets = are_usual and all(map(_QUOTED.fullmatch, marked))
    return table._replace(quotes="cell").sampled(sample) if are_spreadsheets else bare


def _unquoted(cells: list[str]) -> list[str]:
    return [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]
