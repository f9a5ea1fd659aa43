"""The corpus, keyword in context."""

from collections.abc import Sequence
from dataclasses import replace

from smoothlab import ABSENT, Occurrences, Text
from smoothlab.exploration import phrase_ids
from smoothlab.output import Lazy
from smoothlab_tui.panes import wording
from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.panes.lines import Line, Span, fit, width_of
from smoothlab_tui.reports.counts import concordance
from smoothlab_tui.session.view import View

_MOST_WORDS = 1000  # Of a sentence that is listed or loaded into the input.


def corpus(view: View, room: Room) -> Content:
    if view.model.corpus.text is None:
        kind = "A table of counts" if view.model.has_counts else "An ARPA model"
        return saying("Corpus", room, f"{kind} has no text to show. /open the text to search it.")
    counts = view.model.counts

    def index() -> Text:
        text = counts.text
        _ = text.positions, text.boundaries
        return text

    text = view.memo.get(corpus, counts, index, view.stage("Indexing the text"))
    if search := view.state.search:
        found = _occurrences(view, text, phrase_ids(view.model, search))
        return _in_context(view, room, found, f"Search: “{search}” {_times(len(found))}")
    if view.blank:
        return _sentences(view, text, "Corpus")
    context = view.explanation.contexts[view.focus]
    words, title = [*context.history, context.word], f"Corpus: “{wording.ngram_text(context)}”"
    for part in _parts(len(words)):
        ids = context.ids[part]
        if counts.count[counts.node(ids)] and (found := _occurrences(view, text, ids)):
            if len(ids) == len(words):
                return _in_context(view, room, found, f"{title} {_times(len(found))}")
            instead = f"“{' '.join(words[part])}” {_times(len(found))}"
            if width_of(both := f"{title} never occurs; {instead}") < room.width - 1:
                return _in_context(view, room, found, both)
            content = _in_context(view, room, found, f"{title} never occurs")
            return replace(content, note=[Span(instead, "dim")])
    return _sentences(view, text, f"{title} never occurs")


def _parts(length: int) -> list[slice]:
    """Longest first; and of equal ones, the word's own before its history's."""
    return [
        slice(stop - size, stop)
        for size in range(length, 0, -1)
        for stop in (length, length - 1)
        if stop >= size
    ]


def _times(count: int) -> str:
    return {0: "never occurs", 1: "occurs once"}.get(count, f"occurs {count:,} times")


def _occurrences(view: View, text: Text, ids: Sequence[int]) -> Occurrences:
    phrase = () if ABSENT in ids else tuple(ids)
    return view.memo.get(Occurrences, (text, phrase), lambda: Occurrences(text, phrase))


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


def _in_context(view: View, room: Room, found: Occurrences, title: str) -> Content:
    text, tokeniser = found.text, view.model.tokeniser
    digits, gap = len(str(text.sentences)), "" if tokeniser.spaced else " "

    def row(at: int) -> Line:
        number, *parts = found.line(at, room.width // (2 if tokeniser.spaced else 4))
        before, phrase, after = map(tokeniser.join, parts)
        phrase = f"[{phrase or text.vocabulary.words[found.phrase[-1]]}]"
        side = max(0, (room.width - digits - 3 - width_of(phrase)) // 2)
        return [
            Span(f"{number + 1:>{digits}} ", "dim"),
            Span(fit(before, side, right=True, keep_end=True) + gap),
            Span(phrase, "accent"),
            Span(gap + after),
        ]

    return Content(
        title,
        Lazy(len(found), row),
        note=[Span("esc follows the cursor again", "dim", "/cancel")] if view.state.search else [],
        command=lambda at: f"/type {_sentence(view, text, found.line(at).sentence)}",
        report=lambda: concordance(view.model, found),
        subject=found,
    )
