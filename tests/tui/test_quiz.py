"""/quiz and `P(word | history)`, by key presses and at the prompt."""

import subprocess
import sys
from pathlib import Path

import pytest

from tui.driver import opened

# Its corpus has five sentences, of which two begin with "birds", and nine word types.
QUIZ = "/quiz laplace good-turing seed=4071"


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_a_quiz_from_start_to_finish(size):
    async with opened("coding", size=size) as screen:
        await screen.enter(QUIZ)
        view = screen.pane("view").replace("\xa0", " ")
        assert "Question 1 of 4" in view
        assert "What is P(birds | <s>)?" in view
        assert (view.count("<s> birds"), view.count("<s> foxes")) == (2, 3)
        assert "V is the number of different words" in view
        assert "3/16" not in screen.text
        assert "V = 9" not in screen.text
        await screen.press("enter")
        assert "Question 1 of 4" in screen.text
        await screen.press(*"3/15", "enter")
        assert "Not 3/15, but 3/16" in screen.text
        assert "V is 10, not 11" in screen.text
        assert "(2 + 1) / (5 + 11)" in screen.text
        assert screen.box == ""
        await screen.press("enter", *"no idea", "enter")
        assert "Can't read 'no idea'" in screen.text
        await screen.enter("?")
        assert "4/16 × 1/14 × 2/12 × 4/14 = 1/1176" in screen.text
        await screen.press("enter", *f"{4732 ** (1 / 5):.2f}", "enter")
        assert "Right: 5.433" in screen.text
        await screen.press("enter", *"3 / 34", "enter", "enter")
        assert "Quiz: 2 of 4 right" in screen.text


async def test_leaving_the_quiz_and_coming_back(exercise):
    async with exercise as screen:
        await screen.enter("/quiz")
        assert "Question 1 of 8" in screen.text
        await screen.press("?", "enter", "enter", "escape", *"I like mathematics")
        assert "1/1500" in screen.text
        await screen.command("/quiz")
        assert "Question 2 of 8" in screen.text
        for line, message in [("/quiz katz", "Unknown method"), ("/quiz seed=x", "whole number")]:
            await screen.enter(line)
            assert message in screen.text


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_one_probability_as_it_is_typed(size):
    async with opened("coding", size=size, method="laplace", order=2) as screen:
        await screen.press("ctrl+l", *"P(")
        assert "Name the word to predict" in screen.text
        for key in "coding | likes)":
            await screen.press(key)
        assert "Why: P(coding | likes)" in screen.text
        assert "(1 + 1) / (2 + 9) = 2/11" in screen.text
        await screen.press("tab", "left", "left")
        assert screen.box == "P(coding | likes)"
        await screen.command("/match 2/9")
        assert "V is 7, not 9" in screen.text


async def test_no_view_or_odd_question_fails(exercise):
    async with exercise as screen:
        for text in ("P(likes coding </s> | <s> she)", "P(<s> | i)", "P(zebra | yak)", "P(|)"):
            await screen.enter(text)
            for name in ("why", "methods", "next", "grid", "pins", "words", "word 1", "draw"):
                await screen.command(f"/{name}")
                assert screen.app.is_running
        assert "P(zebra | yak)" in screen.app.bench.state.pins
        assert "P(|)" not in screen.app.bench.state.pins


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_the_books_good_turing_figure_is_in_sight(size):
    Path("fish.txt").write_text("carp " * 10 + "perch " * 3 + "cod cod trout salmon eel")
    options = {"method": "good-turing", "order": 1, "markers": "none", "estimator": "raw"}
    async with opened("fish.txt", size=size, **options) as screen:
        await screen.press("ctrl+l", *"P(trout)")
        assert "1/8" in screen.pane("why")
        assert "1/27" in screen.pane("why")
        await screen.command("/match 1/27")
        assert "1/27 is in our working too" in screen.text


def test_both_at_the_prompt():
    lines = ["P(coding | likes)", "/match 2/9", QUIZ, "3/16", "", "/words", "I like mathematics"]
    command = [sys.executable, "-m", "smoothlab_tui", "repl", "coding", "-m", "laplace", "-n", "2"]
    out = subprocess.check_output(command, input="\n".join(lines), encoding="utf-8")
    for wanted in ("(2 + 9) = 2/11", "V is 7, not 9", "Right: 3/16", "Question 2 of 4", "1/1500"):
        assert wanted in out
