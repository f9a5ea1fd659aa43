"""The same text as someone else might have prepared it."""

import unicodedata
from collections.abc import Callable

import numpy as np

from smoothlab.text.stream import Text, blank_lines
from smoothlab.text.vocabulary import ABSENT, END, FIRST_WORD, Vocabulary

# Markers that are counted like any other word.
WORD_START, WORD_END = "⟨s⟩", "⟨/s⟩"


def is_punctuation(token: str) -> bool:
    return all(unicodedata.category(sign).startswith("P") for sign in token)


def respelled(text: Text, spell: Callable[[str], str]) -> Text:
    """Each word as `spell` gives it, or dropped if that gives nothing."""
    words = list(map(spell, text.vocabulary.words[FIRST_WORD:]))
    vocabulary = Vocabulary(sorted(set(words) - {""}))
    ids = [*range(FIRST_WORD), *(vocabulary.ids.get(word, ABSENT) for word in words)]
    tokens = np.array(ids, np.int32).take(text.tokens)
    tokens = tokens[tokens != ABSENT]
    return Text(vocabulary, {"tokens": np.insert(tokens[~blank_lines(tokens)], 0, END)})


def run_together(text: Text) -> Text:
    """All of the sentences as one."""
    words = text.tokens[text.tokens != END]
    return Text(text.vocabulary, {"tokens": np.insert(words, [0, len(words)], END)})


def padded(text: Text, starts: int, ends: int) -> Text:
    """With this many WORD_START and WORD_END around each sentence."""
    markers = [WORD_START] * bool(starts) + [WORD_END] * bool(ends)
    vocabulary = Vocabulary(sorted({*text.vocabulary.words[FIRST_WORD:], *markers}))
    places = [np.repeat(text.boundaries[:-1] + 1, starts), np.repeat(text.boundaries[1:], ends)]
    ids = [vocabulary.ids.get(marker, ABSENT) for marker in (WORD_START, WORD_END)]
    added = np.repeat(ids, [len(each) for each in places])
    tokens = np.insert(text.within(vocabulary).tokens, np.concatenate(places), added)
    return Text(vocabulary, {"tokens": tokens})
