"""The words that keep a pattern company."""

from dataclasses import dataclass

import numpy as np

from smoothlab.exploration.association import association
from smoothlab.exploration.word_list import WordList
from smoothlab.search.hits import WINDOW, Hits
from smoothlab.text.vocabulary import END


@dataclass(frozen=True)
class Collocate:
    word: str
    count: int
    log_likelihood: float
    t_score: float
    mi: float
    log_dice: float


def collocates(
    hits: Hits, window: int = WINDOW, sort: str = "log_likelihood", min_count: int = 1
) -> WordList[Collocate]:
    """The words within `window` tokens of a hit, on either side and in its sentence.

    A token in the windows of two hits counts once, so no word is seen more often than it occurs.
    """
    text = hits.text
    is_near = np.zeros(len(text.tokens), np.bool_)
    for _, places in hits.windows(window):
        is_near[places] = True
    counts = np.bincount(text.tokens[is_near], minlength=len(text.vocabulary))
    frequencies = np.where(hits.skipped, 0, text.frequencies)
    frequencies[END] = 0
    ids = np.flatnonzero(counts >= max(1, min_count))
    nearby, total = int(counts.sum()), max(1, int(frequencies.sum()))
    found = association(counts[ids], nearby, frequencies[ids], total, len(hits))
    figures = {"count": counts[ids], **found._asdict()}
    return WordList(Collocate, text.vocabulary.words, ids, figures, found.mi > 0, sort)
