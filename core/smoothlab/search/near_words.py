"""The known words that a mistyped one may have been meant for."""

from typing import NamedTuple

import numpy as np
lazy from rapidfuzz import distance, process

from smoothlab.support.arrays import Array, Ints, offsets
from smoothlab.support.caching import remembered
from smoothlab.text.vocabulary import FIRST_WORD, Vocabulary

_PART = 20_000  # Words.


class _Outlines(NamedTuple):
    """Every word, shortest first."""

    ids: Ints
    lengths: Ints
    letters: Array


def near_words(vocabulary: Vocabulary, word: str, limit: int = 3) -> list[str]:
    """Those one or two slips of the finger away, nearest first."""
    slips, known, own = 1 if len(word) < 5 else 2, _outlines(vocabulary), _letters([word])
    close = []
    for longer in range(-slips, slips + 1):
        bounds = np.array([0, 1], known.lengths.dtype) + len(word) + longer
        alike = slice(*known.lengths.searchsorted(bounds))
        # A slip brings in or takes out at most one letter, and one that adds takes none out.
        most_lost, most_new = slips - max(longer, 0), slips - max(-longer, 0)
        letters = known.letters[alike]
        kept = np.flatnonzero(np.bitwise_count(own & ~letters) <= most_lost)
        close.append(known.ids[alike][kept[np.bitwise_count(letters[kept] & ~own) <= most_new]])
    words = [vocabulary.words[id] for id in np.sort(np.concatenate(close)).tolist()]
    scorer = distance.OSA.distance
    found = process.extract(word, words, scorer=scorer, score_cutoff=slips, limit=limit)
    return [spelling for spelling, _, _ in found]


@remembered
def _outlines(vocabulary: Vocabulary) -> _Outlines:
    words = vocabulary.words
    lengths = np.fromiter(map(len, words), np.int32, len(words))[FIRST_WORD:]
    parts = (_letters(words[at : at + _PART]) for at in range(FIRST_WORD, len(words), _PART))
    letters = np.concatenate([np.zeros(0, np.uint64), *parts])
    order = lengths.argsort(kind="stable")
    return _Outlines(order.astype(np.int32) + FIRST_WORD, lengths.take(order), letters.take(order))


def _letters(words: list[str]) -> Array:
    """For each word, a bit for each character in it. Characters 64 apart share one."""
    text = "".join(f"{word}\n" for word in words).encode("utf-32-le", "surrogatepass")
    bits = np.uint64(1) << np.frombuffer(text, "<u4") % 64
    starts = offsets(np.fromiter(map(len, words), np.int64) + 1)[:-1]
    letters: Array = np.bitwise_or.reduceat(bits, starts)
    return letters
