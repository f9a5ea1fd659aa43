"""Finding the ids of a large ARPA file's words straight from its bytes."""

import numpy as np

from smoothlab.formats.arpa.scanning import FIRST_BYTES, Scanned
from smoothlab.formats.ngram_lines import NEWLINE, PADDING, eights
from smoothlab.support.arrays import Ints
from smoothlab.support.kernels import WORTH_COMPILING, Kernel, prefetch, subroutine

_KEY_BYTES = 12
_SCATTER = 0x2545F4914F6CDD1D
_ID = 0xFFFFFFFF
_AHEAD = 32


class WordTable:
    """A hash table of fixed words, which threads can share.

    A slot is two numbers: a word's first eight bytes; and its next four above its id. A longer word
    has a hash of its other bytes in place of those four, and is checked against its spelling.
    """

    def __init__(self, lines: bytes, first_id: int, commonest: Ints) -> None:
        """The words are entered in the order of `commonest`, so those are found at first try."""
        ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == NEWLINE) + 1
        self._pool = eights(lines + PADDING)
        self._starts = np.concatenate([np.zeros(first_id + 1, np.int64), ends])
        self._slots = np.zeros(4 << len(ends).bit_length(), np.int64)
        starts, stops = np.array(
            [self._starts[commonest], ends[commonest - first_id] - 1], np.uint32
        )
        _enter.sized(WORTH_COMPILING)(
            *self._keys(self._pool, starts, stops), commonest, self._slots
        )

    def _keys(self, text: Ints, starts: Ints, stops: Ints) -> tuple[Ints, Ints, Ints]:
        heads, tails = np.empty((2, len(starts)), np.int64)
        homes = np.empty(len(starts), np.uint32)
        _keys.sized(WORTH_COMPILING)(text, starts, stops, len(self._slots), heads, tails, homes)
        return heads, tails, homes

    def ids(self, scanned: Scanned) -> Ints:
        """0 for a word that isn't there."""
        words = eights(scanned.padded), scanned.starts, scanned.stops
        ids = np.empty(len(scanned.starts), np.int32)
        _look_up.sized(WORTH_COMPILING)(
            *words, *self._keys(*words), self._slots, self._pool, self._starts, ids
        )
        return ids


@subroutine
def _first_bytes(text: Ints, at: int, stop: int) -> int:
    return int(text[np.uint64(at)] & FIRST_BYTES[np.uint64(min(max(stop - at, 0), 8))])


@Kernel
def _keys(
    text: Ints, starts: Ints, stops: Ints, slots: int, heads: Ints, tails: Ints, homes: Ints
) -> None:
    for word in range(len(starts)):
        start, stop = int(np.int64(starts[word])), int(np.int64(stops[word]))
        head, tail = _first_bytes(text, start, stop), _first_bytes(text, start + 8, stop)
        if stop - start > _KEY_BYTES:
            while start + 16 < stop:
                start += 8
                tail = (tail ^ tail >> 29) * _SCATTER + _first_bytes(text, start + 8, stop)
            tail = (tail * _SCATTER >> 32) & 0xFFFFFE00 | 256  # No short word has this tail.
        heads[word], tails[word] = head, tail << 32
        homes[word] = ((head ^ head >> 29) + (tail << 17)) * _SCATTER >> 34 & (slots - 2)


@Kernel
def _enter(heads: Ints, tails: Ints, homes: Ints, ids: Ints, slots: Ints) -> None:
    for word in range(len(ids)):
        slot = int(np.int64(homes[word]))
        while slots[slot + 1]:
            slot = (slot + 2) & (len(slots) - 1)
        slots[slot], slots[slot + 1] = heads[word], tails[word] | ids[word]


@subroutine
def _same(text: Ints, start: int, stop: int, pool: Ints, pooled: int, pooled_stop: int) -> bool:
    if stop - start != pooled_stop - pooled:
        return False
    while start + 8 < stop:
        start, pooled = start + 8, pooled + 8
        if _first_bytes(text, start, stop) != _first_bytes(pool, pooled, pooled_stop):
            return False
    return True


@Kernel
def _look_up(
    text: Ints,
    starts: Ints,
    stops: Ints,
    heads: Ints,
    tails: Ints,
    homes: Ints,
    slots: Ints,
    pool: Ints,
    pooled: Ints,
    ids: Ints,
) -> None:
    for word in range(len(ids)):
        prefetch(slots, homes[np.uint64(min(word + _AHEAD, len(ids) - 1))])
        slot = int(np.int64(homes[word]))
        start, stop = int(np.int64(starts[word])), int(np.int64(stops[word]))
        while True:
            head, tail = slots[np.uint64(slot)], slots[np.uint64(slot + 1)]
            its = tail & _ID
            if not its:
                break
            if (head ^ heads[word]) | (tail - its ^ tails[word]) == 0 and (
                stop - start <= _KEY_BYTES
                or _same(text, start, stop, pool, pooled[its], pooled[its + 1] - 1)
            ):
                break
            slot = (slot + 2) & (len(slots) - 1)
        ids[word] = its
