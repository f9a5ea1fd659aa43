"""Sentences made by stringing a table's n-grams together, each as often as it was counted."""

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.support.arrays import Ints, offsets
from smoothlab.support.progress import report
from smoothlab.text.stream import Text
from smoothlab.text.vocabulary import END, START


def restrung(counts: Counts) -> Text | None:
    """A stand-in for the text, with its counts, less a few n-grams that close into loops.

    None unless the counts are those of whole sentences.
    """
    if counts.order < 2 or counts.markers != "both" or counts.partial:
        return None
    ngrams, words, after = map(np.concatenate, zip(*_links(counts), strict=True))
    times, histories = counts.count.take(ngrams), counts.history_of(ngrams)
    words, after, histories = (
        each.astype(np.int32).repeat(times) for each in (words, after, histories)
    )
    # Each token that doesn't end a sentence is followed by one of those with the right history.
    sentences = int(np.count_nonzero(histories == START))
    going_on = np.random.default_rng(0).permutation(np.flatnonzero(words != END))
    going_on = going_on.take(after.take(going_on).argsort(kind="stable"))
    if not (sentences and np.array_equal(after.take(going_on), histories[sentences:])):
        return None
    following = np.zeros(len(words), np.int32)
    following[going_on] = np.arange(sentences, len(words))
    return Text(counts.vocabulary, {"tokens": _followed(words, following, sentences)})


def _links(counts: Counts) -> list[tuple[Ints, Ints, Ints]]:
    """By order: the longest n-grams that tokens have, their last words, and the next histories."""
    links, first, stop = [], START, START + 1
    for order in range(2, counts.order):
        first, stop = counts.first_child[first], counts.first_child[stop]
        opening = np.arange(first, stop)
        links.append((opening, counts.last_words(opening, order), opening))
    top = np.arange(*counts.starts[-2:])
    return [*links, (top, counts.last_words(top, counts.order), counts.suffix.take(top))]


def _followed(words: Ints, following: Ints, sentences: int) -> Ints:
    """All the sentences are walked abreast, a word at a time."""
    steps, lengths = [], np.zeros(sentences, np.int64)
    numbers = places = np.arange(sentences, dtype=np.int32)
    while len(numbers):
        report("Stringing n-grams together")
        steps.append((numbers, found := words.take(places)))
        lengths[numbers] += 1
        numbers, places = numbers[found != END], following.take(places[found != END])
    starts = 1 + offsets(lengths)
    tokens = np.full(starts[-1], END, np.int32)
    for step, (numbers, found) in enumerate(steps):
        tokens[starts.take(numbers) + step] = found
    return tokens
