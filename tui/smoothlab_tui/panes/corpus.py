"""The corpus: its sentences, a search's hits in their context, and the text around one hit."""

import re
from dataclasses import replace
from functools import partial

from smoothlab import Hits, SettingError, Text
from smoothlab.exploration import HIT_SORTS, pattern_of
from smoothlab.output import Lazy
from smoothlab_tui.panes import searching, wording
from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.panes.lines import Line, Span, fit, folded, paragraphs, switch, widest, width_of
from smoothlab_tui.reports import concordance
from smoothlab_tui.reports.concordance import quoted, times
from smoothlab_tui.reports.report import Report
from smoothlab_tui.session.jobs import Pending
from smoothlab_tui.session.view import View

_MOST_WORDS = 1000  # Of a sentence that is listed or loaded into the input.
_PASSAGE_CHARACTERS = 4000  # On each side of a hit.
_ROWS_ABOVE = 10
_NUMBERED = 90  # Cells. In fewer, line numbers would make a book's lines fold.


def corpus(view: View, room: Room) -> Content:
    if view.model.corpus.text is None:
        remedy = "/open the text, or a model that was saved --with-text, to search it."
        return saying("Corpus", room, f"This model has no text to show. {remedy}")
    text = searching.indexed(view)
    if view.state.search.pattern:
        return _search(view, room)
    if view.blank:
        return _sentences(view, text, "Corpus")
    context, counts = view.explanation.contexts[view.focus], view.model.counts
    words, title = [*context.history, context.word], f"Corpus: “{wording.ngram_text(context)}”"
    for part in _parts(len(words)):
        ids = context.ids[part]
        if not (count := int(counts.count[counts.node(ids)])):
            continue
        tokens = [counts.vocabulary.words[word] for word in ids]
        # The counts say how many there are, so the search can stop at those that are in sight.
        pattern = pattern_of(tokens, view.model.tokeniser)
        hits = searching.matching(view, pattern, corpus, min(count, room.height))
        # A token that is cut otherwise when it is typed again has a count but no hits.
        count = len(hits) if hits.is_counted else count
        content = replace(_in_context(hits, room, count), command=partial(_load, view, hits))
        if len(ids) == len(words):
            return replace(content, title=f"{title} {times(count)}")
        instead = f"“{' '.join(words[part])}” {times(count)}"
        if width_of(both := f"{title} never occurs; {instead}") < room.width - 1:
            return replace(content, title=both)
        return replace(content, title=f"{title} never occurs", note=[Span(instead, "dim")])
    return _sentences(view, text, f"{title} never occurs")


def _parts(length: int) -> list[slice]:
    """Longest first; and of equal ones, the word's own before its history's."""
    return [
        slice(stop - size, stop)
        for size in range(length, 0, -1)
        for stop in (length, length - 1)
        if stop >= size
    ]


def _sentence(view: View, text: Text, number: int) -> str:
    start, stop = text.boundaries[number : number + 2].tolist()
    ids = text.tokens[start + 1 : min(stop, start + _MOST_WORDS)].tolist()
    return view.model.tokeniser.join([text.vocabulary.words[word] for word in ids])


def _sentences(view: View, text: Text, title: str) -> Content:
    digits = len(str(text.sentences))

    def row(at: int) -> Line:
        return [Span(f"{at + 1:>{digits}}  ", "dim"), Span(_sentence(view, text, at))]

    return Content(
        title,
        Lazy(text.sentences, row),
        note=[Span("/find searches", "dim", "/find")],
        command=lambda at: f"/type {_sentence(view, text, at)}",
        subject=text,
    )


def _load(view: View, hits: Hits, at: int) -> str:
    """The command that puts a hit's sentence in the input."""
    number = int(hits.text.boundaries.searchsorted(hits.span(at).start)) - 1
    return f"/type {_sentence(view, hits.text, number)}"


def _arranged(view: View) -> Hits:
    hits, sort = searching.searched(view), view.state.arrangement.corpus
    if sort == "text":
        return hits
    return searching.kept(view, _arranged, (hits, sort), partial(hits.sorted, sort), "Sorting")


def _search(view: View, room: Room) -> Content:
    hits, search, sort = _arranged(view), view.state.search, view.state.arrangement.corpus
    try:
        rows = searching.counted(view, hits)
        title = f"Search: {quoted(hits)} {times(rows)}"
    except Pending:
        rows, title = len(hits.first_page.starts), f"Search: {quoted(hits)}, counting…"
    title += searching.narrowing(view, hits)
    remarks = paragraphs(concordance.remarks(view.model.corpus, hits), room.width, "warn")
    if view.state.view == "corpus":
        sorts = [Span("/sort ", "key", "/sort"), *switch(HIT_SORTS, sort, "/sort ")]
        note = searching.footnote(view, room.width, "corpus", sorts)
    else:
        note = [Span("/corpus enlarges", "dim", "/corpus")]
    content = _in_context(hits, room, rows, search.near)
    return replace(
        content, title=title, head=remarks, note=note, command=lambda at: f"/hit {at + 1}"
    )


def _in_context(hits: Hits, room: Room, rows: int, near: str = "") -> Content:
    """The matches start in one column, so that the words on both sides line up."""
    documents, typed = hits.documents, str(hits.pattern)
    label = len(str(documents.highest_line))
    if len(documents.files) > 1:
        label += 1 + widest(map(concordance.file_name, documents.files[:50]), 1, room.width // 7)
    side = max(0, (room.width - label - 3 - min(width_of(typed), room.width // 3)) // 2)

    def row(at: int) -> Line:
        hit = hits.hit(at, max(1, side // 2))
        file, colon, line = concordance.place(hit, hits).rpartition(":")
        place = (fit(file, label - len(line) - 1).rstrip() + colon + line) if file else line
        place = fit(place, label, right=not file)
        return [
            Span(f"{place} ", "dim"),
            *_marked(fit(hit.left, side, right=True, keep_end=True), near),
            Span(f"[{hit.match or typed}]", "accent"),
            *_marked(hit.right, near),
        ]

    def export() -> Report:
        return searching.exported(partial(concordance.concordance, hits), len(hits))

    return Content("", Lazy(rows, row), report=export, subject=hits)


def _marked(text: str, word: str) -> Line:
    """With the collocate picked out."""
    if not word:
        return [Span(text)]
    spelled = re.escape(word).replace("'", "['’]")
    whole = rf"\b({spelled})\b" if word[0].isalnum() else f"({spelled})"
    parts = re.split(whole, text, flags=re.IGNORECASE)
    return [Span(part, "key" if at % 2 else "") for at, part in enumerate(parts) if part]


def passage(view: View, room: Room) -> Content:
    """One hit among its document's lines."""
    hits, at = _arranged(view), view.state.search.hit
    if at >= len(hits.first_page.starts) and at >= (count := searching.counted(view, hits)):
        raise SettingError(f"There is no hit {at + 1:,}: {quoted(hits)} {times(count)}.")
    found = hits.documents.excerpt(hits.span(at), _PASSAGE_CHARACTERS)
    rows: list[Line] = []
    is_numbered = room.width >= _NUMBERED and not found.document.row
    gutter, current = len(f"{hits.documents.highest_line}  ") if is_numbered else 0, 0
    text, start = (found.before + found.text + found.after).replace("\t", " "), len(found.before)
    stop, place = start + len(found.text), 0
    for number, line in enumerate(text.split("\n"), found.line - found.before.count("\n")):
        label = f"{number}  " if is_numbered else ""
        for first, last in folded(line, room.width - gutter):
            first, last = place + first, place + first + len(line[first:last].rstrip(" "))
            current = len(rows) if first <= start else current
            a, b = (min(max(edge, first), last) for edge in (start, stop))
            spans = Span(text[first:a]), Span(text[a:b], "tab"), Span(text[b:last])
            rows.append([Span(label.rjust(gutter), "dim"), *spans])
            label = ""
        place += len(line) + 1
    steps = [Span("/hit next", "dim", "/hit next"), Span(" · enter scores its sentence", "dim")]
    where = f"{concordance.file_name(found.document.file) or 'text'}, line {found.line:,}"
    return Content(
        f"Hit {at + 1:,} of {quoted(hits)}: {where}",
        Lazy(len(rows), rows.__getitem__),
        note=steps,
        current=current,
        top=max(0, current - min(_ROWS_ABOVE, room.height // 2)),
        keys={"enter": _load(view, hits, at)},
        subject=(hits, at),
    )
