"""The same words are the same tokens and sentences, whoever reads them and from whatever file."""

import json
import math
import random
import textwrap

import pytest

import smoothlab
from smoothlab import Corpus, Files, SettingError, load
from smoothlab_tui.cli.app import run

WORDS = [
    "the",
    "The",
    "fox",
    "hen",
    "ran",
    "Mr.",
    "42",
    "İyi",
    "don’t",
    "中文",
    "##",
    "a,b",
    '"no"',
]
ODD = ["<unk>", "<UNK>", "</s>", "<S>", "zebra", "\\data\\", "é", "e\u0301", "x\u00a0y"]


def generated(choose, sentences):
    def sentence():
        words = choose.choices(WORDS * 4 + ODD, k=choose.randrange(1, 12))
        return " ".join(["We", *words]) + choose.choice([".", ".", "!", "?", ""])

    lines = [
        " ".join(sentence() for _ in range(choose.choice([1, 1, 3]))) for _ in range(sentences)
    ]
    if choose.random() < 0.3:
        return "\n".join(textwrap.fill(line + " It ends.", 40) for line in lines) + "\n"
    return "\n".join(lines) + "\n"


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert status == 0, err
        return [json.loads(line) for line in out.split("\n")[:-1]]

    return call


@pytest.mark.parametrize("seed", range(40))
def test_every_interface_and_every_file_agree(seed, tmp_path, monkeypatch, cli):
    choose = random.Random(seed)
    monkeypatch.chdir(tmp_path)
    training, test = generated(choose, 40), generated(choose, 12)
    (tmp_path / "train.txt").write_text(training, "utf-8")
    (tmp_path / "test.txt").write_text(test, "utf-8")
    (tmp_path / "test.jsonl").write_text(json.dumps({"text": test}), "utf-8")
    (tmp_path / "list.txt").write_text("<eps> 0\nthe 1\nfox 2\nw 3\n<UNK> 4\n#0 5\n")
    unks = ["open", "open", "none", "rarest:3", "min-count:9", "top:6", "list:list.txt"]
    options = {
        "tokens": choose.choice(["words", "whitespace", "chars"]),
        "sentences": choose.choice(["auto", "auto", "lines", "prose"]),
        "unk": choose.choice(unks),
        "markers": choose.choice(["both", "both", "end", "start", "none"]),
        "order": choose.randrange(1, 5),
    }
    keep_case = choose.random() < 0.4
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    flags += ["--keep-case"] if keep_case else []

    model = load("train.txt", keep_case=keep_case, **options)
    expected = model.perplexity(Files("test.txt"))

    def check(log10, sentences):
        assert sentences == expected.sentences
        log10 = -math.inf if log10 is None else log10
        assert log10 == pytest.approx(expected.log10_probability, abs=1e-4)

    for score in (model.score(test), model.explain(test).score, model.score_many([test])[0]):
        check(score.log10_probability, score.sentences)
    assert model.perplexity([test]) == expected
    same = Corpus([training], tokens=options["tokens"], keep_case=keep_case,
                  sentences=options["sentences"])  # fmt: skip
    assert same.text.tokens.tolist() == model.corpus.text.tokens.tolist()

    outputs = [["a.smoothlab"], ["b.smoothlab", "--with-text"], ["a.counts.gz"]]
    outputs += [["a.arpa"]] if model.scores_end else []
    for output in outputs:
        cli("train", "train.txt", *flags, "--json", "-o", *output)
    (tmp_path / "list.txt").rename(tmp_path / "gone.txt")
    for name, *_ in outputs:
        (whole,) = cli("perplexity", name, "test.txt", "--json")
        check(whole["log10_probability"], whole["sentences"])
        assert (whole["tokens"], whole["unknown"]) == (expected.tokens, expected.unknown)
        for given in (["test.txt"], ["test.jsonl", "--column", "text"]):
            lines = cli("score", name, "--json", "--input", *given)
            logs = [line["log10_probability"] for line in lines]
            check(None if None in logs else sum(logs), sum(line["sentences"] for line in lines))
            assert sum(len(line["tokens"]) for line in lines) == expected.tokens


@pytest.mark.parametrize("name", ["a.arpa", "a.counts", "a.smoothlab"])
def test_one_book_on_the_other_through_every_file(name, outside, tmp_path):
    lines = (outside / "books" / "sherlock.txt").read_text("utf-8-sig").split("\n")[99:900]
    (tmp_path / "test.txt").write_text("\n".join(lines), "utf-8")
    model, test = load(outside / "books" / "alice.txt"), Files(tmp_path / "test.txt")
    model.save(tmp_path / name)
    direct = model.perplexity(test).perplexity
    assert direct == pytest.approx(276, rel=0.03)
    assert load(tmp_path / name).perplexity(test).perplexity == pytest.approx(direct)


def test_a_saved_rule_for_sentences_holds(tmp_path):
    smoothlab.train(Corpus(["We ran. We sat."], sentences="lines")).save(tmp_path / "a.smoothlab")
    (tmp_path / "test.txt").write_text("We ran. We sat. We ran.\n" * 9)
    assert load(tmp_path / "a.smoothlab").perplexity(Files(tmp_path / "test.txt")).sentences == 9


def test_any_part_of_a_file_is_read_by_the_same_rule(tmp_path):
    choose = random.Random(1)
    lines = ["We ran. We sat." if number % 3 == 0 else "We hid." for number in range(300)]
    for _ in range(20):
        part = choose.sample(lines, choose.choice([3, 30, 270]))
        (tmp_path / "a.txt").write_text("\n".join(part))
        assert Corpus.read(tmp_path / "a.txt").text.sentences == "".join(part).count(".")


def test_a_record_of_several_lines(tmp_path, cli):
    text = "The bus was late.\nWe went to the park.\n\nThe cat is asleep."
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"text": text, "id": None}))
    town = load("town")
    apart = town.perplexity([line for line in text.split("\n") if line]).perplexity
    (whole,) = cli("perplexity", "town", path, "--column", "text", "--json")
    (scored,) = cli("score", "town", "--input", path, "--column", "text", "--json")
    figures = [whole["perplexity"], scored["perplexity"], town.score(text).perplexity]
    assert figures == pytest.approx([apart] * 3)
    assert (scored["text"], scored["id"], scored["sentences"]) == (text, None, 3)
    path.write_text('{"text": "red fox runs\\nold hen sits"}')
    assert Corpus.read(path, column="text", sentences="lines").text.sentences == 2


def test_the_source_and_the_test_text_each_have_an_encoding(tmp_path, cli, capsys):
    for encoding in ("utf-8", "cp1252"):
        (tmp_path / encoding).write_text("Gregor träumte für sich.\n", encoding)
    plain, old = tmp_path / "utf-8", tmp_path / "cp1252"
    for given in ([old, plain, "--encoding"], [plain, old, "--input-encoding"]):
        assert cli("perplexity", *given, "cp1252", "--json")[0]["unknown"] == 0
    assert run(["perplexity", str(old), str(old), "--encoding", "cp1252"]) == 1
    assert "--input-encoding cp1252" in capsys.readouterr().err


def test_a_rule_for_unknown_words_is_applied_once(tmp_path):
    model = load("town", unk="rarest:200")
    model.save(path := tmp_path / "a.counts")
    for again in (load(path), load(path, unk="rarest:200")):
        assert again.vocabulary.words == model.vocabulary.words
    with pytest.raises(SettingError, match="rarest:200"):
        load(path, unk="rarest:10")


@pytest.mark.parametrize("text", ["a <unk> b", "a b"])
def test_a_closed_vocabulary_stays_closed_in_arpa(text, tmp_path):
    smoothlab.train(Corpus([text], tokens="whitespace"), unk="none").save(tmp_path / "a.arpa")
    assert load(tmp_path / "a.arpa").score("a zebra").probability == 0


def test_other_programs_skip_the_line_of_conventions(tmp_path):
    kenlm = pytest.importorskip("kenlm")
    town = load("town")
    town.save(path := tmp_path / "a.arpa")
    assert path.read_text("utf-8").startswith("## smoothlab --tokens words --sentences auto\n")
    theirs = kenlm.Model(str(path)).score("the bus was late .")
    assert theirs == pytest.approx(town.score("The bus was late.").log10_probability, abs=1e-4)
    load("town", tokens="whitespace").save(path)
    assert path.read_text("utf-8").startswith("\\data\\\n")


@pytest.mark.parametrize(
    "names", [["m.arpa"], ["m.counts"], ["m.counts", "bare.counts"], ["bare.counts", "m.counts"]]
)
def test_other_tokens_than_a_file_records_get_one_note(names, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("m.arpa", "m.counts"):
        smoothlab.train(["The fox ran."], order=1).save(name)
    (tmp_path / "bare.counts").write_text("hen\t2\n")
    notes = []
    load(*names, tokens="words", on_note=notes.append)
    assert notes == []
    load(*names, tokens="whitespace", on_note=notes.append)
    assert notes == [
        f"{', '.join(names)} was made with --tokens words, so other tokens may be unknown."
    ]
