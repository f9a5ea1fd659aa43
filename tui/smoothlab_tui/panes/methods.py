"""Every method at once: on the sentence, on each of its words, and on a test text."""

import math
from collections.abc import Mapping

from smoothlab import Model, all_methods
from smoothlab.comparison import Compared, compare, ranked
from smoothlab.methods.parameters import Value
from smoothlab.methods.table import Tabled
from smoothlab.training import share_of
from smoothlab_tui.panes import wording
from smoothlab_tui.panes.content import Content, LazyLines, Room, saying
from smoothlab_tui.panes.lines import Bar, Column, Columns, Line, Span, around, widest, wrap
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.tables import Row, Table, comparison_table
from smoothlab_tui.session.opening import other_text, overlap
from smoothlab_tui.session.state import State
from smoothlab_tui.session.view import Rival, View

_NAME_WIDTH = 20


def _title(name: str) -> str:
    return all_methods().get(name, Tabled).title


def _chosen(view: View) -> int:
    return [rival.name for rival in view.rivals].index(view.wanted.method)


def _best(rivals: list[Rival], token: int | None = None) -> float:
    """The highest log10 probability of the sentence, or of one token. Mere scores don't count."""
    scores = [r.score for r in rivals if r.score and r.model and r.model.method.normalised]
    found = scores if token is None else [score.tokens[token] for score in scores]
    return max((each.log10_probability for each in found), default=math.nan)


def selector(view: View, room: Room) -> Content:
    rivals, best = view.rivals, _best(view.rivals)
    columns = Columns(
        room.width,
        Column("method", min(_NAME_WIDTH, room.width - 9), stretch=True),
        Column("P", 8, right=True),
        Column("ppl", 7, right=True, spare=1),
    )
    waiting = Columns(room.width, Column("", 1, stretch=True), Column("", 15, right=True))

    def row(at: int) -> Line:
        name, model, score, excuse = rivals[at]
        if excuse:
            layout = waiting if len(_title(name)) + 16 <= room.width else columns
            return layout.row(
                _title(name), Span(excuse if layout is waiting else "…" if model else "n/a", "dim")
            )
        dial = wording.dial(model, always=name == "add-k") if model else ""
        title = f"{_title(name)} {dial}" if len(_title(name) + dial) < _NAME_WIDTH else _title(name)
        if not (model and score):
            return columns.row(title)
        value = wording.chance(score)
        if score.log10_probability == best > -math.inf:
            value = Span(value.text, "good")
        return columns.row(title, value, Span(wording.perplexity(model, score), "dim"))

    parameter = view.model.method.dial()
    return Content(
        "Methods",
        LazyLines(len(rivals), row),
        [columns.head] * (room.height > len(rivals)),
        [Span("⇧↑↓ ", "key"), Span(wording.dial(view.model))] if parameter else [],
        current=_chosen(view),
        command=lambda at: f"/method {rivals[at].name}",
    )


def by_word(view: View, room: Room) -> Content:
    title = "Each word under each method"
    if view.blank:
        return saying(title, room, "Type a sentence to see its words under every method.")
    rivals, tokens = view.rivals, view.score.tokens
    sizes = [1 + widest([token.token], 8, 12) for token in tokens]
    places = around(sizes, view.focus, room.width - _NAME_WIDTH)
    columns = Columns(
        room.width,
        Column("method", _NAME_WIDTH),
        *(
            Column(tokens[at].token, sizes[at] - 1, True, command=f"/word {at + 1}")
            for at in places
        ),
    )
    best = {at: _best(rivals, at) for at in places}

    def row(number: int) -> Line:
        name, _, score, excuse = rivals[number]
        if score is None:
            return [*columns.row(_title(name))[:1], Span(f" {excuse}", "dim")]
        cells = (
            Span(cell.text, "good") if score.tokens[at].log10_probability == best[at] else cell
            for at in places
            for cell in [wording.chance(score.tokens[at])]
        )
        return columns.row(_title(name), *cells)

    def table() -> Table:
        rows: list[Row] = [
            (r.name, *(t.probability for t in r.score.tokens)) for r in rivals if r.score
        ]
        return Table(("method", *(token.token for token in tokens)), rows)

    return Content(
        title,
        LazyLines(len(rivals), row),
        [columns.head],
        [Span(f"words {places.start + 1}-{places.stop} of {len(tokens)}: ← → for more", "dim")]
        * (len(places) < len(tokens)),
        current=_chosen(view),
        command=lambda at: f"/method {rivals[at].name}",
        table=table,
    )


def _compared(state: State, given: Mapping[str, Mapping[str, Value]]) -> list[Compared]:
    model = state.model.vary(parameters=given.get(state.model.settings.method, {}))
    if (share := share_of(state.test)) is None:
        return ranked(compare(model, other_text(state.test, state.origin), parameters=given))
    rest, part = model.corpus.split(share)
    sentences = (model.tokeniser.join(part.sentence(n)) for n in range(part.sentences))
    return ranked(compare(Model(rest, model.settings), sentences, parameters=given))


def perplexities(view: View, room: Room) -> Content:
    model, test = view.model, view.state.test
    model.require_counts()
    if not test:
        return saying(
            "Test",
            room,
            "Which method predicts new text best?",
            "",
            "/test FILE measures every method on a file.",
            "/test 10% sets that share of the corpus aside, and measures on it.",
        )
    state = view.state
    models = [other for other in state.model_set.models.values() if isinstance(other, Model)]
    given = {other.settings.method: other.settings.parameters for other in models}
    note: Line = []
    if any(given.values()) and any(overlap(text, test) for text in state.fitted_on):
        given, note = {}, [Span("at the defaults, as tuning saw this text", "warn")]
    # Moving through the methods changes nothing here.
    key = model.corpus, test, repr((model.settings.changed(method="mle"), given))
    results = view.memo.get(
        "test", key, lambda: _compared(state, given), "Testing every method", quiet=False
    )
    columns = Columns(
        room.width,
        Column("method", _NAME_WIDTH),
        Column("known", 7, right=True),
        Column("lower is better" * (room.width > 60), 6, stretch=True),
        Column("all", 7, right=True, spare=1),
        Column("unknown", 7, right=True),
    )
    measured = [row.result for row in results if row.result]
    worst = max((p for each in measured if (p := each.perplexity_known) < math.inf), default=1)

    def row(at: int) -> Line:
        name, result, notes = results[at]
        if result is None:
            return [*columns.row(_title(name))[:1], Span(f" {notes[0]}", "dim")]
        known = result.perplexity_known
        return columns.row(
            _title(name),
            Span(wording.amount(known), "good" if at == 0 else "strong"),
            Bar(known / worst, "bad" if known == math.inf else "good" if at == 0 else "bar"),
            Span(wording.amount(result.perplexity), "dim"),
            Span(figures.percent(result.unknown_rate), "dim"),
        )

    size = figures.counted(measured[0].tokens, "token") if measured else ""
    legend = f"{size}. Ranked on known words, as methods differ widely on <unk>."
    return Content(
        f"Perplexity on {test} of the corpus, left out"
        if share_of(test)
        else f"Perplexity on {test}",
        LazyLines(len(results), row),
        [*wrap(legend, room.width, "dim") * (room.height > 15), columns.head],
        note,
        current=[row.method for row in results].index(view.wanted.method),
        command=lambda at: f"/method {results[at].method}",
        table=lambda: comparison_table(results),
    )
