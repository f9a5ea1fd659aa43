"""How long a text is, in units that no tokeniser changes: bytes, and words as they are written."""

import re
from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Flags, Ints, ranges
from smoothlab.text.blocks import Block
from smoothlab.text.splitters import CHUNK

_WRITTEN_WORD = re.compile(r"\S+")
_WIDE_CODES = 0x85, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000
_WIDE_SPACES = np.array([int.from_bytes(chr(code).encode()) for code in _WIDE_CODES])  # Rising.


class Sizes(NamedTuple):
    """Of each line or record. Bytes are UTF-8's, without line ends, which vary with the source."""

    bytes: Ints
    words: Ints


def written_words(text: str) -> list[re.Match[str]]:
    """What stands between spaces. Failing that, no-break spaces, which can be tokens."""
    return list(_WRITTEN_WORD.finditer(text)) or list(CHUNK.finditer(text))


def byte_count(text: str) -> int:
    return len(text.encode(errors="surrogatepass")) - text.count("\n") - text.count("\r")


def sizes(block: Block) -> Sizes:
    texts = block.texts
    counts = [[byte_count(text) for text in texts], [len(text.split()) for text in texts]]
    return Sizes(*np.array(counts, np.int64))


def total_size(block: Block, utf8: bytes) -> tuple[int, int]:
    """The sums of `sizes`, sooner. Lists of tokens have no written form, so they count as 0."""
    if block.is_tokens:
        return 0, 0
    data = np.frombuffer(utf8, np.uint8)
    is_space = (data - ord("\t") < 5) | (data - ord("\x1c") < 5)  # Each is the first of five.
    if not block.text.isascii():
        _flag_wide_spaces(data, is_space)
    # The block has a space for the first half of a record's CR LF.
    halves = "\n".join([*block.records, ""]).count("\r\n") if block.records else 0
    size = len(data) - np.count_nonzero(data == ord("\n")) - halves
    return int(size), int(np.count_nonzero(is_space[1:] > is_space[:-1]))


def _flag_wide_spaces(data: Ints, is_space: Flags) -> None:
    first, second = data[:-2], data[1:-1]
    leads = np.flatnonzero(
        (first == 0xC2) | (first - 0xE1 < 3) & ((second < 0x82) | (second == 0x9A))
    )
    signs = np.zeros(len(leads), np.int32)
    for length in (1, 2, 3):
        signs = signs << 8 | data.take(leads + (length - 1))
        found = leads[_WIDE_SPACES.take(_WIDE_SPACES.searchsorted(signs), mode="clip") == signs]
        is_space[ranges(found, np.full(len(found), length))] = True
