"""Questions about the spelling of every word of a vocabulary at once."""

from functools import cached_property

import numpy as np

from smoothlab.support.arrays import Flags, Ints, offsets
from smoothlab.support.caching import remembered
from smoothlab.text.vocabulary import FIRST_WORD, Vocabulary

# The wildcards, while a pattern is cut into tokens. They are letters (of a disused shorthand), so
# that a tokeniser keeps them inside their word, and so that * and ? are free to mean themselves.
ANY_RUN, ANY_ONE = "\U0001bc00", "\U0001bc01"


class Spellings:
    """All the words' code points, end to end."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, words = vocabulary, vocabulary.words
        self._codes = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), "<u4")
        self._bounds = offsets(np.fromiter(map(len, words), np.int64, len(words)))

    @cached_property
    def is_punctuation(self) -> Flags:
        """For each id, whether its word has no letter or digit."""
        used = np.flatnonzero(np.bincount(self._codes))
        is_alphanumeric = np.zeros(used[-1] + 1, np.bool_)
        is_alphanumeric[used] = [chr(code).isalnum() for code in used.tolist()]
        found = np.logical_or.reduceat(is_alphanumeric.take(self._codes), self._bounds[:-1])
        found[:FIRST_WORD] = True
        return np.logical_not(found)

    def matching(self, word: str) -> Ints:
        """The ids that fit a word with wildcards. It never backtracks, however many there are."""
        first, *others = pieces = word.split(ANY_RUN)
        span = self._vocabulary.starting_with(first.partition(ANY_ONE)[0])
        lengths, least = np.diff(self._bounds[span.start : span.stop + 1]), len("".join(pieces))
        ids = span.start + np.flatnonzero(lengths >= least if others else lengths == least)
        if ANY_ONE in first:
            ids = ids[self._stands_at(first, self._bounds.take(ids))]
        if not others:
            return ids
        *middle, last = others
        if last:
            ids = ids[self._stands_at(last, self._bounds.take(ids + 1) - len(last))]
        reached = self._bounds.take(ids) + len(first)
        for piece in filter(None, middle):
            if not len(ids):
                break
            reached = self._next(piece, reached) + len(piece)
            fits = reached <= self._bounds.take(ids + 1) - len(last)
            ids, reached = ids[fits], reached[fits]
        return ids

    def _stands_at(self, piece: str, places: Ints) -> Ints:
        """Which of the places, by number, have this piece."""
        kept = np.arange(len(places))
        for offset, character in enumerate(piece):
            if character != ANY_ONE:
                found = self._codes.take(places.take(kept) + offset, mode="clip")
                kept = kept[found == ord(character)]
        return kept

    def _next(self, piece: str, places: Ints) -> Ints:
        """From each place on, the first that has this piece; or the end of the last word."""
        if not (letters := piece.lstrip(ANY_ONE)):
            return places
        found = np.flatnonzero(self._codes == ord(letters[0])) - (len(piece) - len(letters))
        found = np.append(found[self._stands_at(piece, found)], len(self._codes))
        return found.take(found.searchsorted(places))


@remembered
def spellings(vocabulary: Vocabulary) -> Spellings:
    return Spellings(vocabulary)


def left_out(vocabulary: Vocabulary, punctuation: bool) -> Flags:
    """For each id, whether it is left out: none are if `punctuation` is wanted."""
    if punctuation:
        return np.zeros(len(vocabulary), np.bool_)
    return spellings(vocabulary).is_punctuation
