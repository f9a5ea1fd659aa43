import io
import re

import numpy as np
import pytest

import smoothlab
from arpa_reference import Arpa, kenlm_scores, sentences, token_scores, with_parts
from smoothlab.formats import ngram_writing
from smoothlab.formats.arpa.writing import write_arpa

TABLED = [name for name, method in smoothlab.all_methods().items() if method.has_table]
TESTS = sentences(0, 10) + sentences(5, 20, "abchz")
SETTINGS = [
    {"order": 1},
    {"order": 2},
    {"order": 5},
    {"order": 4, "prune": "0,1,2"},
    {"order": 3, "prune": "0,0,100"},
    {"order": 3, "unk": "rarest:2"},
    {"order": 3, "markers": "end"},
]


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("method", TABLED)
def test_the_file_is_the_model(method, settings, tmp_path):
    model = smoothlab.train(sentences(0), method, **settings)
    expected = token_scores(model, TESTS)
    model.save(path := tmp_path / "model.arpa")
    file = Arpa(path)
    assert [log for text in TESTS for log in file.score(text)] == pytest.approx(expected, abs=1e-6)
    assert file.worst_row() < 1e-6
    assert with_parts(file.logs) == file.logs.keys()
    assert token_scores(smoothlab.load(path), TESTS) == pytest.approx(expected, abs=1e-6)
    assert kenlm_scores(path, TESTS) == pytest.approx(expected, abs=1e-4)


def test_the_exact_text(tmp_path):
    """Witten-Bell on "a": p(a) = (1 + 2/3) / (2 + 2) = 5/12, and p(a | <s>) = (1 + 5/12) / 2."""
    smoothlab.train(["a"], "witten-bell", 2).save(path := tmp_path / "model.arpa")
    assert path.read_bytes().decode() == (
        "\\data\\\nngram 1=4\nngram 2=2\n\n\\1-grams:\n"
        "-99\t<s>\t-0.30103\n-0.3802112\t</s>\t0\n-0.7781513\t<unk>\t0\n-0.3802112\ta\t-0.30103\n"
        "\n\\2-grams:\n-0.1497623\t<s> a\n-0.1497623\ta </s>\n\n\\end\\\n"
    )


@pytest.mark.parametrize(
    "settings",
    [{"unk": "none"}, {"method": "interpolation", "lambdas": "1,0"}, {}, {"method": "katz"}],
    ids=str,
)
def test_every_field_is_a_finite_number(settings, tmp_path):
    model = smoothlab.train(["a", "h", "h", "k l m", "k l m", "k l m"], order=2, **settings)
    model.save(path := tmp_path / "model.arpa")
    unigrams, bigrams = (part.split("\n")[1:] for part in path.read_text().split("\n\n")[1:3])
    number = r"-?\d+(\.\d{1,7})?"
    assert all(re.fullmatch(rf"{number}\t\S+\t{number}", line) for line in unigrams)
    assert all(re.fullmatch(rf"{number}\t\S+ \S+", line) for line in bigrams)
    assert [line.split("\t")[1] for line in unigrams[:3]] == ["<s>", "</s>", "<unk>"]
    expected = token_scores(model, ["k l m", "h"])
    assert kenlm_scores(path, ["k l m", "h"]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("markers", ["start", "none"])
def test_a_model_without_an_end_marker_is_refused(markers):
    with pytest.raises(smoothlab.SettingError, match="end of a sentence has no probability"):
        write_arpa(smoothlab.train(["a b"], markers=markers).table, io.BytesIO())


@pytest.mark.parametrize("word", ["a\0b", "a\udc80"], ids=["NUL", "surrogate"])
def test_a_word_that_no_text_file_can_hold_is_refused(word):
    with pytest.raises(smoothlab.SmoothlabError, match="NUL"):
        write_arpa(
            smoothlab.train(smoothlab.Corpus([word], tokens="whitespace")).table, io.BytesIO()
        )


@pytest.mark.parametrize("name", ["model.arpa", "model.counts"])
def test_a_large_file_is_written_as_a_small_one_is(name, tmp_path, monkeypatch):
    words = ["a", "é", "中文", *("x" * length for length in (7, 8, 15, 16, 17, 127, 9000))]
    model = smoothlab.train(
        smoothlab.Corpus(sentences(2, 300, words), tokens="whitespace"), order=4
    )
    model.save(tmp_path / name)
    monkeypatch.setattr(ngram_writing, "_WORTH_COMPILING", 0)
    model.save(tmp_path / f"compiled.{name}")
    assert (tmp_path / f"compiled.{name}").read_bytes() == (tmp_path / name).read_bytes()


@pytest.mark.parametrize("way", ["plain", "compiled"])
def test_numbers(way):
    spelled = {0: "0", -1e-9: "0", -0.99999999: "-1", -0.5: "-0.5", 0.001: "0.001", -99: "-99"}
    spelled |= {-12.0000001: "-12.0000001", 100.0102: "100.0102", 2**53 - 1: "9007199254740991"}
    write = getattr(ngram_writing._Spelling(["w"]), way)
    text = write(np.zeros((1, len(spelled)), np.int32), np.zeros(0), np.array([*spelled], float))
    assert bytes(text).decode() == "".join(f"w\t{number}\n" for number in spelled.values())
