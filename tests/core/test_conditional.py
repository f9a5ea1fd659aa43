"""`P(word | history)`, and the figures that textbooks print."""

import re
from fractions import Fraction

import pytest

import smoothlab
from reference import DEFAULTS, Reference
from smoothlab.explanation.export import as_data, ladder, write
from smoothlab.matching import match

SAM = ["I am Sam", "Sam I am", "I am Sam", "I do not like green eggs and Sam"]
FISH = [["carp"] * 10 + ["perch"] * 3 + ["whitefish"] * 2 + ["trout", "salmon", "eel"]]


def sam(method="laplace", order=2, **settings):
    return smoothlab.train(SAM, method, order, **settings)


def fish(**settings):
    return smoothlab.train(
        FISH, "good-turing", 1, **{"markers": "none", "estimator": "raw"} | settings
    )


def changes(model, asked, number):
    return [each["changes"] for each in match(model, asked, number).as_data()["matches"]]


@pytest.mark.parametrize(
    "asked",
    ["P(Sam | am)", " p(sam|am) = ", "P(Sam | am", "P(Sam | I am)", 'P("Sam" | <s>, I, am)'],
)
def test_one_probability(asked):
    explanation = sam().explain(asked)
    assert [token.probability for token in explanation] == [Fraction(3, 14)]
    assert explanation.score.fraction == Fraction(3, 14)
    assert "(2 + 1) / (3 + 11) = 3/14" in str(explanation)
    assert "perplexity" not in str(explanation)
    assert as_data(explanation)["probability"] == pytest.approx(3 / 14)


@pytest.mark.parametrize("method", DEFAULTS)
def test_every_method_agrees_with_the_reference(method):
    model = sam(method, 3, **({"memory": "off"} if method == "cache" else {}))
    reference = Reference([line.lower().split() for line in SAM], method, 3)
    for word, history in [
        *(("sam", "i am"), ("i", "<s>"), ("am", "<s> i"), ("</s>", "am sam"), ("eggs", "i am")),
        *(("sam", "am"), ("sam", ""), ("<unk>", "i am"), ("sam", "<unk> am")),
    ]:
        (token,) = model.explain(f"P({word} | {history})")
        assert (token.context.word, token.context.history) == (word, tuple(history.split()))
        assert token.probability == pytest.approx(reference.probability(word, history.split()))


def test_markers_are_only_those_that_are_written():
    assert sam().explain("P(am Sam | I)").score.fraction == Fraction(4, 15) * Fraction(3, 14)
    assert sam().explain("P(I am)").score.fraction == Fraction(5, 32) * Fraction(4, 15)
    assert sam().explain("P(<s> I am Sam </s>)").score.fraction == Fraction(32, 7875)
    assert sam().explain("P(I | <s> <s>)").score.fraction == Fraction(4, 15)
    assert len(sam().explain("P(x) is small")) == 7


def test_a_history_that_is_not_used_as_given_is_remarked_on():
    assert sam().explain("P(Sam | am)")[0].notes == []
    assert "cut to 1 token" in str(sam().explain("P(Sam | I am)"))
    assert "set the order to 2" in str(sam("kneser-ney", 3).explain("P(Sam | am)"))
    assert "“ham” is not in the vocabulary" in str(sam().explain("P(Sam | ham)"))
    assert "no start marker" in str(sam(markers="end").explain("P(I | <s>)"))
    assert sam(unk="none").explain("P(Sam | ham)")[0].context.history == ("ham",)


@pytest.mark.parametrize("asked", ["P()", "P( | am)", "P(<s> | am)", "P(I | </s>)", "P(</s> | am)"])
def test_what_cannot_be_asked(asked):
    with pytest.raises(smoothlab.InputError):
        sam(markers="start").explain(asked)


def test_the_size_of_v_comes_before_a_coincidence():
    assert changes(sam(), "P(Sam | am)", "3/13")[0][0].startswith("V is 10, not 11")
    for sentence in ("I am Sam", "am Sam"):
        first, *others = changes(sam(), sentence, "3/13")
        assert first[0].startswith("V is 10, not 11")
        assert any("The order is 3" in other[0] for other in others)
    assert match(sam(), "P(Sam | am)", "0.214").agrees


def test_slips_in_one_probability():
    assert "changed places" in changes(sam(), "P(Sam | am)", "1/15")[0][0]
    assert "<s> is counted as a word" in changes(sam(order=1), "P(Sam)", "5/36")[0][0]
    assert "penalty" in changes(sam("stupid-backoff"), "P(eggs | am)", "2/32")[0][0]
    model = sam("interpolation", lambdas="0.75,0.25")
    number = Fraction(1, 4) * Fraction(2, 3) + Fraction(3, 4) * Fraction(4, 21)
    assert "reverse order" in changes(model, "P(Sam | am)", str(number))[0][0]


def test_the_books_good_turing_figure_stands_beside_ours():
    for asked in ("trout", "P(trout)"):
        assert "P(trout) = 1/8 = 0.125; joint P(trout) = 1/27 = 0.03704\n" in str(
            fish().explain(asked)
        )
        assert "joint P(trout)" in changes(fish(), asked, "1/27")[0][0]
    assert as_data(fish().explain("trout"))["tokens"][0]["joint"]["fraction"] == "1/27"
    assert "estimator=raw" in changes(fish(estimator="simple"), "P(trout)", "1/27")[0][0]
    assert "unseen mass" in changes(fish(), "P(bass)", "3/18")[0][0]


@pytest.mark.parametrize("method", DEFAULTS)
def test_match_knows_every_figure_that_is_printed(method):
    model, sentence = sam(method), "am eggs"
    text = write(model.explain(sentence)).partition("\nSymbols")[0]
    results = re.findall(r"(?m)= (-?[\d./]+(?:e-\d+)?)$", text)
    results += re.findall(r"[\d.]+%|(?<=log10 . = )-[\d.]+\d|[\d.]+(?= bits| over)", text)
    for token in model.explain(sentence):
        columns = ladder(token).columns[1:] if token.rungs[1:] else []
        results += [c.shown(value) for c in columns for value in c.values if c.format and value]
    assert len(results) >= 3
    for number in set(results):
        assert match(model, sentence, number, most_changes=1).found, number


def test_each_column_of_the_ladder_means_one_thing():
    def titles(model, asked):
        return [column.title for column in ladder(model.explain(asked)[0]).columns[2:-1]]

    katz = smoothlab.load("town", method="katz", order=2)
    assert titles(katz, "P(zebra | the)")[-1] == "backoff"
    assert titles(katz, "P(ladder | his)") == ["count", "total", "kept"]
    assert titles(sam("absolute-discounting"), "P(Sam | am)")[-2:] == ["discount", "backoff"]


def test_a_fraction_is_shown_only_where_it_can_be_read():
    explanation = smoothlab.load("coding", method="kneser-ney", order=2, d=0.5).explain(
        "She likes coding"
    )
    assert "× 629/792 = 0.03314" in str(explanation)
    assert as_data(explanation)["fraction"] == "815003477/24591257856"
