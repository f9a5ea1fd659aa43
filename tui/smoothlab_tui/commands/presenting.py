"""Commands that choose how much an audience sees."""

from smoothlab import one_of
from smoothlab_tui.commands.command import Among, Group
from smoothlab_tui.panes import VIEWS
from smoothlab_tui.session.workbench import Workbench

COMMANDS = Group()


@COMMANDS.add("/hide")
def _hide(bench: Workbench, _: str) -> None:
    """Hide the model's figures, and leave the counts."""
    bench.update(hidden=True)


@COMMANDS.add("/reveal")
def _reveal(bench: Workbench, _: str) -> None:
    """Show the figures again."""
    bench.update(hidden=False)


@COMMANDS.add("/zoom [VIEW|off]", complete=Among([*VIEWS, "off"]))
def _zoom(bench: Workbench, name: str) -> str:
    """Give a view the room of all the panes, or give it back."""
    name = name or ("off" if bench.state.zoomed else bench.state.view)
    if one_of("view", name, [*VIEWS, "off"]) == "off":
        bench.update(zoomed=False)
    else:
        bench.update(zoomed=True, view=name)
    return name
