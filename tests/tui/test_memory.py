"""What the screen holds on to levels off."""

import gc
import platform
import subprocess
import sys
import weakref

import pytest
from textual._styles_cache import StylesCache

from smoothlab_tui import commands
from smoothlab_tui.session import opening


def alive(kind):
    gc.collect()
    return sum(issubclass(type(each), kind) for each in gc.get_objects())  # A proxy may be dead.


def test_undo_holds_a_bounded_number_of_ngrams():
    bench, held = opening.default_bench(), []
    for _ in range(2):
        for _ in range(25):
            commands.run(bench, "/add the cat sat")
        held.append(alive(type(bench.model.counts)))
    assert held[0] == held[1]
    for _ in range(15):
        commands.run(bench, "/undo")
    assert bench.state.origin.added == 35


def test_turning_a_dial_leaves_few_models_for_the_collector():
    """Each holds arrays as long as the vocabulary."""
    bench, methods = opening.default_bench(), []
    bench.type("the cat sat ")
    gc.disable()
    try:
        for _ in range(8):
            commands.run(bench, commands.KEYS["shift+up"])
            assert bench.view.why.rungs
            methods.append(weakref.ref(bench.model.method))
        assert [method() for method in methods[:6]] == [None] * 6
    finally:
        gc.enable()


def test_unsaved_text_is_never_pushed_out():
    bench = opening.default_bench()
    for line in ["/paste red fox", *["/open town"] * 25]:
        commands.run(bench, line)
    bench.return_to_unsaved()
    assert bench.model.corpus.name == "pasted text"


WORKER = """
import ctypes, threading
from smoothlab_tui.cli import app, main
def run(arguments):
    worker = threading.Thread(target=bytearray, args=[10_000])
    worker.start(), worker.join()
    ctypes.CDLL(None).malloc_stats()
app.run = run
main()
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc has these heaps.")
def test_workers_have_no_heaps_of_their_own():
    done = subprocess.run([sys.executable, "-c", WORKER], capture_output=True, text=True)
    assert done.stderr.count("Arena") == 1, done.stderr


async def test_dialogs_leave_no_drawings_behind(exercise):
    async with exercise as screen:
        held = []
        for _ in range(3):
            for line in "/help", "/paste":
                await screen.enter(line)
                await screen.pilot.pause(0.03)
                await screen.press("escape")
            held.append(alive(StylesCache))
        assert held[0] == held[2]
