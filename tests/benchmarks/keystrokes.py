"""The screen in a real pty, beside a Textual app that is nothing but an input."""

import sys
import time
from pathlib import Path
from statistics import median, quantiles

from measuring import SETTINGS, SMOOTHLAB, VERSUS, duration, heading, row, versus

sys.path.append(str(Path(__file__).parent.parent))
from terminal.terminal import Terminal

BARE = """
from textual.app import App
from textual.widgets import Input
class Bare(App):
    def compose(self):
        yield Input(placeholder="Ready")
Bare().run()
"""
VIEWS = ("words", "why", "methods", "next", "grid", "ngrams", "overview", "plot")
QUIET = 0.06  # A key's painting is over when nothing more has come for this long.


def run(bench):
    lines = [" ".join(line.split()[:14]) for line in bench.sentences if line.isascii()]
    lines = [line for line in lines if len(line) > 50 and line[0].isalpha()]
    each = 3 * bench.runs  # Every view gets lines of its own, as figures are remembered.
    spread = lines[:: max(1, len(lines) // (each * len(VIEWS)))]
    with (
        Terminal([sys.executable, "-c", BARE]) as bare,
        Terminal([SMOOTHLAB, bench.train, *SETTINGS]) as large,
    ):
        bare.wait_for("Ready")
        opened = large.wait_for("Methods", timeout=600) - large.started
        settle(large)
        print(f"The screen opened the corpus in {duration(opened)}.\n")
        heading(
            "key to paint", "keys", "median", "99th percentile", "a bare input's median", "ratio"
        )
        for number, view in enumerate(VIEWS):
            large.type(f"/{view}\r")
            settle(large)
            ours, theirs = [], []
            for line in (spread[number :: len(VIEWS)] or spread)[:each]:
                ours += type_line(large, line)
                theirs += type_line(bare, line[:15])
            times = median(ours), worst(ours), median(theirs)
            row(f"/{view}", str(len(ours)), *map(duration, times), f"{times[1] / times[2]:.1f}")
        print()
        heading("on this corpus", "median", "slowest")
        for name, found in _other_keys(large, spread[0]):
            row(name, duration(median(found)), duration(max(found)))
    with Terminal([SMOOTHLAB, "repl", bench.saved]) as prompt:
        prompt.wait_for(lambda text: text.rstrip().count("\n") > 2, timeout=600)
        prompt.read(2, quiet=2)
        found = type_line(prompt, spread[0])
        row("typing at the prompt", duration(median(found)), duration(max(found)))
    print()
    heading(*VERSUS)
    versus("start to first score", "a bare app's first paint", *bench.in_turn(_start, _bare))


def _other_keys(terminal, line):
    terminal.type(f"/words\r{line}")
    settle(terminal)
    for name, keys in {
        "another method": ["up"] * 11 + ["down"] * 11,
        "another order": ["pagedown"] * 4 + ["pageup"] * 4,
        "another parameter value": ["shift+up"] * 5 + ["shift+down"] * 5,
    }.items():
        yield name, [terminal.key_to_paint(key, QUIET) for key in keys]


def type_line(terminal, line):
    found = [terminal.key_to_paint(character, QUIET) for character in line]
    terminal.press("ctrl+u")
    terminal.read(1, QUIET)
    return found


def settle(terminal):
    time.sleep(1)
    terminal.read(0.1, QUIET)
    busy = "Preparing", "preparing", "Indexing"
    terminal.wait_for(lambda text: "Methods" in text and not any(w in text for w in busy), 600)


def worst(times):
    return quantiles(times, n=100)[-1]


def _start():
    with Terminal([SMOOTHLAB]) as terminal:
        terminal.wait_for("Methods")
        terminal.type("the cat ")
        return terminal.wait_for("words so far") - terminal.started


def _bare():
    with Terminal([sys.executable, "-c", BARE]) as terminal:
        return terminal.wait_for("Ready") - terminal.started
