"""A block of text to a stream of word ids, in which END closes each sentence."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Flags, Ints
from smoothlab.text.blocks import Block
from smoothlab.text.chunk_table import LINE_END
from smoothlab.text.chunks import ChunkCache
from smoothlab.text.sentences import marked
from smoothlab.text.tokeniser import RUNS_ON, SPACE, Tokeniser
from smoothlab.text.vocabulary import END, START
from smoothlab.text.wrapping import soft_breaks


class Encoded(NamedTuple):
    block: Block
    ids: Ints
    line_ends: Ints  # The place after each line's last token. A blank line has none.
    is_prose: bool  # Whether its sentences are not just its lines.
    utf8: bytes  # The block's text.

    @property
    def document_starts(self) -> Ints:
        """The place at which each document that begins in this block starts."""
        return np.append(0, self.line_ends).take(self.block.starts[self.block.continues :])


def spare_markers(ids: Ints) -> Ints:
    """The places of markers that end no words. Every START among `ids` becomes END."""
    markers = np.flatnonzero(ids <= END)
    markers = markers[ids.take(markers) >= START]
    ids[markers] = END
    spare: Ints = markers[np.diff(markers, prepend=-1) == 1]
    return spare


class Encoder:
    """Encodes blocks, from any number of threads."""

    def __init__(self, find: Callable[[bytes], Ints], expected: int = 0) -> None:
        """`find` gives the ids of tokens between white space. `expected` is the text's size."""
        self._find, self.expected = find, expected
        self._caches: dict[Tokeniser, ChunkCache] = {}

    def encode(self, block: Block) -> Encoded:
        tokeniser = block.tokeniser
        text, inner_ends = block.text, 0
        if tokeniser.finds_sentences:
            text, inner_ends = marked(text, across_lines=block.wrapped)
        soft_lines = np.flatnonzero(_soft_lines(block))
        if tokeniser.splitter and block.wrapped:
            text = _running_on(text, soft_lines)
        utf8, text = _utf8(block.text), tokeniser.prepared(text)
        ids = self._ids(utf8 if text is block.text else _utf8(text), tokeniser)
        newlines = np.flatnonzero(ids == LINE_END)
        ids[newlines] = END
        soft, line_ends = newlines.take(soft_lines), newlines + 1
        is_prose = bool(len(soft) or inner_ends)
        if tokeniser.spaced and len(soft):  # The break is a gap, unless a marker stands beside it.
            by_marker = np.isin([ids.take(soft - 1), ids.take(soft + 1)], [START, END]).any(axis=0)
            ids[soft[~by_marker]] = self._find(f"{SPACE}\n".encode())[0]
            line_ends[soft_lines[~by_marker]] -= 1  # A gap goes with the word after it.
            soft = soft[by_marker]
        ids, line_ends = _without(soft, ids, line_ends)
        return Encoded(block, *_without(spare_markers(ids), ids, line_ends), is_prose, utf8)

    def _ids(self, text: bytes, tokeniser: Tokeniser) -> Ints:
        if tokeniser.is_verbatim:
            return self._find(text)

        def ids_of(chunks: bytes) -> Ints:
            tokens = tokeniser.split_chunks(chunks.decode(errors="surrogatepass"))
            return self._find(_utf8(" ".join(tokens)))

        return self._caches.setdefault(tokeniser, ChunkCache(ids_of)).ids(text, self.expected)


def _utf8(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _soft_lines(block: Block) -> Flags:
    if not block.wrapped:
        return np.zeros(0, np.bool_)
    lines = block.text.split("\n")[:-1]
    spans = zip(pairwise([*block.starts.tolist(), len(lines)]), block.widths, strict=True)
    return np.concatenate([soft_breaks(lines[a:b], width) for (a, b), width in spans])


def _running_on(text: str, soft_lines: Ints) -> str:
    """Subwords hold the space before them, so a line that goes on with a sentence needs its own."""
    lines = text.split("\n")
    for at in soft_lines.tolist():
        if not lines[at].rstrip().endswith("</s>"):
            lines[at + 1] = RUNS_ON + lines[at + 1].lstrip(" \t")
    return "\n".join(lines)


def _without(places: Ints, ids: Ints, line_ends: Ints) -> tuple[Ints, Ints]:
    if not len(places):
        return ids, line_ends
    return np.delete(ids, places), line_ends - places.searchsorted(line_ends)
