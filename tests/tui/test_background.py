"""Work that takes a while: loading, building, tuning and testing."""

import re
import time
from pathlib import Path
from threading import Event

import pytest

import smoothlab
from smoothlab.methods.catalogue.skip_gram import SkipGram
from smoothlab.support.progress import report
from tui.driver import opened


@pytest.fixture
def held(monkeypatch):
    """`held(owner, name)` makes that function report 40% done until the event it gives is set."""
    release = Event()

    def hold(owner, name):
        real = getattr(owner, name)

        def slowly(*arguments, **named):
            while not release.is_set():
                report("Working hard", 0.4)
                time.sleep(0.005)
            return real(*arguments, **named)

        monkeypatch.setattr(owner, name, slowly)
        return release

    yield hold
    release.set()


@pytest.fixture
def large():
    Path("large.txt").write_text("a b c\n" * 12_000)
    return "large.txt"


async def test_a_large_corpus_loads_behind_a_progress_bar(large, held):
    release = held(smoothlab, "load")
    async with opened(large, method="mle", settle=False) as screen:
        await screen.until("40% Working hard")
        screen.send(*"a b c")
        await screen.until("❯ a b c")
        assert "town" not in screen.text
        release.set()
        await screen.until("P = 1.000")
        assert "12,000 sentences" in screen.lines[0]


async def test_loading_can_be_cancelled(large, held):
    held(smoothlab, "load")
    async with opened(large, settle=False) as screen:
        await screen.press("escape")
        assert "Cancelled" in screen.text and "town" in screen.lines[0]
        screen.send(*"/open large.txt", "enter", "up")
        await screen.until("still loading")
        await screen.press("escape")
        assert "town" in screen.lines[0]


async def test_a_large_file_that_cannot_be_read_ends_with_its_error():
    Path("bad.txt").write_bytes(b"a b c\n" * 12_000 + b"caf\xe9\n")
    async with opened("bad.txt") as screen:
        pass
    assert "line 12001" in str(screen.app.return_value)


async def test_skip_gram_is_built_only_when_chosen(large, held, monkeypatch):
    monkeypatch.setattr("smoothlab.methods.catalogue.skip_gram._QUICK_PATTERNS", 0)
    release = held(SkipGram, "prepare")
    async with opened(large) as screen:
        await screen.enter("/unfold")
        await screen.type("a b")
        assert "Skip-gram choose to build" in screen.rows("methods")
        assert "preparing" not in screen.text
        screen.send("down")
        await screen.until("40% Working hard")
        assert "▸Skip-gram preparing…" in screen.rows("methods")
        release.set()
        await screen.settled()
        assert "Skip-gram" in screen.lines[0] and "Why: P(b | <s> a)" in screen.text


async def test_quick_changes_of_order_end_at_the_last(large):
    async with opened(large, order=1) as screen:
        await screen.press("pageup", "pageup", "pageup", "up", "pagedown")
        assert "order 3 · Kneser-Ney" in screen.lines[0]


async def test_tuning_shows_before_after_and_a_plot():
    async with opened("town", method="add-k", order=2) as screen:
        await screen.enter("/tune")
        await screen.until("0.0001 ")
        before, after = map(float, re.search(r"(\S+) before → (\S+) after", screen.text).groups())
        assert after < before * 0.7 and "◆" in screen.pane("chart")
        assert "k=0.0" in screen.lines[0]
        await screen.enter("/test 10%")
        assert "at the defaults, as tuning saw this text" in screen.text
        await screen.press("ctrl+z")
        assert "k=0.5" in screen.lines[0]


async def test_tuning_can_be_cancelled(held):
    held(smoothlab, "tune")
    async with opened("town", method="add-k") as screen:
        screen.send(*"/tune", "enter", *"the cat")
        await screen.until("40% Working hard")
        await screen.until("P = ")
        await screen.press("escape")
        assert "Cancelled" in screen.text and "k=0.5" in screen.lines[0]


async def test_every_method_on_a_test_text(exercise):
    Path("test.txt").write_text("I like mathematics\n")
    async with exercise as screen:
        await screen.enter("/test test.txt")
        assert re.search(r"▸Laplace 6\.22 █\S* 6\.22 0%", screen.pane("view"))  # 1500 ** (1/4)
        assert "Unsmoothed ∞" in screen.pane("view")
        await screen.press("pagedown")
        assert "▸Laplace 8.83" in screen.pane("view")  # (194481/32) ** (1/4)


async def test_the_tests_bars_can_be_compared_at_80_columns():
    async with opened("town", size=(80, 24)) as screen:
        await screen.enter(
            "/only kneser-ney witten-bell laplace", "/method kneser-ney", "/test 10%"
        )
        # 14 cells stand for twice the middle figure, so 60.90 gets 14 × 60.90 / 158.62 = 5 3/8.
        assert screen.rows("view")[2:5] == [
            "▸Kneser-Ney 60.90 █████▍",
            "Witten-Bell 79.31 ███████",
            "Laplace 696.02 █████████████▸",
        ]
        await screen.enter("/only all")
        assert "Cache 67.15 ██████" in screen.rows("view")  # 14 × 67.15 / (2 × 77.60)


async def test_a_cancelled_curve_can_be_asked_for_again(exercise, held):
    release = held(smoothlab.exploration, "perplexity_by_order")
    Path("test.txt").write_text("I like mathematics\n")
    async with exercise as screen:
        screen.send(*"/curve order test.txt", "enter")
        await screen.until("Working hard")
        await screen.press("escape")
        assert "Cancelled" in screen.pane("view")
        release.set()
        await screen.enter("/curve")
        assert "2 6.22 " in screen.pane("view")  # 1500 ** (1/4)
        assert "on test.txt · [order]" in screen.pane("view")


async def test_a_curve_reads_a_changed_file_again(exercise):
    async with exercise as screen:
        for text in "She likes coding", "I like mathematics":
            Path("test.txt").write_text(text)
            await screen.enter("/curve order test.txt")
        assert "2 6.22 " in screen.pane("view")
