"""Telling what a document holds, so that a model or a table is never read as prose."""

import re
from string import digits

from smoothlab.files.sources import InputFile

SAVED_SIGNATURE = b'{"__metadata__":{"format":"smoothlab"'  # After the header's length.
MODEL_KINDS = {"saved": "a saved model", "arpa": "an ARPA model", "counts": "a table of counts"}
KINDS_BY_SUFFIX = {
    ".smoothlab": "saved",
    ".arpa": "arpa",
    ".counts": "counts",
    **dict.fromkeys((".csv", ".tsv", ".jsonl", ".ndjson", ".json"), "table"),
}

_LINES_TO_JUDGE = 200
_USUAL_ORDER = 5
_FEWEST_SPACED_ROWS = 5
_COUNTED = re.compile(r"([^\t]+)([\t ]) *+([0-9]++)")


def kind_of(document: InputFile, encoding: str | None = None, guess: bool = True) -> str:
    """`saved`, `arpa`, `counts`, `table` or `text`.

    Only with `guess` do lines of the right shape make a table, where the name says nothing.
    """
    if document.head.startswith(SAVED_SIGNATURE, 8):
        return "saved"
    if document.is_built_in:
        return "text"
    sample, named = document.sample(encoding), KINDS_BY_SUFFIX.get(document.suffix)
    if "\\data\\" in sample and re.search(r"^\s*\\data\\\s*\n\s*ngram\s+\d+\s*=", sample, re.M):
        return "arpa"
    if named in MODEL_KINDS:
        return named
    if guess and "\0" not in sample:
        lines = [line for line in sample.split("\n")[:_LINES_TO_JUDGE] if line.strip()]
        if lines and _are_counts(lines):
            return "counts"
        if lines and _are_rows(lines):
            return "table"
    return named or "text"


def _are_counts(lines: list[str]) -> bool:
    """Words and then a count. Labelled sentences look alike, but don't extend one another."""
    rows = [row for line in lines if (row := _COUNTED.fullmatch(line.strip()))]
    if not rows or len(rows) < min(0.9 * len(lines), len(lines) - 1):  # One may be a header.
        return False
    ngrams = {tuple(row[1].split()) for row in rows}
    if 4 * sum(ngram[:-1] in ngrams for ngram in ngrams) >= len(ngrams):
        return True
    are_labels = {row[3] for row in rows} in ({"0"}, {"0", "1"})
    lengths = {len(ngram) for ngram in ngrams}
    if are_labels or len(lengths) > 1 or max(lengths) > _USUAL_ORDER:
        return False
    if all(row[2] == "\t" for row in rows):
        return len(rows) >= 0.9 * len(lines)
    # Sentences can end in numbers too, but seldom many that are all different and equally long.
    are_words = not any(word.isdecimal() for ngram in ngrams for word in ngram)
    return are_words and len(ngrams) == len(rows) >= _FEWEST_SPACED_ROWS


def _are_rows(lines: list[str]) -> bool:
    """JSON objects, as many tabs on every line, or rows that have numbers or a bare header."""
    if all(re.match(r'\s*\{\s*"[^"]*"\s*:', line) for line in lines):
        return True
    if len(lines) < 2:
        return False
    tabs = [line.strip(" ").count("\t") for line in lines]
    parted = sum("\t" in line.strip() for line in lines)
    if min(tabs.count(tabs[0]), parted) >= 0.9 * len(lines):
        return True
    header = re.fullmatch(r'(?:"?\w[\w .-]{0,30}"?)?(?:([,;])"?[^\W\d][\w .-]{0,30}"?)+', lines[0])
    numbered = all(re.match(r"[0-9]+[,;](?!\d{3}\b|\s)", line) for line in lines)
    if not numbered and (not header or lines[0].endswith(".")):
        return False
    import csv

    delimiter = header[1] if header else lines[0].lstrip(digits)[:1]
    widths = [len(row) for row in csv.reader(lines, delimiter=delimiter)]
    return widths.count(widths[0]) >= 0.9 * len(widths)
