"""Sheets, keys and marking. Expected answers come from the reference, or are worked by hand."""

import json
import math
import re
import shutil
import subprocess
from collections import Counter
from fractions import Fraction

import pytest

import smoothlab
from reference import Reference, raw_good_turing
from smoothlab.exercises import (
    TOPICS,
    Question,
    Sheet,
    make_sheet,
    mark,
    mark_answer,
    questions,
    write_exercises,
)
from smoothlab.exercises.topics import Kind

# What the sheets say of each method's parameters.
STATED = {
    "add-k": {"k": 0.5},
    "stupid-backoff": {"alpha": 0.4},
    "interpolation": {"lambdas": (0.8, 0.2)},
    "absolute-discounting": {"d": 0.5},
    "kneser-ney": {"d": 0.5},
}
SAM = ("i am sam", "sam i am", "i am sam", "i do not like green eggs and sam")
TOO_SHORT = "It is right to fewer than 3 significant figures."
LAPLACE = {"method": "laplace", "order": 2}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    write_exercises(folder, 60, 11, TOPICS)
    return folder


def sheet_text(folder, student):
    return (folder / f"sheets/student-{student:03}.md").read_text("utf-8").replace("\\", "")


def solved(text, method=None, **changes):
    """A student's answers, from the printed sheet alone."""
    corpus = [line.split() for line in re.findall("(?m)^<s> (.*) </s>$", text)]
    methods = {topic.title: name for name, topic in TOPICS.items()}
    for title, body in re.findall(r"(?s)## ([^\n]*)\n(.*?)(?=## |\Z)", text)[2:]:
        name = methods[title]
        for number, asked in re.findall(r"Question (\d+)\. (.*)", body):
            if method in (None, name):
                yield int(number), answer(corpus, name, asked, **changes)


def answer(corpus, method, asked, **changes):
    if method == "good-turing":
        counts = Counter(word for sentence in corpus for word in sentence)
        word = re.search(r"P\((\w+)\)", asked)[1]
        return raw_good_turing(Counter(counts.values()))[counts[word]] / counts.total()
    reference = Reference(corpus, method, 2, **STATED.get(method, {}), **changes)
    if found := re.search(r"\((\w+) \| (\S+)\)", asked):
        return reference.probability(found[1], [found[2]])
    factors = reference.sentence(re.search("“(.*)”", asked)[1].split())
    return (
        math.prod(factors) ** (-1 / len(factors)) if "perplexity" in asked else math.prod(factors)
    )


def table(path, rows):
    lines = [f"{student},{number},{given}" for student, number, given in rows]
    path.write_text("\n".join(["student,question,answer", *lines]), "utf-8")
    return path


def test_the_key_agrees_with_the_reference_for_sixty_students(folder):
    key = json.loads((folder / "key.json").read_text())
    worked = (folder / "key.md").read_text("utf-8").split("# Student ")[1:]
    assert len(key["sheets"]) == len(worked) == 60
    for sheet, solutions in zip(key["sheets"], worked, strict=True):
        expected = dict(solved(sheet_text(folder, sheet["student"])))
        assert len(expected) == 13
        printed = re.findall(r"Answer: (\S+)", solutions)
        for question, shown in zip(sheet["questions"], printed, strict=True):
            right = expected[question["number"]]
            if isinstance(right, Fraction):
                assert question["answer"] == shown == str(right)
            else:
                assert question["answer"] == pytest.approx(right)
                assert float(shown) == pytest.approx(right, rel=1e-3)


def test_sheets_differ_and_never_hold_their_answers(folder):
    texts = [sheet_text(folder, student) for student in range(1, 61)]
    assert len({text.partition("## Your corpus")[2].partition("##")[0] for text in texts}) == 60
    assert len({tuple(solved(text)) for text in texts}) == 60
    for text in texts:
        numbers = re.findall(r"\d+(?:[./]\d+)?", re.sub(r"(Question|student) \d+", "", text))
        assert not set(map(Fraction, numbers)) & {right for _, right in solved(text)}
        assert "seed" not in text
    blank = (folder / "answers.csv").read_text().splitlines()
    assert blank == ["student,question,answer"] + [
        f"{student},{number}," for student in range(1, 61) for number in range(1, 14)
    ]


def test_a_sheet_depends_only_on_the_seed_and_the_student(folder, tmp_path):
    write_exercises(tmp_path, 3, 11, TOPICS)
    assert sheet_text(tmp_path, 3) == sheet_text(folder, 3)
    whole, part = make_sheet(11, 3, TOPICS), make_sheet(11, 3, ["kneser-ney"])
    assert [each[1:] for each in part.questions] == [each[1:] for each in whole.questions[-2:]]
    assert make_sheet(12, 3).sentences != whole.sentences
    assert make_sheet(1, 13).sentences != whole.sentences


def test_a_class_that_is_right_and_one_that_miscounts_v(folder, tmp_path):
    rows = []
    for student in range(1, 61):
        text = sheet_text(folder, student)
        given = dict(solved(text))
        if student % 3 == 0:
            given |= solved(text, "laplace", unk="none")
        for number, value in given.items():
            exact = isinstance(value, Fraction) and student % 2
            rows.append((student, number, value if exact else f"{float(value):.4g}"))
    marks = mark(folder, table(tmp_path / "answers.csv", rows))
    assert marks.totals == {
        student: {"right": 13} if student % 3 else {"right": 10, "wrong": 3}
        for student in range(1, 61)
    }
    slips = {slip: len(made) for slip, made in marks.slips.items()}
    assert slips.keys() <= {"V leaves out </s> or <unk>.", TOO_SHORT}
    assert slips["V leaves out </s> or <unk>."] >= 50


def test_marking_needs_only_the_folder(tmp_path, monkeypatch):
    write_exercises(tmp_path, 1, 5)
    rows = [(1, number, value) for number, value in solved(sheet_text(tmp_path, 1))]
    monkeypatch.setattr(questions, "draw_corpus", None)
    assert mark(tmp_path, table(tmp_path / "a.csv", rows)).totals == {1: {"right": 8}}


def marked(given, right=Fraction(3, 14), subject="P(sam | am)", settings=LAPLACE, kind=Kind.SEEN):
    question = Question(1, settings, kind, subject, right)
    return mark_answer(Sheet(1, SAM, (question,)), question, given)


@pytest.mark.parametrize(
    "given",
    [
        *("3/14", " 6 / 28 ", "=3/14", "'3/14", '="3/14"', "0 3/14", "3⁄14", "1.5/7", "1,5/7"),
        *("0.214", ".214", "0,214", "0.2143", "0.2142", "0.214285714", "≈ 0.214", "３/１４"),
        *("21.4%", "21,43 %", "2.14E-01", "2,14E-01", "2.14 × 10^-1", "2.14×10⁻¹"),
    ],
)
def test_ways_to_be_right(given):
    assert marked(given).verdict == "right"


@pytest.mark.parametrize("given", ["0", "0.2", "0.21", "21%", "0.215", "107/500", "-0.214", "21.4"])
def test_ways_to_be_wrong(given):
    assert marked(given).verdict == "wrong"


def test_too_few_digits_is_named_and_dropped_zeros_are_forgiven():
    assert marked("0.21").slip == TOO_SHORT
    assert marked("0.25", Fraction(1, 4)).verdict == "right"
    assert marked("0.21", Fraction(13, 62)).verdict == "right"  # 0.2097 is 0.210.
    assert {marked(given, Fraction(5, 16)).verdict for given in ("0.312", "0.313")} == {"right"}
    assert {marked(given, 6.5).verdict for given in ("6 1/2", "6½", "6,500", "13/2")} == {"right"}


@pytest.mark.parametrize(
    "given",
    ["14-Mar", "Mar-14", "3/14/2027", "14/03/27", "2027-03-14", "14.03.2027", "46460", "46460.00"],
)
def test_a_fraction_that_became_a_date_is_reported(given):
    assert marked(given).verdict == "unreadable"
    assert "date" in marked(given).note


@pytest.mark.parametrize(
    "given", ["14. Mrz", "46,460", "2027-03-14 00:00:00", "#VALUE!", "3/0", "dunno", "3/14 or 3/13"]
)
def test_what_else_cannot_be_read(given):
    assert marked(given).verdict == "unreadable"


def test_slips_are_named():
    assert marked("3/13").note.startswith("V is 10, not 11")
    assert marked("0.2308").slip == marked("=3/13").slip == "V leaves out </s> or <unk>."
    assert marked("2/3").slip == "The counts are not smoothed."
    # 4/15 × 4/15 × 3/14 × 4/15 = 32/7875.
    asked = (7875 / 32) ** (1 / 4), "i am sam", LAPLACE, Kind.PERPLEXITY
    assert marked("32/7875", *asked).slip == "The number is the probability, not the perplexity."
    assert "one token fewer" in marked(f"{(7875 / 32) ** (1 / 3):.4f}", *asked).slip


def test_slips_of_kneser_ney_and_good_turing():
    corpus = [sentence.split() for sentence in SAM]
    right, slipped = (
        Reference(corpus, method, 2, d=0.5).probability("sam", ["am"])
        for method in ("kneser-ney", "absolute-discounting")
    )
    settings = {"method": "kneser-ney", "order": 2, "d": 0.5}
    assert "occurrences, not contexts" in marked(str(slipped), right, settings=settings).slip
    # "am" is the one word seen 3 times, and "i" and "sam" are seen 4 times: r* = 8, of 17 words.
    settings = {"method": "good-turing", **TOPICS["good-turing"].settings}
    asked = Fraction(8, 17), "P(am)", settings, Kind.JOINT
    assert marked("3/17", *asked).slip == "The counts are not smoothed."
    assert marked("8/1", *asked).note.startswith("The number is raw r*")


@pytest.mark.parametrize("given", ["7/97", "0.3", "0.1234", "5/7"])
def test_no_slip_is_named_on_a_guess(given):
    assert marked(given)[3:] == ("wrong", "", "")


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """Two students, with one question each."""
    folder = tmp_path_factory.mktemp("pair")
    write_exercises(folder, 2, 3, ["witten-bell"])
    return folder, *(next(solved(sheet_text(folder, student)))[1] for student in (1, 2))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("student;question;answer\r\n1;1;{comma}\r\n2;1;{b}\r\n", "utf-8-sig"),
        ("student\tquestion\tanswer\n2\t1\t{b}\n\n\t\t\n1\t1\t{comma}", "utf-16"),
        ('Week 3,,\n,,\nStudent,Question,Answer\n1,1,"{comma}"\n2,1,={b}\n,,\n', "utf-8"),
        ("student,question,answer\n1,1,{comma}\n2,1,{b},a remark\n", "utf-8"),
        (
            "sep=;\nanswer;name;question;student\n{a};Zoë;Q1;student-1\n{b};;1,00E+00;2.0\n",
            "utf-8",
        ),
        ("student,question,answer\n1,1,{a}\n2,1,\nstudent,question,answer\n1,1,\n2,1,{b}", "utf-8"),
    ],
)
def test_the_table_as_spreadsheets_save_it(pair, tmp_path, text, encoding):
    folder, a, b = pair
    text = text.format(a=a, b=b, comma=f"{float(a):.5f}".replace(".", ","))
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    marks = mark(folder, tmp_path / "a.csv")
    assert (marks.totals, marks.strays) == ({1: {"right": 1}, 2: {"right": 1}}, [])


def test_rows_that_are_missing_stray_or_contradictory(pair, tmp_path):
    folder, a, b = pair
    marks = mark(folder, table(tmp_path / "a.csv", [(1, 1, "?"), (3, 1, a), (1, "", a)]))
    assert marks.totals == {1: {"unreadable": 1}, 2: {"blank": 1}}
    assert [re.search(r"line (\d)", stray)[1] for stray in marks.strays] == ["3", "4"]
    first = table(tmp_path / "first.csv", [(1, 1, a), (2, 1, b)])
    marks = mark(folder, first, table(tmp_path / "second.csv", [(1, 1, a), (2, 1, "1/9")]))
    assert marks.totals == {1: {"right": 1}, 2: {"unreadable": 1}}
    assert "second.csv, line 3" in marks.marks[1].note


def test_refusals(pair, tmp_path):
    (tmp_path / "answers.csv").write_text("mine")
    with pytest.raises(smoothlab.OutputError, match="never replace"):
        write_exercises(tmp_path, 2, 1)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("answers.csv", "mine")
    ]
    with pytest.raises(smoothlab.InputError, match="student, question and answer"):
        mark(pair[0], tmp_path / "answers.csv")
    with pytest.raises(smoothlab.InputError, match="as CSV"):
        mark(pair[0], shutil.copy(tmp_path / "answers.csv", tmp_path / "answers.xlsx"))
    with pytest.raises(smoothlab.InputError, match="Name the folder"):
        mark(tmp_path, pair[0] / "answers.csv")
    for key, message in [("[1", "damaged"), ("{}", "damaged"), ('{"version": 99}', "Upgrade")]:
        (tmp_path / "key.json").write_text(key)
        with pytest.raises(smoothlab.InputError, match=message):
            mark(tmp_path, pair[0] / "answers.csv")
    for students, methods in [(0, []), (1000, []), (1, ["katz"])]:
        with pytest.raises(smoothlab.SettingError):
            write_exercises(tmp_path / "new", students, 1, methods)
    assert not (tmp_path / "new").exists()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(tmp_path):
    write_exercises(tmp_path, 1, 1, TOPICS, style="latex")
    for name in ("sheets/student-001.tex", "key.tex"):
        command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "-draftmode", name]
        assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
