"""The textbook's tables and pictures."""

import math
from dataclasses import replace
from itertools import pairwise

from smoothlab_tui.panes import wording
from smoothlab_tui.panes.content import Chart, Content, Room, Series
from smoothlab_tui.panes.layout import Look, laid_out
from smoothlab_tui.panes.lines import Span, around, paragraphs, switch, widest
from smoothlab_tui.reports import textbook
from smoothlab_tui.reports.report import Report
from smoothlab_tui.session.texts import OtherText
from smoothlab_tui.session.view import View

_EXPORTED = 200  # Histories, and words.
_MOST_SHARES = 24
_PLOT_ROWS = 12  # The least in which a line says more than bars.


def table(view: View, room: Room) -> Content:
    model, kind = view.model, view.state.table
    model.require_counts()
    report = view.later(textbook.table, "Tabulating", kind, by_method=True)
    above = paragraphs([*report.summary, *report.notes], room.width, "dim")
    note = switch(textbook.TABLES, kind, "/table ") if room.width > 56 else []
    if kind == "good-turing":
        return laid_out(report, room, *[Look()] * 3, Look(spare=1), above=above, note=note)
    content = _whole(report, view, room._replace(height=room.height - len(above)))
    return replace(
        content,
        head=[*above, *content.head],
        note=content.note or note,
        report=lambda: textbook.table(model, kind, _EXPORTED),
    )


def _whole(report: Report, view: View, room: Room) -> Content:
    """Too wide a table is set in bands if they all fit; otherwise it follows the cursor."""
    histories, *words, total = report.table.for_people
    label, last, *sizes = (
        widest([column.title or "", *map(column.shown, column.listed())], 1, 16)
        for column in (histories._replace(title=""), total, *words)
    )
    spaced, width = [size + 1 for size in sizes], room.width - label - last - 1

    def band(places: range) -> Content:
        def look(at: int) -> Look:
            cells = words[at].listed()
            return Look(sizes[at], lambda row: "" if cells[row] else "dim", hidden=at not in places)

        first = Look(label, "head", keep_end=True, title="")
        return laid_out(report, room, first, *map(look, range(len(words))), Look(last, "strong"))

    stops = [0]
    while stops[-1] < len(words):
        stops.append(stops[-1] + len(around(spaced[stops[-1] :], 0, width)))
    if len(stops) > 2 and (len(stops) - 1) * (len(report.table) + 2) - 1 <= room.height:
        bands = [band(range(*ends)) for ends in pairwise(stops)]
        rows = [row for each in bands for row in ([], *each.head, *each.rows)]
        return Content(report.title, rows[1:])
    context = None if view.blank else view.explanation.contexts[view.focus]
    titles, labels = [column.title for column in words], list(histories.listed())
    centre = titles.index(context.word) if context and context.word in titles else 0
    history, places = context and " ".join(context.history), around(spaced, centre, width)
    part = f"columns {places.start + 1}-{places.stop} of {len(words)}; it follows the cursor"
    return replace(
        band(places),
        current=labels.index(history) if history in labels else None,
        note=[Span(part, "dim")] if len(places) < len(words) else [],
    )


def smoothing(view: View, room: Room) -> Content:
    """For the history of the word under the cursor; with nothing typed, of a first word."""
    view.model.require_counts()
    explanation, focus = view.explanation, view.focus
    if not len(explanation):
        explanation, focus = view.model.explain("<unk>"), 0
    context = explanation.contexts[focus]
    word = 0 if view.blank else context.ids[-1]
    most = max(4, min(_MOST_SHARES, room.height - 2))

    def work() -> Report:
        return textbook.smoothing(view.model, context, explanation.row(focus), most, word)

    report = view.memo.get(smoothing, (explanation, focus, most), work)
    names, counts = list(report.table["word"]), report.table["count"]
    return laid_out(
        report,
        room,
        Look(6, most=20),
        Look(role="dim", spare=2),
        Look(),
        Look(7, "dim"),
        Look(role="strong"),
        Look(7, lambda at: "bar" if counts[at] else "warn"),
        above=paragraphs(report.summary, room.width),
        note=wording.dial_hint(view.model),
        current=names.index(context.word) if word and context.word in names else None,
    )


def curve(view: View, room: Room) -> Content:
    model, state = view.model, view.state
    test, by_order = state.test or OtherText("10%"), state.curve == "order"

    def work() -> Report:
        text = test.opened(state.origin.reading)
        return textbook.curve(model, text, state.curve)

    report = view.memo.get(curve, (model, test, by_order), work, "Measuring", quiet=False)
    x, y = (tuple(column.listed()) for column in report.table.for_programs)
    content = laid_out(
        report,
        room,
        above=paragraphs([*report.summary, *report.notes], room.width, "dim"),
        note=[Span(f"on {test.name} · ", "dim"), *switch(textbook.CURVES, state.curve, "/curve ")],
    )
    head = [*content.head, *content.rows]
    if room.height - len(head) < _PLOT_ROWS or len(x) < 2 or math.inf in y:
        return content
    series = Series(x, y, "bar"), Series(x, y, "warn", "•")
    chart = Chart(state.curve, "perplexity", series, log_x=not by_order, log_y=False)
    return replace(content, head=head, rows=(), chart=chart)
