"""Styled lines that are exactly as wide as they say, whatever text is in them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from smoothlab.output import display_width, inert

# Terminals disagree on the width of joined, toned and restyled emoji, so they are shown plain.
_UNSURE_WIDTH = re.compile("[\u200d\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")


class Span(NamedTuple):
    text: str
    role: str = ""  # Its style, by a name that app.tcss gives a colour.
    command: str = ""  # What a click on it runs.


Line = list[Span]


@lru_cache(maxsize=4096)
def shown(text: str) -> str:
    return _UNSURE_WIDTH.sub("", inert(text))


@lru_cache(maxsize=4096)
def width_of(text: str) -> int:
    return display_width(shown(text))


def fitting(text: str, width: int) -> int:
    """How many of its first characters fit in this many cells."""
    return bisect_right(list(accumulate(map(width_of, text[: 4 * width + 4]))), width)


def _pieces(word: str, width: int) -> Iterator[str]:
    while width_of(word) > width:
        yield word[: (stop := fitting(word, width))]
        word = word[stop:]
    yield word


def length(line: Iterable[Span]) -> int:
    return sum([width_of(span.text) for span in line])


def fit(text: str, width: int, right: bool = False, keep_end: bool = False) -> str:
    """Padded, or cut with an ellipsis, to this many cells."""
    spare = width - width_of(text)
    if spare >= 0:
        return " " * spare + text if right else text + " " * spare
    if width < 1:
        return ""
    text = shown(text)
    if keep_end:
        return fit("…" + text[len(text) - fitting(text[::-1], width - 1) :], width, right)
    return fit(text[: fitting(text, width - 1)] + "…", width, right)


def cut(line: Line, width: int) -> Line:
    kept: Line = []
    for span in line:
        if (size := width_of(span.text)) > width:
            return [*kept, span._replace(text=fit(span.text, width))]
        kept.append(span)
        width -= size
    return kept


def wrap(text: str, width: int, role: str = "", indent: int = 0) -> list[Line]:
    """Broken at spaces, but not at no-break ones. Lines after the first are indented."""
    if width_of(text) <= width:
        return [[Span(text.replace("\xa0", " "), role)]]
    room = max(2, width - indent)
    lines, line, used = [], "", 0
    for word in shown(text).split(" "):
        for piece in _pieces(word, room):
            size = width_of(piece)
            if used and used + 1 + size > width:
                lines.append(line)
                line, used = " " * indent + piece, indent + size
            else:
                line, used = f"{line} {piece}" if used else piece, used + size + bool(used)
    return [[Span(each.replace("\xa0", " "), role)] for each in (*lines, line)]


def paragraphs(texts: Iterable[str], width: int, role: str = "", indent: int = 0) -> list[Line]:
    return [line for text in texts for line in wrap(text, width, role, indent)]


def spaced(parts: Iterable[Line], width: int, gap: str = "   ") -> Line:
    """Those of the parts that fit on one line, first come first served."""
    line: Line = []
    for part in parts:
        needed = length(part) + (len(gap) if line else 0)
        if part and (needed <= width or not line):
            line += [Span(gap, "dim"), *part] if line else part
            width -= needed
    return line


def switch(options: Iterable[str], chosen: str, command: str) -> Line:
    """Options side by side, each a click away."""
    return [
        Span(f"[{name}]", "accent") if name == chosen else Span(f" {name} ", "dim", command + name)
        for name in options
    ]


def widest(texts: Iterable[str], least: int, most: int) -> int:
    return max(least, min(most, max(map(width_of, texts), default=0)))


def around(sizes: Sequence[int], centre: int, room: int) -> range:
    """As many neighbours as fit in the room: from the start if that reaches `centre`."""
    first, stop, used = centre, centre + 1, sizes[centre]
    while first and used + sizes[first - 1] <= room:
        first -= 1
        used += sizes[first]
    while stop < len(sizes) and used + sizes[stop] <= room:
        used += sizes[stop]
        stop += 1
    return range(first, stop)


@lru_cache(maxsize=512)
def folded(text: str, width: int) -> list[tuple[int, int]]:
    """Where each row starts and stops: after a space, unless most of the row would be empty.

    Each takes in the space or line end that follows it, which may lie past the width.
    """
    if width_of(text) <= width:
        return [(0, len(text) + 1)]
    spans, start = [], 0
    while (stop := start + max(1, fitting(text[start : start + 4 * width], width))) < len(text):
        space = text.rfind(" ", (start + stop) // 2, stop + 1)
        spans.append((start, start := space + 1 if space > start else stop))
    return [*spans, (start, len(text) + 1)]
