"""A lesson that has been worked out, and the step that it is at."""

from typing import NamedTuple

from smoothlab_tui.session.state import State


class Scene(NamedTuple):
    caption: str  # With its figures filled in.
    lines: tuple[str, ...]  # The commands and sentences that led here.
    state: State


class Performance(NamedTuple):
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
    def heading(self) -> str:
        return f"{self.title} · step {self.at + 1} of {len(self.scenes)}"
