"""Commands that open a view, or change what it lists."""

from functools import partial
from weakref import ref

from smoothlab import SettingError, one_of
from smoothlab_tui.commands.command import Among, Group, Key, shares_and_files, stepped, whole
from smoothlab_tui.commands.searching import SWITCHES
from smoothlab_tui.commands.sources import text_or_share
from smoothlab_tui.commands.textbook import curve, table
from smoothlab_tui.panes import VIEWS
from smoothlab_tui.panes.charts import PLOTS
from smoothlab_tui.reports.counts import GRIDS
from smoothlab_tui.session.state import Matched
from smoothlab_tui.session.workbench import Workbench
lazy from smoothlab.matching import match

_TABS = Key("f3", "previous", "the view to the left"), Key("f4", "next", "the view to the right")

COMMANDS = Group()


@COMMANDS.add("/view NAME", *_TABS, complete=Among(list(VIEWS)))
def _view(bench: Workbench, name: str) -> str:
    """Open a view."""
    listed = [each for each, tab in VIEWS.items() if tab.listed]
    name = one_of("view", stepped(listed, bench.state.view, name), VIEWS)
    bench.update(view=name)
    return name


@COMMANDS.add("/switch", "f6")
def _switch(bench: Workbench, _: str) -> None:
    """Switch the grid's figures, the plot or the sort."""
    actions = {"grid": _grid, "plot": _plot, "table": table, "curve": curve, **SWITCHES}
    if action := actions.get(bench.state.view):
        action(bench, "next")
    else:
        bench.update(view="words" if bench.state.view == "why" else "why")


def _open(view: str, bench: Workbench, _: str) -> None:
    bench.update(view=view)


for _name, _tab in VIEWS.items():
    if _tab.help:
        COMMANDS.define(f"/{_name}", _tab.help, partial(_open, _name))


@COMMANDS.add("/match NUMBER")
def _match(bench: Workbench, number: str) -> None:
    """Find what turns our answer into yours, such as 1/1800."""
    model, sentence = bench.model, bench.require_sentence()
    bench.jobs.start(
        VIEWS["match"].draw,
        f"Looking for {number[:30]}",
        lambda: Matched(ref(model), sentence, match(model, sentence, number)),
        lambda found: bench.update(view="match", match=found),
    )


@COMMANDS.add("/grid [FIGURES]", complete=Among(GRIDS))
def _grid(bench: Workbench, kind: str) -> None:
    """The word-by-word grid, as a heat map."""
    kind = stepped(GRIDS, bench.state.grid, kind or bench.state.grid)
    bench.update(view="grid", grid=one_of("grid", kind, GRIDS))


def _order(bench: Workbench, given: str) -> int:
    most = bench.model.order
    if given.isdecimal() and len(given) < 3 and int(given) > most:
        raise SettingError(f"The model has orders 1 to {most}. Raise it first: /order {given}.")
    return whole(given, "The order", most)


@COMMANDS.add("/ngrams [ORDER]")
def _ngrams(bench: Workbench, given: str) -> None:
    """The commonest n-grams."""
    order = _order(bench, given) if given else bench.state.listing.order
    bench.update(view="ngrams", listing=bench.state.listing._replace(order=order))


@COMMANDS.add("/plot [KIND [ORDER]]", complete=Among(PLOTS))
def _plot(bench: Workbench, argument: str) -> None:
    """Rank against frequency, or N_r and its fit."""
    kind, _, order = argument.partition(" ")
    kind = one_of("plot", stepped(PLOTS, bench.state.plot, kind or bench.state.plot), PLOTS)
    bench.update(view="plot", plot=kind, plot_order=_order(bench, order.strip()) if order else 0)


@COMMANDS.add("/test [FILE|SHARE]", complete=shares_and_files)
def _test(bench: Workbench, given: str) -> str:
    """Every method's perplexity on a text."""
    test = text_or_share(bench, given) or bench.state.test
    bench.memo.forget(VIEWS["test"].draw)
    bench.update(view="test", test=test)
    return test.argument if test else ""
