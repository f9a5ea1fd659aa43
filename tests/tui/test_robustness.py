"""Whatever is typed, pasted or read stays text, and nothing crashes the screen."""

from pathlib import Path
from random import Random

import pytest
from rich.cells import cell_len
from textual import events

from smoothlab_tui import commands
from smoothlab_tui.panes import VIEWS
from smoothlab_tui.panes.lines import fit, width_of
from tui.driver import opened

AWKWARD = [
    "[/b]",
    "[red]x[/]",
    "\x1b[31mred",
    "\x1b]0;title\x07",
    "\x9b2J",
    "👩‍👩‍👧",
    "❤️👍🏽",
    "漢字かな",
    "שלום",
    "\u202eevil",
    "e\u0301\u0301",
    "नमस्ते",
    "{x}",
    "x" * 150,
]
WORDS = [*AWKWARD, "I", "like", "coding", "the", "<s>", "</s>", "<unk>", "İ", "'", "/", "\0", "\t"]
ARGUMENTS = [*"0125²", "-1", "nan", "1e999", "9" * 20, "50%", "1/1800", "next", "off", "all", ""]
KEYS = [*commands.KEYS, "left", "home", "end", "backspace", "delete", "shift+left", "ctrl+w"]
KEYS = [key for key in KEYS if key != "ctrl+q"]
# These write files, which random names must not decide, or end the run.
SAFE = sorted(commands.COMMANDS.keys() - {"save", "export", "record", "quit"})


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
async def test_awkward_text_is_inert_and_leaves_the_panes_aligned(size):
    Path("[b]odd.txt").write_text("\n".join(f"a {word} b" for word in AWKWARD), "utf-8")
    async with opened("[b]odd.txt", tokens="whitespace", size=size) as screen:
        assert "[b]odd.txt" in screen.lines[0] and "a [/b] b" in screen.text
        await screen.paste("a [/b] \x1b[31mred 漢字かな 👩‍👩‍👧 \u202eevil")
        assert r"❯ a [/b] \x1b[31mred 漢字かな" in screen.text and "unknown”" not in screen.text
        await screen.press("enter")
        for view in VIEWS:
            await screen.command(f"/view {view}")
            assert all(cell_len(line) == size[0] for line in screen.lines)
            assert not set(screen.text) & set("\x1b\x07\x9b\u202e\u200d\ufe0f")
            assert all(line[-1] in "│▐╮╯┃┓┛" for line in screen.lines[7:-2])


@pytest.mark.parametrize(
    ("text", "cells"),
    [("漢字", 4), ("e\u0301", 1), ("किताब", 5), ("\x1b", 4), ("👍🏽", 2), ("שלום", 4)],
)
def test_widths(text, cells):
    assert width_of(text) == cells
    for width in range(9):
        assert (
            width_of(fit(text * 2, width)) == width_of(fit(text * 2, width, keep_end=True)) == width
        )


def random_command(random, bench):
    name = random.choice(SAFE)
    complete = commands.COMMANDS[name].complete
    offered = [option.text for option in complete(bench, "")] if complete else []
    offered = [text for text in offered if text != "python-docs" and not text.startswith("/")]
    pool = random.choice([offered or ARGUMENTS] * 3 + [ARGUMENTS, WORDS])
    argument = random.choice(pool)
    return f"/{name} {argument if commands.COMMANDS[name].usage else ''}"


async def act(screen, random):
    app, roll = screen.app, random.random()
    if len(app.screen_stack) > 1:
        screen.send(random.choice(["down", "a", "escape", "escape"]))
    elif roll < 0.35:
        screen.send(*random.choices(KEYS, k=3))
    elif roll < 0.55:
        screen.send(*random.choice(WORDS)[:12], *random.choice([" ", ""]))
    elif roll < 0.85:
        screen.send("escape", "end", *f" {random_command(random, app.bench)}"[:40], "enter")
    elif roll < 0.92:
        words = random.choices(WORDS, k=random.randrange(8))
        app.post_message(events.Paste(random.choice("  \n").join(words)))
    elif roll < 0.96:
        width, height = app.size
        await screen.pilot.click(
            offset=(random.randrange(width), random.randrange(max(1, height - 1)))
        )
    else:
        await screen.pilot.resize_terminal(random.randint(2, 160), random.randint(2, 50))
    await screen.pilot.pause(0)


@pytest.mark.parametrize("seed", range(2))
async def test_random_keys_pastes_and_resizes(seed):
    random = Random(seed)
    async with opened("coding") as screen:
        for _ in range(150):
            await act(screen, random)
        await screen.settled()
        await screen.pilot.resize_terminal(120, 36)
        for _ in range(4):
            await screen.press("escape")
        await screen.enter("/open coding", "/tokens words", "/order 2", "/method laplace")
        await screen.press("ctrl+l", *"I like mathematics")
        assert "P = 1/1500" in screen.text
