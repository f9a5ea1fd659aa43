"""Counts of a word after any subset of its history's positions."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.counts.trie import search_rows
from smoothlab.support.arrays import Array, Ints, run_starts, sorting
from smoothlab.support.memory import require_memory
from smoothlab.support.progress import report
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


def count_skips(stream: Ints, at: Ints, positions: tuple[int, ...]) -> tuple[SkipCounts, Ints]:
    return count_patterns(fingerprints(stream, at, positions), stream.take(at), at)


def count_patterns(contexts: Array, words: Ints, at: Ints) -> tuple[SkipCounts, Ints]:
    """Count the words after each context; and give one of the places `at` for each such pair."""
    word_bits = int(words.max(initial=0)).bit_length()
    by_context, prints = sorting(contexts)
    new_context = run_starts(prints)
    by_word, keys = sorting(np.cumsum(new_context) << word_bits | words.take(by_context))
    firsts = np.flatnonzero(run_starts(keys))
    rows = np.flatnonzero(new_context.take(firsts)) + 1
    counts = SkipCounts(
        prints[new_context],
        np.concatenate([[1], rows, [len(firsts) + 1]], dtype=np.int32),
        np.concatenate([[ABSENT], keys.take(firsts) & (1 << word_bits) - 1], dtype=np.int32),
        np.concatenate([[0], np.diff(firsts, append=len(keys))], dtype=np.int32),
    )
    return counts, at.take(by_context.take(by_word.take(firsts)))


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
    depth = history_depths(counts, order)
    distinct: dict[int, Ints] = {}

    def count(subset: int) -> tuple[SkipCounts, Ints]:
        positions = positions_of(subset)
        if subset == whole:
            return count_skips(stream, np.flatnonzero(depth >= order - 1), positions)
        at = distinct[subset | subset + 1]
        if (
            subset & subset + 1 == 0
        ):  # No gap inside it: sentences may start where the gap would be.
            opening = np.flatnonzero(depth == len(positions))
            if not counts.has_start:
                opening = count_skips(stream, opening, positions)[1]
            at = np.concatenate([at, opening])
        return count_skips(stream, at, positions)

    found: list[tuple[int, SkipCounts]] = []
    for size in range(order - 1, -1, -1):
        subsets = [subset for subset in range(whole + 1) if subset.bit_count() == size]
        places = {}
        for subset, (table, at) in zip(subsets, in_threads(count, subsets), strict=True):
            found.append((subset, table))
            places[subset] = at.astype(np.int32)
            report("Counting skip-grams", len(found) / (whole + 1))
        distinct = places
    return found
