"""Commands that search the corpus, and that list its n-grams."""

from typing import Any

from smoothlab import SettingError, one_of
from smoothlab.exploration import HIT_SORTS, NGRAM_SORTS
from smoothlab_tui.commands.command import Among, Group, files, stepped, whole
from smoothlab_tui.commands.sources import sources_and_options
from smoothlab_tui.panes import VIEWS, searching
from smoothlab_tui.reports.words import COLLOCATE_SORTS, KEYWORD_SORTS
from smoothlab_tui.session.opening import is_quick, origin_of
from smoothlab_tui.session.search import Search
from smoothlab_tui.session.texts import read_corpus
from smoothlab_tui.session.workbench import Workbench

_SORTS = {
    "ngrams": NGRAM_SORTS,
    "corpus": HIT_SORTS,
    "collocates": COLLOCATE_SORTS,
    "keywords": KEYWORD_SORTS,
}
_WIDEST_WINDOW = 1000
_MOST_HITS = 2_000_000_000

COMMANDS = Group()


def go_back(bench: Workbench) -> None:
    """To the view that a search was opened from; failing that, end the search or close the view."""
    search = bench.state.search
    if search.opened_from:
        view, earlier = search.opened_from
        bench.update(view=view, search=earlier)
    elif search.pattern:
        bench.update(search=Search())
    elif bench.state.zoomed:
        bench.update(zoomed=False)
    else:
        bench.update(view="words")


def _open(bench: Workbench, view: str, search: Search) -> None:
    """Escape passes over a search that another has replaced in the same view."""
    state = bench.state
    before = state.search.opened_from if state.view == view else (state.view, state.search)
    bench.update(view=view, search=search._replace(opened_from=before))


def _refined(bench: Workbench, **changes: Any) -> Search:
    return bench.state.search._replace(pattern=searching.pattern(bench.view), **changes)


@COMMANDS.add("/find PATTERN", "ctrl+f", is_live=True)
def _find(bench: Workbench, pattern: str) -> None:
    """Search the corpus, as in: look* at, the * of, in|on the, colo?r."""
    bench.model.corpus.require_text()
    if bench.is_scripted:  # A lesson shows the hits beside its arithmetic.
        bench.update(search=Search(pattern))
    else:
        _open(bench, "corpus", Search(pattern))


@COMMANDS.add("/hit [NUMBER]")
def _hit(bench: Workbench, given: str) -> str:
    """Read the text around one hit."""
    at = bench.state.search.hit
    steps = {"": at + 1, "next": at + 2, "previous": max(1, at)}
    number = steps.get(given) or whole(given, "A hit's number", _MOST_HITS)
    _open(bench, "hit", _refined(bench, hit=number - 1))
    return str(number)


def _tabulate(bench: Workbench, view: str, pattern: str) -> None:
    bench.model.corpus.require_text()
    _open(bench, view, Search(pattern) if pattern else bench.state.search._replace(filler=0))


@COMMANDS.add("/forms [PATTERN]", is_live=True)
def _forms(bench: Workbench, pattern: str) -> None:
    """The different matches of a search, with their counts."""
    _tabulate(bench, "forms", pattern)


@COMMANDS.add("/fillers NUMBER")
def _fillers(bench: Workbench, given: str) -> str:
    """What stood for one word of the pattern, with counts."""
    hits = searching.searched(bench.view)
    given = stepped(searching.filler_choices(hits), str(bench.state.search.filler or "all"), given)
    word = 0 if given == "all" else whole(given, "The word's number", len(hits.pattern.words))
    _open(bench, "forms", _refined(bench, filler=word))
    return given


@COMMANDS.add("/collocates [PATTERN]", is_live=True)
def _collocates(bench: Workbench, pattern: str) -> None:
    """The words that are near a search's hits more often than by chance."""
    _tabulate(bench, "collocates", pattern)


@COMMANDS.add("/window WORDS")
def _window(bench: Workbench, given: str) -> None:
    """How many words on each side count as near."""
    window = whole(given, "The window", _WIDEST_WINDOW)
    bench.update(arrangement=bench.state.arrangement._replace(window=window))
    if not bench.state.search.near:
        _open(bench, "collocates", bench.state.search)


@COMMANDS.add("/near WORD")
def _near(bench: Workbench, word: str) -> None:
    """Only the hits that have this word in their window."""
    _open(bench, "corpus", _refined(bench, near=word, hit=0))


@COMMANDS.add("/dispersion [PATTERN]", is_live=True)
def _dispersion(bench: Workbench, pattern: str) -> None:
    """Where a search's hits are in each document."""
    _tabulate(bench, "dispersion", pattern)


@COMMANDS.add("/within NUMBER")
def _within(bench: Workbench, given: str) -> None:
    """Only the hits in one document, counting from 1."""
    number = whole(given, "A document's number", len(bench.model.corpus.documents))
    _open(bench, "corpus", _refined(bench, document=number - 1, hit=0))


@COMMANDS.add("/keywords [SOURCE]", complete=files)
def _keywords(bench: Workbench, given: str) -> str:
    """The words that are typical of this corpus, against another."""
    if not given:
        bench.update(view="keywords")
        return ""
    (source, *others), options = sources_and_options(bench, given)
    if others:
        raise SettingError(f"There is no {given!r}. Name one file or folder to compare with.")
    reading, tokeniser = {**bench.state.origin.reading, **options}, bench.model.tokeniser
    bench.jobs.start(
        VIEWS["keywords"].draw,
        f"Reading {source}",
        lambda: read_corpus(source, reading, tokeniser),
        lambda reference: bench.update(view="keywords", reference=reference),
        quick=is_quick([source]),
    )
    return origin_of([source], options).arguments


@COMMANDS.add("/punctuation [on|off]", complete=Among(("on", "off")))
def _punctuation(bench: Workbench, given: str) -> str:
    """Keep or leave out the tokens that have no letter or digit, in every list."""
    other = "off" if bench.state.punctuation else "on"
    chosen = one_of("choice", given or other, ("on", "off"))
    bench.update(punctuation=chosen == "on")
    bench.say(f"Punctuation is {'kept in' if chosen == 'on' else 'left out of'} every list.")
    return chosen


@COMMANDS.add("/filter [PATTERN]", is_live=True)
def _filter(bench: Workbench, pattern: str) -> None:
    """List only the n-grams that hold these words."""
    bench.update(view="ngrams", listing=bench.state.listing._replace(containing=pattern))


@COMMANDS.add("/sort [COLUMN]", complete=lambda bench, typed: Among(_columns(bench))(bench, typed))
def _sort(bench: Workbench, given: str) -> str:
    """Sort the open table, or the hits; add reverse for the rarest n-grams."""
    state, (by, _, reverse) = bench.state, (given or "next").partition(" ")
    is_open = state.view in _SORTS and by in (*_SORTS[state.view], "next", "previous")
    view = state.view if is_open else "corpus" if by in HIT_SORTS else "ngrams"
    present = state.listing.sort if view == "ngrams" else getattr(state.arrangement, view)
    by = stepped(_SORTS[view], present, by)
    one_of("column", by, _SORTS[view] if by in _SORTS[view] else _columns(bench))
    if reverse and (view, reverse) != ("ngrams", "reverse"):
        raise SettingError("Only reverse may follow the column, and only for n-grams.")
    if view == "ngrams":
        bench.update(view=view, listing=state.listing._replace(sort=by, reverse=bool(reverse)))
    else:
        search = _refined(bench, hit=0) if view == "corpus" else state.search
        arrangement = state.arrangement._replace(**{view: by})  # type: ignore[arg-type]
        bench.update(view=view, arrangement=arrangement, search=search)
    return f"{by} {reverse}".rstrip()


def _columns(bench: Workbench) -> tuple[str, ...]:
    return _SORTS.get(bench.state.view, (*NGRAM_SORTS, *HIT_SORTS))


SWITCHES = {"forms": _fillers, "hit": _hit, **dict.fromkeys(_SORTS, _sort)}  # What F6 steps.
