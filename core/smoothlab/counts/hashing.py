"""Finding keys in an array of them, by hashing."""

import numpy as np

from smoothlab.support.arrays import Ints
from smoothlab.support.kernels import WORTH_COMPILING, Kernel, prefetch, subroutine

_WORTH_HASHING = 200_000  # Fewer keys than this are searched in sorted order, with no compile.
_SCATTER = 0x2545F4914F6CDD1D
_AHEAD = 128


class Index:
    """The place of each key, or 0 if it is not there. Place 0 must hold -1.

    A slot holds a place, and in its spare high bits a tag from the hash, so that a search seldom
    reads any key but the right one.
    """

    def __init__(self, keys: Ints) -> None:
        self._keys, self._slots = keys[:1], np.zeros(0, np.int32)
        self.update(keys)

    def update(self, keys: Ints) -> None:
        """Take the same keys with more after them."""
        known, self._keys = len(self._keys), keys
        if len(keys) < _WORTH_HASHING:
            self._ordered, self._places = np.unique(keys, return_index=True)
            return
        if 3 * len(keys) > 2 * len(self._slots):
            known, self._slots = 1, np.zeros(5 * len(keys) // 2, np.int32)
            self._place_mask = min((1 << (2 * len(keys)).bit_length()) - 1, 2**31 - 1)
        _enter.sized(WORTH_COMPILING)(keys, known, self._slots, self._place_mask)

    def find(self, wanted: Ints) -> Ints:
        if len(self._keys) < _WORTH_HASHING:
            places = self._places.take(self._ordered.searchsorted(wanted), mode="clip")
            return np.where(self._keys.take(places) == wanted, places, 0).astype(np.int32)
        found = np.empty(len(wanted), np.int32)
        _find.sized(WORTH_COMPILING)(self._keys, self._slots, self._place_mask, wanted, found)
        return found


@subroutine
def _hashed(key: int, slots: int, place_mask: int) -> tuple[int, int]:
    """A key's first slot, and its tag."""
    mixed = (key ^ key >> 23) * _SCATTER
    return ((mixed >> 34) & 0x3FFFFFFF) * slots >> 30, (mixed >> 3) & 0x7FFFFFFF & ~place_mask


@subroutine
def _slot_of(key: int, keys: Ints, slots: Ints, place_mask: int) -> int:
    """The slot that holds the key, or the empty one where it belongs."""
    slot, tag = _hashed(key, len(slots), place_mask)
    while slots[slot] and not (
        slots[slot] & ~place_mask == tag and keys[slots[slot] & place_mask] == key
    ):
        slot = slot + 1 if slot + 1 < len(slots) else 0
    return slot


@Kernel
def _enter(keys: Ints, first: int, slots: Ints, place_mask: int) -> None:
    for place in range(first, len(keys)):
        ahead = keys[min(place + _AHEAD, len(keys) - 1)]
        prefetch(slots, _hashed(ahead, len(slots), place_mask)[0])
        slot = _slot_of(keys[place], keys, slots, place_mask)
        if not slots[slot]:
            slots[slot] = _hashed(keys[place], len(slots), place_mask)[1] | place


@Kernel
def _find(keys: Ints, slots: Ints, place_mask: int, wanted: Ints, found: Ints) -> None:
    """First take the tags' word for it, and then check: that way no read waits for another."""
    for at in range(len(wanted)):
        ahead = wanted[min(at + _AHEAD, len(wanted) - 1)]
        prefetch(slots, _hashed(ahead, len(slots), place_mask)[0])
        slot, tag = _hashed(wanted[at], len(slots), place_mask)
        while slots[slot] and slots[slot] & ~place_mask != tag:
            slot = slot + 1 if slot + 1 < len(slots) else 0
        found[at] = slots[slot] & place_mask
    for at in range(len(wanted)):
        prefetch(keys, found[min(at + _AHEAD, len(wanted) - 1)])
        if keys[found[at]] != wanted[at]:
            found[at] = slots[_slot_of(wanted[at], keys, slots, place_mask)] & place_mask
