"""What shows only in a real process: pipes, signals, terminals and imports."""

import json
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from subprocess import PIPE

import pexpect
import psutil
import pytest

import smoothlab

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs pipes, signals and a pty")

PROGRAM = [sys.executable, "-m", "smoothlab_tui"]
PATIENCE = 30


def started(*arguments):
    return subprocess.Popen([*PROGRAM, *arguments], stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0)


def ask(process, text):
    process.stdin.write(f"{text}\n".encode())
    assert select.select([process.stdout], [], [], PATIENCE)[0], "no answer to an open pipe"
    return json.loads(process.stdout.readline())


def test_each_line_is_answered_as_it_comes_and_ctrl_c_is_quiet():
    with started("score", "coding", "-m", "laplace", "-n", "2", "--json") as process:
        assert ask(process, "I")["fraction"] == "1/60"
        assert ask(process, "")["fraction"] == "1/12"
        # Python can miss a signal that comes just as it begins to wait.
        while psutil.Process(process.pid).status() == psutil.STATUS_RUNNING:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
        assert b"Traceback" not in process.stderr.read()


def test_a_closed_pipe_ends_it_quietly():
    with started("score", "coding", "-m", "laplace", "--json") as process:
        ask(process, "I")
        process.stdout.close()
        process.stdin.write(b"more\n")
        assert process.wait(PATIENCE) == 0
        assert process.stderr.read().decode().splitlines()[-1] == "laplace, order 3"


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(
    ("arguments", "typed"),
    [
        ("train book.txt -o x.smoothlab", ""),
        ("mix town book.txt -o x.smoothlab", ""),
        ("repl coding", "I like\n/order 2\n/save x.smoothlab\n"),
    ],
)
def test_a_file_is_written_though_nobody_reads_the_output(arguments, typed, closed_pipe):
    command = [*PROGRAM, *arguments.split()]
    done = subprocess.run(command, input=typed.encode(), stdout=closed_pipe, stderr=closed_pipe)
    assert done.returncode == 0
    assert smoothlab.load("x.smoothlab").order == (2 if typed else 3)


def test_a_failure_is_one_though_nobody_reads_the_message(closed_pipe):
    command = [*PROGRAM, "train", "missing.txt", "-o", "x.smoothlab"]
    assert subprocess.run(command, stdout=closed_pipe, stderr=closed_pipe).returncode == 1


def test_results_come_though_nobody_reads_the_notes(closed_pipe):
    command = [*PROGRAM, "score", "coding", "I", "-m", "laplace", "-n", "2", "--json"]
    done = subprocess.run(command, stdout=PIPE, stderr=closed_pipe, check=True)
    assert json.loads(done.stdout)["fraction"] == "1/60"


def test_a_model_that_a_named_pipe_did_not_take_is_a_failure():
    os.mkfifo("x.arpa")
    with started("train", "town", "-o", "x.arpa") as process:
        Path("x.arpa").open("rb").close()
        assert b"Can't write x.arpa" in process.stderr.read()
        assert process.wait(PATIENCE) == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_message():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*PROGRAM, "methods"], stdout=full, stderr=PIPE, text=True)
    assert done.returncode == 1
    (message,) = done.stderr.splitlines()
    assert "No space left" in message


def test_memory_does_not_grow_with_the_input():
    line = ("x" * 999 + " ") * 50
    with subprocess.Popen(
        [*PROGRAM, "score", "coding", "--tokens", "whitespace", "--csv"],
        stdin=PIPE,
        stdout=subprocess.DEVNULL,
    ) as process:

        def resident_after(megabytes):
            for _ in range(megabytes):
                process.stdin.write(f"{line}\n".encode() * 20)
            return psutil.Process(process.pid).memory_info().rss

        settled = resident_after(16)
        assert resident_after(40) - settled < 20e6
    assert process.returncode == 0


def test_output_is_utf_8_in_any_locale():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    command = [*PROGRAM, "score", "coding", "--json"]
    done = subprocess.run(command, input="café".encode(), capture_output=True, env=environment)
    assert json.loads(done.stdout.decode())["text"] == "café"


def test_scoring_imports_nothing_that_it_does_not_use():
    command = [sys.executable, "-X", "importtime", *PROGRAM[1:], "score", "town", "the bus"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in report.splitlines()}
    assert "numpy" in imported
    assert not imported & {"rich", "textual", "prompt_toolkit", "llvmlite", "scipy"}


@pytest.mark.parametrize(("no_color", "styled"), [("", True), ("1", False)])
def test_no_color(no_color, styled):
    command = [*PROGRAM[1:], "score", "coding", "I"]
    child = pexpect.spawn(PROGRAM[0], command, env=os.environ | {"NO_COLOR": no_color})
    shown = child.read()
    assert b"log10 P" in shown
    assert (b"\x1b[1m" in shown) == (b"\x1b[2m" in shown) == styled


def test_slow_work_shows_progress_only_on_a_terminal():
    os.mkfifo("slow")
    arguments, text = ["train", "slow", "-o", "m.counts"], b"some words\n" * 110_000
    child = pexpect.spawn(PROGRAM[0], [*PROGRAM[1:], *arguments], timeout=PATIENCE)
    with Path("slow").open("wb") as pipe:
        pipe.write(text)
        child.expect(r"\d s  Reading slow")
    child.expect("Wrote m.counts")
    child.close()
    with started("train", "-", "-o", "m.counts") as process:
        assert b"\r" not in process.communicate(text)[1]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("words", "offered"),
    [("perp", "perplexity"), ("score town -m witt", "witten-bell"), ("score boo", "book.txt")],
)
def test_bash_completion(cli, words, offered):
    script = cli("completion", "bash").out + (
        f"COMP_WORDS=(smoothlab {words}); COMP_CWORD={len(words.split())}\n"
        '_smoothlab; echo "${COMPREPLY[@]}"'
    )
    assert subprocess.run(["bash"], input=script, stdout=PIPE, text=True).stdout.split() == [
        offered
    ]
