"""Models and tables out, and models in."""

import csv
from fractions import Fraction
from pathlib import Path

import smoothlab
import smoothlab_data
from tui.driver import opened

ARPA = """\\data\\
ngram 1=5
ngram 2=3

\\1-grams:
-2\t<unk>\t0
-99\t<s>\t-1
-1\t</s>\t0
-1\tred\t-1
-1\trose\t-1

\\2-grams:
0\t<s> red
0\tred rose
0\trose </s>

\\end\\
"""


async def test_an_arpa_model_scores_completes_generates_and_explains():
    Path("tiny.arpa").write_text(ARPA)
    async with opened("tiny.arpa") as screen:
        await screen.press("r", "tab", "r", "tab")
        assert screen.box == "red rose " and "P = 1.000" in screen.text
        await screen.enter("red red")
        assert "P = 1.00e-04" in screen.text  # 1 × (0.1 × 0.1) × (0.1 × 0.1)
        assert "0.1 × 0.1 = 0.01" in screen.pane("why") and "2 red red" in screen.pane("why")
        assert "has no text" in screen.pane("corpus") and "▸ARPA model" in screen.text
        await screen.press("ctrl+l", *"/temperature 0", "enter", "ctrl+t")
        assert screen.box == "red rose"
        for view in "/grid", "/ngrams", "/plot":
            await screen.command(view)
            assert "needs counts" in screen.pane("view")
        await screen.press("up")
        assert "needs counts" in screen.pane("status")
        await screen.enter("/open coding")
        assert "Modified Kneser-Ney" in screen.lines[0]
        await screen.enter("/open tiny.arpa", "/overview")
        assert "ARPA model" in screen.lines[0] and "2 3" in screen.rows("view")


async def test_a_saved_model_keeps_its_settings_and_its_text(exercise):
    async with exercise as screen:
        await screen.enter("/save bare.smoothlab")
        assert "Saved bare.smoothlab. It leaves out the text" in screen.text
        await screen.enter("/save mine.txt", "/save mine.smoothlab --with-text")
        assert "Saved mine.smoothlab" in screen.text and "leaves out" not in screen.text
        assert Path("mine.txt").read_text("utf-8") == smoothlab_data.corpus_text("coding")
        await screen.enter("/save mine.arpa")
        assert "no exact ARPA form" in screen.pane("status") and not Path("mine.arpa").exists()
        await screen.enter("/method katz", "/open mine.smoothlab", "I like mathematics")
        assert "P = 1/1500" in screen.text and "[mathematics]" in screen.text
    assert smoothlab.load("mine.smoothlab").score("I like coding").fraction == Fraction(1, 550)


async def test_tables_and_explanations_export(exercise):
    async with exercise as screen:
        await screen.type("I like mathematics")
        for line in "/export words.csv", "/grid", "/export grid.md", "/why", "/export why.tex":
            await screen.command(line)
    rows = list(csv.reader(Path("words.csv").read_text().splitlines()))
    assert rows[3][:5] == ["mathematics", "like", "0", "1", "0.1"]
    assert "| like | 0 | 0 | 0 | 0 |" in Path("grid.md").read_text()
    assert r"\frac{1}{1500}" in Path("why.tex").read_text()


async def test_an_exported_formula_is_text():
    Path("cells.txt").write_text("=cmd|calc a\n")
    async with opened("cells.txt", tokens="whitespace") as screen:
        await screen.enter("/ngrams 1", "/export cells.csv")
    assert "'=cmd|calc" in [
        row[0] for row in csv.reader(Path("cells.csv").read_text().splitlines())
    ]


async def test_no_file_is_lost():
    Path("source.md").write_text("a b\n")
    Path("notes.md").write_text("mine")
    async with opened("source.md") as screen:
        await screen.enter("/ngrams", "/export source.md --replace")
        assert "never overwritten" in screen.pane("status")
        await screen.enter("/export notes.md")
        assert "--replace" in screen.pane("status") and Path("notes.md").read_text() == "mine"
        await screen.enter("/export notes.md --replace")
    assert Path("source.md").read_text() == "a b\n" and "| n-gram |" in Path("notes.md").read_text()


def test_a_backslash_is_part_of_a_path_on_windows(monkeypatch):
    from smoothlab_tui.commands import sources

    monkeypatch.setattr(sources, "_BACKSLASH_IN_PATHS", True)
    typed = r'C:\texts\a.txt "D:\my texts\b#1.txt" --column t'
    assert sources._words(typed) == [r"C:\texts\a.txt", r"D:\my texts\b#1.txt", "--column", "t"]
