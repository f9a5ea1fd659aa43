"""Setting a class's problem sheets, and marking them."""

from pathlib import Path
from secrets import randbelow
from typing import Annotated, Literal

from cyclopts import Parameter

from smoothlab import SettingError
from smoothlab.exercises import DIGITS, TOPICS, USUAL_METHODS, Grade, Marks, write_exercises
from smoothlab.exercises import mark as mark_answers
from smoothlab.explanation import counted
from smoothlab.output import inert
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import Location
from smoothlab_tui.cli.output import READABLE, Output, write_table
from smoothlab_tui.reports import marks as reports

_METHODS = f"Any of {', '.join(TOPICS)}, with commas. Default: {','.join(USUAL_METHODS)}."
Methods = Annotated[tuple[str, ...], Parameter(["--method", "-m"], help=_METHODS, metavar="METHOD")]


def exercises(
    *,
    folder: Annotated[Location, Parameter(name=["--output", "-o"], metavar="FOLDER")],
    students: Annotated[int, Parameter(metavar="N")] = 1,
    seed: Annotated[int | None, Parameter(metavar="S")] = None,
    methods: Methods = (),
    format: Literal["markdown", "latex"] = "markdown",
    digits: Annotated[int, Parameter(metavar="N")] = DIGITS,
) -> None:
    """Write a different problem sheet for each student, a key, and a blank answer table.

    For example:
      smoothlab exercises -o week3 --students 20 --seed 4071
      smoothlab exercises -o week4 -m witten-bell,kneser-ney --format latex

    Parameters
    ----------
    folder
        Where to write. No file that is there is replaced.
    students
        How many sheets. Default: 1.
    seed
        The same seed gives the same sheets, so keep it from the class. Default: a random one.
    format
        Of the sheets and the key. Default: markdown.
    digits
        How many significant figures a decimal answer needs. Default: 3.
    """
    seed = randbelow(10**9) if seed is None else seed
    names = ",".join(methods).replace(",", " ").split()
    sheets = write_exercises(folder, students, seed, names, style=format, digits=digits)
    root, questions = Path(folder), counted(len(sheets[0].questions), "question")
    handed_out = inert(f"{root / 'sheets'} and {root / 'answers.csv'}")
    console.write(f"Wrote {counted(students, 'sheet')} of {questions}, with seed {seed}.\n")
    console.write(f"Hand out {handed_out}. Keep the key and the seed to yourself.\n")


def mark(
    folder: Location,
    /,
    *answers: Location,
    per_answer: bool = False,
    encoding: Annotated[str | None, Parameter(metavar="NAME")] = None,
    output: Output = READABLE,
) -> None:
    """Mark a class's answers, and name the slips behind the wrong ones.

    For example:
      smoothlab exercises -o week5 --students 3
      smoothlab mark week5 week5/answers.csv

    Parameters
    ----------
    folder
        The one that `smoothlab exercises` wrote.
    answers
        The answer table, filled in and saved as CSV; or several, or a folder of them.
    per_answer
        A row for each answer, with its slip, and not for each student.
    encoding
        Of the answers, if it is not UTF-8.
    """
    if not answers:
        raise SettingError(f"Name the answers too: smoothlab mark {folder} ANSWERS.csv")
    marks = mark_answers(folder, *answers, encoding=encoding)
    output.show(reports.by_answer(marks) if per_answer else reports.by_student(marks))
    unreadable = reports.unreadable(marks)
    if output.style != "text":
        if unreadable:
            console.note(f"{counted(len(unreadable), 'answer')} can't be read: see --per-answer.")
        return
    if unreadable and not per_answer:
        console.write("\nThese can't be read, and are not marked:\n")
        write_table(unreadable)
    _show_slips(marks)


def _show_slips(marks: Marks) -> None:
    if marks.slips:
        console.write("\nThe commonest slips:\n")
        write_table(reports.slips(marks))
    if rest := sum(each.verdict is Grade.WRONG and not each.slip for each in marks.marks):
        console.write(f"\nNo slip is named for {counted(rest, 'wrong answer')}.\n")
