"""Every method at once: on the sentence, on each of its words, and on a test text."""

import math
from collections.abc import Hashable
from dataclasses import replace
from itertools import groupby
from typing import Any

from smoothlab import Method, Settings, all_methods, family_of, share_of, sums_to_one
from smoothlab.output import Column, Table
from smoothlab_tui.panes import wording
from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.panes.layout import Look, laid_out
from smoothlab_tui.panes.lines import Line, Span, around, paragraphs, widest
from smoothlab_tui.reports import evaluation, figures, sentence
from smoothlab_tui.reports.methods import method_title
from smoothlab_tui.reports.report import Report
from smoothlab_tui.session.view import Rival, View

_NAME_WIDTH = 20
_LEAST_BAR = 12  # Cells. The lesser columns go before the bars get too short to compare.
_WITH_MEMORY = [Span("cache and ensemble use /memory", "dim", "/memory")]


def _choosing(view: View, names: list[str]) -> dict[str, Any]:
    """The chosen method's row is marked, and any row chooses its own."""
    return {
        "current": names.index(view.wanted.method),
        "command": lambda at: f"/method {names[at]}",
    }


def _roles(rivals: list[Rival], token: int | None = None) -> list[str]:
    """A zero is marked. The highest figure is not: one sentence can't say which method is best."""
    found = [r.score and (r.score if token is None else r.score.tokens[token]) for r in rivals]
    return ["bad" if each and each.log10_probability == -math.inf else "" for each in found]


def _families(view: View) -> dict[str, list[str]]:
    """The listed methods by family. A presenter's choice, like an ARPA model, has no headings."""
    if view.state.methods or not view.model.has_counts:
        return {"": view.listed}
    grouped = groupby(view.listed, lambda name: family_of(all_methods()[name]))
    return {family: list(names) for family, names in grouped}


def selector(view: View, room: Room) -> Content:
    """The simplest family is open, with the chosen method's and the user's own."""
    families, chosen = _families(view), view.wanted.method
    folds = view.state.folded and view.state.view not in ("methods", "scores")
    shown = [
        name
        for at, names in enumerate(families.values())
        if not (folds and at) or chosen in names or all_methods()[names[0]].file
        for name in names
    ]
    titled = "" not in families and (folds or room.height > len(shown) + len(families))
    table = _scores(view, room, shown)
    rows: list[Line] = []
    choices: list[str] = []  # The method that each row chooses.
    for family, names in families.items():
        is_open = names[0] in shown
        if titled:
            folded = [Span(f"+ {family} ({len(names)})", "dim")]
            rows.append([Span(f"- {family}", "dim")] if is_open else folded)
            choices.append(names[0])
        if is_open:
            rows += [table.rows[shown.index(name)] for name in names]
            choices += names
    return replace(
        table,
        rows=rows,
        head=table.head if room.height > len(rows) else [],
        current=len(choices) - 1 - choices[::-1].index(chosen),
        command=lambda at: f"/method {choices[at]}",
    )


def _scores(view: View, room: Room, names: list[str]) -> Content:
    rivals, model = list(map(view.rival, names)), view.model

    def name(rival: Rival) -> str:
        title = method_title(rival.name)
        if rival.excuse or not rival.model:
            return title
        if rival.model.predictor.remembers:
            return f"{title} + memory"
        if all_methods().get(rival.name, Method).file:
            sums = "Σ=1" if sums_to_one(rival.model.require_method()) else "Σ≠1"
            return f"{title[: _NAME_WIDTH - 4]} {sums}"
        dial = wording.dial(rival.model, always=rival.name == "add-k")
        return f"{title} {dial}" if len(title + dial) < _NAME_WIDTH else title

    logs = [rival.score.log10_probability if rival.score else None for rival in rivals]
    table = Table(
        Column("method", None, names),
        Column(None, "method", list(map(name, rivals))),
        Column("log10 probability", "P", logs, figures.chance_column(logs), absent=""),
        sentence.perplexities(
            [rival.score if rival.normalised else None for rival in rivals],
            absent="" if view.blank else "score",
        ),
    )
    return laid_out(
        Report("Methods", table),
        room,
        Look(max(1, min(_NAME_WIDTH, room.width - 9)), stretch=True),
        Look(8, _roles(rivals).__getitem__),
        Look(7, "dim", spare=1),
        excuses=[rival.excuse for rival in rivals],
        note=wording.dial_hint(model),
    )


def by_word(view: View, room: Room) -> Content:
    if view.blank:
        title = "Each word under each method"
        return saying(title, room, "Type a sentence to see its words under every method.")
    rivals, tokens = view.rivals, view.score.tokens
    sizes = [1 + widest([token.token], 8, 12) for token in tokens]
    places = around(sizes, view.focus, room.width - _NAME_WIDTH)
    looks = [Look(hidden=True)] * len(tokens)
    for at in places:
        looks[at] = Look(sizes[at] - 1, _roles(rivals, at).__getitem__, command=f"/word {at + 1}")
    more = Span(f"words {places.start + 1}-{places.stop} of {len(tokens)}: ← → for more", "dim")
    return laid_out(
        sentence.by_method(view.score, {rival.name: rival.score for rival in rivals}),
        room,
        Look(_NAME_WIDTH),
        *looks,
        excuses=[rival.excuse for rival in rivals],
        note=[more] if len(places) < len(tokens) else _WITH_MEMORY if view.earlier else [],
        **_choosing(view, [rival.name for rival in rivals]),
    )


def _frozen(settings: Settings) -> Hashable:
    return tuple((vars(settings) | {"parameters": tuple(settings.parameters.items())}).values())


def perplexities(view: View, room: Room) -> Content:
    model, state, test = view.model, view.state, view.state.test
    if not test:
        return saying(
            "Test",
            room,
            "Which method predicts new text best?",
            "",
            "/test FILE measures every method on a file.",
            "/test 10% sets that share of the corpus aside, and measures on it.",
        )
    models = state.model_set.usable.values()
    only = tuple(view.listed) if state.methods else ()

    def work() -> Report:
        text = test.opened(state.origin.reading)
        return evaluation.of_methods(model, text, models, only=only)

    # Moving through the methods changes nothing here.
    key = model.corpus, test, only, *(_frozen(other.settings) for other in models)
    report = view.memo.get(perplexities, key, work, "Testing every method", quiet=False)
    known = report.table["perplexity (known words)"]
    above = paragraphs(report.summary, room.width, "dim") if room.height > 15 else []
    hint = " (lower is better)" if room.width > 60 else ""
    return laid_out(
        report,
        room,
        Look(_NAME_WIDTH),
        Look(7, lambda at: "strong" if at else "good", title="known"),
        Look(
            max(_LEAST_BAR, len(hint)),
            lambda at: "bad" if known[at] == math.inf else "bar" if at else "good",
            title=hint,
        ),
        Look(7, "dim", spare=2, title="all"),
        Look(7, "dim", spare=3),
        Look(9, "dim", spare=1, title="no memory"),
        title=f"Perplexity on {test.name}"
        + (" of the corpus, left out" if share_of(test.name) else ""),
        above=above + paragraphs(report.notes, room.width, "warn"),
        note=[Span("known: leaving out the unknown words", "dim")],
        excuses=["" if known[at] else notes[0] for at, (_, notes) in enumerate(report.row_notes)],
        **_choosing(view, list(report.table["method"])),
    )
