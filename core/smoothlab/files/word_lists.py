"""The words of a list, however it was saved."""

import json
import re
from contextlib import suppress

from smoothlab.errors import InputError
from smoothlab.files.delimited import (
    TOTAL_LABEL,
    is_number,
    is_numbered,
    table_of_words,
    tables,
    trimmed,
)
from smoothlab.files.sources import InputFile

_FENCED = re.compile(r"\A\s*```\w*\n(.*\n)```\s*\Z", re.DOTALL)  # As copied from Markdown.
_WORD_COLUMN = re.compile("(word|token|type|term)s?|vocab(ulary)?", re.IGNORECASE)
_JSON_OPENING = re.compile(r'\s*[\[{]\s*"[^"\n]+"\s*[:,\]]')
_LEAST_TO_JUDGE = 20  # Lines.


def listed_words(file: InputFile) -> list[str]:
    """What a list holds, less any header and any columns of ids or counts."""
    text = _FENCED.sub(r"\1", "".join(file.blocks()))
    if file.suffix == ".json" or _JSON_OPENING.match(text):
        return _json_words(file, text)
    is_spreadsheet = file.suffix in (".csv", ".tsv")
    table = tables(file, text)[0] if is_spreadsheet else table_of_words(file, text)
    may_be_table = is_spreadsheet or any(is_numbered(cells) for _, cells in table.top)
    rows = [trimmed(cells) for _, cells in next(table.rows([text]), [])] if may_be_table else []
    numbered = list(filter(is_numbered, rows))
    if not is_spreadsheet and 2 * len(numbered) <= len(rows):
        return _plain_words(file, text)
    if len(numbered) > 2 and _is_total(rows[-1], numbered[:-1]):
        del rows[-1], numbered[-1]
    top = [cells for _, cells in table.above_numbers]
    for at, header in enumerate(top):
        named = [place for place, name in enumerate(header) if _WORD_COLUMN.fullmatch(name)]
        if named and (len(header) > 1 or is_spreadsheet) and table.delimiter != " ":
            return [cell for cells in rows[at + 1 :] for cell in cells[named[0] : named[0] + 1]]
    for end in (-1, 0):
        while numbered and all(len(cells) > 1 and is_number(cells[end]) for cells in numbered):
            for cells in numbered:
                del cells[end]
    if table.delimiter != " " and any(len(cells) > 1 for cells in numbered or rows):
        raise InputError(
            f"The word list {file} has several columns of text. Name one 'word' in a header or, "
            "if all hold words, put one word on each line."
        )
    # Above the numbered rows, a lone word is a word. More is a title or a header.
    is_heading = bool(numbered) and any(len(cells) > 1 or " " in "".join(cells) for cells in top)
    return [cell for cells in rows[len(top) if is_heading else 0 :] for cell in cells]


def _is_total(last: list[str], above: list[list[str]]) -> bool:
    """Whether a row has a total's label, and ends in the sum of the others' counts."""
    if not all(cells and cells[-1].isdecimal() for cells in (last, *above)):
        return False
    is_sum = int(last[-1]) == sum(int(cells[-1]) for cells in above)
    return is_sum and any(map(TOTAL_LABEL.match, last))


def _json_words(file: InputFile, text: str) -> list[str]:
    """An array of words, or an object whose keys they are, as in a tokeniser's vocab.json."""
    with suppress(ValueError, RecursionError):
        held = json.loads(text)
        if isinstance(held, list) and all(isinstance(word, str) for word in held):
            return held
        if isinstance(held, dict) and all(isinstance(n, int | float) for n in held.values()):
            return list(held)
    raise InputError(
        f"The word list {file} is not valid JSON, or is JSON of another shape. Give an array of "
        "words, or an object with a number for each word."
    )


def _plain_words(file: InputFile, text: str) -> list[str]:
    """A line may have several words, but not a word and then its tag or its sounds."""
    lines = [words for line in text.split("\n") if (words := re.findall(r"\S+", line, re.ASCII))]
    if all(words[0] == "#" for words in lines if words[1:]):  # Comments among lone words.
        return [words[0] for words in lines if not words[1:]]
    firsts, others = {words[0] for words in lines}, [word for words in lines for word in words[1:]]
    is_keyed = len(lines) >= _LEAST_TO_JUDGE and len(firsts) > 0.8 * len(lines)
    if is_keyed and len(others) >= len(lines) > 2 * len(set(others)):
        raise InputError(
            f"The word list {file} has more than words, as in {' '.join(lines[0])!r:.40}. "
            "Keep only its first column or, if all are words, put one on each line."
        )
    return [word for words in lines for word in words]
