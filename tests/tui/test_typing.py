"""Typing, and the keys that change the model. The figures for `coding` are worked by hand."""

import pytest

from tui.driver import opened


async def test_each_key_rescores_the_sentence(exercise):
    async with exercise as screen:
        await screen.type("I")
        assert "P = 1/60" in screen.text  # 2/12 × 1/10
        await screen.type(" like mathematics")
        assert "P = 1/1500 = 6.67e-04 10.55 bits perplexity 6.22" in screen.pane("sentence")
        assert "words so far 0.00333 1 unseen bigram 0 unknown words" in screen.pane("sentence")
        assert "i <s> 1/3 0.167 2.58" in screen.pane("view")
        assert "▸mathematics like 0/1 0.100 3.32" in screen.pane("view")
        assert "V = 9: 7 word types + </s> + <unk>" in screen.text


async def test_the_selector_shows_every_method_and_arrows_choose(exercise):
    async with exercise as screen:
        await screen.type("I like mathematics")
        await screen.command("/unfold")
        rows = screen.rows("methods")
        # Add-k: 1.5/7.5 × 1.5/5.5 × 0.5/5.5 × 1.5/5.5.
        assert rows[2:5] == [
            "Unsmoothed 0 ∞",
            "▸Laplace 0.000667 6.22",
            "Add-k k=0.5 0.001352 5.21",
        ]
        assert rows[-5].startswith("Skip-gram 0.00") and rows[-2].startswith("Ensemble ")
        await screen.press("up")
        assert "P = 0 " in screen.text and "0 because of “like mathematics”" in screen.text
        await screen.press("down", "down")
        assert "P = 9/6655" in screen.text and screen.box == "I like mathematics"


async def test_order_and_parameter_change_with_one_key(exercise):
    async with exercise as screen:
        await screen.type("I like mathematics")
        await screen.press("pagedown")
        assert "order 1" in screen.lines[0] and "P = 32/194481" in screen.text  # 2×2×2×4 / 21⁴
        await screen.press("pageup", "down", "shift+up")
        assert "k=1" in screen.lines[0] and "P = 1/1500" in screen.text
        await screen.press("up", "shift+up")
        assert "laplace has no parameter" in screen.text
        await screen.press("down")
        assert "▸Add-k k=1 " in screen.text


async def test_a_half_typed_word_is_provisional(exercise):
    async with exercise as screen:
        await screen.type("I like math")
        assert "provisional: read as “mathematics”" in screen.text
        assert "0 unknown words" in screen.text and "❯ I like mathematics" in screen.text
        await screen.type(" ")
        assert "“math” is unknown" in screen.text and "provisional" not in screen.text


async def test_a_word_is_not_called_unknown_until_it_is_left(exercise):
    async with exercise as screen:
        for key in "I love":
            await screen.press(key)
            assert "0 unknown words" in screen.text and "unknown" not in screen.pane("view")
            assert "not in the vocabulary" not in screen.text
        assert (
            "provisional: “love”" in screen.text and "P = 1/540" in screen.text
        )  # 1/6 × 1/10 × 1/9
        await screen.type(" coding")
        assert "“love” is unknown" in screen.text
        await screen.press(*["left"] * 7, *["backspace"] * 3, "i")
        assert screen.box == "I li coding" and "0 unknown words" in screen.text
        await screen.press("left")
        assert "“li” is unknown" in screen.text


async def test_a_zero_leaves_room_for_the_spelling_that_would_mend_it():
    async with opened("coding", unk="none", keep_case=True, size=(80, 24)) as screen:
        await screen.type("PRAKRITI LIKES MATHEMATICS ")
        assert "“MATHEMATICS” is unknown; near: mathematics" in screen.text


async def test_a_pane_that_appears_fits_its_place():
    async with opened("coding", method="laplace", order=2, size=(80, 24)) as screen:
        await screen.press(*"I like mathematics")
        await screen.press("enter")
        top, row, bottom = (line[:33] for line in screen.lines[19:22])
        assert top.startswith("╭─ Pinned") and top.endswith("╮") and bottom.endswith("╯")
        assert "1/1500" in row


async def test_the_ladder_is_spaced_and_never_a_bare_heading():
    async with opened("town") as screen:
        await screen.type("my sister went to the market")
        assert "count  contexts  total  discount  backoff" in screen.text
        assert "to the market 3 34" in screen.pane("why")
        await screen.pilot.resize_terminal(80, 24)
        await screen.settled()
        assert "n-gram" not in screen.rows("why")[-2]


async def test_completions_are_ranked_in_context(exercise):
    async with exercise as screen:
        await screen.type("She li")
        assert [row.split()[:2] for row in screen.rows("offers")[1:3]] == [
            ["▸likes", "0.200"],
            ["like", "0.100"],
        ]
        await screen.press("ctrl+n", "tab")
        assert screen.box == "She like "
        assert "<unk>" not in screen.pane("offers")
        await screen.press("right", "tab")
        assert screen.box == "She like coding " and "would end the sentence" in screen.text


async def test_completing_inside_a_word_replaces_its_end(exercise):
    async with exercise as screen:
        await screen.press(*"I lixx coding", *["left"] * 9, "tab")
        assert screen.box == "I like coding"


async def test_characters_complete_without_spaces():
    async with opened("coding", tokens="chars", order=4) as screen:
        await screen.press(*"she li", "tab", "tab")
        assert screen.box == "she like"


async def test_why_follows_the_cursor(exercise):
    async with exercise as screen:
        await screen.type("I like mathematics")
        why = screen.pane("why")
        assert "(c(like mathematics) + 1) / (c(like) + V) = (0 + 1) / (1 + 9) = 1/10" in why
        assert "80% of the mass moved" in why
        await screen.press("home")
        assert "Why: P(i | <s>)" in screen.text and "(1 + 1) / (3 + 9)" in screen.text
        await screen.press("end", " ")
        assert "Why: P(</s> | mathematics)" in screen.text


async def test_the_ladder_has_continuation_counts():
    async with opened("town", method="kneser-ney", order=2) as screen:
        await screen.type("my reading francisco")
        assert "count contexts" in screen.pane("why") and "1 francisco 25 1 " in screen.pane("why")
        await screen.press("f4")
        assert "Order 1" in screen.text and "a(francisco)" in screen.text


async def test_unknown_words_get_near_spellings(exercise):
    async with exercise as screen:
        await screen.type("I like codnig ")
        assert "“codnig” is unknown; near: coding" in screen.text
        await screen.enter("/case keep")
        await screen.type("SHE ")
        assert "“SHE” is unknown; near: She" in screen.text


async def test_pins_stay_ranked_as_settings_change():
    async with opened("town", method="absolute-discounting", order=2) as screen:
        await screen.press(*"reading glasses", "enter", *"reading francisco", "enter")
        ranking = lambda: [row.split()[1] for row in screen.rows("pins")[1:3]]  # noqa: E731
        await screen.command("/markers start")
        assert ranking() == ["francisco", "glasses"]
        await screen.command("/method kneser-ney")
        assert ranking() == ["glasses", "francisco"]
        await screen.press(*["f2"] * 6, "delete")
        assert "glasses" not in screen.pane("pins") and "francisco" in screen.pane("pins")


async def test_generation_is_seeded_and_has_a_temperature():
    async with opened("town") as screen:
        sentences = []
        for seed in (1, 2, 1):
            await screen.enter(f"/seed {seed}")
            await screen.press("ctrl+t")
            sentences.append(screen.box)
        assert sentences[0] == sentences[2] != sentences[1]
        await screen.enter("/temperature 0")
        await screen.press(*"in san", "ctrl+g")
        assert screen.box == "in san francisco"


async def test_fast_editing_keeps_its_order(exercise):
    async with exercise as screen:
        await screen.press(*"I lx", "backspace", *"ike co", "tab", "up", "home", "delete", "i")
        assert screen.box == "i like coding " and "P = 1/3" in screen.text


async def test_text_past_the_limit_is_refused_and_nothing_is_lost(exercise):
    async with exercise as screen:
        await screen.type("I like")
        await screen.paste(" coding" * 2000)
        assert screen.box == "I like" and "10,000 characters" in screen.text
        await screen.paste(" coding" * 1000 + " mathematics")
        assert "coding mathematics" in screen.lines[2] and "▸mathemat" in screen.pane("view")


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
async def test_the_main_panes_survive_resizing(exercise, size):
    async with exercise as screen:
        await screen.type("I like mathematics")
        for width, height in (20, 6), (200, 60), size:
            await screen.pilot.resize_terminal(width, height)
            await screen.settled()
        for wanted in "P = 1/1500", "▸Laplace", "Corpus:", "(0 + 1) / (1 + 9)", "V = 9", "/help":
            assert wanted in screen.text
        assert "▸</s> 0.200" in " ".join(screen.text.split())


async def test_a_narrow_screen_still_says_how_sentences_were_found():
    async with opened("python-docs", size=(80, 24)) as screen:
        assert "python-docs · prose · order 3" in screen.lines[0]
