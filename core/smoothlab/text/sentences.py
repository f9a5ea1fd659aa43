"""Where sentences end, by array operations on a text's code points.

Each rule looks only at a mark and the words beside it, so the same words are cut the same way
wherever they stand.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Array, Flags, Ints

MARKS = ".!?…।॥؟۔։።。！？"
CLOSERS = "\"')]’”‘“»«」』）_*"
ABBREVIATIONS = """mr mrs ms mx dr prof st sr jr mt messrs mme mlle rev hon gen col capt lt sgt gov
    sen rep inc ltd co corp hr fr sra vs cf al viz approx bzw ca vgl"""
BEFORE_NUMBERS = "no nos nr p pp fig eq vol ch sec art jan feb mar apr aug sep sept oct nov dec"
# With a capital, these open a sentence even after an initial: "in the U.S.A. Her dog stayed."
OPENERS = """a an the this that these those he she it we they you his her its our their my your
    but and then there so if when what why how in on at as for after"""

_SPACE, _NEWLINE, _CLOSER, _PAUSE, _DIGIT, _LOWER, _UPPER, _UNCASED, _OTHER = (
    1 << bit for bit in range(9)
)
_LETTER = _LOWER | _UPPER | _UNCASED
_WORD_LETTERS = 7  # More than any abbreviation has.
_MARGIN = "\n" * (_WORD_LETTERS + 1)
_LONGEST_RUN = 200
# A line was ended on purpose if the next word would have fitted in this share of the width.
_SHORT_LINE, _SHORT_BEFORE_LOWER_CASE = 0.7, 0.4
_UNSPACED_MARKS = "。！？"
_END = re.compile(f"[{MARKS}\n]")
_known_classes = np.zeros(0x110000, np.uint16)


class Wrapped(NamedTuple):
    """The characters of a text from `start` to `stop` are lines that were wrapped at `width`."""

    start: int
    stop: int
    width: int


class Breaks(NamedTuple):
    text: str  # With a newline after each sentence, as well as after each line.
    ends_line: Flags  # For each of its newlines.
    ends_sentence: Flags


def find_breaks(text: str, wrapped: Sequence[Wrapped] = ()) -> Breaks:
    codec, dtype = ("ascii", "u1") if text.isascii() else ("utf-32-le", "<u4")
    codes = np.frombuffer(bytearray(_MARGIN + text + _MARGIN, codec, "surrogatepass"), dtype)
    inside = slice(len(_MARGIN), -len(_MARGIN))
    newlines = np.flatnonzero(codes[inside] == ord("\n")) + len(_MARGIN)
    soft = _soft_breaks(codes, newlines, wrapped) if wrapped else newlines[:0]
    codes[soft] = ord(" ")
    gaps, unspaced = _sentence_gaps(codes, [mark for mark in MARKS if mark in text])
    # Where a sentence ends with its line, that newline serves.
    after_words = _past(codes, soft, _SPACE, -1) + 1
    going_on, gaps = soft[~np.isin(after_words, gaps)], gaps[~np.isin(gaps, after_words)]
    codes[soft] = codes[gaps] = ord("\n")
    if len(unspaced):
        codes = np.insert(codes, unspaced, ord("\n"))
    order = np.concatenate([newlines, gaps, unspaced]).argsort(kind="stable")
    ends_sentence = np.ones(len(order), np.bool_)
    ends_sentence[newlines.searchsorted(going_on)] = False
    if len(order) > len(newlines):
        text = str(codes[inside].data, codec, "surrogatepass")
    return Breaks(text, order < len(newlines), ends_sentence.take(order))


def may_have_several(text: str) -> bool:
    """A quick test, which spares most typed sentences the work of `find_breaks`."""
    return _END.search(text.rstrip(f"{MARKS}{CLOSERS} ")) is not None


def sentences_of(text: str, width: int = 0) -> list[str]:
    breaks = find_breaks(text + "\n", [Wrapped(0, len(text) + 1, width)] if width else ())
    endings = np.where(breaks.ends_sentence, "\n", " ").tolist()
    return "".join(map(str.__add__, breaks.text.split("\n"), endings)).split("\n")[:-1]


def _class_of(character: str) -> int:
    if character.isspace() or character == "\u200b":
        return _NEWLINE if character == "\n" else _SPACE
    if character in CLOSERS:
        return _CLOSER
    if character in MARKS + ",;:":
        return _PAUSE
    category = unicodedata.category(character)
    cased = {"Nd": _DIGIT, "Ll": _LOWER, "Lu": _UPPER}.get(category)
    return cased or (_UNCASED if category[0] in "LM" else _OTHER)


def _classes(codes: Array, at: Ints) -> Array:
    found = codes.take(at)
    classes = _known_classes.take(found)
    if classes.all():
        return classes
    for code in set(found[classes == 0].tolist()):
        _known_classes[code] = _class_of(chr(code))
    return _known_classes.take(found)


def _is(codes: Array, at: Ints, classes: int) -> Flags:
    matches: Flags = _classes(codes, at) & classes != 0
    return matches


def _past(codes: Array, start: Ints, classes: int, step: int = 1) -> Ints:
    """From each place, the nearest one whose character is not of these classes."""
    at, going = start.copy(), np.flatnonzero(_is(codes, start, classes))
    for _ in range(_LONGEST_RUN):
        if not len(going):
            break
        at[going] += step
        going = going[_is(codes, at[going], classes)]
    return at


def _soft_breaks(codes: Array, newlines: Ints, wrapped: Sequence[Wrapped]) -> Ints:
    """The newlines that wrapping made. Headings and the items of a list keep theirs."""
    widths, places = np.zeros(len(newlines)), newlines - len(_MARGIN)
    for start, stop, width in wrapped:
        widths[slice(*places.searchsorted([start, stop - 1]))] = width
    last, first = _past(codes, newlines - 1, _SPACE, -1), _past(codes, newlines + 1, _SPACE)
    soft = (widths > 0) & ~_is(codes, last, _NEWLINE) & ~_is(codes, first, _NEWLINE)
    shares = np.where(_is(codes, first, _LOWER), _SHORT_BEFORE_LOWER_CASE, _SHORT_LINE)
    room = shares * widths - (last - np.append(len(_MARGIN) - 1, newlines[:-1]))
    short = np.flatnonzero(soft & (room > 0))
    word_ends = _past(codes, first[short], _LETTER | _DIGIT | _CLOSER | _PAUSE | _OTHER)
    soft[short] = word_ends - first[short] >= room[short]
    return newlines[soft]


def _sentence_gaps(codes: Array, marks: list[str]) -> tuple[Ints, Ints]:
    """After each sentence that another follows: the space, or the place where one is lacking."""
    is_mark = np.zeros(len(codes), np.bool_)
    for mark in marks:
        is_mark |= codes == ord(mark)
    ends = np.flatnonzero(is_mark)
    gaps = _past_references(codes, _past(codes, ends + 1, _CLOSER))
    needs_no_space = np.isin(codes.take(ends), list(map(ord, _UNSPACED_MARKS)))
    unspaced = gaps[needs_no_space & ~_is(codes, gaps, _SPACE | _NEWLINE | _PAUSE)]
    spaced = _is(codes, gaps, _SPACE)
    ends, gaps = ends[spaced], gaps[spaced]
    starts = _past(codes, gaps + 1, _SPACE)
    following, closed = _classes(codes, starts), gaps > ends + 1
    goes_on = following & (_NEWLINE | _PAUSE) != 0
    goes_on |= (following == _CLOSER) & _is(codes, starts + 1, _SPACE | _NEWLINE)
    # After a quotation or dots, lower case goes on: "stop!" he said.
    trails = _is(codes, ends + 1, _CLOSER) | (codes.take(ends - 1) == ord("."))
    goes_on |= (following == _LOWER) & (trails | (codes.take(ends) == ord("…")))
    stops = np.flatnonzero(~goes_on & ~closed & (codes.take(ends) == ord(".")))
    goes_on[stops] = _abbreviated(codes, ends[stops], starts[stops])
    return gaps[~goes_on], unspaced


def _past_references(codes: Array, at: Ints) -> Ints:
    """Past any such as [1][2]."""
    going = np.flatnonzero(codes.take(at) == ord("["))
    for _ in range(_LONGEST_RUN):
        if not len(going):
            break
        closings = _past(codes, at[going] + 1, _DIGIT)
        are_whole = (codes.take(closings) == ord("]")) & (closings > at[going] + 1)
        at[going := going[are_whole]] = closings[are_whole] + 1
        going = going[codes.take(at[going]) == ord("[")]
    return at


def _words_before(codes: Array, stops: Ints) -> tuple[Ints, Ints]:
    """The letters before each place, in lower case and packed into a number; and how many."""
    words, lengths = np.zeros(len(stops), np.int64), np.zeros(len(stops), np.int64)
    going = np.arange(len(stops))
    for back in range(1, _WORD_LETTERS + 1):
        if not len(going := going[_is(codes, stops[going] - back, _LETTER)]):
            break
        lower_case = np.minimum(codes.take(stops[going] - back) | 0x20, 0x7F)
        words[going] |= lower_case.astype(np.int64) << 8 * (back - 1)
        lengths[going] = back
    return words, lengths


def _abbreviated(codes: Array, stops: Ints, starts: Ints) -> Flags:
    """Whether each full stop belongs to an abbreviation, an initial or the number of an item."""
    words, lengths = _words_before(codes, stops)
    following, before = _classes(codes, starts), codes.take(stops - lengths - 1)
    words[_is(codes, stops - lengths - 1, _DIGIT)] = 0  # As in "the 21st."
    is_capital = _is(codes, stops - 1, _UPPER) & (codes.take(stops - 1) != ord("I"))
    is_initial = is_capital & (before != ord("'")) & (before != ord("’")) | (before == ord("."))
    is_initial &= lengths == 1
    doubtful = np.flatnonzero(is_initial & (following == _UPPER) & ~_among(words, "e g"))
    next_stops = _past(codes, starts[doubtful], _LETTER)
    opens = _among(_words_before(codes, next_stops)[0], OPENERS)
    is_initial[doubtful] = ~opens | (codes.take(next_stops) == ord("."))
    digits = _past(codes, stops - 1, _DIGIT, -1)
    earlier = _past(codes, digits, _SPACE, -1)
    follows_an_end = (earlier < digits) & np.isin(codes.take(earlier), list(b".!?"))
    opens_item = _is(codes, earlier, _NEWLINE) | (follows_an_end & (following == _UPPER))
    # The number in "No. 4." or "p. 12." is no item's.
    items = np.flatnonzero(opens_item & (stops - digits > 1) & (stops - digits < 4))
    is_cited = _among(_words_before(codes, earlier[items])[0], BEFORE_NUMBERS)
    items = items[~(is_cited & follows_an_end[items])]
    abbreviated: Flags = (
        _among(words, ABBREVIATIONS)
        | (_among(words, BEFORE_NUMBERS) & (following == _DIGIT))
        | (_among(words, "etc") & (following == _LOWER))
        | is_initial
    )
    abbreviated[items] = True
    return abbreviated


def _among(words: Ints, listed: str) -> Flags:
    keys = _keys(listed)
    found: Flags = keys.take(keys.searchsorted(words), mode="clip") == words
    return found


@cache
def _keys(listed: str) -> Ints:
    return np.array(sorted(int.from_bytes(word.encode()) for word in listed.split()))
