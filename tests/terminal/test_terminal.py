"""The program itself, in a real terminal and on pipes."""

import shlex
import subprocess
import sys
from pathlib import Path

import psutil

from terminal.terminal import SMOOTHLAB, Terminal

EXERCISE = ("coding", "-m", "laplace", "-n", "2")


def piped(*arguments, text=""):
    return subprocess.run([*SMOOTHLAB, *arguments], input=text, capture_output=True, text=True)


def test_the_classic_exercise():
    with Terminal([*SMOOTHLAB, *EXERCISE]) as terminal:
        terminal.wait_for("Type a sentence")
        terminal.type("I like mathematics")
        terminal.wait_for("P = 1/1500")
        terminal.press("up")
        terminal.wait_for("0 because of “like mathematics”")
        assert "P = 0 " in terminal.text
        terminal.resize(80, 24)
        terminal.wait_for(lambda text: text.split("\n")[23].endswith("quit "))
        terminal.press("ctrl+l")
        terminal.paste("\x1b]0;owned\x07 [/b]")
        terminal.wait_for("unknown")
        assert b"\x1b]0;owned" not in terminal.output
        terminal.press("ctrl+q")
        assert terminal.exit_status() == 0


def test_a_corpus_from_a_pipe_leaves_the_keyboard_working():
    command = f"printf 'a b\\na c\\n' | {shlex.join(SMOOTHLAB)} - -m mle"
    with Terminal(["sh", "-c", command], size=(80, 24), env={"NO_COLOR": "1"}) as terminal:
        terminal.wait_for("2 sentences")
        terminal.type("a b")
        terminal.wait_for("P = 1/2")
        cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
        colours = {colour for cell in cells for colour in (cell.fg, cell.bg)} - {"default"}
        assert all(colour[:2] == colour[2:4] == colour[4:] for colour in colours)


def test_a_corpus_from_a_pipe_on_windows_takes_keys_from_the_console():
    """By simulation: there is no os.ttyname, and CONIN$ names the keyboard."""
    Path("CONIN$").symlink_to("/dev/tty")
    program = "import os; del os.ttyname; from smoothlab_tui.cli import main; main()"
    command = f"printf 'a b\\na c\\n' | {shlex.join([sys.executable, '-c', program])} - -m mle"
    with Terminal(["sh", "-c", command]) as terminal:
        terminal.wait_for("2 sentences")
        terminal.type("a b")
        terminal.wait_for("P = 1/2")


def test_the_screen_ends_with_its_terminal_though_hang_ups_are_ignored():
    with Terminal(["sh", "-c", f"trap '' HUP; exec {shlex.join(SMOOTHLAB)} coding"]) as terminal:
        terminal.wait_for("Type a sentence")
        program = psutil.Process(terminal.process.pid)
        terminal.process.ptyproc.fileobj.close()
        terminal.process.ptyproc.closed = True
        try:
            assert program.wait(timeout=20) == 129
        finally:
            terminal.process.ptyproc.terminated = True
            if program.is_running():
                program.kill()


def test_a_book_is_read_as_sentences(outside):
    with Terminal([*SMOOTHLAB, outside / "books" / "sherlock.txt"]) as terminal:
        terminal.wait_for("sentences (prose)")
        terminal.type("Mr. Sherlock Holm")
        terminal.wait_for("read as “holmes”")


def test_the_prompt_completes_and_has_a_live_toolbar():
    with Terminal([*SMOOTHLAB, "repl", *EXERCISE], size=(80, 24)) as terminal:
        terminal.wait_for("appears here")
        terminal.type("I like math")
        terminal.wait_for("P = 1/1500")
        terminal.press("tab")
        terminal.wait_for("> I like mathematics")
        terminal.press("enter")
        terminal.wait_for("surprise")
        terminal.wait_for("appears here")  # Until the next prompt, the terminal would keep Ctrl+D.
        terminal.press("ctrl+d")
        assert terminal.exit_status() == 0


def test_the_prompt_takes_piped_lines():
    done = piped("repl", *EXERCISE, text="I like mathematics\n/oder 1\n/method mle")
    assert "P = 1/1500" in done.stdout and "0 because of" in done.stdout
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "/order" in done.stderr


def test_lessons_are_listed_and_played_as_text():
    assert "simple-good-turing" in piped("demo").stdout.split()
    played = piped("demo", "zeros")
    assert played.returncode == 0 and "step 6 of 6" in played.stdout and "1/1500" in played.stdout


def test_the_screen_refuses_a_pipe():
    done = piped("coding")
    assert done.returncode and "smoothlab repl" in done.stderr and not done.stdout
