"""The whole-vocabulary table, r*, smoothing's shares and the curves, against hand arithmetic."""

from fractions import Fraction

import pytest

import smoothlab
from smoothlab import exploration


@pytest.fixture
def laplace():
    return smoothlab.load("coding", method="laplace", order=2)


def test_the_whole_table_has_every_outcome_and_its_rows_sum_to_1(laplace):
    table = exploration.whole_table(laplace)
    words = ["coding", "i", "like", "likes", "mathematics", "prakriti", "she", "</s>", "<unk>"]
    assert table.words == words
    row = table.histories.index(("likes",))
    assert table.counts[row].tolist() == [1, 0, 0, 0, 1, 0, 0, 0, 0]
    assert table.probabilities[row] * 11 == pytest.approx([2, 1, 1, 1, 2, 1, 1, 1, 1])
    assert table.history_counts.tolist() == [3, 2, 1, 1, 2, 1, 1, 1]
    assert table.row_sums == pytest.approx([1] * 8)


@pytest.mark.parametrize("order", [1, 2, 3])
def test_a_cut_table_still_totals_every_word(order):
    table = exploration.whole_table(smoothlab.load("town", order=order), most=5)
    assert table.words_left_out == 1164 - 5
    assert table.row_sums == pytest.approx([1] * len(table.histories))


def test_good_turings_table_for_the_fish():
    fish = " ".join(["carp"] * 10 + ["perch"] * 3 + ["whitefish"] * 2 + ["trout salmon eel"])
    model = smoothlab.train([fish], "mle", 1, markers="none")
    rows = exploration.adjusted_counts(model, 1)
    assert [row[:3] for row in rows[1:]] == [
        (1, 3, Fraction(2, 3)),
        (2, 1, 3),
        (3, 1, 0),
        (10, 1, 0),
    ]
    assert [row.raw_probability for row in rows[:2]] == [Fraction(3, 18), Fraction(1, 27)]


def test_shares_name_the_word_asked_for_and_sum_the_rest(laplace):
    ids = laplace.vocabulary.ids
    found = exploration.shares(
        laplace, [ids["likes"]], laplace.distribution("likes"), 4, ids["she"]
    )
    assert [tuple(each) for each in found] == [
        ("coding", 1, 1, 0.5, pytest.approx(2 / 11)),
        ("mathematics", 1, 1, 0.5, pytest.approx(2 / 11)),
        ("she", 1, 0, 0, pytest.approx(1 / 11)),
        (None, 6, 0, 0, pytest.approx(6 / 11)),
    ]


def test_perplexity_against_order(laplace):
    points = exploration.perplexity_by_order(laplace, ["I like mathematics"])
    assert [point.at for point in points] == [1, 2, 3, 4, 5]
    by_hand = [(21**4 / (2 * 2 * 2 * 4)) ** 0.25, 1500**0.25]
    assert [point.result.perplexity for point in points[:2]] == pytest.approx(by_hand)


@pytest.mark.parametrize("unk", ["open", "none", "min-count:1"])
def test_each_size_has_the_whole_vocabulary(unk):
    model = smoothlab.train(["a b", "a c"], "laplace", 1, markers="none", unk=unk)
    size = 3 if unk == "none" else 4
    points = exploration.perplexity_by_size(model, ["b"])
    assert [point.at for point in points] == [2, 4]  # The half is "a c".
    by_hand = [(2 + size) / 1, (4 + size) / 2]
    assert [point.result.perplexity_known for point in points] == pytest.approx(by_hand)


@pytest.mark.parametrize("method", [n for n, m in smoothlab.all_methods().items() if m.normalised])
def test_every_method_has_both_curves(method):
    model = smoothlab.load("coding", method=method, order=2)
    own = model.perplexity(["I like coding"]).perplexity
    by_order = exploration.perplexity_by_order(model, ["I like coding"])
    by_size = exploration.perplexity_by_size(model, ["I like coding"])
    assert [by_order[1].result.perplexity, by_size[-1].result.perplexity] == pytest.approx(
        [own] * 2
    )
