"""The counts as a whole: an overview, the vocabulary, the commonest n-grams and the grid."""

import math
from collections.abc import Callable
from typing import Any

from smoothlab import exploration
from smoothlab.exploration import Ngram
from smoothlab.text.vocabulary import END, FIRST_WORD, UNKNOWN
from smoothlab_tui.panes import wording
from smoothlab_tui.panes.content import Content, LazyLines, Room, saying
from smoothlab_tui.panes.lines import (
    Bar,
    Column,
    Columns,
    Line,
    Span,
    around,
    fit,
    spaced,
    switch,
    widest,
    wrap,
)
from smoothlab_tui.reports import figures, tables
from smoothlab_tui.session.view import View

LISTED = 1000
SORTS: dict[str, Callable[[Ngram], Any]] = {
    "count": lambda ngram: -ngram.count,
    "unsmoothed": lambda ngram: -ngram.unsmoothed,
    "smoothed": lambda ngram: -ngram.smoothed,
    "words": lambda ngram: ngram.words,
}
_GRID_TOKENS = 12  # More would take longer than a frame. An export has more.
_HEATS = 5
_HIDDEN_LISTED = 300


def overview(view: View, room: Room) -> Content:
    model = view.model
    found = view.later(
        "overview", (model.counts, model.order), lambda: exploration.overview(model), "Summing up"
    )
    sizes = {"sentences": found.sentences, "words": found.words, "word types": found.types}
    parts = [[Span(f"{n:,}", "result"), Span(f" {noun}")] for noun, n in sizes.items() if n]
    columns = Columns(
        room.width,
        Column("order", 5, right=True),
        Column("n-grams", 11, right=True),
        Column("seen once", 11, right=True),
        Column("share", 6, right=True),
        Column("", 4, stretch=True),
    )
    rows = [spaced(parts, room.width), *wrap(exploration.vocabulary_contents(model), room.width)]
    rows += [[], columns.head]
    for order, ngrams, once in found.orders:
        share = (once or 0) / max(1, ngrams)
        singles = () if once is None else (f"{once:,}", figures.percent(share), Bar(share))
        rows.append(columns.row(str(order), f"{ngrams:,}", *singles))
    rows.append([])
    if found.hidden:
        rows.append([Span(f"{figures.counted(len(found.hidden), 'word')} became <unk>", "head")])
        more = " … (/vocabulary lists them all)" * (len(found.hidden) > _HIDDEN_LISTED)
        rows += wrap(" ".join(found.hidden[:_HIDDEN_LISTED]) + more, room.width)
    elif found.words:
        rows += wrap("No word became <unk>. Try /unk min-count:2.", room.width, "dim")
    for note in model.notes:
        rows += wrap(note, room.width, "warn")
    return Content(
        f"Overview of {model.corpus.name}", rows, table=lambda: tables.overview_table(found)
    )


def vocabulary(view: View, room: Room) -> Content:
    model, counts = view.model, view.model.counts
    words = model.vocabulary.words
    markers = [marker for marker in (END, UNKNOWN) if model.outcomes[marker]]
    size = len(markers) + model.vocabulary.types
    hidden = view.later(
        "overview", (counts, model.order), lambda: exploration.overview(model), "Summing up"
    ).hidden
    columns = Columns(
        room.width,
        Column("", len(f"{size:,}"), right=True),
        Column("outcome", 24),
        Column("count", 12 * model.has_counts, right=True),
    )

    def entry(at: int) -> tuple[str, int | None]:
        word = markers[at] if at < len(markers) else at - len(markers) + FIRST_WORD
        return words[word], int(counts.count[word]) if model.has_counts else None

    def row(at: int) -> Line:
        if at >= size:
            return columns.row("", Span(hidden[at - size], "dim"), Span("is <unk>", "dim"))
        word, count = entry(at)
        return columns.row(Span(f"{at + 1:,}", "dim"), word, tables.shown(count))

    return Content(
        exploration.vocabulary_contents(model),
        LazyLines(size + len(hidden), row),
        [columns.head],
        command=lambda at: f"/find {entry(at)[0] if at < size else '<unk>'}",
        table=lambda: tables.Table(("outcome", "count"), map(entry, range(size))),
    )


def ngrams(view: View, room: Room) -> Content:
    model, listing = view.model, view.state.listing
    model.require_counts()
    order = min(listing.order or model.order, model.order)

    def find() -> list[Ngram]:
        found = exploration.commonest(model, order, LISTED, listing.containing)
        return sorted(found, key=SORTS[listing.sort])

    found = view.later("ngrams", (model, listing), find, "Finding the commonest")

    def column(title: str, width: int, sort: str) -> Column:
        mark, words = "▾" * (sort == listing.sort), sort == "words"
        return Column(title + mark, width, not words, words, command=f"/sort {sort}")

    columns = Columns(
        room.width,
        column("n-gram", 12, "words"),
        column("count", max(6, len(f"{model.counts.tokens // 10:,}")), "count"),
        column("unsmoothed", 11, "unsmoothed"),
        column("smoothed", 9, "smoothed"),
    )

    def row(at: int) -> Line:
        ngram = found[at]
        smoothed = Span(wording.small(ngram.smoothed), "strong")
        words = " ".join(ngram.words)
        return columns.row(words, f"{ngram.count:,}", wording.small(ngram.unsmoothed), smoothed)

    kind = f"{wording.ngram_name(order)}s" + f" with “{listing.containing}”" * bool(
        listing.containing
    )
    orders = map(str, range(1, min(model.order, 6) + 1))
    return Content(
        f"The {LISTED:,} commonest {kind}" if len(found) == LISTED else f"All {len(found)} {kind}",
        LazyLines(len(found), row),
        [columns.head],
        [
            *switch(orders, str(order), "/ngrams "),
            Span(" f6 sorts · /filter WORDS", "dim", "/sort"),
        ],
        command=lambda at: f"/find {model.tokeniser.join(list(found[at].words))}",
        table=lambda: tables.ngram_table(found),
        subject=listing,
    )


def grid(view: View, room: Room) -> Content:
    model, kind = view.model, view.state.grid
    model.require_counts()
    if view.blank:
        return saying("Grid", room, "Type a sentence to see each of its words after each other.")
    contexts = view.explanation.contexts
    key = model, tuple(contexts[:_GRID_TOKENS])
    found = view.memo.get("grid", key, lambda: exploration.grid(model, view.sentence, _GRID_TOKENS))
    values: list[list[float]] = getattr(found, kind).tolist()
    written = {"counts": "{:,}".format, "probabilities": _rounded, "reconstituted": _rounded}[kind]
    histories = [" ".join(history) or "(start)" for history in found.histories]
    label = 1 + widest(histories, 5, room.width // 4)
    sizes = [2 + widest([word], 4 if kind == "counts" else 7, 11) for word in found.words]
    here = contexts[view.focus]
    centre = found.words.index(here.word) if here.word in found.words else len(sizes) - 1
    places = around(sizes, centre, room.width - label)
    positive = [math.log(value) for row in values for value in row if value > 0] or [0]
    least, most = min(positive), max(positive)

    def cell(value: float, width: int) -> Span:
        text = fit(f"{written(value)} ", width, right=True)
        if value <= 0:
            return Span(text, "dim")
        share = (math.log(value) - least) / (most - least) if most > least else 0.5
        return Span(text, f"heat{1 + round(share * (_HEATS - 1))}")

    def row(at: int) -> Line:
        name = Span(fit(histories[at], label - 1, keep_end=True) + " ", "head")
        return [name, *(cell(values[at][place], sizes[place]) for place in places)]

    head = [Span(fit(f"{found.words[at]} ", sizes[at], right=True), "head") for at in places]
    more = f", columns {places.start + 1}-{places.stop} of {len(sizes)}" * (
        len(places) < len(sizes)
    )
    return Content(
        f"Grid of the first {_GRID_TOKENS} tokens{more}"
        if len(contexts) > _GRID_TOKENS
        else f"Grid{more or ': each word after each history'}",
        LazyLines(len(histories), row),
        [[Span(" " * label), *head]],
        [Span("f6 ", "key"), *switch(tables.GRIDS, kind, "/grid ")],
        table=lambda: tables.grid_table(exploration.grid(model, view.sentence), kind),
    )


def _rounded(value: float) -> str:
    if value >= 100 or value == 0:
        return f"{value:,.0f}"
    return f"{value:.3g}" if value >= 0.1 else f"{value:.2g}" if value >= 1e-4 else f"{value:.1e}"
