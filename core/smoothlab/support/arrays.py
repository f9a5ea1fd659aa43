"""Array types, and the few array idioms that the engine uses everywhere."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[Any]  # 32-bit where stored, 64-bit where computed.
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Arrays = Mapping[str, Array]  # A saved model's mapping checks each array on first use.

_BLOCK = 256
PADDING = bytes(24)  # After a text, so that a kernel may read or write past a word's end.
FIRST_BYTES = np.array([(1 << 8 * length) - 1 for length in range(8)] + [-1], np.int64)  # Masks.


class Streamed(NamedTuple):
    """An array that is never whole in memory."""

    dtype: np.dtype[Any]
    length: int
    pieces: Iterable[Array]

    @property
    def nbytes(self) -> int:
        return self.length * self.dtype.itemsize


def eights(buffer: bytes | memoryview) -> Ints:
    """Element i is the eight bytes from byte i."""
    return np.ndarray(memoryview(buffer).nbytes - 7, "<i8", buffer, strides=(1,))


def line_count(data: bytes) -> int:
    """Ten times as fast as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def offsets(lengths: Ints) -> Ints:
    """Where each run starts when runs of these lengths lie end to end, and where the last ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """All of `range(start, start + length)`, end to end."""
    placed = offsets(lengths)
    indices = np.repeat(starts - placed[:-1], lengths)
    indices += np.arange(placed[-1])
    return indices


def run_starts(ordered: Array) -> Flags:
    """True where a value differs from the one before it."""
    starts = np.ones(len(ordered), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def best(values: Floats | Ints, top: int) -> Ints:
    """The places of the largest values, largest first and ties in order."""
    if len(values) <= 4 * _BLOCK or top * _BLOCK >= len(values):
        return np.argsort(-values, kind="stable")[:top]
    # The best values lie in the blocks with the best maxima, which one quick pass finds.
    starts = np.arange(0, len(values), _BLOCK)
    starts = np.sort(starts.take(best(np.maximum.reduceat(values, starts), top)))
    inside = ranges(starts, np.minimum(_BLOCK, len(values) - starts))
    least = np.partition(values.take(inside), -top)[-top] if top else np.inf
    inside = inside[values.take(inside) >= least]
    return inside.take(np.argsort(-values.take(inside), kind="stable")[:top])


def blocks(bounds: Ints, size: int) -> list[tuple[int, int]]:
    """Group the runs that `bounds` delimits into ranges of runs with about `size` items each."""
    wanted = np.arange(bounds[0], bounds[-1], size, dtype=bounds.dtype)
    holding = np.searchsorted(bounds, wanted, side="right") - 1
    return list(pairwise(sorted({0, *holding.tolist(), len(bounds) - 1})))


def frozen(array: Array) -> Array:
    """A read-only view, so that built and memory-mapped arrays share one compiled kernel."""
    view = array.view()
    view.flags.writeable = False
    return view


class Growing:
    """An array that is appended to. Room that is never written takes no memory."""

    def __init__(self, first: Array, room: int) -> None:
        self._room = np.zeros((len(first) + room, *first.shape[1:]), first.dtype)
        self.array = self._room[:0]
        self.extend(first)

    def reserve(self, length: int) -> None:
        """Make sure that this many more will fit without a move."""
        held = len(self.array)
        if held + length > len(self._room):
            self._room = np.zeros((2 * (held + length), *self._room.shape[1:]), self._room.dtype)
            self._room[:held] = self.array
            self.array = self._room[:held]

    def grow(self, length: int) -> Array:
        """Append zeros, and give them to be written in."""
        self.reserve(length)
        self.array = self._room[: len(self.array) + length]
        return self.array[len(self.array) - length :]

    def extend(self, more: Array) -> None:
        self.grow(len(more))[:] = more

    def finished(self) -> Array:
        """Give back the spare room. No earlier view may be used after this."""
        self._room.resize(self.array.shape, refcheck=False)
        self.array = self._room
        return self.array
