"""Commands that play and record lessons."""

from pathlib import Path

from prompt_toolkit.completion import Completion

from smoothlab import SettingError
from smoothlab_tui.commands.command import Command, Key, Kind, files
from smoothlab_tui.commands.writing import output_path, write_text
from smoothlab_tui.lessons import journal, shelf
from smoothlab_tui.lessons.performance import Performance
from smoothlab_tui.session.completion import choices, paths
from smoothlab_tui.session.workbench import Workbench


def _lesson(bench: Workbench, name: str) -> None:
    from smoothlab_tui.lessons.player import rehearse

    bench.require_idle()
    path = shelf.find(bench.path(name))
    bench.jobs.start(
        "corpus",
        "Preparing the lesson",
        lambda: rehearse(path),
        lambda performance: begin(bench, performance),
    )


def begin(bench: Workbench, performance: Performance) -> None:
    bench.remember()
    _go_to(bench, performance, 0)


def _go_to(bench: Workbench, performance: Performance, step: int) -> None:
    """Whatever the presenter has done meanwhile, a step shows what its caption describes."""
    bench.jobs.drop("corpus")
    bench.lesson = performance._replace(at=step)
    bench.restore(bench.lesson.scene.state)
    bench.journal = []


def _playing(bench: Workbench) -> Performance:
    if bench.lesson is None:
        raise SettingError("No lesson is playing. Start one with /lesson.")
    return bench.lesson


def _forward(bench: Workbench, _: str) -> None:
    if (lesson := _playing(bench)).finished:
        _leave(bench, "")
    else:
        _go_to(bench, lesson, lesson.at + 1)


def _back(bench: Workbench, _: str) -> None:
    _go_to(bench, _playing(bench), max(0, _playing(bench).at - 1))


def _leave(bench: Workbench, _: str) -> None:
    bench.say(f"That was “{_playing(bench).title}”. Carry on from here, or try another /lesson.")
    bench.lesson = None


def _lessons(_: Workbench, typed: str) -> list[Completion]:
    return [*choices(typed, shelf.titles().items()), *(paths(typed) if typed else [])]


def _say(bench: Workbench, caption: str) -> None:
    from smoothlab_tui.lessons.figures import parse_caption

    parse_caption(caption)
    journal.caption(bench, caption)
    bench.say("Noted as the caption of what is shown now. /record FILE saves the lesson.")


def _record(bench: Workbench, argument: str) -> None:
    path = output_path(bench, argument)
    write_text(path, journal.script(bench, title=Path(path).stem))
    bench.say(f"Saved the steps so far. Play them with /lesson {path}")


COMMANDS = (
    Command("lesson", "NAME|FILE", "play a lesson", _lesson, (), _lessons, Kind.OUTSIDE),
    Command("forward", "", "the lesson's next step", _forward, (Key("f8"),), kind=Kind.OUTSIDE),
    Command("back", "", "the step before", _back, (Key("f7"),), kind=Kind.OUTSIDE),
    Command("leave", "", "leave the lesson", _leave, kind=Kind.OUTSIDE),
    Command("say", "CAPTION", "caption this step, for /record", _say, kind=Kind.OUTSIDE),
    Command(
        "record", "FILE", "save the steps just taken as a lesson", _record, (), files, Kind.OUTSIDE
    ),
)
