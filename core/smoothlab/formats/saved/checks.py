"""What must hold of a saved model's arrays. Kernels index with them unchecked.

A checksum finds accidents. These find a file that was made wrongly, and has checksums to match.
"""

from functools import partial

from smoothlab.counts.soundness import (
    SHAPE_CHECKS,
    orders_in_place,
    table_lengths,
    trie_lengths,
    within,
)
from smoothlab.formats.saved.container import Container
from smoothlab.support.arrays import Array, Ints
from smoothlab.text.documents import COLUMNS
from smoothlab.text.vocabulary import END

_NODES, _COUNTS, _LOGARITHMS = ("int32",), ("int32", "int64"), ("float32", "float64")


def guard(container: Container, starts: list[int], order: int, text_words: int, files: int) -> None:
    """Check types and lengths now, and have each array's contents inspected on first use."""
    arrays, inspections = container.unchecked, container.inspections
    if not (orders_in_place(starts) and 1 <= order <= len(starts) - 2):
        raise container.damage("its orders are out of place")

    def expect(name: str, dtypes: tuple[str, ...], length: int | None = None) -> Array:
        array = arrays.get(name)
        if array is None or array.dtype.name not in dtypes or length not in (None, len(array)):
            raise container.damage(f"its array {name!r} is missing, or of the wrong type or size")
        return array

    lengths = trie_lengths(starts)
    for name, inspect in SHAPE_CHECKS.items():
        inspections[name] = partial(inspect, expect(name, _NODES, lengths[name]), starts)
    if "count" in arrays:
        for name in ("count", "continuation", *({"total"} & arrays.keys())):
            inspections[name] = partial(within, expect(name, _COUNTS, lengths[name]), 0, 1 << 62)
    if "log_probability" in arrays or "count" not in arrays:
        for name, length in table_lengths(starts, order).items():
            expect(name, _LOGARITHMS, length)
    if "tokens" in arrays:
        inspections["tokens"] = partial(_sentences_whole, expect("tokens", _NODES), text_words)
    if "written" in arrays:
        lines = len(expect("line_ends", _NODES))
        documents, tokens = len(expect("document_line", _NODES)), len(expect("tokens", _NODES))
        inspections["line_ends"] = partial(within, arrays["line_ends"], 1, tokens + 1)
        for name, bound in zip(COLUMNS, (lines, files, 1 << 31, 2), strict=True):
            inspections[name] = partial(within, expect(name, _NODES, documents), 0, bound)
        expect("written", ("uint8",))
    for name in arrays:
        if name.startswith("frequencies."):
            expect(name, ("int64",), len(arrays[name]) // 2 * 2)


def _sentences_whole(tokens: Ints, words: int, start: int, stop: int) -> bool:
    return bool(tokens[0] == tokens[-1] == END) and within(tokens, END, words, start, stop)
