"""What stands around the panes: tabs, the status line, the keys, and a lesson's caption."""

import time

from smoothlab_tui.panes import VIEWS
from smoothlab_tui.panes.content import Content
from smoothlab_tui.panes.lines import Line, Span, around, cut, length, spaced, wrap
from smoothlab_tui.reports.progress import progress_bar
from smoothlab_tui.session.jobs import Job
from smoothlab_tui.session.lesson import Lesson
from smoothlab_tui.session.workbench import Workbench

# The keys as they are shown, what they do, and what a click runs. The first are the last to go.
Hint = tuple[str, str, str]
TYPING: list[Hint] = [
    ("↑↓", "method", "/method next"),
    ("pgup/dn", "order", "/order up"),
    ("f3/f4", "view", "/view next"),
    ("/", "commands", "/palette"),
    ("tab", "complete", "/accept"),
    ("enter", "pin", "/pin"),
    ("f2", "panes", "/focus"),
    ("^t", "generate", "/generate"),
    ("^o", "open", "/open"),
    ("f5", "add", "/add"),
]
IN_A_PANE: list[Hint] = [
    ("↑↓", "move", ""),
    ("enter", "choose", ""),
    ("f2", "next pane", "/focus"),
    ("esc", "back to typing", "/cancel"),
]
IN_A_COMMAND: list[Hint] = [
    ("↑↓", "choose", ""),
    ("tab", "complete", ""),
    ("enter", "run", ""),
    ("esc", "back to the sentence", "/cancel"),
]
_ALWAYS: list[Hint] = [("f1", "help", "/help"), ("^q", "quit", "/quit")]
_STATUS_LINES = 4


def _hinted(hints: list[Hint], width: int) -> Line:
    parts = ([Span(keys, "key", run), Span(f" {what}", "", run)] for keys, what, run in hints)
    return spaced(parts, width, "  ")


def footer(hints: list[Hint], width: int) -> Line:
    right = _hinted(_ALWAYS, width)
    left = _hinted(hints, width - length(right) - 2)
    return [*left, Span(" " * (width - length(left + right))), *right]


def tabs(chosen: str, width: int) -> Line:
    names = [name for name, tab in VIEWS.items() if tab.listed or name == chosen]
    spans = [
        Span(f" {VIEWS[name].title} ", "tab" if name == chosen else "dim", f"/view {name}")
        for name in names
    ]
    places = around([len(span.text) for span in spans], names.index(chosen), width - 2)
    before = Span("‹", "key", "/view previous") if places.start else Span(" ")
    after = [Span("›", "key", "/view next")] if places.stop < len(spans) else []
    return [before, *spans[places.start : places.stop], *after]


def progress(job: Job, width: int) -> Line:
    cells = max(8, min(30, width // 4))
    before, filled, after, percent = progress_bar(job.share, cells, time.monotonic())
    bar = [Span(before, "frame"), Span(filled, "bar"), Span(after, "frame"), Span(percent)]
    escape = [] if job.quiet else [Span("  esc", "key", "/cancel"), Span(" cancels", "", "/cancel")]
    stage = cut([Span(f" {job.stage}", "dim" if job.quiet else "")], width - length(bar + escape))
    return bar + stage + escape


def status(bench: Workbench, width: int) -> list[Line]:
    """Work that the user waits for, and the last message; or else a word on the method."""
    job, message = bench.jobs.foremost, bench.message
    lines = [progress(job, width)] if job and not (job.quiet and message) else []
    if message:
        text = ("✗ " if message.bad else "") + message.text[: _STATUS_LINES * width]
        lines += wrap(text, width, "bad" if message.bad else "good", 2)[:_STATUS_LINES]
    if lines:
        return lines
    model = bench.model
    if notes := bench.memo.get(status, model, lambda: model.notes):
        more = f" (+{len(notes) - 1} in /overview)" if len(notes) > 1 else ""
        first = cut([Span(notes[0], "warn", "/overview")], width - len(more))
        return [[*first, Span(more, "dim", "/overview")]]
    return [[Span(f"{model.method.title}: ", "head"), Span(model.method.summary, "dim")]]


def caption(lesson: Lesson, width: int) -> Content:
    scene = lesson.scene
    commands = "  ".join(line for line in scene.lines if line.startswith("/"))
    rows = wrap(scene.caption or commands, width, "strong" if scene.caption else "accent")
    back = [("f7", "back", "/back")] if lesson.at else []
    hints = [*back, ("f8 or enter", "finish" if lesson.finished else "next", "/forward")]
    return Content(lesson.heading, rows, note=_hinted(hints, width))
