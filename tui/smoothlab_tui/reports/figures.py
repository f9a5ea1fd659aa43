"""Numbers as people read them, the same on the screen and in the shell."""

import math

from smoothlab.explanation.notation import decimal, from_log10

DATA_DIGITS = 12  # Significant digits for programs: all that sums of logarithms leave exact.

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


def in_full(value: float) -> str:
    """For a program to read."""
    return str(value) if isinstance(value, int) else f"{value:.{DATA_DIGITS}g}"


def probability(log10: float, digits: int = 3) -> str:
    """From its logarithm, so that a tiny probability is not shown as 0."""
    return from_log10(log10, digits)


def perplexity(value: float) -> str:
    return f"{value:.3f}" if value < 1e9 else f"{value:.4g}"


def percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def counted(count: int, noun: str) -> str:
    """As in `1 sentence` and `1,200 sentences`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
