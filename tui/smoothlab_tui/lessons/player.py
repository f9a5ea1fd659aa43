"""Working a whole lesson out before it starts: no mistake waits for the audience."""

from dataclasses import replace
from functools import partial
from os.path import isfile
from pathlib import Path

from smoothlab import InputError
from smoothlab_tui import commands
from smoothlab_tui.commands.teaching import begin
from smoothlab_tui.lessons import captions, script
from smoothlab_tui.session import opening, recording
from smoothlab_tui.session.jobs import Lane
from smoothlab_tui.session.lesson import Lesson, Scene, built_in
from smoothlab_tui.session.search import Search
from smoothlab_tui.session.workbench import Workbench


def load_lesson(name: str) -> Lesson:
    """From a script's path, or a built-in lesson's name."""
    path = Path(name) if isfile(name) else built_in().get(name)  # noqa: PTH113
    if path is None:
        raise InputError(
            f"There is no lesson {name!r}. Check the path, or choose from: {', '.join(built_in())}."
        )
    lesson, bench = script.read(path), opening.default_bench()
    bench.folder, bench.is_scripted = path.parent, True
    scenes = []
    for number, step in enumerate(lesson.steps, 1):
        bench.update(search=Search())
        if step.question:
            asked = _scene(bench, lesson.name, step.question, number)
            scenes.append(asked._replace(state=replace(asked.state, hidden=True), asks=True))
        scenes.append(_scene(bench, lesson.name, step, number))
    return Lesson(lesson.title, tuple(scenes))


def _scene(bench: Workbench, name: str, step: script.Step, number: int) -> Scene:
    for line in step.actions:
        with script.blaming(name, line):
            if line.text.startswith(">"):
                bench.type(line.text[1:].lstrip())
            else:
                commands.run(bench, line.text)
    caption = []
    for line in step.caption:
        with script.blaming(name, line):
            caption.append(captions.fill(line.text, bench.view))
    return Scene(" ".join(caption), tuple(line.text for line in step.actions), bench.state, number)


def with_lessons(bench: Workbench) -> Workbench:
    """Give it the commands that read scripts, which are themselves made of commands."""

    def play(name: str) -> None:
        bench.require_idle()
        load = partial(load_lesson, bench.path(name))
        bench.jobs.start(Lane.CORPUS, "Preparing the lesson", load, partial(begin, bench))

    def say(caption: str) -> None:
        captions.parse_caption(caption)
        recording.add_caption(bench, caption)
        bench.say("Noted as the caption of what is shown now. /record FILE saves the lesson.")

    bench.handlers |= {"lesson": play, "say": say}
    return bench
