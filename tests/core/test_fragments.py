"""Scoring with no start marker and no end marker."""

import math
from fractions import Fraction

import pytest

import smoothlab
from reference import Reference

LINES = ["a b c", "b c a", "a a b", "c"]
TEXTS = ["a b c a", "", "c z a b", "b a\nb c a"]


def test_by_hand():
    score = smoothlab.train(LINES, "mle", 2).score("a b c", fragment=True)
    assert score.fraction == Fraction(4, 14) * Fraction(2, 4) * Fraction(2, 3)
    assert [(token.token, token.order) for token in score.tokens] == [("a", 1), ("b", 2), ("c", 2)]
    assert score.perplexity == pytest.approx(10.5 ** (1 / 3))


@pytest.mark.parametrize("method", ["laplace", "witten-bell", "kneser-ney", "katz", "skip-gram"])
def test_each_sentence_starts_from_no_history(method):
    reference = Reference([line.split() for line in LINES], method, 3)
    steps = [((), "a"), (("a",), "b"), (("a", "b"), "c"), ((), "b"), (("b",), "a")]
    expected = [float(reference.row(history)[word]) for history, word in steps]
    score = smoothlab.train(LINES, method, 3).score("a b c\nb a", fragment=True)
    assert [token.probability for token in score.tokens] == pytest.approx(expected)


@pytest.mark.parametrize("markers", ["both", "none"])
@pytest.mark.parametrize("method", smoothlab.all_methods())
def test_every_way_agrees(method, markers):
    model = smoothlab.train(LINES, method, 3, markers=markers)
    singly = [model.score(text, fragment=True) for text in TEXTS]
    totals = [score.log10_probability for score in singly]
    many = model.score_many(TEXTS, fragment=True)
    assert many.log10_probabilities.tolist() == pytest.approx(totals)
    assert many.lengths.tolist() == [score.length for score in singly] == [4, 0, 4, 5]
    assert [token.token for token in many[2].tokens] == ["c", "z", "a", "b"]
    (streamed,) = model.score_stream(TEXTS, fragment=True)
    assert streamed.log10_probabilities.tolist() == pytest.approx(totals)
    for text, score in zip(TEXTS, singly, strict=True):
        explained = model.explain(text, fragment=True)
        expected = pytest.approx([token.probability for token in score.tokens])
        assert [float(token.probability) for token in explained] == expected
        assert "<s>" not in str(explained)
    if model.method.normalised:
        result = model.perplexity(TEXTS, fragment=True)
        assert (result.tokens, result.log10_probability) == (13, pytest.approx(math.fsum(totals)))
