"""What both of the sorter's scenes paint: the floodlit room, its tiles and a robot."""

import math

import numpy as np

from outlearn.levels.sorter.world import (
    ROOM_RADIUS,
    SLOT_ANGLE,
    SLOT_DIRECTIONS,
    SLOTS,
    TILE_FACE_RADIUS,
    TILE_WIDTH,
)
from outlearn.sim import Array
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.baking import paint_backdrop
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.base import CONFETTI, Scene, color_of
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.theme import Color, faded, mixed
from outlearn.ui.widgets.hud import playfield

VIEW_SIZE = 49.0
WALL_RADIUS = 24.3  # its outer edge
TILE_DEPTH = 3.9  # as drawn; only its face is solid
ROBOT_SIZE = 3.2
TRAIL_TICKS = 44
TAG_RADIUS = 13.5  # labels stay within it, clear of the numbers
POINTER_REACH = 3.0  # from the robot, for full input
HARD_KNOCK = 20.0  # units/s
SOFTEST_KNOCK = 4.0  # units/s; leaning on the wall is silent

NIGHT, FLOOR, FLOOR_LIGHT, WALL = (10, 13, 28), (24, 36, 74), (62, 104, 168), (20, 25, 50)
NEON, WHITE, DARK = (96, 190, 255), (255, 252, 244), (22, 24, 44)
VISITED, WRONG, ATTENTION = (58, 196, 128), (240, 78, 84), theme.PINK

TILE_CENTRES = SLOT_DIRECTIONS * (TILE_FACE_RADIUS + TILE_DEPTH / 2)
_CHECK = np.array([(-0.75, 0.0), (-0.25, -0.5), (0.75, 0.55)])


def _round(count: int, radius: float, offset: float = 0.0) -> Array:
    """Points spaced evenly round the centre."""
    angles = (np.arange(count) + offset) * math.tau / count
    return radius * np.stack([np.sin(angles), np.cos(angles)], 1)


def tile_rect(slot: int) -> Rect:
    x, y = TILE_CENTRES[slot]
    return Rect.around(x, y, TILE_WIDTH, TILE_DEPTH)


def _framing(rect: Rect) -> tuple[float, float, float]:
    """Where the room's centre is in the layout, and the scale."""
    field = playfield(rect)
    return *field.center, field.fitting_scale(VIEW_SIZE, VIEW_SIZE)


def towards_pointer(rect: Rect, x: float, y: float, robot: Array) -> Array:
    middle_x, middle_y, scale = _framing(rect)
    offset = np.array([x - middle_x, middle_y - y]) / scale - robot
    return np.asarray(offset / max(math.hypot(*offset), POINTER_REACH))


def paint_room(painter: Painter) -> None:
    painter.set_camera(*_framing(painter.rect))
    paint_backdrop(painter, ("sorter", round(painter.camera.scale, 2)), _paint_arena)


def paint_plan(painter: Painter) -> None:
    """The bare floor, for whole runs to be drawn on."""
    painter.fit(2 * WALL_RADIUS + 1, 2 * WALL_RADIUS + 1)
    painter.disc(0, 0, ROOM_RADIUS, FLOOR)
    painter.disc(0, 0, ROOM_RADIUS, faded(NEON, 0.5), outline=0.2)


def paint_tile(
    painter: Painter, slot: int, number: int, color: Color = WHITE, *, is_wrong: bool = False
) -> None:
    (x, y), turn, tile = TILE_CENTRES[slot], -slot * SLOT_ANGLE, tile_rect(slot)
    color = WRONG if is_wrong else color
    _paint_glow(painter, slot, faded(color, 0.4))
    painter.box(tile.moved(0, -0.3), mixed(color, FLOOR, 0.55), radius=0.5, angle=turn)
    painter.box(tile, color, radius=0.5, angle=turn)
    painter.label(x, y, str(number), 2.6, WHITE if is_wrong else DARK)
    if is_wrong:
        painter.disc(x + 1.6, y + 1.6, 0.9, WHITE)
        painter.label(x + 1.6, y + 1.6, "×", 2.0, WRONG)


def paint_taken_tile(painter: Painter, slot: int, number: int, color: Color) -> None:
    """Sunk, outlined and ticked, so that colour is not the only sign."""
    (x, y), turn, tile = TILE_CENTRES[slot], -slot * SLOT_ANGLE, tile_rect(slot)
    _paint_glow(painter, slot, faded(color, 0.12))
    painter.box(tile, mixed(color, DARK, 0.68), radius=0.5, angle=turn)
    painter.box(tile, color, radius=0.5, angle=turn, outline=0.16)
    painter.path(_CHECK + np.array([x, y + 0.55]), mixed(color, WHITE, 0.4), 0.36)
    painter.label(x, y - 0.85, str(number), 1.15, color)


def _paint_glow(painter: Painter, slot: int, light: Color) -> None:
    x, y = SLOT_DIRECTIONS[slot] * (TILE_FACE_RADIUS - 1.1)
    glow = Rect.around(x, y, TILE_WIDTH, 2.2)
    painter.box(glow, light, angle=-slot * SLOT_ANGLE, fade_to=faded(light, 0), blur=0.5)


def paint_driver(
    scene: Scene,
    painter: Painter,
    figure: Figure,
    place: tuple[float, float],
    heading: float,
    earlier_places: Array,
    opacity: float,
) -> None:
    """A robot, with its trail and its label."""
    (x, y), trail = place, np.concatenate([earlier_places, [place]])
    strength = 0.5 * opacity * np.linspace(0, 1, TRAIL_TICKS)[TRAIL_TICKS - len(trail) + 1 :]
    lasting = max(1 - 2 * scene.since_end(figure), 0)
    painter.path(trail, color_of(figure), 0.1 + strength, opacity=strength * lasting)
    _paint_robot(painter, x, y, heading, color_of(figure), opacity)
    inwards = TAG_RADIUS / max(math.hypot(x, y), TAG_RADIUS)
    beside = 0.75 * ROBOT_SIZE if y < TAG_RADIUS - ROBOT_SIZE else -1.2 * ROBOT_SIZE
    scene.tag(painter, x * inwards, y * inwards + beside, figure)


def _paint_arena(painter: Painter) -> None:
    painter.fill(NIGHT)
    random = np.random.default_rng(0)
    for radius in np.arange(WALL_RADIUS + 3.0, 60, 2.3):
        light = math.exp((WALL_RADIUS - radius) / 11)
        count = 10 * round(radius * 0.36)
        seats = _round(count, radius, 0.5)
        turns = -(np.arange(count) + 0.5) * math.tau / count
        seated = (np.arange(count) + 1) % (count // 10) > 1  # the gaps are aisles
        painter.boxes(seats[seated], 1.8, 1.8, (34, 44, 88), angle=turns[seated], radius=0.3, opacity=light)
        fans = seats[seated & (random.random(count) < 0.7)]
        painter.discs(fans, 0.55, random.choice(CONFETTI, len(fans)), opacity=0.5 * light)
    painter.disc(0, 0, WALL_RADIUS + 0.6, faded(NEON, 0.4), blur=3.5)
    painter.disc(0, 0, WALL_RADIUS, mixed(WALL, NEON, 0.1), fade_to=WALL)
    painter.disc(0, 0, WALL_RADIUS + 0.1, mixed(WALL, NEON, 0.6), outline=0.2)
    turns = -np.arange(SLOTS) * SLOT_ANGLE
    painter.boxes(TILE_CENTRES, TILE_WIDTH - 0.4, TILE_DEPTH - 1, faded(NIGHT, 0.6), radius=0.5, angle=turns)
    painter.disc(0, 0, ROOM_RADIUS, FLOOR)
    painter.disc(0, 0, 0.5 * ROOM_RADIUS, faded(FLOOR_LIGHT, 0.8), blur=ROOM_RADIUS)
    painter.discs(_round(SLOTS, ROOM_RADIUS - 1.6, 0.5), 1.0, faded(NEON, 0.13), blur=3.0)
    painter.lines(_round(SLOTS, 5.0, 0.5), _round(SLOTS, ROOM_RADIUS, 0.5), faded(NEON, 0.12), 0.08)
    for radius in (5.0, 10.0, 15.0):
        painter.disc(0, 0, radius, faded(NEON, 0.9 / radius + 0.08), outline=0.1)
    painter.disc(0, 0, ROOM_RADIUS + 0.6, faded(NEON, 0.35), outline=1.0, blur=1.0)
    painter.disc(0, 0, ROOM_RADIUS + 0.2, NEON, outline=0.2)
    lamps = _round(SLOTS, ROOM_RADIUS + 2.1, 0.5)
    painter.discs(lamps, 0.6, faded(NEON, 0.5), blur=1.2)
    painter.discs(lamps, 0.22, WHITE)


def _paint_robot(painter: Painter, x: float, y: float, heading: float, color: Color, opacity: float) -> None:
    ahead_x, ahead_y = math.sin(heading), math.cos(heading)
    size = ROBOT_SIZE
    if opacity == 1:
        painter.disc(x, y, 0.8 * size, faded(color, 0.4), blur=3.0)
        beam = Rect.around(x + 1.2 * size * ahead_x, y + 1.2 * size * ahead_y, size, 5.0)
        painter.box(beam, faded(WHITE, 0), angle=-heading, fade_to=faded(WHITE, 0.3), radius=1.1, blur=1.2)
        painter.box(Rect.around(x, y, size, size), DARK, radius=0.25 * size, angle=-heading)
    body, lit = Rect.around(x, y, 0.84 * size, size), mixed(color, WHITE, 0.3)
    painter.box(body, faded(lit, opacity), radius=0.3 * size, angle=-heading, fade_to=faded(color, opacity))
    for side in (-0.2 * size, 0.2 * size):
        eye_x, eye_y = x + 0.18 * size * ahead_x + side * ahead_y, y + 0.18 * size * ahead_y - side * ahead_x
        painter.disc(eye_x, eye_y, 0.18 * size, faded(WHITE, opacity))
        look = 0.06 * size
        painter.disc(eye_x + look * ahead_x, eye_y + look * ahead_y, 0.1 * size, faded(DARK, opacity))
