"""The report of /match, for as long as it is about what is on the screen."""

import re

from smoothlab.output import Column, Table, aligned
from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.panes.lines import Line, Span, paragraphs, width_of, wrap
from smoothlab_tui.reports.report import Report
from smoothlab_tui.session.state import Matched
from smoothlab_tui.session.view import View

_TITLE = "Why is my answer different?"
_SPACED_OPERATOR = re.compile(r" ([-+×/]) ")


def match(view: View, room: Room) -> Content:
    if (matched := view.state.match) is None:
        return saying("Match", room, "Got another answer? Type the sentence, then /match 1/1800.")
    if matched.model() is not view.model or matched.sentence != view.state.text.strip():
        again = f"/match {matched.matches.target.text} looks again."
        return saying("Match", room, f"The sentence or the model has changed. {again}")
    sections = view.memo.get(Matched, matched, lambda: list(matched.matches.sections()))
    rows: list[Line] = []
    gap: list[Line] = [[]] if room.height > 14 else []
    for opening, changes, remark, table in sections:
        lines = [*opening, *(f"- {change}" for change in changes), *filter(None, [remark])]
        rows += (gap if rows else []) + paragraphs(lines, room.width, "" if rows else "strong", 2)
        if table is not None:
            rows += gap + _arithmetic(table, room.width)
    tables = (section.table for section in sections if section.table is not None)
    first = next(tables, None) or matched.matches.our_table()
    return Content(_TITLE, rows, report=lambda: Report(_TITLE, first), subject=matched)


def _arithmetic(table: Table, width: int) -> list[Line]:
    """Side by side; else with tighter arithmetic; else one under another."""
    factors, *others = table.columns
    tight = Table(factors, *map(_tightened, others))
    for lines in map(aligned, (table, tight)):
        if max(map(width_of, lines)) <= width:
            roles = ["warn" if row.get("differs") else "" for row in table.records()]
            roles = ["head", *roles][-len(lines) :]
            return [[Span(line, role)] for line, role in zip(lines, roles, strict=True)]
    rows: list[Line] = []
    for row in tight.records():
        if row.get("yours", row["ours"]) == row["ours"]:
            rows += wrap(f"{row['factor']} = {row['ours']}", width, "dim", 2)
        else:
            rows += wrap(row["factor"], width, "strong")
            rows += wrap(f"ours:  {row['ours']}", width, "", 7)
            rows += wrap(f"yours: {row['yours']}", width, "warn", 7)
    return rows


def _tightened(column: Column) -> Column:
    return column._replace(values=[_SPACED_OPERATOR.sub(r"\1", cell) for cell in column.listed()])
