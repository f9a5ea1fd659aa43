"""The library, beside the kenlm module and NLTK."""

import gc
import heapq
import math
from functools import partial
from importlib.util import find_spec

from measuring import HAS_KENLM, VERSUS, heading, timed, versus

import smoothlab

NLTK_LINES = 2000  # It would take hours on more.


def run(bench):
    heading(*VERSUS)
    notes = []
    if HAS_KENLM and find_spec("kenlm"):
        notes.append(_beside_kenlm(bench))
    if find_spec("nltk"):
        _beside_nltk(bench)
    print("", *notes, sep="\n")


def _beside_kenlm(bench):
    import kenlm

    quiet = kenlm.Config()
    quiet.show_progress = False
    model, peer = smoothlab.load(bench.saved), kenlm.Model(str(bench.binary), quiet)
    lines = bench.sentences

    def race(work, name, ours, theirs, times=1, per=1):
        timed(ours, 3), timed(theirs, 3)  # Until all that will be compiled has been.
        gc.freeze()  # Or the side that makes more objects pays for walking our vocabulary.
        both = bench.in_turn(partial(timed, ours, times), partial(timed, theirs, times))
        versus(work, name, *(seconds / per for seconds in both))

    race(
        "`score_many`",
        "a loop over `score`",
        lambda: model.score_many(lines).log10_probabilities,
        lambda: [peer.score(line) for line in lines],
        times=5,
    )
    race(
        "`score_many`, per token",
        "`full_scores`",
        lambda: _per_token(model.score_many(lines)),
        lambda: [list(peer.full_scores(line)) for line in lines],
        times=5,
    )
    short = [" ".join(line.split()[:8]) for line in lines[:5000]]
    race(
        "`score`, eight words",
        "`full_scores`",
        lambda: [model.score(line).log10_probability for line in short],
        lambda: [list(peer.full_scores(line)) for line in short],
        times=20,
        per=len(short),
    )
    spread = lines[:: max(1, len(lines) // 20)]
    starts = [line.split()[: 1 + number % 6] for number, line in enumerate(spread)]
    words = [word for word in model.vocabulary.words if word not in ("", "<s>")]
    race(
        "the ten best next words",
        "`BaseScore` over the vocabulary",
        lambda: [model.next_words(" ".join(start)) for start in starts],
        lambda: [_ten_best(kenlm, peer, start, words) for start in starts],
        per=len(starts),
    )
    ours, theirs = (
        model.score_many(lines).log10_probabilities.sum(),
        math.fsum(map(peer.score, lines)),
    )
    return f"The test text's log10 probability: {ours:.2f}; kenlm {theirs:.2f}."


def _per_token(scores):
    return scores.token_log10_probabilities, scores.token_orders, scores.token_unknown


def _ten_best(kenlm, peer, start, words):
    state, following = kenlm.State(), kenlm.State()
    peer.BeginSentenceWrite(state)
    for word in start:
        peer.BaseScore(state, word, following)
        state, following = following, state
    return heapq.nlargest(10, words, key=lambda word: peer.BaseScore(state, word, following))


def _beside_nltk(bench):
    from nltk.lm import KneserNeyInterpolated
    from nltk.lm.preprocessing import pad_both_ends, padded_everygram_pipeline
    from nltk.util import ngrams

    training = [line.split() for line in bench.train.read_text().splitlines()[:NLTK_LINES]]
    test = [line.split() for line in bench.sentences[:5]]

    def ours():
        corpus = smoothlab.Corpus(training, tokens="whitespace")
        smoothlab.train(corpus, "kneser-ney", 3).perplexity(test)

    def theirs():
        peer = KneserNeyInterpolated(3)
        peer.fit(*padded_everygram_pipeline(3, training))
        peer.perplexity([gram for line in test for gram in ngrams(pad_both_ends(line, 3), 3)])

    work = f"order 3 Kneser-Ney: train on {len(training):,} lines, test on {len(test)}"
    versus(work, "`nltk.lm`", *bench.in_turn(partial(timed, ours), partial(timed, theirs)))
