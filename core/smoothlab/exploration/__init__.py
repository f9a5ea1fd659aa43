"""Looking through a corpus and its counts."""

from smoothlab.exploration.curves import perplexity_by_order, perplexity_by_size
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
from smoothlab.exploration.textbook import adjusted_counts, shares, whole_table
from smoothlab.exploration.word_classes import WordClass, classes

__all__ = [
    "Grid",
    "Ngram",
    "Overview",
    "WordClass",
    "adjusted_counts",
    "classes",
    "commonest",
    "grid",
    "overview",
    "perplexity_by_order",
    "perplexity_by_size",
    "phrase_ids",
    "rank_frequencies",
    "shares",
    "vocabulary_contents",
    "whole_table",
]
