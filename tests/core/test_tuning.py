import math

import numpy as np
import pytest

import smoothlab
import smoothlab_data
from reference import Reference
from smoothlab import Corpus, Files, InputError, SettingError, train, tune

TOWN = smoothlab_data.corpus_text("town").splitlines()
TRAINING, HELD_OUT = [s for at, s in enumerate(TOWN) if at % 5], TOWN[::5]
TUNABLE = [n for n, m in smoothlab.all_methods().items() if m.parameters and m.normalised]


@pytest.fixture(scope="module")
def corpus():
    return Corpus(TRAINING)


@pytest.mark.parametrize("method", TUNABLE)
def test_tuning_helps_and_keeps_rows_normalised(corpus, method):
    model = train(corpus, method, 3)
    tuning = tune(model, HELD_OUT)
    assert tuning.before == pytest.approx(model.perplexity(HELD_OUT).perplexity_known)
    assert tuning.after == pytest.approx(tuning.model.perplexity(HELD_OUT).perplexity_known)
    assert tuning.after <= tuning.before
    for words in ("", "the cat", "zebra the", "zebra zebra"):
        row = [candidate.probability for candidate in tuning.model.next_words(words, None)]
        assert math.fsum(row) == pytest.approx(1)
        assert min(row) > 0


def test_add_k_finds_the_best_k_of_the_reference():
    training = [s.split() for s in ["a b", "a b", "a c", "b a", "c", "a b c"] * 4]
    held_out = [s.split() for s in ["a b", "a b c", "c a", "a c", "b b"] * 40]

    def loss(k):
        reference = Reference(training, "add-k", 2, k=k)
        return -sum(math.log(p) for words in held_out[:5] for p in reference.sentence(words))

    best = min(np.geomspace(0.01, 30, 400).tolist(), key=loss)
    tuned = train(training, "add-k", 2, heldout=held_out)
    assert tuned.settings.parameters["k"] == pytest.approx(best, rel=0.05)


@pytest.mark.parametrize("prune", ["0", "0,1"])
def test_no_nudge_improves_the_weights_that_em_finds(corpus, prune):
    tuning = tune(train(corpus, "interpolation", 2, prune=prune), HELD_OUT)
    weights = tuning.model.settings.parameters["weight"]
    for order, row in enumerate(weights):
        for bucket in range(len(row)):
            for nudge in (-0.05, 0.05):
                nudged = [list(each) for each in weights]
                nudged[order][bucket] = min(0.999, max(0.001, row[bucket] + nudge))
                result = tuning.model.vary(weight=nudged).perplexity(HELD_OUT)
                assert result.perplexity_known > tuning.after - 1e-2


def test_the_curve_is_the_perplexity_at_each_stop_of_the_dial(corpus):
    model = train(corpus, "absolute-discounting", 2)
    for d, perplexity in tune(model, HELD_OUT).curve():
        assert perplexity == pytest.approx(model.vary(d=d).perplexity(HELD_OUT).perplexity_known)


def test_a_share_is_held_out_only_while_fitting():
    tuned = train(TOWN, "add-k", 2, heldout="20%")
    rest = [sentence for at, sentence in enumerate(TOWN) if at % 5 != 4]
    by_hand = train(rest, "add-k", 2, heldout=TOWN[4::5])
    assert tuned.settings.parameters["k"] == pytest.approx(by_hand.settings.parameters["k"])
    assert tuned.corpus.text.sentences == len(TOWN)


def test_the_training_text_is_refused_as_held_out_text(corpus):
    with pytest.raises(InputError, match="part of the training text"):
        tune(train(corpus), TRAINING)


@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_a_saved_model_knows_its_training_text_without_holding_it(corpus, order, tmp_path):
    train(corpus, "add-k", order).save(path := tmp_path / "m.smoothlab")
    with pytest.raises(InputError, match="part of the training text"):
        tune(smoothlab.load(path), TRAINING)
    assert not tune(smoothlab.load(path), HELD_OUT).notes


def test_a_large_overlap_is_called_out(corpus):
    (note,) = tune(train(corpus), TRAINING[:300] + HELD_OUT).notes
    assert "also training text" in note


@pytest.mark.parametrize(
    ("method", "heldout", "message"),
    [
        ("laplace", HELD_OUT, "no parameters"),
        ("stupid-backoff", HELD_OUT, "no perplexity"),
        ("add-k", "150%", "share such as 10%"),
        ("add-k", "0.01%", "too few sentences"),
        ("add-k", ["zebra canoe"], "no word of the training text"),
    ],
)
def test_what_cannot_be_tuned_says_why(corpus, method, heldout, message):
    with pytest.raises((SettingError, InputError), match=message):
        train(corpus, method, heldout=heldout)


@pytest.mark.parametrize("method", ["interpolation", "modified-kneser-ney", "skip-gram"])
@pytest.mark.parametrize("suffix", [".smoothlab", ".arpa"])
def test_tuned_parameters_are_saved(corpus, tmp_path, method, suffix):
    model = train(corpus, method, 3, heldout=HELD_OUT)
    path = tmp_path / f"model{suffix}"
    if (method, suffix) == ("skip-gram", ".arpa"):
        with pytest.raises(SettingError, match="no exact ARPA form"):
            model.save(path)
        return
    model.save(path)
    sentence = "i like the cat in the garden ."
    expected = model.score(sentence).log10_probability
    assert smoothlab.load(path).score(sentence).log10_probability == pytest.approx(
        expected, abs=1e-4
    )
    assert abs(train(corpus, method, 3).score(sentence).log10_probability - expected) > 1e-3


def test_skip_gram_counts_wait_until_it_is_used():
    model = smoothlab.load("python-docs", method="skip-gram")
    assert not model.method.ready
    stages = set()
    with smoothlab.reporting(lambda stage, done: stages.add(stage)):
        model.prepare()
    assert model.method.ready
    assert "Counting skip-grams" in stages


def test_skip_gram_uses_a_word_that_backoff_must_drop():
    sentences = [f"{a} x{n} {b}" for n in range(20) for a, b in (("if", "then"), ("not", "but"))]
    plain, skipping = (
        train(sentences, method, 3) for method in ("modified-kneser-ney", "skip-gram")
    )
    then, but = (plain.score(f"if new {word}").tokens[2].probability for word in ("then", "but"))
    assert then == pytest.approx(but)
    then, but = (skipping.score(f"if new {word}").tokens[2].probability for word in ("then", "but"))
    assert then > 2 * but


def test_skip_gram_stops_at_order_6(corpus):
    with pytest.raises(SettingError, match="up to order 6"):
        train(corpus, "skip-gram", 7)


@pytest.mark.parametrize(
    ("method", "order", "most"),
    [("skip-gram", 5, 135.5), ("interpolation", 3, 160), ("modified-kneser-ney", 5, 141.1)],
)
def test_penn_treebank(outside, method, order, most):
    corpus = Corpus.read(outside / "ptb/ptb.train.txt", tokens="whitespace")
    model = train(corpus, method, order, heldout=Files(outside / "ptb/ptb.valid.txt"))
    assert model.perplexity(Files(outside / "ptb/ptb.test.txt")).perplexity < most


def test_settings_say_what_they_were_tuned_on_while_a_tuned_value_survives(tmp_path):
    model = smoothlab.tune(smoothlab.load("town"), "10%").model
    settings = model.settings
    assert settings.tuned_on.name == "10%"
    assert settings == settings.changed(tuned_on=None)
    assert settings.changed(strength=1).tuned_on.name == "10%"
    assert settings.changed(strength=1).changed(discounts="0.5,1").tuned_on is None
    assert settings.changed(method="katz").tuned_on is settings.changed(order=2).tuned_on is None
    assert settings.tuned_on.overlaps(0.2, model.vocabulary)
    model.save(tmp_path / "m.smoothlab")
    assert smoothlab.load(tmp_path / "m.smoothlab").settings.tuned_on == settings.tuned_on


@pytest.mark.parametrize("size", [20, 2000])
def test_a_test_text_that_overlaps_the_held_out_text_is_known(size, tmp_path):
    words = list("abcdefghijkl")
    lines = [" ".join(row) for row in np.random.default_rng(1).choice(words, (4 * size, 9))]
    training, held, other = lines[:size], lines[size : 2 * size], lines[2 * size :]
    (tmp_path / "dev.txt").write_text("\n".join(held))
    model = train(training, "add-k", 2, heldout=smoothlab.Files(tmp_path / "dev.txt"))
    tuned_on = model.settings.tuned_on
    assert tuned_on.name == "dev.txt"
    grown = train([*training, "aa"], "add-k", 2)  # Its ids are different.
    for test, expected in (
        (held[::-1], True),
        (held[::4], True),
        (held + other, True),
        (other, False),
    ):
        for each in (model, grown):
            assert tuned_on.overlaps(each.reader.stream(test), each.vocabulary) == expected
    assert not tuned_on.overlaps(0.1, model.vocabulary)
