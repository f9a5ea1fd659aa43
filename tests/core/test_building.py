import numpy as np
import pytest

from arpa_reference import with_parts
from smoothlab.counts import building, hashing
from smoothlab.counts.trie import Trie
from smoothlab.counts.walking import Speller, node_blocks
from smoothlab.support.arrays import sorting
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
