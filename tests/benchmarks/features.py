"""Every other feature, once, through the library and the command line. There is no peer."""

import gzip
from contextlib import suppress
from tempfile import TemporaryDirectory

from measuring import SETTINGS, SMOOTHLAB, duration, heading, row, timed

import smoothlab
from smoothlab import exploration
from smoothlab.comparison import sibling


def run(bench):
    model = smoothlab.load(bench.train, tokens="whitespace", order=5).prepare()
    _methods(bench, model)
    print()
    heading("library", "time")
    _library(bench, model)
    del model
    print()
    heading("command", "time")
    _commands(bench)


def _methods(bench, model):
    heading("method", "first use", "a sentence", "next words", "perplexity", "tuning")
    short = [" ".join(line.split()[:12]) for line in bench.sentences[:50]]
    for name in smoothlab.all_methods():
        with suppress(smoothlab.InputError):  # Skip-gram counts may not fit.
            row(name, *_method(bench, sibling(model, name), short))


def _method(bench, model, short):
    times = [
        timed(model.prepare),
        timed(lambda: [model.explain(line)[0] for line in short]) / len(short),
        timed(lambda: [model.next_words(line) for line in short]) / len(short),
    ]
    if model.method.normalised:
        times.append(timed(lambda: model.perplexity(bench.sentences)))
        if model.method.parameters:
            times.append(timed(lambda: smoothlab.tune(model, bench.sentences[:2000])))
    return [*map(duration, times), *[""] * (5 - len(times))]


def _library(bench, model):
    word, pair = (exploration.commonest(model, order, 3)[-1].words for order in (1, 2))
    phrase = exploration.pattern_of(pair, model.tokeniser)
    paste = " ".join(bench.sentences[:2000])[:10_000]
    for name, work in {
        "a lower order": lambda: model.vary(order=3).explain(bench.sentences[0]),
        "completion from one letter": lambda: model.completions(word[0], "s"),
        "a paste of 10,000 characters": lambda: model.explain(paste).contexts,
        "indexing, and a first concordance": lambda: model.corpus.find(phrase)[0],
        "near spellings": lambda: exploration.near_words(model.vocabulary, "langauge"),
        "the 1,000 commonest 5-grams": lambda: exploration.commonest(model, 5, 1000),
        "the same, with a given word": lambda: exploration.commonest(model, 5, 1000, word[0]),
        "a grid": lambda: exploration.grid(model, bench.sentences[0]),
        "generating 100 sentences": lambda: [model.generate(seed=seed) for seed in range(100)],
        "adding a sentence": lambda: model.corpus.plus("a new sentence").counts(5),
    }.items():
        row(name, duration(timed(work)))


def _commands(bench):
    sentence, text = " ".join(bench.sentences[0].split()[:8]), bench.test.read_bytes()
    one_line = bench.write("line.txt", [text.replace(b"\n", b" ")])
    greek = str.maketrans("abcdefghijklmnopqrstuvwxyz", "αβγδεζηθικλμνξοπρστυφχψωάέ")
    non_latin = bench.write("greek.txt", [text.decode().translate(greek).encode()])
    packed = bench.scratch / "train.txt.gz"
    packed.write_bytes(gzip.compress(bench.train.read_bytes(), 1))
    saved, arpa = bench.scratch / "other.smoothlab", bench.scratch / "other.arpa"
    score, counts = ["score", bench.saved], bench.scratch / "other.counts"
    for name, arguments in {
        "`score coding`": ["score", "coding", "I like mathematics"],
        "`score`, one sentence, saved model": [*score, "--", sentence],
        "`score`, the test text": [*score, "--input", bench.test],
        "`score --json`, the same": [*score, "--input", bench.test, "--json"],
        "`score --per-word`, the same": [*score, "--input", bench.test, "--per-word"],
        "`explain`": ["explain", bench.saved, "--", sentence],
        "`next`": ["next", bench.saved, "--", sentence],
        "`train` from gzip": ["train", packed, *SETTINGS, "-o", saved],
        "`train` to `.arpa.gz`": ["train", bench.saved, "-o", f"{arpa}.gz"],
        "`train --prune 0,1` to ARPA": ["train", bench.saved, "--prune", "0,1", "-o", arpa],
        "entropy pruning to ARPA": [
            "train",
            bench.saved,
            "--entropy-threshold",
            "1e-7",
            "-o",
            arpa,
        ],
        "`train` to `.counts`": ["train", bench.saved, "-o", counts],
        "`train` from those counts": ["train", counts, "-o", saved],
        "`mix` with the test text": ["mix", bench.saved, bench.test, *SETTINGS, "-o", arpa],
        "`explain --match`": ["explain", bench.saved, "--match", "1/1800", "--", sentence],
        "`generate`, 100 sentences": ["generate", bench.saved, "--count", "100", "--seed", "1"],
        "`ngrams`": ["ngrams", bench.saved],
        "`train` on the test text": ["train", bench.test, "-n", "5", "-o", saved],
        "the same as one line": ["train", one_line, "-n", "5", "-o", saved],
        "the same in Greek letters": ["train", non_latin, "-n", "5", "-o", saved],
        "the same as characters": [
            "train",
            bench.test,
            "-n",
            "5",
            "--tokens",
            "chars",
            "-o",
            saved,
        ],
    }.items():
        bench.fresh(saved.name), bench.fresh(arpa.name)
        row(name, duration(bench.run(SMOOTHLAB, *arguments)))
    piped = bench.write(
        "piped.txt", [line.encode() for line in bench.sentences[:200] if line[0] != "/"]
    )
    row(
        "`repl`, 200 piped sentences",
        duration(bench.run(SMOOTHLAB, "repl", bench.saved, given=piped)),
    )
    for name, arguments in {
        "`score town`": ["score", "town", "the cat is asleep"],
        "`train` to a saved model": [
            "train",
            bench.train,
            *SETTINGS,
            "-o",
            bench.fresh(saved.name),
        ],
        "`train` to ARPA": ["train", bench.train, *SETTINGS, "-o", bench.fresh(arpa.name)],
    }.items():
        with TemporaryDirectory() as empty:
            seconds = bench.run("env", f"NUMBA_CACHE_DIR={empty}", SMOOTHLAB, *arguments)
        row(f"first run after installing: {name}", duration(seconds))
    for path in (saved, arpa, counts):
        path.unlink(missing_ok=True)
