"""A content's chart, drawn by textual-plot. It is imported only when one is first shown."""

import math
from collections.abc import Sequence

from textual.geometry import Region, Size
from textual_plot import AxisFormatter, HiResMode, NumericAxisFormatter, PlotWidget

from smoothlab_tui.panes.content import Chart
from smoothlab_tui.screen.role_styles import RoleStyles


class _Spaced(NumericAxisFormatter):
    """With no more ticks than the rows can hold at even steps."""

    def __init__(self, rows: int) -> None:
        self._most = max(2, rows // 2)

    def get_ticks(self, min_: float, max_: float, max_ticks: int = 8) -> list[float]:
        ticks = super().get_ticks(min_, max_, max_ticks)
        return ticks[:: math.ceil(len(ticks) / self._most) or 1]


class _Decades(AxisFormatter):
    """Labels an axis of logarithms with the numbers that they stand for."""

    def get_ticks(self, min_: float, max_: float, max_ticks: int = 8) -> list[float]:
        decades = range(math.ceil(min_ - 1e-9), math.floor(max_ + 1e-9) + 1)
        return list(map(float, decades[:: 1 + len(decades) // 7])) or [min_, max_]

    def get_labels_for_ticks(self, ticks: Sequence[float]) -> list[str]:
        return [f"{10**tick:,.0f}" if 2 < tick < 7 else f"{10**tick:.3g}" for tick in ticks]


def _scaled(values: Sequence[float], log: bool) -> list[float]:
    return list(map(math.log10, values)) if log else list(values)


def _limits(values: list[float]) -> tuple[float, float]:
    margin = (max(values) - min(values)) * 0.03 or 0.5
    return min(values) - margin, max(values) + margin


def _whole_ticks(axis: AxisFormatter, low: float, high: float, cells: int) -> list[float]:
    """Without one whose label the right edge would cut into another number."""
    labelled = zip(*axis.get_ticks_and_labels(low, high), strict=True)
    room = (cells - 2) / (high - low)
    return [tick for tick, label in labelled if 1 + (high - tick) * room >= len(label) / 2]


class ChartView(PlotWidget, can_focus=False):
    def __init__(self, role_styles: RoleStyles) -> None:
        super().__init__(id="chart", allow_pan_and_zoom=False)
        self._role_styles = role_styles
        self._drawn: object = None

    def on_mount(self) -> None:
        self.margin_top, self.margin_bottom, self.margin_left = 0, 1, 8

    def show(self, chart: Chart, place: Region) -> None:
        colours = [str(self._role_styles.style(series.role)) for series in chart.series]
        if self._drawn != (chart, colours, place):
            self._drawn = chart, colours, place
            self.styles.offset, self.styles.width, self.styles.height = place.offset, *place.size
            self.call_later(self._draw, chart, colours, place.size)  # By then it is mounted.

    def _draw(self, chart: Chart, colours: list[str], size: Size) -> None:
        self.clear()
        xs: list[float] = []
        ys: list[float] = []
        for series, colour in zip(chart.series, colours, strict=True):
            x, y = _scaled(series.x, chart.log_x), _scaled(series.y, chart.log_y)
            xs, ys = xs + x, ys + y
            if series.marker:
                self.scatter(x, y, series.marker, colour)
            else:
                self.plot(x, y, colour, HiResMode.BRAILLE)
        left, right = _limits(xs)
        self.set_xlimits(left, right)
        self.set_ylimits(*_limits(ys))
        self.set_x_formatter(across := _Decades() if chart.log_x else NumericAxisFormatter())
        self.set_xticks(_whole_ticks(across, left, right, size.width - self.margin_left))
        self.set_y_formatter(_Decades() if chart.log_y else _Spaced(size.height))
        self.call_after_refresh(self.refresh, layout=True)  # Which fits its canvases to its size.
