"""After any step, the terminal holds what a full repaint would draw."""

import sys
from random import Random

import pytest

from terminal import repainting
from terminal.terminal import KEYS, Terminal

LESSONS = ["backoff", "kneser-ney", "zeros", "good-turing"]
COMMANDS = ["/leave", "/order 9", "/plot", "/grid", "/words", "/corpus", "/unpin all", "/oops"]
PRESSED = ["f8", "f8", "f7", "f2", "f3", "f4", "up", "down", "pagedown", "enter", "escape", "f1"]


def started(*arguments):
    return Terminal([sys.executable, "-P", repainting.__file__, *arguments], size=(129, 40))


def cells(terminal):
    screen = terminal.screen
    return [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]


def assert_fresh(terminal, step):
    terminal.press("f12")
    terminal.read_to(repainting.MARK)
    shown, text = cells(terminal), terminal.text
    terminal.read_to(repainting.MARK)
    assert text == terminal.text, f"After {step!r}:\n{text}"
    stale = [y for y, row in enumerate(cells(terminal)) if row != shown[y]]
    assert not stale, f"After {step!r}, these rows have stale colours"


def command(line):
    return f"{KEYS['ctrl+l']}{line}\r"


def test_one_lesson_after_another():
    steps = [KEYS["f8"]] * 9 + [command("/lesson backoff"), KEYS["f8"], command("/leave")]
    with started("demo", "kneser-ney") as terminal:
        terminal.wait_for("step 1 of")
        for keys in [*steps, "/", KEYS["escape"]]:
            terminal.type(keys)
            assert_fresh(terminal, keys)


def random_keys(random):
    return random.choice(
        [
            KEYS[random.choice(PRESSED)],
            KEYS[random.choice(PRESSED)],
            random.choice(["the cat ", "went to", " /", " /me", KEYS["backspace"] * 3]),
            command(random.choice(COMMANDS)),
            command(f"/lesson {random.choice(LESSONS)}"),
        ]
    )


@pytest.mark.parametrize("seed", [1])
def test_random_keys_lessons_menus_and_resizes(seed):
    random = Random(seed)
    with started("town") as terminal:
        terminal.wait_for("Type a sentence")
        for _ in range(30):
            if random.random() < 0.15:
                step = random.randint(60, 130), random.randint(18, 42)
                terminal.resize(*step)
            else:
                terminal.type(step := random_keys(random))
            assert_fresh(terminal, step)
            if "Keys, commands and glossary" in terminal.text:
                terminal.type("q")
                assert_fresh(terminal, "closing help")
