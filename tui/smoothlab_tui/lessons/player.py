"""Working a whole lesson out before it starts: no mistake waits for the audience."""

from pathlib import Path

from smoothlab_tui import commands
from smoothlab_tui.lessons import script
from smoothlab_tui.lessons.figures import fill
from smoothlab_tui.lessons.performance import Performance, Scene
from smoothlab_tui.session import opening
from smoothlab_tui.session.workbench import Workbench


def rehearse(path: Path) -> Performance:
    lesson, bench = script.read(path), opening.default_bench()
    bench.folder = path.parent
    scenes = [_scene(bench, lesson.name, step) for step in lesson.steps]
    return Performance(lesson.title, tuple(scenes))


def _scene(bench: Workbench, name: str, step: script.Step) -> Scene:
    bench.update(search="")
    for line in step.actions:
        with script.blaming(name, line):
            if line.text.startswith(">"):
                bench.type(line.text[1:].lstrip())
            else:
                commands.run(bench, line.text)
    caption = []
    for line in step.caption:
        with script.blaming(name, line):
            caption.append(fill(line.text, bench.view))
    return Scene(" ".join(caption), tuple(line.text for line in step.actions), bench.state)
