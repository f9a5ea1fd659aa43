"""Commands that play and record lessons."""

from dataclasses import replace
from pathlib import Path

from prompt_toolkit.completion import Completion

from smoothlab import SettingError, one_of
from smoothlab_tui.commands.command import Among, Group, Kind, files, whole
from smoothlab_tui.commands.writing import output_path, write_text
from smoothlab_tui.session import recording
from smoothlab_tui.session.completion import choices, paths
from smoothlab_tui.session.jobs import Lane
from smoothlab_tui.session.lesson import Lesson, titles
from smoothlab_tui.session.state import State
from smoothlab_tui.session.workbench import OwnWork, Workbench

_KEEP = Among({"keep": "carry on with the lesson's corpus and model"})

COMMANDS = Group()
CLICKER = {"pagedown": "/step next", "pageup": "/back"}  # What these keys do in a lesson.


def begin(bench: Workbench, lesson: Lesson) -> None:
    if bench.lesson is None:
        bench.set_aside = OwnWork(bench.state, bench.earlier, bench.recorded, bench.last_sentence)
        bench.earlier = []
    _go_to(bench, lesson, 0)


def _show(bench: Workbench, state: State) -> None:
    """A corpus that the user wrote during the lesson stays within reach of /undo."""
    if bench.lesson and bench.is_unsaved(bench.state):
        bench.remember()
    bench.jobs.drop(Lane.CORPUS)
    bench.restore(state)


def _go_to(bench: Workbench, lesson: Lesson, step: int) -> None:
    """Whatever the presenter has done meanwhile, a step shows what its caption describes."""
    _show(bench, lesson.scenes[step].state)
    bench.lesson, bench.recorded = lesson._replace(at=step), []


def _playing(bench: Workbench) -> Lesson:
    if bench.lesson is None:
        raise SettingError("No lesson is playing. Start one with /lesson.")
    return bench.lesson


def _lessons(_: Workbench, typed: str) -> list[Completion]:
    return [*choices(typed, titles().items()), *(paths(typed) if typed else [])]


COMMANDS.define("/lesson NAME|FILE", "play a lesson", None, complete=_lessons)


@COMMANDS.add("/forward", "f8", kind=Kind.OUTSIDE)
def _forward(bench: Workbench, _: str) -> None:
    """The lesson's next step."""
    if (lesson := _playing(bench)).finished:
        _leave(bench, "")
    else:
        _go_to(bench, lesson, lesson.at + 1)


@COMMANDS.add("/back", "f7", kind=Kind.OUTSIDE)
def _back(bench: Workbench, _: str) -> None:
    """The step before."""
    _go_to(bench, _playing(bench), max(0, _playing(bench).at - 1))


@COMMANDS.add("/step N|next", kind=Kind.OUTSIDE)
def _step(bench: Workbench, given: str) -> None:
    """Go to a step of the lesson."""
    lesson = _playing(bench)
    if given != "next":
        steps = [scene.step for scene in lesson.scenes]
        _go_to(bench, lesson, steps.index(whole(given, "The step", lesson.steps)))
    elif lesson.finished:  # One click too many must not put the lecturer's own work on show.
        bench.say("That was the last step. /leave ends the lesson.")
    else:
        _forward(bench, "")


@COMMANDS.add("/leave [keep]", complete=_KEEP, kind=Kind.OUTSIDE)
def _leave(bench: Workbench, argument: str) -> None:
    """Leave the lesson for your work."""
    lesson, own = _playing(bench), bench.set_aside
    keep = argument and one_of("way to leave", argument, ["keep"])
    news = "Carry on from here, or try another /lesson."
    if own and keep:
        bench.earlier = [*own.earlier, own.state, *bench.earlier]
        bench.update(pins=tuple(dict.fromkeys(own.state.pins + bench.state.pins)))
    elif own:
        known = own.state.pins + lesson.scene.state.pins
        pinned = tuple(pin for pin in bench.state.pins if pin not in known)
        _show(bench, replace(own.state, pins=own.state.pins + pinned))
        bench.earlier = [*own.earlier, *filter(bench.is_unsaved, bench.earlier)]
        bench.recorded, bench.last_sentence = own.recorded, own.last_sentence
        news = "You are back where you were."
    if keep or not own:
        bench.update(methods=(), hidden=False, zoomed=False)
    bench.lesson = bench.set_aside = None
    bench.say(f"That was “{lesson.title}”. {news}")


COMMANDS.define("/say CAPTION", "caption this step, for /record", None)


@COMMANDS.add("/record FILE", complete=files, kind=Kind.OUTSIDE)
def _record(bench: Workbench, argument: str) -> None:
    """Save the steps just taken as a lesson."""
    path = output_path(bench, argument)
    write_text(path, recording.script(bench, title=Path(path).stem))
    bench.say(f"Saved the steps so far. Play them with /lesson {path}")
