"""Commands that open the textbook's tables and curves."""

from smoothlab import one_of
from smoothlab_tui.commands.command import Among, Group, stepped
from smoothlab_tui.commands.sources import text_or_share
from smoothlab_tui.panes import VIEWS
from smoothlab_tui.reports.textbook import CURVES, TABLES
from smoothlab_tui.session.workbench import Workbench

COMMANDS = Group()


@COMMANDS.add("/table [FIGURES]", complete=Among(TABLES))
def table(bench: Workbench, kind: str) -> None:
    """Every word after every history, with row totals; or Good-Turing's r*."""
    kind = stepped(TABLES, bench.state.table, kind or bench.state.table)
    bench.update(view="table", table=one_of("table", kind, TABLES))


@COMMANDS.add("/curve [order|size [TEST]]", complete=Among(CURVES))
def curve(bench: Workbench, argument: str) -> str:
    """Perplexity against the order, or against the size of the corpus."""
    against, _, given = argument.partition(" ")
    against = stepped(CURVES, bench.state.curve, against or bench.state.curve)
    one_of("curve", against, CURVES)
    test = text_or_share(bench, given.strip())
    if test or against == bench.state.curve:  # It may have been cancelled, or its file changed.
        bench.memo.forget(VIEWS["curve"].draw)
    bench.update(view="curve", curve=against, test=test or bench.state.test)
    return f"{against} {test.argument}" if test else against
