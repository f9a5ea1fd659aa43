"""From a span's role to the style that app.tcss gives it under the current theme."""

from rich.segment import Segment
from rich.style import Style
from textual.widget import Widget

from smoothlab_tui.panes.lines import Line, Span, cut, length, shown

_HEATS = tuple(f"heat{level}" for level in range(1, 6))
_SURPRISES = (*(f"surprise{level}" for level in range(1, 5)), "surprise-unknown")
_FILLED = {"marked", "cursor", "tab", "brand", "panel", *_HEATS, *_SURPRISES}
_TEXT = "dim strong head accent result good warn bad provisional key bar frame ghost unknown"


class RoleStyles(Widget):
    """Never seen: it is here to hold the styles that every other widget draws with."""

    COMPONENT_CLASSES = {f"role--{role}" for role in (*_TEXT.split(), *_FILLED, "plain")}  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__()
        self._colours: dict[tuple[str, str], Style] = {}

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._colours = {}

    def style(self, role: str, background: str = "") -> Style:
        """Text in one role, on the background of another."""
        if (style := self._colours.get((role, background))) is None:
            style = self.get_component_rich_style(f"role--{role or 'plain'}")
            if background == "cursor":
                style = self.style(background)
            elif background and role not in _FILLED:
                style += Style(bgcolor=self.style(background).bgcolor)
            segments = [Segment("", style)]
            for each in self.app.get_line_filters():  # NO_COLOR is one.
                segments = each.apply(segments, self.background_colors[1])
            style = self._colours[role, background] = segments[0].style or style
        return style

    def segments(self, line: Line, width: int, background: str = "") -> list[Segment]:
        """The line, cut or padded to this width. Whatever text it holds is shown inert."""
        if (spare := width - length(line)) < 0:
            line, spare = cut(line, width), 0
        segments = [Segment(shown(text), self.style(role, background)) for text, role, _ in line]
        return [*segments, Segment(" " * spare, self.style("", background))] if spare else segments

    def edge(self, span: Span) -> list[Segment]:
        return [Segment(span.text, self.style(span.role))] if span.text else []
