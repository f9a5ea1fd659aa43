"""A whole text as one array of word ids."""

from functools import cached_property

import numpy as np

from smoothlab.support.arrays import Arrays, Flags, Ints
from smoothlab.support.threads import WORKERS, in_threads
from smoothlab.text.vocabulary import END, FIRST_WORD, Vocabulary

_PIECE = 1 << 18


class Text:
    """`tokens` opens with END, and END closes each sentence: it doubles as the next one's START."""

    def __init__(self, vocabulary: Vocabulary, arrays: Arrays) -> None:
        self.vocabulary = vocabulary
        self._arrays = arrays

    @property
    def tokens(self) -> Ints:
        return self._arrays["tokens"]

    @cached_property
    def boundaries(self) -> Ints:
        """The position before each sentence, and the last one's END."""
        return np.flatnonzero(self.tokens == END)

    @cached_property
    def sentences(self) -> int:
        return int(np.count_nonzero(self.tokens == END)) - 1

    @property
    def words(self) -> int:
        return len(self.tokens) - self.sentences - 1

    @cached_property
    def positions(self) -> tuple[Ints, Ints]:
        return self.positions_by_word()

    def positions_by_word(self) -> tuple[Ints, Ints]:
        """Every position, grouped by its word and in text order; and where each word's begin."""
        size = len(self.tokens)
        keys = np.empty(size, np.int64)
        pieces = [slice(at, min(at + _PIECE, size)) for at in range(0, size, _PIECE)]

        def fill(piece: slice) -> None:
            np.left_shift(self.tokens[piece], 32, out=keys[piece], dtype=np.int64)
            keys[piece] |= np.arange(piece.start, piece.stop)

        list(in_threads(fill, pieces))
        cuts = [size // 2] if WORKERS > 1 and len(pieces) > 4 else []
        if cuts:
            keys.partition(cuts[0])
        list(in_threads(np.ndarray.sort, np.split(keys, cuts)))
        starts = keys.searchsorted(np.arange(len(self.vocabulary) + 1) << 32)
        for piece in pieces:  # The low halves move to the front, so that no second array is needed.
            keys.view(np.int32)[piece] = keys[piece].astype(np.int32)
        keys.resize(size // 2 + 1, refcheck=False)
        return keys.view(np.int32)[:size], starts

    @property
    def frequencies(self) -> Ints:
        return np.diff(self.positions[1])

    def sentence(self, number: int) -> list[str]:
        ids = self.tokens[self.boundaries[number] + 1 : self.boundaries[number + 1]]
        return [self.vocabulary.words[word] for word in ids.tolist()]

    def within(self, vocabulary: Vocabulary) -> Text:
        """The same text, with <unk> for each word that the vocabulary lacks."""
        if vocabulary is self.vocabulary:
            return self
        return Text(vocabulary, {"tokens": translation(self.vocabulary, vocabulary)[self.tokens]})

    def compacted(self) -> Text:
        """The same text, with only the words that it uses in its vocabulary."""
        used = np.flatnonzero(np.bincount(self.tokens)[FIRST_WORD:]) + FIRST_WORD
        return self.within(self.vocabulary.keeping(used))

    def followed_by(self, other: Text) -> Text:
        words = self.vocabulary.words[FIRST_WORD:]
        new = set(other.vocabulary.words[FIRST_WORD:]).difference(words)
        both = Vocabulary(sorted([*words, *new])) if new else self.vocabulary
        parts = self.within(both).tokens, other.within(both).tokens[1:]
        return Text(both, {"tokens": np.concatenate(parts)})


def translation(source: Vocabulary, target: Vocabulary) -> Ints:
    """For each id of `source`, the same word's id in `target`, or UNKNOWN."""
    ids = np.arange(len(source), dtype=np.int32)
    ids[FIRST_WORD:] = target.find_words(source.lines)
    return ids


def blank_lines(tokens: Ints) -> Flags:
    """True for each END that closes no words."""
    blank: Flags = tokens == END
    blank[1:] &= blank[:-1].copy()
    return blank
