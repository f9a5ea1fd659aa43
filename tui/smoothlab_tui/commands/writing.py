"""Commands that write files. None replaces a file unless it is told to, and never a source."""

from pathlib import Path

from smoothlab import OutputError, SettingError
from smoothlab.explanation import export
from smoothlab.files import atomic
from smoothlab_tui.commands.command import Command, Kind, files
from smoothlab_tui.panes import VIEWS
from smoothlab_tui.panes.content import Room
from smoothlab_tui.reports import tables
from smoothlab_tui.session.workbench import Workbench

_REPLACE = " --replace"
_STYLES = {".csv": "csv", ".md": "markdown", ".tex": "latex", ".txt": "text"}


def output_path(bench: Workbench, argument: str) -> str:
    path, state = bench.path(argument.removesuffix(_REPLACE).strip()), bench.state
    atomic.check_output(
        path, [*state.origin.sources, *state.fitted_on, *filter(None, [state.test])]
    )
    if Path(path).exists() and not argument.endswith(_REPLACE):
        raise OutputError(f"{path} exists. Choose another name, or add{_REPLACE}.")
    return path


def write_text(path: str, text: str) -> None:
    with atomic.writing(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def _export(bench: Workbench, argument: str) -> None:
    path, name = output_path(bench, argument), bench.state.view
    style = _STYLES.get(Path(path).suffix.lower())
    if name in ("words", "why", "methods", "grid"):
        bench.require_sentence()
    if style in ("text", "markdown", "latex") and (
        name == "why" or (name, style) == ("words", "text")
    ):
        write_text(path, export.write(bench.view.explanation, style))
        bench.say(f"Wrote the arithmetic of every word to {path}.")
        return
    if style not in tables.STYLES:
        raise SettingError(f"Can't tell the format of {path}. End its name in .csv, .md or .tex.")
    if (table := VIEWS[name].draw(bench.view, Room(80, 24)).table) is None:
        raise SettingError(f"The {VIEWS[name].title} view has no table yet. Open one that has.")
    write_text(path, tables.export(table(), style))
    bench.say(f"Wrote the {VIEWS[name].title} table to {path}.")


COMMANDS = (
    Command(
        "export",
        "FILE",
        "write the open view as .csv, .md or .tex",
        _export,
        (),
        files,
        Kind.OUTSIDE,
    ),
)
