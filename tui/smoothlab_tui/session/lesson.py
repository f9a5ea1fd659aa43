"""A lesson that has been worked out, and the lessons that come with smoothlab."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import smoothlab_data
from smoothlab_tui.session.state import State


class Scene(NamedTuple):
    """What one step shows; or its question, if the step asks one before its answer."""

    caption: str  # With its figures filled in.
    lines: tuple[str, ...]  # The commands and sentences that led here.
    state: State
    step: int  # From 1.
    asks: bool = False


class Lesson(NamedTuple):
    title: str
    scenes: tuple[Scene, ...]
    at: int = 0

    @property
    def scene(self) -> Scene:
        return self.scenes[self.at]

    @property
    def finished(self) -> bool:
        return self.at == len(self.scenes) - 1

    @property
    def steps(self) -> int:
        return self.scenes[-1].step

    @property
    def heading(self) -> str:
        return f"{self.title} · step {self.scene.step} of {self.steps}"


@cache
def built_in() -> dict[str, Path]:
    """In teaching order, which the number before each file's name gives."""
    files = sorted((smoothlab_data.FOLDER / "lessons").glob("*.lesson"))
    return {file.stem.partition("-")[2]: file for file in files}


@cache
def titles() -> dict[str, str]:
    firsts = {name: path.read_text("utf-8").partition("\n")[0] for name, path in built_in().items()}
    return {name: first.lstrip("# ") for name, first in firsts.items()}
