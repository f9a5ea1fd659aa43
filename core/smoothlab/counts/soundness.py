"""What must hold of arrays that come from a file. Kernels index with them unchecked."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from math import inf

import numpy as np

from smoothlab.errors import InputError
from smoothlab.support.arrays import Array, Arrays, Ints
from smoothlab.support.limits import MAX_NGRAMS, MAX_ORDER
from smoothlab.text.vocabulary import ABSENT, END, ROOT, START


class SavedArrays:
    """A method's own arrays, on their way in."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays

    def require(
        self,
        name: str,
        *dtypes: str,
        length: int | None = None,
        low: float = -inf,
        high: float = inf,
        rising: bool = False,
    ) -> Array:
        """The array, if it has one of these types, and values from `low` to below `high`."""
        array = self._arrays[name]
        self.insist(
            name,
            array.dtype.name in dtypes
            and length in (None, len(array))
            and ((low, high) == (-inf, inf) or within(array, low, high, 0, len(array)))
            and not (rising and np.any(array[1:] < array[:-1])),
        )
        return array

    def require_counts(self, prefix: str, ids: int, order: int) -> None:
        """Check what `Counts.packed` gave, for a vocabulary of this many ids."""
        starts = self.require(f"{prefix}.starts", "int64", length=order + 2).tolist()
        self.insist(f"{prefix}.starts", orders_in_place(starts) and starts[2] == ids)
        for name, length in trie_lengths(starts).items():
            dtypes = ("int32",) if name in SHAPE_CHECKS else ("int32", "int64")
            array = self.require(f"{prefix}.{name}", *dtypes, length=length, low=0)
            if name in SHAPE_CHECKS:
                self.insist(f"{prefix}.{name}", SHAPE_CHECKS[name](array, starts, 0, length))

    def insist(self, name: str, sound: bool) -> None:
        if not sound:
            raise InputError(
                f"The saved model is damaged: its array {name!r} fails its check. "
                "Copy it again, or save it anew."
            )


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


def orders_in_place(starts: list[int]) -> bool:
    return (
        all(type(start) is int for start in starts)
        and starts[:2] == [ROOT, START]
        and 1 <= len(starts) - 2 <= MAX_ORDER
        and all(0 < low <= high <= MAX_NGRAMS for low, high in pairwise(starts))
    )


def within(array: Array, low: float, high: float, start: int, stop: int) -> bool:
    block = array[start:stop]
    return not len(block) or bool(low <= block.min().item() and block.max().item() < high)


def _children_in_place(first_child: Ints, starts: Sequence[int], start: int, stop: int) -> bool:
    """Each order's children are exactly the next order, so a search never leaves the arrays."""
    if start == 0 and not (
        first_child[ABSENT] == first_child[ROOT] == END
        and all(first_child[first] == after for first, after in pairwise(starts[1:]))
    ):
        return False
    block = first_child[start : stop + 1]
    return bool(block[0] >= 0 and block[-1] <= starts[-1] and not np.any(block[1:] < block[:-1]))


def _suffixes_in_place(suffix: Ints, starts: Sequence[int], start: int, stop: int) -> bool:
    """Each n-gram's suffix is of the order below."""
    while start < stop:
        order = max(1, bisect_right(starts, start) - 1)
        end = min(stop, starts[order + 1])
        if not within(suffix, starts[order - 1] if order > 1 else 0, starts[order], start, end):
            return False
        start = end
    return True


SHAPE_CHECKS = {"first_child": _children_in_place, "suffix": _suffixes_in_place}
