"""Whole processes, beside KenLM's."""

import json
import math
import re

from measuring import HAS_KENLM, SMOOTHLAB, VERSUS, heading, versus

import smoothlab

LONG_TEST_TOKENS = 10_000_000


def run(bench):
    if not HAS_KENLM:
        print("Left out: lmplz, build_binary and query are not all on PATH.")
        return
    peaks = {}

    def noting(name, seconds):
        peaks[name] = bench.peak
        return seconds

    arpa, long_test = bench.scratch / "kenlm.arpa", _long_test(bench)
    bench.save("ours.arpa"), bench.save("again.smoothlab", bench.scratch / "ours.arpa")  # Compiles.
    saving, lmplz, exporting, building, importing = bench.in_turn(
        lambda: noting("ours", bench.save("ours.smoothlab")),
        lambda: noting("lmplz", bench.lmplz()),
        lambda: bench.save("ours.arpa"),
        bench.build_binary,
        lambda: bench.save("again.smoothlab", arpa),
    )
    found = {}

    def ours(model=bench.saved):
        seconds = bench.run(SMOOTHLAB, "perplexity", model, long_test, "--json")
        found[model.name] = json.loads(bench.output.read_text())["perplexity"]
        return seconds

    def query():
        seconds = bench.run("query", "-v", "summary", bench.binary, given=long_test)
        found["query"] = float(re.search(r"including OOVs:\s*(\S+)", bench.output.read_text())[1])
        return seconds

    ours(bench.scratch / "again.smoothlab")
    heading(*VERSUS)
    versus("text to a saved model", "lmplz + build_binary", saving, lmplz + building)
    versus("text to ARPA", "lmplz", exporting, lmplz)
    versus("ARPA to a saved model", "build_binary", importing, building)
    versus("perplexity of 10M tokens", "query -v summary", *bench.in_turn(ours, query))
    ngrams = smoothlab.load(bench.saved).counts.starts[-1]
    print(
        f"\nPeak memory while training and saving, in bytes for each of {ngrams:,} n-grams: "
        f"{peaks['ours'] / ngrams:.1f}; lmplz {peaks['lmplz'] / ngrams:.1f}.\n"
        f"Perplexity: {found['ours.smoothlab']:.4f}; query {found['query']:.4f}; "
        f"smoothlab with lmplz's ARPA file {found['again.smoothlab']:.4f}."
    )
    bench.fresh("ours.arpa"), bench.fresh("again.smoothlab")
    _sizes(bench, ngrams, saving)


def _sizes(bench, ngrams, training):
    compact = bench.fresh("compact.smoothlab")
    bench.run(SMOOTHLAB, "train", bench.saved, "--compact", "-o", compact)
    (opening,) = bench.in_turn(lambda: bench.run(SMOOTHLAB, "score", compact, "the"))
    ours, packed, theirs = (p.stat().st_size / ngrams for p in (bench.saved, compact, bench.binary))
    print(
        f"Bytes an n-gram on disk: {ours:.1f}; --compact {packed:.2f}; probing {theirs:.1f}.\n"
        f"Opening the compact file and scoring a word takes {opening / training:.0%} of training."
    )


def _long_test(bench):
    lines = bench.test.read_bytes().splitlines()
    tokens = sum(len(line.split()) for line in lines)
    return bench.write("long.txt", lines * math.ceil(LONG_TEST_TOKENS / tokens))
