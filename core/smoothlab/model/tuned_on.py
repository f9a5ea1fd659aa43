"""What a model's parameters were fitted to, so that no test is run on the same text unawares."""

import zlib
from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Array, Ints
from smoothlab.text.vocabulary import END, Vocabulary

_SAMPLE = 256
_BY_CHANCE = 0.2  # Unrelated texts have some short sentences in common, but fewer than this.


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


def _hashes(stream: Ints, vocabulary: Vocabulary) -> Ints:
    """By spelling, since ids change when the corpus does."""
    ids, spread = np.unique(stream, return_inverse=True)
    spelled = (vocabulary.words[word].encode(errors="surrogatepass") for word in ids.tolist())
    words = np.array(list(map(zlib.crc32, spelled)), np.uint32).take(spread)
    return np.unique(sentence_prints(stream, words)[0] >> np.uint64(24)).astype(np.int64)


def sentence_prints(stream: Ints, words: Array) -> tuple[Array, Ints]:
    """For each sentence, a hash of up to sixteen of the `words` in its places; and its length."""
    ends = np.flatnonzero(stream == END)
    lengths = np.diff(ends, prepend=-1)
    prints = lengths.astype(np.uint64)
    for sixteenth in range(16):
        taken = words.take(ends - lengths + 1 + lengths * sixteenth // 16)
        prints = (prints + taken.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    return prints, lengths
