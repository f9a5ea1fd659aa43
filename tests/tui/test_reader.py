import re
from pathlib import Path

import pytest

import smoothlab
from tui.driver import opened


@pytest.fixture(autouse=True)
def texts(isolated):
    Path("new.txt").write_text("I like coding\n\n\tI Coding, Zorg\n")


def style_of(screen, word):
    strips = screen.app.screen._compositor.render_strips()
    return next(part.style for strip in strips for part in strip if part.text == word)


async def test_the_keys_move_the_cursor_and_why_follows(exercise):
    async with exercise as screen:
        await screen.enter("/read new.txt")
        assert "1 I like coding 2 3 I Coding, Zorg" in screen.pane("view")
        assert "P(i | <s>)" in screen.pane("why")
        await screen.press("right", "right")
        assert "“coding” 2.32 bits" in screen.pane("view")  # (1 + 1) / (1 + 9)
        await screen.press("down", "left")
        assert "line 3" in screen.pane("view")
        await screen.press("home", "down", "right")
        assert "P(coding | i)" in screen.pane("why")
        assert "“Coding” 3.32 bits" in screen.pane("view")  # 1 / (1 + 9)
        await screen.click("like", "view")
        assert "P(like | i)" in screen.pane("why")
        await screen.press("enter")
        assert screen.box == "i like"
        await screen.press("ctrl+l", "end")
        assert "“Zorg”" in screen.pane("view")


async def test_tab_visits_the_most_surprising_words_in_turn(exercise):
    async with exercise as screen:
        await screen.enter("/read new.txt")
        for key, word in (("tab", "Coding"), ("tab", "Zorg"), ("shift+tab", "Coding")):
            await screen.press(key)
            assert f"“{word}”" in screen.pane("view")
        await screen.enter("/surprises known")
        assert "Zorg 3.17" not in screen.pane("view")
        await screen.click("[like]", "view")
        assert "“like” 2.32 bits" in screen.pane("view")


async def test_another_method_shades_the_page_again(exercise):
    async with exercise as screen:
        await screen.enter("/read new.txt")
        smoothed = style_of(screen, "like")
        await screen.press("[")
        assert "Unsmoothed" in screen.pane("header")
        assert style_of(screen, "like") != smoothed
        assert style_of(screen, "Coding") == style_of(screen, "4+")  # The legend's last shade.


async def test_without_colour_every_shade_has_its_own_style(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened("coding") as screen:
        await screen.enter("/read new.txt")
        styles = [style_of(screen, name) for name in ("under 1", "1+", "2+", "3+", "4+", "unknown")]
        assert len({(bool(s.bold), bool(s.italic), bool(s.underline)) for s in styles}) == 6


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
async def test_paging_leaves_no_line_unseen(size):
    Path("long.txt").write_text("".join(f"word{n} I like\n" for n in range(70)) + "last " * 300)
    async with opened("coding", size=size) as screen:
        await screen.enter("/read long.txt")
        for key in (" ", ","):
            seen, before = set(), ""
            while before != (before := screen.pane("view")):
                seen |= set(re.findall(r"word(\d+) I", before))
                await screen.press(key)
            assert seen == set(map(str, range(70)))
        await screen.enter("/goto 50")
        assert "“word49”" in screen.pane("view")


async def test_a_method_that_remembers_has_the_document_so_far():
    Path("twice.txt").write_text("The baker sang.\nThe baker sang.\n")
    model = smoothlab.load("town", method="cache")
    _, first, *_, second, _, _, _ = model.score("The baker sang. The baker sang.").tokens
    assert second.bits < first.bits - 0.1
    async with opened("town", method="cache") as screen:
        await screen.enter("/read twice.txt")
        await screen.press("down", "right")
        assert f"“baker” {second.bits:.2f} bits" in screen.pane("view")
        assert f"{second.probability:.4g}" in screen.pane("why")


async def test_the_corpus_itself_other_tokens_and_refusals(exercise):
    smoothlab.load("coding").save("coding.arpa")
    async with exercise as screen:
        await screen.enter("/read")
        assert "Prakriti likes mathematics" in screen.pane("view")
        await screen.enter("/read missing.txt")
        assert "missing.txt" in screen.pane("status")
        await screen.enter("/read new.txt", "/tokens chars")
        await screen.press("home", "right")
        assert "P(l | ␣)" in screen.pane("why")
        await screen.enter("/open coding.arpa", "/read corpus")
        assert "/read FILE" in screen.pane("view")


async def test_against_follows_each_key_and_the_method():
    Path("a.txt").write_text("x x y\n")
    Path("b.txt").write_text("z z y\n")
    async with opened("a.txt", method="laplace", order=1) as screen:
        await screen.enter("/against b.txt")
        await screen.type("x")
        # 3/9 and 1/9, each moved a hundredth of the way to their mean.
        assert "x 1.59 3.16 +1.57" in screen.pane("view")
        assert "Sounds like a, by 0.78" in screen.pane("view")
        await screen.type(" z z")
        assert "Sounds like b, by 0.39" in screen.pane("view")
        await screen.command("/method mle")
        assert "x 1.01 8.64 +7.64" in screen.pane("view")
        await screen.press("ctrl+l", *"new ")
        assert "No verdict" in screen.pane("view")


async def test_against_samples_the_larger_corpus_unless_told_not_to():
    async with opened("town") as screen:
        await screen.enter("/against coding")
        assert "8 samples" in screen.pane("view")
        await screen.enter("/against coding --whole")
        assert "samples" not in screen.pane("view")
