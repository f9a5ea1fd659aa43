"""Time smoothlab beside KenLM and NLTK: python tests/benchmarks CORPUS

CORPUS is tokenised text, a sentence a line. KenLM's lmplz, build_binary and query are looked for on
PATH, and the kenlm and nltk modules in this environment; rows that lack their peer are left out.
"""

import argparse
import os
import tempfile
from pathlib import Path

import decoding
import documents
import ensemble
import features
import growth
import in_process
import keystrokes
import programs
import searching
from measuring import Bench

SECTIONS = {
    "programs": programs.run,
    "library": in_process.run,
    "decoding": decoding.run,
    "screen": keystrokes.run,
    "growth": growth.run,
    "search": searching.run,
    "features": features.run,
    "documents": documents.run,
    "ensemble": ensemble.run,
}

parser = argparse.ArgumentParser(prog="python tests/benchmarks", description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("--test", type=Path, help="test text; by default every 20th line is held out")
parser.add_argument("--runs", type=int, default=3, help="of each side, in turn")
parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
options = parser.parse_args()

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # It would put compiling into every start.
with tempfile.TemporaryDirectory() as scratch:
    os.environ["XDG_STATE_HOME"] = scratch
    bench = Bench(options.corpus, options.test, Path(scratch), options.runs)
    print(f"{options.corpus.name}: {bench.tokens:,} tokens, order 5, medians of {options.runs}")
    for name in options.only:
        print(f"\n## {name}\n", flush=True)
        SECTIONS[name](bench)
