"""The panes, laid out, and filled from the workbench."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.geometry import Region

from smoothlab_tui.panes import (
    VIEWS,
    Draw,
    chrome,
    corpus,
    drawn,
    guidance,
    hiding,
    methods,
    reader,
    sentence,
    why,
)
from smoothlab_tui.panes.content import Content
from smoothlab_tui.panes.lines import Line, Span, cut
from smoothlab_tui.screen.entry import Entry
from smoothlab_tui.screen.lines import Lines, Row
from smoothlab_tui.screen.pane import Pane, border
from smoothlab_tui.screen.role_styles import RoleStyles
from smoothlab_tui.session.other_texts import is_reading
from smoothlab_tui.session.view import View
from smoothlab_tui.session.workbench import Workbench
lazy from smoothlab_tui.screen.chart import ChartView

_PANES: dict[str, tuple[str, Draw]] = {
    "why": ("Why", why.brief),
    "start": ("Start here", guidance.first_steps),  # In the place of Why, until the first edit.
    "corpus": ("Corpus", corpus.corpus),
    "offers": ("Next word", sentence.offers),
    "methods": ("Methods", methods.selector),
    "pins": ("Pinned", sentence.pins),
    "aside": ("Corpus", corpus.corpus),  # Its place when a lesson's view takes the whole right.
}
_LINES = ("header", "sentence", "tabs", "status", "footer", "waiting")
_TALL, _WIDE = 32, 104  # The least rows and columns of the full layout.
_BESIDE_A_PAGE = 130  # Columns in which the left panes leave the reader its whole lines.


def _resize(widget: Lines, height: int) -> None:
    if widget.styles.height is None or widget.styles.height.value != height:
        widget.styles.height = height


class Board(Vertical):
    def __init__(self, role_styles: RoleStyles, entry: Entry) -> None:
        super().__init__()
        self._role_styles, self._entry = role_styles, entry
        self.panes = {name: Pane(role_styles, name) for name in ("view", *_PANES)}
        self.menu = Pane(role_styles, "menu", "accent")
        self._lesson = Pane(role_styles, "lesson", "key")
        self._lines = {name: Lines(role_styles, name) for name in _LINES}
        self._chart: ChartView | None = None

    def compose(self) -> ComposeResult:
        lines, panes = self._lines, self.panes
        yield from (lines["header"], self._lesson)
        yield Vertical(lines["sentence"], self._entry, id="typing")
        yield Horizontal(
            Vertical(panes["offers"], panes["methods"], panes["pins"], panes["aside"], id="left"),
            Vertical(
                lines["tabs"],
                panes["view"],
                panes["why"],
                panes["start"],
                panes["corpus"],
                id="right",
            ),
            self.menu,
            id="panes",
        )
        yield from (lines["waiting"], lines["status"], lines["footer"])

    @property
    def in_sight(self) -> list[Pane]:
        shown = (pane for pane in self.panes.values() if pane.parent and pane.parent.display)
        return [pane for pane in shown if pane.display and pane.cells.height]

    def show(self, bench: Workbench, hints: list[Line], waiting: bool) -> None:
        """While `waiting` for the first corpus, there is only its progress to show."""
        view, (width, height) = bench.view, self.app.size
        if not width:
            return
        cramped = bench.lesson is not None and height < _TALL - 4
        shows_lines = is_reading(view) or bench.state.view == "surprises"
        classes = {
            "-short": height < (_TALL + 5 if bench.lesson else _TALL),
            "-cramped": cramped,
            "-blank": cramped and view.blank,
            "-narrow": width < _WIDE,
            "-large-view": bench.state.view != "words" or bench.state.zoomed,
            "-corpus-view": bench.state.view == "corpus",
            "-example": bench.state.example and bench.state.cursor == len(bench.state.text),
            "-unfolded": not bench.state.folded or bench.state.view in ("methods", "scores"),
            "-pinned": bool(bench.state.pins),
            "-lesson": bench.lesson is not None,
            "-zoomed": bench.state.zoomed or view.answering,
            "-reading": is_reading(view),
            "-whole-lines": shows_lines and width < _BESIDE_A_PAGE,
            "-wide": VIEWS[bench.state.view].wide and bench.lesson is None,
            "-waiting": waiting,
        }
        if self.classes != (wanted := {name for name, applies in classes.items() if applies}):
            self.set_classes(wanted)
        self._put("footer", chrome.footer(hints, width - 2), "panel")
        self.show_status(bench, waiting)
        self._show_sentence(view, waiting)
        brand = [Span(" smoothlab ", "brand"), Span(" ")]
        # A quiz has its own corpus, so the user's would mislead.
        header = brand + ([] if waiting or view.answering else sentence.header(view, width - 13))
        self._lines["header"].put([Row(header, "panel")])
        if not waiting:
            _resize(self.panes["pins"], 2 + max(1, min(len(bench.state.pins), height // 8)))
            self._show_lesson(bench)
            self._show_panes(view)

    def _put(self, name: str, line: Line, background: str = "") -> None:
        self._lines[name].put([Row([Span(" "), *line], background)])

    def show_status(self, bench: Workbench, waiting: bool) -> None:
        widget = self._lines["waiting" if waiting else "status"]
        lines = chrome.status(bench, max(10, (widget.cells.width or self.app.size.width) - 2))
        if waiting:
            lines = [[]] * (widget.cells.height // 3) + lines
        else:
            _resize(widget, len(lines))
        widget.put([Row([Span(" "), *line]) for line in lines])

    def _show_sentence(self, view: View, waiting: bool) -> None:
        width, inner = self.app.size.width, self.app.size.width - 6
        totals: Line = [Span("Start typing: it will be scored as soon as the corpus is in.", "dim")]
        below: Line = []
        if not waiting:
            totals, below = hiding.headline(view, inner)
            spare = not view.state.hidden and (view.provisional or not below)
            if self.has_class("-short") and view.offers and spare and not view.state.example:
                below = sentence.offers_line(view, inner)
            elif not below:
                below = guidance.meaning(view, inner)
        side, title = Span("│", "accent"), "Answer" if view.answering else "Sentence"
        contents = [] if waiting or view.answering else sentence.contents(view)
        shown = () if is_reading(view) else (totals, below)
        scored = ([Span("   "), *cut(line, inner)] for line in shown)
        rows = (Row(line, "", side, side) for line in ([Span(" ❯", "accent")], *scored))
        label = guidance.EXAMPLE if view.state.example else [Span(title, "head")]
        top = border("╭─╮", label, width, "accent")
        self._lines["sentence"].put([top, *rows, border("╰─╯", contents, width, "accent", True)])

    def _show_lesson(self, bench: Workbench) -> None:
        if lesson := bench.lesson:
            width = self.app.size.width - 4
            content = chrome.caption(lesson, width)
            _resize(self._lesson, 2 + min(max(2, len(content.rows)), self.app.size.height // 4))
            self._lesson.show(content)

    def _show_panes(self, view: View) -> None:
        tab = VIEWS[view.state.view]
        tabs = chrome.tabs(view.state.view, self.panes["view"].room.width - 2)
        self._put("tabs", [Span("  "), *tabs])
        # Where rows are scarce, the tabs stand in for the title that would repeat one of them.
        labels = (
            {"view": tabs} if self.has_class("-short") and not self.has_class("-large-view") else {}
        )
        in_sight = self.in_sight
        following = {"why": ("Why", reader.why_here)} if is_reading(view) else {}
        for name, (title, draw) in {"view": tab[:2], **_PANES, **following}.items():
            if (pane := self.panes[name]) in in_sight:
                content, room = drawn(title, draw, view, pane.room), pane.room
                if content.chart and (room.height - len(content.head) < 7 or room.width < 24):
                    note = [Span("too small for the plot", "dim")]
                    content = replace(content, chart=None, note=note)
                pane.show(content, labels.get(name))
        self._show_chart(self.panes["view"].content)

    def _show_chart(self, content: Content) -> None:
        pane = self.panes["view"]
        height = pane.room.height - len(content.head)
        if content.chart and self._chart is None:
            self._chart = ChartView(self._role_styles)
            self.query_one("#right").mount(self._chart)
        if chart := self._chart:
            chart.display = content.chart is not None and pane.display
            if content.chart:
                top = pane.virtual_region.y + 1 + len(content.head)
                chart.show(content.chart, Region(2, top, pane.room.width, height))

    def recolour(self) -> None:
        for widget in self.query(Lines):
            widget.recolour()
        self._entry.refresh()

    def show_menu(self, content: Content | None) -> None:
        self.menu.display = content is not None
        if content:
            _resize(self.menu, 2 + min(len(content.rows), 12))
            self.menu.show(content)
