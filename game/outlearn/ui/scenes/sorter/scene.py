"""Sorter: a floodlit arena, seen from above, with numbered tiles round its wall."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from outlearn.levels.sorter.world import (
    AGENT_SIZE,
    SLOT_ANGLE,
    SLOT_DIRECTIONS,
    TILE_FACE_RADIUS,
    TOP_SPEED,
    WRONG_TILE,
)
from outlearn.sim import Array, State
from outlearn.ui.audio import sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.base import GHOST_OPACITY, Scene, Senses, color_of, thinned
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.scenes.sorter import room
from outlearn.ui.scenes.sorter.room import ATTENTION, DARK, NEON, ROBOT_SIZE, VISITED, WHITE, WRONG
from outlearn.ui.theme import faded

# The robot is drawn larger than it is, to be seen, and so much nearer the centre that its edge meets a tile
# just when the real one does.
DRAWN_IN = (TILE_FACE_RADIUS - ROBOT_SIZE / 2) / (TILE_FACE_RADIUS - AGENT_SIZE / 2)
LEAST_ATTENTION = 0.02


def _positions(states: State) -> Array:
    return np.stack([states["x"], states["y"]], 1)


class SorterScene(Scene):
    def paint(self, painter: Painter, main: Figure, ghosts: Sequence[Figure]) -> None:
        room.paint_room(painter)
        record = main.record
        count = f"{record['visited'].sum()} / {np.count_nonzero(record['numbers'])}"
        painter.label(0, -7.5, count, 3.0, faded(WHITE, 0.28))
        self._paint_tiles(painter, record)
        for figure in (*ghosts, main):
            place = DRAWN_IN * figure.blend("x"), DRAWN_IN * figure.blend("y")
            trail = DRAWN_IN * _positions(figure.past[-room.TRAIL_TICKS : -1])
            opacity = 1.0 if figure is main else GHOST_OPACITY
            room.paint_driver(self, painter, figure, place, figure.blend("heading"), trail, opacity)
        self.particles.draw(painter)

    def _paint_tiles(self, painter: Painter, record: np.void) -> None:
        failed = record["ending"] == self.stage.spec.ending_code(WRONG_TILE)
        for slot in np.flatnonzero(record["numbers"]).tolist():
            if record["visited"][slot]:
                room.paint_taken_tile(painter, slot, record["numbers"][slot], VISITED)
            else:
                room.paint_tile(
                    painter, slot, record["numbers"][slot], is_wrong=failed and slot == record["last_slot"]
                )

    def react(self, events: Mapping[str, float], record: np.void) -> None:
        here, slot = (record["x"], record["y"]), int(record["last_slot"])
        speed = min(math.hypot(record["vx"], record["vy"]) / TOP_SPEED, 1)
        self.hum(sounds.MOTOR, 0.3 * speed, 0.8 + 0.9 * speed)
        inwards = math.atan2(-here[1], -here[0])
        if "right_tile" in events:
            self.play(sounds.note(int(record["visited"].sum()) - 1))
            self.burst(room.TILE_CENTRES[slot], [VISITED, WHITE], count=30, speed=26, size=0.7, life=0.8)
        elif "wrong_tile" in events:
            self.play(sounds.BUZZ)
            self.burst(room.TILE_CENTRES[slot], [WRONG], count=30, speed=22, size=0.7, life=0.8)
        elif events.get("wall_hit", 0) > room.SOFTEST_KNOCK:
            force = min(events["wall_hit"] / room.HARD_KNOCK, 1)
            self.play(sounds.KNOCK, force, 0.7)
            self.burst(here, [NEON, WHITE], count=8 * force, speed=18, size=0.35, heading=inwards, spread=2.8)

    def pointer_direction(self, rect: Rect, x: float, y: float, record: np.void) -> Array:
        return room.towards_pointer(rect, x, y, DRAWN_IN * np.array([record["x"], record["y"]]))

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
            halo = room.tile_rect(slot).inset(-0.5)
            painter.box(halo, color, radius=0.9, angle=-slot * SLOT_ANGLE, outline=0.15 + 0.35 * weight)
            label_x, label_y = way * (TILE_FACE_RADIUS - 2.6)
            painter.box(Rect.around(label_x, label_y, 4.2, 2.1), faded(DARK, 0.85), radius=1)
            painter.label(label_x, label_y, f"{weight:.0%}", 1.5, ATTENTION)

    def paint_trace(self, painter: Painter, figures: Sequence[Figure]) -> None:
        room.paint_plan(painter)
        self._paint_tiles(painter, figures[0].record)
        for figure in reversed(figures):
            path = _positions(thinned(figure.past))
            painter.path(path, color_of(figure), 2 * painter.hairline)
            painter.discs(path[-1], 0.7, color_of(figure))
