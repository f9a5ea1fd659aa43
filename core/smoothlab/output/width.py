"""How many of a terminal's cells a text takes."""

import re
import unicodedata
from functools import cache

lazy from wcwidth import wcwidth

_EMOJI = "[\u2100-\u2bff\U0001f000-\U0001faff]"
_COMPOUND_EMOJI = f"{_EMOJI}(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d{_EMOJI})+"


def display_width(text: str) -> int:
    """Of text with no control characters. A joined or toned emoji is as wide as any other."""
    if text.isascii():
        return len(text)
    return sum(map(_cells, re.sub(_COMPOUND_EMOJI, "  ", text)))


@cache
def _cells(character: str) -> int:
    category = unicodedata.category(character)
    # A vowel sign that stands beside its letter, as in Hindi, gets a cell; so does half a flag.
    if category == "Mc" or "\U0001f1e6" <= character <= "\U0001f1ff":
        return 1
    if category[0] in "LNPSZ" and unicodedata.east_asian_width(character) in ("Na", "A"):
        return 1  # Such as × and λ, for which wcwidth's tables are not worth loading.
    return max(0, wcwidth(character))
