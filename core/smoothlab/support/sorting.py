"""Sorting keys, and telling where each came from."""

import numpy as np

from smoothlab.support.arrays import Array, Ints, ranges
from smoothlab.support.scattered import gather


def sorting(keys: Array) -> tuple[Ints, Array]:
    """A stable `argsort` of 64-bit keys, none negative, and the sorted keys.

    A plain sort of each key's high bits with its place is several times faster, and leaves at most
    a few ties to put right.
    """
    place_bits = len(keys).bit_length()
    dropped = max(0, int(keys.max(initial=0)).bit_length() + place_bits - 63)
    packed = (keys >> dropped).view(np.int64)
    packed <<= place_bits
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & ((1 << place_bits) - 1)
    if not dropped:
        return order, (packed >> place_bits).view(keys.dtype)
    ordered = gather(keys, order)
    if len(wrong := np.flatnonzero(ordered[1:] < ordered[:-1])):
        runs = np.unique(packed.take(wrong) >> place_bits) << place_bits
        starts, stops = packed.searchsorted([runs, runs | (1 << place_bits) - 1])
        tied = ranges(starts, stops - starts)
        right = tied.take(ordered.take(tied).argsort(kind="stable"))
        order[tied], ordered[tied] = order.take(right), ordered.take(right)
    return order, ordered
