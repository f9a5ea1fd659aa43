"""Inputs that trip other n-gram tools: methods, conventions, generation and parameters."""

import math
from collections import Counter
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest

import smoothlab
from smoothlab import InputError, SettingError, train

METHODS = smoothlab.all_methods()
SMOOTHED = [name for name in METHODS if name != "mle"]
NORMALISED = [name for name in SMOOTHED if METHODS[name].normalised]
BOATS = ["a boat is moored", "a flock of geese"]


def row(model, prefix=""):
    return dict(model.next_words(prefix, top=None))


def assert_proper(model, *prefixes):
    for prefix in prefixes:
        probabilities = row(model, prefix).values()
        assert min(probabilities) > 0
        assert sum(probabilities) == pytest.approx(1, abs=1e-12)


@pytest.fixture(scope="module")
def town():
    text = smoothlab.Corpus.read("town").text
    return [text.sentence(number) for number in range(text.sentences)]


@pytest.mark.parametrize("method", SMOOTHED)
def test_an_unknown_word_has_a_probability_and_is_marked(method):
    score = train(BOATS, method).score("a canoe is moored")
    assert math.isfinite(score.log10_probability)
    assert [token.token for token in score.tokens if token.unknown] == ["canoe"]


def test_unsmoothed_gives_zero_and_names_the_token():
    explanation = train(BOATS, "mle", 2).explain("a canoe is moored")
    assert explanation.score.fraction == 0
    assert "The product is 0 because of “a <unk>”" in str(explanation)
    assert "“canoe” is not in the vocabulary" in str(explanation)


@pytest.mark.parametrize("method", METHODS)
def test_a_closed_vocabulary_gives_an_unknown_word_zero_and_names_it(method):
    explanation = train(BOATS, method, unk="none").explain("a canoe")
    assert explanation[1].probability == 0
    assert explanation[1].notes == ["“canoe” is outside the closed vocabulary."]


@pytest.mark.parametrize("order", [1, 2, 3, 5, 8])
def test_perplexity_divides_by_the_words_and_one_end_marker(order):
    model = train(BOATS, order=order)
    result = model.perplexity(BOATS[:1])
    assert result.tokens == 5
    assert result.perplexity == pytest.approx(model.score(BOATS[0]).probability ** (-1 / 5))


@pytest.mark.parametrize("order", [1, 3])
@pytest.mark.parametrize("method", ["kneser-ney", "modified-kneser-ney"])
def test_kneser_ney_sums_to_one_for_the_first_word(method, order):
    assert_proper(train(BOATS, method, order), "")


def test_good_turing_on_nothing_but_singletons():
    model = train(["red green blue"], "good-turing")
    assert_proper(model, "", "red", "red green", "blue red")
    assert "Fallback at order 3: everything was seen just once, so r* = r - 0.75." in model.notes


def test_a_negative_discount_falls_back():
    lines = ["a", "b", "b", "c d e f g h i c d e f g h i c d e f g h i"]
    model = train(lines, "modified-kneser-ney", 2)
    # Once: <s> a, a </s>, <s> c, i </s>. Twice: <s> b, b </s>, i c. Three times: six bigrams.
    # Y = 4/(4 + 2 × 3), and D2 = 2 - 3 × Y × 6/3.
    expected = "Fallback at order 2: D2 would be -0.4, so the discounts are 0.5, 1 and 1.5."
    assert expected in model.notes
    assert_proper(model, "", "b", "i")


def test_a_corpus_twice_over_falls_back_at_the_top_order_only(town):
    assert train(town).notes == []
    model = train(town * 2)
    assert model.notes == [
        "Fallback at order 3: nothing has a count of 1, so the discounts are 0.5, 1 and 1.5."
    ]
    assert_proper(model, "", "the old")


@pytest.mark.parametrize("method", [name for name in NORMALISED if name != "skip-gram"])
def test_names_by_character_at_order_twelve(method):
    names = ["Anna", "Annabelle", "Maximiliana", "Bo", "Christopher Robin"]
    model = train(smoothlab.Corpus(names, tokens="chars"), method, 12)
    assert_proper(model, "", "Ann", "Christopher R")
    assert model.score("Maximiliana").tokens[-1].order == 12


@pytest.mark.parametrize("method", NORMALISED)
def test_no_singletons_among_the_unigrams(town, method):
    model = train(town, method, unk="min-count:5")
    counts = Counter(word for sentence in town for word in sentence)
    assert row(model).keys() == {w for w in counts if counts[w] >= 5} | {"</s>", "<unk>"}
    assert_proper(model, "", "the zzz")


def test_discounts_do_not_depend_on_the_order_of_lines():
    models = [train(lines) for lines in permutations(["b i n", "i a b", "i a n"])]
    assert len({(tuple(m.notes), m.score("i a n b").fraction) for m in models}) == 1
    assert models[0].score("i a n b").fraction


def test_a_discount_of_zero_falls_back():
    # t1 = 2, t2 = 2, t3 = 4: Y = 1/3, and D2 = 2 - 3 × 1/3 × 4/2 = 0.
    model = train(["a", "h", "h", *["k l m"] * 3], order=2)
    expected = "Fallback at order 2: D2 would be 0, so the discounts are 0.5, 1 and 1.5."
    assert expected in model.notes
    assert_proper(model, "h")


@pytest.mark.parametrize("marked", ["<s> we ran </s>", "<S> we ran <E>", "<s><s> we ran</s>"])
def test_pasted_markers_are_not_doubled(marked):
    plain = train(["we ran", "we hid"], "laplace", 2)
    pasted = train([marked, "we hid"], "laplace", 2)
    # V = 5: (2 + 1)/(2 + 5) × (1 + 1)/(2 + 5) × (1 + 1)/(1 + 5).
    assert plain.score(marked).fraction == pasted.score("we ran").fraction == Fraction(2, 49)


def test_generation_follows_the_smoothed_distribution():
    model, random, draws = smoothlab.load("coding", method="laplace", order=2), Random(7), 4000
    drawn = Counter(next(model.generate_tokens("I", seed=random)) for _ in range(draws))
    expected = dict.fromkeys(row(model), 1 / 10) | {"like": 2 / 10}
    assert row(model, "I") == pytest.approx(expected)
    chi_squared = sum((drawn[w] - draws * p) ** 2 / (draws * p) for w, p in expected.items())
    assert chi_squared < 26.1  # The 99.9th percentile, with 8 degrees of freedom.


def test_generation_stops_at_the_end_marker_and_repeats_with_its_seed():
    model = smoothlab.load("coding", method="laplace", order=2)
    sentences = [list(model.generate_tokens(seed=seed)) for seed in range(30)]
    assert all(tokens.index("</s>") == len(tokens) - 1 for tokens in sentences)
    assert model.generate(seed=3) == " ".join(sentences[3][:-1])
    assert len({tuple(tokens) for tokens in sentences}) > 20


def test_temperature_sharpens_the_distribution():
    model, random = smoothlab.load("coding", method="laplace", order=2), Random(7)
    drawn = [next(model.generate_tokens("I", seed=random, temperature=0.5)) for _ in range(2000)]
    assert drawn.count("like") / 2000 == pytest.approx(4 / 12, abs=0.035)  # 2² against eight 1².
    assert model.generate("I", temperature=0) == "i like coding"


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("add-k", {"k": -0.5}, "k=-0.5 is out of range. Give a number (at least|above)"),
        ("add-k", {"k": "nan"}, "k=nan is out of range"),
        ("add-k", {"k": math.inf}, "k=inf is out of range"),
        ("add-k", {"delta": 0}, "k=0 is out of range"),
        ("kneser-ney", {"d": 1.5}, "above 0 and at most 1"),
        ("absolute-discounting", {"d": 0}, "above 0 and at most 1"),
        ("interpolation", {"lambdas": "0.5,0.3,0.1"}, "sum to 0.9. .* sum to 1"),
        ("interpolation", {"lambdas": "0.5,0.5"}, "takes 3 weights"),
        ("interpolation", {"lambdas": "1.2,-0.1,-0.1"}, "at least 0 and at most 1"),
        ("modified-kneser-ney", {"discounts": "0.5,2.5,1"}, "more than its count of 2"),
        ("stupid-backoff", {"alpha": 2}, "at most 1"),
        ("katz", {"max_count": 2.5}, "a whole number"),
        ("good-turing", {"estimator": "rwa"}, "simple, raw"),
        ("laplace", {"k": 2}, "has no parameters"),
        ("laplace", {"prune": "0,1"}, "Leave out --prune"),
        ("katz", {"prune": "1,1"}, "starts with 0"),
        ("kneser", {}, "Did you mean 'kneser-ney'"),
        ("laplace", {"order": 0}, "from 1 to 32"),
        ("skip-gram", {"order": 7}, "up to order 6"),
        ("laplace", {"unk": "rarest"}, "rarest:N"),
        ("laplace", {"vocabulary_size": 0}, "from 1 to"),
    ],
)
def test_settings_out_of_range_are_refused_with_the_range(method, settings, message):
    with pytest.raises(SettingError, match=message):
        train(BOATS, method, **settings)


def test_one_string_where_sentences_are_expected():
    with pytest.raises(InputError, match="Put a single sentence in a list"):
        train("a boat is moored")
    with pytest.raises(InputError, match="Put a single sentence in a list"):
        train(BOATS).perplexity("a boat is moored")


def test_a_spent_generator():
    sentences = iter(BOATS)
    model = train(sentences)
    for use in (train, model.perplexity):
        with pytest.raises(InputError, match="generator"):
            use(sentences)


def test_the_unknown_rate_stands_beside_perplexity():
    small, large = (train(BOATS, "laplace", unk=unk).perplexity(BOATS) for unk in ("top:1", "open"))
    assert small.perplexity < large.perplexity  # Only because it calls nearly everything <unk>.
    assert (small.unknown_rate, large.unknown_rate) == (6 / 10, 0)


def test_stupid_backoff_is_a_score_with_no_perplexity():
    model = train(BOATS, "stupid-backoff")
    assert "a score, not a probability" in str(model.explain("a boat"))
    with pytest.raises(SettingError, match="no perplexity"):
        model.perplexity(BOATS)


def test_prune_given_as_one_number():
    with pytest.raises(smoothlab.SettingError, match="as in 0,0,1"):
        smoothlab.train(["we ran"], prune=1)
