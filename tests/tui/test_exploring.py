"""The corpus pane, the views of the counts, and changing the corpus."""

from pathlib import Path

import pytest

from smoothlab_tui import commands
from tui.driver import opened


async def test_the_corpus_pane_follows_the_cursor(exercise):
    async with exercise as screen:
        await screen.type("She likes coding")
        assert "“likes coding” occurs once 3 She [likes coding]" in screen.pane("corpus")
        await screen.enter("I like mathematics")
        assert "never occurs; “mathematics” occurs once" in screen.pane("corpus")
        assert "2 Prakriti likes [mathematics]" in screen.pane("corpus")


async def test_search_and_load_a_line(exercise):
    async with exercise as screen:
        await screen.press("ctrl+f", *"likes", "enter")
        assert "Search: “likes” occurs 2 times" in screen.text
        await screen.press("down", "enter", "enter")
        assert screen.box == "she likes coding"
        await screen.enter("/find like zebras")
        assert "“like zebras” never occurs" in screen.text


async def test_a_long_corpus_scrolls_to_its_end():
    Path("long.txt").write_text(
        "".join(f"w{n % 7} v{n % 11}\n" for n in range(29_999)) + "the end\n"
    )
    async with opened("long.txt", order=2) as screen:
        await screen.press("f2", "f2", "f2", "end")
        assert screen.rows("corpus")[-2] == "›30000 the end"
        await screen.press("enter")
        assert screen.box == "the end"


async def test_overview(exercise):
    async with exercise as screen:
        await screen.enter("/overview")
        view = screen.pane("view")
        assert "3 sentences, 9 tokens, 7 types" in view
        assert "1 8 5 62.5%" in view and "2 11 10 90.9%" in view
        await screen.enter("/unk rarest:2")
        assert "2 types became <unk>: i like" in screen.pane("view")


async def test_ngrams_sort_and_filter(exercise):
    async with exercise as screen:
        await screen.enter("/ngrams")
        assert screen.rows("view")[2] == "coding </s> 2 1.0000 0.2727"  # 3/11
        await screen.enter("/filter likes", "/sort words")
        assert screen.rows("view")[2:7] == [
            "likes coding 1 0.5000 0.1818",
            "likes mathematics 1 0.5000 0.1818",
            "prakriti likes 1 1.0000 0.2000",
            "she likes 1 1.0000 0.2000",
            "",
        ]
        await screen.click("smoothed", "view")
        assert screen.rows("view")[2].startswith("prakriti likes")
        await screen.enter("/filter", "/ngrams 1", "/sort count")
        assert screen.rows("view")[2] == "</s> 3 0.25000 0.19048"  # 4/21


async def test_the_grid_has_three_kinds_of_figures(exercise):
    async with exercise as screen:
        await screen.type("I like coding")
        await screen.command("/grid")
        assert screen.rows("view")[1:4] == ["i like coding </s>", "<s> 1 0 0 0", "i 0 1 0 0"]
        await screen.press("f6")
        assert screen.rows("view")[3] == "i 0.1000 0.2000 0.1000 0.1000"
        await screen.press("f6")
        assert screen.rows("view")[2] == "<s> 0.500 0.250 0.250 0.250"


async def test_each_word_under_each_method_and_next_words(exercise):
    async with exercise as screen:
        await screen.type("I like")
        await screen.press("f4", "f4")
        assert screen.rows("view")[1:4] == [
            "method i like </s>",
            "Unsmoothed 0.333 1.000 0",
            "▸Laplace 0.167 0.200 0.100",
        ]
        await screen.press("f4")
        assert screen.rows("view")[2].startswith("coding 0.2000 ███")


async def test_plots():
    async with opened("town") as screen:
        await screen.enter("/plot")
        await screen.until("100 ┫")
        assert "count against rank" in screen.text and screen.pane("chart").count("•") > 15
        await screen.press("f6")
        await screen.until("N_r against r")
        assert "fit, slope -2." in screen.text
        await screen.press("escape")
        assert "against" not in screen.text


async def test_no_label_of_a_plot_is_cut_short():
    Path("many.txt").write_text("".join(f"the w{number}\n" for number in range(8300)))
    async with opened("many.txt") as screen:
        await screen.enter("/plot")
        await screen.until("1,000 ┫")
        labels = screen.rows("chart")[-1].split()
        assert labels == ["1", "10", "100", "1,000"]


async def test_adding_a_sentence_and_undoing_it_leave_the_file_alone():
    text = "I like coding\nPrakriti likes mathematics\nShe likes coding\n"
    Path("mine.txt").write_text(text)
    async with opened("mine.txt", method="laplace", order=2) as screen:
        await screen.press(*"I like mathematics", "f5")
        assert "mine.txt +1" in screen.lines[0]
        assert "P = 54/17303" in screen.text  # 3/13 × 3/11 × 2/11 × 3/11
        await screen.press("down", "ctrl+z")
        assert "3 sentences" in screen.lines[0] and "P = 9/6655" in screen.text
    assert Path("mine.txt").read_text() == text


async def test_opening_with_path_completion(exercise):
    Path("my texts").mkdir()
    Path("my texts/café.txt").write_bytes("café noir\n".encode("cp1252"))
    async with exercise as screen:
        await screen.press("ctrl+o", *"my", "tab", "tab")
        assert screen.box == "/open my texts/café.txt"
        await screen.press("enter")
        assert "--encoding" in screen.pane("status") and "coding" in screen.lines[0]
        await screen.enter("/open my texts/café.txt --encoding cp1252")
        assert "café.txt · 1 sentence (lines) · order 2 · Laplace" in screen.lines[0]
        assert "1 café noir" in screen.pane("corpus")
        await screen.press("ctrl+z")
        assert "coding · 3 sentences" in screen.lines[0]


async def test_sentences_can_be_found_another_way():
    Path("prose.txt").write_text("We ran. We hid. They sat.\n")
    async with opened("prose.txt", sentences="prose") as screen:
        assert "3 sentences (prose)" in screen.lines[0]
        await screen.enter("/sentences lines")
        assert "1 sentence (lines)" in screen.lines[0]


async def test_pasting_a_corpus(exercise):
    async with exercise as screen:
        await screen.paste("a b\r\nb c\r\n")
        assert "pasted text · 2 sentences" in screen.lines[0] and "V = 5" in screen.text
        await screen.enter("/paste")
        await screen.until("Paste or write a corpus")
        await screen.pilot.press("x", "enter", "y", "enter", "z", "ctrl+s")
        await screen.until("3 sentences")
        assert screen.rows("corpus")[1:4] == ["1 x", "2 y", "3 z"]


async def test_every_tuned_value_is_shown():
    async with opened("town") as screen:
        await screen.enter("/tune")
        assert "discounts=" in screen.pane("view") and "strength=" in screen.pane("view")


async def test_a_narrow_grid_says_which_columns_it_has():
    async with opened("town", size=(80, 24)) as screen:
        await screen.type("my sister went to the market")
        await screen.command("/grid")
        assert "columns 2-6 of 7 sister went to the market <s>" in screen.pane("view")


@pytest.mark.parametrize(
    ("view", "heading"),
    [
        ("/plot", "rank,count"),
        ("/ngrams", "n-gram,count"),
        ("/test 10%", "method,perplexity"),
        ("/tune", "k,perplexity"),
    ],
)
async def test_the_first_export_waits_for_a_view_that_is_being_worked_out(view, heading):
    Path("long.txt").write_text("".join(f"w{n % 7} v{n % 11}\n" for n in range(12_000)))
    async with opened("long.txt", method="add-k", order=2) as screen:
        for line in view, "/export view.csv":  # With no frame between them.
            commands.run(screen.app.bench, line)
        assert not Path("view.csv").exists()
        await screen.settled()
    assert Path("view.csv").read_text().startswith(heading)
