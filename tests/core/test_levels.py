"""Drawing through a table's levels gives what drawing from whole rows does."""

import random
from collections import Counter
from itertools import islice

import pytest

import smoothlab
from reference import Reference
from smoothlab.model.generation import draw


def from_whole_rows(model, prefix, seed, temperature):
    generator, tokens = random.Random(seed), []
    while len(tokens) < 30 and "</s>" not in tokens:
        drawn = draw(model.distribution([*prefix.split(), *tokens]), generator, temperature)
        if drawn is None:
            break
        tokens.append(model.vocabulary.words[drawn])
    return tokens


def assert_same_sentences(model, temperature):
    cases = [(prefix, seed) for prefix in ("", "the", "a zebra is in the") for seed in range(4)]
    expected = [from_whole_rows(model, *case, temperature) for case in cases]
    assert model.table
    drawn = (model.generate_tokens(p, seed=seed, temperature=temperature) for p, seed in cases)
    assert [list(islice(tokens, 30)) for tokens in drawn] == expected


@pytest.mark.parametrize("temperature", [0.01, 0.1, 0.7, 1, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {"order": 4},
        {"order": 1},
        {"method": "katz", "unk": "none"},
        {"method": "witten-bell", "prune": "0,1", "markers": "none"},
    ],
)
def test_a_seed_gives_the_same_sentence(settings, temperature):
    assert_same_sentences(smoothlab.load("town", **settings), temperature)


@pytest.mark.parametrize("name", ["test.arpa", "test_nounk.arpa", "turtle.lm"])
def test_imported_tables_with_holes_and_odd_sums(name, outside):
    assert_same_sentences(smoothlab.load(outside / "arpa" / name), 1)


def test_frequencies_are_the_references_probabilities():
    lines = [["a", "b", "c"], ["b", "c", "a"], ["a", "a", "b"], ["c"]]
    model, generator = smoothlab.train(lines, "kneser-ney", 3), random.Random(0)
    assert model.table
    drawn = Counter(next(model.generate_tokens("a b", seed=generator)) for _ in range(5000))
    for word, expected in Reference(lines, "kneser-ney", 3).row(("a", "b")).items():
        assert drawn[word] / 5000 == pytest.approx(float(expected), abs=0.02)
