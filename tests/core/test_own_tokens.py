"""Tokens that come from the user: ids, a function, or a Hugging Face tokeniser."""

import pickle
import sys
import textwrap
from fractions import Fraction

import numpy as np
import pytest

import smoothlab
from smoothlab import Corpus, Files, InputError, SettingError, load, train
from smoothlab.text.splitters import HuggingFace
from subwords import tiny_tokeniser

IDS = [[5, 17, 9], [5, 17, 0], [2, 17, 9]]
SENTENCES = ["the cats sat.", "the cat ran.", "cats ran. the rats sat."]


@pytest.mark.parametrize("form", [list, np.array, lambda rows: map(np.uint16, rows)])
def test_ids_as_lists_or_arrays(form):
    """Five ids, </s> and <unk> make V = 7: 3/10 * 3/9 * 2/10 * 2/8."""
    model = train(form(IDS), "laplace", 2)
    for ids in ([5, 17, 0], np.array([5, 17, 0]), "5 17 0"):
        assert model.score(ids).fraction == Fraction(1, 200)
    assert model.score_many(np.array(IDS))[1].fraction == Fraction(1, 200)
    assert model.next_words([5, 17], top=1)[0].token == "9"


def test_ids_in_a_json_field(tmp_path):
    (path := tmp_path / "a.jsonl").write_text("".join(f'{{"ids": {row}}}\n' for row in IDS))
    model = load(path, column="ids", method="laplace", order=2)
    assert model.score_many(Files(path, column="ids"))[1].fraction == Fraction(1, 200)
    path.write_text('{"ids": [1]}\n\n{"ids": [4, -100]}\n')
    with pytest.raises(InputError, match=r"a\.jsonl, line 3: A token can't be -100"):
        load(path, column="ids")


@pytest.mark.parametrize("odd", [-1, 1.5, True, None, [1]])
def test_what_is_no_token(odd):
    with pytest.raises(InputError, match="Sentence 2: A token can't be"):
        Corpus([[1], [2, odd]])


def pairs(text):
    return textwrap.wrap(text.replace(" ", "_"), 2)


def test_a_function(tmp_path):
    model = train(Corpus(["abab", "ab c. cd"], tokens=pairs), "mle", 1)
    assert [token.token for token in model.score("ab c").tokens] == ["ab", "_c", "</s>"]
    assert model.score("abab").fraction == Fraction(3, 9) ** 3
    assert pickle.loads(pickle.dumps(model.tokeniser)) == model.tokeniser
    for name in ("a.smoothlab", "a.counts"):
        model.save(path := tmp_path / name)
        again = load(path, tokens=pairs, method="mle")
        assert again.score("abab").fraction == Fraction(3, 9) ** 3
        assert load(path, method="mle").score(["ab", "ab"]).fraction == Fraction(3, 9) ** 3
        with pytest.raises(SettingError, match="tokens=function"):
            load(path).score("abab")
    with pytest.raises(InputError, match="gave a string"):
        Corpus(["ab"], tokens=str.lower)


def test_a_word_list_as_an_iterable(tmp_path):
    model = train(SENTENCES, "laplace", 1, unk=(word for word in ["the", "Cat", "zebra"]))
    assert model.vocabulary.words[-3:] == ["cat", "the", "zebra"]
    model.save(tmp_path / "a.smoothlab")
    assert load(tmp_path / "a.smoothlab").vocabulary.words == model.vocabulary.words
    assert model.vary(unk={"ran"}).vocabulary.types == 1
    assert train(IDS, unk=range(20)).vocabulary.types == 20


@pytest.fixture
def tiny(tmp_path):
    return tiny_tokeniser(tmp_path)


def test_subwords(tiny):
    model = train(Corpus(SENTENCES, tokens=tiny), order=2)
    score = model.score("the cats é. Go")
    expected = "the Ġcat s Ġ Ã © . </s> G o </s>"
    assert [token.token for token in score.tokens] == expected.split()
    bits = [token.bits for token in score.tokens]
    assert [(word.word, word.bits) for word in score.words] == [
        ("the", bits[0]),
        ("cats", pytest.approx(sum(bits[1:3]))),
        ("é.", pytest.approx(sum(bits[3:7]))),
        ("Go", pytest.approx(sum(bits[8:10]))),
    ]
    assert model.score_many(["the cats é. Go"])[0].tokens == score.tokens
    assert model.vary(method="mle").generate("the cats", temperature=0).startswith("the cats ")
    assert model.tokeniser.continuation("the", ["Ġcat", "s"]) == " cats"


def test_a_tokenisers_own_ids_are_its_tokens(tiny):
    """`the` and `Ġcat` are the last and the third of the merges that follow 256 bytes."""
    model = train(Corpus(SENTENCES, tokens=tiny))
    assert model.score([260, 258]).tokens == model.score("the cat").tokens
    assert model.score_many([[260, 258]])[0].tokens == model.score("the cat").tokens
    with pytest.raises(InputError, match=r"Sentence 1: The tokeniser .* has no id 261"):
        model.score_many([[261]])


def test_wrapping_changes_no_subword(tiny, tmp_path):
    text = " ".join(["The cats sat where the cat sat, and so the cats ran."] * 9)
    (tmp_path / "a.txt").write_text(wrapped := textwrap.fill(text, 40, subsequent_indent="  "))
    model = train(Corpus([text], tokens=tiny))
    assert Corpus.read(tmp_path / "a.txt", tokens=tiny).text.tokens.tolist() == (
        model.corpus.text.tokens.tolist()
    )
    assert model.score(wrapped).tokens == model.score(text).tokens


def test_the_tokeniser_is_saved_inside_the_model(tiny, tmp_path):
    model = train(Corpus(SENTENCES, tokens=tiny))
    for name in ("a.smoothlab", "a.arpa"):
        model.save(tmp_path / name)
    expected = pytest.approx(model.score("the cats ran.").log10_probability)
    assert load(tmp_path / "a.arpa").score("the cats ran.").log10_probability == expected
    (tmp_path / "tokenizer.json").unlink()
    assert load(tmp_path / "a.smoothlab").score("the cats ran.").log10_probability == expected


def test_a_tokeniser_that_cannot_be_had(tmp_path, monkeypatch):
    pytest.importorskip("tokenizers")
    (tmp_path / "bad.json").write_text("{}")
    for name in ("bad.json", "missing.json"):
        with pytest.raises(InputError, match=f"Can't load the tokeniser .*{name}"):
            smoothlab.load("coding", tokens=f"hf:{tmp_path / name}")
    with pytest.raises(SettingError, match="Name a tokeniser"):
        smoothlab.load("coding", tokens="hf:")
    with pytest.raises(InputError, match="upgrade tokenizers"):
        HuggingFace("later", '{"version": "99.0", "model": {}}').split(["a"])
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(SettingError, match="extra `subwords`"):
        smoothlab.load("coding", tokens="hf:anything")
