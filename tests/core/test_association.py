"""Collocates, keywords, dispersion and lists of n-grams, against published and counted values."""

import math
from collections import Counter
from random import Random

import numpy as np
import pytest

import smoothlab
from smoothlab import Corpus, SettingError
from smoothlab.exploration.association import association, keyness
from smoothlab.exploration.collocation import collocates
from smoothlab.exploration.dispersion import Dispersion
from smoothlab.exploration.keyness import keywords
from smoothlab.exploration.ngram_list import NgramList

seeded = pytest.mark.parametrize("seed", range(4))


def drawn(seed, words="abcdef,"):
    random = Random(seed)
    weights = [9, 7, 5, 3, 2, 1, 5]
    return [random.choices(words, weights, k=random.randint(1, 12)) for _ in range(30)]


def g2(*cells):
    return 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen)


def test_the_published_values():
    """Log-likelihood and t are the UCS toolkit's; the others are by hand."""
    found = association(np.array([2]), 15_334, np.array([5]), 191_998, hits=15_334)
    assert np.ravel(found) == pytest.approx([3.879126, 1.131847, 2.324357, 2.095083], abs=1e-6)
    found = keyness(np.array([2]), 15_334, np.array([3]), 176_664)
    assert np.ravel(found) == pytest.approx([3.878945, 2.941240], abs=1e-6)


@seeded
@pytest.mark.parametrize(("window", "punctuation"), [(1, True), (3, True), (2, False), (99, False)])
def test_collocates(seed, window, punctuation):
    sentences = [[w for w in words if punctuation or w != ","] for words in drawn(seed)]
    frequency, near = Counter(word for words in sentences for word in words), Counter()
    for words in sentences:
        hits = [at for at, word in enumerate(words) if word == "d"]
        near.update(w for at, w in enumerate(words) if any(0 < abs(at - h) <= window for h in hits))
    hits = Corpus(drawn(seed)).find("d", punctuation)
    found, n, f1 = collocates(hits, window), frequency.total(), near.total()
    assert {row.word: row.count for row in found} == near
    for row in found:
        o, f2 = row.count, frequency[row.word]
        e = f1 * f2 / n
        cells = (o, e), (f1 - o, f1 - e), (f2 - o, f2 - e), (n - f1 - f2 + o, n - f1 - f2 + e)
        assert row.log_likelihood == pytest.approx(g2(*cells), abs=1e-9)
        assert (row.t_score, row.mi) == pytest.approx(((o - e) / o**0.5, math.log2(o / e)))
        assert row.log_dice == pytest.approx(14 + math.log2(2 * o / (frequency["d"] + f2)))
        beside = [
            words[max(0, at - window) : at] + words[at + 1 : at + 1 + window]
            for words in sentences
            for at, word in enumerate(words)
            if word == "d"
        ]
        assert len(hits.near(row.word, window)) == sum(row.word in words for words in beside)
    signed = [math.copysign(row.log_likelihood, row.mi) for row in found]
    assert signed == sorted(signed, reverse=True)
    assert [row.word for row in collocates(hits, window, "word", 3)] == sorted(
        word for word in near if near[word] >= 3
    )


def test_no_hits_have_no_collocates():
    assert collocates(Corpus(["a b"]).find("z"))[:] == []
    with pytest.raises(SettingError, match="1 or more"):
        collocates(Corpus(["a b"]).find("a"), window=0)


@seeded
@pytest.mark.parametrize("punctuation", [True, False])
def test_keywords(seed, punctuation):
    texts = drawn(seed), drawn(seed + 9, "cbaxyz,")
    own, other = (Counter(w for s in t for w in s if punctuation or w != ",") for t in texts)
    found = keywords(*map(Corpus, texts), punctuation=punctuation)
    assert {row.word: (row.count, row.reference_count) for row in found} == {
        word: (own[word], other[word]) for word in own + other
    }
    n, m, signed = own.total(), other.total(), []
    for row in found:
        a, b = row.count, row.reference_count
        expected = g2((a, n * (a + b) / (n + m)), (b, m * (a + b) / (n + m)))
        assert row.log_likelihood == pytest.approx(expected, abs=1e-9)
        assert row.log_ratio == pytest.approx(math.log2((a or 0.5) / n / ((b or 0.5) / m)))
        signed.append(math.copysign(expected, a / n - b / m))
    assert signed == sorted(signed, reverse=True)


def test_a_reference_may_be_counts_alone_and_is_cut_as_the_corpus_is(tmp_path):
    corpus, expected = Corpus.read("coding"), keywords(Corpus.read("coding"), Corpus.read("town"))
    for name in ("town.smoothlab", "town.counts"):
        smoothlab.load("town").save(tmp_path / name)
        assert keywords(corpus, Corpus.read(tmp_path / name))[:] == expected[:]
    assert keywords(corpus, Corpus.read("town", tokens="chars"))[:] == expected[:]
    with pytest.raises(SettingError, match="can't be compared"):
        keywords(Corpus.read("coding", tokens="chars"), Corpus.read(tmp_path / "town.smoothlab"))
    smoothlab.load("town", unk="min-count:2").save(tmp_path / "hidden.smoothlab")
    with pytest.raises(SettingError, match="doesn't hold the words"):
        keywords(corpus, Corpus.read(tmp_path / "hidden.smoothlab"))


def test_dispersion():
    corpus = Corpus(["x x a a a a a", "b b", "c , c x"])
    hits = corpus.find("x")
    found = Dispersion(hits.sorted("right"))
    assert (found.hits.tolist(), found.words.tolist()) == ([2, 0, 1], [7, 2, 4])
    assert found.per_thousand.tolist() == pytest.approx([2000 / 7, 0, 250])
    assert found.deviation == pytest.approx((abs(2 / 3 - 7 / 13) + 2 / 13 + 1 / 3 - 4 / 13) / 2)
    assert (found.plot(0, 4).tolist(), found.plot(2, 2).tolist()) == ([2, 0, 0, 0], [0, 1])
    assert [hit.line for hit in hits.within(2)] == [3]
    assert Dispersion(corpus.find("x", punctuation=False)).words.tolist() == [7, 2, 3]
    assert Dispersion(corpus.find("z")).deviation is None


@seeded
def test_ngrams_are_sorted_and_filtered_over_all_of_them(seed):
    sentences = drawn(seed)
    model = smoothlab.train(sentences, "mle", 3)
    marked = [("<s>", *words, "</s>") for words in sentences]
    counts = Counter(words[at : at + 3] for words in marked for at in range(len(words) - 2))
    totals = Counter(ngram[:2] for ngram in counts.elements())
    shares = sorted(count / totals[ngram[:2]] for ngram, count in counts.items())
    for sort in ("unsmoothed", "smoothed"):
        least = NgramList(model, 3, sort=sort, reverse=True)[:9]
        assert [getattr(ngram, sort) for ngram in least] == pytest.approx(shares[:9])
        assert getattr(NgramList(model, 3, sort=sort)[-1], sort) == pytest.approx(shares[0])
    assert NgramList(model, 3, reverse=True)[0].count == min(counts.values())
    bare = NgramList(model, 3, sort="words", punctuation=False)
    plain = [ngram.words for ngram in bare[:] if not {"<s>", "</s>"} & {*ngram.words}]
    assert {ngram.words for ngram in bare[:]} == {ngram for ngram in counts if "," not in ngram}
    assert plain == sorted(plain)
    assert {ngram.words for ngram in NgramList(model, 3, "a|e * b")[:]} == {
        ngram for ngram in counts if ngram[0] in "ae" and ngram[2] == "b"
    }
    assert NgramList(model, 3, "zz*", "smoothed")[:] == []
