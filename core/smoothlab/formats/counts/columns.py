"""Which columns of a table hold the words and the count; its rows as `words<TAB>count`."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from smoothlab.errors import InputError
from smoothlab.files.delimited import Table, is_number, is_numbered, table_of_words, trimmed
from smoothlab.files.sources import InputFile
from smoothlab.files.tables import listed, places, position
from smoothlab.support.limits import MAX_ORDER
from smoothlab.text.splitters import CHUNK

Cells = list[list[str]]

COUNT_DIGITS = 15  # So that sums of counts stay exact as floats.
FROM_A_TOOLKIT = re.compile(r"\s*(</?s>|<unk>|\[unk\])\t\d+\n", re.IGNORECASE)

_SHAPE = "Give lines such as 'the cat<TAB>3', or a header that names 'count'"
_TUPLE = re.compile(r"""\((['"]).+\1,?(?: +['"].+['"])?\)""")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’ \u00a0\u202f])\d{3}(\1\d{3})*", re.ASCII)
_DECIMAL = re.compile(r"\+?\d{1,30}([.,]\d{0,30})?([eE][-+]?\d{1,2})?", re.ASCII)
_VAGUE = "occurrences?|[nc]|number|times|total|value"
COUNT_NAMES = "count", "freq(uency)?", ".*counts?|cnt|freq.*", _VAGUE  # The likeliest first.
_NGRAM = re.compile(".*grams?|phrase")
_BEFORE = "(previous|history|context|prefix)(.word)?"
_WORDS = re.compile(rf"(w|word|token).?\d|word|next|{_BEFORE}")
_IN_ORDER = re.compile(rf"{_BEFORE},(next|word|next.word)|\D+1,\D+2(,\D+3(,\D+4(,\D+5)?)?)?")


class Columns(NamedTuple):
    table: Table
    count_at: int = -1
    words_at: Sequence[int] = ()  # By default, all the other cells.
    width: int = 0  # The most cells that a row may have, if there is a limit.
    header: Sequence[str] = ()

    @property
    def is_plain(self) -> bool:
        """Whether a line that is already `words<TAB>count` means just that."""
        return self.table.quotes == "literal" and self.count_at == -1 and not self.words_at

    def tidied(self, first: int, block: str) -> Iterator[str]:
        """The rows of a block that begins at line `first`, less comments and headers."""
        for line, row in next(self.table.rows([block], first), []):
            if (cells := trimmed(row)) == self.header:
                continue
            count = cells.pop(self.count_at) if len(cells) > max(1, self.count_at) else ""
            text = " ".join([row[at] for at in self.words_at if at < len(row)] or cells)
            if not ((words := CHUNK.findall(text)) and is_number(count)) or "\n" in text:
                if re.match("##? ", " ".join(row)):
                    continue
                why = f"is not some words and a count: {listed(row)}. {_SHAPE}"
            elif 0 < self.width <= len(cells):
                why = f"has too many columns. {_SHAPE}"
            elif len(words) > MAX_ORDER:
                why = f"has over {MAX_ORDER} words, the highest order. Delete it"
            elif (whole := whole_count(count, self.table.delimiter)) < 0:
                why = f"has the count {count[:40]!r}. Write a whole number of 0 or more, "
                why += f"in at most {COUNT_DIGITS} plain digits"
            else:
                yield f"{' '.join(words)}\t{whole}\n"
                continue
            raise InputError(f"{self.table.file}, line {line:,}, {why}.")


def whole_count(count: str, delimiter: str) -> int:
    """The number, or -1 if it isn't whole, is too large, or could be read two ways."""
    if grouped := _GROUPED.fullmatch(count):
        # One point, or one comma where semicolons part the cells, may mark decimals.
        is_clear = grouped[2] or grouped[1] not in (".," if delimiter == ";" else ".")
        whole = int(count.replace(grouped[1], "")[:40]) if is_clear else -1
    else:
        number = float(count.replace(",", ".")) if _DECIMAL.fullmatch(count) else -1
        # Counts that were kept as logarithms, as OpenGrm's are, are right to about six digits.
        whole = round(number) if abs(number - round(number)) <= min(number / 50_000, 0.25) else -1
    return whole if whole < 10**COUNT_DIGITS else -1


def find_columns(file: InputFile, start: str, column: str | None) -> Columns:
    """`column` names the words' columns, in order. A table that leaves no choice ignores it."""
    is_literal = FROM_A_TOOLKIT.match(start)
    table = Table(file, "\t").sampled(start) if is_literal else table_of_words(file, start)
    top = [(line, trimmed(cells)) for line, cells in table.top]
    rows = [cells for _, cells in top if is_numbered(cells)]
    above = table.above_numbers if rows else top[:1]
    if rows and all(_TUPLE.search(" ".join(cells)) for cells in rows):
        raise InputError(
            f"{file} has its n-grams as Python's tuples, as in {' '.join(rows[0])[:60]}. "
            'Write each with spaces between its words: " ".join(ngram).'
        )
    for (line, names), pattern in product(reversed(above), COUNT_NAMES):
        counts = [at for at, name in enumerate(names) if re.fullmatch(pattern, name.lower())]
        if counts and len(names) > 1:
            headed = Columns(table._replace(start=line + 1), header=names)
            if len(names) > 2:
                return _chosen(headed, counts, rows, column)
            return headed._replace(count_at=-counts[-1], width=0 if table.delimiter == " " else 2)
    if not rows:
        return Columns(table)
    (line, first), *after = top[len(above) :]
    if above and above[-1][0] < line - 1:  # An empty line ends the titles.
        table = table._replace(start=line)
    stands_apart = table.delimiter == " " and [at - line for at, _ in after[:2]] == [2, 3]
    if stands_apart or (table.delimiter != "\t" and re.match(r"# \S+ \S+ ", " ".join(first))):
        raise InputError(
            f"{file}, line {line}, could be a heading or a row: {' '.join(first)[:60]!r}. "
            "Delete it or, if it is a row, move it down."
        )
    widths = set(map(len, rows))
    is_unclear = sum(sum(map(bool, map(is_number, row))) > 1 for row in rows) > 0.8 * len(rows)
    is_asked = column and column[0].isdecimal() and len(widths) == 1 and table.delimiter != " "
    if max(widths) > 2 and (is_unclear or is_asked):
        return _chosen(Columns(table), [], rows, column)
    is_first = _are_numbers(rows, 0) and not _are_numbers(rows, -1)
    share_a_cell = any(" " in cells[is_first] for cells in rows)
    return Columns(table, count_at=0 if is_first else -1, width=2 if share_a_cell else 0)


def _are_numbers(rows: Cells, at: int) -> bool:
    return all(is_number(cells[at]) for cells in rows if at < len(cells) and cells[at])


def _chosen(columns: Columns, counts: list[int], rows: Cells, column: str | None) -> Columns:
    """The columns that the user or the header names; otherwise a question."""
    file, header, names = columns.table.file, columns.header, columns.header or rows[0]
    others = [at for at in range(len(names)) if at not in counts]
    asked = [name.strip() for name in column.split(",")] if column else []
    words = [[*places(header, name), position(name, len(names))][0] for name in asked] or [-1]
    if header and set(words) == {-1}:  # Any `column` was meant for another file.
        titles = [name.lower() for name in header]
        likely = [at for at in others if _WORDS.fullmatch(titles[at]) or not _are_numbers(rows, at)]
        likely = [at for at in likely if _NGRAM.fullmatch(titles[at])] or likely
        if len(likely) == 1 or _IN_ORDER.fullmatch(",".join(titles[at] for at in likely)):
            words = likely
    if -1 in words:
        raise InputError(
            f"{file} has the columns {listed(names)}. Say which hold the words, in their order in "
            "the text: give --column their names or numbers, with commas between."
        )
    if not header:  # Any column of numbers may be the count, unless it numbers the rows.
        counts = [at for at in others if _are_numbers(rows, at) and at not in words]
        ranks = [[[str(n + first)] for n in range(len(rows))] for first in (0, 1)]
        counts = [at for at in counts if [row[at : at + 1] for row in rows] not in ranks] or counts
    if len(counts) != 1 or counts[0] in words:
        raise InputError(
            f"Can't tell which column of {file} is the count: {listed(names)}. Give a header in "
            "which only that one is called 'count', and leave it out of --column."
        )
    return columns._replace(count_at=counts[0], words_at=words, width=len(names))
