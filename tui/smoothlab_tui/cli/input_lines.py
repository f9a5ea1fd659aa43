"""Lines or records that stream through a command, with the user's own fields kept."""

import json
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from smoothlab import BLOCK_CHARACTERS, Array, Files, InputError, Ints, Records, Sentences
from smoothlab.output import Cells, Column, as_json


class InputLines:
    """A block of them. A field that has one of a command's `own` names is renamed."""

    first_line = 1

    def __init__(self, count: int, records: Records | None = None) -> None:
        """`records` are the rows of a table that the lines came from."""
        self.records, self.fields = records, records.fields if records else [{}] * count
        names = dict.fromkeys(name for fields in self.fields for name in fields) if records else {}
        self.kept_names = [name for name in names if records and name != records.column]

    @property
    def numbers(self) -> Ints:
        return np.arange(self.first_line, self.first_line + len(self.fields))

    def kept_columns(self, own: Collection[str], copies: Array | int = 1) -> Iterator[Column]:
        """The user's own columns, with each cell repeated for each of its line's rows."""
        places = np.repeat(np.arange(len(self.fields)), copies)
        for name in self.kept_names:
            texts = [_as_cell(record.get(name)) for record in self.fields]
            yield Column(_kept_name(name, own), _kept_name(name, own), Cells(texts, places))

    def json_openings(self, own: set[str], texts: Sequence[str]) -> Iterator[str]:
        """Each object up to its text, with the user's own fields as they came."""
        records = self.records
        for at, (text, fields) in enumerate(zip(texts, self.fields, strict=True)):
            if records is None:
                yield f'{{"text": {as_json(text)}'
                continue
            has_text = records.column == "text"
            clashes = (own & fields.keys()) - ({"text"} if has_text else set())
            raw = records.raw[at].strip() if records.raw else ""
            # NaN, which JSON lacks, becomes null; and nothing may steer a terminal.
            if not raw or clashes or not raw.isprintable() or "NaN" in raw or "Infinity" in raw:
                kept = {_kept_name(name, clashes): value for name, value in fields.items()}
                raw = as_json(json.loads(json.dumps(kept), parse_constant=lambda _: None))
            yield raw[:-1] if has_text else f'{raw[:-1]}, "text": {as_json(text)}'


Lines = TypeVar("Lines", bound=InputLines)


def _kept_name(name: str, own: Collection[str]) -> str:
    return f"input_{name}" if name in own or not name else name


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


def as_they_come(files: Files) -> Iterator[tuple[Sentences, Records | None]]:
    """Each file of lines, or each block of a table's texts with its records."""
    for file in files.files:
        file.is_live = True
    for one in files.one_by_one():
        if one.kinds == ["table"]:
            yield from ((records.texts, records) for records in one.records(one.files[0]))
        else:
            yield one, None


def numbered(blocks: Iterable[Lines], name: str, has_heading: bool) -> Iterator[Lines]:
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
