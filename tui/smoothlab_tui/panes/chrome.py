"""What stands around the panes: tabs, the status line, the keys, and a lesson's caption."""

import time

from smoothlab_tui.panes import VIEWS, hiding
from smoothlab_tui.panes.content import Content
from smoothlab_tui.panes.lines import Line, Span, around, cut, length, spaced, wrap
from smoothlab_tui.reports.progress import progress_bar
from smoothlab_tui.session.jobs import Job
from smoothlab_tui.session.lesson import Lesson
from smoothlab_tui.session.workbench import Workbench

_STATUS_LINES = 4


def _hint(keys: str, what: str = "", click: str = "") -> Line:
    """A click on a command runs it."""
    click = click or (keys if keys.startswith("/") else "")
    return [Span(keys, "key", click), Span(f" {what}".rstrip(), "", click)]


def stepper(command: str, lower: str, higher: str) -> Line:
    """A command, and a button for each way that it goes."""
    buttons = Span(" ‹", "", f"{command} {lower}"), Span(" ›", "", f"{command} {higher}")
    return [Span(command, "key", command), *buttons]


# The first are the last to go. Each key is one that every terminal passes on, with no Fn.
TYPING = [
    _hint("↑↓", "method", "/method next"),
    stepper("/order", "down", "up"),
    stepper("/view", "previous", "next"),
    _hint("/", "commands", "/palette"),
    _hint("tab", "complete", "/accept"),
    _hint("enter", "pin", "/pin"),
    _hint("^t", "generate", "/generate"),
    _hint("^o", "open", "/open"),
    _hint("/zoom"),
    _hint("/add"),
]
IN_A_LESSON = [_hint("type", "to try a sentence"), *TYPING[:4], _hint("/zoom"), _hint("/leave")]
IN_A_QUIZ = [
    _hint("enter", "answer, then go on", "/answer"),
    _hint("esc", "leave the quiz", "/cancel"),
    _hint("/focus", "to scroll"),
]
READING = [
    _hint("←↑↓→", "move"),
    _hint("space", "page"),
    _hint("tab", "next surprise", "/surprise"),
    _hint("[ ]", "method", "/method next"),
    _hint("esc", "leave", "/cancel"),
    _hint("/surprises"),
    _hint("/goto"),
    _hint(",", "page back"),
]
IN_A_PANE = [
    _hint("↑↓", "move"),
    _hint("enter", "choose"),
    _hint("tab", "next pane", "/focus"),
    _hint("esc", "back", "/cancel"),
]
IN_A_COMMAND = [
    _hint("↑↓", "choose"),
    _hint("tab", "complete"),
    _hint("enter", "run"),
    _hint("esc", "back to the sentence", "/cancel"),
]


def footer(hints: list[Line], width: int) -> Line:
    right = spaced([_hint("/help"), _hint("/quit")], width, "  ")
    left = spaced(hints, width - length(right) - 2, "  ")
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
        text = message.text[: _STATUS_LINES * width]
        text = f"✗ {text}" if message.bad else hiding.news(text, bench.state)
        lines += wrap(text, width, "bad" if message.bad else "good", 2)[:_STATUS_LINES]
    if lines or bench.view.answering:
        return lines or [[]]
    model = bench.model
    if notes := bench.memo.get(status, model, lambda: model.notes):
        more = f" (+{len(notes) - 1} in /overview)" if len(notes) > 1 else ""
        first = cut([Span(notes[0], "warn", "/overview")], width - len(more))
        return [[*first, Span(more, "dim", "/overview")]]
    line = [Span(f"{model.method.title}: ", "head"), Span(model.method.summary, "dim")]
    return [line if length(line) <= width else line[1:]]  # The header has the title too.


def caption(lesson: Lesson, width: int) -> Content:
    scene = lesson.scene
    commands = "  ".join(line for line in scene.lines if line.startswith("/"))
    rows = wrap(scene.caption or commands, width, "strong" if scene.caption else "accent")
    onward = "reveal" if scene.asks else "finish" if lesson.finished else "next"
    hints = [_hint("/back") if lesson.at else [], _hint("enter", onward, "/forward")]
    return Content(lesson.heading, rows, note=spaced(hints, width))
