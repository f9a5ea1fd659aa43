"""From the counts that a table states to all that the methods need, under any conventions."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from smoothlab.counts.building import build, markers_named
from smoothlab.counts.counting import row_totals
from smoothlab.counts.counts import Counts
from smoothlab.counts.trie import Trie
from smoothlab.counts.walking import Speller, node_blocks
from smoothlab.errors import InputError
from smoothlab.support.arrays import Flags, Ints
from smoothlab.support.scattered import add_at
from smoothlab.text.stream import translation
from smoothlab.text.vocabulary import END, ROOT, START, Vocabulary

_MOST_TOKENS = 2**53


class Stated(NamedTuple):
    """Some n-grams of one order, a row each, and their counts."""

    ngrams: Ints
    counts: Ints
    unlisted: Ints | None = None  # How much of each c(h) its listed successors leave out.

    @property
    def order(self) -> int:
        return int(self.ngrams.shape[1])

    def where(self, chosen: Flags) -> Stated:
        if chosen.all():
            return self
        unlisted = None if self.unlisted is None else self.unlisted[chosen]
        return Stated(self.ngrams[chosen], self.counts[chosen], unlisted)


def tally(
    vocabulary: Vocabulary, markers: str, order: int, parts: Iterable[Stated], partial: bool = False
) -> Counts:
    """Add up repeats, and give each n-gram at least the count that its extensions imply.

    If the table may be `partial`, a count above its successors' is taken to be c(h).
    """
    by_order: list[list[Stated]] = [[] for _ in range(order)]
    for part in parts:
        by_order[part.order - 1].append(part.where(part.counts > 0))
    built = build(len(vocabulary), ([part.ngrams for part in same] for same in by_order[1:]))
    trie = Trie(vocabulary, markers, built.starts, built.arrays)
    sums = [sum(part.counts.sum(dtype=np.float64) for part in same) for same in by_order]
    _require_exact(max(sums))
    kind = np.int32 if order * sum(sums) < 2**31 else np.int64  # Each word may add to a count.
    count, unlisted = np.zeros(trie.starts[-1], kind), np.zeros(trie.starts[-2], kind)
    for length, same in enumerate(by_order, start=1):
        stop = 0
        while same:
            part = same.pop(0)
            start, stop = stop, stop + len(part.counts)
            nodes = built.nodes[length - 2][start:stop] if length > 1 else part.ngrams[:, 0]
            add_at(count, nodes, part.counts)
            if part.unlisted is not None:
                add_at(unlisted, nodes, part.unlisted)
    return _completed(trie, count, unlisted, partial)


def _require_exact(tokens: float) -> None:
    if tokens >= _MOST_TOKENS:
        raise InputError(f"The counts add up to over {_MOST_TOKENS:,}. Scale them down.")


def _completed(trie: Trie, count: Ints, unlisted: Ints, partial: bool) -> Counts:
    total, continuation = np.zeros_like(unlisted), np.zeros_like(unlisted)
    opens, closes = _marker_nodes(trie)
    preceded = np.zeros_like(unlisted)
    for order in range(trie.order - 1, 0, -1):
        span, longer = trie.history_span(order + 1), trie.span(order + 1)
        bounds = trie.first_child[span.start : span.stop + 1] - longer.start
        add_at(preceded, trie.suffix[longer], count[longer])
        add_at(continuation, trie.suffix[longer], 1)
        after, before = row_totals(bounds, count[longer]), preceded[span]
        if partial:
            unlisted[span] = np.maximum(count[span] - after, 0) * ~closes[span]
        total[span] = after + unlisted[span]
        count[span] = np.maximum(count[span], np.maximum(after, before))
        _require_exact(count[span].sum(dtype=np.float64))
        # What no listed word comes before has still come after something.
        continuation[span] += count[span] > before
    continuation[opens] = count[: len(continuation)][opens]
    count[ROOT] = total[ROOT] = count[trie.span(1)].sum()
    continuation = continuation if trie.order > 1 else continuation[:0]
    numbers = {"count": count, "total": total, "continuation": continuation}
    kind = np.int32 if count.max() < 2**30 else np.int64
    arrays = {
        **trie.arrays,
        **{name: array.astype(kind, copy=False) for name, array in numbers.items()},
    }
    return Counts(trie.vocabulary, trie.markers, trie.starts, arrays, partial=bool(unlisted.any()))


def _marker_nodes(trie: Trie) -> tuple[Flags, Flags]:
    """Below the top order: which n-grams open with <s>, and which close with </s>."""
    opens, closes = np.zeros((2, trie.starts[-2]), np.bool_)
    closes[END : END + 1] = True
    low, high = START, START + 1
    for order in range(1, trie.order):
        opens[low:high] = True
        low, high = trie.first_child[[low, high]].tolist()
        if order > 1:
            closes[trie.span(order)] = closes.take(trie.suffix[trie.span(order)])
    return opens, closes


def _predecessor_sums(counts: Counts) -> Ints:
    """For each n-gram below the top order, the counts of those that are one more word and it."""
    return np.bincount(counts.suffix, counts.count, counts.starts[-2]).astype(np.int64)


def to_state(counts: Counts, order: int) -> Ints:
    """The numbers that give these counts back: c(h), where left extensions imply the rest."""
    if "total" not in counts.arrays or not (counts.partial or counts.has_end):
        return counts.count
    numbers, below = counts.count.copy(), slice(counts.starts[order])
    implied, closes = _predecessor_sums(counts)[below], _marker_nodes(counts)[1][below]
    np.copyto(numbers[below], counts.total[below], where=(numbers[below] == implied) & ~closes)
    return numbers


def _spelled(counts: Counts, order: int) -> Iterator[tuple[slice, Ints]]:
    speller = Speller(counts, order)
    for length in range(1, order + 1):
        yield from ((nodes, speller.words(nodes, length)) for nodes in node_blocks(counts, length))


def _restated(counts: Counts, order: int) -> Iterator[Stated]:
    listed = row_totals(counts.first_child, counts.count) if counts.partial else counts.total
    for nodes, ngrams in _spelled(counts, order):
        is_history = counts.partial and ngrams.shape[1] < order
        unlisted = counts.total[nodes] - listed[nodes] if is_history else None
        yield Stated(ngrams, counts.count[nodes].astype(np.int64), unlisted)


def _with_marker(counts: Counts, marker: int) -> Counts:
    """A whole table shows where sentences start or end: there, nothing else is next to a word."""
    markers = markers_named(counts.has_start or marker == START, counts.has_end or marker == END)
    parts, is_end = list(_restated(counts, counts.order)), marker == END
    beside = row_totals(counts.first_child, counts.count) if is_end else _predecessor_sums(counts)
    for nodes, ngrams in _spelled(counts, 0 if counts.partial else counts.order - 1):
        marked = np.insert(ngrams, ngrams.shape[1] if is_end else 0, marker, axis=1)
        parts.append(Stated(marked, counts.count[nodes].astype(np.int64) - beside[nodes]))
    return tally(counts.vocabulary, markers, counts.order, parts)


def converted(counts: Counts, vocabulary: Vocabulary, markers: str, order: int) -> Counts:
    """The counts with <unk> for each word outside the vocabulary, and only these markers."""
    wanted = Trie(vocabulary, markers, counts.starts, {})
    if wanted.has_end and not counts.has_end:
        counts = _with_marker(counts, END)
    if wanted.has_start and not counts.has_start:
        counts = _with_marker(counts, START)
    ids = translation(counts.vocabulary, vocabulary)

    def convert(part: Stated) -> Stated:
        part = part.where(wanted.has_start | (part.ngrams[:, 0] != START))
        part = part.where(wanted.has_end | (part.ngrams[:, -1] != END))
        return part._replace(ngrams=ids.take(part.ngrams))

    return tally(vocabulary, markers, order, map(convert, _restated(counts, order)))
