import math

import pytest

import smoothlab
import smoothlab_data
from smoothlab import Corpus, Files, train
from smoothlab.surprise import ScoredText, WrittenText
from subwords import tiny_tokeniser

TOWN = smoothlab_data.corpus_text("town").splitlines()


def written_words(written):
    passages = map(written.passage, range(len(written)))
    return [each.text[word.start : word.end] for each in passages for word in each.words]


def test_the_most_surprising_words_by_hand(tmp_path):
    (tmp_path / "a.txt").write_text("I like coding\n\n  I like Coding, Zorg\nI coding\n")
    model = smoothlab.load("coding", method="laplace", order=2)
    found = smoothlab.surprises(model, Files(tmp_path / "a.txt"))
    # V = 9. Three sentences start, one with "I"; "I" comes once, before "like"; "," is unknown.
    assert [(each.word, each.line, each.times) for each in found] == [
        ("coding", 4, 3),
        ("Zorg", 3, 1),
        ("I", 1, 3),
        ("like", 1, 2),
    ]
    assert [each.bits for each in found] == pytest.approx(list(map(math.log2, (10, 9, 6, 5))))
    assert (found[1].left, found[1].unknown) == ("I like Coding, ", True)
    known = smoothlab.surprises(model, Files(tmp_path / "a.txt"), top=2, known=True)
    assert [each.word for each in known] == ["coding", "I"]


@pytest.mark.parametrize("method", ["modified-kneser-ney", "mle", "cache"])
@pytest.mark.parametrize("tokens", ["words", "chars"])
def test_any_stretch_has_the_bits_of_its_whole_document(method, tokens, monkeypatch):
    monkeypatch.setattr("smoothlab.surprise.scored._BLOCK", 37)
    model = train(Corpus(TOWN[:300], tokens=tokens), method)
    documents = [" ".join(TOWN[300:306]), " ".join(TOWN[303:309])]
    scored = [token for document in documents for token in model.score(document).tokens]
    expected = [None, *(token.bits for token in scored)]
    text = ScoredText(model, WrittenText(model.corpus.read_alike(documents)))
    for start in range(1, len(expected) - 30, 23):
        assert list(text.bits(start, start + 30)) == pytest.approx(expected[start : start + 30])
        at = text.written.word_from(start)
        assert float(text.explain(at).probability) == pytest.approx(2 ** -expected[at])
    for word in text.surprises(False):
        same = (token.bits for token in scored if token.token == word.word.lower())
        assert word.bits == pytest.approx(max(same)) == expected[word.position]


@pytest.mark.parametrize("tokens", ["words", "chars", "whitespace"])
def test_a_very_long_line_is_held_in_parts_that_lose_nothing(tokens):
    line = " ".join(TOWN) + " “Été” İ"
    written = WrittenText(Corpus(["first", line, "last"], tokens=tokens))
    assert len(written) > 10
    assert "".join(written.passage(at).text for at in range(1, len(written) - 1)) == line
    assert "".join(written_words(written)) == "first" + line.replace(" ", "") + "last"


def test_a_long_line_is_not_cut_inside_a_token_that_holds_a_full_stop():
    words = [f"{number}猫。犬" for number in range(1500)]
    assert written_words(WrittenText(Corpus([" ".join(words)], tokens="whitespace"))) == words


def test_a_functions_tokens_keep_their_places_in_a_long_line():
    words = [f"{number}猫。" for number in range(1500)]
    written = WrittenText(Corpus(["".join(words)], tokens=str.split))
    assert len(written) > 3
    assert written_words(written) == words


@pytest.mark.parametrize("family", ["bytes", "pieces", "unigrams"])
def test_subwords_keep_their_places_in_a_long_line(family, tmp_path):
    line = "The dog saw the cat. " * 500
    written = WrittenText(Corpus([line], tokens=tiny_tokeniser(tmp_path, family)))
    assert len(written) > 3
    assert "".join(written_words(written)) == line.replace(" ", "")


def test_a_record_is_found_by_its_line(tmp_path):
    (tmp_path / "a.csv").write_text('id,text\n1,"one\ntwo"\n2,three\n3,four\n')
    written = WrittenText(Corpus(Files(tmp_path / "a.csv", column="text")))
    starts = [written.line_start(line, 1) for line in (1, 3, 4, 99)]
    assert written.tokens(starts) == ["one", "one", "three", "four"]
