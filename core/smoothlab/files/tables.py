"""`--column`: the text in one column of a CSV or TSV file, or one field of JSON Lines."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from smoothlab.errors import InputError
from smoothlab.files.delimited import ONE_COLUMN, TITLE_ROWS, Row, Table, is_number, tables
from smoothlab.files.sources import InputFile, sentence_blocks

_SAMPLE_CHARACTERS = 1 << 16


class Records(NamedTuple):
    """A block of rows or JSON objects."""

    texts: list[str | list[str]]  # As written. JSON may give a list of tokens.
    lines: list[int]  # Where each starts in the file.
    column: str
    rows: list[Any]  # Lists of cells under `names`, or JSON objects.
    names: Sequence[str] = ()
    raw: Sequence[str] = ()  # For JSON Lines, each record's line without its newline.
    note: str = ""  # What was taken as a header unasked. Only the first block has it.

    @property
    def fields(self) -> list[dict[str, Any]]:
        """Each record's whole mapping. It is made on demand, as training needs only the texts."""
        return self.rows if self.raw else [dict(zip(self.names, r, strict=True)) for r in self.rows]


def read_records(file: InputFile, column: str, encoding: str | None = None) -> Iterator[Records]:
    """Blocks of records. `column` is a name in the header or, from 1, a position."""
    blocks, sample = file.blocks(encoding, promptly=True), ""
    for block in blocks:
        sample += block
        # A pipe need not wait for a whole sample once its first line settles how to read it.
        is_named = bool(places(re.split("[,;|]", sample.partition("\n")[0]), column))
        if is_named or _is_json(file, sample) or len(sample) >= _SAMPLE_CHARACTERS:
            break
    if _is_json(file, sample):
        yield from _json_records(file, chain([sample], blocks), column)
    elif sample.strip():
        found = tables(file, sample[: sample.find("\n", _SAMPLE_CHARACTERS) + 1 or None])
        yield from _table_records(found, chain([sample], blocks), column)


def read_rows(file: InputFile, column: str, encoding: str | None = None) -> Iterator[Any]:
    from types import SimpleNamespace

    for block in read_records(file, column, encoding):
        texts = "".join(sentence_blocks(block.texts)).replace("\r", " ").split("\n")[:-1]
        yield SimpleNamespace(texts=texts, records=block.fields)


def read_texts(file: InputFile, column: str, encoding: str | None = None) -> Iterator[str]:
    return sentence_blocks(t for block in read_records(file, column, encoding) for t in block.texts)


def has_column(file: InputFile, column: str, encoding: str | None = None) -> bool:
    """Whether a file whose name says nothing is a table with this column. Prose is not."""
    if _is_json(file, sample := file.sample(encoding)):
        return column in (_object(sample.lstrip().partition("\n")[0]) or ())
    for table in tables(file, sample.removesuffix("\n") + "\n"):
        (_, _, is_tight, is_even), body = table.fit, table.body
        if not body or (table.delimiter == ONE_COLUMN and "\n\n" in sample.strip()):
            continue
        if places(body[0][1], column) and (is_tight or is_even or table.delimiter == ONE_COLUMN):
            return True
        if is_tight and is_even and len(body) > 1 and position(column, len(body[0][1])) >= 0:
            return all(sum(map(bool, cells)) > 1 for _, cells in body[:2])
    return False


def column_needed(file: InputFile, encoding: str | None = None) -> InputError:
    """The error for a table that was given without `--column`."""
    if "\0" in (sample := file.sample(encoding)) or "\ufffd" in sample:
        next(file.blocks(encoding))  # Bad bytes are the first thing to report.
    if not sample.strip():
        return InputError(f"{file} is empty. Choose a file that holds some text.")
    if not _is_json(file, sample):
        names = next(iter(tables(file, sample.removesuffix("\n") + "\n")[0].body), (0, []))[1]
    elif not (names := list(_object(sample.lstrip().partition("\n")[0]) or ())):
        return _not_json(file, 1)
    return InputError(
        f"{file} is a table, whose first row has {listed(names)}. Say which column holds the "
        "text with --column NAME, or --column NUMBER if there is no header. If it holds n-gram "
        "counts, give --kind counts; if plain text, --kind text."
    )


def _is_json(file: InputFile, sample: str) -> bool:
    return file.suffix in (".jsonl", ".ndjson", ".json") or bool(re.match(r'\s*\{\s*"', sample))


def _object(line: str) -> dict[str, Any] | None:
    try:
        return record if isinstance(record := json.loads(line), dict) else None
    except (ValueError, RecursionError):
        return None


def _not_json(file: InputFile, line: int) -> InputError:
    return InputError(
        f"{file}, line {line}, is not a JSON object. JSON Lines has one whole object on each "
        "line; `jq -c '.[]'` makes that of an array. For plain text, give --kind text."
    )


def _json_records(file: InputFile, blocks: Iterable[str], field: str) -> Iterator[Records]:
    first = 1
    for block in blocks:
        lines = {at: line for at, line in enumerate(block.split("\n"), first) if line.strip()}
        first += block.count("\n")
        records = Records([], list(lines), field, [], raw=list(lines.values()))
        for at, line in lines.items():
            if (record := _object(line)) is None:
                raise _not_json(file, at)
            if field not in record:
                raise InputError(
                    f"{file}, line {at}, has no field {field!r}. "
                    f"Give --column one of {listed(record)}."
                )
            text = "" if record[field] is None else record[field]
            if not all(isinstance(part, str) for part in (text if type(text) is list else [text])):
                raise InputError(
                    f"{file}, line {at}: {field!r} is {text!r:.40}, not text. "
                    "Give --column a field that holds a string, or a list of tokens."
                )
            records.texts.append(text)
            records.rows.append(record)
        if lines:
            yield records


def _table_records(found: list[Table], blocks: Iterable[str], column: str) -> Iterator[Records]:
    table, header, place, note = _find_column(found, column)
    width = len(header)
    names = [name.strip() for name in header]
    names = [f"{name}_{at + 1}" if name in names[:at] else name for at, name in enumerate(names)]
    for rows in table.rows(blocks):
        for line, cells in [row for row in rows if len(row[1]) != width]:
            is_cut = len(cells) < width and table.quotes != "csv" and '"' in "".join(cells)
            if is_cut or len(cells) <= place or "".join(cells[width:]).strip():
                raise table.bad_row(line, f"it has {len(cells)} fields, where {width} are expected")
            cells[:] = (cells + [""] * width)[:width]
        if width > 1 and not header[0].isdecimal():  # Files joined by `cat` repeat their header.
            rows = [row for row in rows if row[1] != header]
        if rows:
            texts: list[str | list[str]] = [cells[place] for _, cells in rows]
            lines, kept = [line for line, _ in rows], [cells for _, cells in rows]
            yield Records(texts, lines, names[place], kept, names, note=note)
            note = ""


def _find_column(found: list[Table], column: str) -> tuple[Table, list[str], int, str]:
    """The table below its header, the columns' names, this one's place, and any note."""
    best, file = found[0], found[0].file
    line, first = next(iter(best.body), (1, []))
    if (place := position(column, len(first))) < 0:
        for table in found:
            for line, names in table.top[:TITLE_ROWS]:
                if len(matching := places(names, column)) > 1:
                    raise InputError(
                        f"{file} has {len(matching)} columns called {column!r}. "
                        "Rename one, or give --column its number."
                    )
                if matching and (len(names) > 1 or table.delimiter == ONE_COLUMN):
                    return table._replace(start=line + 1), names, matching[0], ""
        raise InputError(
            f"{file} has no column {column!r}. Give --column one of {listed(first)}, "
            "or a number if there is no header."
        )
    if len(found) > 1 and best.fit == found[1].fit and best.fit[0]:
        one, other = best.delimiter, found[1].delimiter
        raise InputError(
            f"The columns of {file} could be parted by {one!r} or by {other!r}. "
            f"Put the line sep={one} or sep={other} at its top."
        )
    if _is_header(first, best.body[1:]):
        start, names = line + 1, first
    else:  # A row that fills one cell may be no title, so it stays.
        start = next(at for at, cells in best.top if len(cells) == len(first))
        names = [str(at + 1) for at in range(len(first))]
    left = [cell for at, cells in best.top if at < start for cell in cells if cell]
    note = f"The top of {file} was taken as a header, and left out: {listed(left)}." if left else ""
    return best._replace(start=start), names, place, note


def _is_header(first: list[str], below: Sequence[Row]) -> bool:
    """Whether a name stands over a column of numbers, or one word over one of sentences."""
    columns = [[row[at].strip() for _, row in below if at < len(row)] for at in range(len(first))]
    pairs = [(name, list(filter(None, cells))) for name, cells in zip(first, columns, strict=True)]
    if over_numbers := [name for name, cells in pairs if cells and all(map(is_number, cells))]:
        return any(name and not is_number(name) for name in over_numbers) or not any(over_numbers)
    return any(n.isidentifier() and len(c) > 1 and all(" " in s for s in c) for n, c in pairs)


def places(names: Sequence[str], column: str) -> list[int]:
    """Where this name is: as it is written, or else in any letter case."""
    wanted, *folded = (
        unicodedata.normalize("NFKC", n).strip().casefold() for n in (column, *names)
    )
    exact = [at for at, name in enumerate(names) if name == column]
    return exact or [at for at, name in enumerate(folded) if name == wanted]


def position(column: str, width: int) -> int:
    """The place of a column that is given by its number; otherwise -1."""
    return (
        int(column) - 1 if column.isdecimal() and len(column) < 9 and int(column) <= width else -1
    )


def listed(names: Iterable[str]) -> str:
    shown = [repr(name.strip()[:30]) for name in names]
    return ", ".join([*shown[:12], "..."] if len(shown) > 12 else shown)
