"""`--column`: the text in one column of a CSV or TSV file, or one field of JSON Lines."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from smoothlab.errors import InputError
from smoothlab.files.kinds import KINDS_BY_SUFFIX
from smoothlab.files.sources import BLOCK_CHARACTERS, InputFile, sentence_blocks
from smoothlab.support.limits import MAX_LINE_CHARACTERS

Record = dict[str, Any]

_DELIMITERS = ",\t;|"
_ONE_COLUMN = "\x1f"  # A delimiter that text doesn't hold, so that its commas stay in it.
_ROWS_ABOVE_HEADER = 20
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


class Rows(NamedTuple):
    texts: list[str]  # Each on one line.
    records: list[Record]  # Every column of each row, the text's too.


class _Layout(NamedTuple):
    delimiter: str
    quoted: bool  # Whether a field in quotes may hold delimiters and line ends.
    skip: int  # Rows down to the header, and the header.
    names: list[str]


def read_rows(document: InputFile, column: str, encoding: str | None = None) -> Iterator[Rows]:
    """Blocks of rows. `column` is a name in the header or, from 1, a position."""
    rows, size = Rows([], []), 0
    for text, record in _records(document, column, encoding):
        rows.texts.append(text.replace("\r", " ").replace("\n", " "))
        rows.records.append(record)
        if (size := size + len(text) + 50 * len(record)) > BLOCK_CHARACTERS:
            yield rows
            rows, size = Rows([], []), 0
    if rows.texts:
        yield rows


def read_texts(document: InputFile, column: str, encoding: str | None = None) -> Iterator[str]:
    """The column alone, in blocks with a line for each row."""
    return sentence_blocks(text for text, _ in _records(document, column, encoding))


def has_column(document: InputFile, column: str, encoding: str | None) -> bool:
    """Whether a file that doesn't look like a table is one after all, with this column."""
    for layout, below in _layouts(document.sample(encoding)):
        is_table = _fit((layout, below))[0]
        if any(_same(name, column) for name in layout.names) and (is_table or layout.skip == 1):
            return True
        if is_table and layout.skip == 1 and _is_position(column, layout):
            return True
    return False


def column_needed(document: InputFile, encoding: str | None) -> InputError:
    """The error for a table that was given without `--column`."""
    sample = document.sample(encoding)
    if "\0" in sample or "\ufffd" in sample:
        next(document.blocks(encoding))  # Bad bytes are the first thing to report.
    if _is_json(document, sample):
        names = list(next(_objects(document, encoding), (0, {}))[1])
    else:
        names = _likeliest_layout(sample).names
    if not names:
        return InputError(f"{document} is empty. Choose a file that holds some text.")
    renamed = " and a name that ends in .txt" * (document.suffix in KINDS_BY_SUFFIX)
    return InputError(
        f"{document} is a table, whose first row has {_listed(names)}. Say which column holds the "
        "text with --column NAME, or --column NUMBER if there is no header. If it holds n-gram "
        f"counts, end its name in .counts; if plain text, give --sentences lines{renamed}."
    )


def _records(
    document: InputFile, column: str, encoding: str | None
) -> Iterator[tuple[str, Record]]:
    is_json = _is_json(document, document.sample(encoding))
    return (_json_records if is_json else _table_records)(document, column, encoding)


def _is_json(document: InputFile, sample: str) -> bool:
    named = document.suffix in (".jsonl", ".ndjson", ".json")
    return named or sample.lstrip().startswith("{")


def _lines(document: InputFile, encoding: str | None) -> Iterator[str]:
    return chain.from_iterable(map(io.StringIO, document.blocks(encoding)))


def _objects(document: InputFile, encoding: str | None) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(_lines(document, encoding), 1):
        if line.isspace():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(
                f"{document}, line {number}, is not a JSON object. JSON Lines has one whole object "
                "on each line; `jq -c '.[]'` makes that of an array."
            )
        yield number, record


def _json_records(
    document: InputFile, field: str, encoding: str | None
) -> Iterator[tuple[str, Record]]:
    for number, record in _objects(document, encoding):
        if field not in record:
            raise InputError(
                f"{document}, line {number}, has no field {field!r}. "
                f"Give --column one of {_listed(record)}."
            )
        text = "" if record[field] is None else record[field]
        if isinstance(text, list) and all(isinstance(token, str) for token in text):
            text = " ".join(text)
        if not isinstance(text, str):
            raise InputError(
                f"{document}, line {number}: {field!r} is {text!r:.40}, not text. "
                "Give --column a field that holds a string, or a list of tokens."
            )
        yield text, record


def _table_records(
    document: InputFile, column: str, encoding: str | None
) -> Iterator[tuple[str, Record]]:
    sample, lines = document.sample(encoding), _lines(document, encoding)
    first = list(islice(lines, 1))  # Bad bytes are the first thing to report.
    if not first:
        return
    layout, place = _find_column(document, sample, column)
    names, width = _distinct(layout.names), len(layout.names)
    reader = _reader(chain(first, lines), layout.delimiter, layout.quoted)
    line = 1
    try:
        for number, row in enumerate(reader):
            if number >= layout.skip and "".join(row).strip():
                if len(row) != width:
                    if len(row) <= place or "".join(row[width:]).strip():
                        raise csv.Error(f"it has {len(row)} fields, where {width} are expected")
                    row = (row + [""] * width)[:width]
                if not layout.quoted:
                    row = list(map(_unquoted, row))
                yield row[place], dict(zip(names, row, strict=True))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{document}, line {line}, is not a row of the table: {error}. Put a field that holds "
            f"{layout.delimiter!r} or a quote in double quotes, and double the quotes inside it."
        ) from None


def _reader(lines: Iterable[str], delimiter: str, quoted: bool) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    return csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
        skipinitialspace=quoted,
    )


def _unquoted(field: str) -> str:
    whole = field.startswith('"') and _QUOTED.fullmatch(field)
    return whole[1].replace('""', '"') if whole else field


def _first_rows(sample: str, delimiter: str) -> tuple[list[list[str]], bool]:
    """The sample's rows, and whether they are quoted: most TSV takes a quote as it stands."""

    def parsed(quoted: bool) -> list[list[str]]:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(_reader(io.StringIO(sample), delimiter, quoted))
        return rows

    quoted = parsed(True)
    if delimiter in ("\t", _ONE_COLUMN):
        bare = [list(map(_unquoted, row)) for row in parsed(False)]
        has_long_field = any("\n" in field or "\t" in field for row in quoted for field in row)
        are_even = len({len(row) for row in bare if row}) == 1 and delimiter == "\t"
        if are_even or not has_long_field:
            return bare, False
    return quoted, True


def _layouts(sample: str) -> Iterator[tuple[_Layout, list[list[str]]]]:
    """Every row near the top as the header, under every delimiter; with the rows below it."""
    for delimiter in _DELIMITERS + _ONE_COLUMN:
        rows, quoted = _first_rows(sample, delimiter)
        for number, row in enumerate(rows[:_ROWS_ABOVE_HEADER]):
            if "".join(row).strip() and (len(row) > 1) != (delimiter == _ONE_COLUMN):
                layout = _Layout(delimiter, quoted, number + 1, [name.strip() for name in row])
                yield layout, [below for below in rows[number + 1 :] if "".join(below).strip()]


def _fit(candidate: tuple[_Layout, list[list[str]]]) -> tuple[bool, int, int]:
    """Best is a header of several columns, high up, that most rows match in width."""
    layout, below = candidate
    width = len(layout.names)
    matching = sum(len(row) >= width and not any(row[width:]) for row in below)
    is_table = any(layout.names[1:]) and matching >= 0.8 * len(below) and bool(below)
    return is_table, -layout.skip, width


def _likeliest_layout(sample: str) -> _Layout:
    return max(_layouts(sample), key=_fit, default=(_Layout(",", True, 0, []), []))[0]


def _find_column(document: InputFile, sample: str, column: str) -> tuple[_Layout, int]:
    candidates = sorted(_layouts(sample), key=_fit, reverse=True)
    if not candidates:
        raise InputError(f"{document} has no rows. Choose a file that holds a table.")
    likeliest, below = candidates[0]
    is_position = _is_position(column, likeliest)
    for layout, _ in () if is_position else candidates:
        places = [at for at, name in enumerate(layout.names) if name == column]
        places = places or [at for at, name in enumerate(layout.names) if _same(name, column)]
        if len(places) > 1:
            raise InputError(
                f"{document} has {len(places)} columns called {column!r}. "
                "Rename one, or give --column its number."
            )
        if places:
            return layout, places[0]
    if not is_position:
        raise InputError(
            f"{document} has no column {column!r}. Give --column one of "
            f"{_listed(likeliest.names)}, or a number if there is no header."
        )
    if not _is_header(likeliest.names, below):
        positions = [str(at + 1) for at in range(len(likeliest.names))]
        likeliest = likeliest._replace(skip=0, names=positions)
    return likeliest, int(column) - 1


def _is_position(column: str, layout: _Layout) -> bool:
    return column.isdecimal() and len(column) < 9 and 0 < int(column) <= len(layout.names)


def _is_header(first: list[str], below: list[list[str]]) -> bool:
    """Whether a name stands over a column of numbers, or one word over one of sentences."""
    for at, name in enumerate(first):
        cells = [row[at].strip() for row in below if at < len(row)]
        if cells and not _is_number(name) and all(map(_is_number, cells)):
            return True
        if len(cells) > 1 and name.isidentifier() and all(" " in cell for cell in cells):
            return True
    return False


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d[\d.,]*", cell))


def _same(name: str, other: str) -> bool:
    name, other = (unicodedata.normalize("NFKC", n).strip().casefold() for n in (name, other))
    return name == other


def _distinct(names: list[str]) -> list[str]:
    """A repeated name is followed by its position, so that no column is lost."""
    return [f"{name}_{at + 1}" if name in names[:at] else name for at, name in enumerate(names)]


def _listed(names: Iterable[str]) -> str:
    shown = [repr(name[:30]) for name in islice(names, 13)]
    return ", ".join(shown[:12] + ["..."] * (len(shown) > 12))
