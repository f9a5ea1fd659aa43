import csv
import io

import pytest

from smoothlab_tui.reports import figures
from smoothlab_tui.reports.tables import Table, export

TABLE = Table(("word", "count", "P"), [("a|b_c", 1200, 1 / 3), ("=cmd", None, -0.5)])


def test_csv_has_full_figures_and_no_formulas():
    assert export(TABLE, "csv") == "word,count,P\na|b_c,1200,0.333333333333\n'=cmd,,-0.5\n"


@pytest.mark.parametrize("text", ['say "hi"', "a,b", "a\nb", "a\rb", " a ", "中文"])
def test_a_csv_reader_gets_the_text_back(text):
    written = export(Table(("x", "y"), [(text, 1)]), "csv")
    assert list(csv.reader(io.StringIO(written, newline=""))) == [["x", "y"], [text, "1"]]


def test_markdown():
    assert export(TABLE, "markdown").splitlines() == [
        "| word | count | P |",
        "| --- | ---: | ---: |",
        r"| a\|b\_c | 1,200 | 0.3333 |",
        r"| \=cmd | - | -0.5 |",
    ]


def test_latex():
    lines = export(TABLE, "latex").splitlines()
    assert (lines[0], lines[-1]) == (r"\begin{tabular}{lrr}", r"\end{tabular}")
    assert r"a\textbar{}b\_c & 1,200 & 0.3333 \\" in lines


@pytest.mark.parametrize(
    ("share", "drawn"), [(0, "    "), (0.375, "█▌  "), (1, "████"), (9, "████"), (-1, "    ")]
)
def test_a_bar_keeps_its_width(share, drawn):
    assert figures.bar(share, 4) == drawn


def test_a_tiny_probability_is_not_shown_as_zero():
    assert figures.probability(-1000.0) == "1.00e-1000"
