"""The screen's few uses of Textual's internals. A new release of Textual must pass these."""

import asyncio

from tui.driver import opened


async def test_a_look_up_leaves_the_places_as_they_were_painted(exercise):
    """Through `Compositor.full_map`. tests/terminal/test_repainting.py has what hangs on it."""
    async with exercise as screen:
        sentence = screen.app.query_one("#sentence")
        screen.app.query_one("#header").styles.height = 3
        screen.app.controls.board._clear_arrangement_cache()
        screen.app.screen._compositor.update_widgets({screen.app.query_one("#menu")})
        assert sentence.region.y == 1
        await screen.pilot.pause(0.1)
        assert sentence.region.y == 3


async def test_a_click_finds_its_character_in_a_scrolled_sentence():
    """Through `Input._cell_offset_to_index`."""
    async with opened("coding", size=(60, 24)) as screen:
        await screen.paste("I like coding " * 10 + "and mathematics too")
        await screen.click("mathematics", "entry")
        await screen.type("x")
        assert screen.box.endswith("coding and xmathematics too")


async def test_a_letter_lays_nothing_out_again(exercise):
    """Through `Input.content_width`."""
    async with exercise as screen:
        await screen.type("I")
        await screen.pilot.pause(0.1)
        layouts = []
        screen.app.screen.screen_layout_refresh_signal.subscribe(screen.app, layouts.append)
        await screen.type(" like coding" * 12)
        await screen.pilot.pause(0.1)
        assert not layouts


async def test_a_changed_line_reaches_the_screen_without_waiting_for_its_widget(exercise):
    """Through `textual.messages.Update`, so that a key and its score share a frame."""
    async with exercise as screen:
        await screen.pilot.pause(0.1)
        footer, frames = screen.app.query_one("#footer"), []
        screen.app.post_display_hook = lambda: frames.append(screen.lines[-1].strip())
        footer.check_idle = lambda: None
        footer.put([])
        async with asyncio.timeout(10):
            while not frames:
                await asyncio.sleep(0.01)  # The pilot's pause would make every widget idle.
        assert set(frames) == {""}


async def test_roles_take_their_colours_from_the_style_sheet(exercise):
    async with exercise as screen:
        style = screen.app.query_one("RoleStyles").style
        assert len({style(role).color for role in ("plain", "dim", "good", "warn", "bad")}) == 5
