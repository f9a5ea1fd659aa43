"""`--column`: the text in one column of a CSV or TSV file, or one field of JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, takewhile, zip_longest
from typing import Any, NamedTuple
from unicodedata import normalize

from smoothlab.errors import InputError
from smoothlab.files.delimited import ONE_COLUMN, SAMPLE_CHARACTERS, Table, is_number, tables
from smoothlab.files.sources import InputFile

# Python refuses to convert an integer of thousands of digits, so the second leaves those as text.
_DECODERS = json.JSONDecoder(), json.JSONDecoder(parse_int=lambda n: n if n[100:] else int(n))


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

    def part(self, span: slice) -> Records:
        return self._replace(
            texts=self.texts[span], lines=self.lines[span], rows=self.rows[span], raw=self.raw[span]
        )

    def followed_by(self, more: Records) -> Records:
        return self._replace(
            texts=self.texts + more.texts,
            lines=self.lines + more.lines,
            rows=self.rows + more.rows,
            raw=[*self.raw, *more.raw],
        )


def read_records(file: InputFile, column: str, encoding: str | None = None) -> Iterator[Records]:
    """Blocks of records. `column` is a name in the header or, from 1, a position."""
    blocks, sample = file.blocks(encoding, promptly=True), ""
    for block in blocks:
        sample += block
        # A pipe need not wait for a whole sample once its first line settles how to read it.
        names = re.split("[,;|]", sample.partition("\n")[0])
        is_named = len(names) > 1 and not column.isdecimal() and places(names, column)
        if is_named or _is_json(file, sample) or len(sample) >= SAMPLE_CHARACTERS:
            break
    if _is_json(file, sample):
        yield from _json_records(file, chain([sample], blocks), column)
    elif sample.strip():
        yield from _table_records(tables(file, sample), chain([sample], blocks), column)


def has_column(file: InputFile, column: str, encoding: str | None = None) -> bool:
    """Whether a file whose name says nothing is a table with this column. Prose is not."""
    if _is_json(file, sample := file.sample(encoding)):
        return column in _first_fields(sample)
    for table in tables(file, sample):
        (_, _, is_tight, is_even), rows = table.fit, [cells for _, cells in table.body] or [[]]
        if table.delimiter == ONE_COLUMN:
            is_table = "\n\n" not in sample.strip()
        else:  # In prose, a space follows each comma, and no cell is just a number.
            is_table = is_tight and not any(name.startswith(" ") for name in rows[0])
            is_table |= is_even and any(map(is_number, rows[-1]))
        if is_table and places(rows[0], column):
            return True
        if is_tight and is_even and len(rows) > 1 and position(column, len(rows[0])) >= 0:
            return all(sum(map(bool, cells)) > 1 for cells in rows[:2])
    return False


def column_needed(file: InputFile, encoding: str | None = None) -> InputError:
    """The error for a table that was given without `--column`."""
    if "\0" in (sample := file.sample(encoding)) or "\ufffd" in sample:
        next(file.blocks(encoding))  # Bad bytes are the first thing to report.
    if not sample.strip():
        return InputError(f"{file} is empty. Choose a file that holds some text.")
    if not _is_json(file, sample):
        names = next(iter(tables(file, sample)[0].body), (0, []))[1]
    elif not (names := _first_fields(sample)):
        return _not_json(file, 1)
    return InputError(
        f"{file} is a table, whose first row has {listed(names)}. Say which column holds the "
        "text with --column NAME, or --column NUMBER if there is no header. If it holds n-gram "
        "counts, give --kind counts; if plain text, --kind text."
    )


def _is_json(file: InputFile, sample: str) -> bool:
    return file.suffix in (".jsonl", ".ndjson", ".json") or bool(re.match(r'\s*\{\s*"', sample))


def _object(line: str) -> dict[str, Any] | None:
    for decoder in _DECODERS:
        with suppress(ValueError, RecursionError):
            return record if isinstance(record := decoder.decode(line), dict) else None
    return None


def _first_fields(sample: str) -> list[str]:
    return list(_object(sample.lstrip().partition("\n")[0]) or ())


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
            if not isinstance(text, str | list):
                raise InputError(
                    f"{file}, line {at}: {field!r} is {text!r:.40}, not text. "
                    "Give --column a field that holds a string, or a list of tokens or ids."
                )
            records.texts.append(text)
            records.rows.append(record)
        if lines:
            yield records


def _table_records(found: list[Table], blocks: Iterable[str], column: str) -> Iterator[Records]:
    table, header, place = _find_column(found, column)
    # Whoever names a column expects titles and a header to go, but not rows.
    is_named = position(column, len(header)) != place
    left = [cells for line, cells in (table.body if is_named else table.top) if line < table.start]
    is_expected = len(left) <= is_named
    note = f"The top of {table.file} was taken as a header: {listed(filter(None, chain(*left)))}."
    names, width = [name.strip() for name in header], len(header)
    names = [f"{name}_{at + 1}" if name in names[:at] else name for at, name in enumerate(names)]
    for rows in table.rows(blocks):
        for line, cells in [row for row in rows if len(row[1]) != width]:
            is_cut = len(cells) < width and table.quotes != "csv" and '"' in "".join(cells)
            if is_cut or len(cells) <= place or "".join(cells[width:]).strip():
                raise table.bad_row(line, f"it has {len(cells)} fields, where {width} are expected")
            cells[:] = (cells + [""] * width)[:width]
        if width > 1 and (is_named or header in left):  # Files joined by `cat` repeat their header.
            rows = [row for row in rows if row[1] != header]
        if rows:
            lines, kept = [line for line, _ in rows], [cells for _, cells in rows]
            texts: list[str | list[str]] = [cells[place] for cells in kept]
            yield Records(texts, lines, names[place], kept, names, note="" if is_expected else note)
            is_expected = True


def _find_column(found: list[Table], column: str) -> tuple[Table, list[str], int]:
    """The table below its header, the columns' names, and this one's place."""
    best, file = found[0], found[0].file
    line, first = next(iter(best.body), (1, []))
    if (place := position(column, len(first))) < 0:
        for table in found:
            for line, names in table.opening:
                if len(matching := places(names, column)) > 1:
                    raise InputError(
                        f"{file} has {len(matching)} columns called {column!r}. "
                        "Rename one, or give --column its number."
                    )
                if matching and (len(names) > 1 or table.delimiter == ONE_COLUMN):
                    return table._replace(start=line + 1), names, matching[0]
        raise InputError(
            f"{file} has no column {column!r}. Give --column one of {listed(first)}, "
            "or a number if there is no header."
        )
    if len(found) > 1 and best.fit == found[1].fit and best.fit.parts:
        raise InputError(
            f"The columns of {file} could be parted in two ways. Put the line "
            f"sep={best.delimiter} or sep={found[1].delimiter} at its top."
        )
    if headers := _stacked_headers([cells for _, cells in best.body]):
        raise InputError(
            f"The header of {file} may have {len(headers)} rows. Give --column the name in its "
            f"last row, as one of {listed(row[place] for row in headers)}."
        )
    if _is_header(first, [cells for _, cells in best.body if cells != first]):
        return best._replace(start=line + 1), first, place
    # With no header below it, a row that fills only one cell is no title.
    start = next(line for line, cells in best.top if len(cells) == len(first))
    return best._replace(start=start), [str(at + 1) for at in range(len(first))], place


def _stacked_headers(rows: list[list[str]]) -> list[list[str]]:
    """Two or three whole rows at the top, of no numbers, over a column that has nothing else."""
    top = list(takewhile(lambda row: all(row) and not any(map(is_number, row)), rows))
    below = [row for row in rows[len(top) :] if row not in top]
    is_stack = len(top) in (2, 3) and all(len(row) == len(top[0]) for row in top)
    has_numbers = any(all(map(is_number, column)) for column in zip(*below, strict=False))
    return top if is_stack and top[0] != top[1] and has_numbers else []


def _is_header(first: list[str], below: list[list[str]]) -> bool:
    """Whether a name stands over a column of numbers, or one word over one of sentences."""
    columns = zip_longest(first, *(row[: len(first)] for row in below), fillvalue="")
    pairs = [(name, [cell.strip() for cell in cells if cell]) for name, *cells in columns]
    if over_numbers := [name for name, cells in pairs if cells and all(map(is_number, cells))]:
        return any(name and not is_number(name) for name in over_numbers) or not any(over_numbers)
    return any(n.isidentifier() and len(c) > 1 and all(" " in s for s in c) for n, c in pairs)


def places(names: Sequence[str], column: str) -> list[int]:
    """Where this name is: as it is written, or else in any letter case."""
    wanted, *folded = (normalize("NFKC", name).strip().casefold() for name in (column, *names))
    exact = [at for at, name in enumerate(names) if name == column]
    return exact or [at for at, name in enumerate(folded) if name == wanted]


def position(column: str, width: int) -> int:
    """The place of a column that is given by its number; otherwise -1."""
    numbers = [str(at + 1) for at in range(width)]
    return numbers.index(column) if column in numbers else -1


def listed(names: Iterable[str]) -> str:
    shown = [repr(name.strip()[:30]) for name in names]
    return ", ".join([*shown[:12], "..."] if len(shown) > 12 else shown)
