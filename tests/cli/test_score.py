"""The figures are those of the `coding` exercise: bigrams, V = 9, worked by hand."""

import csv
import io
import math
from pathlib import Path

import pytest

import smoothlab
from smoothlab_tui.cli import scored

LAPLACE = ("coding", "-m", "laplace", "-n", "2")
SENTENCE = "I like mathematics"


def rows_of(result):
    assert result.status == 0, result.err
    return list(csv.DictReader(io.StringIO(result.out)))


def test_json_has_the_fixed_fields(cli):
    line = cli("score", *LAPLACE, SENTENCE, "--json").data
    assert (line["text"], line["fraction"]) == (SENTENCE, "1/1500")
    assert line["log10_probability"] == pytest.approx(-math.log10(1500), rel=1e-11)
    assert line["tokens"] == [
        {"token": "i", "probability": 0.166666666667, "unknown": False},
        {"token": "like", "probability": 0.2, "unknown": False},
        {"token": "mathematics", "probability": 0.1, "unknown": False},
        {"token": "</s>", "probability": 0.2, "unknown": False},
    ]


def test_the_table_has_units_and_the_notes_go_elsewhere(cli):
    result = cli("score", *LAPLACE, SENTENCE)
    heading, row = result.out.splitlines()
    assert heading.split()[:6] == ["log10", "P", "P", "fraction", "bits", "perplexity"]
    assert row.split()[:7] == ["-3.1761", "0.000667", "1/1500", "10.55", "6.2233", "4", "0"]
    assert "V = 9: 7 word types + </s> + <unk>" in result.err
    assert "read as lines" in result.err


@pytest.mark.parametrize(
    ("sentence", "options", "blame"),
    [
        (SENTENCE, ("-m", "mle", "-n", "2"), "like mathematics"),
        (SENTENCE, ("-m", "mle", "-n", "9"), "<s> i like mathematics"),
        ("I like coding </s> coding", ("-m", "mle"), "<s> coding"),
        ("like like", ("-m", "mle", "--markers", "none"), "like like"),
        ("I like canoes", ("-m", "mle", "-n", "1"), "canoes"),
        ("I like canoes", ("--unk", "none"), "canoes"),
    ],
)
def test_a_zero_is_null_and_names_its_ngram(cli, sentence, options, blame):
    _, line = cli("score", "coding", "I like coding", sentence, *options, "--json").lines
    assert (line["log10_probability"], line["fraction"], line["blame"]) == (None, "0", blame)
    assert f"0 because of: {blame}]" in cli("score", "coding", sentence, *options).out


def test_stupid_backoff_is_called_a_score(cli):
    command = ("score", "coding", SENTENCE, "-m", "stupid-backoff")
    heading = cli(*command).out.splitlines()[0]
    assert "log10 score" in heading
    assert "perplexity" not in heading
    assert cli(*command, "--json").data["normalised"] is False
    assert "log10_score" in rows_of(cli(*command, "--csv"))[0]


@pytest.mark.parametrize("through", ["pipe", "file"])
def test_one_result_for_each_line_and_none_is_split(cli, through):
    lines = ["I like coding. They like rain. She likes coding.", "", "  ", "zebra", "last"]
    Path("in.txt").write_bytes(data := ("\ufeff" + "\r\n".join(lines)).encode())
    source = ("--input", "in.txt") if through == "file" else ()
    found = cli("score", *LAPLACE, *source, "--sentences", "prose", "--json", stdin=data).lines
    assert [line["text"] for line in found] == lines
    assert len(rows_of(cli("score", *LAPLACE, *source, "--csv", stdin=data))) == len(lines)
    assert cli("score", *LAPLACE, *source, stdin=data).out.count("\n") == 1 + len(lines)


def test_per_word_gives_bits_order_and_the_unknown_flag(cli):
    rows = rows_of(cli("score", *LAPLACE, "I like Zebras", "--per-word", "--csv"))
    assert [(row["token"], row["order"], row["unknown"]) for row in rows] == [
        ("i", "2", "0"),
        ("like", "2", "0"),
        ("zebras", "1", "1"),
        ("</s>", "1", "0"),
    ]
    expected = pytest.approx([math.log2(n) for n in (6, 5, 10, 9)], rel=1e-11)
    assert [float(row["bits"]) for row in rows] == expected
    tokens = cli("score", *LAPLACE, "I like Zebras", "--per-word", "--json").data["tokens"]
    assert [token["bits"] for token in tokens] == expected


@pytest.mark.parametrize("markers", ["both", "start", "end", "none"])
@pytest.mark.parametrize("tokens", ["words", "whitespace", "chars"])
def test_bulk_output_equals_scoring_one_sentence_at_a_time(cli, markers, tokens):
    lines = [
        "<s> I like qq </s>",
        "",
        "zz </s> <s> yy <unk> coding",
        'नमस्ते 中文 "\\\x1b[2J',
        "</s>",
    ]
    options = ("--markers", markers, "--tokens", tokens)
    found = cli("score", "coding", *options, "--json", stdin="\n".join(lines)).lines
    model = smoothlab.load("coding", markers=markers, tokens=tokens)
    for line, text in zip(found, lines, strict=True):
        assert [tuple(token.values()) for token in line["tokens"]] == [
            (token.token, pytest.approx(token.probability, rel=1e-10), token.unknown)
            for token in model.score(text).tokens
        ]


def test_other_columns_are_kept_and_never_replace_ours(cli):
    Path("in.csv").write_text('id,token,sentence\n007,"a,b",I like\n8,=1+1,\n')
    command = ("score", *LAPLACE, "--input", "in.csv", "--column", "sentence")
    rows = rows_of(cli(*command, "--per-word", "--csv"))
    assert [(row["id"], row["input_token"], row["token"]) for row in rows] == [
        ("007", "a,b", "i"),
        ("007", "a,b", "like"),
        ("007", "a,b", "</s>"),
        ("8", "'=1+1", "</s>"),
    ]
    assert [line["id"] for line in cli(*command, "--json").lines] == ["007", "8"]


def test_json_fields_keep_their_values(cli):
    record = '{"id": 0.1234567890123456, "tags": [1, NaN], "text": "I like mathematics"}\n'
    line = cli("score", *LAPLACE, "--column", "text", "--json", stdin=record).data
    assert (line["id"], line["tags"], line["fraction"]) == (0.1234567890123456, [1, None], "1/1500")


def test_a_field_that_comes_too_late_for_the_heading_is_not_dropped_silently(cli):
    Path("a.jsonl").write_text('{"text": "I"}\n')
    Path("b.jsonl").write_text('{"text": "I", "late": 1}\n')
    command = ("score", "coding", "-i", "a.jsonl", "-i", "b.jsonl", "--column", "text")
    assert "'late'" in cli(*command, "--csv").err
    assert cli(*command, "--json").lines[1]["late"] == 1


def test_lines_are_numbered_across_inputs_under_one_heading(cli):
    Path("in.txt").write_text("I\nlike\n")
    rows = rows_of(cli("score", "coding", "-i", "in.txt", "-i", "-", "--csv", stdin="coding\n"))
    assert [(row["line"], row["text"]) for row in rows] == [
        ("1", "I"),
        ("2", "like"),
        ("3", "coding"),
    ]


def test_fractions_stop_with_a_note_once_they_are_costly(cli, monkeypatch):
    monkeypatch.setattr(scored, "MOST_FRACTIONS", 1)
    result = cli("score", *LAPLACE, SENTENCE, "I like coding", SENTENCE, "--json")
    assert [line["fraction"] for line in result.lines] == ["1/1500", None, "1/1500"]
    assert "From line 2 on" in result.err


@pytest.mark.parametrize("text", ["-nice day", "- I like", "--help me", "-5", "none", "[1]"])
def test_a_sentence_is_taken_as_typed(cli, text):
    assert cli("score", "coding", text, "--json").data["text"] == text


def test_a_word_that_is_also_a_file_is_scored_with_a_note(cli):
    Path("test").write_text("other words\n")
    result = cli("score", "coding", "test", "--json")
    assert result.data["text"] == "test"
    assert "--input test" in result.err


def test_one_dashed_word_needs_two_dashes_before_it(cli):
    assert "put -- before it" in cli("score", "coding", "-x").err
    assert cli("score", "coding", "--json", "--", "-x").data["text"] == "-x"


@pytest.mark.parametrize("style", ["text", "json", "markdown", "latex"])
@pytest.mark.parametrize("detail", [(), ("--per-word",)])
def test_text_cannot_steer_the_terminal(cli, style, detail):
    text = "\x1b[2J \x9b1m \u202e \udcff"
    result = cli("score", "coding", text, "--tokens", "whitespace", "--format", style, *detail)
    assert result.status == 0
    assert result.out.replace("\n", "").isprintable()


def test_wide_characters_leave_the_columns_aligned(cli):
    lines = cli("score", "coding", "中 abcdefg", "--per-word").out.splitlines()
    assert len({len(line) + line.count("中") for line in lines}) == 1
