from fractions import Fraction

import numpy as np
import pytest

import smoothlab
from arpa_reference import Arpa, sentences, with_parts
from smoothlab.counts import building, hashing
from smoothlab.counts.backoff_table import compacted
from smoothlab.counts.trie import Trie, search_rows
from smoothlab.counts.walking import RowBlock, Speller, node_blocks
from smoothlab.support import kernels
from smoothlab.support.sorting import sorting
from smoothlab.text.vocabulary import FIRST_WORD, START, Vocabulary


@pytest.mark.parametrize("hashed", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_any_ngrams_in_any_order_make_a_closed_sorted_trie(seed, hashed, monkeypatch):
    monkeypatch.setattr(building, "BLOCK", 16)
    if hashed:
        monkeypatch.setattr(hashing, "_WORTH_HASHING", 20)
    random = np.random.default_rng(seed)
    vocabulary = Vocabulary("abcdefghijkl"[: 1 + seed])
    sizes = random.choice([0, 3, 200], 4)
    given = [
        random.integers(FIRST_WORD, len(vocabulary), (size, order), np.int32)
        for order, size in enumerate(sizes, start=2)
    ]
    built = building.build(len(vocabulary), (np.array_split(rows, 3) for rows in given))
    trie = Trie(vocabulary, "both", built.starts, built.arrays)
    expected = with_parts(tuple(row) for rows in given for row in rows.tolist())
    speller = Speller(trie, 5)
    for order, (rows, nodes) in enumerate(zip(given, built.nodes, strict=True), start=2):
        found = [
            r for part in node_blocks(trie, order, 7) for r in speller.words(part, order).tolist()
        ]
        assert list(map(tuple, found)) == sorted(g for g in expected if len(g) == order)
        assert trie.spell(nodes, order).tolist() == rows.tolist()
        assert [trie.node(row) for row in rows[:5].tolist()] == nodes[:5].tolist()


def test_unigrams_alone():
    built = building.build(8, [])
    assert built.starts == [1, START, 8]
    assert built.arrays["first_child"].tolist() == [3, 3, 8]


def test_sorting_keys_too_wide_to_carry_their_places():
    assert sorting(np.array([2**62, 5, 2**61]))[0].tolist() == [1, 2, 0]


@pytest.mark.parametrize("searches", [0, 5, 5000])
@pytest.mark.parametrize("worth_compiling", [0, np.inf])
def test_searching_rows_finds_what_a_dictionary_does(searches, worth_compiling, monkeypatch):
    monkeypatch.setattr(kernels, "WORTH_COMPILING", worth_compiling)
    monkeypatch.setattr(kernels, "_loaded", {})
    random = np.random.default_rng(searches)
    table = [[], *(sorted({*random.integers(1, 90, size).tolist()}) for size in range(80)), []]
    pairs = [(row, key) for row, keys in enumerate(table) for key in keys]
    places = {pair: place for place, pair in enumerate(pairs, start=1)}
    first_child = np.cumsum([1, *map(len, table)], dtype=np.int32)
    keys = np.array([0, *(key for _, key in pairs)], np.int32)
    rows, wanted = random.integers(0, len(table), searches), random.integers(0, 92, searches)
    expected = [places.get(pair, 0) for pair in zip(rows.tolist(), wanted.tolist(), strict=True)]
    assert search_rows(first_child, keys, rows, wanted).tolist() == expected


@pytest.mark.parametrize(("order", "prune"), [(1, "0"), (3, "0"), (4, "0,1,2"), (3, "0,99")])
def test_a_compacted_table_has_the_files_ngrams_and_the_same_scores(order, prune, tmp_path):
    model = smoothlab.train(sentences(0), order=order, prune=prune)
    model.save(path := tmp_path / "model.arpa")
    small, old = compacted(model.table)
    spelled = set()
    for length in range(1, order + 1):
        nodes = np.arange(*small.trie.starts[length : length + 2])
        rows = small.trie.spell(nodes, length).tolist()
        assert rows == model.table.trie.spell(old[nodes], length).tolist()
        spelled |= {tuple(model.vocabulary.words[word] for word in row) for row in rows}
    assert spelled == Arpa(path).logs.keys()
    words = " </s> ".join(sentences(0) + sentences(1)).split()
    tokens = np.array([model.vocabulary.ids[word] for word in words], np.int32)
    assert np.array_equal(small.score(tokens), model.table.score(tokens))


def test_sums_over_neighbouring_and_scattered_rows():
    first_child = np.array([0, 2, 2, 5, 6])
    values = np.array([Fraction(1, n) for n in range(1, 7)])
    rows = RowBlock(first_child, np.array([2, 1, 0]))
    assert rows.sum(values[rows.nodes]).tolist() == [Fraction(47, 60), 0, Fraction(3, 2)]
    rows = RowBlock(first_child, slice(1, 4))
    assert rows.spread(rows.sum(np.arange(6)[rows.nodes])).tolist() == [9, 9, 9, 5]
