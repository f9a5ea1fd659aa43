"""Tables made from a search, or from two corpora. Enter on any row opens its concordance."""

from functools import partial

from smoothlab import exploration
from smoothlab.exploration import pattern_of
from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.panes.layout import Look, laid_out
from smoothlab_tui.panes.lines import Line, Span, spaced, switch, widest
from smoothlab_tui.panes.searching import (
    exported,
    filler_choices,
    find_command,
    footnote,
    indexed,
    kept,
    narrowing,
    punctuation_switch,
    searched,
)
from smoothlab_tui.reports import concordance, words
from smoothlab_tui.reports.report import Report
from smoothlab_tui.session.view import View

_MEASURED = 100
_FIGURES_OF_A_DOCUMENT = 31  # Cells, with their gaps.


def forms(view: View, room: Room) -> Content:
    hits, word, tokeniser = searched(view), view.state.search.filler, view.model.tokeniser
    found = kept(view, forms, (hits, word), lambda: concordance.tallied(hits, word), "Tallying")
    make = partial(concordance.forms, hits, found, word, tokeniser.join)

    def command(at: int) -> str:
        typed = list(hits.pattern.words)
        if word:
            typed[word - 1] = pattern_of(found[at].words, tokeniser).strip(exploration.SPACE)
            return f"/find {' '.join(typed)}"
        opening, closing = (["<s>"] if typed[0] == "<s>" else []), typed[-1] == "</s>"
        if not found[at].words:  # The pattern is only a marker.
            return "/view corpus"
        return find_command(view, [*opening, *found[at].words, *(["</s>"] if closing else [])])

    choices = filler_choices(hits)
    fillers = [Span("/fillers ", "key"), *switch(choices, str(word or "all"), "/fillers ")]
    report = make()
    return laid_out(
        report,
        room,
        Look(16, most=room.width // 2),
        Look(7),
        Look(7, "dim"),
        title=report.title + narrowing(view, hits),
        note=footnote(view, room.width, "forms", fillers if len(hits.pattern.words) > 1 else []),
        command=command,
        report=partial(exported, make, len(found)),
        subject=(hits, word),
    )


def _sortable(report: Report, sort: str) -> list[Look]:
    """A click on a title sorts by its column."""
    looks = []
    for place, column in enumerate(report.table.for_people):
        is_chosen, title = column.name == sort, column.title or ""
        look = Look(max(8, len(title) + 2), spare=place) if place else Look(16, most=24)
        if is_chosen:
            look = look._replace(role="strong", spare=0, title=f"{title}▾")
        looks.append(look._replace(command=f"/sort {column.name}"))
    return looks


_SORTS: Line = [Span("/sort", "key", "/sort")]


def collocates(view: View, room: Room) -> Content:
    hits, arrangement = searched(view), view.state.arrangement
    asked = hits, arrangement.window, arrangement.collocates
    found = kept(view, collocates, asked, lambda: exploration.collocates(*asked), "Counting nearby")
    make = partial(words.collocates, hits, found, arrangement.window)
    window = [Span(f"/window {arrangement.window}", "dim", "/window")]
    report = make()
    return laid_out(
        report,
        room,
        *_sortable(report, arrangement.collocates),
        title=report.title + narrowing(view, hits),
        note=footnote(view, room.width, "collocates", _SORTS, window),
        command=lambda at: f"/near {found.word(at)}",
        report=partial(exported, make, len(found)),
        subject=asked,
    )


def keywords(view: View, room: Room) -> Content:
    corpus, state = view.model.corpus, view.state
    if (reference := state.reference or (state.against and state.against.model.corpus)) is None:
        return saying("Keywords", room, "Name a corpus to compare with: /keywords SOURCE.")
    asked = corpus, reference, state.arrangement.keywords, 1, state.punctuation
    found = view.memo.get(keywords, asked, lambda: exploration.keywords(*asked), "Comparing")
    make = partial(words.keywords, corpus, reference, found)
    report = make()
    return laid_out(
        report,
        room,
        *_sortable(report, state.arrangement.keywords),
        note=spaced([_SORTS, punctuation_switch(view)], room.width - 2, " · "),
        command=lambda at: find_command(view, [found.word(at)]),
        report=partial(exported, make, len(found)),
        subject=asked,
    )


def dispersion(view: View, room: Room) -> Content:
    hits = searched(view)
    found = kept(view, dispersion, hits, lambda: exploration.Dispersion(hits), "Placing the hits")
    make = partial(concordance.dispersion, hits, found)
    names = widest(make(top=_MEASURED).table.for_people[0].listed(), 8, room.width // 4) + 1
    cells = max(8, room.width - names - _FIGURES_OF_A_DOCUMENT)
    report = make(cells=cells)
    return laid_out(
        report,
        room,
        Look(names, keep_end=True),
        Look(7),
        Look(10, "dim"),
        Look(10),
        Look(cells, "bar"),
        title=report.title + narrowing(view, hits),
        note=footnote(view, room.width, "dispersion"),
        command=lambda at: f"/within {found.having[at] + 1}",
        report=partial(exported, make, len(found.having)),
        subject=hits,
    )


def longest(view: View, room: Room) -> Content:
    corpus, sentence = view.model.corpus, view.words
    indexed(view)
    if view.blank:
        return saying("Longest", room, "Type a sentence to see how much of it the corpus has.")
    # The first sentence waits for the corpus's index of phrases.
    kept(view, longest, corpus, lambda: corpus.longest_matches(sentence), "Indexing the text")
    matches = corpus.longest_matches(sentence)
    report = concordance.longest(corpus, matches)
    if not matches:
        return saying(report.title, room, *report.notes)
    most = max(len(match.words) for match in matches)
    return laid_out(
        report,
        room,
        Look(12, lambda at: "accent" if len(matches[at].words) == most else "", stretch=True),
        Look(6, spare=1),
        Look(7),
        Look(13, "dim", most=room.width // 3, keep_end=True),
        command=lambda at: find_command(view, matches[at].words),
        subject=sentence,
    )
