"""Classes, and saying where memory is used, on the command line and at the prompt."""

from pathlib import Path

import pytest

import smoothlab
from smoothlab_tui.repl import Repl
from smoothlab_tui.reports.figures import chance
from smoothlab_tui.session import opening

PETS = "the cat sleeps\na dog sleeps\nthe dog eats\na cat eats\nthe fox eats\n"


@pytest.fixture(autouse=True)
def pets(folder):
    Path("pets.txt").write_text(PETS)


def test_classes(cli):
    found = cli("classes", "pets.txt", "--json").data
    assert sorted(each["words"] for each in found) == [
        ["cat", "dog", "fox"],
        ["eats", "sleeps"],
        ["the", "a"],
    ]
    one = cli("classes", "pets.txt", "fox", "--top", "2", "--csv").out
    assert one.split() == ["word,count", "cat,2", "dog,2"]
    assert len(cli("classes", "pets.txt", "--classes", "2", "--json").data) == 2
    refused = cli("classes", "pets.txt", "dgo")
    assert refused.status and "Did you mean 'dog'?" in refused.err


@pytest.mark.parametrize("method", ["cache", "ensemble"])
@pytest.mark.parametrize(
    "command",
    [("score", "a fox"), ("perplexity", "dev.txt"), ("next", "a"), ("generate",), ("explain", "a")],
)
def test_output_that_depends_on_memory_says_so(cli, method, command):
    name, *rest = command
    for memory in ("on", "off"):
        result = cli(name, "pets.txt", *rest, "-m", method, "-p", f"memory={memory}")
        assert result.status == 0
        assert ("use memory" in result.out + result.err) == (memory == "on")


def test_a_test_file_is_one_document_and_a_scored_line_another(cli):
    Path("twice.txt").write_text("a fox sleeps\na fox sleeps\n")
    first, second = cli("score", "pets.txt", "-i", "twice.txt", "-m", "cache", "--json").lines
    assert first["log10_probability"] == pytest.approx(second["log10_probability"])
    whole = cli("perplexity", "pets.txt", "twice.txt", "-m", "cache", "--json").data
    assert whole["log10_probability"] > 2 * first["log10_probability"] + 0.5


def test_compare_gives_the_figure_without_memory(cli):
    rows = {row["method"]: row for row in cli("compare", "book.txt", "dev.txt", "--json").data}
    assert {name for name in rows if "without_memory" in rows[name]} == {"cache", "ensemble"}
    without = rows["cache"]["without_memory"]["perplexity"]
    assert without == pytest.approx(rows["modified-kneser-ney"]["perplexity"])
    assert rows["cache"]["perplexity"] < without
    assert "without memory" in cli("compare", "book.txt", "dev.txt").out


def test_compare_waits_to_be_asked_for_a_slow_method(cli, monkeypatch):
    monkeypatch.setattr(smoothlab.all_methods()["ensemble"], "compared_up_to", 10)

    def row(*options):
        rows = cli("compare", "pets.txt", "dev.txt", "--json", *options).data
        return next(each for each in rows if each["method"] == "ensemble")

    assert row()["perplexity"] is None and "choose it" in row()["notes"][0]
    assert row("-m", "ensemble")["perplexity"] > 1


def test_explain_lists_the_parts(cli):
    text = " ".join(cli("explain", "pets.txt", "a fox a fox", "-m", "cache", "-n", "2").out.split())
    assert "part probability weight contribution why" in text
    assert "bigram cache 1 0.1 0.1 Seen once after “a” in this text, 2 words ago." in text


def test_the_prompt_remembers_each_line_until_it_is_cleared(capsys):
    repl, line = Repl(opening.default_bench()), "the baker sings"
    model = smoothlab.load("town", method="cache")
    for command in ("/open town", "/method cache"):
        repl.enter(command)
    for entered, expected in ((line, model), (line, model.after(line)), ("/memory clear", model)):
        capsys.readouterr()
        repl.enter(entered)
        assert f"P = {chance(expected.score(line).log10_probability)} " in capsys.readouterr().out
