"""Word classes and the cache: hand arithmetic, the reference, and a document's memory."""

import math
from fractions import Fraction
from random import Random

import pytest

import smoothlab
from reference import Reference
from smoothlab import InputError, SettingError
from smoothlab.counts import clustering
from smoothlab.exploration import classes
from smoothlab.support import kernels

PETS = ["the cat sleeps", "a dog sleeps", "the dog eats", "a cat eats", "the fox eats"]


def probabilities(score):
    return [token.probability for token in score.tokens]


def parts(token):
    return {rung.label: rung for rung in token.rungs[1:]}


def test_words_with_the_same_neighbours_share_a_class():
    found = classes(smoothlab.train(PETS), number=3)
    assert sorted(each.words for each in found) == [
        ["cat", "dog", "fox"],
        ["eats", "sleeps"],
        ["the", "a"],
    ]
    [nouns] = classes(smoothlab.train(PETS, "class-based", classes=3), "Fox", top=2)
    assert (nouns.size, nouns.tokens, nouns.words, nouns.counts) == (3, 5, ["cat", "dog"], [2, 2])


def test_classes_need_no_text(tmp_path):
    smoothlab.train(PETS).save(tmp_path / "pets.smoothlab")
    assert classes(smoothlab.load(tmp_path / "pets.smoothlab"), "a", number=3)[0].words == [
        "the",
        "a",
    ]


@pytest.mark.parametrize(
    ("word", "message"),
    [("dgo", "Did you mean 'dog'"), ("the cat", "not one word"), ("<unk>", "has no class")],
)
def test_a_word_without_a_class_is_refused(word, message):
    with pytest.raises(InputError, match=message):
        classes(smoothlab.train(PETS), word)


def test_compiled_and_interpreted_exchange_agree(monkeypatch):
    model = smoothlab.load("town")
    monkeypatch.setattr(kernels, "_loaded", {})  # Or code that another test loaded would run.
    monkeypatch.setattr(kernels, "WORTH_COMPILING", math.inf)
    expected = clustering.find_classes(model.counts, 12)
    monkeypatch.setattr(kernels, "WORTH_COMPILING", 0)
    assert clustering.find_classes(model.counts, 12).tolist() == expected.tolist()


def test_class_based_by_hand():
    """Each class bigram occurs five times, and so loses the fallback discount of 1.5.

    The four classes that occur each follow one other, and lose 0.5; with the class of unseen words,
    there are five. So P(noun) = 0.5/4 + (2/4)/5 = 9/40, and P(noun | article) = 3.5/5 + 0.3 × 9/40.
    """
    token = smoothlab.train(PETS, "class-based", 2, classes=3).explain("a fox")[1]
    by_class = (Fraction(7, 10) + Fraction(3, 10) * Fraction(9, 40)) * Fraction(1, 5)
    by_word = Reference([line.split() for line in PETS], "modified-kneser-ney", 2)
    assert token.probability == (7 * by_word.probability("fox", ["a"]) + 3 * by_class) / 10
    rung = parts(token)["classes"]
    assert (rung.probability, rung.figures["share"]) == (by_class, Fraction(3, 10))
    assert rung.remarks == ["Behaves like “cat”, “dog”."]


def test_cache_by_hand():
    """`the cat </s> the` are 4, 3, 2 and 1 tokens ago, and only `cat` has followed `the`."""
    static = smoothlab.train(PETS, order=2).score("the cat").tokens[1].probability
    token = smoothlab.train(PETS, "cache", 2, tau=2).after("the cat").explain("the cat")[1]
    unigram = math.exp(-3 / 2) / sum(math.exp(-ago / 2) for ago in (1, 2, 3, 4))
    assert token.probability == pytest.approx(0.9 * (0.9 * static + 0.1 * unigram) + 0.1 * 1)
    found = parts(token)
    assert [rung.figures["share"] for rung in found.values()] == pytest.approx([0.81, 0.09, 0.1])
    assert found["word cache"].remarks == ["Seen once in this text, 3 words ago."]
    assert found["bigram cache"].remarks == ["Seen once after “the” in this text, 3 words ago."]


def test_remarks_count_the_occurrences():
    model = smoothlab.train(PETS, "cache").after("the cat eats").after("a cat sleeps")
    the, _, cat = (parts(token) for token in list(model.explain("the dog cat"))[:3])
    assert cat["word cache"].remarks == ["Seen twice in this text, last 5 words ago."]
    assert the["bigram cache"].remarks == ["Seen once after “<s>” in this text, 8 words ago."]
    assert parts(model.explain("the dog")[1])["word cache"].remarks == ["Not seen in this text."]


@pytest.mark.parametrize("markers", ["both", "start", "end", "none"])
@pytest.mark.parametrize("unk", ["open", "none", "min-count:2"])
def test_a_document_equals_the_reference_by_every_route(markers, unk):
    """With tau = 1, the document is longer than the part of it that is read."""
    random, settings = Random(3), {"markers": markers, "unk": unk, "tau": 1}
    words = ["the", "a", "cat", "dog", "eats", "yak"]
    sentences = [random.choices(words, k=random.randint(1, 6)) for _ in range(25)]
    reference = Reference([line.split() for line in PETS], "cache", 3, **settings)
    expected = pytest.approx(reference.document(sentences), rel=1e-9, abs=0)
    model = smoothlab.train(PETS, "cache", 3, **settings)
    assert probabilities(model.score(" </s> ".join(map(" ".join, sentences)))) == expected
    scored, explained = [], []
    for sentence in sentences:
        scored += probabilities(model.score(sentence))
        explained += [token.probability for token in model.explain(sentence)]
        model = model.after(sentence)
    assert scored == expected
    assert explained == expected


def test_a_new_word_is_not_remembered_but_a_trained_unk_is():
    def gain(**settings):
        model = smoothlab.train(PETS, "cache", **settings)
        with_memory, without = (m.score("yak yak yak") for m in (model, model.vary(memory="off")))
        return with_memory.tokens[2].probability / without.tokens[2].probability

    assert gain() == 1
    assert gain(unk="min-count:2") > 2


@pytest.mark.parametrize("method", ["cache", "ensemble"])
def test_a_word_typed_once_is_offered_first(method):
    model = smoothlab.train([*PETS, "the fish eats", "the fish sleeps"], method)
    later = model.after("a fox")
    assert model.completions("a", "f")[0].token == "fish"
    assert later.completions("a", "f")[0].token == "fox"
    first = later.score("a").tokens[0].log10_probability
    assert later.advance(later.start(), "a")[0] == pytest.approx(first, rel=1e-12)
    assert not model.memory


def test_new_words_are_listed_latest_first():
    model = smoothlab.train(PETS).after("the Yak eats").after("a zebu and a yeti <unk>")
    assert model.new_words() == ["yeti", "and", "zebu", "yak"]
    assert model.new_words("the yak", "Y") == ["yak", "yeti"]
    assert not model.memory


def test_tuning_moves_weights_but_leaves_memory_as_chosen():
    repetitive = "the fox sleeps </s> " * 20
    tuned = smoothlab.train(PETS, "cache", heldout=[repetitive])
    assert tuned.settings.parameters["lambda2"] > 0.1
    never_repeats = smoothlab.train(PETS, "cache", heldout=["the cat sleeps </s> a dog eats"])
    assert never_repeats.predictor.remembers


def test_a_share_for_memory_is_held_out_in_runs():
    corpus = smoothlab.Corpus([f"w{number}" for number in range(200)])
    held = corpus.split(0.1, in_runs=True)[1]
    expected = [[f"w{start + step}"] for start in (45, 95, 145, 195) for step in range(5)]
    assert list(map(held.sentence, range(held.sentences))) == expected


@pytest.mark.parametrize("method", ["class-based", "ensemble"])
def test_building_needs_the_text(method, tmp_path):
    smoothlab.train(PETS).save(tmp_path / "pets.smoothlab")
    with pytest.raises(SettingError, match="needs the training text"):
        smoothlab.load(tmp_path / "pets.smoothlab").vary(method=method)


def test_counts_too_large_to_find_classes_among_are_refused_at_once(tmp_path):
    (tmp_path / "web.counts").write_text("a b\t9000000000000\nb a\t9000000000000\nb c\t5\n")
    with pytest.raises(InputError, match=r"18,000,000,000,005 tokens .* scale the counts down"):
        classes(smoothlab.load(tmp_path / "web.counts"))
