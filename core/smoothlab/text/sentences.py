"""Finding the sentences: one a line, or in running prose."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, pairwise

from smoothlab.text.tokens import plain

SENTENCE_MODES = ("auto", "lines", "prose")

_SAMPLE_CHARACTERS = 200_000
_WRAP_WIDTHS = range(30, 161)
_ABBREVIATIONS = """Mr Mrs Ms Mx Dr Prof St Sr Jr Mt Messrs Mme Mlle Rev Hon Gen Col Capt Lt Sgt Gov
    Sen Rep Fig Eq Vol Ch Sec Inc Ltd Co Corp Hr Fr Nr Sra vs cf al pp viz approx bzw ca"""
_CLOSERS = r"""["')\]»«」』）]*+"""
_GAP = r"[^\S\n]++"
_ENDS_A_SENTENCE = re.compile(rf"[.!?。！？।॥؟۔]{_CLOSERS}\s*\Z")


@cache
def _boundary() -> re.Pattern[str]:
    """Matches from a sentence's last mark to the start of the next sentence on its line."""
    spellings = sorted({s for a in _ABBREVIATIONS.split() for s in (a, a.lower())}, key=len)
    # A look-behind has one width, so there is one for each length of abbreviation.
    not_short = "".join(rf"(?<!\b(?:{'|'.join(same)})\.)" for _, same in groupby(spellings, len))
    not_initial = r"(?<!(?<![\w'])[A-HJ-ZÀ-ÞА-Я]\.)(?<!\.[^\W\d]\.)(?<!^\d\.)(?<!^\d\d\.)"
    opening = r"(?![a-zß-ÿа-я,;:])(?=\S)"
    return re.compile(
        "([.!?。！？।॥؟۔](?:"
        rf"(?<=[。！？])[。！？]*+{_CLOSERS}(?=[^\n])"
        rf"|(?={_GAP}[^\s.!?\"')\]]|{_GAP}[\"']\S)(?<!\.\.)(?<!etc\.){not_initial}{not_short}"
        # After a quotation or dots the sentence may go on: "Stop!" he said.
        rf"|(?:(?<=\.\.)|(?<=etc\.)|(?=[\"')\]»«])){_CLOSERS}(?={_GAP}{opening})"
        "))",
        re.MULTILINE,
    )


def choose_mode(sample: str, may_be_wrapped: bool = True) -> tuple[str, bool]:
    """`lines` or `prose` for text that starts like this, and whether it is hard-wrapped."""
    lines = plain(sample[:_SAMPLE_CHARACTERS]).split("\n")
    if may_be_wrapped and _is_wrapped(lines):
        return "prose", True
    filled = [line for line in lines if line.strip()]
    several = sum(1 for line in filled if _boundary().search(line))
    return ("prose" if 2 * several > len(filled) else "lines"), False


def has_long_lines(sample: str) -> bool:
    """Whether lines are too long to have been wrapped, so that each is a paragraph."""
    return _width(sample[:_SAMPLE_CHARACTERS].split("\n")) > _WRAP_WIDTHS[-1]


def _width(lines: list[str]) -> int:
    lengths = sorted(len(line.rstrip()) for line in lines if line.strip())
    return lengths[len(lengths) * 9 // 10] if lengths else 0


def _is_wrapped(lines: list[str]) -> bool:
    """Most lines that another follows stop in mid-sentence, where the next word wouldn't fit."""
    width = _width(lines)
    pairs = [(a.rstrip(), b.split()[0]) for a, b in pairwise(lines) if a.strip() and b.strip()]
    broken = sum(
        1
        for line, word in pairs
        if len(line) + 1 + len(word) > 0.85 * width and not _ENDS_A_SENTENCE.search(line)
    )
    # Unpunctuated sentences of like length, one a line, would pass the other tests.
    punctuated = any(_ENDS_A_SENTENCE.search(line) or _boundary().search(line) for line in lines)
    return width in _WRAP_WIDTHS and punctuated and 2 * broken > len(pairs)


def whole_paragraphs(blocks: Iterable[str]) -> Iterator[str]:
    """Recut blocks of wrapped lines so that no sentence lies across two."""
    held = ""
    for block in blocks:
        text = held + block
        tail = max(0, len(text) - _SAMPLE_CHARACTERS // 4)
        ends = [m.end() for m in re.finditer(r"\n[^\S\n]*\n", text[tail:])]
        ends = ends or [m.end() for m in _boundary().finditer(text[tail:])]
        cut = tail + ends[-1] if ends else len(text)
        yield text[:cut] + "\n"
        held = text[cut:]
    yield held


def split_prose(text: str, wrapped: bool) -> str:
    """The same text with one sentence a line."""
    text = plain(text)
    if wrapped:
        text = re.sub(r"\n(?![^\S\n]*+(?:\n|\Z))", " ", re.sub(r"\n[^\S\n]*+\n", "\n\n\n", text))
    pieces = _boundary().split(text)
    pieces[1::2] = [mark + "\n" for mark in pieces[1::2]]
    return "".join(pieces)
