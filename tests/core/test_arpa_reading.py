import gzip
import math
import random
import re
import subprocess
import sys
import tracemalloc

import pytest

import smoothlab
from arpa_reference import Arpa, kenlm_scores, sentences, token_scores
from smoothlab.exploration.ngrams import look_up
from smoothlab.files import sources
from smoothlab.formats.arpa import scanning as arpa_scanning
from smoothlab.formats.arpa import sections as arpa_sections
from smoothlab.formats.arpa.reading import read_arpa
from smoothlab.text.vocabulary import UNKNOWN

PLAIN = """\\data\\
ngram 1=5
ngram 2=3
ngram 3=1

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-2\t<unk>
-0.25\ta\t-0.125
-0.75\tb\t0.0625

\\2-grams:
-0.1\t<s> a\t-0.2
-0.3\ta b\t-0.4
-0.6\tb </s>

\\3-grams:
-0.05\t<s> a b

\\end\\
"""
# By hand, for "a b a zebra": listed; listed; B(a b) B(b) p(a); B(a) p(<unk>); p(</s>).
SCORES = [-0.1, -0.05, -0.4 + 0.0625 - 0.25, -0.125 - 2, -1]


@pytest.fixture(params=["plain", "compiled"])
def opened(request, tmp_path, monkeypatch):
    """Open some text as an ARPA file, both as a small one is read and as a large one is."""
    if request.param == "compiled":
        monkeypatch.setattr(arpa_sections, "_WORTH_COMPILING", 0)
        monkeypatch.setattr(sources, "BLOCK_CHARACTERS", 40)

    def open_text(text, **options):
        path = tmp_path / "model.arpa"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return smoothlab.load(path, **options)

    return open_text


FORMS = {
    "plain": PLAIN,
    "a preamble like a section": "see \\data\\ below\n\\1-grams:\n-1 x\n\\end\\\n" + PLAIN,
    "spaces": PLAIN.replace("\t", " "),
    "tabs between words": PLAIN.replace("a b", "a\tb"),
    "padding": PLAIN.replace("\t", " \t ").replace("\n", " \n  ").replace("1=", " 1=   "),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "a byte-order mark": "\ufeff" + PLAIN,
    "UTF-16": ("\ufeff" + PLAIN.replace("\n", "\r\n")).encode("utf-16-le"),
    "big-endian UTF-16": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "Sphinx's infinite backoff": PLAIN.replace("b </s>", "b </s>\t99.999"),
    "capital markers": PLAIN.replace("s>", "S>"),
    "no blank lines": PLAIN.replace("\n\n", "\n").rstrip(),
    "blank lines inside": PLAIN.replace("\n", "\n\n"),
    "capital UNK": PLAIN.replace("<unk>", "<UNK>"),
    "a start of 0": PLAIN.replace("-99", "0"),
    "a start of -inf": PLAIN.replace("-99", "-inf"),
    "exponents": PLAIN.replace("-0.05", "-5E-02").replace("-2\t", "-0.2e+1\t"),
    "odd decimals": PLAIN.replace("-0.25", "-.25").replace("0.0625", "+0.0625" + "0" * 30),
    "a backoff at the top": PLAIN.replace("<s> a b", "<s> a b\t0"),
    "an empty order": PLAIN.replace("3=1", "3=1\nngram 4=0").replace("\\end", "\\4-grams:\n\\end"),
    "text after the end": PLAIN + "made on Tuesday\n",
    "gzip": gzip.compress(PLAIN.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_scores(opened, form):
    assert token_scores(opened(FORMS[form]), ["a b a zebra"]) == pytest.approx(SCORES, abs=1e-12)


def test_the_file_brings_its_order_and_tokens(opened):
    model = opened(PLAIN)
    assert (model.order, model.tokeniser.kind) == (3, "whitespace")
    assert token_scores(opened(PLAIN, order=2), ["a b"]) == pytest.approx([-0.1, -0.3, -0.6])


def test_a_missing_suffix_or_history_backs_off(opened):
    model = opened(PLAIN.replace("-0.05\t<s> a b", "-0.05\tb b a"))
    expected = [-0.5 - 0.75, 0.0625 - 0.75, -0.05, -0.125 - 1]
    assert token_scores(model, ["b b a"]) == pytest.approx(expected)


def test_without_unk_the_vocabulary_is_closed(opened):
    model = opened(PLAIN.replace("-2\t<unk>\n", "").replace("1=5", "1=4"))
    assert model.settings.unk == "none"
    assert token_scores(model, ["a zebra"]) == pytest.approx([-0.1, -math.inf, -1])


def test_a_backoff_of_99_999_is_used_as_it_stands(opened):
    model = opened(PLAIN.replace("-0.125", "99.999").replace("-2\t", "-102\t"))
    assert token_scores(model, ["zebra a zebra"]) == pytest.approx([-102.5, -0.25, -2.001, -1])


TWO_UNKNOWNS = (
    PLAIN.replace("1=5", "1=6")
    .replace("2=3", "2=5")
    .replace("-0.25\ta", "-1.5\t<UNK>\t-0.01\n-0.25\ta")
    .replace("-0.6\t", "-0.7\ta <UNK>\n-0.8\ta <unk>\n-0.6\t")
)


@pytest.mark.parametrize("word", ["<UNK>", "<unk>", "zebra"])
def test_two_spellings_of_unk_are_one_word_as_in_kenlm(opened, word, tmp_path):
    """The later unigram counts, and the earlier bigram."""
    expected = [-0.5 - 1.5, -0.01 - 0.25, -0.7, -0.01 - 1]
    model, text = opened(TWO_UNKNOWNS), [f"{word} a {word}"]
    assert token_scores(model, text) == pytest.approx(expected)
    model.save(again := tmp_path / "again.arpa")
    assert token_scores(smoothlab.load(again), text) == pytest.approx(expected)
    assert "<UNK>" not in again.read_text()
    assert kenlm_scores(tmp_path / "model.arpa", text) == pytest.approx(expected)


def test_two_spellings_of_unk_excuse_no_other_repeat(opened):
    with pytest.raises(smoothlab.InputError, match=r"line 19,.*second time"):
        opened(TWO_UNKNOWNS.replace("-0.6\tb </s>", "-0.6\ta b"))


def test_in_a_literal_file_capital_unk_is_a_word(tmp_path):
    (path := tmp_path / "model.arpa").write_text(TWO_UNKNOWNS)
    table = read_arpa(sources.InputFile("model.arpa", path), literal=True)
    word = table.trie.vocabulary.ids["<UNK>"]
    assert table.log_probability[[UNKNOWN, word]].tolist() == [-2, -1.5]


@pytest.mark.parametrize("markers", [("<s>", "</s>", "<UNK>"), ("<S>", "<e>", "<unk>")])
def test_a_files_own_markers_are_written_again(opened, markers, tmp_path):
    start, end, unknown = markers
    model = opened(PLAIN.replace("<s>", start).replace("</s>", end).replace("<unk>", unknown))
    model.save(again := tmp_path / "again.arpa")
    assert Arpa(again).logs == Arpa(tmp_path / "model.arpa").logs
    for same in model, smoothlab.load(again):
        assert token_scores(same, [f"{start} a b a {unknown} {end}"]) == pytest.approx(SCORES)


def test_words_stay_apart_whatever_their_case_length_or_script(opened):
    words = [
        "a",
        "A",
        "<S>",
        "<e>",
        "<unk>",
        "a\vb",
        "\f",
        "a\v",
        "-1.5",
        "\\end\\",
        "\\2-grams:",
        "a\u00a0b",
        "a\x01b",
    ]
    words += [
        "中文",
        "निर्देशिकाएँ",
        *("x" * n + end for n in (7, 8, 10, 11, 12, 16, 300) for end in "ab"),
    ]
    unigrams = [f"-3\t{word}\t0" for word in ["<s>", "</s>", *words]]
    bigrams = [f"-0.{100 + at}\t<s> {word}" for at, word in enumerate(words)]
    header = ["\\data\\", f"ngram 1={len(unigrams)}", f"ngram 2={len(bigrams)}"]
    model = opened("\n".join([*header, "\\1-grams:", *unigrams, "\\2-grams:", *bigrams, "\\end\\"]))
    found = {c.token: math.log10(c.probability) for c in model.next_words(top=len(words))}
    assert found == pytest.approx({word: -(100 + at) / 1000 for at, word in enumerate(words)})


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("-0.3\ta b", "-0.3x\ta b", 15, "'-0.3x' in place of a number"),
        ("-0.3\ta b", "nan\ta b", 15, "in place of a number"),
        ("-0.3\ta b", "-\ta b", 15, "in place of a number"),
        ("-0.3\ta b", "-0,3\ta b", 15, "in place of a number"),
        ("-0.3\ta b", "0.3\ta b", 15, "above 0"),
        ("\t-0.4", "\t1e+99", 15, "backoff weight above"),
        ("-0.3\ta b\t-0.4", "-0.3\ta", 15, "2 words"),
        ("-0.3\ta b\t-0.4", "-0.3\ta b b b", 15, "2 words"),
        ("-0.3\ta b", "\n\n-0.3\ta c", 17, "'c', which is not a unigram"),
        ("-0.6\tb </s>", "-0.6\ta b", 16, "second time"),
        ("-1\t</s>", "-1\ta", 10, "second time"),
        ("\\data", "iARPA\n\\data", 1, "compile-lm"),
        ("2=3", "2=2", 16, "past the header's 2"),
        ("2=3", "2=4", 17, "after 3 of the header's 4"),
        ("ngram 2=3\n", "", 3, "number of 2-grams"),
        ("\\3-grams:", "\\4-grams:", 18, "should be \\3-grams:"),
        ("\\end\\\n", "", 20, "\\end\\ is missing"),
        ("2=3", "2=" + "9" * 25, 3, "past the limit"),
    ],
)
def test_damage_is_named_with_its_line(opened, old, new, line, cause):
    with pytest.raises(smoothlab.InputError, match=f"line {line},.*{re.escape(cause)}"):
        opened(PLAIN.replace(old, new))


def test_another_encoding_must_be_named(opened):
    text = PLAIN.replace("b", "é").encode("cp1252")
    with pytest.raises(smoothlab.InputError, match=r"line 11,.*--encoding"):
        opened(text)
    assert token_scores(opened(text, encoding="cp1252"), ["a é a zebra"]) == pytest.approx(SCORES)


def test_a_file_cut_anywhere_is_refused(opened):
    for size in range(len(PLAIN) - 1):
        with pytest.raises(smoothlab.InputError, match=r"line \d+"):
            opened(PLAIN[:size])


def test_a_huge_claim_allocates_nothing(opened):
    opened(PLAIN)
    tracemalloc.start()
    with pytest.raises(smoothlab.InputError, match="after 3 of the header's 1,900,000,000"):
        opened(PLAIN.replace("2=3", "2=1900000000"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000_000


def test_mutated_files_give_a_model_or_a_clear_error(opened):
    pieces = [b"\n", b" ", b"\t", b"\0", b"\xff", b"-", b".", b"e-", b"9" * 20, b"\\", b"<s>", b"a"]
    generator, loaded = random.Random(1), 0
    for _ in range(300):
        data = bytearray(PLAIN.encode())
        for _ in range(generator.randint(1, 2)):
            at = generator.randrange(len(data))
            data[at : at + generator.choice([0, 0, 1, 5])] = generator.choice([b"", *pieces])
        try:
            model = opened(bytes(data))
        except smoothlab.InputError as error:
            assert "model.arpa" in str(error)
        else:
            loaded += 1
            assert not any(map(math.isnan, token_scores(model, ["a b a zebra"])))
    assert 10 < loaded < 250


def test_the_compiled_scanner_reads_a_number_as_python_does_or_leaves_it():
    generator = random.Random(3)
    letters = "0123456789" * 4 + ".-+e:/é"
    tails = ("".join(generator.choices(letters, k=generator.randrange(22))) for _ in range(5000))
    fields = [generator.choice(["-1.", "0.", "-", "12"]) + tail for tail in tails]
    scanned, _, _ = arpa_scanning.scan("".join(f"{field} a\n" for field in fields).encode(), 1)
    numbers = zip(fields, scanned[:, 0].tolist(), strict=True)
    read = {field: number for field, number in numbers if not math.isnan(number)}
    assert len(read) > 1000
    assert read == pytest.approx({field: float(field) for field in read}, rel=1e-15, abs=0)


def test_shuffled_and_thinned_files_score_as_the_reference_does(opened, tmp_path):
    path = tmp_path / "thin.arpa"
    for seed in range(8):
        generator = random.Random(seed)
        smoothlab.train(sentences(seed), order=5).save(path)
        _, *sections, end = (part.split("\n") for part in path.read_text().split("\n\n"))
        header = ["\\data\\"]
        for order, lines in enumerate(sections, start=1):
            size = len(lines) - 1 if order == 1 else generator.randrange(len(lines))
            lines[1:] = generator.sample(lines[1:], size)
            header.append(f"ngram {order}={size}")
        path.write_text(text := "\n\n".join(map("\n".join, [header, *sections, end])))
        tests = sentences(seed) + sentences(99, words="abcz")
        expected = [log for sentence in tests for log in Arpa(path).score(sentence)]
        model = opened(text)
        assert token_scores(model, tests) == pytest.approx(expected)
        model.save(again := tmp_path / "again.arpa")
        assert token_scores(smoothlab.load(again), tests) == pytest.approx(expected, abs=1e-6)


def test_small_files_load_no_kernel(tmp_path):
    program = """import sys, smoothlab
from smoothlab.mixing import mix
smoothlab.load("town", order=5).save("a.arpa", entropy_threshold=1e-9)
smoothlab.load("town", order=5).save("a.counts")
mix(["a.arpa", "a.counts"], heldout=["the cat sat"]).model.save("b.arpa")
assert "llvmlite" not in sys.modules"""
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == 0


def test_kenlms_own_test_file(outside):
    sentence = "looking on a little the biarritz not_found more ."
    published = [-0.484652, -0.348837, -0.0155266, -0.00306122, -4.04005, -1.9889, -2.29666]
    published += [-21.20632, -0.51363, -0.0191651]
    model = smoothlab.load(outside / "arpa/test.arpa")
    assert token_scores(model, [sentence]) == pytest.approx(published, abs=1e-5)


def test_sphinxs_own_test_files(outside):
    def log10(model, words):
        probabilities, _ = look_up(model, [[model.vocabulary.ids[w] for w in words.split()]])
        return math.log10(probabilities[0])

    model = smoothlab.load(outside / "arpa/100.lm.gz")
    published = {"<UNK>": -3.2721, "sphinxtrain": -2.7884, "david huggins": -0.0361}
    published["david huggins daines"] = -0.4105
    assert {words: log10(model, words) for words in published} == pytest.approx(published, abs=1e-3)
    model = smoothlab.load(outside / "arpa/turtle.ug.lm")
    assert log10(model, "BACKWARD") == pytest.approx(-2.302)


def test_every_outside_file_loads_and_generates(outside):
    models = [smoothlab.load(path) for path in sorted((outside / "arpa").iterdir())]
    assert [model.order for model in models] == [3, 3, 5, 5, 3, 1]
    assert all("<s>" not in model.generate(seed=1) for model in models)


def test_a_long_ngram_with_none_of_its_parts_takes_little_memory(tmp_path):
    sizes = "".join(f"ngram {order}={int(order in (1, 32))}\n" for order in range(1, 33))
    empty = "".join(f"\\{order}-grams:\n\n" for order in range(2, 32))
    text = f"\\data\\\n{sizes}\n\\1-grams:\n-1\ta\n\n{empty}\\32-grams:\n-0.5\t{'a ' * 31}a\n\n"
    (path := tmp_path / "deep.arpa").write_text(text + "\\end\\\n")
    tokens = smoothlab.load(path).score("a " * 33, fragment=True).tokens
    assert [token.log10_probability for token in tokens] == [-1] * 31 + [-0.5] * 2
