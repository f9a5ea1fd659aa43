"""How long a text is, in units that no tokeniser changes: bytes, and words as they are written."""

import re
from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Ints
from smoothlab.text.blocks import Block
from smoothlab.text.splitters import CHUNK

_WRITTEN_WORD = re.compile(r"\S+")
_WIDE_SPACES = (
    "\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)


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


def total_size(block: Block) -> tuple[int, int]:
    """The sums of `sizes`, sooner. Lists of tokens have no written form, so they count as 0."""
    if block.is_tokens:
        return 0, 0
    data = _with_plain_spaces(block.text)
    is_end = data == ord("\n")
    is_space = is_end | (data == ord(" "))
    # The block has a space for the first half of a record's CR LF.
    halves = "\n".join([*block.records, ""]).count("\r\n") if " \n" in block.text else 0
    size = len(data) - np.count_nonzero(is_end) - halves
    return int(size), int(np.count_nonzero(is_space[1:] > is_space[:-1]))


def _with_plain_spaces(text: str) -> Ints:
    """Its bytes, with each byte of any other white space as a space."""
    for space in "\t\v\f\x1c\x1d\x1e\x1f" + ("" if text.isascii() else _WIDE_SPACES):
        if space in text:
            text = text.replace(space, " " * len(space.encode()))
    return np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)
