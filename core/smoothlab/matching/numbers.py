"""A number as people and spreadsheets write it."""

import math
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from smoothlab.errors import SettingError

_LONGEST = 400
_DIGITS = r"(?:\d+\.?\d*|\.\d+)"
_DECIMAL = re.compile(rf"([-+]?{_DIGITS}(?:e[-+]?\d{{1,5}})?)(%?)", re.ASCII)
_RATIO = rf"(?:{_DIGITS}(?:/{_DIGITS})?)"
_PRODUCT = re.compile(rf"{_RATIO}(?:\*{_RATIO})*", re.ASCII)
_MIXED = re.compile(r"(\d+)\s+(\d+)/(\d*[1-9]\d*)", re.ASCII)
_SPELLINGS = (
    (r"""^['=≈~]\s*|^"|"$""", ""),  # What keeps a fraction from being a date, or says "about".
    (r'^"', ""),
    ("⁄", "/"),
    (r"(?<![\d.])\s+|\s+(?![\d.])", ""),
    ("[−–]", "-"),
    ("[×x·]", "*"),
    (r"\*10(?:\^|\*\*)[({]?([-+]?\d+)[)}]?", r"e\1"),
    (r"\(([\d./]+)\)(?=\*|$)", r"\1"),
)
_MAY_BE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


class Written(NamedTuple):
    value: Fraction
    unit: Fraction | None  # What its last digit is worth. None if it is exact.
    percentage: bool = False


def read_number(given: str, decimal_comma: bool = False) -> Written:
    """`decimal_comma` settles that 1,234 is a little over 1."""
    text = _plain(given.strip(), decimal_comma) if len(given) <= _LONGEST else ""
    if text != "0" and (found := _DECIMAL.fullmatch(text)):
        value, scale = Decimal(found[1]), Fraction(1, 100 if found[2] else 1)
        unit = Fraction(10) ** int(value.as_tuple().exponent)
        return Written(Fraction(value) * scale, unit * scale, bool(found[2]))
    if found := _MIXED.fullmatch(text):
        whole, above, below = map(int, found.groups())
        return Written(whole + Fraction(above, below), None)
    if _PRODUCT.fullmatch(text):
        ratios = [list(map(Fraction, f"{ratio}/1".split("/"))) for ratio in text.split("*")]
        if all(ratio[1] for ratio in ratios):
            return Written(Fraction(math.prod(ratio[0] / ratio[1] for ratio in ratios)), None)
    raise SettingError(
        f"Can't read {given.strip()[:40]!r} as a number. Give a fraction or a decimal with a "
        "point, such as 1/1800, 0.00056 or 5.6e-4."
    )


def _plain(text: str, decimal_comma: bool) -> str:
    """Without the many ways to write one number. A comma that could be either is left in."""
    # Normalising would run a raised power or a fraction such as ½ into the digits before it.
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"^\g<0>", re.sub("[¼-¾⅐-⅞]", r" \g<0>", text))
    text = unicodedata.normalize("NFKC", text).lower()
    for spelling, plain in _SPELLINGS:
        text = re.sub(spelling, plain, text)
    if "/" in text or "." in text:
        text = re.sub(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?!\d)", _without_commas, text)
    if _MAY_BE_THOUSANDS.fullmatch(text) and not decimal_comma:
        return text
    return text.replace(",", ".")


def _without_commas(found: re.Match[str]) -> str:
    return found[0].replace(",", "")
