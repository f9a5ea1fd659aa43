"""The report of /match, set again for the width of a pane."""

import re

from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.panes.lines import Line, Span, fit, widest, wrap
from smoothlab_tui.session.view import View

_GAP = re.compile(r" {2,}")
_DIFFERS = "← differs"


def match(view: View, room: Room) -> Content:
    if not (report := view.state.match):
        return saying("Match", room, "Got another answer? Type the sentence, then /match 1/1800.")
    rows: list[Line] = []
    for number, block in enumerate(report.strip().split("\n\n")):
        cells = [_GAP.split(line.strip()) for line in block.split("\n")]
        rows += [[]] * (number > 0 and room.height > 14)
        if any(len(row) > 1 for row in cells):
            rows += _table(cells, room.width)
        else:
            for text in re.sub(r"\n {4,}", " ", block).split("\n"):
                rows += wrap(text.strip(), room.width, "" if number else "strong", 2)
    return Content("Why is my answer different?", rows, subject=report)


def _table(cells: list[list[str]], width: int) -> list[Line]:
    """Side by side; else with tighter arithmetic; else one under another."""
    cells = [["", *row] if row == ["ours", "yours"] else row for row in cells]
    tight = [[name, *(re.sub(r" ([-+×/]) ", r"\1", c) for c in rest)] for name, *rest in cells]
    for table in (cells, tight):
        columns = range(max(map(len, table)))
        sizes = [widest((row[at] for row in table if row[at:]), 0, width) + 2 for at in columns]
        if sum(sizes) - 2 <= width:
            return [[Span("".join(map(fit, row, sizes)).rstrip(), _role(row))] for row in table]
    lines: list[Line] = []
    for name, ours, yours, *_ in (row + row[-1:] * 2 for row in tight if row[0]):
        if ours == yours:
            lines += wrap(f"{name} = {ours}", width, "dim", 2)
        else:
            lines += wrap(name, width, "strong")
            lines += wrap(f"ours:  {ours}", width, "", 7) + wrap(
                f"yours: {yours}", width, "warn", 7
            )
    return lines


def _role(row: list[str]) -> str:
    return "warn" if _DIFFERS in row else "" if row[0] else "head"
