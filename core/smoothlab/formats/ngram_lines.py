"""Lines of words and numbers, in and out: what ARPA files and counts tables have in common."""

import numpy as np

from smoothlab.support.arrays import Ints

NEWLINE, TAB, SPACE, MINUS, POINT, ZERO = b"\n\t -.0"
PADDING = bytes(24)  # After the text, so that a kernel may read or write past a word's end.


class BadEntry(Exception):
    """The entry with this index in its block can't be read."""

    def __init__(self, index: int, why: str, remedy: str = "") -> None:
        self.index, self.why, self.remedy = index, why, remedy


def eights(buffer: bytes | memoryview) -> Ints:
    """Element i is the eight bytes from byte i. Only a compiled kernel can use these."""
    return np.ndarray(memoryview(buffer).nbytes - 7, "<i8", buffer, strides=(1,))
