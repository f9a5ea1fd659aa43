"""The command that saves the model, or its text."""

import re

from smoothlab import OutputError, SaveOptions, SettingError, check_save, one_of, plain_suffix
from smoothlab_tui.commands.command import Command, Kind, files
from smoothlab_tui.commands.writing import output_path
from smoothlab_tui.reports.saving import left_out
from smoothlab_tui.session.workbench import Workbench

_FIGURES = {"--entropy-threshold": float, "--target-size": int}
_FLAGS = ("--with-text", "--replace")


def _arguments(argument: str) -> tuple[str, SaveOptions]:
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
    replace = " --replace" if options.pop("replace", False) else ""
    return path.strip() + replace, SaveOptions(**options)  # type: ignore[arg-type]


def _save(bench: Workbench, argument: str) -> None:
    bench.require_idle()
    if "save" in bench.jobs.running:
        raise OutputError("A model is still being saved. Wait, or cancel with Escape.")
    named, options = _arguments(argument)
    model, path = bench.model, output_path(bench, named)
    is_text = plain_suffix(path) == ".txt"
    if not is_text:
        check_save(path, bench.state.origin.sources, model.settings.method, options)

    def write() -> None:
        model.corpus.save_text(path) if is_text else model.save(path, **options._asdict())

    def done(_: None) -> None:
        if is_text or options.with_text:
            bench.saved = model.corpus
        saved = f"Saved the text of the corpus as {path}." if is_text else f"Saved {path}."
        bench.say(" ".join([saved, *left_out(model, path, options.with_text)]))

    bench.jobs.start("save", "Saving", write, done)


COMMANDS = (
    Command(
        "save",
        "FILE",
        "save the model as .smoothlab [--with-text], .arpa or .counts, or its text as .txt",
        _save,
        (),
        files,
        Kind.OUTSIDE,
    ),
)
