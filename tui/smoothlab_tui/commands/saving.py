"""The command that saves the model."""

from smoothlab import OutputError
from smoothlab_tui.commands.command import Command, Kind, files
from smoothlab_tui.commands.writing import output_path
from smoothlab_tui.session.workbench import Workbench


def _save(bench: Workbench, argument: str) -> None:
    from smoothlab.model.saving import check_save

    bench.require_idle()
    if "save" in bench.jobs.running:
        raise OutputError("A model is still being saved. Wait, or cancel with Escape.")
    model, path = bench.model, output_path(bench, argument)
    check_save(path, bench.state.origin.sources)
    bench.jobs.start(
        "save", "Saving", lambda: model.save(path), lambda _: bench.say(f"Saved {path}.")
    )


COMMANDS = (
    Command(
        "save",
        "FILE",
        "save the model as .smoothlab, .arpa or .counts",
        _save,
        (),
        files,
        Kind.OUTSIDE,
    ),
)
