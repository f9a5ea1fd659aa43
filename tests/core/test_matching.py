"""`--match`. Each number here is worked out by hand, or by the reference, as a student would."""

import json
import math
from fractions import Fraction
from random import Random

import pytest

import smoothlab
from reference import DEFAULTS, Reference
from smoothlab.matching import match, setups
from smoothlab.matching.target import Target

SENTENCE = "I like mathematics"
CODING = [["i", "like", "coding"], ["prakriti", "likes", "mathematics"], ["she", "likes", "coding"]]
STORY = "we ran. we ran. they ran, we hid. they sat."


def coding(method="laplace", order=2, **settings):
    return smoothlab.load("coding", method=method, order=order, **settings)


def explanations(model, sentence, number):
    result = match(model, sentence, str(number))
    data = json.loads(json.dumps(result.as_data(), allow_nan=False))
    assert data["found"] == result.found
    assert str(number) in result.text()
    return [each["changes"] for each in data["matches"]]


def assert_named(model, sentence, number, *phrases):
    """One of the explanations has exactly these changes."""
    found = explanations(model, sentence, number)
    assert any(
        len(changes) == len(phrases) and all(p in " ".join(changes) for p in phrases)
        for changes in found
    ), found


def test_the_tutorials_slip_is_named_and_shown_beside_ours():
    result = match(coding(), SENTENCE, "1/1800")
    assert result.found
    assert not result.agrees
    text = " ".join(result.text().split())
    assert text.startswith("1/1800 is what you get with 1 change:")
    assert "divided by the count of the end marker, c(</s>) = 3" in text
    assert (
        "P(</s> | mathematics) (1 + 1) / (1 + 9) = 2/10 (1 + 1) / (3 + 9) = 2/12 ← differs" in text
    )
    assert text.count("← differs") == 1
    assert "product 1/1500 = 0.0006667 1/1800 = 0.0005556" in text


@pytest.mark.parametrize(
    "number",
    [
        *("0.000556", ".00056", "5.6e-4", "5.56E-04", "0.0556%", "5.56 × 10^-4", "0,000556"),
        *("1/1,800", " 8 / 14400", "2/12 * 2/10 * 1/10 * 2/12", "0.0005555555555555556"),
    ],
)
def test_any_way_to_write_the_number(number):
    assert_named(coding(), SENTENCE, number.strip(), "count of the end marker")


@pytest.mark.parametrize(
    "number",
    ["", "abc", "1/0", "nan", "inf", "1e999999", "1/2/3", "1,800", "1 2", "-1/2", "9" * 500],
)
def test_what_is_not_a_number_is_refused(number):
    with pytest.raises(smoothlab.SettingError, match="Give a fraction or a decimal"):
        match(coding(), SENTENCE, number)


def test_a_blank_sentence_is_refused():
    with pytest.raises(smoothlab.InputError, match="no sentence"):
        match(coding(), " ", "1/2")


def test_the_digits_given_set_the_tolerance():
    low, high = Target.parse("5.6e-4").rounded
    assert (10**low, 10**high) == pytest.approx((5.55e-4, 5.65e-4))
    assert match(coding(), SENTENCE, "0.0007").agrees
    assert not match(coding(), SENTENCE, "0.00070").agrees


@pytest.mark.parametrize("number", ["1/1500", "0.000667", "0.07%"])
def test_our_own_answer(number):
    result = match(coding(), SENTENCE, number)
    assert result.agrees
    assert result.text().startswith(f"{number} is our answer too")


def test_zero_is_exact():
    assert match(coding("mle"), SENTENCE, "0").agrees
    assert_named(coding(), SENTENCE, "0", "not smoothed")


@pytest.mark.parametrize(
    ("number", "phrase"),
    [
        (f"{-math.log10(1500):.3f}", "is the base-10 logarithm"),
        (f"−{math.log(1500):.3f}", "is the natural logarithm"),
        (f"{math.log2(1500):.2f}", "minus the base-2 logarithm"),
        (f"{math.log2(1500) / 4:.3f}", "in bits, per token"),
        (f"{1500 ** (1 / 4):.3f}", "the perplexity, not"),
        ("0.000666", "cut off"),
    ],
)
def test_our_own_answer_written_another_way(number, phrase):
    assert_named(coding(), SENTENCE, number, phrase)
    assert "our answer too, written another way" in match(coding(), SENTENCE, number).text()


@pytest.mark.parametrize(
    ("number", "phrases"),
    [
        ("2/11 * 2/9 * 1/9 * 2/9", ["V is 8, not 9"]),
        ("2/10 * 2/8 * 1/8 * 2/8", ["the 7 word types only"]),
        ("2/13 * 2/11 * 1/11 * 2/11", ["plus </s>, <unk> and <s>"]),
        ("2/18 * 2/16 * 1/16 * 2/16", ["tokens in the place of types, with both markers"]),
        ("2/14 * 2/12 * 1/12 * 2/12", ["different 2-grams"]),
        ("2/12 * 2/10 * 1/10", ["The end marker is not scored"]),
        ("2/10 * 1/10 * 2/10", ["The first word is not scored"]),
        ("2/21 * 2/10 * 1/10 * 2/10", ["Sentences have no <s>"]),
        ("2/10 * 2/10 * 1/10 * 2/10", ["the predicted word, c(i) = 1"]),
        ("2/21 * 2/21 * 1/21 * 2/21", ["divided by N"]),
        ("1/3 * 1 * 1/10 * 1", ["Only the factors with a count of 0"]),
        ("2/3 * 2/1 * 1/1 * 2/1", ["Nothing is added to the denominators"]),
        ("1/10", ["one factor, P(mathematics | like)"]),
        ("2/10 * 2/8 * 1/8", ["V is 7", "end marker is not scored"]),
        (f"{1500 ** (1 / 3):.4f}", ["perplexity, over one token fewer"]),
        (f"{-math.log(1800):.5f}", ["count of the end marker", "natural logarithm"]),
        ("0.000680", ["rounded to 2 decimal places"]),
    ],
)
def test_conventions_and_slips_on_coding(number, phrases):
    assert_named(coding(), SENTENCE, number, *phrases)


def test_every_factor_divided_by_the_predicted_words_count():
    model = smoothlab.train(["a b a", "a c", "a b"], "laplace", 2, markers="start")
    assert_named(model, "a b c", "4/8 * 3/6 * 1/5", "Every factor is divided by the count of the")


def test_tokens_in_the_place_of_types():
    model = smoothlab.train(["a b a b a b a", "b a b"], "laplace", 2)
    assert_named(model, "b a", "2/12 * 5/15 * 2/15", "word tokens in the place of types")


def test_the_start_marker_counted_as_a_word():
    model = coding(order=1)
    assert_named(model, "she", "2/24 * 4/24", "<s> is counted as a word")
    assert_named(model, "i like", "4/24 * 2/24 * 2/24 * 4/24", "P(<s>) is a factor")
    assert_named(model, "i like", "2/18 * 2/18 * 4/18", "leaves out the end markers")


def test_the_start_marker_counted_as_a_word_by_a_method_that_backs_off():
    # Witten-Bell with N = 15, T = 9 and V = 10: P(she) = 1.9/24 and P(</s>) = 3.9/24.
    assert_named(coding("witten-bell", 1), "she", "1.9/24 * 3.9/24", "<s> is counted as a word")


def test_n_minus_one_markers():
    # i | <s> <s>, like | <s> i, coding | i like, </s> | like coding, </s> | coding </s>.
    number = "2/12 * 2/10 * 2/10 * 2/10 * 3/11"
    assert_named(coding(order=3), "I like coding", number, "2 markers at each end")


def test_letter_case_either_way():
    lines, sentence = ["The cat saw the dog", "the dog ran"], "the dog"
    kept = Fraction(2, 10) * Fraction(3, 10) * Fraction(2, 10)
    folded = Fraction(3, 9) * Fraction(3, 10) * Fraction(2, 9)
    assert_named(smoothlab.train(lines, "laplace", 2), sentence, kept, "--keep-case")
    for options in ({"keep_case": True}, {"tokens": "whitespace"}):
        model = smoothlab.train(smoothlab.Corpus(lines, **options), "laplace", 2)
        assert_named(model, sentence, folded, "Capitals and small letters are the same")


def test_punctuation_dropped_or_attached():
    model = smoothlab.train(["yes, we ran.", "we ran!", "we hid, we ran"], "laplace", 2)
    assert_named(model, "we ran.", "3/9 * 4/10 * 4/9", "Punctuation is dropped")
    # The types: "yes,", "we", "ran.", "ran!", "hid," and "ran".
    assert_named(model, "we ran.", "3/11 * 2/12 * 2/9", "punctuation stays attached")


def test_k_times_v_forgotten():
    number = "1.5/12 * 1.5/10 * 0.5/10 * 1.5/10"
    assert_named(coding("add-k"), SENTENCE, number, "in the place of k × V")


def test_the_recipe_of_another_tutorial():
    recipe = {"unk": "rarest:3", "markers": "none", "vocabulary_size": 10}
    model = smoothlab.train(smoothlab.Corpus([STORY], sentences="lines"), "add-k", 2, **recipe)
    assert explanations(model, "we ran.", "5/16") == [
        ["The number is one factor, P(ran | we), not the whole product."],
        ["The number is one factor, P(. | ran), not the whole product."],
    ]
    assert "2 explanations of 5/16 tie" in match(model, "we ran.", "5/16").text()
    assert_named(model, "we ran.", "25/256", "The first word is not scored")
    # Without commas, "we" follows "ran" once; "." occurs 4 times, and "we" follows it once.
    number = "2.5/8 * 1.5/8 * 2.5/8 * 2.5/8 * 1.5/9"
    phrases = "Commas are dropped", "last token is counted as a history", "first word is not"
    assert_named(model, "we ran, we ran. we", number, *phrases)


def test_another_method_and_order_than_the_defaults():
    (first, *_) = explanations(smoothlab.load("coding"), SENTENCE, "1/1800")
    assert [change.split()[1] for change in first[:2]] == ["order", "method"]
    assert "count of the end marker" in first[2]


@pytest.mark.parametrize("method", [m for m in DEFAULTS if m != "mle"])
def test_every_method_finds_a_recount(method):
    reference = Reference(CODING, method, 2, markers="end", vocabulary_size=10)
    number = f"{float(math.prod(reference.sentence(['she', 'likes', 'coding']))):.8e}"
    found = explanations(coding(method), "She likes coding", number)
    assert any("--markers end" in changes[0] for changes in found), found
    assert all(len(changes) <= 2 for changes in found)


@pytest.mark.parametrize("seed", range(6))
def test_it_is_a_search_that_works_on_any_corpus(seed):
    random = Random(seed)
    lines = [random.choices("abcdefg", k=random.randint(2, 6)) for _ in range(12)]
    words, types = random.choices("abcdefg", k=4), len({w for line in lines for w in line})
    factors = Reference(lines, "laplace", 2, vocabulary_size=types).sentence(words)
    result = match(
        smoothlab.train(lines, "laplace", 2), " ".join(words), str(math.prod(factors[1:]))
    )
    assert {each["fraction"] for each in result.as_data()["matches"]} == {
        str(math.prod(factors[1:]))
    }
    assert "word types only" in " ".join(result.text().split())


@pytest.mark.parametrize("number", ["7/9973", "0.1234567", "-77.777", "1e-400"])
def test_nothing_fits(number):
    result = match(coding(), SENTENCE, number)
    assert not result.found
    assert result.text().startswith(f"Nothing fits {number}")
    assert "1/1500" in result.text()


def test_a_match_on_few_digits_is_called_doubtful():
    assert "can be luck" in match(coding(), SENTENCE, "0.37").text()
    assert "luck" not in match(coding(), SENTENCE, "1/1800").text()


def test_a_product_too_small_for_a_float():
    # 1/6, then 1/10 for each of 399 words, and no end marker.
    assert_named(coding(), "i " * 400, "1.6667e-400", "end marker is not scored")


@pytest.mark.parametrize("method", ["class-based", "ensemble"])
def test_word_classes_are_not_learned_again_for_every_change(method, monkeypatch):
    monkeypatch.setattr(setups, "_RECOUNT_BUDGET", 1_000)  # Enough to count `coding` 80 times.
    result = match(coding(method), SENTENCE, "7/9973", most_changes=1)
    assert "need another pass over the corpus" in result.text()
    assert "another pass" not in match(coding(), SENTENCE, "7/9973", most_changes=1).text()


def test_a_large_corpus_is_not_counted_again(monkeypatch):
    monkeypatch.setattr(setups, "MOST_RECOUNTED", 5)
    model = coding()
    result = match(model, SENTENCE, "1/1800")
    assert result.found
    assert "Not tried: other markers, letter case and punctuation: the corpus is" in result.text()
    assert not match(model, SENTENCE, "7/9973").found
    assert model.corpus.counted(2, "none") is None


@pytest.mark.parametrize(
    ("name", "method", "why"),
    [("a.counts", "laplace", "has counts, but no text"), ("a.arpa", None, "an ARPA model")],
)
def test_a_table_leaves_out_what_needs_the_text(tmp_path, name, method, why):
    coding("witten-bell").save(tmp_path / name)
    model = smoothlab.load(tmp_path / name, method=method)
    factors = Reference(CODING, method or "witten-bell", 2).sentence(["i", "like", "mathematics"])
    number = f"{math.log(math.prod(factors[:-1])):.4f}"
    assert_named(model, "i like mathematics", number, "end marker is not", "natural logarithm")
    result = match(model, "i like mathematics", "7/9973")
    assert not result.found
    assert why in result.text()


def test_the_report_is_safe_for_a_terminal():
    model = smoothlab.train(smoothlab.Corpus(["\x1b[2J a"], tokens="whitespace"), "laplace", 2)
    text = match(model, "\x1b[2J b", "1/5").text()
    assert "\x1b" not in text
    assert r"\x1b[2J" in text
