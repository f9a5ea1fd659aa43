"""Looking through a corpus and its counts."""

from smoothlab.exploration.collocation import Collocate, collocates
from smoothlab.exploration.curves import perplexity_by_order, perplexity_by_size
from smoothlab.exploration.dispersion import Dispersion
from smoothlab.exploration.indexing import index
from smoothlab.exploration.keyness import Keyword, keywords
from smoothlab.exploration.ngram_list import NGRAM_SORTS, Ngram, NgramList, commonest
from smoothlab.exploration.ngrams import (
    Grid,
    Overview,
    grid,
    overview,
    phrase_ids,
    rank_frequencies,
)
from smoothlab.exploration.textbook import adjusted_counts, shares, whole_table
from smoothlab.exploration.word_classes import WordClass, classes
from smoothlab.exploration.word_list import WordList
from smoothlab.search.hits import CONTEXT, HIT_SORTS, WINDOW, Form
from smoothlab.search.near_words import near_words
from smoothlab.search.pattern import escaped, is_literal, pattern_of
from smoothlab.text.tokeniser import SPACE

__all__ = [
    "CONTEXT",
    "HIT_SORTS",
    "NGRAM_SORTS",
    "SPACE",
    "WINDOW",
    "Collocate",
    "Dispersion",
    "Form",
    "Grid",
    "Keyword",
    "Ngram",
    "NgramList",
    "Overview",
    "WordClass",
    "WordList",
    "adjusted_counts",
    "classes",
    "collocates",
    "commonest",
    "escaped",
    "grid",
    "index",
    "is_literal",
    "keywords",
    "near_words",
    "overview",
    "pattern_of",
    "perplexity_by_order",
    "perplexity_by_size",
    "phrase_ids",
    "rank_frequencies",
    "shares",
    "whole_table",
]
