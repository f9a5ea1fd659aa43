"""A lecturer's tools, and keys that reach the program in every terminal."""

import re
from pathlib import Path

import pytest

from smoothlab import InputError
from smoothlab_tui import commands, launch
from smoothlab_tui.lessons.player import load_lesson, with_lessons
from smoothlab_tui.panes import VIEWS, chrome
from smoothlab_tui.repl import Repl
from smoothlab_tui.session import opening
from tui.driver import opened, running

QUESTION = """# Asking
/open coding
/order 2
/method laplace
> I like mathematics
/word like
What does it get?
/reveal
It gets {P}.

> She likes coding
Another.
"""
# Whatever the exercise gives: 1/1500 and its factors, bits and perplexity, a bar, a share.
AN_ANSWER = re.compile(r"(?<![=\d])\d+\.\d|\d/\d|\d%|∞|because of|[▏▎▍▌▋▊▉█░]")
# VS Code or macOS's Terminal keeps these, or a laptop needs Fn for them.
A_LOST_KEY = re.compile(r"\b(?:f\d+|pg ?(?:up|dn)|ctrl\+[qpf])\b|\^[qpf]|⇧|shift\+", re.IGNORECASE)


def asking(size=(120, 36)):
    Path("ask.lesson").write_text(QUESTION)
    return running(launch.lesson_screen("ask.lesson"), size)


async def test_a_clicker_asks_reveals_and_stops_at_the_end():
    async with asking() as screen:
        assert "step 1 of 2" in screen.text and "enter reveal" in screen.pane("lesson")
        assert "P = ?" in screen.text and not AN_ANSWER.search(screen.text)
        assert "(c(i like) + 1) / (c(i) + V) = ?" in screen.pane("why")
        await screen.press("pagedown")
        assert "step 1 of 2" in screen.text and "It gets 1/1500." in screen.text
        assert "P = 1/1500" in screen.text
        await screen.press("pageup")
        assert "1500" not in screen.text and "order 2" in screen.lines[0]
        await screen.press(*["pagedown"] * 4)
        assert "step 2 of 2" in screen.text and "That was the last step" in screen.text
        await screen.enter("/step 1")
        assert "What does it get?" in screen.text
        await screen.enter("/step 3")
        assert "from 1 to 2" in screen.pane("status")
        await screen.enter("/leave")
        await screen.press("pagedown")
        assert "order 1" in screen.lines[0]


@pytest.mark.parametrize(
    ("keys", "left"),
    [
        ([*"she likes"], "she likes"),
        (["down", *"she"], "she"),
        (["end", *"!"], "I like mathematics!"),
        ([*" too"], "I like mathematics too"),
        ([*"/order 1", "enter"], "I like mathematics"),
        (["end", *" x", "pagedown", *"she"], "she"),
        (["enter", "enter", *"I"], "I"),
    ],
)
async def test_typing_replaces_a_steps_sentence_unless_it_goes_on_from_it(keys, left):
    async with asking() as screen:
        await screen.press(*keys)
        assert screen.box == left


async def test_a_lesson_started_by_its_command_gives_way_to_a_paste(exercise):
    Path("ask.lesson").write_text(QUESTION)
    async with exercise as screen:
        await screen.enter("/lesson ask.lesson")
        await screen.paste("she likes")
        assert screen.box == "she likes"


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
async def test_no_view_shows_a_hidden_figure(size):
    async with opened("coding", method="laplace", order=2, size=size) as screen:
        await screen.enter("/pin I like mathematics", "/pin I like coding", "/hide")
        await screen.enter("/grid probabilities", "/test 34%")
        await screen.press("ctrl+l", *"I like ma")
        assert "I like mathematics" not in screen.pane("entry")
        await screen.type("thematics /match 1/1800")
        await screen.press("enter")
        for view in VIEWS:
            screen.app.controls.perform(f"/view {view}")
            await screen.settled()
            assert not AN_ANSWER.findall(screen.text.replace("on 34%", "")), view
        await screen.command("/grid counts")
        assert "like 0 0 0 0" in screen.pane("view")
        await screen.command("/reveal")
        assert "P = 1/1500" in screen.text


async def test_hidden_pins_are_not_in_the_order_of_the_answer(exercise):
    async with exercise as screen:
        await screen.enter("/pin she likes coding", "/pin coding I likes", "/zoom pins")
        assert screen.rows("view")[2].startswith("she likes coding")
        await screen.enter("/hide")
        assert screen.rows("view")[2:4] == ["coding I likes ? ?", "she likes coding ? ?"]


def test_the_prompt_hides_the_same_figures(capsys):
    Path("ask.lesson").write_text(QUESTION)
    launch.run_demo("ask.lesson", plain=True)
    question, answer = capsys.readouterr().out.split("It gets")
    assert "P = ?" in question and not AN_ANSWER.findall(question) and "P = 1/1500" in answer

    prompt = Repl(with_lessons(opening.default_bench()))
    lines = ["/hide", "/method laplace", "/open coding", "/order 2", "I like mathematics"]
    lines += ["/word 3", "/match 1/1800", "P(mathematics | like)", "I like mathematics"]
    for line in [*lines, *(f"/view {view}" for view in VIEWS), "/words"]:
        prompt.enter(line)
    assert not AN_ANSWER.findall(capsys.readouterr().out + prompt.toolbar("I like")[0][1])
    prompt.enter("/reveal")
    assert "P = 1/1500" in capsys.readouterr().out


async def test_a_question_is_recorded_and_played_again(exercise):
    async with exercise as screen:
        await screen.press(*"I like mathematics")
        await screen.enter("/hide", "/zoom why", "/say What?", "/reveal", "/record mine.lesson")
    *_, asked, answered = load_lesson("mine.lesson").scenes
    assert (asked.caption, asked.state.hidden, asked.state.zoomed) == ("What?", True, True)
    assert not answered.state.hidden


def test_a_step_asks_one_question():
    Path("two.lesson").write_text("One?\n/reveal\nTwo?\n/reveal\n")
    with pytest.raises(InputError, match="line 4: A step asks one question"):
        load_lesson("two.lesson")


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
async def test_zoom_gives_one_view_all_the_room(size):
    async with opened("coding", method="laplace", order=2, size=size) as screen:
        for line, title in {"/zoom": "Words", "/why": "Why", "/zoom scores": "Methods"}.items():
            await screen.press("ctrl+l", *f"I like {line}", "enter")
            (pane,) = screen.app.controls.board.in_sight
            assert pane.region.width == size[0] and pane.region.bottom == size[1] - 2
            assert screen.rows("view")[0].startswith(title)
        await screen.press("escape")
        assert "Corpus" in screen.text


async def test_only_the_methods_taught_so_far_are_listed():
    async with asking() as screen:
        await screen.press(*"/only mle add-k", "enter")
        listed = [row.split()[0] for row in screen.rows("methods")[2:-1] if row]
        assert listed == ["Unsmoothed", "▸Laplace", "Add-k"]
        await screen.press("down", "down")
        assert "Unsmoothed" in screen.lines[0] and "Laplace" not in screen.text
        await screen.enter("/only mel")
        assert "Did you mean 'mle'?" in screen.pane("status")
        await screen.enter("/leave keep")
        assert "Laplace" in screen.pane("methods") and "P = ?" not in screen.text


async def test_the_mouse_lowers_and_raises_the_order(exercise):
    async with exercise as screen:
        for button, order in ("‹", 1), ("›", 2), ("›", 3):
            await screen.click(button, "footer")
            assert f"order {order}" in screen.lines[0]


def test_every_key_is_a_command_that_can_be_typed():
    for line in [*commands.KEYS.values(), *commands.teaching.CLICKER.values()]:
        assert commands.split(line) == ("", line) and commands.parse(line)


def test_no_footer_or_command_names_a_key_that_may_not_arrive():
    for hints in chrome.TYPING, chrome.IN_A_LESSON, chrome.IN_A_PANE, chrome.IN_A_COMMAND:
        footer = chrome.footer(hints, 300)
        assert not A_LOST_KEY.findall("".join(span.text for span in footer))
        assert all(commands.parse(span.command) for span in footer if span.command)
    assert not [c.name for c in commands.COMMANDS.values() if A_LOST_KEY.search(c.help)]


@pytest.mark.parametrize("sentence", ["", "I like coding"])
async def test_no_view_names_a_key_that_may_not_arrive(sentence):
    async with opened("town", method="add-k", order=2) as screen:
        await screen.enter("/tune")
        await screen.press("ctrl+l", *sentence)
        for view in VIEWS:
            screen.app.controls.perform(f"/view {view}")
            await screen.settled()
            assert not A_LOST_KEY.findall(screen.text), view


async def test_help_gives_each_key_its_command(exercise):
    async with exercise as screen:
        await screen.pilot.resize_terminal(120, 200)
        await screen.enter("/help")
        await screen.until("a higher order")
        for key, line in commands.KEYS.items():
            assert re.search(rf" {re.escape(key)} +{line} ", screen.text), key
