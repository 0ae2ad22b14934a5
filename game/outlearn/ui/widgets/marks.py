"""Small things that several widgets and screens paint."""

from collections.abc import Sequence

from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.theme import Color, Style


def paint_bar(painter: Painter, track: Rect, share: float, color: Color, ground: Color = theme.INK) -> None:
    painter.box(track, ground, theme.RADIUS)
    painter.box(track._replace(width=track.width * min(share, 1)), color, theme.RADIUS)


def paint_chevron(
    painter: Painter, tip: complex, depth: complex, color: Color, width: float, spread: float = 1.0
) -> None:
    """An open arrowhead, whose ends lie `depth` behind its tip and `spread` times as far to each side."""
    for side in -spread, spread:
        end = tip - depth * complex(1, side)
        painter.line(end.real, end.imag, tip.real, tip.imag, color, width)


def paint_open_arrow(
    painter: Painter, centre: complex, reach: complex, head: float, color: Color, width: float
) -> None:
    """An arrow with its tip at `centre + reach`. Its head is as deep as that share of `reach`."""
    tail, tip = centre - reach, centre + reach
    painter.line(tail.real, tail.imag, tip.real, tip.imag, color, width)
    paint_chevron(painter, tip, head * reach, color, width)


def paint_figures(
    painter: Painter,
    rect: Rect,
    figures: Sequence[tuple[str, str]],
    colors: Sequence[Color] = (theme.AI,),
    style: Style = theme.NUMBER,
    gap: float = theme.GAP,
) -> None:
    """Values side by side, each under its caption. The first ones stand out in `colors`."""
    places = rect.columns(len(figures), gap)
    for index, (caption, value) in enumerate(figures):
        above, below = places[index].split_top(16, 0)
        painter.text(above, caption, theme.CAPTION, theme.MUTED)
        painter.text(below, value, style, colors[index] if index < len(colors) else theme.TEXT)
