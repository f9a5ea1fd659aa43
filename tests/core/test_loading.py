"""Each kind of source, and what the options mean for it."""

import gzip
import subprocess
import sys

import pytest

import smoothlab
from smoothlab import Corpus, Files, InputError, SettingError

ARPA = """made by hand
\\data\\
ngram 1=3
ngram 2=1

\\1-grams:
-99\t<s>\t0
-0.75\t</s>\t0
-0.5\ttea\t-0.25

\\2-grams:
-0.125\t<s> tea

\\end\\
"""
COUNTS = "We\t4\nran\t2\nWe ran\t1\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.lm.gz").write_bytes(gzip.compress(ARPA.encode()))
    (tmp_path / "table.txt").write_text(COUNTS)
    smoothlab.load("coding", method="add-k", k=0.25, order=4).save("saved.smoothlab")
    return tmp_path


def test_arpa_brings_its_order_and_tokens(folder):
    model = smoothlab.load("model.lm.gz")
    assert (model.order, model.tokeniser.kind, model.settings.unk) == (2, "whitespace", "none")
    assert model.score("tea").log10_probability == -1.125
    assert model.score("Tea").unknown == 1
    assert smoothlab.load("model.lm.gz", tokens="words").score("Tea").unknown == 0
    assert smoothlab.load("model.lm.gz", order="1").score("tea").log10_probability == -1.25


def test_counts_bring_theirs(folder):
    model = smoothlab.load("table.txt", method="mle")
    assert (model.order, model.tokeniser.kind) == (2, "whitespace")
    assert model.score("We ran").tokens[1].probability == pytest.approx(1 / 4)
    assert smoothlab.load("table.txt", "table.txt").counts.tokens == 12


@pytest.mark.parametrize("table", [COUNTS.replace("\t", " "), "ngram\tcount\n" + COUNTS])
def test_a_textbook_table_is_recognised(table, tmp_path):
    (tmp_path / "table.txt").write_text(table)
    assert smoothlab.load(tmp_path / "table.txt").counts.tokens == 6


@pytest.mark.parametrize(
    ("lines", "is_table"),
    [
        ("pike 9/roach 4/bream 2/tench 1/dace 1", True),
        ("bigram count/we ran 9/we sat 4/ran off 2/sat down 1/they ran 1", True),
        ("room 1/room 2/room 3/room 4/room 5", False),
        ("I am 20/you are 30/he is 25/she is just 9/we are 40", False),
        ("1 2 3/2 3 1/3 1 2/1 3 2/2 1 3", False),
    ],
)
def test_lines_that_end_in_a_number(lines, is_table, tmp_path):
    (tmp_path / "typed.txt").write_text(lines.replace("/", "\n"))
    model = smoothlab.load(tmp_path / "typed.txt")
    assert (model.corpus.text is None) == is_table


def test_test_text_that_looks_like_counts(folder):
    model = smoothlab.load("coding")
    with pytest.raises(smoothlab.InputError, match="give --sentences lines"):
        model.perplexity(smoothlab.Files("table.txt"))
    assert model.perplexity(smoothlab.Files("table.txt", sentences="lines")).sentences == 3


def test_a_model_without_its_text_has_no_share_to_hold_out(folder):
    with pytest.raises(smoothlab.SettingError, match=r"which model\.lm\.gz doesn't hold"):
        smoothlab.tune(smoothlab.load("model.lm.gz"), "10%")


def test_a_saved_model_brings_its_settings_and_options_override_them(folder):
    own = smoothlab.load("saved.smoothlab", tokens="words", parameters=None).settings
    assert (own.method, own.order, own.parameters) == ("add-k", 4, {"k": 0.25})
    assert smoothlab.load("saved.smoothlab", order=2).settings.parameters == {"k": 0.25}
    laplace = smoothlab.load("saved.smoothlab", method="laplace", order=2)
    assert str(laplace.score("I like mathematics").fraction) == "1/1500"


@pytest.mark.parametrize(
    ("source", "options", "reason"),
    [
        ("model.lm.gz", {"method": "katz"}, "no counts .* Leave out --method"),
        ("model.lm.gz", {"unk": "top:1"}, "Leave out --unk"),
        ("model.lm.gz", {"vocabulary_size": 9}, "Leave out --vocabulary-size"),
        ("model.lm.gz", {"parameters": {"k": 1}}, "Leave out --param,"),
        ("model.lm.gz", {"order": 3}, "only up to order 2"),
        ("table.txt", {"order": 3}, "up to order 2"),
        ("saved.smoothlab", {"tokens": "chars"}, "made with --tokens words"),
        ("saved.smoothlab", {"keep_case": True}, "tokens are fixed"),
        ("saved.smoothlab", {"method": "arpa"}, "not an ARPA model"),
        ("coding", {"method": "arpa"}, "not an ARPA model"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(folder, source, options, reason):
    with pytest.raises(SettingError, match=reason):
        smoothlab.load(source, **options)


def test_a_model_is_never_read_as_prose(folder):
    (folder / "saved.smoothlab").rename("renamed.txt")
    assert Corpus.read("renamed.txt").text.sentences == 3
    assert smoothlab.train(Corpus.read("table.txt"), order=2).counts.tokens == 6
    with pytest.raises(InputError, match="is an ARPA model"):
        Corpus.read("model.lm.gz")
    for name in ("renamed.txt", "table.txt", "model.lm.gz"):
        with pytest.raises(InputError, match="not text"):
            smoothlab.load("coding").perplexity(Files(name))
        with pytest.raises(InputError, match="together with the other files"):
            smoothlab.load("coding", name)


def test_a_file_wins_over_a_built_in_name(folder):
    (folder / "town").write_text("just this\n")
    assert smoothlab.load("town").corpus.text.words == 2


@pytest.mark.parametrize(
    ("data", "found"),
    [(ARPA, b"arpa 2"), (COUNTS, b"modified-kneser-ney 2")],
    ids=["arpa", "counts"],
)
def test_models_on_standard_input(data, found):
    code = "import smoothlab; m = smoothlab.load('-'); print(m.method.name, m.order)"
    assert (
        subprocess.check_output([sys.executable, "-c", code], input=data.encode()).strip() == found
    )


def test_plain_files_import_no_decompressor(folder):
    code = """if True:
        import smoothlab, sys
        smoothlab.load("saved.smoothlab"), smoothlab.load("table.txt"), smoothlab.load("town")
        print(sorted({"xopen", "numba", "psutil"} & sys.modules.keys()))"""
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"[]"
