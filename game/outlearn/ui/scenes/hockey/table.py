"""What stands still in air hockey: the hall, the table and its markings."""

import math

import numpy as np

from outlearn.levels.hockey.table import CORNER, GOAL_HALF_WIDTH, HALF_LENGTH, HALF_WIDTH
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.theme import faded, mixed

RAIL = 0.075  # m, as drawn
HALL, FELT, FELT_LIGHT = (9, 11, 24), (17, 30, 66), (40, 74, 138)
FRAME, FRAME_LIGHT, MARKING, SLOT = (26, 30, 54), (58, 66, 108), (130, 176, 255), (4, 5, 12)
SURFACE = Rect.around(0, 0, 2 * HALF_LENGTH, 2 * HALF_WIDTH)
HOLE_PITCH = 0.08  # m

_X, _Y = HALF_LENGTH, HALF_WIDTH
_HALF_OUTLINE = np.array([(_X - CORNER, _Y), (_X, _Y - CORNER), (_X, CORNER - _Y), (_X - CORNER, -_Y)])
OUTLINE = np.concatenate((_HALF_OUTLINE, -_HALF_OUTLINE, _HALF_OUTLINE[:1]))


def paint_hall(painter: Painter) -> None:
    painter.fill(HALL)
    across, up = np.meshgrid(np.arange(-14, 15), np.arange(-9, 10))
    tiles = 0.24 * np.stack((across, up), axis=-1)[(across + up) % 2 == 0]
    painter.boxes(tiles, 0.235, 0.235, (24, 28, 56), opacity=np.exp(-0.45 * np.hypot(*tiles.T)))
    painter.box(SURFACE.inset(-RAIL), faded(MARKING, 0.3), 0.1, blur=0.3)
    painter.box(SURFACE.inset(-RAIL).moved(0, -0.02), SLOT, 0.1, blur=0.03)
    painter.box(SURFACE.inset(-RAIL), FRAME_LIGHT, 0.1, fade_to=FRAME)
    painter.box(SURFACE.inset(-RAIL), mixed(FRAME_LIGHT, MARKING, 0.3), 0.1, outline=0.004)
    painter.box(SURFACE, FELT)
    painter.box(SURFACE.inset(0.4, 0.3), faded(FELT_LIGHT, 0.75), 0.3, blur=0.55)
    across, up = np.meshgrid(np.arange(-12, 12) + 0.5, np.arange(-7, 7) + 0.5)
    painter.discs(HOLE_PITCH * np.stack((across, up), axis=-1), 0.0035, faded(MARKING, 0.22))
    paint_markings(painter)
    for start, end in (OUTLINE[index : index + 2] for index in range(0, 8, 2)):
        way = np.sign(start + end)
        x, y = (start + end) / 2 + way * CORNER / 4
        wedge = Rect.around(x, y, CORNER / math.sqrt(2), CORNER * math.sqrt(2))
        painter.box(
            wedge, mixed(FRAME, FRAME_LIGHT, 0.5 + 0.45 * way[1]), angle=math.atan2(way[1], way[0]), taper=1
        )
    painter.lines(OUTLINE[:-1], OUTLINE[1:], faded(MARKING, 0.3), 0.012, blur=0.03)
    painter.path(OUTLINE, MARKING, 0.006)


def paint_markings(painter: Painter) -> None:
    line = faded(MARKING, 0.5)
    painter.line(0, -HALF_WIDTH, 0, HALF_WIDTH, line, 0.008)
    painter.disc(0, 0, 0.17, line, outline=0.008)
    painter.disc(0, 0, 0.018, line)
    turns = np.linspace(-math.pi / 2, math.pi / 2, 25)
    crease = np.stack(
        (GOAL_HALF_WIDTH * np.cos(turns) - HALF_LENGTH, GOAL_HALF_WIDTH * np.sin(turns)), axis=1
    )
    for side in (-1, 1):
        painter.path(side * crease, mixed(FELT, MARKING, 0.45), 0.007)
