"""A table from its rows."""

from collections.abc import Iterable, Sequence

from smoothlab import output
from smoothlab_tui.reports.report import figure


def Table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> output.Table:
    """Names, and then figures."""
    names, *others = zip(*rows, strict=True)
    return output.Table(
        output.Column(titles[0], titles[0], names), *map(figure, titles[1:], others)
    )
