import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

from smoothlab.explanation import from_log10
from smoothlab.output import Cells, Column, Table, aligned, display_width, streamed
from smoothlab.output import write_table as export
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.report import figure

TABLE = Table(
    Column("word", "word", ["a|b_c", "=cmd"]),
    figure("count", [1200, None]),
    figure("P", [1 / 3, -0.5]),
)
HARMLESS = ("+animate", "-", "--", "=", "@home", "-3.5e-2", "+/-", "-ing", "- well, no!", "-(")


def test_csv_has_full_figures_and_no_formulas():
    assert export(TABLE, "csv") == "word,count,P\na|b_c,1200,0.333333333333\n'=cmd,,-0.5\n"


@pytest.mark.parametrize(
    "text",
    [
        *("=1+1", "=cmd|' /C calc'!A0", "+SUM(A1)", "-2+3+cmd|' /C calc'!A0", "@SUM (1)"),
        *(' \t+HYPERLINK("x")', "-1+\nEXEC(1)", "+'[b.xls]s'!A1"),
    ],
)
def test_what_a_spreadsheet_could_run_is_guarded(text):
    written = export(Table(Column("x", "x", [text])), "csv")
    assert list(csv.reader(io.StringIO(written, newline=""))) == [["x"], [f"'{text}"]]


def test_score_gives_back_a_users_own_cells_and_bare_punctuation(cli):
    Path("items.csv").write_text("feature,sentence\n+animate,I - like\n")
    command = ("score", "coding", "--input", "items.csv", "--column", "sentence", "--per-word")
    rows = list(csv.DictReader(io.StringIO(cli(*command, "--csv").out)))
    assert (rows[1]["feature"], rows[1]["token"]) == ("+animate", "-")


def test_columns_are_for_people_for_programs_or_for_both():
    table = Table(
        Column("id", None, np.array([7, 8])),
        Column("share", "per cent", np.array([0.5, 0.125]), figures.percent),
        Column(None, "word", Cells(["x"], np.array([0, 0]))),
    )
    assert aligned(table) == ["per cent  word", "     50%  x", "   12.5%  x"]
    assert export(table, "csv") == "id,share\n7,0.5\n8,0.125\n"
    assert json.loads(export(table, "json"))[1] == {"id": 8, "share": 0.125}
    assert r"12.5\% & x" in export(table, "latex")


@pytest.mark.parametrize("style", ["text", "csv", "markdown", "latex"])
def test_blocks_of_rows_make_one_table(style):
    def table(*numbers):
        return Table(Column("number", "number", np.array(numbers), "%d"))

    assert "".join(streamed([table(1, 2), table(3)], style)) == export(table(1, 2, 3), style)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("λ×", 2),
        ("中文", 4),
        ("e\u0301", 1),
        ("हिन्दी", 5),
        ("🇬🇧", 2),
        ("👍🏽", 2),
        ("👩\u200d🔬", 2),
    ],
)
def test_width(text, cells):
    assert display_width(text) == cells


@pytest.mark.parametrize("text", ['say "hi"', "a,b", "a\nb", "a\rb", " a ", "中文", *HARMLESS])
def test_a_csv_reader_gets_the_text_back(text):
    written = export(Table(Column("x", "x", [text]), figure("y", [1])), "csv")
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
    assert from_log10(-1000.0) == "1.00e-1000"
