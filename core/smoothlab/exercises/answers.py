"""The table of answers, as a spreadsheet saves it."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from smoothlab.errors import InputError, SettingError
from smoothlab.files.delimited import Table, tables, trimmed
from smoothlab.files.sources import InputFile, Source, input_files
from smoothlab.files.tables import places
from smoothlab.matching.numbers import read_number

COLUMNS = ("student", "question", "answer")

_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_CUT_AT_ITS_COMMA = re.compile(r"-?\d+,\d.*|.*/\d+,\d{3}")  # 0,25 or 1/1,500, typed without quotes.
_LABEL = re.compile(r"^(student|question|q)[\s_#-]*", re.IGNORECASE)


class Answer(NamedTuple):
    place: str  # The file and the line.
    student: int | None  # None if the cell has no such number.
    question: int | None
    text: str


def read_answers(source: Source, encoding: str | None = None) -> Iterator[Answer]:
    """From a file, or every file of a folder."""
    for file in input_files([source]):
        if file.suffix in _WORKBOOKS:
            raise InputError(f"{file} is a workbook. Open it, and save the answers as CSV.")
        text = "".join(file.blocks(encoding))
        table, header, columns = _below_header(file, text)
        for line, row in chain.from_iterable(table.rows([text])):
            if (cells := trimmed(row)) == trimmed(header):  # Files that are joined repeat it.
                continue
            student, question, answer = ("".join(cells[at : at + 1]) for at in columns)
            joined = ",".join(cells[columns[-1] :][:2])
            overflows = len(row) > len(header) or len(cells) > len(trimmed(header))
            if overflows and table.delimiter == "," and _CUT_AT_ITS_COMMA.fullmatch(joined):
                answer = joined
            yield Answer(f"{file}, line {line}", _number(student), _number(question), answer)


def _below_header(file: InputFile, text: str) -> tuple[Table, list[str], list[int]]:
    for table in tables(file, text):
        for line, header in table.opening:
            found = [places(header, name) for name in COLUMNS]
            if all(len(each) == 1 for each in found):
                return table._replace(start=line + 1), header, [each[0] for each in found]
    raise InputError(
        f"{file} has no row that names the columns student, question and answer, once each. "
        "Fill in the folder's answers.csv, and save it as CSV."
    )


def _number(cell: str) -> int | None:
    """As in `7`, `student-007`, `Q7` and `7,00`."""
    try:
        value = read_number(_LABEL.sub("", cell.strip()), decimal_comma=True).value
    except SettingError:
        return None
    return value.numerator if value.denominator == 1 else None
