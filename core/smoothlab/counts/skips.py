"""Counts of a word after any subset of its history's positions."""

from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.counts.trie import search_rows
from smoothlab.counts.walking import slices
from smoothlab.support.arrays import Array, Flags, Ints, run_starts
from smoothlab.support.memory import require_memory
from smoothlab.support.progress import report
from smoothlab.support.scattered import gather
from smoothlab.support.sorting import sorting
from smoothlab.support.threads import in_threads
from smoothlab.text.vocabulary import ABSENT, END

_FEW = 64  # A keystroke's searches are quicker one by one than in a kernel that isn't compiled.
_MIX = np.uint64(0x9E3779B97F4A7C15)


class SkipCounts(NamedTuple):
    """Rows like the trie's. Context 0 and n-gram 0 stand for those that were never seen."""

    contexts: Array  # Their fingerprints, in order, from context 1.
    first_child: Ints
    word: Ints
    tally: Ints


@cache
def positions_of(subset: int) -> tuple[int, ...]:
    """Bit p - 1 stands for the word p places back. Oldest first."""
    return tuple(p for p in range(subset.bit_length(), 0, -1) if subset >> (p - 1) & 1)


def fingerprint(columns: Iterable[Array]) -> Array:
    """64 bits for each tuple of whole numbers, one from each of these arrays, which broadcast.

    Two of ten million tuples share one with a chance of three in a million, the same risk that
    KenLM's probing tables take.
    """
    prints = np.zeros(1, np.uint64)
    for column in columns:
        prints = prints + column.astype(np.uint64)
        prints *= _MIX
        prints ^= prints >> np.uint64(32)
    return prints


def fingerprints(stream: Ints, at: Ints, positions: tuple[int, ...]) -> Array:
    """Of the words at these distances back from each place. END stands for <s>, as in a Text."""
    words = (stream.take(at - position) for position in positions)
    return fingerprint(words) if positions else np.zeros(len(at), np.uint64)


def count_patterns(contexts: Array, words: Ints, at: Ints) -> tuple[SkipCounts, Ints]:
    """Count the words after each context; and give one of the places `at` for each such pair.

    It takes half the time if the words come in order.
    """
    order, prints = sorting(contexts)
    new_context, ordered = run_starts(prints), gather(words, order)
    if np.any(words[1:] < words[:-1]):
        # Given flags, cumsum would convert them under the interpreter's lock, and stall the screen.
        keys = np.cumsum(new_context.astype(np.int64)) << int(words.max()).bit_length()
        by_word = sorting(np.bitwise_or(keys, ordered, out=keys))[0]
        order, ordered = order.take(by_word), ordered.take(by_word)
    firsts = np.flatnonzero(new_context | run_starts(ordered))
    rows = np.flatnonzero(new_context.take(firsts)) + 1
    counts = SkipCounts(
        prints[new_context],
        np.concatenate([[1], rows, [len(firsts) + 1]], dtype=np.int32),
        np.concatenate([[ABSENT], ordered.take(firsts)], dtype=np.int32),
        np.concatenate([[0], np.diff(firsts, append=len(order))], dtype=np.int32),
    )
    return counts, gather(at, order.take(firsts))


def find_skips(counts: SkipCounts, prints: Array, words: Ints) -> tuple[Ints, Ints]:
    """The context with each fingerprint, and the n-gram that adds the word to it; or 0."""
    if not len(counts.contexts):
        return np.zeros_like(words), np.zeros_like(words)
    # Searches in order find their way through cached memory.
    order, ordered = (slice(None), prints) if len(words) < _FEW else sorting(prints)
    place = np.empty(len(words), np.intp)
    place[order] = counts.contexts.searchsorted(ordered)
    contexts = (place + 1) * (counts.contexts.take(place, mode="clip") == prints)
    if len(words) >= _FEW:
        return contexts, search_rows(counts.first_child, counts.word, contexts, words)
    low, high = counts.first_child.take(contexts), counts.first_child.take(contexts + 1)
    rows = zip(low.tolist(), high.tolist(), words.astype(np.int32), strict=True)
    low += np.array([counts.word[a:b].searchsorted(word) for a, b, word in rows], np.int32)
    return contexts, low * ((low < high) & (counts.word.take(low, mode="clip") == words))


def history_depths(counts: Counts, most: int) -> Ints:
    """How many positions exist before each token of the text, or -1 if it isn't predicted."""
    stream, starts = counts.text.tokens, counts.text.boundaries
    depth = np.arange(1, len(stream)) - np.repeat(starts[:-1], np.diff(starts))
    depth = np.append(-1, np.minimum(depth - (not counts.has_start), most)).astype(np.int8)
    return depth if counts.has_end else np.where(stream == END, np.int8(-1), depth)


def count_levels(counts: Counts, order: int) -> list[tuple[int, SkipCounts]]:
    """Each level counts the distinct patterns of the level that also has its nearest gap."""
    stream, whole = counts.text.tokens, (1 << (order - 1)) - 1
    require_memory(
        len(stream) * (11 * (whole + 1) + 100),
        f"Counting skip-grams to order {order}",
        "Try a lower --order.",
    )
    places = counts.text.positions_by_word()[0]  # In order of their words, as is all that follows.
    depth = gather(history_depths(counts, order), places)
    words = list(in_threads(lambda back: gather(stream, (places - back).clip(0)), range(order)))
    distinct: dict[int, Flags] = {}

    def patterns(chosen: Flags, positions: tuple[int, ...]) -> tuple[SkipCounts, Flags]:
        """The counts, and one place for each pattern."""
        at = np.flatnonzero(chosen)
        prints = np.zeros(len(at), np.uint64)
        for part in slices(0, len(at)):
            prints[part] = fingerprint(words[back].take(at[part]) for back in positions)
        table, at = count_patterns(prints, words[0].take(at), at)
        examples = np.zeros_like(chosen)
        examples[at] = True
        return table, examples

    def count(subset: int) -> tuple[SkipCounts, Flags]:
        positions = positions_of(subset)
        if subset == whole:
            return patterns(depth >= order - 1, positions)
        chosen = distinct[subset | subset + 1]
        if subset & subset + 1 == 0:  # It has no gap, so sentences may start where one would be.
            opening = depth == len(positions)
            chosen = chosen | (opening if counts.has_start else patterns(opening, positions)[1])
        return patterns(chosen, positions)

    found: list[tuple[int, SkipCounts]] = []
    subsets = sorted(range(whole + 1), key=int.bit_count, reverse=True)
    for _, group in groupby(subsets, int.bit_count):
        alike = list(group)
        for subset, (table, examples) in zip(alike, in_threads(count, alike), strict=True):
            found.append((subset, table))
            distinct[subset] = examples
            report("Counting skip-grams", len(found) / (whole + 1))
    return found
