"""The trie against plain dictionaries, and each kernel compiled against itself interpreted."""

import math
import subprocess
import sys
from collections import Counter
from random import Random

import numpy as np
import pytest

import smoothlab
from reference import Reference
from smoothlab.counts import counting, trie
from smoothlab.support import kernels, scattered
from smoothlab.support.sorting import sorting

CODING = ["I like coding", "Prakriti likes mathematics", "She likes coding"]


def zipfian(seed, sentences, types=40):
    random = Random(seed)
    words = [f"w{rank}" for rank in range(types)]
    weights = [1 / (rank + 1) for rank in range(types)]
    return [random.choices(words, weights, k=random.randint(1, 12)) for _ in range(sentences)]


def windows(sentences, order, markers):
    before, after = (
        ["<s>"] * (markers in ("both", "start")),
        ["</s>"] * (markers in ("both", "end")),
    )
    marked = [before + sentence + after for sentence in sentences]
    found = Counter(tuple(s[at : at + order]) for s in marked for at in range(len(s) - order + 1))
    del found["<s>",]
    return found


def listed(counts, order, column):
    nodes = np.arange(counts.starts[-1])[counts.span(order)]
    nodes = nodes[counts.count[nodes] > 0]
    spelled = [tuple(counts.vocabulary.words[w] for w in row) for row in counts.spell(nodes, order)]
    return dict(zip(spelled, column[nodes].tolist(), strict=True))


@pytest.mark.parametrize("markers", trie.MARKERS)
@pytest.mark.parametrize("group_positions", [7, 1 << 16])
def test_counts_equal_a_dictionary_s(monkeypatch, markers, group_positions):
    monkeypatch.setattr(counting, "_GROUP_POSITIONS", group_positions)
    sentences = zipfian(1, 200)
    counts = smoothlab.Corpus(sentences).counts(6, markers)
    for order in range(1, 7):
        assert listed(counts, order, counts.count) == windows(sentences, order, markers)


def test_counts_are_the_same_through_the_kernels_for_large_arrays(monkeypatch):
    monkeypatch.setattr(scattered, "_LARGE", 0)
    monkeypatch.setattr(scattered, "_MANY", 0)
    sentences = zipfian(1, 200)
    counts = smoothlab.Corpus(sentences).counts(4)
    assert listed(counts, 4, counts.count) == windows(sentences, 4, "both")


def test_continuation_counts_are_the_different_words_before():
    sentences = zipfian(2, 200)
    counts = smoothlab.Corpus(sentences).counts(4)
    for order in range(1, 4):
        expected = Counter(longer[1:] for longer in windows(sentences, order + 1, "both"))
        opening = {g: c for g, c in windows(sentences, order, "both").items() if g[0] == "<s>"}
        assert listed(counts, order, counts.continuation) == dict(expected) | opening


def test_order_32_counts_a_long_sentence():
    sentence = [f"w{at % 3}" for at in range(50)]
    counts = smoothlab.Corpus([sentence]).counts(32)
    assert listed(counts, 32, counts.count) == windows([sentence], 32, "both")


def test_another_method_or_a_lower_order_counts_nothing_again():
    model = smoothlab.train(zipfian(3, 50), order=4)
    assert model.vary(method="katz", order=2).counts is model.counts
    assert model.vary(order=5).counts is not model.counts


def test_compiled_kernels_equal_interpreted_ones(monkeypatch):
    model = smoothlab.train(zipfian(4, 400), "katz", order=5, prune="0,0,1")
    ids = model.reader.stream(zipfian(5, 200, types=45))
    results = []
    for threshold in (np.inf, 0):
        monkeypatch.setattr(kernels, "WORTH_COMPILING", threshold)
        monkeypatch.setattr(kernels, "_loaded", {})
        results.append([model.counts.find(ids, 5), *model.table.score(ids)])
    for interpreted, compiled in zip(*results, strict=True):
        assert np.array_equal(interpreted, compiled)


def test_a_listener_cancels_counting_and_nothing_half_built_is_kept(monkeypatch):
    monkeypatch.setattr(counting, "_GROUP_POSITIONS", 7)
    sentences = zipfian(6, 200)
    corpus = smoothlab.Corpus(sentences)

    def cancel(stage, done):
        if stage == "Counting 3-grams":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), smoothlab.reporting(cancel):
        corpus.counts(3)
    assert corpus.counted(3) is None
    counts = corpus.counts(3)
    assert listed(counts, 3, counts.count) == windows(sentences, 3, "both")


def test_a_new_process_runs_kernels_from_the_cache():
    script = """if True:
        import sys, smoothlab
        model = smoothlab.load("coding", method="witten-bell", order=2)
        result = model.perplexity(["i like coding"] * 700_000)
        print(result.perplexity, "numba" in sys.modules)"""
    for _ in ("may compile", "loads"):
        printed = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    reference = Reference([line.lower().split() for line in CODING], "witten-bell", 2)
    expected = math.prod(reference.sentence(["i", "like", "coding"])) ** -0.25
    assert float(printed[0]) == pytest.approx(expected)
    assert printed[1] == "False"


@pytest.mark.parametrize("high", [0, 1 << 63])
def test_sorting_is_a_stable_argsort_where_keys_differ_only_in_their_low_bits(high):
    keys = np.random.default_rng(7).integers(0, 50, 1000, np.uint64) + np.uint64(high)
    order, ordered = sorting(keys)
    assert np.array_equal(order, keys.argsort(kind="stable"))
    assert np.array_equal(ordered, np.sort(keys))
