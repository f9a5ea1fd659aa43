"""The panes, laid out, and filled from the workbench."""

from dataclasses import replace
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.geometry import Region

from smoothlab_tui.sheets import VIEWS, Draw, corpus, drawn, methods, sentence, surround, why
from smoothlab_tui.sheets.lines import Line, Span, cut
from smoothlab_tui.sheets.sheet import Sheet
from smoothlab_tui.view import View
from smoothlab_tui.widgets.entry import Entry
from smoothlab_tui.widgets.ink import Ink
from smoothlab_tui.widgets.lines import Lines, Row
from smoothlab_tui.widgets.pane import Pane, border
from smoothlab_tui.workbench import Workbench

if TYPE_CHECKING:
    from smoothlab_tui.widgets.chart import ChartView

_PANES: dict[str, tuple[str, Draw]] = {
    "why": ("Why", why.brief),
    "corpus": ("Corpus", corpus.corpus),
    "offers": ("Next word", sentence.offers),
    "methods": ("Methods", methods.selector),
    "pins": ("Pinned", sentence.pins),
    "aside": ("Corpus", corpus.corpus),  # Its place when a lesson's view takes the whole right.
}
_TALL, _WIDE = 32, 104  # The least rows and columns of the full layout.


def _resize(widget: Lines, height: int) -> None:
    if widget.styles.height is None or widget.styles.height.value != height:
        widget.styles.height = height


class Board(Vertical):
    def __init__(self, ink: Ink, entry: Entry) -> None:
        super().__init__()
        self._ink, self._entry = ink, entry
        self.panes = {name: Pane(ink, name) for name in ("view", *_PANES)}
        self.menu, self._lesson = Pane(ink, "menu", "accent"), Pane(ink, "lesson", "key")
        self._lines = {
            name: Lines(ink, name)
            for name in ("header", "sentence", "tabs", "status", "footer", "waiting")
        }
        self._chart: ChartView | None = None

    def compose(self) -> ComposeResult:
        lines, panes = self._lines, self.panes
        yield from (lines["header"], self._lesson)
        yield Vertical(lines["sentence"], self._entry, id="typing")
        yield Horizontal(
            Vertical(panes["offers"], panes["methods"], panes["pins"], panes["aside"], id="left"),
            Vertical(lines["tabs"], panes["view"], panes["why"], panes["corpus"], id="right"),
            self.menu,
            id="panes",
        )
        yield from (lines["waiting"], lines["status"], lines["footer"])

    @property
    def in_sight(self) -> list[Pane]:
        return [pane for pane in self.panes.values() if pane.display and pane.cells.height]

    def show(self, bench: Workbench, hints: list[surround.Hint], waiting: bool) -> None:
        """While `waiting` for the first corpus, there is only its progress to show."""
        view, (width, height) = bench.view, self.app.size
        if not width:
            return
        cramped = bench.lesson is not None and height < _TALL - 4
        classes = {
            "-short": height - 5 * bool(bench.lesson) < _TALL,
            "-cramped": cramped,
            "-blank": cramped and view.blank,
            "-narrow": width < _WIDE,
            "-large-view": bench.state.view != "words",
            "-corpus-view": bench.state.view == "corpus",
            "-pinned": bool(bench.state.pins),
            "-lesson": bench.lesson is not None,
            "-waiting": waiting,
        }
        if self.classes != (wanted := {name for name, applies in classes.items() if applies}):
            self.set_classes(wanted)
        self._put("footer", surround.footer(hints, width - 2), "panel")
        self.show_status(bench, waiting)
        self._show_sentence(view, waiting)
        brand = [Span(" smoothlab ", "brand"), Span(" ")]
        header = brand + ([] if waiting else sentence.header(view, width - 13))
        self._lines["header"].put([Row(header, "panel")])
        if not waiting:
            _resize(self.panes["pins"], 2 + max(1, min(len(bench.state.pins), height // 8)))
            self._show_lesson(bench)
            self._show_panes(view)

    def _put(self, name: str, line: Line, ground: str = "") -> None:
        self._lines[name].put([Row([Span(" "), *line], ground)])

    def show_status(self, bench: Workbench, waiting: bool) -> None:
        widget = self._lines["waiting" if waiting else "status"]
        lines = surround.status(bench, max(10, (widget.cells.width or self.app.size.width) - 2))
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
            totals, below = sentence.totals(view, inner), sentence.remarks(view, inner)
            if self.has_class("-short") and (view.provisional or not below):
                below = sentence.offers_line(view, inner)
        side = Span("│", "accent")
        rows = [
            [Span(" ❯", "accent")],
            *([Span("   "), *cut(line, inner)] for line in (totals, below)),
        ]
        self._lines["sentence"].put(
            [
                border("╭─╮", [Span("Sentence", "head")], width, "accent"),
                *(Row(line, "", side, side) for line in rows),
                border("╰─╯", [] if waiting else sentence.contents(view), width, "accent", True),
            ]
        )

    def _show_lesson(self, bench: Workbench) -> None:
        if lesson := bench.lesson:
            width = self.app.size.width - 4
            sheet = surround.caption(lesson, width)
            _resize(self._lesson, 2 + min(max(2, len(sheet.rows)), self.app.size.height // 4))
            self._lesson.show(sheet)

    def _show_panes(self, view: View) -> None:
        tab = VIEWS[view.state.view]
        tabs = surround.tabs(view.state.view, self.panes["view"].room.width - 2)
        self._put("tabs", [Span("  "), *tabs])
        # Where rows are scarce, the tabs stand in for the title that would repeat one of them.
        labels = {"view": tabs} if self.has_class("-short") and view.state.view == "words" else {}
        in_sight = self.in_sight
        for name, (title, draw) in {"view": tab[:2], **_PANES}.items():
            if (pane := self.panes[name]) in in_sight:
                sheet = drawn(title, draw, view, pane.room)
                if sheet.chart and (pane.room.height - len(sheet.head) < 7 or pane.room.width < 24):
                    sheet = replace(sheet, chart=None, note=[Span("too small for the plot", "dim")])
                pane.show(sheet, labels.get(name))
        self._show_chart(self.panes["view"].sheet)

    def _show_chart(self, sheet: Sheet) -> None:
        pane = self.panes["view"]
        height = pane.room.height - len(sheet.head)
        if sheet.chart and self._chart is None:
            from smoothlab_tui.widgets.chart import ChartView

            self._chart = ChartView(self._ink)
            self.query_one("#right").mount(self._chart)
        if chart := self._chart:
            chart.display = sheet.chart is not None and pane.display
            if sheet.chart:
                top = pane.virtual_region.y + 1 + len(sheet.head)
                chart.show(sheet.chart, Region(2, top, pane.room.width, height))

    def recolour(self) -> None:
        for widget in self.query(Lines):
            widget.recolour()
        self._entry.refresh()

    def show_menu(self, sheet: Sheet | None) -> None:
        self.menu.display = sheet is not None
        if sheet:
            _resize(self.menu, 2 + min(len(sheet.rows), 12))
            self.menu.show(sheet)
