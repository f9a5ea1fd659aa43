"""The files that the sections share, and the clock."""

import os
import re
import shutil
import subprocess
import sys
import time
from functools import cached_property
from pathlib import Path
from statistics import median

SMOOTHLAB = Path(sys.executable).with_name("smoothlab")
SETTINGS = ["--tokens", "whitespace", "--order", "5"]
LMPLZ = ["lmplz", "-o", "5", "-S", "1G", "--discount_fallback"]
HAS_KENLM = all(map(shutil.which, ["lmplz", "build_binary", "query"]))

# A child's peak memory counts its parent's at the fork, so a small Python stands between.
_MEASURE = """
import os, subprocess, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[2:]).pid, 0)
print(time.perf_counter() - started, usage.ru_maxrss, file=open(sys.argv[1], "w"))
sys.exit(status != 0)
"""


class Bench:
    def __init__(self, corpus, test, scratch, runs):
        self.scratch, self.runs = scratch, runs
        lines = _clean_lines(corpus)
        held_out = _clean_lines(test) if test else lines[::20]
        lines = lines if test else [line for number, line in enumerate(lines) if number % 20]
        self.train, self.test = self.write("train.txt", lines), self.write("test.txt", held_out)
        self.tokens = sum(len(line.split()) for line in lines)
        self.sentences = [line.decode() for line in held_out]
        self.peak = 0

    def write(self, name, lines):
        (self.scratch / name).write_bytes(b"\n".join(lines) + b"\n")
        return self.scratch / name

    def run(self, *command, given=os.devnull):
        """Seconds for a whole process. `peak` then has its bytes, and `output` what it printed."""
        os.sync()  # So that neither side pays for the other's writes.
        figures, self.output = self.scratch / "figures", self.scratch / "output"
        with Path(given).open("rb") as source, self.output.open("wb") as sink:
            done = subprocess.run(
                [sys.executable, "-S", "-c", _MEASURE, figures, *command],
                stdin=source,
                stdout=sink,
                stderr=subprocess.PIPE,
                text=True,
            )
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
        seconds, peak = figures.read_text().split()
        self.peak = int(peak) * (1 if sys.platform == "darwin" else 1024)
        return float(seconds)

    def fresh(self, name):
        (self.scratch / name).unlink(missing_ok=True)
        return self.scratch / name

    def save(self, name, source=None):
        return self.run(SMOOTHLAB, "train", source or self.train, *SETTINGS, "-o", self.fresh(name))

    def lmplz(self):
        arpa = self.fresh("kenlm.arpa")
        return self.run(*LMPLZ, "-T", self.scratch, "--text", self.train, "--arpa", arpa)

    def build_binary(self):
        arpa = self.scratch / "kenlm.arpa"
        return self.run("build_binary", "probing", arpa, self.fresh("kenlm.bin"))

    @cached_property
    def saved(self):
        if not (self.scratch / "ours.smoothlab").exists():
            self.save("ours.smoothlab")
        return self.scratch / "ours.smoothlab"

    @cached_property
    def binary(self):
        if not (self.scratch / "kenlm.bin").exists():
            self.lmplz(), self.build_binary()
        return self.scratch / "kenlm.bin"

    def in_turn(self, *contenders):
        """Each contender's median. They take turns, so that a slow spell falls on them all."""
        rounds = [[contender() for contender in contenders] for _ in range(self.runs)]
        return [median(column) for column in zip(*rounds, strict=True)]


def _clean_lines(path):
    """lmplz aborts on markers and counts blank lines, so neither side is given any."""
    text = re.sub(rb"(?i)(?<!\S)<(/?s|e|unk)>(?!\S)", rb"[\1]", path.read_bytes())
    return [line.strip() for line in text.splitlines() if line.strip()]


def timed(work, times=1):
    started = time.perf_counter()
    for _ in range(times):
        work()
    return (time.perf_counter() - started) / times


def duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells):
    row(*cells)
    print("|---" * len(cells) + "|")


def versus(work, peer, ours, theirs):
    ratio = f"{theirs / ours:.1f}× as fast" if ours < theirs else f"{ours / theirs:.1f}× as long"
    row(work, duration(ours), peer, duration(theirs), ratio)


VERSUS = ("work", "smoothlab", "peer", "its time", "ratio")
