"""A class's marks: by student, by answer, and by slip."""

from collections import Counter
from typing import Any

from smoothlab.exercises import Grade, Mark, Marks
from smoothlab.explanation import counted, decimal
from smoothlab.output import Column, Table
from smoothlab_tui.reports.report import Report


def by_student(marks: Marks) -> Report:
    totals = marks.totals
    columns = [
        Column(verdict, verdict, [counts[verdict] for counts in totals.values()], str)
        for verdict in Grade
    ]
    table = Table(Column("student", "student", list(totals), str), *columns)
    return Report("Marks", table, _summary(marks), marks.strays, data=lambda: _data(marks))


def by_answer(marks: Marks) -> Report:
    table = answers(marks.marks)
    return Report("Marks", table, _summary(marks), marks.strays, data=lambda: _data(marks))


def answers(marks: list[Mark]) -> Table:
    """For programs the key is a decimal, since a spreadsheet would make a fraction a date."""
    keys = [each.question.answer for each in marks]
    shown = [decimal(key) if isinstance(key, float) else str(key) for key in keys]
    return Table(
        Column("student", "student", [each.student for each in marks], str),
        Column("question", "question", [each.question.number for each in marks], str),
        Column("method", None, [each.question.method for each in marks]),
        Column("given", "given", [each.given for each in marks]),
        Column("key", None, list(map(float, keys))),
        Column(None, "key", shown),
        Column("verdict", "verdict", [each.verdict for each in marks]),
        Column("slip", None, [each.slip for each in marks]),
        Column("note", "note", [each.note for each in marks]),
    )


def unreadable(marks: Marks) -> Table:
    table = answers([each for each in marks.marks if each.verdict is Grade.UNREADABLE])
    return Table(*(column for column in table.columns if column.title not in ("key", "verdict")))


def slips(marks: Marks) -> Table:
    found = marks.slips
    students = [len({each.student for each in made}) for made in found.values()]
    return Table(
        Column("answers", "answers", list(map(len, found.values())), str),
        Column("students", "students", students, str),
        Column("slip", "slip", list(found)),
    )


def _summary(marks: Marks) -> list[str]:
    verdicts = Counter(each.verdict for each in marks.marks)
    parts = ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in Grade)
    return [f"{counted(len(marks.totals), 'student')}: {parts}."]


def _data(marks: Marks) -> dict[str, Any]:
    return {
        "students": by_student(marks).table.records(),
        "answers": answers(marks.marks).records(),
        "slips": slips(marks).records(),
        "strays": marks.strays,
    }
