"""Telling whether a text is hard-wrapped: the one thing that is judged for each document."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import numpy as np

from smoothlab.support.arrays import Flags
from smoothlab.text.sentences import CLOSERS, MARKS, marked
from smoothlab.text.tokeniser import Tokeniser

SAMPLE_CHARACTERS = 100_000
_WIDTHS = range(25, 161)
_FULL_LINE = 0.85  # Wrapping by eye or by the width of letters leaves a ragged edge.
# A line was ended on purpose if the next word would have fitted in this share of the width.
_SHORT_LINE, _SHORT_BEFORE_LOWER_CASE = 0.7, 0.4
_TAIL_LINES = 300
_FIRST_LETTER = re.compile(r"[^\W_]")


def wrap_width(text: str, tokeniser: Tokeniser) -> int:
    """The width at which the text that starts like this is wrapped; 0 if it isn't."""
    if not (tokeniser.finds_sentences and "\n" in text.rstrip()):
        return 0
    lines = [line.rstrip() for line in text[:SAMPLE_CHARACTERS].split("\n")]
    lengths = sorted(len(line) for line in lines if line) or [0]
    width = lengths[len(lengths) * 19 // 20]  # The very longest may be addresses or rules.
    if tokeniser.sentences == "prose":
        return width if width <= _WIDTHS[-1] else 0
    return width if width in _WIDTHS and _is_wrapped(lines, width) else 0


def _is_wrapped(lines: list[str], width: int) -> bool:
    """Lines stop in mid-sentence where the next word wouldn't fit, and the sentence goes on."""
    pairs = [(line, after) for line, after in pairwise(lines) if line and after]
    broken = [(line, after) for line, after in pairs if not _ends_a_sentence(line)]
    carried = [
        after
        for line, after in broken
        if len(line) + 1 + len(after.split()[0][:30]) > _FULL_LINE * width
    ]
    if len(carried) <= max(len(broken) / 2, len(pairs) / 20):
        return False
    # Unpunctuated sentences of like length, one a line, pass so far. Capitals tell them apart,
    inner_ends = marked("\n".join(lines))[1]
    ends = inner_ends + sum(map(_ends_a_sentence, lines))
    openers = [b for a, b in pairwise(["", *lines]) if b and (not a or _ends_a_sentence(a))]
    if _share(openers, str.isupper) > 0.5 and not "".join(carried).isupper():
        return _share(carried, str.islower) > 0.3 and len(carried) <= 10 * ends
    # and where there are none, sentences that end inside lines do.
    return len(carried) > 0.8 * len(broken) and inner_ends >= max(2, len(carried) / 8, ends / 4)


def _ends_a_sentence(line: str) -> bool:
    return line.rstrip(CLOSERS + " ").endswith(tuple(MARKS))


def _share(lines: list[str], has_case: Callable[[str], bool]) -> float:
    """Of lines whose first letter has this case."""
    letters = filter(None, map(_FIRST_LETTER.search, lines))
    return sum(has_case(letter[0]) for letter in letters) / max(1, len(lines))


def soft_breaks(lines: list[str], width: int) -> Flags:
    """Whether wrapping made each line's end. Headings and the items of a list keep theirs."""
    lengths = np.fromiter(map(len, map(str.rstrip, lines)), np.int64, len(lines))
    soft: Flags = (lengths > 0) & (np.append(lengths[1:], 0) > 0) & (width > 0)
    short = np.flatnonzero(soft & (lengths < _SHORT_LINE * width))
    words = [lines[at].split(maxsplit=1)[0] for at in (short + 1).tolist()]
    shares = np.where([word[0].islower() for word in words], _SHORT_BEFORE_LOWER_CASE, _SHORT_LINE)
    soft[short] = lengths.take(short) + np.fromiter(map(len, words), np.int64) >= shares * width
    return soft


def whole_sentences(pieces: Iterable[str], width: int) -> Iterator[str]:
    """Recut pieces of wrapped lines so that no sentence lies across two."""
    held = ""
    for piece in pieces:
        tail = held.rsplit("\n", _TAIL_LINES)[-_TAIL_LINES:]
        ended = marked("\n".join(tail), across_lines=True)[0].split("\n")
        ends = ~soft_breaks(tail, width) | [line.rstrip().endswith("</s>") for line in ended]
        # What follows could still change how the last lines end.
        if len(places := np.flatnonzero(ends[:-3])) or len(tail) == _TAIL_LINES:
            rest = "\n".join(tail[places[-1] + 1 :]) if len(places) else ""
            yield held[: len(held) - len(rest)]
            held = rest
        held += piece
    yield held
