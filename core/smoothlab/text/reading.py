"""Reading a whole training text."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from smoothlab.errors import InputError
from smoothlab.support.limits import MAX_TOKENS
from smoothlab.support.memory import require_memory, within_memory
from smoothlab.support.threads import in_threads
from smoothlab.text.blocks import Block
from smoothlab.text.documents import Collector, Documents
from smoothlab.text.encoder import Encoder
from smoothlab.text.stream import GrowingVocabulary, Text
from smoothlab.text.tokeniser import AS_GIVEN, Tokeniser
from smoothlab.text.vocabulary import END

_MEMORY_CHECK_TOKENS = 1_000_000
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
    growing, collector = GrowingVocabulary(), Collector()
    encoder = Encoder(growing.identify)
    encoder.expect(tokeniser, size)
    parts, total = [np.array([END], np.int32)], 1
    is_prose, was_tokenised = False, True
    with within_memory(f"Reading {name or 'the text'}", _USE_A_PART):
        for encoded in in_threads(encoder.encode, blocks):
            parts.append(encoded.ids)
            before, total = total, total + len(encoded.ids)
            if before // _MEMORY_CHECK_TOKENS < total // _MEMORY_CHECK_TOKENS:
                _require_room(name or "the text", total)
            if keep:
                collector.add(encoded.block, encoded.line_ends + before)
            is_prose |= encoded.is_prose
            was_tokenised &= encoded.block.tokeniser is AS_GIVEN
        vocabulary, final = growing.finish()
        tokens, done = np.empty(total, np.int32), 0
        for part in parts:
            final.take(part, out=tokens[done : (done := done + len(part))], mode="clip")
    if total == 1:
        raise InputError(
            f"{name} is empty: it has no words. Choose a file that holds some text."
            if name
            else "There are no words in the sentences. (A generator can be read only once.)"
        )
    text = Text(vocabulary, {"tokens": tokens})
    return Read(text, collector.finish(text, tokeniser) if keep else None, is_prose, was_tokenised)


def _require_room(name: str, tokens: int) -> None:
    """A pipe's size is not known beforehand. Counting will take at least 12 bytes a token."""
    if tokens > MAX_TOKENS:
        raise InputError(f"The text has over {MAX_TOKENS:,} tokens. Use a part of it.")
    so_far = f"Counting just the first {tokens / 1e6:,.0f} million tokens of {name}"
    require_memory(12 * tokens, so_far, _USE_A_PART, compiling=True)
