"""Counts tables as people and spreadsheets save them, rewritten as `words<TAB>count`."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from smoothlab.formats.ngram_lines import BadEntry

COUNT_DIGITS = 15  # So that sums of counts stay exact as floats.

_SHAPE = "Give lines such as 'the cat<TAB>3'. In a header, name that column 'count'"
_SAMPLE_LINES, _TITLE_LINES = 2000, 20
_DELIMITERS = ("\t", ";", ",", "|", None)  # None is any white space.
_BLANKS = " \t\r\f\v"
_GAP = re.compile(f"[{_BLANKS}]+")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’ \u00a0\u202f])\d{3}(\1\d{3})*", re.ASCII)
_DECIMAL = re.compile(r"\+?\d{1,30}([.,]\d{0,30})?([eE]\+?\d{1,2})?", re.ASCII)
_NUMERIC = re.compile(r"[-+]?\d[\d,.'’ \u00a0\u202f]*([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"\s\d{1,3}(,\d{3})+\s*$")
_TOTAL = re.compile(r"^\W*(Grand )?(Total|TOTAL|Sum|SUM)\b")
_COUNT_NAMES = (r".*counts?|cnt", r"freq.*|occurrences?", r"[nc]|number|times|total|value")
_WORD_NAMES = re.compile(r"word|gram|token|term|phrase|history|context|prefix|next|^w_?\d*$")


@dataclass(frozen=True)
class Layout:
    delimiter: str | None = "\t"
    quoted: bool = False
    count_at: int = -1
    words_at: tuple[int, ...] | None = None  # By default, all the other cells.
    one_cell: bool = False  # Whether an n-gram's words share a cell.
    header: tuple[str, ...] = ()
    skipped: int = 0  # Lines down to the header.
    footer: str = ""
    first_line: str = ""  # Without a delimiter, it may be a title that ends in a year.

    @classmethod
    def of(cls, block: str) -> "Layout":
        """The first layout under which nearly as many of these lines are rows as under any."""
        lines = block.split("\n", _SAMPLE_LINES)[:-1]
        plain = [cls(delimiter, _is_quoted(lines, delimiter)) for delimiter in _DELIMITERS]
        layouts = [layout._headed(lines) for layout in plain]
        layouts += [replace(layout, count_at=0) for layout in plain]
        fits = [sum(map(layout._fits, lines[layout.skipped :])) for layout in layouts]
        best = next(one for one, fit in zip(layouts, fits, strict=True) if fit >= 0.7 * max(fits))
        rows = [best._cells(line) for line in lines[best.skipped :] if best._fits(line)]
        spaced = any(" " in row[0 if best.count_at else 1] for row in rows)
        best = replace(best, one_cell=spaced and not best.header)
        best = best if best.header else best._titled(lines)
        return best._totalled(block)

    def _titled(self, lines: Sequence[str]) -> "Layout":
        """Without the lines that an empty one parts from the first row, if none could be a row."""
        skipped = 0
        for number, line in enumerate(lines[:_TITLE_LINES], start=1):
            cells = self._cells(line)
            if (self.delimiter and len(cells) > 1) or self._fits(line) or Layout(None)._fits(line):
                return replace(self, skipped=skipped, first_line=line)
            skipped = skipped if cells else number
        return self

    def _totalled(self, block: str) -> "Layout":
        """Without a last row that is named as a total, and is the sum of the others."""
        last = block.rstrip(_BLANKS + "\n,;").rpartition("\n")[2]
        if not _TOTAL.search(last):
            return self
        with suppress(BadEntry):
            lines = block.split("\n")[self.skipped :]
            rows = [(line, row.split("\t")) for line in lines if (row := self.tidy(line, 0))]
            if len(rows) > 3 and 2 * int(rows[-1][1][1]) == sum(int(row[1]) for _, row in rows):
                return replace(self, footer=rows[-1][0])
        return self

    @property
    def is_plain(self) -> bool:
        """Whether a line that is already `words<TAB>count` means just that."""
        in_order = self.count_at == -1 or (self.count_at, self.words_at) == (1, (0,))
        return self.delimiter in ("\t", None) and in_order and not (self.quoted or self.footer)

    def _cells(self, line: str) -> list[str]:
        if self.delimiter is None:
            cells = _GAP.split(line.lstrip(_BLANKS))
        elif self.quoted and '"' in line:
            try:
                cells = next(csv.reader([line], delimiter=self.delimiter, skipinitialspace=True))
            except csv.Error:
                cells = [line]
        else:
            cells = line.split(self.delimiter)
        cells = [cell.strip(_BLANKS) for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def _split(self, cells: list[str]) -> tuple[list[str], str]:
        """The cells that hold words, and the count's."""
        if len(cells) <= max(self.count_at, 0):
            return [], ""
        if self.words_at is not None:
            words = [cells[at] for at in self.words_at if at < len(cells)]
        else:
            words = cells[:-1] if self.count_at else cells[1:]
        return [word for word in words if word], cells[self.count_at]

    def _fits(self, line: str) -> bool:
        words, count = self._split(self._cells(line))
        only_thousands = self.delimiter == "," and _THOUSANDS.search(line)
        return bool(words and _NUMERIC.fullmatch(count) and not only_thousands)

    def _headed(self, lines: Sequence[str]) -> "Layout":
        """With the columns that a header names, if one comes before any row."""
        for number, line in enumerate(lines[:_TITLE_LINES], start=1):
            cells = self._cells(line)
            names = [cell.lower() for cell in cells]
            counts = [at for p in _COUNT_NAMES for at, n in enumerate(names) if re.fullmatch(p, n)]
            if self._fits(line):
                break
            if len(names) < 2 or not counts or any(map(_NUMERIC.fullmatch, names)):
                continue
            headed = replace(self, header=tuple(cells), skipped=number)
            if self.delimiter is None:
                return replace(headed, count_at=-1 if counts[0] else 0)
            others = [at for at, name in enumerate(names) if name and at != counts[0]]
            named = [at for at in others if _WORD_NAMES.search(names[at])]
            before = [at for at in others if at < counts[0]]
            return replace(headed, count_at=counts[0], words_at=tuple(named or before or others))
        return self

    def tidy(self, line: str, index: int) -> str:
        """The line as `words<TAB>count`; empty if it is blank, a comment, a header or a total."""
        cells = self._cells(line)
        if not cells or tuple(cells) == self.header or line == self.footer:
            return ""
        is_spaced = self.delimiter == "\t" and len(cells) == 1 and not line.startswith("# ")
        if is_spaced and self.is_plain and line != self.first_line:
            return Layout(None).tidy(line, index)
        words, count = self._split(cells)
        if not (words and _NUMERIC.fullmatch(count)):
            if line.startswith("# "):
                return ""
            raise BadEntry(index, f"is not some words and a count: {line[:60]!r}", _SHAPE)
        most = len(self.header) if self.words_at else 2 if self.one_cell else len(cells)
        if len(cells) > most:
            raise BadEntry(
                index, "has too many columns", "Quote the words, or add a header that names 'count'"
            )
        return f"{_GAP.sub(' ', ' '.join(words))}\t{self._whole(count, index)}"

    def _whole(self, count: str, index: int) -> int:
        number = None
        if grouped := _GROUPED.fullmatch(count):
            # One point, or one comma where semicolons part the cells, may mark decimals.
            if grouped[2] or grouped[1] not in (".," if self.delimiter == ";" else "."):
                number = Decimal(count.replace(grouped[1], ""))
        elif _DECIMAL.fullmatch(count):
            number = Decimal(count.replace(",", "."))
        if number is None or number != int(number) or number >= 10**COUNT_DIGITS:
            raise BadEntry(
                index,
                f"has the count {count[:40]!r}",
                f"Write a whole number of 0 or more, in at most {COUNT_DIGITS} plain digits",
            )
        return int(number)


def _is_quoted(lines: Sequence[str], delimiter: str | None) -> bool:
    """Whether quotation marks are a spreadsheet's, and not words or parts of words."""
    if delimiter is None:
        return False
    if delimiter != "\t":
        return True
    cells = [cell for line in lines for cell in line.split("\t") if cell.strip()]
    marked = [cell for cell in cells if '"' in cell]
    if not marked or not all(re.fullmatch(r'"([^"]|"")+"', cell) for cell in marked):
        return False
    everywhere = all('"' in cell or _NUMERIC.fullmatch(cell) for cell in cells)
    return everywhere or all(re.search(r'[",; ]', cell[1:-1]) for cell in marked)
