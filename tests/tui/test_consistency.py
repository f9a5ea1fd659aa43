"""The features work with each other, and nothing is cut short at 80 columns."""

import re
from threading import Event

import pytest

from smoothlab.support.progress import report
from tui.driver import opened

SMALL = 80, 24


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["/only laplace", "/test 10%"], "known: leaving out the unknown words"),
        (["/overview"], "3,052 84.0%"),
        (["/table good-turing"], "1 4,485 152/1495"),
        (["/order 2", "/table good-turing"], "1 3,052 0.21035 3.40e-05 0.208"),
        (["the bus", "/grid"], "[counts] probabilities reconstituted"),
        (["/against coding", "/keywords"], "Keywords of town against coding"),
        (["P(bus | the)", "/memory"], "Memory is empty."),
    ],
)
async def test_a_view_says(lines, expected):
    async with opened("town", size=SMALL) as screen:
        for line in lines:
            await screen.press(*line, "enter")
        assert expected in screen.pane("view")
        assert not re.search(r"\d…", screen.pane("view"))


async def test_the_first_screen_repeats_no_figure_and_cuts_no_line():
    async with opened("town", size=SMALL, example=True) as screen:
        assert "words so far" not in screen.text
        assert "3 unseen trigrams" in screen.pane("sentence")
        assert "…" not in screen.text


async def test_help_spells_every_command_in_full():
    async with opened("coding", size=(80, 200)) as screen:
        await screen.press("f1")
        assert "/curve [order|size [TEST]]" in screen.text
        assert "…" not in "".join(line[:26] for line in screen.lines)


async def test_focus_moves_on_from_a_pane_that_has_gone(exercise):
    async with exercise as screen:
        await screen.type("I like")
        while screen.app.controls._active is not screen.app.query_one("#why"):
            await screen.press("f2")
        await screen.press("f4", "f2")
        assert "┏" in screen.text


async def test_help_explains_the_headings_of_the_tables(exercise):
    meanings = {"contexts": "continuation", "context": "history", "log ratio": "keyword"}
    meanings |= {term: term for term in ("log-likelihood", "t-score", "MI", "logDice", "DP")}
    async with exercise as screen:
        for asked, term in meanings.items():
            await screen.enter(f"/help {asked}")
            assert f" {term}: " in screen.text


async def test_a_stage_that_has_ended_gives_way_to_what_was_asked_for(exercise):
    counted, seen = Event(), Event()

    def work():
        report("Counting", 1)
        counted.set()
        seen.wait(30)

    async with exercise as screen:
        screen.app.bench.jobs.start("lane", "Looking", work, lambda _: None)
        counted.wait(30)
        screen.send("a")
        await screen.drawn()
        text = screen.text
        seen.set()
        assert "Looking" in text and "100%" not in text


async def test_what_the_rungs_add_is_in_one_format():
    async with opened("town", order=2, size=(120, 50)) as screen:
        await screen.type("P(parrot | a)")
        rows = screen.rows("why")
        first = 1 + next(at for at, row in enumerate(rows) if row.endswith("adds"))
        added = [row.split()[-1] for row in rows[first:] if re.search(r" 0\.\d+$|e-\d+$", row)]
        assert (
            len(added) >= 3 and len(set(map(len, added[:3]))) == 1 and "e" not in "".join(added[:3])
        )
