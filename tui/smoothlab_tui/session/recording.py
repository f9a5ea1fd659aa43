"""The steps just taken, written down as a lesson's lines."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from smoothlab import Settings, SmoothlabError, written
from smoothlab_tui.session.jobs import Job
from smoothlab_tui.session.state import State
from smoothlab_tui.session.view import View
from smoothlab_tui.session.workbench import Workbench


def _restated(state: State) -> list[str]:
    """The commands that lead from a fresh start to this model."""
    settings, usual = state.model.settings, Settings()
    lines = [*state.origin.recipe]
    lines += [f"/order {settings.order}"]
    if state.model.has_counts:
        lines += [f"/method {settings.method}"]
        lines += [
            f"/{name.replace('_', '-')} {','.join(map(str, value)) if name == 'prune' else value}"
            for name in ("markers", "unk", "vocabulary_size", "prune")
            if (value := getattr(settings, name)) != getattr(usual, name)
        ]
    values = " ".join(
        f"{name}={written(value)}"
        for name, value in state.model.method.given.items()
        if not state.model.method.parameter(name).bulky
    )
    if values:
        lines += [f"/set {values}"]
    lines += [f"/pin {pin}" for pin in state.pins]
    if state.methods:
        lines += [f"/only {' '.join(state.methods)}"]
    if state.hidden:
        lines += ["/hide"]
    if state.zoomed:
        return [*lines, f"/zoom {state.view}"]
    return lines if state.view == "words" else [*lines, f"/view {state.view}"]


def _catch_up(bench: Workbench, state: State) -> None:
    """Write down the start, if this is it, and a sentence that was typed since the last step."""
    steps = bench.recorded
    if not steps:
        steps.append(_restated(state))
    typed = next((step[0] for step in reversed(steps) if step and step[0].startswith(">")), ">")
    if typed != (line := f"> {state.text}".rstrip()):
        view = View(state, bench.memo, state.model.settings)
        moved = state.cursor != len(state.text.rstrip()) and not view.blank
        steps.append([line, *([f"/word {view.focus + 1}"] if moved else [])])


def add_command(bench: Workbench, before: State, command: str, jobs: list[Job]) -> None:
    """A step is struck out again if the work that it started fails."""
    if before.text != bench.state.text:  # The command brought back the last sentence.
        before = replace(before, text=bench.state.text, cursor=bench.state.cursor)
    _catch_up(bench, before)
    step = [command]
    bench.recorded.append(step)

    def strike(failed: Callable[[SmoothlabError], None], error: SmoothlabError) -> None:
        step.remove(command)
        failed(error)

    for job in jobs:
        job.failed = partial(strike, job.failed)


def add_caption(bench: Workbench, text: str) -> None:
    _catch_up(bench, bench.state)
    bench.recorded[-1].append(f"\\{text}" if text.startswith(("/", ">", "#", "\\")) else text)


def script(bench: Workbench, title: str) -> str:
    _catch_up(bench, bench.state)
    return "\n\n".join([f"# {title}", *("\n".join(step) for step in bench.recorded if step)]) + "\n"
