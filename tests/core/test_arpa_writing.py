import io
import re

import numpy as np
import pytest

import smoothlab
from arpa_reference import Arpa, kenlm_scores, sentences, token_scores, with_parts
from smoothlab.counts.building import build
from smoothlab.counts.trie import Trie
from smoothlab.formats import ngram_writing
from smoothlab.formats.arpa.writing import write_arpa
from smoothlab.support import kernels
from smoothlab.text.vocabulary import FIRST_WORD, Vocabulary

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
        "## smoothlab --tokens words --sentences auto\n"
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
    with pytest.raises(smoothlab.SettingError, match="end of a sentence no probability"):
        write_arpa(smoothlab.train(["a b"], markers=markers).table, io.BytesIO())


def test_a_file_without_an_end_marker_gets_one_remedy_that_works(tmp_path):
    path = tmp_path / "words.arpa"
    path.write_text("\\data\\\nngram 1=2\n\\1-grams:\n-0.25 a\n-0.5 b\n\\end\\\n")
    model = smoothlab.load(path)
    with pytest.raises(smoothlab.SettingError, match=r"^This model .* Save it as \.smoothlab"):
        model.save(tmp_path / "again.arpa")
    model.save(saved := tmp_path / "again.smoothlab")
    assert token_scores(smoothlab.load(saved), ["a b"]) == pytest.approx([-0.25, -0.5])


@pytest.fixture(params=["interpreted", "compiled"])
def lines(request, monkeypatch):
    """The unigram lines of some words, each with a number after it."""
    monkeypatch.setattr(kernels, "WORTH_COMPILING", np.inf if request.param == "interpreted" else 0)
    monkeypatch.setattr(kernels, "_loaded", {})

    def write(words, numbers):
        vocabulary, file = Vocabulary(words), io.BytesIO()
        built = build(len(vocabulary), [])
        trie = Trie(vocabulary, "both", built.starts, built.arrays)
        after = np.array([0] * FIRST_WORD + list(numbers), float)
        ngram_writing.LineWriter(trie, 1, file).write(
            1, np.arange(len(after)) >= FIRST_WORD, lambda nodes: (np.zeros(0), after[nodes])
        )
        return file.getvalue().decode()

    return write


@pytest.mark.parametrize("word", ["a\0b", "a\udc80", "New York", "a\tb", "a\nb", "a\r"], ids=ascii)
def test_a_word_that_no_line_can_hold_is_refused(lines, word):
    with pytest.raises(smoothlab.SmoothlabError, match=re.escape(repr(word))):
        lines(["a", word], [1, 2])


def test_words_of_any_length(lines):
    words = ["a", "é", "中文", *("x" * n + "é" for n in (5, 6, 7, 13, 14, 15, 125, 126, 9000))]
    assert lines(words, [1] * len(words)) == "".join(f"{word}\t1\n" for word in words)


def test_numbers(lines):
    spelled = {0: "0", -1e-9: "0", -0.99999999: "-1", -0.5: "-0.5", 0.001: "0.001", -99: "-99"}
    spelled |= {-12.0000001: "-12.0000001", 100.0102: "100.0102", 2**53 - 1: "9007199254740991"}
    assert lines("w" * len(spelled), spelled) == "".join(f"w\t{n}\n" for n in spelled.values())
