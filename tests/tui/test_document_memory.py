"""Memory and classes on the screen."""

import pytest

import smoothlab
from smoothlab_tui.reports.figures import chance
from tui.driver import opened


@pytest.fixture
def cache():
    return opened("town", method="cache")


def shown(model, sentence):
    return f"P = {chance(model.score(sentence).log10_probability)} "


async def test_an_entered_sentence_is_remembered_by_the_next_but_not_by_itself(cache):
    model, line = smoothlab.load("town", method="cache"), "the baker sings"
    async with cache as screen:
        await screen.enter(line)
        await screen.press("enter")
        await screen.command("/words")
        assert screen.box == line and shown(model, line) in screen.text
        assert "memory: empty" in screen.lines[0]
        await screen.press("end", "ctrl+u", *line)
        assert "memory: 1 sentence" in screen.lines[0]
        assert shown(model.after(line), line) in screen.text
        assert "Cache + memory" in screen.pane("methods")


async def test_memory_can_be_seen_turned_off_and_cleared(cache):
    model, line = smoothlab.load("town", method="cache"), "the baker was late"
    async with cache as screen:
        await screen.enter("the baker sings", "the bus was late", "/memory")
        assert "1 the baker sings 2 the bus was late" in screen.pane("view")
        await screen.press("end", "ctrl+u", *line)
        await screen.command("/memory off")
        assert "memory:" not in screen.lines[0]
        assert shown(smoothlab.load("town"), line) in screen.text
        await screen.command("/memory on")
        assert "memory: 2 sentences" in screen.lines[0]
        await screen.command("/memory clear")
        assert "Memory is empty." in screen.pane("view") and shown(model, line) in screen.text


async def test_a_name_typed_once_is_offered(cache):
    async with cache as screen:
        await screen.enter("Zebedee was late")
        await screen.press("end", "ctrl+u", *"then Ze", "tab")
        assert screen.box == "then Zebedee "
        await screen.enter("/memory clear")
        await screen.press("end", "ctrl+u", *"then Zebe")
        assert "zebedee" not in screen.pane("offers")


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (200, 50)])
async def test_why_gives_each_part_and_its_reason(size):
    async with opened("town", method="ensemble", size=size) as screen:
        await screen.enter("the clever baker")
        await screen.press("end", "ctrl+u", *"the clever baker")
        why = screen.pane("why")
        assert "part P weight adds" in why
        assert "trigram cache 1.00000 " in why or "bigram cache 1.00000 " in why
        assert "Seen once after “" in why


async def test_other_methods_have_no_memory_to_turn_off():
    async with opened("coding") as screen:
        await screen.enter("/memory off")
        assert "has no memory. Choose cache or ensemble." in screen.text


async def test_the_test_shows_the_figure_without_memory(cache):
    async with cache as screen:
        await screen.enter("/test 10%")
        rows = screen.rows("view")
        assert any(row.endswith("no memory") for row in rows)
        plain = next(row for row in rows if "Modified Kneser-Ney" in row).split()[2]
        assert next(row for row in rows if "Cache" in row).endswith(plain)


async def test_classes_are_listed_and_opened(tmp_path):
    text = "the cat sleeps\na dog sleeps\nthe dog eats\na cat eats\nthe fox eats\n"
    (path := tmp_path / "pets.txt").write_text(text)
    async with opened(str(path)) as screen:
        await screen.enter("/classes")
        assert "3 5 cat dog fox" in screen.pane("view")
        await screen.click("cat dog fox", "view")
        assert "3 words, 5 tokens. word count cat 2 dog 2 fox 1" in screen.pane("view")
        await screen.enter("/classes dgo")
        assert "Did you mean 'dog'?" in screen.pane("view")
