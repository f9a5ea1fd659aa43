"""A word or a beam at a time, beside the kenlm module; and generating."""

from functools import partial
from importlib.util import find_spec
from random import Random

from measuring import HAS_KENLM, VERSUS, duration, heading, timed, versus

import smoothlab

WORDS, BEAM, SENTENCES = 100_000, 100, 300


def run(bench):
    model = smoothlab.load(bench.saved)
    if HAS_KENLM and find_spec("kenlm"):
        _beside_kenlm(bench, model)
    generate = partial(model.generate, seed=Random(0))
    (seconds,) = bench.in_turn(partial(timed, generate, SENTENCES))
    print(f"\nGenerating takes {duration(seconds)} a sentence.")


def _beside_kenlm(bench, model):
    import kenlm

    quiet = kenlm.Config()
    quiet.show_progress = False
    peer = kenlm.Model(str(bench.binary), quiet)
    words = [word for line in bench.sentences[:WORDS] for word in (*line.split(), "</s>")][:WORDS]
    length = len(words) // BEAM  # Each hypothesis follows its own part of the test text.
    steps = [words[step::length][:BEAM] for step in range(length)]

    def one_by_one():
        state = model.start()
        for word in words:
            _, state = model.advance(state, word)

    def peer_one_by_one():
        state, following = kenlm.State(), kenlm.State()
        for word in words:
            peer.BaseScore(state, word, following)
            state, following = following, state

    def beam():
        states = [model.start()] * BEAM
        for step in steps:
            _, states = model.advance_many(states, step)

    def peer_beam():
        states, following = ([kenlm.State() for _ in range(BEAM)] for _ in range(2))
        for step in steps:
            list(map(peer.BaseScore, states, step, following, strict=True))
            states, following = following, states

    heading(*VERSUS)
    for work, name, ours, theirs, per in [
        ("`advance`", "`BaseScore`", one_by_one, peer_one_by_one, len(words)),
        (f"a beam of {BEAM}, per word", "a loop over `BaseScore`", beam, peer_beam, length * BEAM),
    ]:
        timed(ours, 3), timed(theirs, 3)
        both = bench.in_turn(partial(timed, ours), partial(timed, theirs))
        versus(work, name, *(seconds / per for seconds in both))
