"""Cutting running text into sentences, by array operations on its code points.

A sentence ends at the space after its last mark, and wrapping breaks a line at a space. So the work
is only to turn some spaces into newlines, and some newlines into spaces.
"""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Array, Flags, Ints

MARKS = ".!?…।॥؟۔։።。！？"
CLOSERS = "\"')]’”‘“»«」』）_*"
ABBREVIATIONS = """mr mrs ms mx dr prof st sr jr mt messrs mme mlle rev hon gen col capt lt sgt gov
    sen rep inc ltd co corp hr fr sra vs cf al viz approx bzw ca vgl"""
BEFORE_NUMBERS = "no nos nr p pp fig eq vol ch sec art jan feb mar apr aug sep sept oct nov dec"

_SPACE, _NEWLINE, _CLOSER, _PAUSE, _DIGIT, _LOWER, _UPPER, _UNCASED, _OTHER = (
    1 << bit for bit in range(9)
)
_LETTER = _LOWER | _UPPER | _UNCASED
_WORD_LETTERS = 7  # More than any abbreviation has.
_MARGIN = "\n" * (_WORD_LETTERS + 1)
_LONGEST_RUN = 200
# A line was ended on purpose if the next word would have fitted in this share of the width.
_SHORT_LINE, _SHORT_BEFORE_LOWER_CASE = 0.7, 0.4
_UNSPACED_END = re.compile(r"([。！？]++[\"'’”」』）)]*+)(?=\S)")

_known_classes = np.zeros(0x110000, np.uint16)


class Prose(NamedTuple):
    """How one document's running text is laid out."""

    width: int = 0  # At which its lines are wrapped; 0 if a line end always ends a sentence.
    capitalised: bool = False  # Whether sentences can be relied on not to start in lower case.

    def split(self, text: str) -> str:
        """The same text with one sentence a line."""
        text = self.with_line_ends(text)
        unspaced = any(mark in text for mark in "。！？")
        return _UNSPACED_END.sub("\\1\n", text) if unspaced else text

    def with_line_ends(self, text: str) -> str:
        """As `split`, but only where white space lets every character keep its place."""
        codec, dtype = ("ascii", "u1") if text.isascii() else ("utf-32-le", "<u4")
        codes = np.frombuffer(bytearray(_MARGIN + text + _MARGIN, codec, "surrogatepass"), dtype)
        if self.width:
            codes[_soft_breaks(codes, self.width)] = ord(" ")
        marks = [mark for mark in MARKS if mark in text]
        codes[_sentence_gaps(codes, marks, self.capitalised)] = ord("\n")
        return str(codes[len(_MARGIN) : -len(_MARGIN)].data, codec, "surrogatepass")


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


def _soft_breaks(codes: Array, width: int) -> Ints:
    """The newlines that wrapping made. Headings and the items of a list keep theirs."""
    newlines = np.flatnonzero(codes == ord("\n"))
    breaks = newlines[1:-1]
    last, first = _past(codes, breaks - 1, _SPACE, -1), _past(codes, breaks + 1, _SPACE)
    soft = ~_is(codes, last, _NEWLINE) & ~_is(codes, first, _NEWLINE)
    shares = np.where(_is(codes, first, _LOWER), _SHORT_BEFORE_LOWER_CASE, _SHORT_LINE)
    room = shares * width - (last - newlines[:-2])
    short = np.flatnonzero(soft & (room > 0))
    word_ends = _past(codes, first[short], _LETTER | _DIGIT | _CLOSER | _PAUSE | _OTHER)
    soft[short] = word_ends - first[short] >= room[short]
    return breaks[soft]


def _sentence_gaps(codes: Array, marks: list[str], capitalised: bool) -> Ints:
    """The space after each sentence that another follows on its line."""
    is_mark = np.zeros(len(codes), np.bool_)
    for mark in marks:
        is_mark |= codes == ord(mark)
    ends = np.flatnonzero(is_mark)
    gaps = _past(codes, ends + 1, _CLOSER)
    spaced = _is(codes, gaps, _SPACE)
    ends, gaps = ends[spaced], gaps[spaced]
    starts = _past(codes, gaps + 1, _SPACE)
    following, closed = _classes(codes, starts), gaps > ends + 1
    goes_on = following & (_NEWLINE | _PAUSE) != 0
    goes_on |= (following == _CLOSER) & _is(codes, starts + 1, _SPACE | _NEWLINE)
    # After a quotation or dots it may go on even in text without capitals: "stop!" he said.
    trails = closed | (codes.take(ends - 1) == ord(".")) | (codes.take(ends) == ord("…"))
    goes_on |= (following == _LOWER) & (trails | capitalised)
    stops = np.flatnonzero(~goes_on & ~closed & (codes.take(ends) == ord(".")))
    goes_on[stops] = _abbreviated(codes, ends[stops], following[stops])
    ending: Ints = gaps[~goes_on]
    return ending


def _abbreviated(codes: Array, stops: Ints, following: Array) -> Flags:
    """Whether each full stop belongs to an abbreviation, an initial or the number of an item."""
    words, lengths = np.zeros(len(stops), np.int64), np.zeros(len(stops), np.int64)
    going = np.arange(len(stops))
    for back in range(1, _WORD_LETTERS + 1):
        going = going[_is(codes, stops[going] - back, _LETTER)]
        lower_case = np.minimum(codes.take(stops[going] - back) | 0x20, 0x7F)
        words[going] |= lower_case.astype(np.int64) << 8 * (back - 1)
        lengths[going] = back
    before = codes.take(stops - lengths - 1)
    words[_is(codes, stops - lengths - 1, _DIGIT)] = 0  # As in "the 21st."
    is_capital = _is(codes, stops - 1, _UPPER) & (codes.take(stops - 1) != ord("I"))
    is_initial = is_capital & (before != ord("'")) & (before != ord("’")) | (before == ord("."))
    digits = _past(codes, stops - 1, _DIGIT, -1)
    opens_line = _is(codes, _past(codes, digits, _SPACE, -1), _NEWLINE)
    abbreviated: Flags = (
        _among(words, ABBREVIATIONS)
        | (_among(words, BEFORE_NUMBERS) & (following == _DIGIT))
        | (_among(words, "etc") & (following == _LOWER))
        | ((lengths == 1) & is_initial)
        | (opens_line & (stops - digits > 1) & (stops - digits < 4))
    )
    return abbreviated


def _among(words: Ints, listed: str) -> Flags:
    keys = np.array(sorted(int.from_bytes(word.encode()) for word in listed.split()))
    found: Flags = keys.take(keys.searchsorted(words), mode="clip") == words
    return found
