"""What a pane shows, for the screen to draw and the prompt to print."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from smoothlab_tui.panes.lines import Line, paragraphs
from smoothlab_tui.reports.report import Report


class Room(NamedTuple):
    width: int
    height: int
    has_keys: bool = True  # At the prompt, commands do what the arrows do.


class Series(NamedTuple):
    x: tuple[float, ...]
    y: tuple[float, ...]
    role: str
    marker: str = ""  # With none, the points are joined.


class Chart(NamedTuple):
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    log_x: bool = True
    log_y: bool = True


@dataclass(frozen=True)
class Content:
    title: str
    rows: Sequence[Line] = ()
    head: Sequence[Line] = ()  # Stays put while the rows scroll.
    note: Line = field(default_factory=list)  # On the bottom border.
    current: int | None = None  # The row that is marked, and kept in sight.
    top: int = 0  # The first row in sight, until the user scrolls.
    command: Callable[[int], str] | None = None  # What Enter or a click on a row runs.
    keys: Mapping[str, str] = field(default_factory=dict)  # Keys that it takes, and what they run.
    report: Callable[[], Report] | None = None  # What /export writes.
    chart: Chart | None = None  # Where it can be drawn, it takes the place of the rows.
    subject: Hashable = None  # When this changes, scrolling starts again from the top.


def saying(title: str, room: Room, *texts: str, role: str = "dim") -> Content:
    return Content(title, paragraphs(texts, room.width, role))
