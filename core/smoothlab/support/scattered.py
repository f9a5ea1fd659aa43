"""Reading and writing at scattered places of a flat array.

Once it outgrows the cache, a kernel that asks memory ahead is three times as fast as NumPy.
"""

import numpy as np

from smoothlab.support.arrays import Array, Ints, frozen
from smoothlab.support.kernels import POSITIVE, WORTH_COMPILING, Kernel, prefetch, subroutine

_LARGE = 1 << 22  # Items. No small corpus has such an array, so none waits for a compile.
_MANY = 4096  # Places. Nor does a keystroke, which asks for few.
_AHEAD = 256


def gather(array: Array, places: Ints) -> Array:
    """`array.take(places)`, where none is negative."""
    if _is_small_job(array, places):
        return array.take(places)
    values = np.empty(len(places), array.dtype)
    _gather.sized(WORTH_COMPILING)(
        frozen(_as_integers(array)), frozen(places), _as_integers(values)
    )
    return values


def scatter(array: Array, places: Ints, values: Array) -> None:
    """`array[places] = values`, with a value for each place."""
    if _is_small_job(array, places):
        array[places] = values
    else:
        _store(array, places, values, adds=False)


def add_at(array: Array, places: Ints, values: Array | int) -> None:
    """`np.add.at`: a place that is repeated gains each of its values."""
    if _is_small_job(array, places):
        np.add.at(array, places, np.asarray(values, array.dtype))
    else:
        _store(array, places, values, adds=True)


def _is_small_job(array: Array, places: Ints) -> bool:
    return len(array) < _LARGE or len(places) < _MANY


def _as_integers(array: Array) -> Ints:
    """So that types of one width share a compile."""
    return array.view(f"i{array.itemsize}")


def _store(array: Array, places: Ints, values: Array | int, adds: bool) -> None:
    each = np.ascontiguousarray(np.broadcast_to(values, len(places)), array.dtype)
    _scatter.sized(WORTH_COMPILING)(array, frozen(places), frozen(each), adds)


@subroutine
def _place(array: Array, places: Ints, at: int) -> int:
    prefetch(array, places[min(at + _AHEAD, len(places) - 1) & POSITIVE])
    place: int = places[at] & POSITIVE
    if place >= len(array):
        raise IndexError
    return place


@Kernel
def _gather(array: Ints, places: Ints, values: Ints) -> None:
    for at in range(len(places)):
        values[at] = array[_place(array, places, at)]


@Kernel
def _scatter(array: Array, places: Ints, values: Array, adds: bool) -> None:
    for at in range(len(places)):
        place = _place(array, places, at)
        array[place] = array[place] + values[at] if adds else values[at]
