"""Telling text with one sentence a line from running prose, which may be hard-wrapped."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from smoothlab.text.prose import CLOSERS, MARKS, Prose

SENTENCE_MODES = ("auto", "lines", "prose")
SAMPLE_CHARACTERS = 100_000

_WRAP_WIDTHS = range(25, 161)
_FULL_LINE = 0.85  # Wrapping by eye or by the width of letters leaves a ragged edge.
_TAIL_CHARACTERS = 20_000
_AFTER_AN_END = re.compile(r"[.!?]\s\W{0,9}(\w)")
_FIRST_LETTER = re.compile(r"[^\W_]")


def find_prose(text: str, certain: bool = False, may_be_wrapped: bool = True) -> Prose | None:
    """The layout of the prose that starts like this; None if it has one sentence a line."""
    lines = [line.rstrip() for line in text[:SAMPLE_CHARACTERS].split("\n")]
    inner_ends = _inner_ends(lines)
    width = _width(lines) if may_be_wrapped else 0
    if not (width <= _WRAP_WIDTHS[-1] if certain else _is_wrapped(lines, sum(inner_ends), width)):
        width = 0
    several = [line for line, ends in zip(lines, inner_ends, strict=True) if ends]
    if not (certain or width or 2 * sum(map(len, several)) > sum(map(len, lines))):
        return None
    openers = _AFTER_AN_END.findall(text, 0, SAMPLE_CHARACTERS)
    return Prose(width, _share(openers, str.isupper) > 3 * _share(openers, str.islower))


def _inner_ends(lines: list[str]) -> list[int]:
    """How many sentences end inside each line."""
    # A tab marks where each line ended, and no other is left to be mistaken for it.
    marked = "\n\t".join(line.replace("\t", " ") for line in lines)
    return [line.strip().count("\n") for line in Prose().split(marked).split("\n\t")]


def _width(lines: list[str]) -> int:
    """The length of the longest lines, but for a few that may be addresses or rules."""
    lengths = sorted(len(line) for line in lines if line)
    return lengths[len(lengths) * 19 // 20] if lengths else 0


def _ends_a_sentence(line: str) -> bool:
    return line.rstrip(CLOSERS + " ").endswith(tuple(MARKS))


def _is_wrapped(lines: list[str], inner_ends: int, width: int) -> bool:
    """Lines stop in mid-sentence where the next word wouldn't fit, and the sentence goes on."""
    if width not in _WRAP_WIDTHS:
        return False
    pairs = [(line, after) for line, after in pairwise(lines) if line and after]
    broken = [(line, after) for line, after in pairs if not _ends_a_sentence(line)]
    carried = [after for line, after in broken if _is_full(line, after, width)]
    ended = [line for line in lines if _ends_a_sentence(line)]
    ends = inner_ends + len(ended)
    if not max(len(broken) / 2, len(pairs) / 20) < len(carried) <= 10 * ends:
        return False
    # Unpunctuated sentences of like length, one a line, pass so far. Capitals tell them apart;
    openers = [b for a, b in pairwise(["", *lines]) if b and (not a or _ends_a_sentence(a))]
    if _share(openers, str.isupper) > 0.5:
        if (continuing := _share(carried, str.islower)) >= 0.5:
            return True
        if continuing < 0.25 and not "".join(carried).isupper():
            return False
    # so do sentences that end inside lines, in paragraphs that are full and come to an end;
    closings = [line for line, after in pairwise([*lines, ""]) if line and not after]
    are_closed = len(lines) > 500 or 2 * sum(map(_ends_a_sentence, closings)) > len(closings)
    are_full = len(carried) > max(len(pairs) / 2, 0.85 * len(broken))
    if are_closed and are_full and inner_ends >= max(2, len(carried) / 8, ends / 4):
        return True
    # and so does a line being short only where it is a heading, or at some punctuation.
    bare = [pair for pair in broken if len(pair[0]) > 0.4 * width and pair[0][-1] not in ",;:—"]
    unexplained = sum(not _is_full(*pair, width) for pair in bare)
    ragged = sum(len(line) < 0.75 * width for line in ended)
    return len(carried) >= max(10, 25 * unexplained) and 2 * ragged > len(ended) > len(carried) / 8


def _is_full(line: str, after: str, width: int) -> bool:
    return len(line) + 1 + len(after.split()[0][:30]) > _FULL_LINE * width


def _share(lines: list[str], has_case: Callable[[str], bool]) -> float:
    """Of lines whose first letter has this case."""
    letters = filter(None, map(_FIRST_LETTER.search, lines))
    return sum(has_case(letter[0]) for letter in letters) / max(1, len(lines))


def whole_sentences(blocks: Iterable[str], prose: Prose) -> Iterator[str]:
    """Recut blocks of wrapped lines so that no sentence lies across two."""
    held = ""
    for block in blocks:
        if held:
            cut = _last_hard_break(held, prose)
            yield held[:cut]
            held = held[cut:]
        held += block
    yield held


def _last_hard_break(text: str, prose: Prose) -> int:
    """After the last line near the end at which a sentence ends too; failing that, the end."""
    start = text.rfind("\n", 0, max(0, len(text) - _TAIL_CHARACTERS)) + 1
    ended = prose.with_line_ends(text[start:])
    at = len(ended) - 1
    while (at := ended.rfind("\n", 0, at)) >= 0:
        if text[start + at] == "\n":
            return start + at + 1
    return len(text)
