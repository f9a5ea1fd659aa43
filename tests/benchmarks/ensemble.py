"""The ensemble: counting, tuning and testing beside lmplz, and typing under it."""

import json
from statistics import median

from keystrokes import settle, type_line, worst
from measuring import HAS_KENLM, SETTINGS, SMOOTHLAB, VERSUS, duration, heading, versus

from terminal.terminal import Terminal

METHOD = ["-m", "ensemble"]
REMEMBERED = 20  # Sentences entered before any key is timed.


def run(bench):
    half = len(bench.sentences) // 2
    held_out = bench.write("held-out.txt", [line.encode() for line in bench.sentences[:half]])
    test = bench.write("rest.txt", [line.encode() for line in bench.sentences[half:]])

    def ours():
        options = *SETTINGS, *METHOD, "--heldout", held_out, "--json"
        return bench.run(SMOOTHLAB, "perplexity", bench.train, test, *options)

    seconds = ours()  # Compiles, if that is still to do.
    perplexity, peak = json.loads(bench.output.read_text())["perplexity"], bench.peak
    if HAS_KENLM:
        seconds, lmplz = bench.in_turn(ours, bench.lmplz)
        heading(*VERSUS)
        versus("counting, tuning and testing", "20 runs of lmplz", seconds, 20 * lmplz)
    print(f"\nPerplexity {perplexity:.1f}, in {duration(seconds)} and {peak / 1e6:,.0f} MB.")
    _typing(bench)


def _typing(bench):
    lines = [" ".join(line.split()[:14]) for line in bench.sentences if line.isascii()]
    lines = [line for line in lines if len(line) > 50 and line[0].isalpha() and "/" not in line]
    with Terminal([SMOOTHLAB, bench.train, *SETTINGS, *METHOD]) as screen:
        screen.wait_for("memory: empty", timeout=600)
        settle(screen)
        for line in lines[:REMEMBERED]:
            screen.type(f"{line}\r")
            screen.read(1, 0.1)
        screen.press("ctrl+u")
        settle(screen)
        times = [seconds for line in lines[-3:] for seconds in type_line(screen, line)]
    figures = f"{duration(median(times))} (99th percentile {duration(worst(times))})"
    print(f"With {REMEMBERED} sentences in memory, a key is painted in {figures}.")
