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
    (tmp_path / "table.counts").write_text(COUNTS)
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
    model = smoothlab.load("table.counts", method="mle")
    assert (model.order, model.tokeniser.kind) == (2, "whitespace")
    assert model.score("We ran").tokens[1].probability == pytest.approx(1 / 4)
    assert smoothlab.load("table.counts", "table.counts").counts.tokens == 12


@pytest.mark.parametrize("table", [COUNTS.replace("\t", " "), "ngram\tcount\n" + COUNTS])
def test_a_table_under_any_name_can_be_called_counts(table, tmp_path):
    (tmp_path / "table.txt").write_text(table)
    assert smoothlab.load(tmp_path / "table.txt", kind="counts").counts.tokens == 6


@pytest.mark.parametrize(
    "lines", ["pike 9/roach 4/bream 2/tench 1/dace 1", "I am 20/you are 30/he is 25", "1 2 3/2 3 1"]
)
def test_lines_that_end_in_a_number_are_sentences(lines, tmp_path):
    (tmp_path / "typed.txt").write_text(lines.replace("/", "\n"))
    assert (
        smoothlab.load(tmp_path / "typed.txt").corpus.text.sentence(0)
        == lines.split("/")[0].lower().split()
    )


def test_counts_that_we_wrote_are_known_by_their_first_line(folder):
    smoothlab.load("coding").save("a.counts")
    (folder / "a.counts").rename("a.txt")
    assert smoothlab.load("a.txt").counts.tokens == 12


def test_the_columns_of_a_counts_table_can_be_named(folder):
    (folder / "a.counts").write_text("word,context,count\nwant,i,827\n")
    with pytest.raises(InputError, match="--column"):
        smoothlab.load("a.counts")
    model = smoothlab.load("a.counts", column="context,word")
    assert model.explain("i want").contexts[1].count == 827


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
        ("table.counts", {"order": 3}, "up to order 2"),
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
    assert smoothlab.train(Corpus.read("renamed.txt")).counts.tokens == 12
    assert smoothlab.train(Corpus.read("table.counts"), order=2).counts.tokens == 6
    with pytest.raises(InputError, match="is an ARPA model"):
        Corpus.read("model.lm.gz")
    for name in ("renamed.txt", "table.counts", "model.lm.gz"):
        with pytest.raises(InputError, match="not text"):
            smoothlab.load("coding").perplexity(Files(name))
        with pytest.raises(InputError, match="together with the other files"):
            smoothlab.load("coding", name)


def test_a_file_wins_over_a_built_in_name(folder):
    (folder / "town").write_text("just this\n")
    assert smoothlab.load("town").corpus.text.words == 2


@pytest.mark.parametrize(
    ("data", "kind", "found"),
    [(ARPA, None, b"arpa 2"), (COUNTS, "counts", b"modified-kneser-ney 2")],
    ids=["arpa", "counts"],
)
def test_models_on_standard_input(data, kind, found):
    code = (
        f"import smoothlab; m = smoothlab.load('-', kind={kind!r}); print(m.method.name, m.order)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code], input=data.encode()).strip() == found
    )


def test_plain_files_import_no_decompressor(folder):
    code = """if True:
        import smoothlab, sys
        smoothlab.load("saved.smoothlab"), smoothlab.load("table.counts"), smoothlab.load("town")
        print(sorted({"xopen", "llvmlite", "psutil"} & sys.modules.keys()))"""
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"[]"
