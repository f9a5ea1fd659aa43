"""`--compact`: a saved model's arrays, packed without loss.

Most of a trie follows from the rest of it, so each of its arrays is first turned into what is left
over, which is mostly zeros and ones. Every array is then cut into byte planes, for zstd.
"""

from collections.abc import Mapping, Sequence
from compression import zstd
from itertools import pairwise
from typing import Any

import numpy as np

from smoothlab.counts.walking import BLOCK, RowBlock
from smoothlab.support.arrays import Array, Arrays, Ints, blocks
from smoothlab.support.memory import require_memory
from smoothlab.support.threads import each_in_threads

# For each array: its type, its length, and each frame's size and number of byte planes.
Index = Mapping[str, Any]

_FRAME_ITEMS = 1 << 19  # Part of the format.


def packed(arrays: Arrays, starts: Sequence[int]) -> tuple[dict[str, Array], Index]:
    plain = dict(arrays) | _remainders(arrays, starts)
    jobs = [(name, at) for name, a in plain.items() for at in range(0, len(a), _FRAME_ITEMS)]

    options: dict[int, int] = {zstd.CompressionParameter.checksum_flag: 1}  # At level 3, as usual.

    def pack(job: tuple[str, int]) -> tuple[bytes, int]:
        items = np.ascontiguousarray(plain[job[0]][job[1] : job[1] + _FRAME_ITEMS])
        used = int(items.view(f"u{items.itemsize}").max()).bit_length() + 7 >> 3
        planes = items.view(np.uint8).reshape(len(items), -1).T[:used]
        return zstd.compress(planes.tobytes(), options=options), used

    frames: dict[str, list[tuple[bytes, int]]] = {name: [] for name in plain}
    for (name, _), frame in zip(jobs, each_in_threads(pack, jobs, "Packing"), strict=True):
        frames[name].append(frame)
    index = {
        name: [array.dtype.name, len(array), [(len(data), used) for data, used in frames[name]]]
        for name, array in plain.items()
    }
    joined = {name: b"".join(data for data, _ in frames[name]) for name in plain}
    return {name: np.frombuffer(data, np.uint8) for name, data in joined.items()}, index


def unpacked(arrays: Arrays, index: Index, starts: Sequence[int]) -> dict[str, Array]:
    """Raises ValueError or IndexError if they are not what `packed` gives."""
    size = sum(np.dtype(kind).itemsize * length for kind, length, _ in index.values())
    require_memory(size, "Unpacking the model", "Use a machine with more.")
    plain: dict[str, Array] = {}
    jobs = []
    for name, (kind, length, frames) in index.items():
        if np.dtype(kind).kind not in "uif":
            raise ValueError(kind)
        plain[name], at = np.zeros(length, kind), 0
        for first, (size, used) in zip(range(0, length, _FRAME_ITEMS), frames, strict=True):
            jobs.append(
                (plain[name][first : first + _FRAME_ITEMS], arrays[name][at : at + size], used)
            )
            at += size

    def unpack(job: tuple[Array, Array, int]) -> None:
        items, frame, used = job
        try:
            data = zstd.ZstdDecompressor().decompress(frame.data, items.nbytes + 1)
        except zstd.ZstdError as error:
            raise ValueError(error) from None
        places = items.view(np.uint8).reshape(len(items), -1)
        for byte, plane in enumerate(np.frombuffer(data, np.uint8).reshape(used, len(items))):
            places[:, byte] = plane

    each_in_threads(unpack, jobs, "Unpacking")
    _restore(plain, starts)
    return plain


def _remainders(arrays: Arrays, starts: Sequence[int]) -> dict[str, Array]:
    """What is left of each of the trie's arrays, once what the others imply is taken away."""
    first_child, suffix = arrays["first_child"], arrays["suffix"]
    left = {name: arrays[name].copy() for name in ("suffix", "count") if name in arrays}
    left["first_child"] = np.diff(first_child, prepend=first_child.dtype.type(0))

    def take_away(histories: slice) -> None:
        rows = RowBlock(first_child, histories)
        gaps = np.diff(suffix[rows.nodes], prepend=0) - 1
        firsts, least = _openings(first_child, suffix, histories, starts)
        gaps[firsts] = suffix[rows.nodes].take(firsts) - least
        left["suffix"][rows.nodes] = gaps
        if "count" in left:
            left["count"][histories] -= _successors(arrays["count"], rows)

    for parts in _histories(first_child, starts):
        each_in_threads(take_away, parts, "Packing")
    if "count" in left:
        left["continuation"] = arrays["continuation"] - _predecessors(arrays, starts)
    if "total" in arrays:
        left["total"] = arrays["count"][: starts[-2]] - arrays["total"]
    return left


def _restore(arrays: dict[str, Array], starts: Sequence[int]) -> None:
    """The reverse, in place: suffixes from the lowest order up, counts from the highest down."""
    first_child, suffix = arrays["first_child"], arrays["suffix"]
    np.cumsum(first_child, out=first_child)

    def restore_suffixes(histories: slice) -> None:
        gaps = suffix[first_child[histories.start] : first_child[histories.stop]]
        firsts, least = _openings(first_child, suffix, histories, starts)
        gaps += 1
        gaps[firsts] += least - 1
        # Each row starts afresh, so its first takes away what the row before it came to.
        gaps[firsts[1:]] -= np.add.reduceat(gaps, firsts)[:-1] if len(firsts) else 0
        np.cumsum(gaps, out=gaps)

    def restore_counts(histories: slice) -> None:
        arrays["count"][histories] += _successors(arrays["count"], RowBlock(first_child, histories))

    orders = _histories(first_child, starts)
    for parts in orders:
        each_in_threads(restore_suffixes, parts, "Unpacking")
    if "count" in arrays:
        for parts in reversed(orders):
            each_in_threads(restore_counts, parts, "Unpacking")
        arrays["continuation"] += _predecessors(arrays, starts)
    if "total" in arrays:
        arrays["total"] = arrays["count"][: starts[-2]] - arrays["total"]


def _histories(first_child: Ints, starts: Sequence[int]) -> list[list[slice]]:
    """For each order from 2, its histories in blocks that suit a thread."""
    return [
        [slice(first + a, first + b) for a, b in blocks(first_child[first : stop + 1], BLOCK)]
        for first, stop in pairwise(starts[1:-1])
    ]


def _openings(
    first_child: Ints, suffix: Ints, histories: slice, starts: Sequence[int]
) -> tuple[Ints, Ints]:
    """Where each row that isn't empty begins in the block, and the least suffix it could have."""
    bounds = first_child[histories.start : histories.stop + 1]
    filled = np.flatnonzero(bounds[1:] > bounds[:-1])
    least = first_child.take(suffix[histories].take(filled))
    return bounds.take(filled) - bounds[0], least * (histories.start >= starts[2])


def _successors(count: Ints, rows: RowBlock) -> Ints:
    """The sum of each row's counts, which is nearly always its history's count."""
    return rows.sum(count[rows.nodes]).astype(count.dtype)


def _predecessors(arrays: Arrays, starts: Sequence[int]) -> Ints:
    """How many n-grams have each node as their suffix, which is nearly always its continuation."""
    found = np.zeros_like(arrays["continuation"])

    def tally(order: int) -> None:
        for at in range(starts[order], starts[order + 1], 16 * BLOCK):
            suffixes = arrays["suffix"][at : min(at + 16 * BLOCK, starts[order + 1])]
            np.add.at(found, suffixes, found.dtype.type(1))

    each_in_threads(tally, range(len(starts) - 2, 1, -1), "Tallying")
    return found
