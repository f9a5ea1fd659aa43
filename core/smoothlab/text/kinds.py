"""Telling what a document holds, so that a model or a table is never read as prose."""

import re

from smoothlab.text.reading import Document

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


def kind_of(document: Document, encoding: str | None = None, guess: bool = True) -> str:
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
    """`words<TAB>count`, which labelled sentences resemble; but those don't extend one another."""
    rows = [line.rstrip().split("\t") for line in lines]
    counted = [row for row in rows if len(row) == 2 and row[1].strip().isdecimal()]
    if len(counted) < 0.9 * len(rows):  # The reader will name the few lines that are wrong.
        return False
    ngrams = {tuple(row[0].split()) for row in counted}
    extensions = sum(ngram[:-1] in ngrams for ngram in ngrams)
    are_short = max(map(len, ngrams)) <= _USUAL_ORDER and any(int(r[1][:9]) for r in counted)
    are_labels = {row[1].strip() for row in counted} == {"0", "1"}
    return 3 * extensions > len(ngrams) or (are_short and not are_labels)


def _are_rows(lines: list[str]) -> bool:
    """JSON objects, as many tabs on every line, or rows under a header of bare names."""
    if all(re.match(r'\s*\{\s*"[^"]*"\s*:', line) for line in lines):
        return True
    if len(lines) < 2:
        return False
    tabs = [line.strip(" ").count("\t") for line in lines]
    parted = sum("\t" in line.strip() for line in lines)
    if min(tabs.count(tabs[0]), parted) >= 0.9 * len(lines):
        return True
    header = re.fullmatch(r'(?:"?\w[\w .-]{0,30}"?)?(?:([,;])"?[^\W\d][\w .-]{0,30}"?)+', lines[0])
    if not header or lines[0].endswith("."):
        return False
    import csv

    widths = [len(row) for row in csv.reader(lines, delimiter=header[1])]
    return widths.count(widths[0]) >= 0.9 * len(widths)
