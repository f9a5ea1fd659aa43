"""A corpus and a scored text know their documents, and each token's place in them."""

import json
import random

import pytest

from smoothlab import Corpus, Files, load, train
from smoothlab.text.tokeniser import TOKEN_KINDS, Tokeniser

WRAPPED = (
    "The old ferry left the harbour a little before\n"
    "dawn. Nobody on the quay saw it go, and so the\n"
    "ZOË’S cargo of soft\u00adwood was never counted.\n\nEnd."
)


def written(corpus):
    places = map(corpus.documents.locate, range(1, len(corpus.text.tokens)))
    return [(p.document.name, p.line, p.text[p.start : p.end]) for p in places]


def test_files_records_and_strings_are_documents(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_bytes(b"\xef\xbb\xbfWe ran.\r\n\r\nWe sat")
    (tmp_path / "b.jsonl").write_text('{"t": "Go!\\nNow"}\n\n{"t": null}\n{"t": ["A", "b."]}\n')
    corpus = Corpus.read("a.txt", "b.jsonl", column="t")
    assert [(d.name, d.lines, len(d.positions)) for d in corpus.documents] == [
        ("a.txt", ["We ran.", "", "We sat"], 7),
        ("b.jsonl:1", ["Go!", "Now"], 5),
        ("b.jsonl:3", [""], 0),
        ("b.jsonl:4", ["A b."], 3),
    ]
    assert [place for place in written(corpus) if place[2]] == [
        *(("a.txt", 1, word) for word in ("We", "ran", ".")),
        *(("a.txt", 3, word) for word in ("We", "sat")),
        *(("b.jsonl:1", 1, word) for word in ("Go", "!", "Now")),
        *(("b.jsonl:4", 4, word) for word in ("A", "b.")),
    ]
    assert [d.name for d in Corpus(["a", "b"]).plus("c").documents] == [
        "text:1",
        "text:2",
        "added:1",
    ]


def test_a_token_is_traced_through_wrapping_and_normalising(tmp_path):
    (tmp_path / "a.txt").write_text(WRAPPED, "utf-8")
    corpus = Corpus.read(tmp_path / "a.txt")
    assert corpus.text.sentences == 3
    third = [word for _, line, word in written(corpus) if line == 3]
    assert third == ["ZOË’S", "cargo", "of", "soft\u00adwood", "was", "never", "counted", ".", ""]


@pytest.mark.parametrize("kind", TOKEN_KINDS)
def test_every_token_is_what_stands_at_its_place(kind):
    choose = random.Random(1)
    pieces = [
        *"aB,.! \n",
        "  ",
        "É",
        "e\u0301",
        "İ",
        "’",
        "中。",
        "<s>",
        " </s> ",
        "😀",
        "ß",
        "Mr. ",
    ]
    texts = ["".join(choose.choices(pieces, k=choose.randrange(30))) for _ in range(150)]
    corpus = Corpus([*texts, WRAPPED], tokens=kind)
    assert [d.text for d in corpus.documents] == [*texts, WRAPPED]
    for id, (_, _, spelled) in zip(corpus.text.tokens[1:], written(corpus), strict=True):
        token = corpus.text.vocabulary.words[id]
        assert corpus.tokeniser.split(spelled) == ([] if token in ("</s>", "␣") else [token])


def test_other_conventions_give_what_reading_afresh_gives(tmp_path):
    (tmp_path / "a.txt").write_text(WRAPPED, "utf-8")
    (tmp_path / "b.txt").write_text("One. Two\nthree", "utf-8")
    (tmp_path / "c.jsonl").write_text(f"{json.dumps({'t': WRAPPED})}\n" + '{"t": ["A", "b."]}')
    corpus = Corpus.read(tmp_path, column="t")
    for rule in (Tokeniser("chars", True), Tokeniser(sentences="lines"), Tokeniser("whitespace")):
        options = {"tokens": rule.kind, "keep_case": rule.keep_case, "sentences": rule.sentences}
        fresh = Corpus.read(tmp_path, column="t", **options)
        assert written(corpus.retokenised(rule)) == written(fresh)


def test_a_scored_text_has_its_words_as_written():
    model = train(["Stop, he said."], "laplace", 1)  # V = 7 and N = 6, so each token has 2/13.
    words = model.score(" STOP,  he").words
    assert [word[:3] for word in words] == [("STOP,", 1, 6), ("he", 8, 10)]
    assert [2**-word.bits for word in words] == pytest.approx([(2 / 13) ** 2, 2 / 13])


def test_scores_name_their_file_and_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(WRAPPED, "utf-8")
    (tmp_path / "b.csv").write_text('id,t\n1,"we\nran"\n2,we sat\n')
    scores = load("town").score_many(Files("a.txt", "b.csv", column="t"))
    assert [(score.file, score.line, score.sentences) for score in scores] == [
        *(("a.txt", line, ended) for line, ended in enumerate([0, 1, 1, 0, 1], start=1)),
        ("b.csv", 2, 2),
        ("b.csv", 4, 1),
    ]
    assert [word.word for word in scores[2].words] == WRAPPED.split("\n")[2].split()
