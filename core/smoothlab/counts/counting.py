"""Counting a text's n-grams into the trie, an order at a time.

The n-gram at a position is its first word plus the (n - 1)-gram at the next position. Positions
stay grouped by first word, so each order is one small sort per group, of keys that hold the next
position's node. NumPy's vectorised sort does that with nothing to compile.
"""

from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np

from smoothlab.arrays import Ints, blocks, run_starts
from smoothlab.counts.counts import Counts
from smoothlab.counts.trie import Trie
from smoothlab.errors import InputError
from smoothlab.limits import MAX_NGRAMS, require_memory
from smoothlab.text.stream import Text
from smoothlab.text.vocabulary import ABSENT, END, ROOT, START, Vocabulary
from smoothlab.threads import each_in_threads

_GROUP_POSITIONS = 1 << 16


@dataclass(frozen=True)
class _Level:
    start: int  # Its first node.
    count: Ints
    suffix: Ints
    node_at: Ints  # The node of the n-gram that starts at each position, or ABSENT.
    opening: int  # How many of its nodes, the first, can't be the suffix of a longer n-gram.

    @property
    def stop(self) -> int:
        return self.start + len(self.count)


def count_ngrams(source: Text, vocabulary: Vocabulary, order: int, markers: str) -> Counts:
    text = source.within(vocabulary)
    shape = Trie(vocabulary, markers, (ROOT, START, len(vocabulary)), {})
    require_memory(
        len(text.tokens) * (12 + 12 * min(order - 1, 4)),
        f"Counting {len(text.tokens):,} tokens to order {order}",
        "Try a lower --order, or a part of the text.",
    )
    unigrams = text.frequencies.astype(np.int32)
    unigrams[START] = text.sentences * shape.has_start
    unigrams[END] = text.sentences * shape.has_end
    unigrams[ROOT] = unigrams[END:].sum()
    suffix = np.full(len(unigrams), ROOT, np.int32)
    suffix[:START] = ABSENT
    level = _Level(ABSENT, unigrams, suffix, text.tokens, END + (not shape.has_end))
    starts = list(shape.starts)
    parts: dict[str, list[Ints]] = {
        "count": [unigrams],
        "suffix": [suffix],
        "continuation": [np.zeros(0, np.int32)],
        "first_child": [np.array([END, END, len(unigrams)], np.int32)],
    }
    for length in range(2, order + 1):
        longer, widths = _extend(text, level, length, shape.has_start)
        ends = np.cumsum(widths, out=widths)[START if length == 2 else 0 :]
        ends += longer.start
        parts["first_child"].append(ends)
        parts["continuation"].append(_continuations(text, level, longer, shape.has_start))
        parts["count"].append(longer.count)
        parts["suffix"].append(longer.suffix)
        starts.append(longer.stop)
        level = longer
        del longer, widths, ends
    del level
    arrays = {name: np.concatenate(parts.pop(name)) for name in list(parts)}
    if not shape.has_end:
        arrays["total"] = row_totals(arrays["first_child"], arrays["count"])
    return Counts(vocabulary, markers, starts, arrays, source)


def row_totals(first_child: Ints, count: Ints) -> Ints:
    """For each history, the sum of its successors' counts."""
    running = np.concatenate([[0], np.cumsum(count, dtype=np.int64)])
    return np.diff(running[first_child]).astype(count.dtype)


def _continuations(text: Text, level: _Level, longer: _Level, has_start: bool) -> Ints:
    continuation = np.zeros(len(level.count), np.int32)
    for at in range(0, len(longer.suffix), _GROUP_POSITIONS):
        suffixes = longer.suffix[at : at + _GROUP_POSITIONS]
        np.add.at(continuation, suffixes - level.start, np.int32(1))
    continuation[: level.opening] = level.count[: level.opening]
    if not has_start:  # The start of a sentence is still one of the things that come before.
        first = np.unique(level.node_at[text.boundaries[:-1] + 1])
        continuation[first[first != ABSENT] - level.start] += 1
    return continuation


def _extend(text: Text, level: _Level, length: int, has_start: bool) -> tuple[_Level, Ints]:
    """The level one word longer, and how many children each node of `level` has in it."""
    positions, word_starts = text.positions
    if level.stop + len(positions) > MAX_NGRAMS:
        raise InputError(f"There would be over {MAX_NGRAMS:,} n-grams. Try a lower --order.")
    require_memory(
        16 * (len(positions) + level.stop // 4),
        f"Counting the {length}-grams",
        f"Try --order {length - 1}, or a part of the text.",
    )
    # Room for the most there could be: pages that are never written take no memory.
    counts, suffixes = np.empty(len(positions), np.int32), np.empty(len(positions), np.int32)
    node_at = np.zeros(len(positions), np.int32)
    widths = np.zeros(len(level.count), np.int32)
    suffix_bits = level.stop.bit_length()

    first_word = END + 1
    groups = [
        (first_word + a, first_word + b)
        for a, b in blocks(word_starts[END + 1 :], _GROUP_POSITIONS)
    ]
    if has_start:
        groups.insert(0, (END, END + 1))
    placed: list[Future[int]] = [Future() for _ in range(len(groups) + 1)]
    placed[0].set_result(0)

    def count_group(number: int) -> None:
        low, high = groups[number]
        # The text's last END opens no sentence.
        here = positions[word_starts[low] : word_starts[high] - (low == END)].astype(np.intp)
        place_bits = len(here).bit_length()
        keys = level.node_at[1:].take(here).astype(np.int64)
        usable = keys >= level.start + level.opening
        if high - low > 1:
            frequencies = np.diff(word_starts[low : high + 1])
            ranks = np.cumsum(frequencies > 0)
            keys |= np.repeat(ranks << suffix_bits, frequencies)
        keys <<= place_bits
        keys |= np.arange(len(here))
        keys = keys[usable]
        keys.sort()
        here = here.take(keys & ((1 << place_bits) - 1))
        keys >>= place_bits
        is_first = run_starts(keys)
        firsts = np.flatnonzero(is_first)
        start = placed[number].result()
        stop = start + len(firsts)
        placed[number + 1].set_result(stop)
        if start == stop:
            return
        counts[start:stop] = np.diff(firsts, append=len(keys))
        suffixes[start:stop] = keys.take(firsts) & ((1 << suffix_bits) - 1)
        nodes = np.cumsum(is_first, dtype=np.int32)
        nodes += level.stop + start - 1
        node_at[here] = nodes
        if (length, low) == (2, END):
            widths[START] = stop - start
        else:
            histories = level.node_at.take(here.take(firsts)) - level.start
            widths[histories[0] : histories[-1] + 1] = np.bincount(histories - histories[0])

    def count_or_release(number: int) -> None:
        try:
            count_group(number)
        except BaseException as error:  # Later groups wait for this one's size.
            if not placed[number + 1].done():
                placed[number + 1].set_exception(error)
            raise

    each_in_threads(count_or_release, range(len(groups)), f"Counting {length}-grams")
    size = placed[-1].result()
    counts.resize(size, refcheck=False)
    suffixes.resize(size, refcheck=False)
    opening = placed[1].result() if has_start else 0
    return _Level(level.stop, counts, suffixes, node_at, opening), widths
