"""The one chart: curves on axes, and the widget that adds round ticks and a legend."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from outlearn.sim import Array
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets.base import Widget

UNITS_PER_POINT = 2  # a longer series is thinned to about this spacing


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    x: ArrayLike
    y: ArrayLike
    color: theme.Color = theme.AI
    width: float = 2.5


def short_number(value: float) -> str:
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.4g}{suffix}"
    return f"{value + 0.0:.4g}"


def round_ticks(low: float, high: float, most: int) -> list[float]:
    rough = (high - low) / max(most, 1)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10, 20) if factor * power >= rough * 0.999)
    return [index * step for index in range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)]


def _extent(values: Array, given: tuple[float, float] | None) -> tuple[float, float]:
    low, high = given or ((float(values.min()), float(values.max())) if len(values) else (0.0, 1.0))
    return (low, high) if high - low > 1e-9 * max(abs(low), 1) else (low, low + max(abs(low), 1))


def _finite_points(series: Series) -> Array:
    points = np.column_stack([series.x, series.y]).astype(float)
    return points[np.isfinite(points).all(axis=1)]


@dataclass(frozen=True)
class Axes:
    """Where values lie in a rectangle. Those outside the ranges stay at its edges."""

    rect: Rect
    x_range: tuple[float, float]
    y_range: tuple[float, float]

    def x(self, values: float | Array) -> Array:
        return np.asarray(np.interp(values, self.x_range, (self.rect.x, self.rect.right)))

    def y(self, values: float | Array) -> Array:
        return np.asarray(np.interp(values, self.y_range, (self.rect.bottom, self.rect.y)))

    def place(self, points: Array) -> Array:
        return np.column_stack([self.x(points[:, 0]), self.y(points[:, 1])])

    def paint_curve(self, painter: Painter, points: Array, color: theme.Color, width: float = 2) -> None:
        """Through [n, 2] values, with a dot at the last."""
        if len(points):
            count = min(len(points), max(int(self.rect.width / UNITS_PER_POINT), 2))
            placed = self.place(points[np.linspace(0, len(points) - 1, count).astype(int)])
            painter.path(placed, color, width)
            painter.disc(placed[-1, 0], placed[-1, 1], width * 1.5, color)


@dataclass(eq=False)
class LineChart(Widget):
    """Set `series` to show new data. An axis without a range fits the data. `marker` is an x to point at."""

    title: str = ""
    series: Sequence[Series] = ()
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    describe_x: Callable[[float], str] = short_number
    describe_y: Callable[[float], str] = short_number
    empty: str = "No data yet"
    color: theme.Color | None = theme.PANEL
    marker: float | None = None

    def paint(self, painter: Painter) -> None:
        if self.color:
            painter.box(self.rect, self.color, theme.RADIUS)
        top = self._paint_legend(painter) + 14
        plot = Rect(self.rect.x + 58, top, self.rect.width - 82, self.rect.bottom - 32 - top)
        curves = [_finite_points(series) for series in self.series]
        points = np.concatenate([np.zeros((0, 2)), *curves])
        if not len(points):
            painter.text(self.rect, self.empty, theme.SMALL, theme.FAINT, "center")
            return
        axes = Axes(plot, _extent(points[:, 0], self.x_range), _extent(points[:, 1], self.y_range))
        self._paint_ticks(painter, axes)
        if self.marker is not None and axes.x_range[0] <= self.marker <= axes.x_range[1]:
            painter.box(plot._replace(x=float(axes.x(self.marker)), width=2), theme.MUTED)
        for series, curve in zip(self.series, curves, strict=True):
            axes.paint_curve(painter, curve, series.color, series.width)

    def _paint_ticks(self, painter: Painter, axes: Axes) -> None:
        plot = axes.rect
        for tick in round_ticks(*axes.y_range, max(int(plot.height // 30), 3)):
            y = float(axes.y(tick))
            painter.box(Rect(plot.x, y, plot.width, 1), theme.RAISED if tick else theme.LINE)
            place = Rect(plot.x - 54, y - 8, 46, 16)
            painter.text(place, self.describe_y(tick), theme.SMALL, theme.FAINT, "right")
        for tick in round_ticks(*axes.x_range, max(int(plot.width // 70), 2)):
            place = Rect.around(float(axes.x(tick)), plot.bottom + 16, 60, 16)
            painter.text(place, self.describe_x(tick), theme.SMALL, theme.FAINT, "center")

    def _paint_legend(self, painter: Painter) -> float:
        """The title, then the series' names, on as many rows as they need. Returns where that ends."""
        row = self.rect.inset(theme.GAP, 12)._replace(height=18)
        x = row.x
        if self.title:
            x += painter.text(row, self.title, theme.CAPTION, theme.MUTED) + 20
        for series in self.series:
            if series.name:
                width = min(painter.measure(series.name, theme.SMALL), row.width - 14)
                if x + 14 + width > row.right:
                    x, row = row.x, row.moved(0, 20)
                painter.disc(x + 4, row.center[1], 4, series.color)
                painter.text(Rect(x + 14, row.y, width, row.height), series.name, theme.SMALL, theme.TEXT)
                x += width + 28
        return row.bottom
