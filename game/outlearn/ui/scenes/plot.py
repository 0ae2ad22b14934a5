"""Curves over time, for result traces and the inspector."""

from collections.abc import Sequence

import numpy as np
from arcade.types import Rect

from outlearn.sim import Array
from outlearn.ui.scenes.painter import Painter
from outlearn.ui.scenes.shapes import Color


def plot(
    painter: Painter,
    rect: Rect,
    curves: Sequence[tuple[Array, Array, Color]],
    x_range: tuple[float, float],
    y_range: tuple[float, float],
    width: float = 2.0,
) -> None:
    """Draw (xs, ys, colour) curves, the first on top, each with a dot at its end."""
    for xs, ys, color in reversed(curves):
        if len(xs):
            across = np.interp(xs, x_range, (rect.left, rect.right))
            points = np.stack([across, np.interp(ys, y_range, (rect.bottom, rect.top))], 1)
            painter.path(points, width, color)
            painter.discs(points[-1], 2 * width, color)
