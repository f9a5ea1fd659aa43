"""`--group`: runs of records that have the same value in some columns."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from smoothlab.errors import InputError
from smoothlab.files.sources import InputFile
from smoothlab.files.tables import Records, listed, places, position

Key = tuple[Any, ...]


def whole_groups(
    blocks: Iterable[Records], columns: Sequence[str], file: InputFile
) -> Iterator[tuple[Records, list[Key]]]:
    """The same records, cut so that no group lies across two blocks, with each one's values."""
    held: Records | None = None
    keys: list[Key] = []
    for records in blocks:
        keys += zip(*(_values(records, column, file) for column in columns), strict=True)
        held = held.followed_by(records) if held else records
        last = len(keys) - 1
        while last and keys[last - 1] == keys[-1]:
            last -= 1
        if last:
            yield held.part(slice(last)), keys[:last]
            held, keys = held.part(slice(last, None)), keys[last:]
    if held:
        yield held, keys


def _values(records: Records, column: str, file: InputFile) -> list[Any]:
    if records.raw:
        values = [record.get(column) for record in records.rows]
    else:
        place = (places(records.names, column) or [position(column, len(records.names))])[0]
        if place < 0:
            raise InputError(
                f"{file} has no column {column!r}. Give --group one of {listed(records.names)}."
            )
        values = [cells[place].strip() or None for cells in records.rows]
    if None in values:
        raise InputError(
            f"{file}, line {records.lines[values.index(None)]}, has no value for {column!r}. "
            "Give --group a column that is filled in every row."
        )
    return values
