"""Views of a model's counts: an overview, the textbook's grid, and Zipf's plot."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smoothlab.exploration.ngram_list import look_up_rows
from smoothlab.model.model import Model
from smoothlab.search.spellings import left_out
from smoothlab.support.arrays import Floats, Ints
from smoothlab.text.stream import translation
from smoothlab.text.vocabulary import ABSENT, FIRST_WORD, UNKNOWN


class OrderSummary(NamedTuple):
    order: int
    ngrams: int
    singletons: int | None  # None for an ARPA model.


class Overview(NamedTuple):
    sentences: int | None  # None, like `words`, where there is no text.
    words: int | None
    types: int
    orders: list[OrderSummary]
    hidden: list[str]  # The words that became <unk>, commonest first.


class Grid(NamedTuple):
    """A row for each history in a sentence, and a column for each of its tokens."""

    histories: list[tuple[str, ...]]
    words: list[str]
    counts: Ints
    probabilities: Floats
    reconstituted: Floats  # The counts that would give these probabilities unsmoothed.


def overview(model: Model) -> Overview:
    text, orders = model.corpus.text, [_summary(model, n) for n in range(1, model.order + 1)]
    if text is None:
        return Overview(None, None, model.vocabulary.types, orders, [])
    hidden: list[str] = []
    if text.vocabulary is not model.vocabulary:
        ids = np.flatnonzero(translation(text.vocabulary, model.vocabulary) == UNKNOWN)[1:]
        ids = ids[np.argsort(-text.frequencies[ids], kind="stable")]
        hidden = [text.vocabulary.words[word] for word in ids.tolist()]
    return Overview(text.sentences, text.words, text.vocabulary.types, orders, hidden)


def _summary(model: Model, order: int) -> OrderSummary:
    if not model.has_counts:
        return OrderSummary(order, int(model.table.listed(model.trie.span(order)).sum()), None)
    found = model.counts.frequencies(order)
    return OrderSummary(order, found.types, found.at(1))


def look_up(model: Model, ngrams: Sequence[Sequence[int]]) -> tuple[Floats, Ints]:
    """For n-grams of word ids: P(last word | the others), each at its own order; and its node."""
    probabilities, nodes = np.zeros(len(ngrams)), np.zeros(len(ngrams), np.int32)
    for length in set(map(len, ngrams)):
        chosen = [at for at, ngram in enumerate(ngrams) if len(ngram) == length]
        rows = np.array([ngrams[at] for at in chosen], np.int32)
        probabilities[chosen], nodes[chosen] = look_up_rows(model, rows)
    return probabilities, nodes


def phrase_ids(model: Model, phrase: str) -> list[int]:
    """Markers only where they are typed, and ABSENT for an unknown word."""
    return [model.vocabulary.ids.get(token, ABSENT) for token in model.tokeniser.split(phrase)]


def grid(model: Model, text: str, most: int = 30) -> Grid:
    """At order 2 it is the word-by-word table of the textbooks. Takes the first `most` tokens."""
    counts, contexts = model.counts, model.explain(text).contexts[:most]
    rows = {context.ids[:-1]: context for context in contexts}
    columns = {context.ids[-1]: context.word for context in contexts}
    ngrams = [(*history, word) for history in rows for word in columns]
    shape, (found, nodes) = (len(rows), len(columns)), look_up(model, ngrams)
    probabilities, seen = found.reshape(shape), counts.count.take(nodes).reshape(shape)
    totals = np.array([context.total for context in rows.values()]).reshape(-1, 1)
    histories = [context.history for context in rows.values()]
    return Grid(histories, list(columns.values()), seen, probabilities, probabilities * totals)


def rank_frequencies(model: Model, punctuation: bool = True) -> tuple[Ints, Ints]:
    """Zipf's plot: the last rank at which each word count occurs, and that count."""
    counts = model.counts.count[FIRST_WORD : len(model.vocabulary)]
    wanted = (counts > 0) & ~left_out(model.vocabulary, punctuation)[FIRST_WORD:]
    frequencies, how_many = np.unique(counts[wanted], return_counts=True)
    return np.cumsum(how_many[::-1]), frequencies[::-1]
