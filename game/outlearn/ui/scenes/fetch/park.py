"""The park in its three seasons, and the things that lie about in it."""

import math
from typing import NamedTuple

import numpy as np

from outlearn.levels.fetch.park import HALF_SIZE, REACH, SITE_NAMES, SITES, TREES
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.theme import INK, Color, faded, mixed


class Season(NamedTuple):
    lawn: Color
    hedge: Color
    leaves: Color
    specks: tuple[Color, ...]


SEASONS = (
    Season((112, 180, 92), (38, 88, 62), (52, 136, 78), ((255, 250, 235), (255, 220, 90), (250, 170, 200))),
    Season((150, 166, 82), (78, 70, 48), (218, 120, 48), ((226, 116, 48), (240, 186, 70), (176, 72, 46))),
    Season((104, 148, 134), (44, 66, 80), (66, 112, 112), ((214, 228, 232), (176, 196, 226))),
)
SITE_COLORS = (
    (255, 122, 122),
    (255, 184, 77),
    (244, 232, 104),
    (94, 222, 190),
    (112, 184, 255),
    (208, 156, 255),
)
SAND, BARK, CREAM, FUR = (226, 204, 152), (112, 72, 44), (255, 246, 228), (226, 148, 66)


SHADOW = (12, 36, 28, 70)


def paint_stick(
    painter: Painter, x: float, y: float, angle: float, size: float, opacity: float = 1.0
) -> None:
    across, up, color = 0.7 * size * math.cos(angle), 0.7 * size * math.sin(angle), faded(BARK, opacity)
    painter.line(x - across, y - up, x + across, y + up, color, 0.24 * size)
    painter.line(x, y, x + 0.55 * across - 0.55 * up, y + 0.55 * up + 0.55 * across, color, 0.16 * size)


def paint_tree(painter: Painter, x: float, y: float, leaves: Color, opacity: float = 1.0) -> None:
    trunk, shaded = Rect.around(x, y + 0.35, 0.75, 1.5), mixed(BARK, INK, 0.4)
    painter.box(trunk, faded(shaded, opacity), radius=0.3, fade_to=faded(BARK, opacity))
    light = faded(mixed(leaves, (240, 250, 170), 0.3), opacity)
    dark = faded(mixed(leaves, INK, 0.25), opacity)
    for across, up, radius in ((0, 2.25, 0.95), (-0.72, 1.55, 0.85), (0.72, 1.55, 0.85), (0, 1.35, 0.8)):
        painter.disc(x + across, y + up, radius, light, fade_to=dark)


def paint_badge(painter: Painter, site: int, x: float, y: float, radius: float, opacity: float = 1.0) -> None:
    painter.disc(x, y, radius, faded(SITE_COLORS[site], opacity))
    painter.label(x, y, SITE_NAMES[site], 1.3 * radius, INK)


def paint_park(painter: Painter, rules: int) -> None:
    """All of it that never moves."""
    season, random, (right, top) = SEASONS[rules], np.random.default_rng(rules), HALF_SIZE
    painter.fill(mixed(season.hedge, INK, 0.35))
    bushes = random.uniform((-28, -20), (38, 20), (900, 2))
    for (x, y), radius in zip(bushes[np.argsort(-bushes[:, 1])], random.uniform(0.9, 1.9, 900), strict=True):
        top_color = mixed(season.hedge, INK, 0.3 - 0.1 * radius)
        painter.disc(x, y, radius, top_color, fade_to=mixed(season.hedge, INK, 0.4))
    painter.box(Rect.around(0, -0.2, 2 * right + 1, 2 * top + 1), faded(INK, 0.5), radius=0.6, blur=0.8)
    lawn = Rect.around(0, 0, 2 * right + 0.3, 2 * top + 0.3)
    painter.box(lawn, mixed(season.lawn, CREAM, 0.08), fade_to=season.lawn)
    painter.boxes([(x, 0) for x in np.arange(1 - right, right, 3.8)], 1.9, 2 * top, (255, 255, 220, 14))
    tufts = random.uniform(0.4 - HALF_SIZE, HALF_SIZE - 0.4, (130, 2))
    for lean in (-0.12, 0.0, 0.12):
        painter.lines(tufts, tufts + np.array([lean, 0.22]), mixed(season.lawn, season.hedge, 0.35), 0.05)
    specks = random.uniform(0.4 - HALF_SIZE, HALF_SIZE - 0.4, (90, 2))
    painter.discs(specks, random.uniform(0.06, 0.12, 90), random.choice(season.specks, 90))
    painter.disc(0, 0, 1.0, faded(CREAM, 0.35), outline=0.1)
    for site, (x, y) in enumerate(SITES):
        painter.disc(x, y, REACH + 0.25, SAND, fade_to=mixed(SAND, BARK, 0.15))
        painter.disc(x, y, REACH + 0.25, SITE_COLORS[site], outline=0.2)
        sign_x, sign_y = x + (1.55 * np.sign(x) if abs(y) > 1 else 0), y + (0.5 if abs(y) > 1 else 1.9)
        painter.disc(sign_x, sign_y - 0.08, 0.72, faded(INK, 0.55))
        paint_badge(painter, site, sign_x, sign_y, 0.64)
    corners = (HALF_SIZE + 0.15) * [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]
    posts = np.linspace(corners[:-1], corners[1:], 15).reshape(-1, 2)
    painter.path(corners, mixed(SAND, BARK, 0.35), 0.2)
    painter.boxes(posts + np.array([0, 0.12]), 0.3, 0.62, mixed(SAND, CREAM, 0.5), radius=0.12)
    for x, y in TREES:
        painter.disc(x + 0.3, y - 0.2, 1.4, SHADOW, squash=0.5, blur=0.3)
        paint_tree(painter, x, y, season.leaves)
