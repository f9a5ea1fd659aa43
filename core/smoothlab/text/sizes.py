"""How long a text is, in units that no tokeniser changes: bytes, and words as they are written."""

import re
from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Flags, Ints
from smoothlab.text.blocks import Block
from smoothlab.text.splitters import CHUNK

_WRITTEN_WORD = re.compile(r"\S+")
_WIDE_SPACES = (
    "\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)


class Sizes(NamedTuple):
    """Of each line or record. Bytes are UTF-8's, without the line end that closes it."""

    bytes: Ints
    words: Ints


def written_words(text: str) -> list[re.Match[str]]:
    """What stands between spaces. Failing that, no-break spaces, which can be tokens."""
    return list(_WRITTEN_WORD.finditer(text)) or list(CHUNK.finditer(text))


def sizes(block: Block) -> Sizes:
    data = _with_plain_spaces(block.text)
    ends = np.flatnonzero(data == ord("\n"))
    if block.records:
        ends = ends.take(np.append(block.starts[1:], len(ends)) - 1)
    words = np.flatnonzero(_word_ends(data)).searchsorted(ends)
    return Sizes(np.diff(ends, prepend=-1) - 1, np.diff(words, prepend=0))


def total_size(block: Block) -> tuple[int, int]:
    """The sums of `sizes`, sooner. Lists of tokens have no written form, so they count as 0."""
    if block.is_tokens:
        return 0, 0
    data = _with_plain_spaces(block.text)
    ends = len(block.records) or np.count_nonzero(data == ord("\n"))
    return len(data) - int(ends), int(np.count_nonzero(_word_ends(data)))


def _with_plain_spaces(text: str) -> Ints:
    """Its bytes, with each byte of any other white space as a space."""
    for space in "\t\v\f\x1c\x1d\x1e\x1f" + ("" if text.isascii() else _WIDE_SPACES):
        if space in text:
            text = text.replace(space, " " * len(space.encode()))
    return np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)


def _word_ends(data: Ints) -> Flags:
    is_space = (data == ord(" ")) | (data == ord("\n"))
    ends: Flags = is_space[1:] > is_space[:-1]
    return ends
