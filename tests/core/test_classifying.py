import math
import re
from collections import Counter
from random import Random

import pytest

import smoothlab
import smoothlab_data
from smoothlab import Classifier, SettingError, classify, train
from smoothlab.counts.restringing import restrung

TOWN = smoothlab_data.corpus_text("town").splitlines()


def unigrams(*texts, method="laplace", **settings):
    return {name: train([text], method, 1, **settings) for name, text in zip("abc", texts)}  # noqa: B905


def bits(own, *others):
    """Of a token, once a hundredth of its probability is the mean of all the models'."""
    return -math.log2(0.99 * own + 0.01 * (own + sum(others)) / (1 + len(others)))


def test_bits_by_hand_over_one_vocabulary():
    # V = 5: x, y, z, </s> and <unk>. Each corpus has 4 tokens, so each denominator is 9.
    (verdict,) = classify(unigrams("x x y", "z z y"), ["x y"])
    shared = 2 * math.log2(9 / 2)  # y and </s>.
    a, b = (bits(3 / 9, 1 / 9) + shared) / 3, (bits(1 / 9, 3 / 9) + shared) / 3
    assert verdict == ("x y", "a", pytest.approx(b - a), pytest.approx({"a": a, "b": b}), 3, 0)


def test_the_margin_is_the_lead_or_else_signed_for_the_target():
    models, texts = unigrams("x x x", "x y y", "z z z"), ["x", "y", "z"]
    plain, signed = classify(models, texts), classify(models, texts, target="b")
    assert [each.label for each in plain] == [each.label for each in signed] == ["a", "b", "c"]
    for one, other in zip(plain, signed, strict=True):
        best, second, _ = sorted(one.bits.values())
        assert one.margin == pytest.approx(second - best)
        assert other.margin == pytest.approx(min(one.bits["a"], one.bits["c"]) - one.bits["b"])


@pytest.mark.parametrize("tokens", ["words", "chars"])
@pytest.mark.parametrize("text", ["", "  ", "...", "юла щи", "юла, щи."])
def test_a_text_with_no_known_word_has_no_label(text, tokens):
    (verdict,) = classify({"a": "town", "b": "coding"}, [text], tokens=tokens)
    assert (verdict.label, verdict.margin) == (None, None)


def test_a_tie_has_no_label():
    (verdict,) = classify({"a": "town", "b": "town"}, ["the bus"])
    assert (verdict.label, verdict.margin) == (None, 0)


def test_an_unknown_word_favours_neither_and_a_zero_is_no_veto():
    models = unigrams("x x x y", "y y z w", method="mle", unk="none")
    verdict, tokens = Classifier(models).explain("x x z new")
    assert [token.unknown for token in tokens] == [False, False, False, True, False]
    assert tokens[2].bits == pytest.approx({"a": bits(0, 1 / 5), "b": bits(1 / 5, 0)})
    assert tokens[3].bits["a"] == tokens[3].bits["b"] < math.inf
    assert (verdict.label, verdict.unknown) == ("a", 1)


@pytest.mark.parametrize("method", ["modified-kneser-ney", "katz", "cache"])
@pytest.mark.parametrize("markers", ["both", "none"])
def test_one_text_word_by_word_agrees_with_many_at_once(method, markers):
    parts = {"a": TOWN[:100], "b": TOWN[100:500]}
    models = {name: train(part, method, markers=markers) for name, part in parts.items()}
    classifier, texts = Classifier(models), [*TOWN[500:505], "", "A zorg. The bus was late."]
    for text, many in zip(texts, classifier.classify(texts), strict=True):
        one, tokens = classifier.explain(text)
        assert (one.label, len(tokens)) == (many.label, many.tokens)
        totals = {name: sum(token.bits[name] for token in tokens) for name in models}
        assert totals == pytest.approx({name: many.bits[name] * many.tokens for name in models})


def zipf_sentences(count, random):
    words, weights = [f"w{rank}" for rank in range(3000)], [1 / r for r in range(1, 3001)]
    tokens = random.choices(words, weights, k=10 * count)
    return [" ".join(tokens[at : at + 10]) for at in range(0, len(tokens), 10)]


@pytest.mark.parametrize("order", [2, 3, 5])
def test_restrung_sentences_have_the_ngrams_of_the_text(order):
    def ngrams(text):
        sentences = (["<s>", *text.sentence(at), "</s>"] for at in range(text.sentences))
        return Counter(
            tuple(s[max(0, at - order) : at]) for s in sentences for at in range(2, len(s) + 1)
        )

    model = train(TOWN, order=order)
    real, made = ngrams(model.corpus.text), ngrams(restrung(model.counts))
    assert made <= real
    assert made.total() > 0.95 * real.total()


@pytest.mark.parametrize("saved_as", ["", "counts"])
def test_of_two_corpora_from_one_source_the_larger_does_not_win(saved_as, tmp_path):
    random = Random(1)
    parts = [zipf_sentences(200, random) for _ in range(5)]
    texts, won, won_whole = [". ".join(zipf_sentences(5, random)) for _ in range(100)], [], []
    for small in parts:  # Each in turn, since one small corpus can be lucky.
        large = train([s for row in zip(*parts, strict=True) for s in row if s not in small])
        if saved_as:
            large.save(path := tmp_path / f"{len(won)}.{saved_as}")
            large = smoothlab.load(path)
        models = {"small": train(small), "large": large}
        won += [each.label == "large" for each in classify(models, texts)]
        won_whole += [each.label == "large" for each in classify(models, texts, whole=True)]
    assert 0.35 < sum(won) / len(won) < 0.65
    assert sum(won_whole) / len(won) > 0.7


def test_a_model_file_takes_part_and_a_note_says_if_size_may_decide(tmp_path):
    for name, part in {"town": TOWN, "verse": ["Sweet is the rose.", "The rose is red."]}.items():
        train(part).save(tmp_path / f"{name}.arpa")
    models = {name: smoothlab.load(tmp_path / f"{name}.arpa") for name in ("town", "verse")}
    verdicts = classify(models, ["the bus was late", "sweet is the red rose"])
    assert [verdict.label for verdict in verdicts] == ["town", "verse"]
    assert "larger one is favoured" in Classifier(models).notes[0]


def test_refusals():
    with pytest.raises(SettingError, match="at least two"):
        classify({"a": "town"}, ["x"])
    with pytest.raises(SettingError, match="Choose from: a, b"):
        classify(unigrams("x", "y"), ["x"], target="c")
    with pytest.raises(SettingError, match="different ways"):
        classify({"a": smoothlab.load("town", tokens="chars"), "b": "town"}, ["x"])


def test_the_second_halves_of_the_declaration_get_their_languages(outside):
    models, tests = {}, []
    for path in sorted((outside / "languages").glob("udhr_*")):
        lines = path.read_text("utf-8").splitlines()
        first, second = lines[: len(lines) // 2], "\n".join(lines[len(lines) // 2 :])
        models[path.stem] = train(smoothlab.Corpus(first, tokens="chars"))
        for sentence in re.split(r"(?<=[.。।])|\n", second):
            # Chinese has no spaces, and a word of it is about two characters.
            words = len(sentence.strip()) / 2 if "cmn" in path.stem else len(sentence.split())
            tests += [(sentence, path.stem)] if words >= 5 else []
    texts, languages = zip(*tests, strict=True)
    assert len(set(languages)) == 4
    assert tuple(verdict.label for verdict in classify(models, texts)) == languages


def test_the_second_halves_of_two_books_get_their_authors(outside):
    models, passages = {}, {}
    for name in ("alice", "sherlock"):
        book = (outside / "books" / f"{name}.txt").read_text("utf-8-sig")
        book = re.search(r"\*\*\* START.*?\n(.*?)\nEnd of (the )?Project", book, re.DOTALL)[1]
        middle = book.index("\n", len(book) // 2)
        models[name], words = train([book[:middle]]), book[middle:].split()
        passages[name] = [" ".join(words[at : at + 50]) for at in range(0, len(words) - 49, 50)]
    for name, texts in passages.items():
        assert sum(each.label == name for each in classify(models, texts)) >= 0.9 * len(texts)
