"""Figures from hand arithmetic and from published tables."""

import csv
from fractions import Fraction

import numpy as np
import pytest

import smoothlab
from smoothlab.counts.counts import Frequencies
from smoothlab.methods.turing_estimate import raw_estimate, simple_estimate

SENTENCE = "I like mathematics"
RECIPE = {"unk": "rarest:3", "markers": "none", "vocabulary_size": 10}


def coding(method, **settings):
    return smoothlab.load("coding", method=method, order=2, **settings)


def fractions(text):
    return [Fraction(each) for each in text.split()]


def asides(token):
    return {str(each.name): each.value for each in token.rungs[0].asides}


@pytest.mark.parametrize(
    ("method", "unk", "size", "factors", "result"),
    [
        ("mle", "open", 9, "1/3 1 0 1", "0"),
        ("laplace", "open", 9, "2/12 2/10 1/10 2/10", "1/1500"),
        ("laplace", "none", 8, "2/11 2/9 1/9 2/9", "8/8019"),
    ],
)
def test_coding(method, unk, size, factors, result):
    model = coding(method, unk=unk)
    assert model.vocabulary_size == size
    assert [token.probability for token in model.explain(SENTENCE)] == fractions(factors)
    assert model.score(SENTENCE).fraction == Fraction(result)


def test_raw_good_turing_on_coding():
    model = coding("good-turing", estimator="raw")
    counts = model.counts.frequencies(2)
    assert (counts.tokens, counts.at(1), counts.at(2)) == (12, 10, 1)
    _, _, like_coding, coding_end = model.explain("I like coding")
    assert asides(like_coding)["unseen mass"] == Fraction(5, 6)
    assert asides(like_coding)["joint P(like coding)"] == Fraction(1, 60)
    assert asides(coding_end)["raw r*"] == 0
    assert coding_end.probability == 0


def test_a_tutorials_recipe_for_add_k():
    text = "we ran. we ran. they ran, we hid. they sat."
    _, ran, stop = smoothlab.train([text], "add-k", 2, **RECIPE).explain("we ran.")
    assert ran.probability == stop.probability == Fraction(5, 16)


def test_flat_weights_are_the_sum_that_exercises_ask_for():
    model = smoothlab.load("coding", method="interpolation", order=3, lambdas="0.6,0.3,0.1")
    # c(she likes coding)/c(she likes) = 1, c(likes coding)/c(likes) = 1/2, c(coding)/N = 2/12.
    assert model.explain("she likes coding")[2].probability == Fraction(23, 30)


def published(outside, name):
    with (outside / "tables" / name).open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    seen = [row for row in rows if row["r"] != "0"]
    return Frequencies(*(np.array([int(row[key]) for row in seen]) for key in ("r", "Nr"))), rows


@pytest.mark.parametrize(
    ("name", "confidence", "slope", "intercept", "unseen_mass"),
    [
        ("prosody.tsv", 1.96, -1.389374, 4.468558, 0.003883244),
        ("chinese_plurals.tsv", 1.65, -1.964591, 6.683387, 0.04090978),
    ],
)
def test_gale_and_sampsons_tables(outside, name, confidence, slope, intercept, unseen_mass):
    counts, rows = published(outside, name)
    estimate = simple_estimate(counts, 1e6, confidence)
    assert estimate.fit[:2] == pytest.approx((intercept, slope), abs=1e-6)
    assert estimate.unseen * 1e6 / counts.tokens == pytest.approx(unseen_mass, rel=1e-6)
    expected = [float(row["r_star_renormalised"]) for row in rows]
    assert estimate.seen.tolist() == pytest.approx(expected, rel=1e-6)


def test_church_and_gales_raw_estimates(outside):
    counts, rows = published(outside, "ap_bigrams_1989.tsv")
    estimate = raw_estimate(counts, int(rows[0]["Nr"]))
    found = [float(f"{r_star:.3g}") for r_star in (estimate.unseen, *estimate.seen[:-1])]
    assert found == [float(row["r_star_good_turing"]) for row in rows[:-1]]


@pytest.fixture(scope="module")
def treebank(outside):
    corpus = smoothlab.Corpus.read(outside / "ptb/ptb.train.txt", tokens="whitespace")
    corpus.counts(5)
    return corpus


@pytest.mark.parametrize(
    ("method", "order", "prune", "expected"),
    [
        ("modified-kneser-ney", 5, (), pytest.approx(141.186, abs=0.0005)),
        ("modified-kneser-ney", 3, (), pytest.approx(148.281, abs=0.0005)),
        ("kneser-ney", 3, (), pytest.approx(150.602, abs=0.0005)),
        ("katz", 3, (0, 0, 1), pytest.approx(165.292, rel=0.003)),  # SRILM's figure.
        ("katz", 3, (0, 0, 1), pytest.approx(165.23, abs=0.01)),
        ("katz", 5, (0, 0, 1), pytest.approx(162.25, abs=0.01)),
        ("katz", 5, (), pytest.approx(173.67, abs=0.01)),
        ("interpolation", 3, (), pytest.approx(187.8, abs=0.05)),
        ("good-turing", 2, (), pytest.approx(282, rel=0.01)),
        ("church-gale", 2, (), pytest.approx(187, rel=0.01)),
    ],
)
def test_the_penn_treebank(outside, treebank, method, order, prune, expected):
    model = smoothlab.train(treebank, method, order, prune=prune)
    result = model.perplexity(smoothlab.Files(outside / "ptb/ptb.test.txt"))
    assert (result.tokens, model.vocabulary_size) == (82_430, 10_000)
    assert result.perplexity == expected
