"""Looking through a corpus and its counts."""

from smoothlab.exploration.ngrams import (
    Grid,
    Ngram,
    Overview,
    commonest,
    grid,
    overview,
    phrase_ids,
    rank_frequencies,
    vocabulary_contents,
)
from smoothlab.exploration.word_classes import WordClass, classes

__all__ = [
    "Grid",
    "Ngram",
    "Overview",
    "WordClass",
    "classes",
    "commonest",
    "grid",
    "overview",
    "phrase_ids",
    "rank_frequencies",
    "vocabulary_contents",
]
