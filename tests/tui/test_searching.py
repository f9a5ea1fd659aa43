"""Searching on the screen and at the prompt."""

from pathlib import Path

import pytest

from smoothlab_tui import commands
from smoothlab_tui.panes import searching
from smoothlab_tui.repl import Repl
from smoothlab_tui.session import opening
from tui.driver import opened


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("The Fox ran.\nA fox hid, 2*3 times.\nThe foxes ate.\n", "utf-8")
    Path("texts/b.txt").write_text("Hens saw the fox.\n", "utf-8")


async def test_a_search_is_live_and_escape_leaves_no_trace():
    async with opened("texts") as screen:
        await screen.press("end", "ctrl+u", *"/find fox")
        assert "“fox” occurs 3 times" in screen.pane("view")
        await screen.type("*")
        assert "“fox*” occurs 4 times a:1 The [Fox] ran." in screen.pane("view")
        await screen.type("|")
        assert "needs a word on each side" in screen.pane("view")
        await screen.press("escape")
        assert "Search" not in screen.text
        assert not screen.app.bench.recorded


async def test_sorting_opening_a_hit_and_going_back():
    async with opened("texts") as screen:
        await screen.enter("/find fox*", "/sort right")
        assert [row.split()[0] for row in screen.rows("view")[1:5]] == ["›b:1", "a:3", "a:2", "a:1"]
        await screen.press("down", "down", "enter")
        assert "Hit 3 of “fox*”: a, line 2" in screen.pane("view")
        assert screen.rows("view")[1:4] == [
            "1 The Fox ran.",
            "▸2 A fox hid, 2*3 times.",
            "3 The foxes ate.",
        ]
        await screen.press("escape")
        assert screen.rows("view")[3].startswith("›a:2")
        await screen.press("escape")
        assert screen.app.bench.state.view == "words"


@pytest.mark.parametrize(
    ("lines", "row", "title"),
    [
        (["/forms fox*"], "fox 3 75.0%", "“fox” occurs 3 times"),
        (["/find the fox*", "/fillers 2"], "fox 2 66.7%", "“the fox” occurs 2 times"),
        (["/collocates fox", "/sort count"], ". 2", "occurs 2 times near “.”"),
        (["/punctuation", "/collocates fox", "/sort count"], "the 2", "2 times near “the”"),
        (["/dispersion fox"], "a.txt 2 17", "occurs 2 times in texts"),
        (
            ["/keywords coding", "/sort count", "/punctuation off"],
            "fox 3 0",
            "“fox” occurs 3 times",
        ),
        (["/ngrams 3", r"/filter 2\*3"], "2 * 3 1", r"“2 \* 3” occurs once"),
        (["/unk min-count:2", "/ngrams 1"], "<unk> 12", "“<unk>” occurs 12 times"),
        (
            ["/type Hens saw the zebra", "/longest"],
            "Hens saw the 3 1 b:1",
            "“hens saw the” occurs once",
        ),
    ],
)
async def test_enter_on_a_row_opens_its_concordance(lines, row, title):
    async with opened("texts") as screen:
        for line in lines:
            await screen.command(line)
        if not screen.app.controls.board.panes["view"].active:
            await screen.press("f2")
        assert screen.rows("view")[2].startswith(f"›{row}")
        await screen.press("enter")
        assert title in screen.pane("view")
        await screen.press("left")
        assert screen.rows("view")[2].startswith(f"›{row}")


async def test_a_large_corpus_is_searched_in_the_background(monkeypatch):
    monkeypatch.setattr(searching, "_QUICK_TOKENS", 0)
    Path("long.txt").write_text("".join(f"w{n % 7} v{n % 11}\n" for n in range(30_000)))
    async with opened("long.txt", order=2) as screen:
        await screen.press("end", "ctrl+u", *"/find w* v*")
        assert "occurs 30,000 times" in screen.pane("view")
        await screen.press("down", "end")
        assert screen.rows("view")[-2] == "›30000 [w4 v2]"
        await screen.enter("/export hits.csv")
        assert "first 10,000 of 30,000" in screen.pane("status")
        await screen.enter("/ngrams 2", "/sort words reverse")
        assert screen.rows("view")[2].startswith("w6 v9")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["/find fox", "/sort left"], "occurs 3 times a:2 A [fox] hid"),
        (["/find hid", "/hit 1"], "1 The Fox ran. 2 A fox hid"),
        (["/find fox", "/within 2"], "occurs once in texts"),
        (["/collocates fox", "/window 1"], "within 1 word of 3 hits"),
        (["hens", "/collocates"], "Collocates of “hens”"),
        (["/ngrams 1", "/punctuation off"], "13 unigrams"),
        (["/collocates"], "This needs a search"),
        (["/find fox", "/hit 9"], "There is no hit 9"),
        (["/keywords coding", "/sort mi"], "Choose from: log_likelihood, log_ratio"),
        (["/save m.smoothlab", "/open m.smoothlab", "/find fox"], "--with-text"),
    ],
)
def test_at_the_prompt(capsys, lines, expected):
    repl = Repl(opening.default_bench())
    commands.run(repl.bench, "/open texts")
    repl.bench.type("")
    for line in lines:
        capsys.readouterr()
        repl.enter(line)
    assert expected in " ".join("".join(capsys.readouterr()).split())


@pytest.mark.parametrize("first", ["go", "now"])  # One of them fills a row of any width.
async def test_a_passage_loses_no_letter_where_a_row_is_exactly_full(first):
    Path("long.txt").write_text(first + " z" * 150, "utf-8")
    async with opened("long.txt") as screen:
        await screen.enter(f"/find {first}", "/hit 1")
        assert screen.pane("view").split().count("z") == 150
