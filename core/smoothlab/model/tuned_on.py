"""Keeping training, held-out and test text apart."""

import zlib
from typing import NamedTuple

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.support.arrays import Array, Ints
from smoothlab.text.vocabulary import END, Vocabulary

_SAMPLE = 256
_BY_CHANCE = 0.2  # Unrelated texts have some short sentences in common, but fewer than this.
_SURE = 20  # New text lacks all of this many expected new n-grams once in 500 million times.


class TunedOn(NamedTuple):
    name: str  # As the user gave it: "10%" or "dev.txt".
    parameters: tuple[str, ...]  # Those that still have their fitted values.
    fingerprint: tuple[int, ...] = ()  # Of held-out text. A share of the corpus has none.

    def overlaps(self, test: float | Ints, vocabulary: Vocabulary) -> bool:
        """Whether a test on a share of the corpus, or on sentences as ids, would be flattered."""
        if isinstance(test, float) or not self.fingerprint:
            return isinstance(test, float) and not self.fingerprint
        hashes = _hashes(test, vocabulary)
        if len(self.fingerprint) == _SAMPLE:  # Take the same sample of the test text.
            hashes = hashes[hashes <= self.fingerprint[-1]]
        shared = len(np.intersect1d(hashes, self.fingerprint))
        return shared > _BY_CHANCE * min(len(hashes), len(self.fingerprint))


def fingerprint(stream: Ints, vocabulary: Vocabulary) -> tuple[int, ...]:
    """A sample of the sentences that doesn't depend on their order: the least of their hashes."""
    return tuple(_hashes(stream, vocabulary)[:_SAMPLE].tolist())


def repeated_share(counts: Counts, stream: Ints) -> float:
    """The share of the held-out tokens that lie in sentences of the training text.

    Counts alone can only tell when all do: new text has about as large a share of unseen n-grams
    as the training text has of singletons.
    """
    if counts.source is not None:
        prints, lengths = _prints(stream, stream)
        trained = counts.text.tokens[1:]
        return float(lengths[np.isin(prints, _prints(trained, trained)[0])].sum() / lengths.sum())
    found, longest = counts.find(stream, counts.order)[-1], counts.frequencies(counts.order)
    place = np.arange(len(stream))
    in_sentence = place - np.maximum.accumulate(np.where(np.roll(stream, 1) == END, place, 0))
    found = found[(in_sentence >= counts.order - 1) & (stream != END)]
    expected = len(found) * longest.at(1) / max(longest.tokens, 1)
    unseen = np.count_nonzero(counts.count.take(found) == 0)
    return float(expected >= _SURE and unseen <= expected // 100)


def _hashes(stream: Ints, vocabulary: Vocabulary) -> Ints:
    """By spelling, since ids change when the corpus does."""
    ids, spread = np.unique(stream, return_inverse=True)
    spelled = (vocabulary.words[word].encode(errors="surrogatepass") for word in ids.tolist())
    words = np.array(list(map(zlib.crc32, spelled)), np.uint32).take(spread)
    return np.unique(_prints(stream, words)[0] >> np.uint64(24)).astype(np.int64)


def _prints(stream: Ints, words: Array) -> tuple[Array, Ints]:
    """For each sentence, a hash of up to sixteen of the `words` in its places; and its length."""
    ends = np.flatnonzero(stream == END)
    lengths = np.diff(ends, prepend=-1)
    prints = lengths.astype(np.uint64)
    for sixteenth in range(16):
        taken = words.take(ends - lengths + 1 + lengths * sixteenth // 16)
        prints = (prints + taken.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    return prints, lengths
