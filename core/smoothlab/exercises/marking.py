"""Answers against the key, and the slips behind the wrong ones."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import StrEnum, auto
from fractions import Fraction
from typing import NamedTuple

from smoothlab.errors import SettingError, SmoothlabError
from smoothlab.exercises.answers import Answer, read_answers
from smoothlab.exercises.folder import read_key
from smoothlab.exercises.questions import Question, Sheet, answer_from
from smoothlab.exercises.topics import Kind
from smoothlab.files.sources import Source
from smoothlab.matching import match
from smoothlab.matching.numbers import Written, read_number
from smoothlab.support.progress import report

_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(rf".*\b({_MONTH})|\d+([-/.])\d+\2\d+", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d?,\d{3}")
_SERIALS = range(1_000, 3_000_000)  # Spreadsheets number the days from 1900. No answer is so large.
_TYPE_EQUALS = "Type = before a fraction."


class Grade(StrEnum):
    RIGHT = auto()
    WRONG = auto()
    UNREADABLE = auto()
    BLANK = auto()


class Mark(NamedTuple):
    student: int
    question: Question
    given: str
    verdict: Grade
    slip: str = ""  # Its kind, in words that are the same for every student.
    note: str = ""  # The slip with this student's figures; or why the answer can't be read.


@dataclass(frozen=True)
class Marks:
    marks: list[Mark]  # For every question of every sheet, in order.
    strays: list[str]  # About rows whose student or question is not in the key.

    @property
    def totals(self) -> dict[int, Counter[Grade]]:
        totals: dict[int, Counter[Grade]] = defaultdict(Counter)
        for each in self.marks:
            totals[each.student][each.verdict] += 1
        return dict(totals)

    @property
    def slips(self) -> dict[str, list[Mark]]:
        """The commonest first."""
        counts = Counter(each.slip for each in self.marks if each.slip)
        return {
            slip: [each for each in self.marks if each.slip == slip]
            for slip, _ in counts.most_common()
        }


def mark(folder: Source, *answers: Source, encoding: str | None = None) -> Marks:
    """Mark tables of answers by the key in the folder that `write_exercises` wrote."""
    sheets, strays = read_key(folder), []
    given: dict[tuple[int | None, int | None], list[Answer]] = {
        (sheet.student, question.number): [] for sheet in sheets for question in sheet.questions
    }
    for source in answers:
        for row in read_answers(source, encoding):
            if row.text and (row.student, row.question) in given:
                given[row.student, row.question].append(row)
            elif row.text:
                strays.append(f"{row.place}: the key has no such student and question.")
    marks = []
    for done, sheet in enumerate(sheets):
        report("Marking", done / len(sheets))
        for question in sheet.questions:
            marks.append(_mark_rows(sheet, question, given[sheet.student, question.number]))
    return Marks(marks, strays)


def _mark_rows(sheet: Sheet, question: Question, rows: list[Answer]) -> Mark:
    texts = list(dict.fromkeys(row.text for row in rows))
    if len(texts) < 2:
        return mark_answer(sheet, question, "".join(texts))
    note = f"It is answered more than once: {'; '.join(row.place for row in rows)}. Keep one."
    return Mark(sheet.student, question, " or ".join(texts), Grade.UNREADABLE, note=note)


def mark_answer(sheet: Sheet, question: Question, given: str) -> Mark:
    def marked(verdict: Grade, slip: str = "", note: str = "") -> Mark:
        return Mark(sheet.student, question, given, verdict, slip, note or slip)

    if not (given := given.strip()):
        return marked(Grade.BLANK)
    try:
        number = _read(given)
    except SettingError as error:
        return marked(Grade.UNREADABLE, note=str(error))
    if _is_right(number, question, sheet.digits):
        return marked(Grade.RIGHT)
    if _THOUSANDS.fullmatch(given):
        note = "The comma may mark decimals, or the thousands of a date's serial number."
        return marked(Grade.UNREADABLE, note=f"{note} Use a point.")
    slip, note = _slip(sheet, question, given)
    distance = abs(number.value - Fraction(question.answer))
    if not slip and number.value and number.unit and distance <= number.unit / 2:
        slip = f"It is right to fewer than {sheet.digits} significant figures."
    return marked(Grade.WRONG, slip, note)


def _read(given: str) -> Written:
    if _DATE.match(given):
        raise SettingError(f"It has become a date. {_TYPE_EQUALS}")
    number = read_number(given, decimal_comma=True)
    if number.value.denominator == 1 and number.value.numerator in _SERIALS:
        raise SettingError(f"It looks like a date's serial number. {_TYPE_EQUALS}")
    return number


def _is_right(number: Written, question: Question, digits: int) -> bool:
    """A fraction must be exact. Spreadsheets drop zeros, so a decimal's length doesn't count."""
    if number.unit is None and isinstance(question.answer, Fraction):
        return number.value == question.answer
    answer = Fraction(question.answer)
    last_place = Fraction(10) ** (math.floor(math.log10(answer or 1)) - digits + 1)
    return abs(number.value - answer) <= last_place / 2


def _slip(sheet: Sheet, question: Question, given: str) -> tuple[str, str]:
    """Its kind and its description; both empty unless one change explains it convincingly."""
    try:
        model = sheet.model(question)
        ours = answer_from(model.explain(question.subject), question.kind)
        if not math.isclose(ours, question.answer):  # The key is from another version.
            return "", ""
        is_perplexity = question.kind is Kind.PERPLEXITY
        found = match(model, question.subject, given, most_changes=1, perplexity=is_perplexity)
    except SmoothlabError:
        return "", ""
    if question.kind is Kind.JOINT and found.agrees and not found.vague:
        return "The figure is normalised, where r*/N was asked for.", ""
    slip = found.slip
    # The other changes are to the normalised figure, which was not asked for.
    if not slip or (question.kind is Kind.JOINT and slip.axis not in ("figure", "method")):
        return "", ""
    return slip.kind or slip.text, slip.text
