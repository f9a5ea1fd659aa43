"""The views of a corpus, against counting by brute force."""

import math
from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest

import smoothlab
from reference import DEFAULTS, Reference
from smoothlab import exploration
from smoothlab.comparison import compare, ranked

seeded = pytest.mark.parametrize("seed", range(8))


def drawn(seed, most=25):
    random = Random(seed)
    lengths = [random.randint(1, 7) for _ in range(random.randint(2, most))]
    return [random.choices("abcdefg", [20, 9, 5, 3, 2, 1, 1], k=length) for length in lengths]


def trained(seed, method="witten-bell"):
    settings = {"markers": ("both", "start", "end", "none")[seed % 4]}
    settings["unk"] = "top:3" if seed % 3 == 2 else "open"
    sentences = drawn(seed)
    model = smoothlab.train(sentences, method, 3, **settings)
    return sentences, model, Reference(sentences, method, 3, **settings)


def ngrams(reference, order):
    table = reference.raw(order - 1)
    return {(*history, word): n for history in table for word, n in table[history].items()}


def holds(words, phrase):
    return any(words[at : at + len(phrase)] == phrase for at in range(len(words)))


@seeded
def test_the_overview(seed):
    sentences, model, reference = trained(seed)
    words = Counter(word for sentence in sentences for word in sentence)
    found = exploration.overview(model)
    assert (found.sentences, found.words) == (len(sentences), words.total())
    assert found.types == len(words)
    tallies = {order: list(ngrams(reference, order).values()) for order in (1, 2, 3)}
    assert found.orders == [(order, len(c), c.count(1)) for order, c in tallies.items()]
    assert set(found.hidden) == words.keys() - set(reference.outcomes)
    assert [words[word] for word in found.hidden] == sorted(map(words.get, found.hidden))[::-1]


@seeded
def test_the_commonest_ngrams(seed):
    _, model, reference = trained(seed)
    for order in (1, 2, 3):
        expected = ngrams(reference, order)
        found = exploration.commonest(model, order, top=None)
        assert {ngram.words: ngram.count for ngram in found} == expected
        assert [ngram.count for ngram in found] == sorted(expected.values(), reverse=True)
        assert exploration.commonest(model, order, top=3) == found[:3]
        for ngram in found:
            *history, word = ngram.words
            total = reference.successors(tuple(history)).total()
            assert ngram.unsmoothed == pytest.approx(ngram.count / total)
            assert ngram.smoothed == pytest.approx(float(reference.probability(word, history)))


@seeded
def test_ngrams_that_hold_a_phrase(seed):
    _, model, reference = trained(seed)
    phrases = ["a", "c", "a b", "b a a", "<s>", "<s> a", "a </s>", "</s>", "zzz", "a zzz", "<unk>"]
    for order, phrase in product((1, 2, 3), phrases):
        found = exploration.commonest(model, order, None, phrase)
        expected = {words for words in ngrams(reference, order) if holds(words, (*phrase.split(),))}
        assert {ngram.words for ngram in found} == expected, (order, phrase)


def test_an_order_that_the_model_lacks_is_refused():
    with pytest.raises(smoothlab.SettingError, match="orders 1 to 3"):
        exploration.commonest(trained(0)[1], 4)


@seeded
@pytest.mark.parametrize("method", ["laplace", "kneser-ney", "good-turing"])
def test_the_grid(seed, method):
    _, model, reference = trained(seed, method)
    grid = exploration.grid(model, "a b a zzz a")
    tokens = [
        word if word in reference.outcomes else "<unk>" for word in ("a", "b", "a", "zzz", "a")
    ]
    assert grid.words == list(dict.fromkeys(tokens + reference.closing))
    marked = (*reference.opening, *tokens, *reference.closing)
    histories = (marked[max(0, at - 2) : at] for at in range(len(reference.opening), len(marked)))
    assert grid.histories == list(dict.fromkeys(histories))
    for (i, history), (j, word) in product(enumerate(grid.histories), enumerate(grid.words)):
        seen, probability = reference.successors(history), reference.probability(word, history)
        assert grid.counts[i, j] == seen[word]
        assert grid.probabilities[i, j] == pytest.approx(float(probability))
        assert grid.reconstituted[i, j] == pytest.approx(float(probability * seen.total()))


@seeded
def test_rank_against_frequency(seed):
    sentences = drawn(seed)
    counts = sorted(Counter(word for s in sentences for word in s).values(), reverse=True)
    last_ranks = {count: rank for rank, count in enumerate(counts, start=1)}
    ranks, frequencies = exploration.rank_frequencies(smoothlab.train(sentences))
    assert list(zip(frequencies.tolist(), ranks.tolist(), strict=True)) == list(last_ranks.items())


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "V = 9: 7 word types + </s> + <unk>"),
        ({"unk": "none", "markers": "start"}, "V = 7: 7 word types"),
        ({"vocabulary_size": 1446}, "V = 1,446, as given; 7 word types + </s> + <unk> make 9"),
    ],
)
def test_what_v_contains(settings, expected):
    assert smoothlab.load("coding", **settings).vocabulary_contents == expected


@pytest.mark.parametrize("seed", range(3))
def test_the_comparison(seed):
    sentences, test = drawn(seed), [*drawn(seed + 100, most=5), ["a", "zzz"]]
    rows = list(compare(smoothlab.train(sentences), test))
    assert [row.method for row in rows] == list(smoothlab.all_methods())
    for row in (row for row in rows if row.method in DEFAULTS):
        if row.method == "stupid-backoff":
            assert row.result is None
            assert "no perplexity" in row.notes[0]
            continue
        reference = Reference(sentences, row.method, 3)
        factors = np.array([float(p) for words in test for p in reference.sentence(words)])
        known = np.array([w in reference.outcomes for words in test for w in [*words, "</s>"]])
        assert (row.result.tokens, row.result.unknown) == (len(known), (~known).sum())
        for found, part in (
            (row.result.perplexity, factors),
            (row.result.perplexity_known, factors[known]),
        ):
            expected = math.exp(-np.log(part).mean()) if part.all() else math.inf
            assert found == pytest.approx(expected), row.method
    *measured, last = ranked(rows)
    figures = [row.result.perplexity_known for row in measured]
    assert (figures, last.method) == (sorted(figures), "stupid-backoff")


def test_a_comparison_prunes_only_the_methods_that_can():
    sentences, test = drawn(1), drawn(2)
    rows = {r.method: r.result for r in compare(smoothlab.train(sentences, prune="0,1"), test)}
    for method, prune in ("katz", "0,1"), ("laplace", ()):
        alone = smoothlab.train(sentences, method, prune=prune).perplexity(test)
        assert rows[method].perplexity == pytest.approx(alone.perplexity)


def test_a_negative_number_of_ngrams_is_refused():
    with pytest.raises(smoothlab.SettingError, match="at least 0"):
        exploration.commonest(trained(0)[1], 1, top=-1)


def test_comparing_takes_one_name_and_refuses_a_mistyped_one():
    model, test = smoothlab.load("coding"), ["i like coding"]
    rows = compare(model, test, only="modified-kneser-ney")
    assert [row.method for row in rows] == ["modified-kneser-ney"]
    for given in {"only": ["laplas"]}, {"parameters": {"addk": {"k": 2}}}:
        with pytest.raises(smoothlab.SettingError, match="method"):
            list(compare(model, test, **given))
