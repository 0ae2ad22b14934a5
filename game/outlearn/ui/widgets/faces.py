"""The pupil's face, and the stars of a puzzle."""

from enum import Enum, auto
from functools import partial
from itertools import product

import numpy as np

from outlearn.players.pupil import ColorName, Pupil
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.theme import Color, faded, mixed
from outlearn.ui.widgets.medals import STAR

# Not amber or cyan, which are the person's and the AI's.
PUPIL_COLORS: dict[ColorName, Color] = {
    "violet": theme.VIOLET,
    "pink": theme.PINK,
    "green": theme.GOOD,
    "coral": (255, 138, 112),
    "blue": (118, 156, 255),
    "snow": (232, 236, 246),
}
LEAF: Color = (84, 196, 104)
EAR: Color = (255, 208, 220)


class Mood(Enum):
    CALM = auto()
    GLAD = auto()
    DAZED = auto()


def pupil_color(pupil: Pupil) -> Color:
    return PUPIL_COLORS[pupil.color]


def mood_after(success: bool) -> Mood:
    return Mood.GLAD if success else Mood.DAZED


def paint_face(
    painter: Painter,
    x: float,
    y: float,
    radius: float,
    pupil: Pupil,
    mood: Mood = Mood.CALM,
    opacity: float = 1,
) -> None:
    """In the layout's units. Ears and the like reach half a radius further."""
    face = _Face(painter, x, y, radius, opacity)
    skin = pupil_color(pupil)
    face.paint_head(pupil, skin, mixed(skin, theme.INK, 0.35))
    for side in -1, 1:
        face.paint_eye(0.38 * side, mood, is_large=pupil.face == "owl")
    face.paint_mouth(mood, has_beak=pupil.face == "owl")


class _Face:
    """Positions are in radii from its centre, with y down."""

    def __init__(self, painter: Painter, x: float, y: float, radius: float, opacity: float) -> None:
        self._painter, self._x, self._y, self._radius = painter, x, y, radius
        self._fade = partial(faded, opacity=opacity)

    def paint_head(self, pupil: Pupil, skin: Color, shade: Color) -> None:
        for side in -1, 1:
            if pupil.face in ("cat", "owl"):
                lean, lining = (0.62, EAR) if pupil.face == "cat" else (1.0, skin)
                self._spike(0.66 * side, -0.8, 1.0, side * lean - np.pi / 2, shade)
                self._spike(0.64 * side, -0.78, 0.6, side * lean - np.pi / 2, lining)
            elif pupil.face == "bear":
                self._disc(0.72 * side, -0.76, 0.38, shade)
                self._disc(0.72 * side, -0.76, 0.19, skin)
            elif pupil.face == "robot":
                self._disc(0.95 * side, 0, 0.26, shade)
            else:
                self._line([(0, -0.9), (0.1 * side, -1.16), (0.42 * side, -1.3)], LEAF, 0.22)
        if pupil.face == "robot":
            self._line([(0, -0.8), (0, -1.26)], shade, 0.12)
            self._disc(0, -1.3, 0.17, theme.BAD)
            head = Rect.around(self._x, self._y, 1.9 * self._radius, 1.76 * self._radius)
            self._painter.box(head, self._fade(skin), 0.45 * self._radius)
        else:
            self._disc(0, 0, 1, shade)
            self._disc(0, -0.03, 0.93, skin)
        for side, height in product((-1, 1), (0.14, 0.44)) if pupil.face == "cat" else ():
            self._line([(0.62 * side, 0.16 + height / 2), (1.12 * side, height)], theme.TEXT, 0.06)

    def paint_eye(self, x: float, mood: Mood, is_large: bool) -> None:
        if is_large:
            self._disc(x, -0.12, 0.36, theme.WHITE)
        if mood is Mood.GLAD:
            self._line([(x - 0.17, -0.04), (x, -0.24), (x + 0.17, -0.04)])
        elif mood is Mood.DAZED:
            self._line([(x - 0.14, -0.26), (x + 0.14, 0.02)])
            self._line([(x + 0.14, -0.26), (x - 0.14, 0.02)])
        else:
            self._disc(x, -0.12, 0.19, theme.INK)
            self._disc(x + 0.06, -0.18, 0.065, theme.WHITE)

    def paint_mouth(self, mood: Mood, has_beak: bool) -> None:
        if has_beak:
            self._spike(0, 0.4, 0.42, np.pi / 2, theme.YOU)
        elif mood is Mood.DAZED:
            self._line([(-0.26, 0.48), (-0.09, 0.38), (0.09, 0.48), (0.26, 0.38)])
        else:
            reach, depth = (0.36, 0.26) if mood is Mood.GLAD else (0.22, 0.12)
            turn = np.linspace(0, np.pi, 7)
            self._line(list(zip(reach * np.cos(turn), 0.3 + depth * np.sin(turn), strict=True)))

    def _disc(self, x: float, y: float, size: float, color: Color) -> None:
        self._painter.disc(*self._at(x, y), size * self._radius, self._fade(color))

    def _spike(self, x: float, y: float, size: float, angle: float, color: Color) -> None:
        square = Rect.around(*self._at(x, y), size * self._radius, size * self._radius)
        self._painter.box(square, self._fade(color), angle=angle, taper=1)

    def _line(self, points: list[tuple[float, float]], color: Color = theme.INK, width: float = 0.11) -> None:
        self._painter.path([self._at(*point) for point in points], self._fade(color), width * self._radius)

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return self._x + x * self._radius, self._y + y * self._radius


def paint_stars(painter: Painter, x: float, y: float, size: float, won: int, offered: int) -> None:
    """A row that begins at `x` and is centred on `y`."""
    for index in range(offered):
        place = Rect(x + 1.1 * size * index, y - size / 2, size, size)
        painter.icon(place, STAR, theme.MEDALS["gold"] if index < won else theme.LINE)
