"""Lines or records that stream through a command, with the user's own fields kept."""

import json
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from smoothlab import BLOCK_CHARACTERS, Array, Files, InputError, Ints, Records, Sentences
from smoothlab.output import Cells, Column, as_json
from smoothlab_tui.cli.raw_json import escaped, mended


class InputLines:
    """A block of them. A field that has one of a command's `own` names is renamed."""

    first_line = 1

    def __init__(self, count: int, records: Records | None = None) -> None:
        """`records` are the rows of a table that the lines came from."""
        self.records, self.fields = records, records.fields if records else [{}] * count
        names = dict.fromkeys(chain.from_iterable(self.fields)) if records else {}
        self.kept_names = [name for name in names if records and name != records.column]

    @property
    def numbers(self) -> Ints:
        return np.arange(self.first_line, self.first_line + len(self.fields))

    def kept_columns(self, own: Collection[str], copies: Array | int = 1) -> Iterator[Column]:
        """The user's own columns, with each cell repeated for each of its line's rows."""
        places = np.repeat(np.arange(len(self.fields)), copies)
        renamed = _renamed(self.kept_names, {"", *own})
        for name in self.kept_names:
            cells = Cells([_as_cell(record.get(name)) for record in self.fields], places)
            yield Column(renamed.get(name, name), renamed.get(name, name), cells)

    def json_openings(self, own: set[str], texts: Sequence[str] | None) -> Iterator[str]:
        """Each object without its last brace: the user's own fields as they came, and any text."""
        if (records := self.records) is None:
            yield from (f'{{"text": {as_json(text)}' for text in texts or ())
            return
        texts = None if records.column == "text" else texts
        own = own | {"text"} if texts else own
        for at, fields in enumerate(self.fields):
            line = escaped(records.raw[at].strip()) if records.raw else as_json(fields)
            opening = mended(line, {} if own.isdisjoint(fields) else _renamed(fields, own))[:-1]
            yield f'{opening}, "text": {as_json(texts[at])}' if texts else opening


def _renamed(names: Collection[str], own: Collection[str]) -> dict[str, str]:
    """A name that nothing else has, for each that is one of `own`."""
    renamed = {name: f"input_{name}" for name in names if name in own}
    for name in renamed:
        while renamed[name] in names:
            renamed[name] = f"input_{renamed[name]}"
    return renamed


def _as_cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def widen_pipe() -> None:
    """Let a fast writer get a whole block ahead: scoring many small ones takes twice as long."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # It is no pipe, or may not grow.
            fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, BLOCK_CHARACTERS)


def one_by_one(files: Files) -> Iterator[Files]:
    """Each file, set to give its lines as they come."""
    for file in files.files:
        file.is_live = True
    return files.one_by_one()


def as_they_come(files: Files) -> Iterator[tuple[Sentences, Records | None]]:
    """Each file of lines, or each block of a table's texts with its records."""
    for one in one_by_one(files):
        if one.kinds == ["table"]:
            yield from ((records.texts, records) for records in one.records(one.files[0]))
        else:
            yield one, None


def numbered[Lines: InputLines](
    blocks: Iterable[Lines], name: str, has_heading: bool
) -> Iterator[Lines]:
    """The blocks of the input of this name, counted through and under the first one's heading."""
    line, heading = 1, None
    for block in blocks:
        heading = block.kept_names if heading is None else heading
        if has_heading and (late := [field for field in block.kept_names if field not in heading]):
            raise InputError(
                f"The field {late[0]!r} of {name} first comes after line {line - 1:,}, "
                "too late for the heading. Give every row the same fields, or use --json."
            )
        block.first_line, block.kept_names = line, heading
        yield block
        line += len(block.fields)
