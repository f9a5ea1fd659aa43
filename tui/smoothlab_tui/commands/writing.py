"""Commands that write files. None replaces a file unless it is told to, and never a source."""

import time
from pathlib import Path

from smoothlab import OutputError, SettingError, check_output, report, writing
from smoothlab.explanation import export
from smoothlab_tui.commands.command import Command, Kind, files
from smoothlab_tui.panes import VIEWS
from smoothlab_tui.panes.content import Room
from smoothlab_tui.session.jobs import Pending
from smoothlab_tui.session.workbench import Workbench

_REPLACE = " --replace"
_WAITING = "Waiting to export"
_STYLES = {".csv": "csv", ".md": "markdown", ".tex": "latex", ".txt": "text", ".json": "json"}


def output_path(bench: Workbench, argument: str) -> str:
    path, state = bench.path(argument.removesuffix(_REPLACE).strip()), bench.state
    heldout = [each.tuned.heldout for each in (*bench.earlier, state) if each.tuned]
    check_output(path, [*state.origin.sources, *heldout, *filter(None, [state.test])])
    if Path(path).exists() and not argument.endswith(_REPLACE):
        raise OutputError(f"{path} exists. Choose another name, or add{_REPLACE}.")
    return path


def write_text(path: str, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def _export(bench: Workbench, argument: str) -> None:
    path, name = output_path(bench, argument), bench.state.view
    if (style := _STYLES.get(Path(path).suffix.lower())) is None:
        raise SettingError(f"Can't tell the format of {path}. End it in {', '.join(_STYLES)}.")
    if name == "words" and bench.view.blank and bench.state.search:
        name = "corpus"
    if name in ("words", "why", "methods", "grid"):
        bench.require_sentence()
    if (name == "why" and style not in ("csv", "json")) or (name, style) == ("words", "text"):
        write_text(path, export.write(bench.view.explanation, style))
        bench.say(f"Wrote the arithmetic of every word to {path}.")
    else:
        _export_table(bench, name, path, style)


def _export_table(bench: Workbench, name: str, path: str, style: str) -> None:
    """Now; or if the view or its model is still being worked out, once that is done."""
    tab, running = VIEWS[name], bench.jobs.running
    lanes = {name, "model", "corpus", "warm" if name == "methods" else name}
    try:
        content = None if lanes & running.keys() else tab.draw(bench.view, Room(80, 24))
    except Pending:
        content = None
    if content is None:
        others = ["warm", *(lane for lane in running if isinstance(lane, Path))]
        awaited = [job for lane, job in running.items() if lane in lanes or lane not in others]

        def wait() -> None:
            while any(job in awaited for job in list(running.values())):
                report(_WAITING)
                time.sleep(0.02)

        bench.jobs.start(
            Path(path), _WAITING, wait, lambda _: _export_table(bench, name, path, style)
        )
    elif content.report is None:
        raise SettingError(f"The {tab.title} view has no table yet. Open one that has.")
    else:
        found = content.report()
        write_text(path, found.written(style))
        bench.say(" ".join([f"Wrote the {tab.title} table to {path}.", *found.notes]))


COMMANDS = (
    Command(
        "export",
        "FILE",
        "write the open view as .csv, .json, .md, .tex or .txt",
        _export,
        (),
        files,
        Kind.OUTSIDE,
    ),
)
