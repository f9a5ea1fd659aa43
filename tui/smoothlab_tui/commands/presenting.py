"""Commands that choose how much an audience sees."""

from prompt_toolkit.completion import Completion

from smoothlab import all_methods, one_of
from smoothlab_tui.commands.command import Among, Group
from smoothlab_tui.panes import VIEWS
from smoothlab_tui.session.completion import choices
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


def _methods(_: Workbench, typed: str) -> list[Completion]:
    described = {name: method.summary for name, method in all_methods().items()}
    return choices(typed.rpartition(" ")[2], (described | {"all": "every method"}).items())


@COMMANDS.add("/only METHOD...|all", complete=_methods)
def _only(bench: Workbench, given: str) -> None:
    """List only these methods, and the chosen one."""
    known = [*all_methods(), "all"]
    names = [one_of("method", name, known) for name in given.replace(",", " ").split()]
    bench.update(methods=() if "all" in names else tuple(names))
