import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

SOURCES = ("a=a.txt", "b=b.txt", "-m", "laplace", "-n", "1")


@pytest.fixture(autouse=True)
def corpora(folder):
    Path("a.txt").write_text("x x y\n")
    Path("b.txt").write_text("z z y\n")


def test_a_json_line_for_each_line(cli):
    first, blank, last = cli("classify", *SOURCES, "--json", stdin="x y\n\nz\n").lines
    # x has 3/9 under a and 1/9 under b, each moved a hundredth of the way to 2/9: log2(299/101).
    assert (first["label"], first["margin"]) == ("a", pytest.approx(1.565790 / 3, abs=1e-6))
    assert first["bits"]["b"] - first["bits"]["a"] == pytest.approx(first["margin"])
    assert (blank["label"], blank["margin"], last["label"]) == (None, None, "b")


def test_records_keep_their_fields_and_a_target_signs_the_margin(cli):
    Path("in.csv").write_text("id,label,words\n7,gold,x\n8,gold,z\n")
    arguments = "classify", *SOURCES, "-i", "in.csv", "--column", "words", "--target", "b"
    rows = list(csv.DictReader(cli(*arguments, "--csv").out.splitlines()))
    assert [(row["id"], row["input_label"], row["label"]) for row in rows] == [
        ("7", "gold", "a"),
        ("8", "gold", "b"),
    ]
    assert float(rows[0]["margin"]) == pytest.approx(-float(rows[1]["margin"]))
    first = cli(*arguments, "--json").lines[0]
    assert (first["id"], first["input_label"], first["margin"] < 0) == ("7", "gold", True)


def test_a_pipe_is_answered_line_by_line():
    command = [sys.executable, "-m", "smoothlab_tui", "classify", *SOURCES, "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for text, label in ((b"x\n", "a"), (b"z\n", "b")):
            process.stdin.write(text)
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["label"] == label


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a=a.txt"], "two sources or more"),
        (["a=a.txt", "a=b.txt"], "Name them apart"),
        (["a=a.txt", "b="], "not NAME=SOURCE"),
        (["a=a.txt", "b=-"], "only once"),
        (["a.txt", "b.txt", "--target", "c"], "Choose from: a.txt, b.txt"),
        (["a.txt", "b.txt", "-m", "stupid-backoff"], "probabilities"),
    ],
)
def test_refusals(cli, arguments, message):
    result = cli("classify", *arguments, stdin="x\n")
    assert (result.status, result.out) == (1, "")
    assert message in result.err


def test_read_and_the_prompt_list_the_same_words(cli):
    Path("new.txt").write_text("I like coding\nI Coding\n")
    model = "coding", "-m", "laplace", "-n", "2"
    listed = cli("read", model[0], "new.txt", *model[1:], "--json").data
    assert [(each["word"], each["line"]) for each in listed] == [
        ("Coding", 2),
        ("I", 1),
        ("like", 1),
    ]
    printed = cli("repl", *model, stdin="/read new.txt\n/export words.json\n/surprise\n").out
    assert "I [Coding]" in printed
    assert "Why: P(coding | i)" in printed
    assert json.loads(Path("words.json").read_text()) == listed


def test_the_prompt_sets_each_sentence_against_the_second_corpus(cli):
    printed = cli("repl", "a.txt", "-n", "1", stdin="/against b.txt\nx\nz\n/words\nx\n").out
    assert re.findall(r"Sounds like (\w+)", printed) == ["a", "b"]
