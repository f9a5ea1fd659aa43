"""ARPA files for a decoder whose words are fixed by a symbol table."""

import pytest

import smoothlab
from reference import Reference

LINES = ["A B C", "B C X", "A X B", "C A A Y", "X Y C", "A B #0 <eps>"]
SYMBOLS = "<eps> 0\n{}A 2\nB 3\nC 4\nD 5\n#0 6\n<s> 7\n</s> 8\n"


def trained(tmp_path, unknown="", **settings):
    (symbols := tmp_path / "words.txt").write_text(SYMBOLS.format(unknown))
    return smoothlab.train([line.split() for line in LINES], unk=f"list:{symbols}", **settings)


def words_in(path):
    lines = (line.split("\t") for line in path.read_text().splitlines())
    return {word for fields in lines if len(fields) > 1 for word in fields[1].split()}


@pytest.mark.parametrize("spelling", ["<unk>", "<UNK>", "[unk]"])
def test_the_file_has_just_the_tables_words(spelling, tmp_path):
    trained(tmp_path, f"{spelling} 1\n").save(path := tmp_path / "lm.arpa")
    assert words_in(path) == {spelling, "A", "B", "C", "D", "<s>", "</s>"}


@pytest.mark.parametrize("order", [1, 2, 4])
@pytest.mark.parametrize("method", ["witten-bell", "katz"])
def test_without_unk_its_share_goes_to_the_known_words(method, order, tmp_path):
    given = [line.split() for line in LINES], method, order
    reference, path = Reference(*given, unk="min-count:4"), tmp_path / "lm.arpa"
    smoothlab.train(*given, unk="min-count:4").save(path, without_unk=True)
    assert words_in(path) == {"A", "B", "C", "<s>", "</s>"}
    model = smoothlab.load(path)
    for words in ([], ["A"], ["A", "B"], ["B", "C"], ["C", "A", "A"], ["C", "C", "A"]):
        row = dict(reference.row(("<s>", *words)[max(0, len(words) + 2 - order) :]))
        known = 1 - row.pop("<unk>")
        expected = {word: float(share / known) for word, share in row.items()}
        assert dict(model.next_words(words, top=None)) == pytest.approx(expected, abs=1e-6)
    assert model.score("A X").probability == 0


def test_without_unk_and_pruned(tmp_path):
    town = smoothlab.load("town", unk="min-count:3")
    town.save(path := tmp_path / "lm.arpa", without_unk=True, target_size=1500)
    assert "<unk>" not in words_in(path)
    assert smoothlab.load(path).distribution("the baker").sum() == pytest.approx(1, abs=1e-5)


def test_refusals(tmp_path):
    model = smoothlab.train([line.split() for line in LINES])
    with pytest.raises(smoothlab.OutputError, match=r"<eps>, which Kaldi.*--unk list:"):
        model.save(tmp_path / "lm.arpa")
    with pytest.raises(smoothlab.SettingError, match="for ARPA files"):
        model.save(tmp_path / "lm.smoothlab", without_unk=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("unknown", ["<UNK> 1\n", ""])
def test_kaldilm_compiles_it_with_nothing_skipped(unknown, tmp_path, capfd):
    kaldilm = pytest.importorskip("kaldilm", reason="kaldilm is not installed")
    trained(tmp_path, unknown).save(path := tmp_path / "lm.arpa", without_unk=not unknown)
    symbols = str(tmp_path / "words.txt")
    graph = kaldilm.arpa2fst(str(path), disambig_symbol="#0", read_symbol_table=symbols)
    assert "skipped" not in capfd.readouterr().err
    labels = {fields[2] for line in graph.splitlines() if len(fields := line.split()) > 2}
    assert labels == {"2", "3", "4", "5", "6", *unknown.split()[1:]}
