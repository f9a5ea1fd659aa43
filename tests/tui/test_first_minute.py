"""What a newcomer meets: the example, the families, the glossary and the textbook's views."""

import re
from pathlib import Path

import pytest

import smoothlab
from smoothlab_tui.cli.app import run
from smoothlab_tui.reports import figures, glossary
from tui.driver import opened

SIZES = [(80, 24), (120, 36), (200, 50)]


@pytest.mark.parametrize("size", SIZES)
async def test_it_opens_on_an_example_that_typing_replaces(size):
    async with opened("coding", size=size, example=True, method="laplace", order=2) as screen:
        assert screen.box == "I like mathematics"
        said = "An example. Type a sentence to replace it", "among 6 words each time.", "Start here"
        assert all(text in screen.text for text in said)  # The fourth root of 1,500 is 6.2.
        await screen.press("down", *"/help V", "enter", "escape")
        await screen.type("she likes")
        assert screen.box == "she likes" and "An example" not in screen.text
        assert "Why: P(likes | she)" in screen.text and "Start here" not in screen.text


async def test_an_arrow_keeps_the_example_and_shows_its_arithmetic():
    async with opened("coding", example=True, order=2) as screen:
        await screen.press("left")
        assert screen.box == "I like mathematics" and "Why: P(" in screen.text


@pytest.mark.parametrize("repeats", [1, 3000])
async def test_the_example_for_a_users_corpus_is_from_it(repeats):
    Path("own.txt").write_text("Hi.\nOne two three four five.\n" * repeats)
    async with opened("own.txt", example=True) as screen:
        assert screen.box == "one two three four five ."
        await screen.type("hi")
        assert screen.box == "hi"


async def test_families_open_as_the_arrows_reach_every_method(exercise):
    async with exercise as screen:
        await screen.type("I like mathematics")
        assert "+ Good-Turing family (3)" in screen.pane("methods")
        assert "Katz" not in screen.pane("methods")
        reached = set()
        for _ in smoothlab.all_methods():
            await screen.press("down")
            reached.add((method := screen.app.bench.model.method).name)
            assert f"▸{method.title}" in screen.pane("methods")
        assert reached == set(smoothlab.all_methods())
        await screen.click("Good-Turing family", "methods")
        assert "▸Good-Turing" in screen.pane("methods") and "Katz" in screen.pane("methods")
        await screen.command("/unfold")
        assert all(
            each.title in screen.pane("methods") for each in smoothlab.all_methods().values()
        )


async def test_no_method_is_painted_as_the_winner(exercise):
    async with exercise as screen:
        await screen.type("I like mathematics")
        await screen.command("/methods")
        for name in ("methods", "view"):
            rows = screen.app.controls.board.panes[name].content.rows
            roles = {span.role for row in rows for span in row}
            assert "bad" in roles and "good" not in roles


async def test_a_missing_full_stop_is_named_while_it_dominates():
    Path("own.txt").write_text("a b .\n" * 30)
    async with opened("own.txt", method="laplace", order=2) as screen:
        await screen.type("a b")
        assert "no full stop: +4.78 bits" in screen.text  # log2(35 × (31/35)²)
        assert "it ends with no full stop" in screen.text
        await screen.type(".")
        assert "full stop" not in screen.text


async def test_a_long_fraction_is_left_out(exercise):
    async with exercise as screen:
        await screen.type("I like mathematics")
        assert "P = 1/1500 = " in screen.text
        await screen.type(" she likes coding i like she")
        assert re.search(r"P = [\d.e-]+  ", screen.text)


@pytest.mark.parametrize(
    ("format_for", "values", "expected"),
    [
        (figures.small_column, [0.5, 0.000548, 0], ["0.500000", "0.000548", "0"]),
        (figures.small_column, [0.5, 2e-7], ["5.00e-01", "2.00e-07"]),
        (figures.ranked_column, [0.5, 0.0002, 2e-7], ["0.50000", "0.00020", "<0.00001"]),
        (figures.amount_column, [3.14159, 12345.6, float("inf")], ["3", "12,346", "∞"]),
        (figures.number_column, [0.5, 1 / 30], ["0.50000", "0.03333"]),
    ],
)
def test_a_column_has_one_format(format_for, values, expected):
    assert list(map(format_for(values), values)) == expected


async def test_at_200_columns_figures_stay_beside_their_labels():
    async with opened("coding", size=(200, 50), order=2) as screen:
        await screen.enter("/ngrams")
        assert re.search(r"coding </s> {1,20}2 ", screen.text)


async def test_the_header_says_tuned_only_after_tuning():
    async with opened("town", method="interpolation") as screen:
        await screen.enter("/set lambdas=0.125,0.225,0.325,0.325")
        assert "Interpolation · your values" in screen.pane("header")
        await screen.enter("/method add-k", "/tune")
        assert re.search(r"k=[\d.]+, tuned", screen.pane("header"))
        await screen.enter("/set k=0.3")
        assert screen.pane("header").endswith("k=0.3")


@pytest.mark.parametrize("term", [*glossary.TERMS, *smoothlab.all_methods()])
def test_every_term_and_method_has_two_sentences(term):
    name, meaning = glossary.look_up(term)
    assert name == term and len(re.findall(r"\.(?: |$)", meaning)) == 2 and len(meaning) < 200


async def test_help_explains_a_term_a_method_or_a_command(exercise):
    async with exercise as screen:
        for asked, answer in {
            "Perplexity": "lower is better",
            "kneser ney": "San",
            "k": "A parameter of Add-k",
            "undo": "/undo:",
            "perplexty": "Did you mean 'perplexity'?",
        }.items():
            await screen.enter(f"/help {asked}")
            assert answer in screen.pane("status")
        await screen.press("f1")
        await screen.press("end")
        assert "several models at once" in screen.text


async def test_the_whole_table_has_row_totals(exercise):
    async with exercise as screen:
        await screen.enter("/table")
        assert "coding i like likes mathematics prakriti she </s> <unk> total" in screen.rows(
            "view"
        )
        assert "likes 1 0 0 0 1 0 0 0 0 2" in screen.rows("view")
        await screen.press("f6")
        assert "like 0.2000 0.1000" in screen.pane("view") and "<unk> total" in screen.pane("view")
        await screen.enter("/table good-turing")
        assert "1 10 1/5 1/60 " in screen.pane("view")  # 2 × 1/10, over 12 bigrams.


async def test_the_picture_of_smoothing_moves_as_the_parameter_turns():
    async with opened("coding", method="add-k", order=2) as screen:
        await screen.type("I like mathematics")
        await screen.command("/smoothing")
        before = screen.pane("view")
        assert re.search("coding 1 1.000 █+ 0.273", before) and "now have 72.7%" in before
        await screen.press("shift+up")  # To k = 1.
        after = screen.pane("view")
        assert re.search("coding 1 1.000 █+ 0.200", after) and "▸mathematics 0 0 0.100" in after


@pytest.mark.parametrize("size", SIZES)
async def test_the_curves(size):
    Path("test.txt").write_text("I like mathematics\n")
    async with opened("coding", size=size, method="laplace") as screen:
        await screen.enter("/curve order test.txt")
        assert "1 8.83 " in screen.pane("view") and "2 6.22 " in screen.pane("view")
        await screen.enter("/order 2", "/curve size")
        assert "training tokens" in screen.pane("view") and "9 6.22 " in screen.pane("view")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("table coding -n 2 --csv", "likes,1,0,0,0,1,0,0,0,0,2"),
        ("smoothing coding like -n 2 -m laplace", "now have 80%"),
        ("smoothing coding -n 1 -m laplace --markers none --top 1", "now have 5.88%"),  # 1/17
        ("glossary add one", "seen once more"),
    ],
)
def test_the_command_line_has_them_too(line, expected, capsys):
    assert run(line.split()) == 0
    assert expected in capsys.readouterr().out
