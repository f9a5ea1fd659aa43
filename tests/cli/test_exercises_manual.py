"""The page on exercises runs as it is written, and the commands' other outputs."""

import csv
import doctest
import io
import re
import shlex
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/exercises.md").read_text("utf-8")


def blocks(language):
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```$", PAGE))


@pytest.fixture
def outputs(cli):
    """What each of the page's commands prints, and what the page shows."""
    pairs = []
    for example in blocks("console").split("$ ")[1:]:
        line, _, shown = example.partition("\n")
        program, *arguments = shlex.split(line)
        if program == "cat":
            Path(arguments[0]).write_text(shown, "utf-8")
        else:
            pairs.append((cli(*arguments).out.replace("\\", "/"), shown))
    return pairs


def test_the_commands(outputs):
    assert len(outputs) == 2
    for printed, shown in outputs:
        assert printed == shown


def test_the_python():
    examples = doctest.DocTestParser().get_doctest(blocks("pycon"), {}, "exercises", "", 0)
    assert doctest.DocTestRunner().run(examples) == (0, PAGE.count(">>> "))


def test_results_for_programs(cli, outputs):
    data = cli("mark", "week3", "returned.csv", "--json").data
    assert data["students"][0] == {
        "student": 1,
        "right": 3,
        "wrong": 2,
        "unreadable": 0,
        "blank": 0,
    }
    assert data["slips"][0] == {"answers": 2, "students": 2, "slip": "V leaves out </s> or <unk>."}
    result = cli("mark", "week3", "returned.csv", "--per-answer", "--csv")
    rows = list(csv.DictReader(io.StringIO(result.out)))
    assert [row["verdict"] for row in rows] == [each["verdict"] for each in data["answers"]]
    assert len(rows) == 10


def test_an_answer_stays_text(cli, outputs):
    Path("odd.csv").write_text("student,question,answer\n1,1,=SUM(A1)\n1,2,\x1b[2J\n9,1,1/2\n")
    result = cli("mark", "week3", "odd.csv", "--per-answer", "--csv")
    assert ",'=SUM(A1)," in result.out
    assert "line 4: the key has no such student" in result.err
    assert "\x1b" not in cli("mark", "week3", "odd.csv").out


def test_a_seed_is_drawn_and_nothing_is_replaced(cli):
    seed = re.search(r"seed (\d+)", cli("exercises", "-o", "a").out)[1]
    cli("exercises", "-o", "b", "--seed", seed)
    assert Path("a/key.md").read_bytes() == Path("b/key.md").read_bytes()
    again = cli("exercises", "-o", "a")
    assert (again.status, "never replace" in again.err) == (1, True)
    assert Path("a/key.md").read_bytes() == Path("b/key.md").read_bytes()
