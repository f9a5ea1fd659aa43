"""Ordinary inputs that are easy to misread, given to the command line as a user would."""

import json
from pathlib import Path

import pytest

from smoothlab_tui.cli.app import run


@pytest.fixture
def result(tmp_path, monkeypatch, capsys):
    """Writes the files, runs the command with --json, and returns its one result."""
    monkeypatch.chdir(tmp_path)

    def call(files, *arguments):
        for name, text in files.items():
            Path(name).write_text(text, "utf-8")
        status = run([*arguments, "--json"])
        out, err = capsys.readouterr()
        assert status == 0, err
        return json.loads(out)

    return call


def test_a_record_passes_through_with_its_line_breaks_and_nulls(result):
    record = {"text": "The bus was late.\nWe went to the park.\n\nThe cat is asleep.", "by": None}
    files = {"posts.jsonl": json.dumps(record)}
    score = result(files, "score", "town", "--input", "posts.jsonl", "--column", "text")
    assert {name: score[name] for name in record} == record
    assert score["sentences"] == 3


def test_perplexity_counts_unknown_words_if_the_file_gives_them_a_probability(result):
    """So it is `perplexity`, not `perplexity_known`, that matches SRILM's ppl on such a file."""
    unigrams = "-99\t<s>\n-1\t</s>\n-1\tred\n-4\t<unk>\n"
    files = {
        "open.arpa": f"\\data\\\nngram 1=4\n\n\\1-grams:\n{unigrams}\n\\end\\\n",
        "test.txt": "red zebra\n",
    }
    figures = result(files, "perplexity", "open.arpa", "test.txt")
    assert figures["perplexity"] == pytest.approx(10 ** ((1 + 4 + 1) / 3))
    assert figures["perplexity_known"] == pytest.approx(10 ** ((1 + 1) / 2))
