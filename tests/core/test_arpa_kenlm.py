"""Whatever KenLM's lmplz writes, we load and score as its query does."""

import random
import re
import shutil
import subprocess

import pytest

import smoothlab
from arpa_reference import token_scores
from smoothlab.formats.arpa import sections

pytestmark = pytest.mark.skipif(
    not (shutil.which("lmplz") and shutil.which("query")),
    reason="KenLM's lmplz and query are not on PATH",
)

MARKERS = ["<UNK>", "<S>", "</S>", "<e>", "<E>", "<Unk>", "<s>a", "a</s>", "<eps>"]
SYNTAX = ["\\", "\\data\\", "\\2-grams:", "\\end\\", "ngram", "1=2", "#", "##", "iARPA", '"', ","]
NUMBERS = ["0", "-99", "-1.5", "1e5", "nan", "-inf"]
CHARACTERS = "\v\f\x01\x1a\x1b\x1c\x1f\x7f\x85\xa0\xad\u1680\u2003\u200b\u2028\u2029\u3000\ufeff"
INSIDE = [form.format(odd) for odd in CHARACTERS for form in ("{}", "a{}b", "a{}")]
SPELLINGS = ["A", "é", "e\u0301", "İ", "中文", "🇬🇧", *("x" * n for n in (8, 11, 12, 16, 70_000))]
ODD = MARKERS + SYNTAX + NUMBERS + INSIDE + SPELLINGS


def lmplz(text, path, *options):
    command = ["lmplz", "-S20M", "--vocab_estimate=100", "--discount_fallback", "-T", path.parent]
    made = subprocess.run([*command, *options], input=text, capture_output=True, check=True)
    path.write_bytes(made.stdout)
    return path


def query(path, lines):
    text = "\n".join([*lines, ""]).encode()
    printed = subprocess.run(["query", path], input=text, capture_output=True, check=True).stdout
    return [float(log) for log in re.findall(rb"=\d+ \d+ (\S+)\t", printed)]


@pytest.mark.parametrize("seed", range(12))
def test_odd_tokens(seed, tmp_path, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(sections, "_WORTH_COMPILING", 0)
    generator = random.Random(seed)
    words = ["a", "b", *ODD[seed // 2 :: 6], *generator.sample(MARKERS, 3)]

    def lines(count, words):
        rows = (generator.choices(words, k=generator.randint(1, 6)) for _ in range(count))
        joined = (generator.choice([" ", "\t", "  "]).join(row) for row in rows)
        return [line for line in joined if line.strip(" \t\v\f")]

    training = lines(150, words)
    options = [f"-o{2 + seed % 4}", *(["--prune", "0", "1"] if seed % 3 == 0 else [])]
    path = lmplz("\n".join([*training, ""]).encode(), tmp_path / "model.arpa", *options)
    tests = ["a", *training[:30], *lines(30, [*words, "<unk>"]), *lines(20, ODD)]
    expected, model = query(path, tests), smoothlab.load(path)
    assert token_scores(model, tests) == pytest.approx(expected, abs=1e-4)
    assert model.perplexity(tests).perplexity == pytest.approx(
        10 ** (-sum(expected) / len(expected)), rel=1e-4
    )
    model.save(again := tmp_path / "again.arpa")
    assert token_scores(smoothlab.load(again), tests) == pytest.approx(expected, abs=1e-4)
    assert query(again, tests) == pytest.approx(expected, abs=1e-4)


def test_capital_unk_in_the_training_text(tmp_path):
    path = lmplz(b"old <UNK> fox\nold <UNK> hen\nred fox\n", tmp_path / "model.arpa", "-o2")
    total = sum(token_scores(smoothlab.load(path), ["old <UNK> fox"]))
    assert total == pytest.approx(-1.3254, abs=1e-4)


def test_bytes_that_are_not_utf_8_are_refused_with_the_remedy(tmp_path):
    path = lmplz("un café\nun thé\n".encode("cp1252"), tmp_path / "model.arpa", "-o2")
    with pytest.raises(smoothlab.InputError, match=r"is not UTF-8 text.*--encoding cp1252"):
        smoothlab.load(path)
