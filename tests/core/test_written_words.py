"""Written words, running text, entropy, and figures per byte."""

import math
import pickle
import textwrap
from random import Random

import numpy as np
import pytest

from reference import Reference
from smoothlab import Corpus, Files, InputError, SettingError, load, train
from subwords import FAMILIES, tiny_tokeniser

PETS = ["the cat eats", "the dog eats a cat", "a dog sleeps", "the cat sleeps", "a cat eats a fish"]
ODD = [
    *("the", "The", "cat", "cats,", "CAT.", "(the", "cat)", "don’t", "Stop!", '"Why?"', "a--b"),
    *("İstanbul", "straße", "e\u0301te\u0301", "été", "soft\xadly", "so…", "3.5", "Mr.", "ﬁt"),
    *("中文", "猫。犬", "नमस्ते।", "Ωμέγα.", "مرحبا", "👩‍👩‍👧", "\u200e", "a\u200bb", "<unk>", "<b>"),
]
CRLF = "\r\n"
GAPS = [" "] * 6 + ["  ", "\t", "\n", "\xa0", " \u3000", CRLF, " </s> "]


def odd_text(random, gaps=GAPS, most=9):
    words = random.choices(ODD, k=random.randint(0, most))
    return "".join(word + random.choice(gaps) for word in words).removesuffix(" ")


def lowered(text):
    return text.lower().split()


@pytest.fixture(params=["words", "cased", "whitespace", "chars", "function", *FAMILIES])
def model(request, tmp_path):
    kind = request.param
    tokens = {"cased": "words", "function": lowered}.get(kind, kind)
    tokens = tiny_tokeniser(tmp_path, kind) if kind in FAMILIES else tokens
    corpus = Corpus([*PETS, " ".join(ODD[::2])], tokens=tokens, keep_case=kind == "cased")
    return train(corpus, "witten-bell")


@pytest.mark.parametrize("fragment", [False, True])
def test_words_and_end_markers_sum_to_the_text(model, fragment):
    texts = [odd_text(Random(seed)) for seed in range(80)]
    columns = model.score_many(texts, fragment=fragment).words()
    for at, text in enumerate(texts):
        score, own = model.score(text, fragment=fragment), columns.result == at
        assert [word.word for word in score.words] == text.split()
        assert all(text[word.start : word.end] == word.word for word in score.words)
        ends = sum(token.bits for token in score.tokens if token.token == "</s>")
        assert sum(word.bits for word in score.words) + ends == pytest.approx(score.bits)
        assert columns.bits[own] == pytest.approx([word.bits for word in score.words])
        assert not text or columns.end_bits[own].sum() == pytest.approx(ends)


def test_each_word_has_the_tokens_that_typing_it_adds(model):
    for seed in range(60):
        words = Random(seed).choices([word for word in ODD if word != "\u200e"], k=8)
        typed = model.score_many([" ".join(words[:n]) for n in range(9)], fragment=True)
        found = model.score_many([" ".join(words)]).words()
        assert found.tokens.tolist() == np.diff(typed.lengths).tolist(), words


def test_a_function_that_joins_or_respells_words():
    def tokens_of_each(function):
        model = train(Corpus(["a"], tokens=function))
        return model.score_many(["We ran to New York, then home"]).words().tokens.tolist()

    assert tokens_of_each(lambda text: text.replace("ran", "run PAST").split()) == [1, 2, *[1] * 5]
    assert tokens_of_each(lambda text: text.replace("w Y", "w_Y").split()) == [1, 1, 1, 1, 0, 1, 1]


def test_results_keep_their_words_when_pickled(model):
    text = "The cat (Zoë's) eats. A yak"
    score, scores = model.score(text), model.score_many(text.split(), groups="aaaaaa")
    again, many = pickle.loads(pickle.dumps((score, scores)))
    assert (again.words, again.bits_per_byte) == (score.words, score.bits / 28)
    assert many.words().bits == pytest.approx([word.bits for word in score.words])
    assert [each.tokens for each in many] == [each.tokens for each in scores]
    with pytest.raises(SettingError, match="before pickling"):
        many.words(entropy=True)


def test_tokens_are_spelt_alike_in_bulk_and_alone(model):
    texts = [odd_text(Random(seed)) for seed in range(80)]
    spellings, places = model.score_many(texts).spellings
    alone = [token.token for text in texts for token in model.score(text).tokens]
    assert [spellings[place] for place in places] == alone


def test_a_wrapped_file_has_the_words_of_its_running_text(model, tmp_path):
    text = " ".join(["The cats (all three) sat where Zoë sat, and so the cats ran."] * 9)
    (path := tmp_path / "a.txt").write_text(textwrap.fill(text, 40), "utf-8")
    found = model.score_many(Files(path, sentences="prose")).words()
    path.write_text(text, "utf-8")
    expected = model.score_many(Files(path, sentences="prose")).words()
    assert found.word == text.split()
    assert found.bits.sum() == pytest.approx(expected.bits.sum())
    assert found.bits == pytest.approx(expected.bits)


def test_rows_of_a_group_are_their_text_joined(model):
    random = Random(1)
    rows = [odd_text(random, [" "], most=3) for _ in range(120)]
    groups = [at // 6 % 2 for at in range(120)]
    texts = [" ".join(filter(None, rows[at : at + 6])) for at in range(0, 120, 6)]
    scores, whole = model.score_many(rows, groups=groups), model.score_many(texts)
    assert scores.texts == rows
    assert scores.log10_probabilities.reshape(-1, 6).sum(1) == pytest.approx(
        whole.log10_probabilities
    )
    found, expected = scores.words(entropy=True), whole.words(entropy=True)
    assert found.word == expected.word
    np.testing.assert_allclose(np.array(found[2:]), np.array(expected[2:]))


def test_groups_of_ids_and_groups_that_do_not_fit():
    """V = 5: 2/6 * 2/6, then 2/6 * 2/6."""
    model = train([[1, 2, 3]], "laplace", 2)
    scores = model.score_many([[1, 2], [3]], groups="aa")
    assert 10**scores.log10_probabilities == pytest.approx([1 / 9, 1 / 9])
    assert len(model.score_many([], groups=[])) == 0
    with pytest.raises(InputError, match="2 texts but 1 groups"):
        model.score_many(["1", "2"], groups=[1])
    with pytest.raises(InputError, match="line 2: strings and lists"):
        model.score_many(["1", [2]], groups=[1, 1])


def test_records_need_a_table():
    with pytest.raises(SettingError, match="use score_stream"):
        train(PETS).score_records(Files("town"))


def test_a_group_is_what_a_cache_remembers():
    model, rows = train(PETS, "cache"), ["a dog", "eats </s>", "a dog", "a dog"]
    reference = Reference([line.split() for line in PETS], "cache", 3)
    first = reference.document([["a", "dog", "eats"], ["a", "dog"]])
    expected = [first[:2], first[2:4], first[4:], reference.document([["a", "dog"]])]
    found = model.score_many(rows, groups=[1, 1, 1, 2]).log10_probabilities
    assert 10**found == pytest.approx([float(math.prod(part)) for part in expected])


def entropy(row):
    return -sum(p * math.log2(p) for p in row if p)


@pytest.mark.parametrize(
    "settings",
    [{}, {"markers": "none"}, {"unk": "none"}, {"unk": "min-count:2"}, {"vocabulary_size": 30}],
    ids=str,
)
@pytest.mark.parametrize(
    "method",
    ["add-k", "mle", "witten-bell", "katz", "modified-kneser-ney", "interpolation", "skip-gram"],
)
def test_entropy_equals_the_reference(method, settings):
    reference = Reference([line.split() for line in PETS], method, 3, **settings)
    words = ["the", "cat", "eats", "a", "fish", "dog", "a", "dog"]
    known = [*reference.opening, *(w if w in reference.outcomes else "<unk>" for w in words)]
    places = range(len(reference.opening), len(known) + 1)
    expected = [entropy(reference.row(tuple(known[:at][-2:])).values()) for at in places]
    scores = train(PETS, method, 3, **settings).score_many([words, words])
    assert scores.token_entropies == pytest.approx(expected * 2, abs=1e-9)


def test_entropy_of_pruned_and_imported_models(tmp_path):
    model = load("town", order=4, prune="0,0,1,1")
    model.save(tmp_path / "a.arpa", target_size=1500)
    words = ["the", "bus", "was", "late", "zebra", "in", "the", "garden"]
    for each in (model, load(tmp_path / "a.arpa")):
        expected = [entropy(each.distribution(words[:at])) for at in range(9)]
        assert each.score_many([words]).token_entropies == pytest.approx(expected)


@pytest.mark.parametrize("method", ["kneser-ney", "laplace"])
def test_entropy_of_fragments(method):
    reference = Reference([line.split() for line in PETS], method, 3)
    expected = [entropy(reference.row(history).values()) for history in [(), ("a",)]]
    words = train(PETS, method).score_many(["a cat </s> a dog"], fragment=True).words(entropy=True)
    assert words.entropy == pytest.approx([*expected, np.nan, *expected], nan_ok=True)


def test_entropy_remembers_only_its_own_document():
    model = train(PETS, "cache")
    found = model.score_many(["a dog </s>", "a", "a"], groups=[1, 1, 2]).token_entropies
    rows = model.after("a dog").distribution("a"), model.distribution("a")
    assert found[[4, 6]] == pytest.approx(list(map(entropy, rows)))
    assert found[4] != pytest.approx(found[6])


def test_scores_have_no_entropy():
    with pytest.raises(SettingError, match="no entropy"):
        train(PETS, "stupid-backoff").score_many(["a"]).words(entropy=True)


def test_bits_per_byte_and_per_word_by_hand(tmp_path):
    """Each of four tokens has 1/4, so `É, é` and its end marker cost 8 bits, for 6 bytes."""
    model = train(["é , !"], "mle", 1)
    (path := tmp_path / "a.txt").write_text("É, é\r\nÉ, é", "utf-8")
    for result in (model.score("É, é"), model.perplexity(["É, é"]), model.perplexity(Files(path))):
        assert (result.bits_per_byte, result.bits_per_word) == pytest.approx((8 / 6, 4))
    assert model.score(["é"]).bits_per_byte is None
    assert model.perplexity(["é", ["é"]]).bits_per_word is None
    assert np.isnan(model.score_many(["", ["é"]]).bits_per_byte).all()


def test_sizes_in_bulk_are_pythons_own():
    spaces = [chr(code) for code in range(0x3001) if chr(code).isspace()]
    texts = [f"a {odd_text(Random(seed), [*spaces, CRLF])}" for seed in range(100)]
    model = train(PETS)
    scores, result = model.score_many(texts), model.perplexity(texts)
    sizes = np.array([(sum(map(len, t.encode().splitlines())), len(t.split())) for t in texts])
    bits = [score.bits for score in scores]
    assert scores.bits_per_byte * sizes[:, 0] == pytest.approx(bits)
    assert scores.bits_per_word * sizes[:, 1] == pytest.approx(bits)
    assert [result.bytes, result.words] == sizes.sum(0).tolist()
    assert [score.bits_per_byte for score in scores] == pytest.approx(scores.bits_per_byte)
