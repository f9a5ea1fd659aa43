"""The words that are typical of one corpus, against another."""

from dataclasses import dataclass

import numpy as np

from smoothlab.corpus import Corpus
from smoothlab.errors import InputError, SettingError
from smoothlab.exploration.association import keyness
from smoothlab.exploration.word_list import WordList
from smoothlab.search.spellings import left_out
from smoothlab.support.arrays import Ints
from smoothlab.text.stream import translation
from smoothlab.text.vocabulary import UNKNOWN, Vocabulary


@dataclass(frozen=True)
class Keyword:
    word: str
    count: int
    reference_count: int
    log_likelihood: float
    log_ratio: float


def keywords(
    corpus: Corpus,
    reference: Corpus,
    sort: str = "log_likelihood",
    min_count: int = 1,
    punctuation: bool = True,
) -> WordList[Keyword]:
    """The words of both, from the most typical of `corpus` to the most typical of `reference`.

    Only those are listed that one of the two has `min_count` times.
    """
    vocabulary, own = _word_counts(corpus, punctuation)
    others, theirs = _word_counts(_cut_alike(reference, corpus), punctuation)
    both = Vocabulary.union([vocabulary, others])
    counts = np.zeros((2, len(both)), np.int64)
    counts[0, translation(vocabulary, both)], counts[1, translation(others, both)] = own, theirs
    ids = np.flatnonzero(counts.max(axis=0) >= max(1, min_count))
    (size, reference_size), (count, reference_count) = counts.sum(axis=1), counts[:, ids]
    found = keyness(count, size, reference_count, reference_size)
    figures = {"count": count, "reference_count": reference_count, **found._asdict()}
    is_typical = count / size > reference_count / reference_size
    return WordList(Keyword, both.words, ids, figures, is_typical, sort)


def _cut_alike(reference: Corpus, corpus: Corpus) -> Corpus:
    wanted = corpus.tokeniser
    if reference.tokeniser.token_options == wanted.token_options:
        return reference
    if reference.written is None:
        raise SettingError(
            f"{corpus.name} has {' '.join(wanted.token_options)}, and {reference.name} has "
            f"{' '.join(reference.tokeniser.token_options)}, so their words can't be compared. "
            "Give both the same options."
        )
    return reference.retokenised(wanted)


def _word_counts(corpus: Corpus, punctuation: bool) -> tuple[Vocabulary, Ints]:
    """A table of counts serves as well as a text."""
    if corpus.tallied:
        counts = corpus.counts(1, corpus.tallied.counts.markers)
        vocabulary, found = counts.vocabulary, counts.count[: len(counts.vocabulary)]
    elif corpus.text:
        vocabulary, found = corpus.text.vocabulary, corpus.text.frequencies
    else:
        raise SettingError(f"{corpus.name} has no counts of words. Give its text, or its counts.")
    found = np.where(left_out(vocabulary, punctuation), 0, found)
    found[:UNKNOWN] = 0
    if not found.any():
        raise InputError(f"{corpus.name} has no words to compare. Choose another corpus.")
    return vocabulary, found
