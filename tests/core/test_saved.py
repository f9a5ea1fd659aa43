"""The .smoothlab file. The files in saved/ are version 1, and are never to be made again."""

import gzip
import io
import json
import math
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import xxhash

import smoothlab
from smoothlab import Corpus, InputError, SettingError
from smoothlab.counts import backoff_table
from smoothlab.formats.saved import container as saved_container
from smoothlab.formats.saved import packing
from smoothlab.formats.saved.container import Container, write_container
from smoothlab.support.arrays import Streamed

KEPT = Path(__file__).parent / "saved"
DRINKS = ["tea café", "tea milk", "café tea café"]
PROBES = ["the cat is asleep", "I like the zebra .", "", "tea café milk"]


def reopened(model, folder, with_text=False, **options):
    model.save(folder / "model.smoothlab", with_text=with_text)
    return smoothlab.load(folder / "model.smoothlab", **options)


def scores(model):
    return [token.log10_probability for text in PROBES for token in model.score(text).tokens]


def probabilities(model, sentence):
    return [token.probability for token in model.score(sentence).tokens]


@pytest.mark.parametrize("name", ["1", "2", "compact-2", "text-2"])
def test_a_kept_model_of_text(name):
    """Kneser-Ney, order 2, d = 1/2, on DRINKS: 7 different bigrams, 4 words seen and V = 5.

    Tea, café and </s> each follow 2 words: P = 1.5/7 + (0.5 * 4/7)/5 = 19/70. Milk gets 9/70
    and <unk> 4/70. After <s> and after tea, 1/3 is left for those; after milk, 1/2.
    """
    model = smoothlab.load(KEPT / f"kneser-ney-{name}.smoothlab")
    expected = [1.5 / 3 + 19 / 210, 0.5 / 3 + 9 / 210, 0.5 + 19 / 140]
    assert probabilities(model, "Tea milk") == pytest.approx(expected)
    assert probabilities(model, "juice") == pytest.approx([4 / 210, 19 / 70])
    assert model.score("juice").fraction == Fraction(4, 210) * Fraction(19, 70)
    assert model.vary(method="laplace").score("tea milk").fraction == Fraction(3 * 2 * 2, 8 * 8 * 6)
    if name in ("1", "text-2"):
        assert model.vary(method="mle", order=3).score("café tea café").fraction == Fraction(1, 3)
        assert model.corpus.text.sentence(2) == ["café", "tea", "café"]
    if name == "text-2":
        assert [document.text for document in model.corpus.documents] == DRINKS


def test_a_kept_pruned_model():
    """As above, without the bigrams seen once: <s> keeps tea (2 of 3), and leaves 1/2."""
    model = smoothlab.load(KEPT / "kneser-ney-pruned-2.smoothlab")
    assert probabilities(model, "tea")[0] == pytest.approx(1.5 / 3 + 19 / 140)
    assert probabilities(model, "milk") == pytest.approx([9 / 140, 19 / 70])


@pytest.mark.parametrize("name", ["1", "2", "compact-2"])
def test_a_kept_imported_model(name):
    """Listed: tea -0.5 (backoff -0.25), </s> -0.75, <s> tea -0.125; and no <unk>."""
    model = smoothlab.load(KEPT / f"arpa-{name}.smoothlab")
    tokens = model.score("tea tea").tokens
    assert [token.log10_probability for token in tokens] == [-0.125, -0.75, -1.0]
    assert model.score("milk").log10_probability == -math.inf


@pytest.mark.parametrize("version", [1, 2])
def test_kept_skip_gram_counts_mean_what_fresh_ones_do(version):
    model = smoothlab.load(KEPT / f"skip-gram-{version}.smoothlab")
    assert model.vocabulary.words[-2:] == ["café", "tea"]
    assert version > 1 or model.corpus.text.sentence(1) == ["tea", "milk"]
    fresh = smoothlab.train(DRINKS, "skip-gram", 3, unk="min-count:2")
    assert scores(model) == pytest.approx(scores(fresh))


@pytest.mark.parametrize("method", ["class-based", "ensemble"])
def test_kept_classes_and_chains_mean_what_fresh_ones_do(method):
    model = smoothlab.load(KEPT / f"{method}-2.smoothlab")
    assert scores(model) == pytest.approx(scores(smoothlab.train(DRINKS, method, 3)))


@pytest.mark.parametrize("method", smoothlab.all_methods())
@pytest.mark.parametrize(
    "settings",
    [{}, {"order": 1}, {"order": 4, "markers": "none", "unk": "min-count:2"}, {"unk": "none"}],
    ids=["usual", "unigrams", "bare", "closed"],
)
def test_every_method_comes_back(method, settings, tmp_path):
    model = smoothlab.load("town", method=method, **settings)
    before, again = scores(model), reopened(model, tmp_path)
    assert again.settings == model.settings
    assert scores(again) == pytest.approx(before, abs=1e-9)
    assert again.notes == model.notes


@pytest.mark.parametrize("method", ["modified-kneser-ney", "katz", "witten-bell"])
@pytest.mark.parametrize(("compact", "kind"), [(False, np.float32), (True, np.float64)])
def test_a_large_table_is_saved_to_seven_digits(method, compact, kind, tmp_path, monkeypatch):
    precise = smoothlab.load("town", method=method).table
    monkeypatch.setattr(backoff_table, "_MOST_IN_DOUBLE", 100)
    original = smoothlab.load("town", method=method)
    original.save(tmp_path / "m.smoothlab", compact=compact)
    model = smoothlab.load(tmp_path / "m.smoothlab")
    for name, logs in precise.arrays.items():
        assert np.array_equal(model.table.arrays[name], logs.astype(kind), equal_nan=True)
        assert np.array_equal(original.table.arrays[name], logs, equal_nan=True)
    assert scores(model) == pytest.approx(scores(original), abs=1e-6)


def test_tuned_parameters_and_conventions_are_exact(tmp_path):
    corpus = Corpus.read("town", tokens="chars", keep_case=True)
    model = smoothlab.train(corpus, heldout="10%", prune="0,0,1", vocabulary_size=99)
    again = reopened(model, tmp_path)
    assert model.settings.parameters
    assert (again.settings, again.tokeniser) == (model.settings, model.tokeniser)


def test_other_methods_and_orders_work_from_a_saved_model(tmp_path):
    corpus = Corpus.read("town")
    corpus.counts(5)
    again = reopened(smoothlab.train(corpus, order=2), tmp_path, with_text=True)
    assert again.counts.order == 2
    for method in smoothlab.all_methods():
        expected = scores(smoothlab.train(corpus, method, 3))
        assert scores(again.vary(method=method, order=3)) == pytest.approx(expected)


def test_without_its_text_it_does_what_its_counts_allow(tmp_path):
    corpus = Corpus.read("town")
    again = reopened(smoothlab.train(corpus, order=3), tmp_path)
    assert again.corpus.text is None
    for changes in ({"method": "katz"}, {"order": 2}, {"markers": "none"}, {"unk": "min-count:3"}):
        expected = scores(smoothlab.train(corpus, **changes))
        assert scores(again.vary(**changes)) == pytest.approx(expected)
    for changes in ({"order": 4}, {"unk": "rarest:5"}, {"method": "skip-gram"}):
        with pytest.raises(SettingError, match="text"):
            again.vary(**changes)


@pytest.mark.parametrize("method", smoothlab.all_methods())
def test_a_hidden_word_stays_hidden(method, tmp_path):
    model = smoothlab.train([*DRINKS, "tea hunter2"], method, unk="min-count:2")
    again = reopened(model, tmp_path)
    assert b"hunter2" not in (tmp_path / "model.smoothlab").read_bytes()
    with pytest.raises(SettingError, match="min-count:2, and doesn't hold the words"):
        again.vary(unk="open")
    whole = smoothlab.load(tmp_path / "model.smoothlab")
    assert "tokens" not in whole.trie.arrays


@pytest.mark.parametrize("method", ["modified-kneser-ney", "katz", "stupid-backoff"])
def test_pruned_ngrams_are_left_out(method, tmp_path):
    smoothlab.load("town", method=method, order=4).save(whole := tmp_path / "whole.smoothlab")
    model = smoothlab.load("town", method=method, order=4, prune="0,1,2")
    again = reopened(model, tmp_path)
    assert (tmp_path / "model.smoothlab").stat().st_size < whole.stat().st_size / 3
    counts = model.counts
    kept = [(counts.count[counts.span(n)] > min(n - 1, 2)).sum() for n in (2, 3, 4)]
    assert np.diff(again.trie.starts)[2:].tolist() == kept
    assert scores(again) == pytest.approx(scores(model))
    assert again.distribution("the") == pytest.approx(model.distribution("the"))
    for changes in ({"method": "witten-bell"}, {"prune": "0"}):
        with pytest.raises(SettingError, match="--with-text"):
            again.vary(**changes)


def test_with_its_text_it_has_its_documents_and_any_conventions(tmp_path):
    again = reopened(smoothlab.train(["Tea, Café!", "Milk."], unk="top:1"), tmp_path, True)
    assert [document.text for document in again.corpus.documents] == ["Tea, Café!", "Milk."]
    assert again.vary(unk="open").vocabulary.types == 6
    cased = smoothlab.load(tmp_path / "model.smoothlab", keep_case=True, unk="open")
    assert "Café" in cased.vocabulary.ids


def test_it_records_what_it_was_tuned_on(tmp_path):
    model = smoothlab.train(Corpus.read("town"), "add-k", 2, heldout="10%")
    assert reopened(model, tmp_path).settings.tuned_on == model.settings.tuned_on
    assert model.settings.tuned_on.name == "10%"


def test_version_1_has_its_text_as_documents():
    corpus = smoothlab.load(KEPT / "kneser-ney-1.smoothlab").corpus
    assert corpus.documents[0].lines == DRINKS
    assert corpus.documents.locate(5)[1:] == (2, "tea milk", 4, 8)


def test_a_word_list_is_not_needed_again(tmp_path):
    (words := tmp_path / "words.txt").write_text("tea\njuice\n")
    smoothlab.train(DRINKS, unk=f"list:{words}").save(tmp_path / "m.smoothlab", with_text=True)
    words.unlink()
    model = smoothlab.load(tmp_path / "m.smoothlab", order=4, markers="end")
    assert model.vocabulary.words[-2:] == ["juice", "tea"]
    longer = smoothlab.Model(model.corpus.plus("more tea"), model.settings)
    assert longer.vocabulary.words == model.vocabulary.words


@pytest.mark.parametrize("name", ["m.counts", "m.arpa.gz"])
@pytest.mark.parametrize("order", [1, 2, 3])
def test_tables_save_too(name, order, tmp_path):
    smoothlab.load("town").save(tmp_path / name)
    model = smoothlab.load(tmp_path / name, order=order)
    assert scores(reopened(model, tmp_path)) == pytest.approx(scores(model))


def test_so_does_a_mixture(tmp_path):
    model = smoothlab.mix([smoothlab.load("town"), smoothlab.train(DRINKS, order=2)]).model
    assert scores(reopened(model, tmp_path)) == pytest.approx(scores(model))


def test_a_partial_table_keeps_its_stated_totals(tmp_path):
    (tmp_path / "part.counts").write_text("we\t5000000000\nran\t7\nwe ran\t3\n")
    again = reopened(smoothlab.load(tmp_path / "part.counts", method="mle"), tmp_path)
    assert probabilities(again, "we ran")[1] == pytest.approx(3 / 5e9)
    with pytest.raises(SettingError, match="only up to order 2"):
        smoothlab.load(tmp_path / "model.smoothlab", order=3)


def test_odd_words_come_back(tmp_path):
    words = ["a\x85b", "\u2028", "\x00", "\ud800", "\ufeffx", "😀"]
    model = smoothlab.train(Corpus([" ".join(words)], tokens="whitespace"))
    assert reopened(model, tmp_path, with_text=True).corpus.text.sentence(0) == words


def test_scoring_maps_the_file_and_checks_only_what_it_uses(tmp_path):
    model = reopened(smoothlab.load("town"), tmp_path)
    arrays = model.counts.arrays
    assert not {"suffix", "log_probability"} & arrays._checked
    model.perplexity(PROBES)
    assert {"first_child", "suffix", "log_probability", "log_backoff"} <= arrays._checked
    assert not {"tokens", "continuation"} & arrays._checked
    assert not arrays["suffix"].flags.owndata
    assert not arrays["suffix"].flags.writeable


def test_compressed_or_piped(tmp_path):
    data = (KEPT / "arpa-1.smoothlab").read_bytes()
    (tmp_path / "any.gz").write_bytes(gzip.compress(data))
    assert smoothlab.load(tmp_path / "any.gz").score("tea").log10_probability == -1.125
    code = "import smoothlab; print(smoothlab.load('-').score('tea').log10_probability)"
    assert subprocess.check_output([sys.executable, "-c", code], input=data).strip() == b"-1.125"


def test_safetensors_reads_it_and_the_checksums_are_as_documented(tmp_path):
    safetensors = pytest.importorskip("safetensors")
    numbers = np.arange(400_000, dtype=np.int32)
    with (tmp_path / "f").open("wb") as file:
        write_container(file, {}, {"odd": np.ones(3, np.uint8), "numbers": numbers})
    with safetensors.safe_open(tmp_path / "f", "np") as file:
        assert (file.get_tensor("numbers") == numbers).all()
        metadata = file.metadata()
    data = numbers.tobytes()
    blocks = xxhash.xxh3_64_digest(data[: 1 << 20]) + xxhash.xxh3_64_digest(data[1 << 20 :])
    assert json.loads(metadata["checksums"])["numbers"] == xxhash.xxh3_64_hexdigest(blocks)
    whole = (tmp_path / "f").read_bytes()
    end = 8 + int.from_bytes(whole[:8], "little")
    assert whole[58:74].decode() == xxhash.xxh3_64_hexdigest(whole[74:end])


def use_fully(path):
    model = smoothlab.load(path)
    model.score_many(PROBES)
    model.explain(PROBES[-1])
    model.next_words("tea")
    return list(model.counts.arrays.values())


def test_any_cut_or_changed_byte_is_refused(tmp_path):
    data, path = (KEPT / "kneser-ney-1.smoothlab").read_bytes(), tmp_path / "m.smoothlab"
    choose = random.Random(1)
    damaged = [data[:at] for at in range(0, len(data), 7)] + [data[:-1], data + b"\n"]
    for at in range(len(data)):
        damaged.append(data[:at] + bytes([data[at] ^ 1 << choose.randrange(8)]) + data[at + 1 :])
    for contents in damaged:
        path.unlink(missing_ok=True)
        path.write_bytes(contents)
        with pytest.raises(InputError, match="damaged"):
            use_fully(path)


def rewritten(folder, change):
    """A file that is wrong, but has the right checksums."""
    original = Container("m", (KEPT / "kneser-ney-1.smoothlab").read_bytes())
    arrays = {name: array.copy() for name, array in original.items()}
    change(original.description, arrays)
    with (folder / "m.smoothlab").open("wb") as file, pytest.MonkeyPatch.context() as patch:
        patch.setattr(saved_container, "VERSION", 1)
        write_container(file, original.description, arrays)
    return folder / "m.smoothlab"


@pytest.mark.parametrize("name", ["first_child", "suffix", "tokens"])
@pytest.mark.parametrize("value", [-1, 16, 2**31 - 1])
def test_no_index_can_lead_out_of_bounds(name, value, tmp_path):
    length = len(Container("m", (KEPT / "kneser-ney-1.smoothlab").read_bytes())[name])
    for at in range(length):
        path = rewritten(tmp_path, lambda _, arrays, at=at: arrays[name].put(at, value))
        with pytest.raises(InputError, match=f"array '{name}'"):
            use_fully(path)


def test_disorder_between_two_blocks_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(saved_container, "_BLOCK_BYTES", 16)
    model = smoothlab.train(DRINKS, order=2)
    model.prepare().score_many(DRINKS * 50)
    children = model.counts.arrays["first_child"]
    children[3] = children[4] + 1
    with pytest.raises(InputError, match="first_child"):
        reopened(model, tmp_path).score("tea")


@pytest.mark.parametrize(
    "name", ["first_child", "suffix", "count", "log_probability", "log_backoff", "vocabulary"]
)
@pytest.mark.parametrize(
    "spoil", [lambda a: a[:-1], lambda a: a[:0], lambda a: np.zeros_like(a, "u8")]
)
def test_an_array_of_the_wrong_size_or_type_is_refused_on_opening(name, spoil, tmp_path):
    path = rewritten(tmp_path, lambda _, arrays: arrays.update({name: spoil(arrays[name])}))
    with pytest.raises(InputError, match="damaged"):
        smoothlab.load(path)


def test_a_wrong_description_gives_only_clear_errors(tmp_path):
    values = [None, -1, 3, 1e99, "x", [], [1, 2], [1, 2, 8, 99], [1, 2, 8.0, 15], {}, {"x": 1}]
    refused = 0
    for key in ("starts", "settings", "tokens", "order", "method", "parameters", "unk", "prune"):
        for value in values:

            def change(about, _, key=key, value=value):
                (about if key in about else about["settings"])[key] = value

            try:
                use_fully(rewritten(tmp_path, change))
            except InputError:
                refused += 1
    assert refused >= 80


def test_a_later_version_asks_for_an_upgrade(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(saved_container, "VERSION", 3)
        smoothlab.load("coding").save(tmp_path / "m.smoothlab")
    with pytest.raises(InputError, match=r"version 3 .* Upgrade"):
        smoothlab.load(tmp_path / "m.smoothlab")


def arrays_of(path):
    arrays = smoothlab.load(path).trie.arrays
    return {name: (arrays[name].dtype, arrays[name].tobytes()) for name in arrays}


@pytest.mark.parametrize(
    ("source", "settings", "with_text"),
    [
        ("town", {"order": 5}, False),
        ("town", {"order": 1}, True),
        ("coding", {"order": 7}, False),
        ("town", {"markers": "none", "unk": "min-count:2", "method": "skip-gram"}, True),
        ("town", {"prune": "0,0,1"}, False),
        ("town", {"prune": "0,1", "method": "stupid-backoff"}, False),
        ("m.arpa", {}, False),
        ("part.counts", {}, False),
    ],
)
def test_a_compact_file_loses_nothing(source, settings, with_text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(packing, "_FRAME_ITEMS", 1000)
    monkeypatch.setattr(packing, "BLOCK", 300)
    smoothlab.load("town").save("m.arpa", target_size=2000)
    Path("part.counts").write_text("we\t5000000000\nran\t7\nwe ran\t3\n")
    model = smoothlab.load(source, **settings)
    model.save("plain.smoothlab", with_text=with_text)
    model.save("small.smoothlab", with_text=with_text, compact=True)
    plain, small = arrays_of("plain.smoothlab"), arrays_of("small.smoothlab")
    assert small.items() <= plain.items()
    derived = {"log_probability", "log_backoff"} if "count" in plain else set()
    assert plain.keys() - small.keys() <= derived
    assert scores(smoothlab.load("small.smoothlab")) == pytest.approx(scores(model), rel=1e-12)


def test_a_book_packs_into_a_byte_and_a_half_for_each_ngram(outside, tmp_path):
    model = smoothlab.load(outside / "books" / "sherlock.txt", order=5)
    model.save(path := tmp_path / "m.smoothlab", compact=True)
    assert path.stat().st_size < 1.5 * model.trie.starts[-1]


def test_a_compact_file_that_was_packed_wrongly_is_refused_unless_it_unpacks_the_same(tmp_path):
    smoothlab.load("town").save(path := tmp_path / "m.smoothlab", compact=True)
    original, choose = Container("m", path.read_bytes()), random.Random(1)
    sound, refusals = smoothlab.load("town").trie.arrays, []
    for _ in range(60):
        arrays = {name: array.copy() for name, array in original.items()}
        spoilt = arrays[choose.choice(["suffix", "first_child"])]
        spoilt[choose.randrange(10, len(spoilt))] ^= 0x55
        with (path := tmp_path / f"{choose.random()}.smoothlab").open("wb") as file:
            write_container(file, original.description, arrays)
        try:
            opened = smoothlab.load(path).trie.arrays
            assert all(np.array_equal(opened[name], sound[name]) for name in sound)
        except InputError as error:
            refusals.append(str(error))
    # A frame has a few bits that nothing reads.
    assert len(refusals) > 55
    assert all("damaged" in refusal for refusal in refusals)


@pytest.mark.parametrize("compact", [False, True])
def test_entropy_pruning_writes_saved_models_too(compact, tmp_path):
    town = smoothlab.load("town")
    town.save(tmp_path / "m.arpa", target_size=2000)
    town.save(tmp_path / "m.smoothlab", target_size=2000, compact=compact)
    saved = smoothlab.load(tmp_path / "m.smoothlab")
    assert saved.trie.starts[-1] == 2000 + 2  # Two nodes are no n-grams.
    assert scores(saved) == pytest.approx(scores(smoothlab.load(tmp_path / "m.arpa")), abs=1e-6)


@pytest.mark.parametrize("piece", [1, 70_001, 1 << 18, 600_000])
def test_an_array_in_pieces_gives_the_same_file(piece):
    """The checksum's blocks are 1 << 18 of these items, and pieces may lie across them."""
    numbers = np.arange(10 if piece == 1 else 1 << 19, dtype=np.int32)
    pieces = (numbers[at : at + piece] for at in range(0, len(numbers), piece))
    files = io.BytesIO(), io.BytesIO()
    for file, array in zip(
        files, (numbers, Streamed(numbers.dtype, len(numbers), pieces)), strict=True
    ):
        write_container(file, {}, {"numbers": array, "odd": np.ones(3, np.uint8)})
    assert files[0].getvalue() == files[1].getvalue()
    assert np.array_equal(Container("file", files[1].getvalue())["numbers"], numbers)
