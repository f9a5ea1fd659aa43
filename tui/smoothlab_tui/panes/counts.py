"""The counts as a whole: an overview, the vocabulary, the commonest n-grams and the grid."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from smoothlab import Model
from smoothlab.exploration import NgramList
from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.panes.layout import Look, laid_out
from smoothlab_tui.panes.lines import Span, around, paragraphs, spaced, switch, widest
from smoothlab_tui.panes.searching import exported, find_command, punctuation_switch
from smoothlab_tui.reports import counts
from smoothlab_tui.session.view import View

_GRID_TOKENS = 12  # More would take longer than a frame. An export has more.
_TWO_PROBABILITIES = 23  # Cells, with their gaps.
_GRID_NOTE = 45  # Cells, with the command's name.
_HEATS = 5


def overview(view: View, room: Room) -> Content:
    model = view.model
    report = view.later(counts.overview, "Summing up")
    table = laid_out(report, room, Look(5), Look(11), Look(11), Look(6))
    rows = paragraphs(report.summary[:1], room.width, "result")
    rows += paragraphs(report.summary[1:], room.width)
    rows += [[], *table.head, *table.rows, [], *paragraphs(model.notes, room.width, "warn")]
    hint = Span("/vocabulary lists every word", "dim", "/vocabulary")
    return replace(table, rows=rows, head=(), note=[hint])


def vocabulary(view: View, room: Room) -> Content:
    report = view.later(counts.vocabulary, "Summing up")
    words, numbers = report.table["outcome"], report.table.columns[0].listed()

    def role(at: int) -> str:
        return "" if numbers[at] else "dim"

    looks = Look(len(f"{len(words):,}"), "dim"), Look(24, role), Look(12, role)
    return laid_out(report, room, *looks, command=lambda at: find_command(view, [words[at]]))


def _all_in_order(model: Model, *asked: Any) -> NgramList:
    found = counts.ngram_list(model, *asked)
    _ = found[-1:]  # Or the first scroll to the end would wait for it.
    return found


def ngrams(view: View, room: Room) -> Content:
    model, listing = view.model, view.state.listing
    order = min(listing.order or model.order, model.order)
    asked = order, listing.containing, listing.sort, listing.reverse, view.state.punctuation
    by_method = listing.sort == "smoothed"
    found = view.later(_all_in_order, "Sorting the n-grams", *asked, by_method=by_method)
    found = found.under(model)
    report = view.memo.get(ngrams, (model, asked), lambda: counts.ngrams(found))

    def look(sort: str, title: str, width: int, role: str = "") -> Look:
        command = f"/sort {sort}"
        if sort == listing.sort:
            title += "▴" if listing.reverse else "▾"
            command += "" if listing.reverse else " reverse"
        spare = int(sort == "unsmoothed" != listing.sort)
        return Look(width, role, spare=spare, title=title, command=command)

    digits = max(6, len(f"{model.counts.tokens:,}"))
    # The words take what the figures leave, but sooner than be cut short they drop a column.
    words = min(12 * order, room.width - digits - _TWO_PROBABILITIES)
    if words < 6 * order and listing.sort != "unsmoothed":
        words += _TWO_PROBABILITIES // 2
    orders = switch(map(str, range(1, min(model.order, 6) + 1)), str(order), "/ngrams ")
    hints = [Span("/sort", "dim", "/sort")], [Span("/filter", "dim", "/filter")]
    return laid_out(
        report,
        room,
        look("words", "n-gram", max(8, words)),
        look("count", "count", digits),
        look("unsmoothed", "unsmoothed", 11),
        look("smoothed", "smoothed", 9, "strong"),
        note=spaced([orders, *hints, punctuation_switch(view)], room.width - 2, " · "),
        command=lambda at: find_command(view, found[at].words),
        report=partial(exported, partial(counts.ngrams, found), len(found)),
        subject=asked,
    )


def grid(view: View, room: Room) -> Content:
    model, kind = view.model, view.state.grid
    model.require_counts()
    if view.blank:
        return saying("Grid", room, "Type a sentence to see each of its words after each other.")
    contexts = view.explanation.contexts
    key = model, kind, tuple(contexts[: _GRID_TOKENS + 1])
    make = partial(counts.grid, model, view.words, kind)
    report = view.memo.get(grid, key, lambda: make(_GRID_TOKENS))
    histories, *columns = report.table.columns
    label = widest(map(histories.shown, histories.listed()), 5, room.width // 4)
    digits = 5 if kind == "counts" else 9
    sizes = [1 + widest([c.title or "", c.shown(max(c.listed()))], digits, 13) for c in columns]
    words, here = [column.title for column in columns], contexts[view.focus].word
    places = around(
        sizes, words.index(here) if here in words else len(sizes) - 1, room.width - label
    )
    positive = [math.log(value) for column in columns for value in column.listed() if value > 0]
    least, most = min(positive, default=0), max(positive, default=0)

    def heat(values: Sequence[float], at: int) -> str:
        if values[at] <= 0:
            return "dim"
        share = (math.log(values[at]) - least) / (most - least) if most > least else 0.5
        return f"heat{1 + round(share * (_HEATS - 1))}"

    command = [Span("/grid ", "key", "/switch")] if room.width > _GRID_NOTE else []
    part = f"{report.title.partition(':')[0]}, columns {places.start + 1}-{places.stop}"
    return laid_out(
        report,
        room,
        Look(label, "head", keep_end=True, title=""),
        *(
            Look(sizes[at] - 1, partial(heat, column.listed()), hidden=at not in places)
            for at, column in enumerate(columns)
        ),
        title=f"{part} of {len(sizes)}" if len(places) < len(sizes) else report.title,
        note=[*command, *switch(counts.GRIDS, kind, "/grid ")],
        report=make,
    )
