"""What must hold of a saved model's arrays. Kernels index with them unchecked.

A checksum finds accidents. These find a file that was made wrongly, and has checksums to match.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from smoothlab.counts.skips import SkipCounts
from smoothlab.formats.saved.container import Container
from smoothlab.support.arrays import Array, Ints
from smoothlab.support.limits import MAX_NGRAMS, MAX_ORDER
from smoothlab.text.vocabulary import ABSENT, END, ROOT, START

_NODES, _COUNTS, _LOGARITHMS = ("int32",), ("int32", "int64"), ("float32", "float64")


def trie_lengths(starts: Sequence[int]) -> dict[str, int]:
    """How long each array over the trie's nodes is."""
    histories, nodes = starts[-2:]
    return {
        "first_child": histories + 1,
        "suffix": nodes,
        "count": nodes,
        "continuation": histories if len(starts) > 3 else 0,
        "total": histories,
    }


def table_lengths(starts: Sequence[int], order: int) -> dict[str, int]:
    return {"log_probability": starts[order + 1], "log_backoff": starts[order]}


def guard(container: Container, starts: list[int], order: int, text_words: int) -> None:
    """Check types and lengths now, and have each array's contents inspected on first use."""
    arrays, inspections = container.unchecked, container.inspections
    if not (
        all(type(start) is int for start in starts)
        and starts[:2] == [ROOT, START]
        and 1 <= order <= len(starts) - 2 <= MAX_ORDER
        and all(0 < low <= high <= MAX_NGRAMS for low, high in pairwise(starts))
    ):
        raise container.damage("its orders are out of place")

    def expect(name: str, dtypes: tuple[str, ...], length: int | None = None) -> Array:
        array = arrays.get(name)
        if array is None or array.dtype.name not in dtypes or length not in (None, len(array)):
            raise container.damage(f"its array {name!r} is missing, or of the wrong type or size")
        return array

    lengths = trie_lengths(starts)
    for name, inspect in (("first_child", _children_in_place), ("suffix", _suffixes_in_place)):
        inspections[name] = partial(inspect, expect(name, _NODES, lengths[name]), starts)
    if "count" in arrays:
        for name in ("count", "continuation", *({"total"} & arrays.keys())):
            inspections[name] = partial(_within, expect(name, _COUNTS, lengths[name]), 0, 1 << 62)
    if "log_probability" in arrays or "count" not in arrays:
        for name, length in table_lengths(starts, order).items():
            expect(name, _LOGARITHMS, length)
    if "tokens" in arrays:
        inspections["tokens"] = partial(_sentences_whole, expect("tokens", _NODES), text_words)
    for name in arrays:
        if name.startswith("frequencies."):
            expect(name, ("int64",), len(arrays[name]) // 2 * 2)
    for level in {name.rpartition(".")[0] for name in arrays if name.startswith("skip")}:
        _, first_child, word, tally = names = [f"{level}.{part}" for part in SkipCounts._fields]
        rows = len(expect(names[0], ("uint64",))) + 2
        size = len(expect(word, _NODES))
        inspections[first_child] = partial(_rising, expect(first_child, _NODES, rows), size)
        inspections[word] = partial(_within, arrays[word], 0, starts[2])
        inspections[tally] = partial(_within, expect(tally, _NODES, size), 0, 1 << 31)


def _within(array: Ints, low: int, high: int, start: int, stop: int) -> bool:
    block = array[start:stop]
    return not len(block) or (low <= int(block.min()) and int(block.max()) < high)


def _rising(array: Ints, most: int, start: int, stop: int) -> bool:
    block = array[start : stop + 1]
    return bool(block[0] >= 0 and block[-1] <= most and not np.any(block[1:] < block[:-1]))


def _children_in_place(first_child: Ints, starts: Sequence[int], start: int, stop: int) -> bool:
    """Each order's children are exactly the next order, so a search never leaves the arrays."""
    if start == 0 and not (
        first_child[ABSENT] == first_child[ROOT] == END
        and all(first_child[first] == after for first, after in pairwise(starts[1:]))
    ):
        return False
    return _rising(first_child, starts[-1], start, stop)


def _suffixes_in_place(suffix: Ints, starts: Sequence[int], start: int, stop: int) -> bool:
    """Each n-gram's suffix is of the order below."""
    while start < stop:
        order = max(1, bisect_right(starts, start) - 1)
        end = min(stop, starts[order + 1])
        if not _within(suffix, starts[order - 1] if order > 1 else 0, starts[order], start, end):
            return False
        start = end
    return True


def _sentences_whole(tokens: Ints, words: int, start: int, stop: int) -> bool:
    return bool(tokens[0] == tokens[-1] == END) and _within(tokens, END, words, start, stop)
