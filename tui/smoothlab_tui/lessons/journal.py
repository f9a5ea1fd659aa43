"""The steps just taken, written down as a lesson's lines."""

from dataclasses import replace

from smoothlab import Settings
from smoothlab.methods.parameters import written
from smoothlab.settings import IMPORTED
from smoothlab_tui.state import State
from smoothlab_tui.view import View
from smoothlab_tui.workbench import Workbench


def _restated(state: State) -> list[str]:
    """The commands that lead from a fresh start to this model."""
    settings, usual = state.model.settings, Settings()
    lines = [*state.origin.recipe]
    lines += [f"/order {settings.order}"]
    if settings.method != IMPORTED:
        lines += [f"/method {settings.method}"]
        lines += [
            f"/{name.replace('_', '-')} {','.join(map(str, value)) if name == 'prune' else value}"
            for name in ("markers", "unk", "vocabulary_size", "prune")
            if (value := getattr(settings, name)) != getattr(usual, name)
        ]
    values = " ".join(f"{name}={written(value)}" for name, value in settings.parameters.items())
    lines += [f"/set {values}"] * bool(values) + [f"/pin {pin}" for pin in state.pins]
    return lines + [f"/view {state.view}"] * (state.view != "words")


def _catch_up(bench: Workbench, state: State) -> None:
    """Write down the start, if this is it, and a sentence that was typed since the last step."""
    lines = bench.journal
    if not lines:
        lines += [*_restated(state), ""]
    typed = next((line for line in reversed(lines) if line.startswith(">")), "> ")
    if typed != f"> {state.text}":
        view = View(state, bench.memo, state.model.settings)
        moved = state.cursor < len(state.text) and not view.blank
        lines += [f"> {state.text}", *[f"/word {view.focus + 1}"] * moved, ""]


def note(bench: Workbench, before: State, command: str) -> None:
    # A command may have brought back the last sentence, to act on.
    _catch_up(
        bench, before if before.text == bench.state.text else replace(before, text=bench.state.text)
    )
    bench.journal += [command, ""]


def caption(bench: Workbench, text: str) -> None:
    _catch_up(bench, bench.state)
    bench.journal.insert(-1, "\\" * text.startswith(("/", ">", "#", "\\")) + text)


def script(bench: Workbench, title: str) -> str:
    _catch_up(bench, bench.state)
    return "\n".join([f"# {title}", "", *bench.journal])
