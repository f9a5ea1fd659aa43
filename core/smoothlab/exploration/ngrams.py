"""Views of a model's counts: an overview, the commonest n-grams, and the textbook's grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smoothlab.errors import SettingError
from smoothlab.explanation import sentence
from smoothlab.methods.query import Query
from smoothlab.model.generation import best
from smoothlab.model.model import Model
from smoothlab.support.arrays import Floats, Ints
from smoothlab.text.stream import translation
from smoothlab.text.vocabulary import ABSENT, END, FIRST_WORD, START, UNKNOWN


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


@dataclass(frozen=True)
class Ngram:
    words: tuple[str, ...]
    count: int
    unsmoothed: float
    smoothed: float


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


def vocabulary_contents(model: Model) -> str:
    """What V counts, as in `V = 9: 7 word types + </s> + <unk>`."""
    return sentence.vocabulary_contents(model.method.basis)


def commonest(model: Model, order: int, top: int | None = 20, containing: str = "") -> list[Ngram]:
    """The commonest n-grams of one order, or those of them in which a phrase occurs."""
    counts = model.counts
    if not 1 <= order <= model.order:
        raise SettingError(
            f"The model has orders 1 to {model.order}, not {order}. Raise its order."
        )
    span = counts.span(order)
    found = counts.count[span]
    if phrase := phrase_ids(model, containing):
        found = found * _containing(model, order, phrase)
    places = best(found, len(found) if top is None else top)
    nodes = span.start + places[found.take(places) > 0]
    spelled = counts.spell(nodes, order).tolist()
    r = counts.count.take(nodes)
    unsmoothed = r / counts.total.take(counts.history_of(nodes))
    words = (tuple(map(model.vocabulary.words.__getitem__, ids)) for ids in spelled)
    smoothed, _ = look_up(model, spelled)
    return list(map(Ngram, words, r.tolist(), unsmoothed.tolist(), smoothed.tolist()))


def look_up(model: Model, ngrams: Sequence[Sequence[int]]) -> tuple[Floats, Ints]:
    """For n-grams of word ids: P(last word | the others), each at its own order; and its node."""
    probabilities, nodes = np.zeros(len(ngrams)), np.zeros(len(ngrams), np.int32)
    for length in set(map(len, ngrams)):
        chosen = [at for at, ngram in enumerate(ngrams) if len(ngram) == length]
        stream = np.array([ngrams[at] for at in chosen], np.int32).ravel()
        stream[stream == START] = END
        last, apart = slice(length - 1, None, length), np.arange(0, len(stream), length)
        query = Query(model.trie, length, stream, last, documents=apart)
        probabilities[chosen] = model.method.probability(query).value
        nodes[chosen] = query.nodes[-1]
    return probabilities, nodes


def phrase_ids(model: Model, phrase: str) -> list[int]:
    """A phrase to search for: markers only where they are typed, and ABSENT for an unknown word."""
    return [model.vocabulary.ids.get(token, ABSENT) for token in model.tokeniser.split(phrase)]


def _containing(model: Model, order: int, phrase: list[int]) -> Ints:
    """An n-gram holds a phrase if it is the phrase, or its history or its suffix holds it."""
    counts = model.counts
    holds = np.zeros(counts.starts[order + 1], np.bool_)
    if len(phrase) <= order and (node := counts.node(phrase)) != ABSENT:
        holds[node] = True
        for longer in range(len(phrase) + 1, order + 1):
            histories, span = counts.history_span(longer), counts.span(longer)
            widths = np.diff(counts.first_child[histories.start : histories.stop + 1])
            holds[span] = np.repeat(holds[histories], widths) | holds.take(counts.suffix[span])
    return holds[counts.span(order)]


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


def rank_frequencies(model: Model) -> tuple[Ints, Ints]:
    """Zipf's plot: the last rank at which each word count occurs, and that count."""
    counts = model.counts.count[FIRST_WORD : len(model.vocabulary)]
    frequencies, how_many = np.unique(counts[counts > 0], return_counts=True)
    return np.cumsum(how_many[::-1]), frequencies[::-1]
