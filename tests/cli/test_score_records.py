"""Stimulus tables and data sets. The figures are the `coding` exercise's: bigrams, V = 9."""

import csv
import io
import json
import math
from pathlib import Path

import numpy as np
import pytest

from smoothlab.files import sources
from smoothlab.output import Cells

SCORE = ("score", "coding", "-m", "laplace", "-n", "2")


def rows_of(result):
    assert result.status == 0, result.err
    header, *rows = csv.reader(io.StringIO(result.out))
    assert len(set(header)) == len(header)
    return [dict(zip(header, row, strict=True)) for row in rows]


def odds(rows, name="bits"):
    return pytest.approx([2 ** float(row[name]) for row in rows])


def test_a_row_for_each_written_word(cli):
    """The comma is unknown: 1/10, and then everything has 1/9."""
    command = (*SCORE, "I like, coding", "--per-word", "--align", "--entropy")
    for rows in (rows_of(cli(*command, "--csv")), cli(*command, "--json").data["words"]):
        assert [row["word"] for row in rows] == ["I", "like,", "coding"]
        assert odds(rows) == [6, 5 * 10, 9]
        assert odds(rows, "end_bits") == [1, 1, 11 / 3]
        assert [(int(row["tokens"]), int(row["unknown"])) for row in rows] == [
            (1, 0),
            (2, 1),
            (1, 0),
        ]
        after_i = 0.2 * math.log2(5) + 0.8 * math.log2(10)
        assert [float(row["entropy"]) for row in rows[1:]] == pytest.approx([after_i, math.log2(9)])


@pytest.mark.parametrize("block", [8, 1 << 20])
def test_a_word_to_a_row_is_running_text_within_its_item(cli, monkeypatch, block):
    monkeypatch.setattr(sources, "BLOCK_CHARACTERS", block)
    item = "{0},I,310,x\n{0},like,295,y\n{0},mathematics,480,z\n"
    count = 4 if block > 8 else 1500  # Past the sample that a table is judged on.
    table = "".join(item.format(f"item{at % 2}") for at in range(count))
    Path("in.csv").write_text(f"Item,word,bits,input_bits\n{table}")
    command = (*SCORE, "-i", "in.csv", "--column", "word", "--group", "item", "--csv")
    for rows in (rows_of(cli(*command, "--align")), rows_of(cli(*command))):
        assert odds(rows) == [6, 5, 10 if "word" in rows[0] else 50] * count
        assert [row["line"] for row in rows] == [str(at + 1) for at in range(3 * count)]
        assert (rows[2]["input_input_bits"], rows[2]["input_bits"]) == ("480", "z")


def test_groups_by_two_fields_of_json(cli):
    rows = [(1, "a", "I"), (1, "a", "like"), (1, "b", "like")]
    lines = "".join(json.dumps(dict(zip("pqt", row, strict=True))) + "\n" for row in rows)
    found = cli(*SCORE, "--column=t", "--group=p", "--group=q", "--align", "--json", stdin=lines)
    assert odds([line["words"][0] for line in found.lines]) == [6, 5, 12]


def test_figures_that_are_formatted_together_look_as_they_do_alone():
    odd = [2.675, 0.125, 0.005, -0.001, 0, 1e300, -np.inf, 999.995]
    values = np.append(np.random.default_rng(1).normal(0, 30, 5000).round(3), odd)
    assert Cells.of_figures(values, "%.2f").rows() == [f"{value:.2f}" for value in values]


def test_a_fragment_has_no_markers(cli):
    tokens = cli(*SCORE, "like coding", "--fragment", "--json").data["tokens"]
    assert [token["token"] for token in tokens] == ["like", "coding"]
    assert tokens[1]["probability"] == 0.2
    blamed = cli("score", "coding", "like like", "-m", "mle", "--fragment", "--json").data["blame"]
    assert blamed == "like like"


def test_a_record_is_passed_through_untouched(cli):
    record = (
        f'{{"z":1.10,"a": 1{"0" * 5000}, "é\\u00e9":{{"tokens":[1E2, -0.0, "NaN\xa0\u200d"]}},\t'
        '"order": 1e999, "text": "other", "body":"I like mathematics. I like coding"'
    )
    result = cli(*SCORE, "--column", "body", "--json", "--brief", stdin=record + "}\r\n")
    assert result.out.startswith(record)
    added = json.loads("{" + result.out.removeprefix(record + ","))
    assert list(added) == ["log10_probability", "perplexity", "sentences"]
    # The full stop is unknown. The sentences have 1/(6 * 5 * 10 * 10 * 9) and 3/(6 * 5 * 5 * 11).
    assert (added["perplexity"], added["sentences"]) == (pytest.approx((27000 * 550) ** (1 / 9)), 2)


def test_only_a_field_of_our_name_is_renamed_and_nothing_steers_a_terminal(cli):
    record = '{"perplexity" : 1.10, "in": {"perplexity": NaN}, "text": "\\"sentences\\": \x9b"}\n'
    assert cli(*SCORE, "--column", "text", "--json", stdin=record).out.startswith(
        '{"input_perplexity" : 1.10, "in": {"perplexity": null}, "text": "\\"sentences\\": \\u009b"'
    )


def test_a_field_of_ids(cli):
    """Five ids, </s> and <unk> make V = 7: 3/10 * 3/9 * 2/10 * 2/8."""
    Path("a.jsonl").write_text('{"ids": [5, 17, 9]}\n{"ids": [5, 17, 0]}\n{"ids": [2, 17, 9]}\n')
    command = ("score", "a.jsonl", *SCORE[2:], "-i", "a.jsonl", "--column", "ids", "--json")
    line = cli(*command, "--brief", "--per-byte").lines[1]
    assert (line["ids"], line["bits_per_byte"]) == ([5, 17, 0], None)
    assert line["perplexity"] == pytest.approx(200**0.25)


def test_bits_per_byte_and_per_written_word(cli):
    expected = pytest.approx([math.log2(1500) / 18, math.log2(1500) / 3])
    scored = cli(*SCORE, "I like mathematics", "--per-byte", "--csv")
    tested = cli("perplexity", *SCORE[1:], "-", "--json", stdin="I like mathematics\n")
    for row in (*rows_of(scored), tested.data):
        assert [float(row["bits_per_byte"]), float(row["bits_per_word"])] == expected
    assert "Unknown words flatter" in scored.err
    assert cli("perplexity", "town", "10%", "--json").data["bits_per_byte"] is None


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "g,t\n1,a\n1,a,b\n", "", "line 3"),
        ("a.csv", "g,t\n1,a\n,b\n", "--group g", "line 3, has no value for 'g'"),
        ("a.csv", "g,t\n1,a\n", "--group item", "Give --group one of 'g', 't'"),
        ("a.jsonl", '{"t": "a"}\n\n{"u": "a"}\n', "", "line 3, has no field 't'"),
        ("a.jsonl", '{"t": "a", "g": 0}\n{"t": "a"}\n', "--group g", "line 2, has no value"),
        ("a.jsonl", '{"t": [1]}\n\n{"t": [1, -100]}\n', "", "a.jsonl, line 3: A token can't be"),
        ("a.txt", "some words\n", "--group g", "--group is for the rows of a table"),
        ("a.csv", "g,t\n1,a\n", "--entropy -m stupid-backoff", "no entropy"),
        ("a.csv", "g,t\n1,a\n", "--brief", "Give --json too"),
    ],
)
def test_bad_input_gets_one_message(cli, name, content, options, message):
    Path(name).write_text(content)
    result = cli("score", "coding", "-i", name, "--column", "t", "--csv", *options.split())
    assert result.status
    assert message in result.err.splitlines()[-1]
    assert not result.out


def test_a_numbered_column_under_two_header_rows_is_not_guessed_at(cli):
    Path("a.csv").write_text("ID,Text\nnumber,what they said\n1,a b\n")
    command = (*SCORE, "-i", "a.csv", "--json", "--column")
    assert "'Text', 'what they said'" in cli(*command, "2").err
    assert cli(*command, "what they said").data["text"] == "a b"
