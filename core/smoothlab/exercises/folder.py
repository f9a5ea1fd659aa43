"""The folder of a class's exercises: sheets, a blank answer table, and the key."""

import json
from collections.abc import Iterable
from fractions import Fraction
from os.path import lexists
from pathlib import Path
from typing import Any

from smoothlab.errors import InputError, OutputError, SettingError, one_of
from smoothlab.exercises.answers import COLUMNS
from smoothlab.exercises.pages import key_page, sheet_page
from smoothlab.exercises.questions import DIGITS, MOST_STUDENTS, Question, Sheet, make_sheet
from smoothlab.exercises.topics import Kind
from smoothlab.explanation.styles import STYLES
from smoothlab.files.atomic import writing
from smoothlab.files.sources import Source
from smoothlab.output import Column, Table, write_table
from smoothlab.support.progress import report

SUFFIXES = {"markdown": ".md", "latex": ".tex"}
_KEY = "key.json"
_VERSION = 1


def write_exercises(
    folder: Source,
    students: int,
    seed: int,
    methods: Iterable[str] = (),
    *,
    style: str = "markdown",
    digits: int = DIGITS,
) -> list[Sheet]:
    """Write `sheets/` and `answers.csv` to hand out, and the key. No file is ever replaced."""
    suffix, page = SUFFIXES[one_of("format", style, SUFFIXES)], STYLES[style]
    if not 1 <= students <= MOST_STUDENTS:
        raise SettingError(f"Can't set {students} sheets. Give from 1 to {MOST_STUDENTS} students.")
    root, methods = Path(folder).expanduser(), list(methods)
    names = [f"sheets/student-{student:03}{suffix}" for student in range(1, students + 1)]
    names += ["answers.csv", f"key{suffix}", _KEY]
    _check_room(root, names)
    sheets = []
    for student in range(1, students + 1):
        report("Setting exercises", student / students)
        sheets.append(make_sheet(seed, student, methods, digits))
    texts = [sheet_page(page, sheet) for sheet in sheets]
    texts += [_blank_table(sheets), key_page(page, sheets, seed), _key(sheets, seed)]
    try:
        (root / "sheets").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"Can't make {root}: {error.strerror}. Choose another folder.") from None
    for name, text in zip(names, texts, strict=True):
        with writing(root / name) as file:
            file.write(text.encode())
    return sheets


def _check_room(root: Path, names: list[str]) -> None:
    if taken := [name for name in names if lexists(root / name)]:
        raise OutputError(
            f"{root} already has {taken[-1]}, and exercises never replace a file. "
            "Choose another folder, or move the old files away."
        )


def _blank_table(sheets: list[Sheet]) -> str:
    rows = [(sheet.student, each.number, "") for sheet in sheets for each in sheet.questions]
    return write_table(
        Table(*map(Column, COLUMNS, COLUMNS, zip(*rows, strict=True), strict=True)), "csv"
    )


def _key(sheets: list[Sheet], seed: int) -> str:
    """All that marking needs, so that it never has to make a sheet again."""
    listed = [
        {
            "student": sheet.student,
            "sentences": sheet.sentences,
            "digits": sheet.digits,
            "questions": [question._asdict() for question in sheet.questions],
        }
        for sheet in sheets
    ]
    key = {"version": _VERSION, "seed": seed, "sheets": listed}
    return json.dumps(key, indent=1, default=str) + "\n"


def read_key(folder: Source) -> list[Sheet]:
    path = Path(folder).expanduser() / _KEY
    try:
        key = json.loads(path.read_bytes())
        if key["version"] > _VERSION:
            raise InputError(f"{path} is from a later smoothlab. Upgrade to mark with it.")
        return list(map(_sheet, key["sheets"]))
    except OSError as error:
        raise InputError(
            f"Can't read {path}: {error.strerror}. Name the folder that `smoothlab exercises` "
            "wrote, then the table of answers."
        ) from None
    except InputError:
        raise
    except ValueError, KeyError, TypeError, ArithmeticError:
        raise InputError(
            f"{path} is damaged. Restore it, or write the exercises again with the same seed."
        ) from None


def _sheet(data: dict[str, Any]) -> Sheet:
    questions = tuple(
        Question(
            int(each["number"]),
            {**each["settings"], "method": str(each["settings"]["method"])},
            Kind(each["kind"]),
            str(each["subject"]),
            each["answer"] if isinstance(each["answer"], float) else Fraction(each["answer"]),
        )
        for each in data["questions"]
    )
    sentences = tuple(map(str, data["sentences"]))
    return Sheet(int(data["student"]), sentences, questions, int(data["digits"]))
