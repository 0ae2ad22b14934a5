"""The notice board: the matrix, the belief, and how the round stands."""

import numpy as np

from outlearn.levels.fetch.park import SITES
from outlearn.levels.fetch.rules import FOG, REST_SECONDS, STEADY, STEADY_REST_SECONDS, STICKS
from outlearn.sim import TICK_SECONDS
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.base import color_of
from outlearn.ui.scenes.fetch.park import BARK, SAND, SITE_COLORS, paint_badge
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.theme import INK, YOU, Color, mixed

BOARD, CELL, CHALK, FAINT = (24, 32, 44), (38, 49, 66), (240, 244, 248), (150, 164, 184)
# In metres. The board stands low, to leave its corner to a race's standings.
BOARD_X, BOARD_Y, BOARD_WIDTH, BOARD_HEIGHT, CELL_SIZE = 18.3, -1.0, 12.6, 16.3, 1.5
HEADINGS = (
    ("Where will the next stick land?", "Row: the last stick. Column: the next, in %."),
    ("Which stick will stay?", "Of those thrown, the highest on the diagonal."),
    ("Where will the wind blow next?", "Bars: the last wind. Columns: the next, in %."),
)


def paint_meter(painter: Painter, x: float, y: float, width: float, share: float, color: Color) -> None:
    painter.box(Rect.around(x, y, width, 0.26), CELL, radius=0.13)
    painter.box(Rect.around(x - width * (1 - share) / 2, y, width * share, 0.26), color, radius=0.13)


def paint_board(painter: Painter, rules: int) -> None:
    board = Rect.around(BOARD_X, BOARD_Y, BOARD_WIDTH, BOARD_HEIGHT)
    painter.box(board.inset(-0.2), mixed(SAND, BARK, 0.5), radius=0.7)
    painter.box(board, BOARD, radius=0.5)
    title, hint = HEADINGS[rules]
    painter.label(BOARD_X, 6.2, title, 0.78, CHALK)
    painter.label(BOARD_X, 5.3, hint, 0.55, FAINT, bold=False)


def paint_matrix(painter: Painter, record: np.void) -> None:
    """The entries that matter now are lit: a row, the rows believed in, or the diagonal."""
    rules, count = record["rules"], len(SITES)
    xs = BOARD_X + (1.4 if rules == FOG else 0.7) + CELL_SIZE * (np.arange(count) - 2.5)
    pitch = 1.3 if rules == FOG else CELL_SIZE
    ys = 3.45 - pitch * (np.arange(count) + 0.5)
    lit = np.eye(count) if rules == STEADY else np.repeat(record["belief"][:, None], count, axis=1)
    rows = [*zip(ys, record["matrix"], lit, strict=True)]
    for site in range(count):
        paint_badge(painter, site, xs[site], 4.1, 0.52)
        paint_badge(painter, site, xs[0] - 1.45, ys[site], 0.52, 0.45 + 0.55 * lit[site].max())
        if rules == FOG:
            paint_meter(painter, xs[0] - 2.9, ys[site], 1.4, record["belief"][site], CHALK)
    if rules == FOG:
        rows.append((-5.3, record["chances"], np.ones(count)))
        painter.label(xs[0] - 1.0, -5.3, "next stick", 0.55, CHALK, align="right")
    for y, chances, light in rows:
        if light.min() > 0.5:
            frame = Rect.around(xs.mean(), y, count * CELL_SIZE + 0.14, pitch + 0.1)
            painter.box(frame, CHALK, radius=0.28, outline=0.07)
        for x, chance, glow, color in zip(xs, chances.tolist(), light.tolist(), SITE_COLORS, strict=True):
            strength = min(chance * (0.2 + 1.1 * glow), 1.0)
            cell = Rect.around(x, y, CELL_SIZE - 0.14, pitch - 0.14)
            painter.box(cell, mixed(CELL, color, strength), radius=0.2)
            if chance >= 0.005:
                ink = INK if strength > 0.55 else mixed(FAINT, CHALK, glow)
                painter.label(x, y, f"{100 * chance:.0f}", 0.72 if glow > 0.5 else 0.56, ink)


def paint_status(painter: Painter, main: Figure) -> None:
    record = main.record
    rest = -record["timer"] * TICK_SECONDS
    if main.ended:
        words = "Good dog!" if record["success"] else "Time ran out"
    elif record["chewing"]:
        words = "Wrong stick!"
    elif rest <= 0:
        words = "Fetch!"
    else:
        steady = record["rules"] == STEADY
        words = "Clock stopped. Move, then sit, to skip" if steady else "Get there first"
        longest = STEADY_REST_SECONDS if steady else REST_SECONDS[1]
        paint_meter(painter, BOARD_X, -7.35, BOARD_WIDTH - 1.6, rest / longest, YOU)
    painter.label(BOARD_X, -6.6, words, 0.62, YOU)
    sticks = STICKS[record["rules"]]
    places = [(BOARD_X + 1.05 * (stick - (sticks - 1) / 2), -8.25) for stick in range(sticks)]
    colors = np.where(np.arange(sticks)[:, None] < record["fetched"], color_of(main), CELL)
    painter.boxes(places, 0.85, 0.24, colors, radius=0.12, angle=0.8)
