"""Scoring a data set in JSON Lines, beside a Python loop over the kenlm module."""

import json
import math
import sys
from importlib.util import find_spec

from measuring import HAS_KENLM, SMOOTHLAB, VERSUS, heading, versus

LINES_EACH = 10
LEAST_WORDS = 5_000_000

_LOOP = """
import json, sys, kenlm
model = kenlm.Model(sys.argv[1])
for line in sys.stdin:
    record = json.loads(line)
    lines = record["text"].split("\\n")
    tokens = len(record["text"].split()) + len(lines)
    record["perplexity"] = 10 ** (-sum(map(model.score, lines)) / tokens)
    print(json.dumps(record))
"""


def run(bench):
    if not (HAS_KENLM and find_spec("kenlm")):
        print("KenLM's programs and module are needed.")
        return
    lines = bench.sentences
    texts = ["\n".join(lines[at : at + LINES_EACH]) for at in range(0, len(lines), LINES_EACH)]
    records = [json.dumps({"id": at, "text": text}).encode() for at, text in enumerate(texts)]
    words = sum(len(line.split()) for line in lines)
    heading(*VERSUS)
    peaks = []
    for copies in (least := math.ceil(LEAST_WORDS / words), 10 * least):
        work = f"{len(records) * copies:,} documents, {words * copies:,} words"
        times, peak = _race(bench, bench.write("documents.jsonl", records * copies))
        versus(work, "parsing, `score` and writing", *times)
        peaks.append(f"{peak / 1e6:.0f} MB")
    print(f"\nPeak memory, with the model's pages: {' and '.join(peaks)}.")


def _race(bench, path):
    ours = [SMOOTHLAB, "score", bench.saved, "-i", path, "--column", "text", "--json", "--brief"]
    theirs = [sys.executable, "-c", _LOOP, bench.binary]

    def perplexities():
        with bench.output.open(encoding="utf-8") as lines:
            return [json.loads(line)["perplexity"] for line in lines]

    bench.run(*ours)
    found, peak = perplexities(), bench.peak
    bench.run(*theirs, given=path)
    if not all(
        math.isclose(*pair, rel_tol=1e-3) for pair in zip(found, perplexities(), strict=True)
    ):
        sys.exit("The perplexities differ.")
    return bench.in_turn(lambda: bench.run(*ours), lambda: bench.run(*theirs, given=path)), peak
