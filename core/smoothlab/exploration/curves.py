"""How perplexity changes with the order, and with the amount of training text."""

from collections.abc import Iterator
from typing import NamedTuple

from smoothlab.corpus import Corpus
from smoothlab.counts.counting import count_ngrams
from smoothlab.model.model import Model
from smoothlab.model.perplexity import EncodedTest, Perplexity
from smoothlab.support.progress import report
from smoothlab.text.inputs import Sentences

_HIGHEST_ORDER = 5  # Unless the model's own is higher.
_HALVINGS = 6


class Point(NamedTuple):
    at: int  # The order, or the number of training words.
    result: Perplexity


def perplexity_by_order(model: Model, test: Sentences) -> list[Point]:
    """From order 1. Counts without a text go only as far as their own."""
    model.method.require_probabilities()
    highest = max(model.order, _HIGHEST_ORDER) if model.corpus.text else model.trie.order
    encoded = EncodedTest(model.reader, test)
    # Downwards, since the highest order's counts serve the others.
    orders = range(highest, 0, -1)
    points = []
    for done, order in enumerate(orders):
        report(f"Testing order {order}", done / highest)
        points.append(Point(order, encoded.perplexity(model.vary(order=order).predictor)))
    return points[::-1]


def perplexity_by_size(model: Model, test: Sentences) -> list[Point]:
    """On all of the corpus, a half of it, a quarter and so on; smallest first.

    Each part has the whole corpus's vocabulary: a smaller one would make guessing easier.
    """
    model.method.require_probabilities()
    encoded = EncodedTest(model.reader, test)
    return [
        Point(part.counts.text.words, encoded.perplexity(part.predictor))
        for part in _on_parts(model)
    ]


def _on_parts(model: Model) -> Iterator[Model]:
    corpus, settings = model.corpus, model.settings
    sentences = corpus.require_text().sentences
    for halvings in range(min(_HALVINGS, sentences.bit_length() - 1), 0, -1):
        report(f"Testing on 1/{2**halvings} of the corpus", 0.5**halvings)
        text = corpus.split(0.5**halvings)[1]
        part = Corpus.of(corpus.name, corpus.tokeniser, text)
        part.keep(count_ngrams(text, model.vocabulary, model.order, settings.markers), settings.unk)
        yield Model(part, settings)
    yield model
