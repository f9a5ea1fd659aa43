"""A mixture's parts for the word under the cursor, each with its reason."""

from smoothlab.explanation import Rung, parts_table
from smoothlab.output import Table
from smoothlab_tui.panes.layout import Layout, Look
from smoothlab_tui.panes.lines import Line, Span, wrap
from smoothlab_tui.reports.figures import ranked_column

_ONE_LINE = 110  # A pane this wide has room for a reason beside the figures.


def part_lines(parts: list[Rung], width: int) -> list[Line]:
    label, *numbers, remarks = parts_table(parts).columns
    numbers = [column._replace(format=ranked_column(column.listed())) for column in numbers]
    table, beside = Table(label, *numbers, remarks), width >= _ONE_LINE
    name = Look(26) if beside else Look(10, stretch=True)
    reason = Look(20, "dim", stretch=True, hidden=not beside)
    looks = name, Look(9, title="P"), Look(9, spare=1), Look(9, "strong", title="adds"), reason
    layout = Layout(table, width, looks)
    lines = [layout.head]
    for at, remark in enumerate(table["remark"]):
        below = wrap(remark, width - 2, "dim") if remark and not beside else []
        lines += [layout.row(at), *([Span("  "), *line] for line in below)]
    return lines
