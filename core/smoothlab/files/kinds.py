"""What a file is. Its signature, its name or an option says; its content only raises a question."""

import csv
import re
from contextlib import suppress

from smoothlab.errors import InputError, one_of
from smoothlab.files.sources import InputFile
from smoothlab.files.tables import column_needed, has_column

KINDS = ("text", "counts", "table")
MODEL_KINDS = {"saved": "a saved model", "arpa": "an ARPA model", "counts": "a table of counts"}
SAVED_SIGNATURE = b'{"__metadata__":{"format":"smoothlab"'  # After the header's length.
CONVENTIONS_LINE = "## smoothlab"  # How an ARPA or counts file that records its conventions opens.

_ARPA_SIGNATURE = re.compile(r"^[^\S\n]*\\data\\\s*\n\s*ngram\s+\d+\s*=", re.MULTILINE)
_MODEL_NAMES = {".smoothlab": "saved", ".arpa": "arpa", ".counts": "counts"}
_TABLE_NAMES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json")
_FOREIGN = {
    "a Word document": (".docx", ".doc", ".odt"),
    "a spreadsheet": (".xlsx", ".xls", ".ods"),
    "an e-book": (".epub", ".mobi"),
    "a web page": (".html", ".htm", ".xhtml", b"<!doctype html", b"<html"),
    "an XML file": (".xml", b"<?xml "),
    "a file of subtitles": (".srt", ".vtt"),
    "a CoNLL treebank": (".conllu", ".conll"),
    "a PDF file": (".pdf", b"%pdf-"),
    "a Rich Text file": (".rtf", b"{\\rtf"),
    "a zip archive": (".zip", b"pk\x03\x04"),
    "a tar archive": (".tar", ".tgz"),
    "a Parquet file": (".parquet",),
}
_LINES_TO_LOOK_AT = 200


def kind_of(file: InputFile, kind: str | None, encoding: str | None, column: str | None) -> str:
    """`saved`, `arpa`, `counts`, `table` or `text`."""
    if kind is not None:
        one_of("kind of file", kind, KINDS)
    if file.is_built_in:
        return "text"
    if file.head.startswith(SAVED_SIGNATURE, 8):
        return "saved"
    sample = file.sample(encoding)
    if "\\data\\" in sample and _ARPA_SIGNATURE.search(sample):
        return "arpa"
    if file.suffix in _MODEL_NAMES:
        return _MODEL_NAMES[file.suffix]
    if sample.startswith(f"{CONVENTIONS_LINE} --") or kind == "counts":
        return "counts"
    if kind is None:
        _refuse_foreign(file)
    # One --column serves a model's source and its test text, of which only one may be a table.
    named_as_table = file.suffix in _TABLE_NAMES
    if column is None:
        if kind == "table" or (kind is None and named_as_table):
            raise column_needed(file, encoding)
    elif kind == "table" or named_as_table or file.is_pipe or has_column(file, column, encoding):
        return "table"
    if kind is None:
        _question_rows(file, sample)
    return "text"


def _refuse_foreign(file: InputFile) -> None:
    if file.head.startswith(b"mmap lm "):
        raise InputError(f"{file} is a KenLM binary file. Give the ARPA file it was built from.")
    opening = file.head[:20].lower()
    for what, signs in _FOREIGN.items():
        if any(opening.startswith(s) if isinstance(s, bytes) else s == file.suffix for s in signs):
            raise InputError(
                f"{file} is {what}, not plain text. Save or extract its text as a .txt or .csv "
                "file; or, to read it as it is, markup and all, give --kind text."
            )


def _question_rows(file: InputFile, sample: str) -> None:
    """Refuse lines that could be sentences, but are shaped like the rows of a table."""
    lines = [line.strip() for line in sample.split("\n")[:_LINES_TO_LOOK_AT] if line.strip()]
    if not lines or "\0" in sample:
        return
    as_table = "If it is a table, say which column holds the text with --column"
    if _nearly_all([bool(re.search(r"\t *\d+$", line)) for line in lines]):
        shape = "has a tab and a number on every line"
        as_table = "If they are n-gram counts, give --kind counts; if labelled text, --column 1"
    elif all(re.match(r'\{\s*"[^"]*"\s*:', line) for line in lines):
        shape = "has a JSON object on every line"
    elif len(lines) > 1 and (delimiter := _even_delimiter(lines)):
        shape = f"has as many fields between {delimiter!r} on every line"
    else:
        return
    raise InputError(f"{file} {shape}. {as_table}. If it is plain text, give --kind text.")


def _even_delimiter(lines: list[str]) -> str | None:
    """Prose has a space after its commas, unless they are inside a number."""
    for delimiter in "\t,;":
        quote = None if delimiter == "\t" else '"'
        with suppress(csv.Error):
            widths = list(map(len, csv.reader(lines, delimiter=delimiter, quotechar=quote)))
            usual = sorted(widths)[len(widths) // 2]
            is_prose = quote and re.search(r"[,;](\s|$)|\d,\d{3}\b", lines[widths.index(usual)])
            if usual > 1 and not is_prose and _nearly_all([width == usual for width in widths]):
                return delimiter
    return None


def _nearly_all(flags: list[bool]) -> bool:
    """All but for a title or a header."""
    return sum(flags) >= len(flags) - (len(flags) + 7) // 10
