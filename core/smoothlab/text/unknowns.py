"""`--unk`: which training words become <unk>."""

import re
import zlib

import numpy as np

from smoothlab.errors import InputError, SettingError
from smoothlab.files.delimited import (
    TOTAL_LABEL,
    is_number,
    is_numbered,
    table_of_words,
    tables,
    trimmed,
)
from smoothlab.files.sources import InputFile, input_files
from smoothlab.support.arrays import Ints
from smoothlab.text.splitters import Tokens, text_of
from smoothlab.text.tokeniser import AS_GIVEN, Tokeniser
from smoothlab.text.vocabulary import FIRST_WORD, MARKER_IDS, UNKNOWN, Vocabulary

UNK_FORMS = ("open", "rarest:N", "min-count:N", "top:N", "list:FILE", "none")
_KALDI_SYMBOLS = {"<eps>", "#0"}
_UNKNOWN = re.compile(r"<unk>|\[unk\]", re.IGNORECASE)
_FENCED = re.compile(r"\A\s*```\w*\n(.*\n)```\s*\Z", re.DOTALL)  # As copied from Markdown.
_WORD_COLUMN = re.compile("(word|token|type|term)s?|vocab(ulary)?", re.IGNORECASE)


class GivenWords(str):
    """The rule `list:FILE`, for words that came from Python and so have no file."""

    words: frozenset[str]

    @classmethod
    def of(cls, given: Tokens) -> "GivenWords":
        stripped = (word.strip() if isinstance(word, str) else word for word in given)
        words = sorted(set(AS_GIVEN.split(text_of(word for word in stripped if word != ""))))
        digest = zlib.crc32(" ".join(words).encode(errors="surrogatepass"))
        rule = cls(f"list:{len(words)}-words-{digest:08x}")
        rule.words = frozenset(words)
        return rule


def parse_unk(unk: str) -> tuple[str, str]:
    """The policy's name and its argument."""
    policy, _, argument = str(unk).partition(":")
    if (
        unk in ("open", "none")
        or (policy == "list" and argument)
        or (f"{policy}:N" in UNK_FORMS and argument.isdecimal() and len(argument) < 19)
    ):
        return policy, argument
    raise SettingError(
        f"Can't read --unk {unk!r}. Use one of {', '.join(UNK_FORMS)}, where N is a whole number."
    )


def restrict(
    vocabulary: Vocabulary, unk: str, frequencies: Ints, first_seen: Ints, tokeniser: Tokeniser
) -> Vocabulary:
    """The vocabulary that the policy leaves. Ties go by first appearance."""
    policy, argument = parse_unk(unk)
    if policy in ("open", "none"):
        return vocabulary
    if policy == "list":
        listed = unk.words if isinstance(unk, GivenWords) else _listed(argument)
        return _word_list(argument, listed, tokeniser)
    frequencies, first_seen = frequencies[FIRST_WORD:], first_seen[FIRST_WORD:]
    if policy == "min-count":
        kept = np.flatnonzero(frequencies >= int(argument))
    elif policy == "rarest":
        kept = np.lexsort((first_seen, frequencies))[int(argument) :]
    else:
        kept = np.lexsort((first_seen, -frequencies))[: int(argument)]
    return vocabulary.keeping(FIRST_WORD + np.sort(kept))


def _listed(source: str) -> frozenset[str]:
    words = frozenset(word for file in input_files([source]) for word in _entries(file))
    return words - _KALDI_SYMBOLS


def _word_list(source: str, listed: frozenset[str], tokeniser: Tokeniser) -> Vocabulary:
    own = set() if "<unk>" in listed else set(filter(_UNKNOWN.fullmatch, listed))
    # A list for subwords holds subwords.
    words = set((AS_GIVEN if tokeniser.splitter else tokeniser).split(" ".join(listed - own)))
    words -= MARKER_IDS.keys()
    if not words:
        raise InputError(f"The word list {source} has no words. Give one word on each line.")
    return Vocabulary(sorted(words), dict.fromkeys(sorted(own), UNKNOWN))


def _entries(file: InputFile) -> list[str]:
    """What a list holds, less any header and any columns of ids or counts."""
    text = _FENCED.sub(r"\1", "".join(file.blocks()))
    is_spreadsheet = file.suffix in (".csv", ".tsv")
    table = tables(file, text)[0] if is_spreadsheet else table_of_words(file, text)
    may_be_table = is_spreadsheet or any(is_numbered(cells) for _, cells in table.top)
    rows = [trimmed(cells) for _, cells in next(table.rows([text]), [])] if may_be_table else []
    numbered = list(filter(is_numbered, rows))
    if not is_spreadsheet and 2 * len(numbered) <= len(rows):
        return re.findall(r"\S+", text, re.ASCII)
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
