"""Documents on their way to the tokeniser, in blocks that threads can take one each."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import NamedTuple, cast

import numpy as np

from smoothlab.errors import InputError
from smoothlab.files.sources import BLOCK_CHARACTERS
from smoothlab.support.arrays import Ints, offsets
from smoothlab.text.splitters import Tokens, text_of
from smoothlab.text.tokeniser import AS_GIVEN, Tokeniser
from smoothlab.text.wrapping import SAMPLE_CHARACTERS, whole_sentences, wrap_width

Record = str | Tokens  # A text, or its tokens.
_FIRST = np.zeros(1, np.int64)


class Block(NamedTuple):
    """Whole lines as they were written: a part of a file, some small files, or some records."""

    text: str
    tokeniser: Tokeniser
    files: Sequence[str]  # One for each document, or one for them all.
    starts: Ints = _FIRST  # The line of the block at which each document starts.
    widths: Sequence[int] = ()  # At which each document is wrapped. Empty if none is.
    continues: bool = False  # Whether its one document began in the block before.
    records: Sequence[str] = ()  # The documents' texts, unless they are files.
    rows: Sequence[int] = ()  # The line of its file at which each record starts.

    @property
    def wrapped(self) -> bool:
        return bool(self.widths)

    @property
    def is_tokens(self) -> bool:
        """Whether its records came as lists of tokens, and so were never written."""
        return self.tokeniser is AS_GIVEN

    @property
    def texts(self) -> Sequence[str]:
        """Its records, or else its lines: each gets a result."""
        return self.records or self.text.split("\n")[:-1]


def file_blocks(name: str, pieces: Iterable[str], tokeniser: Tokeniser) -> Iterator[Block]:
    """`pieces` are whole lines. The first decides whether they are wrapped."""
    pieces = iter(pieces)
    first = next(pieces, "")
    width, pieces = wrap_width(first, tokeniser), chain([first], pieces)
    for number, text in enumerate(whole_sentences(pieces, width) if width else pieces):
        if text:
            yield Block(text, tokeniser, [name], _FIRST, [width] if width else (), number > 0)


def gathered(blocks: Iterable[Block]) -> Iterator[Block]:
    """Small files joined, since each block has a cost of its own."""

    def alike(block: Block) -> tuple[bool, bool]:
        is_small = len(block.text) < SAMPLE_CHARACTERS and not (block.records or block.continues)
        return is_small, block.wrapped

    for (are_small, _), run in groupby(blocks, alike):
        while files := list(islice(run, 32 if are_small else 1)):
            if not files[1:]:
                yield files[0]
                continue
            texts, tokenisers, names, _, widths, *_ = zip(*files, strict=True)
            starts = offsets(np.array([text.count("\n") for text in texts]))[:-1]
            yield Block("".join(texts), tokenisers[0], [*chain(*names)], starts, [*chain(*widths)])


def python_blocks(
    records: Iterable[Record], tokeniser: Tokeniser, small: bool = False
) -> Iterator[Block]:
    """Each string, or list of tokens, is a document."""
    if isinstance(records, str | bytes | os.PathLike) or not isinstance(records, Iterable):
        raise InputError(
            f"Expected sentences, but got one {type(records).__name__}. "
            "Put a single sentence in a list, and give a file as smoothlab.Files(path)."
        )
    wanted = BLOCK_CHARACTERS // 8 if small else BLOCK_CHARACTERS
    remaining, size, row = iter(records), 256, 1
    while batch := list(islice(remaining, size)):
        characters = 1
        for block in record_blocks("", batch, range(row, row + len(batch)), tokeniser):
            characters += len(block.text)
            yield block
        row += len(batch)
        size = max(1, min(1 << 16, wanted * len(batch) // characters))


def record_blocks(
    name: str, records: Sequence[Record], rows: Sequence[int], tokeniser: Tokeniser
) -> Iterator[Block]:
    written = cast(Sequence[str], records)  # Joining them is the quickest way to find out.
    try:
        text = "\n".join(written) + "\n"
    except TypeError:
        done = 0
        for are_texts, run in groupby(records, lambda record: isinstance(record, str)):
            texts: list[str] = []
            try:
                texts.extend(text_of(record, tokeniser.splitter) for record in run)
            except InputError as error:
                place = f"{name}, line" if name else "Sentence"
                raise InputError(f"{place} {rows[done + len(texts)]:,}: {error}") from None
            rule = tokeniser if are_texts else AS_GIVEN
            yield from record_blocks(name, texts, rows[done : done + len(texts)], rule)
            done += len(texts)
        return
    text, starts, widths = with_plain_line_ends(text), np.arange(len(records)), []
    if text.count("\n") > len(records):
        plain = [with_plain_line_ends(f"{each}\n") for each in records]
        starts = offsets(np.array([each.count("\n") for each in plain]))[:-1]
        widths = [wrap_width(each, tokeniser) for each in plain]
    widths = widths if any(widths) else []
    yield Block(text, tokeniser, [name], starts, widths, False, written, rows)


def with_plain_line_ends(text: str) -> str:
    """As in a file, a carriage return ends a line. Every character keeps its place."""
    return text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in text else text
