"""Reading a whole training text."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from smoothlab.errors import InputError
from smoothlab.support.arrays import Growing
from smoothlab.support.limits import MAX_TOKENS
from smoothlab.support.memory import require_memory, within_memory
from smoothlab.support.threads import in_threads
from smoothlab.text.blocks import Block
from smoothlab.text.documents import Collector, Documents
from smoothlab.text.encoder import Encoder
from smoothlab.text.stream import Text
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.vocabulary import END, GrowingVocabulary

_MEMORY_CHECK_TOKENS = 1_000_000
_PART = 1 << 17
_USE_A_PART = "Try a part of the text, or a larger machine."


class Read(NamedTuple):
    text: Text
    documents: Documents | None
    is_prose: bool
    was_tokenised: bool  # Whether all of it came as lists of tokens.


def read_text(
    name: str, blocks: Iterable[Block], tokeniser: Tokeniser, size: int = 0, keep: bool = True
) -> Read:
    """`size` is roughly how many characters are coming. Without `keep`, only tokens are kept."""
    growing, collector = GrowingVocabulary(size), Collector()
    encoder = Encoder(growing.find, size)
    tokens = Growing(np.array([END], np.int32), size // 2)
    is_prose, was_tokenised = False, True
    with within_memory(f"Reading {name or 'the text'}", _USE_A_PART):
        for encoded in in_threads(encoder.encode, blocks):
            before = len(tokens.array)
            tokens.extend(encoded.ids)
            if before // _MEMORY_CHECK_TOKENS < len(tokens.array) // _MEMORY_CHECK_TOKENS:
                _require_room(name or "the text", len(tokens.array))
            if keep:
                collector.add(encoded.block, encoded.utf8, encoded.line_ends + before)
            is_prose |= encoded.is_prose
            was_tokenised &= encoded.block.is_tokens
        del encoder
        vocabulary, final = growing.finish()
        parts = np.array_split(tokens.array, len(tokens.array) // _PART + 1)
        list(in_threads(lambda part: np.copyto(part, final.take(part)), parts))
    if len(tokens.array) == 1:
        raise InputError(
            f"{name} is empty: it has no words. Choose a file that holds some text."
            if name
            else "There are no words in the sentences. (A generator can be read only once.)"
        )
    text = Text(vocabulary, {"tokens": tokens.array})
    return Read(text, collector.finish(text, tokeniser) if keep else None, is_prose, was_tokenised)


def _require_room(name: str, tokens: int) -> None:
    """A pipe's size is not known beforehand. Counting will take at least 12 bytes a token."""
    if tokens > MAX_TOKENS:
        raise InputError(f"The text has over {MAX_TOKENS:,} tokens. Use a part of it.")
    so_far = f"Counting just the first {tokens / 1e6:,.0f} million tokens of {name}"
    require_memory(12 * tokens, so_far, _USE_A_PART, compiling=True)
