"""Numbers as people read them, the same on the screen and in the shell."""

import math

from smoothlab.explanation import counted as counted
from smoothlab.explanation import decimal, from_log10

_NGRAMS = {1: "unigram", 2: "bigram", 3: "trigram"}
_EIGHTHS = " ▏▎▍▌▋▊▉"


def bar(share: float, width: int) -> str:
    """Blocks that fill this share of `width` cells, padded with spaces to that width."""
    share = 0 if math.isnan(share) else min(1, max(0, share))
    whole, eighths = divmod(round(share * width * 8), 8)
    return ("█" * whole + _EIGHTHS[eighths].strip()).ljust(width)


def number(value: float) -> str:
    """A count in full, and anything else to at least four significant digits."""
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else decimal(value)


def perplexity(value: float) -> str:
    return f"{value:.3f}" if value < 1e9 else f"{value:.4g}"


def percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def small(value: float) -> str:
    """A probability in at most eight cells, nearly always."""
    if value == 0:
        return "0"
    return f"{value:.3f}" if value >= 0.01 else f"{value:.5f}" if value >= 1e-3 else f"{value:.2e}"


def chance(log10: float) -> str:
    """The same from its logarithm, however small."""
    return small(10**log10) if log10 > -99 else from_log10(log10, 2 if log10 > -999 else 1)


def amount(value: float) -> str:
    """Bits or a perplexity, in at most seven cells."""
    if value == math.inf:
        return "∞"
    return f"{value:.2f}" if value < 1000 else f"{value:,.0f}" if value < 1e6 else f"{value:.1e}"


def ngram_name(order: int) -> str:
    return _NGRAMS.get(order, f"{order}-gram")
