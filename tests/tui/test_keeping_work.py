"""Nothing that the user wrote is lost to a lesson, to a command or to quitting."""

import pytest

from smoothlab_tui import launch
from tui.driver import running

QUESTION = "Quit without saving?"


@pytest.mark.parametrize("ending", [[*"/leave", "enter"], [*"/step 7", "enter", "f8"]])
async def test_a_lesson_gives_back_all_that_the_user_had(exercise, ending):
    async with exercise as screen:
        await screen.enter("I like coding", "She likes coding", "/add I like mathematics")
        await screen.press("ctrl+l", *"I like", "left")
        bench = screen.app.bench
        had, shown = bench.state, screen.lines[:-2]
        for name in "zeros", "kneser-ney":
            screen.app.controls.perform(f"/lesson {name}")
            await screen.settled()
        assert "She likes coding" not in screen.text
        await screen.press("end", *ending)
        assert bench.state == had and screen.lines[:-2] == shown
        await screen.press("ctrl+z")
        assert "3 sentences" in screen.lines[0]


async def test_what_is_written_during_a_lesson_outlasts_it(exercise):
    async with exercise as screen:
        await screen.enter("/pin I like coding", "/lesson zeros", "/paste a b / c d", "/forward")
        await screen.enter("/pin a b", "/leave")
        assert screen.app.bench.state.pins == ("I like coding", "a b")
        await screen.press("ctrl+z")
        assert "pasted text" in screen.lines[0]


async def test_a_lessons_corpus_can_be_kept(exercise):
    async with exercise as screen:
        await screen.enter("/pin I like coding", "/lesson kneser-ney", "/leave keep")
        assert "town" in screen.lines[0] and "i like coding" in screen.pane("pins").lower()
        await screen.press("ctrl+z")
        assert "coding" in screen.lines[0]


@pytest.mark.parametrize(
    ("lines", "asked"),
    [
        (["/paste a b / c d"], True),
        (["/add a b"], True),
        (["/paste a b", "/open town"], True),
        (["/add a b", "/open coding"], True),
        (["/paste a b", "/lesson zeros"], True),
        (["/paste a b", "/tokens chars"], True),
        (["/paste a b", "save", "/add c d"], True),
        (["/add a b", "save", "/undo", "/add c d"], True),
        (["/paste a b", "/add c d", "save", "/order 1", "/tokens chars"], False),
        (["/paste a b", "save", "/paste c d", "save"], False),
        (["/add a b", "/undo"], False),
        (["/open town", "a b"], False),
    ],
)
async def test_quitting_asks_about_text_that_is_in_no_file(exercise, lines, asked):
    async with exercise as screen:
        for line in lines:
            if line == "save":
                screen.app.bench.mark_saved(screen.app.bench.model.corpus)
            else:
                await screen.enter(line)
        await screen.press("ctrl+q")
        assert screen.app.return_code == (None if asked else 0)
        assert not asked or QUESTION in screen.text


async def test_a_lessons_own_text_is_not_asked_about(tmp_path):
    (tmp_path / "mine.lesson").write_text("/paste a b\n/add c d\n")
    async with running(launch.lesson_screen("mine.lesson")) as screen:
        await screen.press("ctrl+q")
        assert screen.app.return_code == 0


async def test_only_an_answer_ends_the_question(exercise, tmp_path):
    (tmp_path / "corpus-1.txt").touch()
    async with exercise as screen:
        await screen.enter("/paste a b", "/open town")
        for key in ["ctrl+c"] * 4 + ["ctrl+q"]:
            await screen.press(key)
        assert QUESTION in screen.text
        await screen.press("s")
        assert screen.box == "/save corpus-2.txt" and "pasted text" in screen.lines[0]
        await screen.enter("/quit")
        await screen.press("q")
        assert screen.app.return_code == 0


async def test_the_paste_box_keeps_its_text(exercise):
    async with exercise as screen:
        await screen.enter("/paste")
        await screen.press(*"red fox")
        await screen.press("escape")
        await screen.enter("/paste")
        assert "red fox" in screen.text
        await screen.press("ctrl+q")
        await screen.until(QUESTION)
        await screen.press("escape")
        assert screen.rows("corpus")[1] == "1 red fox"


@pytest.mark.parametrize(
    ("moves", "typed", "shown"),
    [
        (["ctrl+left"], " /order 1", "order 1"),
        (["ctrl+left"], "/order 1", "order 1"),
        (["ctrl+left", "left"], " /order 1", "order 1"),
        (["home"], "/order 1", "order 1"),
        (["left"] * 14, "/why", "Why: P(like | i)"),
        (["left"] * 14, " /why", "Why: P(like | i)"),
        (["left"] * 14, "/method ml\t", "order 2 · Unsmoothed"),
        (["ctrl+left"], " /ord\t1", "order 1"),
    ],
)
async def test_a_command_runs_from_inside_the_sentence(exercise, moves, typed, shown):
    async with exercise as screen:
        keys = ["tab" if key == "\t" else key for key in typed]
        await screen.press(*"I like mathematics", *moves, *keys, "enter")
        assert screen.box == "I like mathematics" and not screen.app.bench.state.pins
        assert shown in screen.text


async def test_words_typed_before_a_command_stay_and_other_slashes_are_text(exercise):
    async with exercise as screen:
        await screen.press(*"I coding", "ctrl+left", *"like /order 3", "backspace", "1", "enter")
        assert screen.box == "I like coding" and "order 1" in screen.lines[0]
        await screen.press(*"km/h and/or ", "enter")
        assert screen.app.bench.state.pins == ("I like km/h and/or coding",)
