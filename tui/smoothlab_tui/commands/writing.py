"""Commands that write files. None replaces a file unless it is told to, and never a source."""

import re
import time
from pathlib import Path

import smoothlab
from smoothlab import OutputError, SaveOptions, SettingError, check_output, check_save, one_of
from smoothlab.explanation import export
from smoothlab_tui.commands.command import Group, Kind, files
from smoothlab_tui.panes import VIEWS
from smoothlab_tui.panes.content import Room
from smoothlab_tui.reports.saving import left_out
from smoothlab_tui.session.jobs import Lane, Pending
from smoothlab_tui.session.workbench import Workbench

_REPLACE = " --replace"
_WAITING = "Waiting to export"
_STYLES = {".csv": "csv", ".md": "markdown", ".tex": "latex", ".txt": "text", ".json": "json"}
_FIGURES = {"--entropy-threshold": float, "--target-size": int}
_FLAGS = ("--with-text", "--compact", "--without-unk", "--replace")

COMMANDS = Group()


def output_path(bench: Workbench, argument: str) -> str:
    path, state = bench.path(argument.removesuffix(_REPLACE).strip()), bench.state
    texts = [state.test, *(each.tuned and each.tuned.heldout for each in (*bench.earlier, state))]
    beside = state.reading.corpus, state.reference, state.against and state.against.model.corpus
    read = [file for each in beside if each and each.written for file in each.written.files]
    check_output(path, [*state.origin.sources, *read, *(text.name for text in texts if text)])
    if Path(path).exists() and not argument.endswith(_REPLACE):
        raise OutputError(f"{path} exists. Choose another name, or add{_REPLACE}.")
    return path


def write_text(path: str, text: str) -> None:
    with smoothlab.writing(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def _save_options(argument: str) -> tuple[str, SaveOptions]:
    """The path, with any --replace; and the options of `train`."""
    path, *given = re.split(r"\s+(?=--\w)", f" {argument}")
    options: dict[str, bool | float] = {}
    for flag, _, value in (option.replace("=", " ").partition(" ") for option in given):
        name = one_of("option of /save", flag, [*_FLAGS, *_FIGURES])[2:].replace("-", "_")
        try:
            options[name] = _FIGURES[flag](value) if flag in _FIGURES else True
        except ValueError:
            raise SettingError(f"{flag} needs a number. Write it after {flag}.") from None
        path += f" {value}" if flag in _FLAGS and value else ""
    replace = _REPLACE if options.pop("replace", False) else ""
    return path.strip() + replace, SaveOptions(**options)  # type: ignore[arg-type]


@COMMANDS.add("/save FILE", complete=files, kind=Kind.OUTSIDE)
def _save(bench: Workbench, argument: str) -> None:
    """Save the model as .smoothlab [--with-text], .arpa or .counts, or its text as .txt."""
    bench.require_idle()
    if _save in bench.jobs.running:
        raise OutputError("A model is still being saved. Wait, or cancel with Escape.")
    named, options = _save_options(argument)
    model, path = bench.model, output_path(bench, named)
    is_text = smoothlab.plain_suffix(path) == ".txt"
    if not is_text:
        check_save(path, bench.state.origin.sources, model.settings.method, options)

    def write() -> None:
        model.corpus.save_text(path) if is_text else model.save(path, **options._asdict())

    def done(_: None) -> None:
        if is_text or options.with_text:
            bench.mark_saved(model.corpus)
        saved = f"Saved the text of the corpus as {path}." if is_text else f"Saved {path}."
        bench.say(" ".join([saved, *left_out(model, path, options.with_text)]))

    bench.jobs.start(_save, "Saving", write, done)


@COMMANDS.add("/export FILE", complete=files, kind=Kind.OUTSIDE)
def _export(bench: Workbench, argument: str) -> None:
    """Write the open view as .csv, .json, .md, .tex or .txt."""
    path, name = output_path(bench, argument), bench.state.view
    if (style := _STYLES.get(Path(path).suffix.lower())) is None:
        raise SettingError(f"Can't tell the format of {path}. End it in {', '.join(_STYLES)}.")
    if name == "words" and bench.view.blank and bench.state.search.pattern:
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
    own = {"methods": Lane.OTHER_METHODS, "tune": Lane.TUNING}.get(name, tab.draw)
    lanes = {own, Lane.MODEL, Lane.CORPUS}
    try:
        content = None if lanes & running.keys() else tab.draw(bench.view, Room(80, 24))
    except Pending:
        content = None
    if content is None:
        others = [Lane.OTHER_METHODS, *(lane for lane in running if isinstance(lane, Path))]
        awaited = [job for lane, job in running.items() if lane in lanes or lane not in others]

        def wait() -> None:
            while any(job in awaited for job in list(running.values())):
                smoothlab.report(_WAITING)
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
