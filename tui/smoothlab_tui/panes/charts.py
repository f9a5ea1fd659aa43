"""Plots. Each has its points as rows too, for the prompt and for export."""

import math
from dataclasses import replace

from smoothlab import Value, written
from smoothlab.output import Lazy, Table
from smoothlab_tui.panes.content import Chart, Content, Room, Series, saying
from smoothlab_tui.panes.layout import Look, laid_out
from smoothlab_tui.panes.lines import Line, Span, paragraphs, spaced, switch, wrap
from smoothlab_tui.reports import counts, figures
from smoothlab_tui.reports.report import Report
from smoothlab_tui.session.view import View

PLOTS = ("zipf", "good-turing")


def _plotted(report: Report, room: Room, chart: Chart, legend: list[Line], note: Line) -> Content:
    points = laid_out(report, room, *[Look(12)] * 6, chart=chart, note=note)
    rows = Lazy(len(points.rows) + 1, lambda at: points.rows[at - 1] if at else points.head[0])
    if room.height > 11:
        legend = [*legend, [Span(f"↑ {chart.y_label} against {chart.x_label} →", "dim")]]
    return replace(points, rows=rows, head=legend)


def _series(table: Table, y: str, role: str, marker: str = "") -> Series:
    return Series(tuple(table.columns[0].listed()), tuple(table[y]), role, marker)


def plot(view: View, room: Room) -> Content:
    model, state = view.model, view.state
    model.require_counts()
    if state.plot == "zipf":
        report = view.later(counts.zipf, "Plotting", state.punctuation)
        words = _series(report.table, "count", "bar", "•")
        middle, ends = len(words.x) // 2, (1, max(2, words.x[-1]))
        law = tuple(words.y[middle] * words.x[middle] / rank for rank in ends)
        chart = Chart("rank", "count", (Series(ends, law, "warn"), words))
        keys = {"• words": "bar", "⠤⠤ Zipf's law: count ∝ 1/rank": "warn"}
    else:
        order = min(state.plot_order or model.order, model.order)
        report = view.later(counts.counts_of_counts, "Plotting", order)
        drawn = ("fit", "warn", ""), ("Z_r", "good", "+"), ("N_r", "bar", "•")
        chart = Chart("r", "N_r", tuple(_series(report.table, *each) for each in drawn))
        keys = {
            "• N_r": "bar",
            f"⠤⠤ {report.summary[0]}": "warn",
            "+ Z_r, averaged over gaps": "good",
        }
    legend = spaced(([Span(*key)] for key in keys.items()), room.width)
    note = [Span("/plot ", "key", "/switch"), *switch(PLOTS, state.plot, "/plot ")]
    return _plotted(report, room, chart, [legend], note)


def _is_one_number(value: Value | None) -> bool:
    """Only then is the model a point of the curve, which tries one value for every order."""
    return value is not None and not set(written(value)) & set(",;")


def tuning(view: View, room: Room) -> Content:
    view.model.require_counts()
    if (tuned := view.state.tuned) is None:
        return saying(
            "Tune",
            room,
            "Fit this method's parameters to text that it has not counted.",
            "",
            "/tune holds out 10% of the corpus while it fits.",
            "/tune FILE fits to a held-out file.",
        )
    method = tuned.model.method
    result = f"{figures.amount(tuned.before)} before → {figures.amount(tuned.after)} after"
    size = Span(f"on {figures.counted(tuned.tokens, 'known token')}", "dim")
    values = " ".join(
        f"{name}={'a table' if method.parameter(name).bulky else written(value, 3)}"
        for name, value in method.given.items()
    )
    head = [spaced([[Span("perplexity ", "dim"), Span(result, "result")], [size]], room.width)]
    fitted = wrap(values or "The defaults were best.", room.width)
    head += fitted if len(fitted) <= max(1, room.height // 4) else [[Span(values)]]
    head += paragraphs(tuned.notes, room.width, "warn")
    title = f"{method.title}, order {method.order}, tuned on {tuned.heldout.name}"
    points = [point for point in tuned.curve if point[1] < math.inf]
    if not (points and (parameter := method.dial())):
        return Content(title, head)
    x, y = zip(*points, strict=True)
    series = [Series(x, y, "bar"), Series(x, y, "bar", "•")]
    current, note = view.model.method, [Span(f"{parameter.name} across", "dim")]
    if current.name == method.name and _is_one_number(current.values[parameter.name]):
        now = current.setting(parameter.name)
        nearest = min(points, key=lambda point: abs(point[0] - now))
        series.append(Series(nearest[:1], nearest[1:], "warn", "◆"))
        note += [Span("; ◆ follows ", "dim"), Span("/set up|down", "key")]
    chart = Chart(parameter.name, "perplexity", tuple(series), 0 < 100 * x[0] < x[-1], False)
    report = counts.points(title, {parameter.name: x, "perplexity": y})
    return _plotted(report, room, chart, head, note)
