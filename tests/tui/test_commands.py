"""Commands in the box, the palette, help and history."""

import re
from pathlib import Path

import pytest

from smoothlab_tui import commands
from smoothlab_tui.session.history import History
from tui.driver import opened

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("line", "sentence", "command"),
    [
        ("/order 2", "", "/order 2"),
        ("a b /match 1/2", "a b", "/match 1/2"),
        ("/open /tmp/order", "", "/open /tmp/order"),
        ("and/order 1 / 2", "and/order 1 / 2", ""),
        ("see /usr/bin", "see /usr/bin", ""),
        ("/ is a slash", "/ is a slash", ""),
    ],
)
def test_a_line_splits_into_sentence_and_command(line, sentence, command):
    assert commands.split(line) == (sentence, command)


def test_no_key_or_name_is_used_twice():
    listed = [command for group in commands.GROUPS.values() for command in group]
    assert len(listed) == len(commands.COMMANDS)
    assert sum(len(command.keys) for command in listed) == len(commands.KEYS)


def test_the_manual_names_every_command():
    manual = (DOCS / "screen.md").read_text("utf-8")
    assert set(commands.COMMANDS) <= set(re.findall(r"`/([a-z-]+)", manual))


async def test_commands_complete_and_keep_the_sentence(exercise):
    async with exercise as screen:
        await screen.type("I like mathematics /me")
        assert "choose the smoothing method" in screen.pane("menu") and "1/1500" in screen.text
        await screen.press("tab", *"add")
        assert "Add k to every count" in screen.pane("menu")
        await screen.press("enter")
        assert screen.box == "I like mathematics" and "P = 9/6655" in screen.text
        await screen.press(*"/set k=1", "enter")
        assert screen.box == "I like mathematics" and "P = 1/1500" in screen.text
        await screen.type("S")
        assert screen.box == "S"


async def test_conventions_show_what_v_contains(exercise):
    async with exercise as screen:
        await screen.type("I like mathematics")
        await screen.command("/unk none")
        assert "P = 8/8019" in screen.text and "V = 8: 7 word types + </s> " in screen.text
        await screen.command("/markers none")
        assert "P = 1/256" in screen.text and "V = 7" in screen.text  # 2/16 × 2/8 × 1/8
        await screen.command("/vocabulary-size 10")
        assert "V = 10, as given" in screen.text and "P = 4/2299" in screen.text
        await screen.enter(
            "/vocabulary-size off", "/markers both", "/unk min-count:2", "/vocabulary"
        )
        listed = ["1 </s> 3", "2 <unk> 5", "3 coding 2", "4 likes 2", "i is <unk>"]
        assert screen.rows("view")[2:7] == listed


async def test_tokens_case_and_pruning(exercise):
    async with exercise as screen:
        await screen.enter("/case keep")
        await screen.type("i like ")
        assert "“i” is unknown" in screen.text and "case kept" in screen.lines[0]
        await screen.enter("/tokens chars", "/method katz", "/prune 0,1")
        assert "tokens chars" in screen.lines[0] and "prune 0,1" in screen.lines[0]
        await screen.enter("/method laplace")
        assert "Laplace" in screen.lines[0] and "prune" not in screen.lines[0]


async def test_match_names_the_slip(exercise):
    async with exercise as screen:
        await screen.type("I like mathematics")
        await screen.enter("/match 1/1800")
        assert "divided by the count of the end marker" in screen.pane("view")
        assert "(1+1)/(1+9) = 2/10 (1+1)/(3+9) = 2/12" in screen.pane("view")
        await screen.pilot.resize_terminal(80, 50)
        await screen.settled()
        assert "yours: (1+1)/(3+9) = 2/12" in screen.pane("view")


async def test_mistakes_get_a_cause_and_a_remedy(exercise):
    async with exercise as screen:
        for line, message in {
            "/metod x": "Did you mean /method?",
            "/method katzz": "Did you mean 'katz'?",
            "/order 99": "from 1 to 32",
            "/set k=1": "laplace has no parameters",
            "/open nowhere.txt": "no file or folder 'nowhere.txt'",
            "/undo now": "takes nothing after it",
            "/match 1/2": "needs a sentence",
            "/tune": "no parameters to tune",
            "/temperature -1": "at least 0",
        }.items():
            await screen.enter(line)
            assert message in screen.pane("status")
        assert "order 2 · Laplace" in screen.lines[0]


async def test_help_lists_keys_and_commands(exercise):
    async with exercise as screen:
        await screen.press("f1")
        await screen.until("a higher order")
        seen = screen.text
        for _ in range(5):
            await screen.press("pagedown")
            seen += screen.text
        assert "/record FILE" in seen
        await screen.press("escape")
        await screen.type("I")
        assert "P = 1/60" in screen.text


async def test_the_palette_runs_commands(exercise):
    async with exercise as screen:
        await screen.press(*"I like", "ctrl+p", *"heat map")
        assert screen.rows("menu")[1].startswith("▸/grid")
        await screen.press("enter")
        assert "Grid: each word" in screen.text and screen.box == "I like"
        await screen.press("ctrl+p", *"smoothing method", "enter")
        assert screen.box == "/method "


async def test_history_lasts_between_runs(exercise, tmp_path):
    async with exercise as screen:
        await screen.enter("She likes coding", "/order 1")
    assert History(tmp_path / "state/smoothlab/history").lines == ["/order 1", "She likes coding"]
    async with opened("coding") as screen:
        await screen.press("ctrl+r", *"she")
        assert "/order 1" not in screen.pane("menu")
        await screen.press("enter")
        assert screen.box == "She likes coding"


def test_history_that_cannot_be_written_lasts_for_the_run(tmp_path):
    (tmp_path / "file").write_text("")
    history = History(tmp_path / "file" / "history")
    history.store_string("a line")
    assert history.lines == ["a line"]


async def test_the_mouse_works(exercise):
    async with exercise as screen:
        await screen.type("I like ")
        await screen.press("shift+tab")  # To the end of the list.
        await screen.click("mathematics", "offers")
        await screen.click("Unsmoothed", "methods")
        assert "0 because of “like mathematics”" in screen.text
        await screen.click("<s>", "view")
        assert "Why: P(i | <s>)" in screen.text
        await screen.click("Grid", "tabs")
        await screen.click("probabilities", "view")
        assert "[probabilities]" in screen.text
        await screen.click("like", "entry")
        await screen.type("x")
        assert screen.box == "I xlike mathematics "
        await screen.click("Corpus", "corpus")
        await screen.press("backspace")
        assert screen.box == "I like mathematics "


async def test_a_theme_recolours_the_panes(exercise):
    def ground():
        return screen.app.screen.get_style_at(60, 12).bgcolor.get_truecolor().red

    async with exercise as screen:
        assert ground() < 64
        await screen.enter("/theme textual-light")
        await screen.pilot.pause(0.1)
        assert ground() > 192
