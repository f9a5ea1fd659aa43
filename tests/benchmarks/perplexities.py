"""Measure the methods with classes and memory: python tests/benchmarks/perplexities.py FOLDER

FOLDER is the outside data, with ptb, wikitext-2 and books in it. Each file is one document, and the
order is 5. It takes a few minutes, and exits with 1 if a figure misses its target.
"""

import argparse
import sys
from pathlib import Path

import smoothlab
from smoothlab import Corpus, Files

SPLITS = {
    "Penn Treebank": "ptb/ptb.{}.txt",
    "WikiText-2": "wikitext-2/{}.txt.xz",
}
TARGETS = {
    ("Penn Treebank", "class-based"): 130,
    ("Penn Treebank", "cache"): 120,
    ("Penn Treebank", "ensemble, memory=off"): 118,
    ("Penn Treebank", "ensemble"): 93,
    ("WikiText-2", "ensemble"): 91,
}
UNTUNED_TARGET = 0.75  # Of modified Kneser-Ney's perplexity on known words.


def tuned(name, plain, valid, test):
    """Whether each method meets its target, on all tokens."""
    models = {plain.settings.method: plain}
    for method in ("class-based", "cache", "ensemble"):
        models[method] = smoothlab.tune(plain.vary(method=method), valid).model
    models["ensemble, memory=off"] = models["ensemble"].vary(memory="off")
    for method, model in models.items():
        found, target = model.perplexity(test).perplexity, TARGETS.get((name, method))
        print(
            f"{name:22}{method:22}{found:7.1f}", f"  target {target}" if target else "", flush=True
        )
        yield not target or found <= target


def untuned(name, plain, test):
    models = plain, plain.vary(method="ensemble")
    before, after = (model.perplexity(test).perplexity_known for model in models)
    print(f"{name:22}{'untuned, known words':22}{after:7.1f}   against {before:.1f}", flush=True)
    return after <= UNTUNED_TARGET * before


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
folder, met = parser.parse_args().folder, []
for name, pattern in SPLITS.items():
    train, valid, test = (folder / pattern.format(part) for part in ("train", "valid", "test"))
    plain = smoothlab.train(Corpus.read(train, tokens="whitespace"), order=5)
    met += [*tuned(name, plain, Files(valid), Files(test)), untuned(name, plain, Files(test))]
for one, other in (("sherlock", "alice"), ("alice", "sherlock")):
    plain = smoothlab.train(Corpus.read(folder / "books" / f"{one}.txt"), order=5)
    met.append(untuned(f"{one} to {other}", plain, Files(folder / "books" / f"{other}.txt")))
sys.exit(not all(met))
