"""Numbers as people read them, the same on the screen and in the shell."""

import math
from collections.abc import Callable, Iterable

from smoothlab.explanation import counted as counted
from smoothlab.explanation import decimal, from_log10
from smoothlab.output import Column, Table

_NGRAMS = {1: "unigram", 2: "bigram", 3: "trigram"}
_EIGHTHS = " ▏▎▍▌▋▊▉"

UNKNOWNS_FLATTER = "Unknown words flatter bits per byte and per word, as none is spelt out."


def bar(share: float, width: int) -> str:
    """Blocks that fill this share of `width` cells, padded with spaces to that width."""
    share = 0 if math.isnan(share) else min(1, max(0, share))
    whole, eighths = divmod(round(share * width * 8), 8)
    return ("█" * whole + _EIGHTHS[eighths].strip()).ljust(width)


def open_bar(share: float, width: int) -> str:
    """The same, ending in an arrow if it runs off the scale."""
    return "█" * (width - 1) + "▸" if share > 1 else bar(share, width)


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


def _finite(values: Iterable[float | None]) -> list[float]:
    return [abs(value) for value in values if value and math.isfinite(value)]


def _in_one_format(pattern: str) -> Callable[[float], str]:
    return lambda value: "∞" if value == math.inf else format(value, pattern) if value else "0"


def small_column(values: Iterable[float | None]) -> Callable[[float], str]:
    """One format for a column of probabilities: the one that its smallest needs."""
    least = min(_finite(values), default=1)
    places = 3 if least >= 0.01 else 5 if least >= 1e-3 else 6
    return _in_one_format(f".{places}f" if least >= 1e-5 else ".2e")


def ranked_column(values: Iterable[float | None]) -> Callable[[float], str]:
    """For a list whose largest probabilities matter: a long tail doesn't make them hard to read."""
    found = _finite(values)
    if min(found, default=1) >= 1e-3 or max(found) < 1e-3:
        return small_column(found)
    in_full = _in_one_format(".5f")
    return lambda value: "<0.00001" if 0 < value < 1e-5 else in_full(value)


def chance_column(logs: Iterable[float | None]) -> Callable[[float], str]:
    """The same from logarithms, however small."""
    shown = small_column([10 ** max(log, -99) for log in logs if log and log > -math.inf])
    return lambda log10: shown(10**log10) if log10 > -99 else chance(log10)


def amount_column(values: Iterable[float | None]) -> Callable[[float], str]:
    """One format for a column of perplexities: the one that its largest needs."""
    most = max(_finite(values), default=1)
    patterns = {1e3: ".2f", 1e4: ",.1f", 1e6: ",.0f", math.inf: ".1e"}
    return _in_one_format(next(pattern for limit, pattern in patterns.items() if most < limit))


def number_column(values: Iterable[float | None], digits: int = 4) -> Callable[[float], str]:
    """One format for a column: counts in full, and otherwise these digits of the smallest."""
    found = _finite(values)
    if all(isinstance(value, int) for value in found):
        return _in_one_format(",.0f")
    places = digits - 1 - math.floor(math.log10(min(found)) + 1e-9)
    return _in_one_format(f",.{max(0, places)}f" if places <= 8 else f".{digits - 1}e")


def one_format_each(table: Table) -> Table:
    """Its columns of decimals lined up, with a digit fewer where they would be long."""

    def lined_up(column: Column) -> Column:
        found = _finite(column.listed()) if column.format is decimal else []
        if not any(value % 1 for value in found):
            return column
        return column._replace(format=number_column(found, 4 if min(found) >= 1e-4 else 3))

    return Table(*map(lined_up, table.columns))


def ngram_name(order: int) -> str:
    return _NGRAMS.get(order, f"{order}-gram")
