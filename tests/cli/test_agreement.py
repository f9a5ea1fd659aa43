"""The command line, the prompt and the screen give the same tables."""

import csv
import io
import re
from pathlib import Path

import pytest

from smoothlab_tui import commands
from smoothlab_tui.repl import Repl
from smoothlab_tui.session import opening
from tui.driver import opened

SENTENCE = "the bus was late"
OPTIONS = ("-m", "witten-bell", "-n", "2")
FEATURES = {
    "/next": ("next", "book.txt", SENTENCE, "--top", "100"),
    "/ngrams 1": ("ngrams", "book.txt", "--length", "1", "--top", "1000"),
    "/filter the": ("ngrams", "book.txt", "--containing", "the", "--top", "1000"),
    "/grid probabilities": ("ngrams", "book.txt", "--grid", SENTENCE, "--cells", "probabilities"),
    "/overview": ("ngrams", "book.txt", "--overview"),
    "/test 10%": ("compare", "book.txt", "10%"),
    "/test other-book.txt": ("compare", "book.txt", "other-book.txt"),
}
FORMATS = {"csv": "csv", "json": "json", "md": "markdown", "tex": "latex", "txt": "text"}


@pytest.fixture
def prompt(capsys):
    repl = Repl(opening.default_bench())
    for line in "/open book.txt", "/method witten-bell", "/order 2":
        commands.run(repl.bench, line)

    def enter(*lines):
        """What the last line prints."""
        for line in lines:
            repl.enter(line)
            out, err = capsys.readouterr()
            assert not err
        return out

    return enter


def words_of(text):
    """Without bars, which are as long as there is room for, or the marks of a frame."""
    return " ".join(re.sub("[█▏▎▍▌▋▊▉▸]", " ", text).split())


@pytest.mark.parametrize("command", FEATURES)
async def test_three_front_ends_agree(cli, prompt, command):
    printed = {
        end: cli(*FEATURES[command], *OPTIONS, "--format", s).out for end, s in FORMATS.items()
    }
    at_the_prompt = prompt(SENTENCE, command)
    prompt(*(f"/export prompt.{end}" for end in FORMATS))
    async with opened("book.txt", method="witten-bell", order=2, size=(160, 40)) as screen:
        await screen.type(SENTENCE)
        for line in command, "/export screen.csv":
            await screen.command(line)
        on_the_screen = screen.pane("view")
    assert {end: Path(f"prompt.{end}").read_text("utf-8") for end in FORMATS} == printed
    assert Path("screen.csv").read_text("utf-8") == printed["csv"]
    rows = words_of(" ".join(printed["txt"].split("\n\n")[-1].splitlines()[1:6]))
    assert len(rows) > 20 and rows in words_of(at_the_prompt) and rows in words_of(on_the_screen)


def test_a_sentences_words_agree_with_score(cli, prompt):
    prompt(f"{SENTENCE} zebra", "/export words.csv")
    scored = cli("score", "book.txt", f"{SENTENCE} zebra", *OPTIONS, "--per-word", "--csv").out
    ours = csv.DictReader(io.StringIO(Path("words.csv").read_text("utf-8")))
    for shown, line in zip(ours, csv.DictReader(io.StringIO(scored)), strict=True):
        assert (shown["word"], shown["unknown"]) == (line["token"], line["unknown"])
        assert float(shown["bits"]) == pytest.approx(float(line["bits"]))


def test_perplexity_on_a_share_is_that_of_the_test_view(cli, prompt):
    prompt("/test 10%", "/export test.csv")
    rows = {row[0]: row for row in csv.reader(Path("test.csv").read_text("utf-8").splitlines())}
    found = cli("perplexity", "book.txt", "10%", *OPTIONS, "--json").data
    assert float(rows["witten-bell"][1]) == pytest.approx(found["perplexity_known"])


def test_a_curve_is_tuned_and_tested_on_shares_as_perplexity_is(cli):
    given = "book.txt", "20%", "--heldout", "20%", "-m", "add-k", "--json"
    third_order = cli("curve", *given).data[2]["perplexity"]
    assert third_order == pytest.approx(cli("perplexity", *given).data["perplexity_known"])


def test_steps_on_a_pruned_model_can_be_recorded_and_played(cli):
    cli("train", "book.txt", "--prune", "0,1", "--heldout", "10%", "-o", "pruned.smoothlab")
    assert cli("repl", "pruned.smoothlab", stdin="the bus\n/record steps.lesson\n").status == 0
    assert "the bus" in cli("demo", "steps.lesson").out
