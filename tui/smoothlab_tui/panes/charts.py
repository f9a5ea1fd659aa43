"""Plots. Each has its points as rows too, for the prompt and for export."""

import math
from collections.abc import Sequence
from dataclasses import replace

from smoothlab import exploration
from smoothlab.methods.parameters import Value, written
from smoothlab.methods.turing_estimate import fit_line
from smoothlab_tui.panes import wording
from smoothlab_tui.panes.content import Chart, Content, LazyLines, Room, Series, saying
from smoothlab_tui.panes.lines import Column, Columns, Line, Span, spaced, switch, wrap
from smoothlab_tui.reports import figures, tables
from smoothlab_tui.session.view import View

PLOTS = ("zipf", "good-turing")


def _plotted(
    title: str, room: Room, chart: Chart, legend: list[Line], data: dict[str, Sequence[float]]
) -> Content:
    points = list(zip(*data.values(), strict=True))
    columns = Columns(room.width, *(Column(name, max(12, len(name)), True) for name in data))

    def row(at: int) -> Line:
        return columns.row(*map(figures.number, points[at - 1])) if at else columns.head

    axes = Span(f"↑ {chart.y_label} against {chart.x_label} →", "dim")
    legend = legend + [[axes]] * (room.height > 11)
    table = tables.Table(list(data), points)
    return Content(title, LazyLines(len(points) + 1, row), legend, table=lambda: table, chart=chart)


def plot(view: View, room: Room) -> Content:
    model, state = view.model, view.state
    model.require_counts()
    order = min(state.plot_order or model.order, model.order)
    draw = _zipf if state.plot == "zipf" else _good_turing
    key = model.counts, state.plot, order, room
    content = view.later("plot", key, lambda: draw(view, room, order), "Plotting")
    return replace(content, note=[Span("f6 ", "key"), *switch(PLOTS, state.plot, "/plot ")])


def _zipf(view: View, room: Room, order: int) -> Content:
    ranks, counts = (tuple(each.tolist()) for each in exploration.rank_frequencies(view.model))
    if not ranks:
        return saying("Rank against frequency", room, "Every word became <unk>.")
    middle = len(ranks) // 2
    ends = 1, max(2, ranks[-1])
    law = Series(ends, tuple(counts[middle] * ranks[middle] / rank for rank in ends), "warn")
    chart = Chart("rank", "count", (law, Series(ranks, counts, "bar", "•")))
    legend = [Span("• words   ", "bar"), Span("⠤⠤ Zipf's law: count ∝ 1/rank", "warn")]
    return _plotted(
        "Rank against frequency", room, chart, [legend], {"rank": ranks, "count": counts}
    )


def _good_turing(view: View, room: Room, order: int) -> Content:
    found = view.model.counts.frequencies(order)
    title = f"N_r: how many {wording.ngram_name(order)}s were seen r times"
    r, n = tuple(found.r.tolist()), tuple(found.n.tolist())
    if len(r) < 2:
        return saying(title, room, "A line needs two different counts. Try a lower order.")
    fit = fit_line(found)
    z, fitted = tuple(fit.z.tolist()), tuple(math.exp(fit.intercept) * x**fit.slope for x in r)
    series = Series(r, fitted, "warn"), Series(r, z, "good", "+"), Series(r, n, "bar", "•")
    legend = [
        [Span("• N_r", "bar")],
        [Span(f"⠤⠤ fit, slope {fit.slope:.2f}", "warn")],
        [Span("+ Z_r, averaged over gaps", "good")],
    ]
    data: dict[str, Sequence[float]] = {"r": r, "N_r": n, "Z_r": z, "fit": fitted}
    return _plotted(title, room, Chart("r", "N_r", series), [spaced(legend, room.width)], data)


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
    result = f"{wording.amount(tuned.before)} before → {wording.amount(tuned.after)} after"
    size = Span(f"on {figures.counted(tuned.tokens, 'known token')}", "dim")
    values = " ".join(f"{name}={written(value, 3)}" for name, value in method.given.items())
    head = [spaced([[Span("perplexity ", "dim"), Span(result, "result")], [size]], room.width)]
    fitted = wrap(values or "The defaults were best.", room.width)
    head += fitted if len(fitted) <= max(1, room.height // 4) else [[Span(values)]]
    head += [line for note in tuned.notes for line in wrap(note, room.width, "warn")]
    title = f"{method.title}, order {method.order}, tuned on {tuned.heldout}"
    points = [point for point in tuned.curve if point[1] < math.inf]
    if not (points and (parameter := method.dial())):
        return Content(title, head)
    x, y = zip(*points, strict=True)
    series = [Series(x, y, "bar"), Series(x, y, "bar", "•")]
    current = view.model.method
    if current.name == method.name and _is_one_number(current.values[parameter.name]):
        now = current.setting(parameter.name)
        nearest = min(points, key=lambda point: abs(point[0] - now))
        series.append(Series(nearest[:1], nearest[1:], "warn", "◆"))
    chart = Chart(parameter.name, "perplexity", tuple(series), 0 < 100 * x[0] < x[-1], False)
    content = _plotted(title, room, chart, head, {parameter.name: x, "perplexity": y})
    return replace(
        content,
        note=[Span(f"{parameter.name} across; ◆ follows ", "dim"), Span("⇧↑↓", "key")],
    )
