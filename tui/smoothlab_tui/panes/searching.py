"""What the panes that show a search have in common."""

from collections.abc import Callable, Hashable, Sequence

from smoothlab import Hits, SettingError, Text
from smoothlab.exploration import index, is_literal, pattern_of
from smoothlab_tui.panes.lines import Line, Span, spaced
from smoothlab_tui.reports.report import Report
from smoothlab_tui.session.view import View

EXPORTED = 10_000  # Rows. The command line writes them all.
_QUICK_TOKENS = 500_000  # Nearly any search of so many takes a frame or less.
_VIEWS = ("corpus", "forms", "collocates", "dispersion")


def kept[Result](
    view: View, slot: Hashable, key: Hashable, work: Callable[[], Result], stage: str
) -> Result:
    """Work on a search: at once on a book, so that each key has its answer; else in a worker."""
    text = view.model.corpus.text
    is_quick = text is not None and len(text.tokens) < _QUICK_TOKENS
    return view.memo.get(slot, key, work, "" if is_quick else stage)


def indexed(view: View) -> Text:
    corpus = view.model.corpus
    text = corpus.require_text()
    view.memo.get(index, corpus, lambda: index(corpus), view.stage("Indexing the text"))
    return text


def counted(view: View, hits: Hits) -> int:
    if hits.is_counted or is_literal(" ".join(hits.pattern.words)):
        return len(hits)
    return kept(view, counted, hits, lambda: len(hits), "Counting the hits")


def matching(view: View, pattern: str, slot: Hashable = Hits, page: int = Hits.page) -> Hits:
    """Its hits, of which only the first page may have been found yet."""
    model, punctuation = view.model, view.state.punctuation
    corpus, known = model.corpus, model.vocabulary
    indexed(view)

    def search() -> Hits:
        hits = corpus.find(pattern, punctuation, known)
        hits.page = page
        _ = hits.first_page
        return hits

    key = corpus, pattern, punctuation, known
    if is_literal(pattern):
        return view.memo.get(slot, key, search)
    return kept(view, slot, key, search, "Searching")


def pattern(view: View) -> str:
    """The one that was given, or else the word under the cursor."""
    view.model.corpus.require_text()
    if view.state.search.pattern:
        return view.state.search.pattern
    if view.blank:
        raise SettingError("This needs a search. Type a word, or /find a pattern.")
    return pattern_of([view.score.tokens[view.focus].token], view.model.tokeniser)


def find_command(view: View, tokens: Sequence[str]) -> str:
    return f"/find {pattern_of(tokens, view.model.tokeniser)}"


def filler_choices(hits: Hits) -> list[str]:
    return ["all", *(str(at + 1) for at in hits.pattern.variable)]


def searched(view: View) -> Hits:
    """The hits that the search keeps."""
    hits, search = matching(view, pattern(view)), view.state.search
    near, document, window = search.near, search.document, view.state.arrangement.window
    if not near and document is None:
        return hits
    if (document or 0) >= len(hits.documents):
        raise SettingError("The corpus no longer has that document. Search again.")

    def narrow() -> Hits:
        inside = hits if document is None else hits.within(document)
        return inside.near(near, window) if near else inside

    return kept(view, searched, (hits, near, document, window), narrow, "Searching")


def narrowing(view: View, hits: Hits) -> str:
    """The end of a title, which says how the search leaves some hits out."""
    search = view.state.search
    near = f" near “{search.near}”" if search.near else ""
    return near if search.document is None else f"{near} in {hits.documents[search.document].name}"


def punctuation_switch(view: View) -> Line:
    return [
        Span(f"/punctuation is {'on' if view.state.punctuation else 'off'}", "dim", "/punctuation")
    ]


def footnote(view: View, width: int, here: str, *own: Line) -> Line:
    """A pane's own switches, and then the ways to the other views of its search."""
    others = [
        Span(f"{'' if at == 0 else ' '}/{name}", "key", f"/view {name}")
        for at, name in enumerate(name for name in _VIEWS if name != here)
    ]
    return spaced([*own, others, punctuation_switch(view)], width - 2, " · ")


def exported(make: Callable[[int], Report], rows: int) -> Report:
    cut = f"It has the first {EXPORTED:,} of {rows:,} rows; the command line writes them all."
    return make(EXPORTED)._replace(notes=[cut] if rows > EXPORTED else [])
