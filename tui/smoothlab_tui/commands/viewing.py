"""Commands that open a view, or change what it lists."""

from collections.abc import Callable
from weakref import ref

from smoothlab import SettingError, input_files, one_of, share_of
from smoothlab_tui.commands.command import Action, Command, Key, among, stepped, whole
from smoothlab_tui.commands.modelling import shares_and_files
from smoothlab_tui.panes import VIEWS
from smoothlab_tui.panes.charts import PLOTS
from smoothlab_tui.reports.counts import GRIDS, SORTS
from smoothlab_tui.session.state import Matched
from smoothlab_tui.session.workbench import Workbench


def _opens(view: str) -> Action:
    return lambda bench, _: bench.update(view=view)


def _view(bench: Workbench, name: str) -> str:
    listed = [each for each, tab in VIEWS.items() if tab.listed]
    name = one_of("view", stepped(listed, bench.state.view, name), VIEWS)
    bench.update(view=name)
    return name


def _find(bench: Workbench, phrase: str) -> None:
    bench.model.corpus.require_text()
    bench.update(search=phrase)


def _order(bench: Workbench, given: str) -> int:
    most = bench.model.order
    if given.isdecimal() and len(given) < 3 and int(given) > most:
        raise SettingError(f"The model has orders 1 to {most}. Raise it first: /order {given}.")
    return whole(given, "The order", most)


def _list(bench: Workbench, **changes: int | str) -> None:
    bench.update(view="ngrams", listing=bench.state.listing._replace(**changes))  # type: ignore[arg-type]


def _ngrams(bench: Workbench, order: str) -> None:
    _list(bench, order=_order(bench, order) if order else bench.state.listing.order)


def _sort(bench: Workbench, by: str) -> None:
    _list(
        bench, sort=one_of("column", stepped(SORTS, bench.state.listing.sort, by or "next"), SORTS)
    )


def _grid(bench: Workbench, kind: str) -> None:
    kind = stepped(GRIDS, bench.state.grid, kind or bench.state.grid)
    bench.update(view="grid", grid=one_of("grid", kind, GRIDS))


def _plot(bench: Workbench, argument: str) -> None:
    kind, _, order = argument.partition(" ")
    kind = one_of("plot", stepped(PLOTS, bench.state.plot, kind or bench.state.plot), PLOTS)
    bench.update(view="plot", plot=kind, plot_order=_order(bench, order.strip()) if order else 0)


def _switch(bench: Workbench, _: str) -> None:
    actions: dict[str, Callable[[Workbench, str], None]] = {
        "grid": _grid,
        "plot": _plot,
        "ngrams": _sort,
    }
    if action := actions.get(bench.state.view):
        action(bench, "next")
    else:
        bench.update(view="words" if bench.state.view == "why" else "why")


def _test(bench: Workbench, given: str) -> str:
    test = bench.path(given) or bench.state.test
    if test and share_of(test) is None:
        input_files([test])
    bench.memo.forget(VIEWS["test"].draw)
    bench.update(view="test", test=test)
    return test


def _match(bench: Workbench, number: str) -> None:
    from smoothlab.matching import match

    model, sentence = bench.model, bench.require_sentence()
    bench.jobs.start(
        "match",
        f"Looking for {number[:30]}",
        lambda: Matched(ref(model), sentence, match(model, sentence, number)),
        lambda found: bench.update(view="match", match=found),
    )


COMMANDS = (
    Command(
        "view",
        "NAME",
        "open a view",
        _view,
        (Key("f3", "previous", "the view to the left"), Key("f4", "next", "the view to the right")),
        among(list(VIEWS)),
    ),
    Command("switch", "", "switch the grid's figures, the plot or the sort", _switch, (Key("f6"),)),
    Command("words", "", "each word's probability and surprise", _opens("words")),
    Command("why", "", "every step of the arithmetic for the word under the cursor", _opens("why")),
    Command("match", "NUMBER", "find what turns our answer into yours, such as 1/1800", _match),
    Command("methods", "", "each word under every method", _opens("methods")),
    Command("next", "", "the likeliest next words", _opens("next")),
    Command("grid", "[FIGURES]", "the word-by-word grid, as a heat map", _grid, (), among(GRIDS)),
    Command("ngrams", "[ORDER]", "the commonest n-grams", _ngrams),
    Command("sort", "[COLUMN]", "sort the n-grams", _sort, (), among(SORTS)),
    Command(
        "filter",
        "[WORDS]",
        "list only the n-grams that hold these words",
        lambda bench, words: _list(bench, containing=words),
    ),
    Command("overview", "", "the corpus in figures", _opens("overview")),
    Command("vocabulary", "", "all that V counts", _opens("vocabulary")),
    Command(
        "plot",
        "[KIND [ORDER]]",
        "rank against frequency, or N_r and its fit",
        _plot,
        (),
        among(PLOTS),
    ),
    Command(
        "test", "[FILE|SHARE]", "every method's perplexity on a text", _test, (), shares_and_files
    ),
    Command("find", "PHRASE", "search the corpus", _find, (Key("ctrl+f"),)),
    Command("corpus", "", "the corpus pane, large", _opens("corpus")),
    Command("pins", "", "the pinned sentences, ranked", _opens("pins")),
)
