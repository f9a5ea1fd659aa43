"""Counting phrases beside tokengrams, if it is installed; and searches, once a text is indexed."""

from importlib.util import find_spec
from random import Random
from statistics import median

from measuring import duration, heading, row, timed

import smoothlab
from smoothlab import exploration

_PHRASES = 5_000
_PATTERNS = ["of the", "look* at", "*ing", "*", "the * of the *", "*e*a* *ed", "*e *e *e *e *e *e"]


def run(bench):
    corpus = smoothlab.Corpus.read(bench.train, tokens="whitespace")
    heading("indexing", "time")
    row("for searches", duration(timed(lambda: exploration.index(corpus))))
    row("for counts", duration(timed(lambda: corpus.count("a"))))
    _counts(bench, corpus)
    _searches(bench, corpus)


def _median(bench, work):
    return median(timed(work) for _ in range(bench.runs))


def _counts(bench, corpus):
    """tokengrams is given ids, and smoothlab the text, which it has to cut and look up."""
    text, peer = corpus.text, None
    if find_spec("tokengrams"):
        from tokengrams import InMemoryIndex

        text.tokens.astype("u4").tofile(path := bench.fresh("tokens.bin"))
        peer = InMemoryIndex.from_token_file(str(path), vocab=max(len(text.vocabulary), 1 << 17))
    print()
    heading("counting a phrase: tokens", "smoothlab", "tokengrams")
    for length in (1, 3, 12):
        ids, phrases = zip(*_phrases(text, length), strict=True)
        sides = [(corpus.count, phrases), *([(peer.count, ids)] if peer else [])]
        assert len({sum(map(*side, strict=False)) for side in sides}) == 1
        times = [
            _median(bench, lambda side=side: sum(map(*side, strict=False))) / len(ids)
            for side in sides
        ]
        row(str(length), *[*map(duration, times), ""][:2])


def _phrases(text, length):
    starts = Random(length).choices(range(len(text.tokens) - length), k=_PHRASES)
    for ids in (text.tokens[start : start + length].tolist() for start in starts):
        phrase = " ".join(text.vocabulary.words[word] for word in ids)
        if smoothlab.END not in ids and exploration.escaped(phrase) == phrase:
            yield ids, phrase


def _searches(bench, corpus):
    print()
    heading("pattern", "hits", "first 50", "all found", "collocates")
    ranked = corpus.text.frequencies.argsort()[::-1]
    words = [corpus.text.vocabulary.words[word] for word in ranked[[10, 30, 300]]]
    for pattern in [*map(exploration.escaped, words), *_PATTERNS]:
        jobs = (
            lambda pattern=pattern: corpus.find(pattern)[:50],
            lambda pattern=pattern: len(corpus.find(pattern)),
            lambda pattern=pattern: exploration.collocates(corpus.find(pattern)),
        )
        times = [duration(_median(bench, job)) for job in jobs]
        row(f"`{pattern}`", f"{len(corpus.find(pattern)):,}", *times)
