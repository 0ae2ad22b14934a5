"""Sorter: a floodlit arena, seen from above, with numbered tiles round its wall."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from outlearn.levels.sorter.world import (
    AGENT_SIZE,
    ROOM_RADIUS,
    SLOT_ANGLE,
    SLOT_DIRECTIONS,
    SLOTS,
    TILE_FACE_RADIUS,
    TILE_WIDTH,
    TOP_SPEED,
    WRONG_TILE,
)
from outlearn.sim import Array, State
from outlearn.ui import theme
from outlearn.ui.audio import sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.baking import paint_backdrop
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.base import CONFETTI, GHOST_OPACITY, Scene, Senses, color_of, thinned
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.theme import Color, faded, mixed
from outlearn.ui.widgets.hud import playfield

VIEW_SIZE = 49.0
WALL_RADIUS = 24.3  # its outer edge
TILE_DEPTH = 3.9  # as drawn; only its face is solid
# The robot is drawn larger than it is, to be seen, and so much nearer the centre that its edge meets a tile
# just when the real one does.
ROBOT_SIZE = 3.2
DRAWN_IN = (TILE_FACE_RADIUS - ROBOT_SIZE / 2) / (TILE_FACE_RADIUS - AGENT_SIZE / 2)
TRAIL_TICKS = 44
TAG_RADIUS = 13.5  # labels stay within it, clear of the numbers
POINTER_REACH = 3.0  # from the robot, for full input
HARD_KNOCK = 20.0  # units/s
SOFTEST_KNOCK = 4.0  # units/s; leaning on the wall is silent
LEAST_ATTENTION = 0.02

NIGHT, FLOOR, FLOOR_LIGHT, WALL = (10, 13, 28), (24, 36, 74), (62, 104, 168), (20, 25, 50)
NEON, WHITE, DARK = (96, 190, 255), (255, 252, 244), (22, 24, 44)
VISITED, WRONG, ATTENTION = (58, 196, 128), (240, 78, 84), theme.PINK

_TILE_CENTRES = SLOT_DIRECTIONS * (TILE_FACE_RADIUS + TILE_DEPTH / 2)
_CHECK = np.array([(-0.75, 0.0), (-0.25, -0.5), (0.75, 0.55)])


def _round(count: int, radius: float, offset: float = 0.0) -> Array:
    """Points spaced evenly round the centre."""
    angles = (np.arange(count) + offset) * math.tau / count
    return radius * np.stack([np.sin(angles), np.cos(angles)], 1)


def _tile(slot: int) -> Rect:
    x, y = _TILE_CENTRES[slot]
    return Rect.around(x, y, TILE_WIDTH, TILE_DEPTH)


def _positions(states: State) -> Array:
    return np.stack([states["x"], states["y"]], 1)


def _framing(rect: Rect) -> tuple[float, float, float]:
    """Where the room's centre is in the layout, and the scale."""
    field = playfield(rect)
    return *field.center, field.fitting_scale(VIEW_SIZE, VIEW_SIZE)


class SorterScene(Scene):
    def paint(self, painter: Painter, main: Figure, ghosts: Sequence[Figure]) -> None:
        painter.set_camera(*_framing(painter.rect))
        paint_backdrop(painter, ("sorter", round(painter.camera.scale, 2)), _paint_arena)
        record = main.record
        count = f"{record['visited'].sum()} / {np.count_nonzero(record['numbers'])}"
        painter.label(0, -7.5, count, 3.0, faded(WHITE, 0.28))
        self._paint_tiles(painter, record)
        for figure in (*ghosts, main):
            opacity = 1.0 if figure is main else GHOST_OPACITY
            x, y = DRAWN_IN * figure.blend("x"), DRAWN_IN * figure.blend("y")
            trail = np.concatenate([DRAWN_IN * _positions(figure.past[-TRAIL_TICKS:-1]), [(x, y)]])
            share = np.linspace(0, 1, TRAIL_TICKS)[TRAIL_TICKS - len(trail) + 1 :]
            lasting = max(1 - 2 * self.since_end(figure), 0)
            strength = 0.5 * share * opacity
            painter.path(trail, color_of(figure), 0.1 + strength, opacity=strength * lasting)
            _paint_robot(painter, x, y, figure.blend("heading"), color_of(figure), opacity)
            inwards = TAG_RADIUS / max(math.hypot(x, y), TAG_RADIUS)
            beside = 0.75 * ROBOT_SIZE if y < TAG_RADIUS - ROBOT_SIZE else -1.2 * ROBOT_SIZE
            self.tag(painter, x * inwards, y * inwards + beside, figure)
        self.particles.draw(painter)

    def _paint_tiles(self, painter: Painter, record: np.void) -> None:
        failed = record["ending"] == self.stage.spec.ending_code(WRONG_TILE)
        for slot in np.flatnonzero(record["numbers"]).tolist():
            (x, y), turn, number = _TILE_CENTRES[slot], -slot * SLOT_ANGLE, str(record["numbers"][slot])
            visited, wrong = record["visited"][slot], failed and slot == record["last_slot"]
            color = WRONG if wrong else VISITED if visited else WHITE
            glow_x, glow_y = SLOT_DIRECTIONS[slot] * (TILE_FACE_RADIUS - 1.1)
            glow, tile = Rect.around(glow_x, glow_y, TILE_WIDTH, 2.2), _tile(slot)
            light = faded(color, 0.12 if visited else 0.4)
            painter.box(glow, light, angle=turn, fade_to=faded(color, 0), blur=0.5)
            if visited:  # sunk, outlined and ticked, so that colour is not the only sign
                painter.box(tile, mixed(VISITED, DARK, 0.68), radius=0.5, angle=turn)
                painter.box(tile, VISITED, radius=0.5, angle=turn, outline=0.16)
                painter.path(_CHECK + np.array([x, y + 0.55]), mixed(VISITED, WHITE, 0.4), 0.36)
                painter.label(x, y - 0.85, number, 1.15, VISITED)
                continue
            painter.box(tile.moved(0, -0.3), mixed(color, FLOOR, 0.55), radius=0.5, angle=turn)
            painter.box(tile, color, radius=0.5, angle=turn)
            painter.label(x, y, number, 2.6, WHITE if wrong else DARK)
            if wrong:
                painter.disc(x + 1.6, y + 1.6, 0.9, WHITE)
                painter.label(x + 1.6, y + 1.6, "×", 2.0, WRONG)

    def react(self, events: Mapping[str, float], record: np.void) -> None:
        here, slot = (record["x"], record["y"]), int(record["last_slot"])
        speed = min(math.hypot(record["vx"], record["vy"]) / TOP_SPEED, 1)
        self.hum(sounds.MOTOR, 0.3 * speed, 0.8 + 0.9 * speed)
        inwards = math.atan2(-here[1], -here[0])
        if "right_tile" in events:
            self.play(sounds.note(int(record["visited"].sum()) - 1))
            self.burst(_TILE_CENTRES[slot], [VISITED, WHITE], count=30, speed=26, size=0.7, life=0.8)
        elif "wrong_tile" in events:
            self.play(sounds.BUZZ)
            self.burst(_TILE_CENTRES[slot], [WRONG], count=30, speed=22, size=0.7, life=0.8)
        elif events.get("wall_hit", 0) > SOFTEST_KNOCK:
            force = min(events["wall_hit"] / HARD_KNOCK, 1)
            self.play(sounds.KNOCK, force, 0.7)
            self.burst(here, [NEON, WHITE], count=8 * force, speed=18, size=0.35, heading=inwards, spread=2.8)

    def pointer_direction(self, rect: Rect, x: float, y: float, record: np.void) -> Array:
        """Towards the pointer, from the robot."""
        middle_x, middle_y, scale = _framing(rect)
        pointer = np.array([x - middle_x, middle_y - y]) / scale
        offset = pointer - DRAWN_IN * np.array([record["x"], record["y"]])
        return np.asarray(offset / max(math.hypot(*offset), POINTER_REACH))

    def paint_senses(self, painter: Painter, main: Figure, senses: Senses) -> None:
        """A beam to each tile, as wide as the attention that it gets, averaged over the heads."""
        if "attention" not in senses.outputs:
            return
        weights = np.where(main.record["numbers"] > 0, senses.outputs["attention"].mean(axis=0), 0)
        x, y = DRAWN_IN * main.blend("x"), DRAWN_IN * main.blend("y")
        for slot in np.flatnonzero(weights >= LEAST_ATTENTION).tolist():
            weight, way = float(weights[slot]), SLOT_DIRECTIONS[slot]
            color = faded(ATTENTION, 0.3 + weight)
            face_x, face_y = way * TILE_FACE_RADIUS
            painter.line(x, y, face_x, face_y, faded(color, 0.7), 0.08 + 0.6 * weight)
            halo = _tile(slot).inset(-0.5)
            painter.box(halo, color, radius=0.9, angle=-slot * SLOT_ANGLE, outline=0.15 + 0.35 * weight)
            label_x, label_y = way * (TILE_FACE_RADIUS - 2.6)
            painter.box(Rect.around(label_x, label_y, 4.2, 2.1), faded(DARK, 0.85), radius=1)
            painter.label(label_x, label_y, f"{weight:.0%}", 1.5, ATTENTION)

    def paint_trace(self, painter: Painter, figures: Sequence[Figure]) -> None:
        painter.fit(2 * WALL_RADIUS + 1, 2 * WALL_RADIUS + 1)
        painter.disc(0, 0, ROOM_RADIUS, FLOOR)
        painter.disc(0, 0, ROOM_RADIUS, faded(NEON, 0.5), outline=0.2)
        self._paint_tiles(painter, figures[0].record)
        for figure in reversed(figures):
            path = _positions(thinned(figure.past))
            painter.path(path, color_of(figure), 2 * painter.hairline)
            painter.discs(path[-1], 0.7, color_of(figure))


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
    painter.boxes(_TILE_CENTRES, TILE_WIDTH - 0.4, TILE_DEPTH - 1, faded(NIGHT, 0.6), radius=0.5, angle=turns)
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
