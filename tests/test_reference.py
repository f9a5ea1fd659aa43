"""The oracle itself must agree with values worked by hand."""

import math
from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest

from reference import (
    DEFAULTS,
    UNPRUNABLE,
    Reference,
    can_be_fitted,
    counts_of_counts,
    katz_ratios,
    raw_good_turing,
    three_discounts,
)


def corpus(text):
    return [line.split() for line in text.split("/")]


CODING = corpus("I like coding / Prakriti likes mathematics / She likes coding")
# A long tail, so that the estimators run rather than their fallbacks.
TAILED = corpus(
    "a b c / a b d / a b c e / a c / b a f / g a b / h b c / a a d / i c a / j / k d b / a e l"
)
ODD_CORPORA = {
    "one word": corpus("a"),
    "only singletons": corpus("red green blue"),
    "no singletons": corpus("a b c / a b c / b a / b a"),
    "zero discount": corpus("a / h / h / k l m / k l m / k l m"),
    "every word after a": corpus("a a / a <unk> / a"),
    "one word repeated": corpus("a a a a a a a a a a a a"),
    "long tail": TAILED,
}
DISTRIBUTIONS = [method for method in DEFAULTS if method != "stupid-backoff"]


def histories(model):
    """Every history met in training, and some that never were."""
    seen = {history for length in range(model.order) for history in model.raw(length)}
    return seen | set(product(["a", "<unk>"], repeat=model.order - 1))


def assert_rows_are_distributions(model):
    for history in histories(model):
        row = [model.probability(word, history) for word in model.vocabulary]
        total = sum(row)
        assert total == (1 if isinstance(total, F) else pytest.approx(1, abs=1e-12)), history
        assert min(row) > 0, history


@pytest.mark.parametrize(
    ("method", "unk", "factors", "result"),
    [
        ("mle", "open", [F(1, 3), 1, 0, 1], 0),
        ("laplace", "open", [F(2, 12), F(2, 10), F(1, 10), F(2, 10)], F(1, 1500)),
        ("laplace", "none", [F(2, 11), F(2, 9), F(1, 9), F(2, 9)], F(8, 8019)),
    ],
)
def test_coding_table(method, unk, factors, result):
    scores = Reference(CODING, method, 2, unk=unk).sentence(["I", "like", "mathematics"])
    assert scores == factors
    assert math.prod(scores) == result


def test_add_half_recipe():
    text = corpus("we ran . we ran . they ran , we hid . they sat .")
    model = Reference(text, "add-k", 2, unk="rarest:3", markers="none", vocabulary_size=10)
    assert model.outcomes == ["we", "ran", ".", "they", "<unk>"]
    assert model.probability("ran", ("we",)) == F(5, 16)
    assert model.probability(".", ("ran",)) == F(5, 16)


def test_raw_good_turing_on_coding():
    model = Reference(CODING, "good-turing", 2, estimator="raw")
    n = counts_of_counts(model.raw(1))
    assert n == {1: 10, 2: 1}
    assert raw_good_turing(n)[1] / 12 == F(1, 60)
    assert model.probability("</s>", ("coding",)) == 0
    # The eight unseen words are capped at half of r* = 1/5.
    assert model.probability("coding", ("like",)) == F(1, 5) / (F(1, 5) + 8 * F(1, 10))


@pytest.mark.parametrize(
    ("method", "settings", "expected"),
    [
        ("stupid-backoff", {}, F(1, 2)),
        ("stupid-backoff", {"min_count": 2}, F(2, 5) * F(3, 21)),
        ("interpolation", {"lambdas": (0.6, 0.3, 0.1)}, F(3, 10) + F(3, 10) / 6 + F(1, 90)),
        ("witten-bell", {}, (1 + 2 * (2 + F(8, 9)) / 20) / 4),
        ("witten-bell", {"prune": (0, 1)}, (2 + F(8, 9)) / 20),
        ("absolute-discounting", {"d": 0.5}, F(1, 4) + (F(3, 2) + F(4, 9)) / 12 / 2),
        ("kneser-ney", {"d": 0.5}, F(1, 4) + (F(3, 2) + F(4, 9)) / 11 / 2),
        ("modified-kneser-ney", {"strength": 1}, F(1, 6) + F(2, 3) * (1 + F(13, 18)) / 12),
        ("katz", {}, F(1, 6) / 2),
    ],
)
def test_coding_after_likes(method, settings, expected):
    assert Reference(CODING, method, 2, **settings).probability("coding", ("likes",)) == expected


def test_estimated_discounts():
    n = Counter({1: 20, 2: 6, 3: 3, 4: 1})
    assert three_discounts(n) == (F(5, 8), F(17, 16), F(13, 6))
    assert katz_ratios(n, 7) == {1: F(1, 2), 2: F(11, 16), 3: F(11, 36), 4: 1}


def test_a_slope_of_exactly_minus_one_is_no_fit():
    assert not can_be_fitted(Counter({1: 6, 2: 3, 3: 2}))
    assert can_be_fitted(Counter({1: 7, 2: 3, 3: 2}))


def test_unknown_words():
    words = ["I", "canoe"]
    assert Reference(CODING, "laplace", 2).sentence(words)[1:] == [F(1, 10), F(1, 9)]
    assert Reference(CODING, "laplace", 2, unk="none").sentence(words)[1:] == [0, F(1, 8)]


@pytest.mark.parametrize("markers", ["both", "none"])
def test_kneser_ney_counts_at_the_sentence_start(markers):
    model = Reference(corpus("a b / a b / c a b"), "kneser-ney", 3, markers=markers)
    assert model.distinct((1,))[("a",)] == {"b": 2}
    assert model.distinct(())[()]["a"] == 2
    if markers == "both":
        assert model.distinct((1,))[("<s>",)] == {"a": 2, "c": 1}


@pytest.mark.parametrize(
    ("method", "twin", "order"),
    [("skip-gram", "modified-kneser-ney", 2), ("church-gale", "good-turing", 1)],
)
def test_methods_that_coincide(method, twin, order):
    words = ["a", "b", "z", "c", "j"]
    scores = Reference(TAILED, method, order).sentence(words)
    assert scores == Reference(TAILED, twin, order).sentence(words)


@pytest.mark.parametrize("name", ODD_CORPORA)
@pytest.mark.parametrize("method", [method for method in DISTRIBUTIONS if method != "mle"])
def test_rows_sum_to_one(method, name):
    settings = [{}, {"markers": "none", "unk": "none"}, {"vocabulary_size": 20}]
    for order, options in product((1, 2, 4), settings):
        assert_rows_are_distributions(Reference(ODD_CORPORA[name], method, order, **options))


@pytest.mark.parametrize("name", ODD_CORPORA)
def test_seen_rows_of_mle_sum_to_one(name):
    model = Reference(ODD_CORPORA[name], "mle", 3)
    for history in histories(model):
        assert sum(model.row(history).values()) == (1 if model.successors(history) else 0)


@pytest.mark.parametrize("name", ODD_CORPORA)
@pytest.mark.parametrize("method", [method for method in DISTRIBUTIONS if method not in UNPRUNABLE])
def test_pruned_rows_sum_to_one(method, name):
    assert_rows_are_distributions(Reference(ODD_CORPORA[name], method, 4, prune=(0, 1, 2)))


@pytest.mark.parametrize("method", sorted(UNPRUNABLE))
def test_other_methods_refuse_pruning(method):
    with pytest.raises(ValueError, match="cannot be pruned"):
        Reference(CODING, method, 2, prune=(0, 1))
