"""The sorter's duel. A model is told the order of the tiles, so the next two are marked for a person too."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from outlearn.levels.sorter.duel import ROBOT_RADIUS, TILE_TICKS, as_sensed
from outlearn.levels.sorter.world import SLOT_ANGLE, TOP_SPEED
from outlearn.sim import TICK_SECONDS, Array
from outlearn.sim.duel import OTHER, OWN, PLACE, SPEED
from outlearn.ui.audio import sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.base import GHOST_OPACITY, Scene, Senses, color_of, thinned
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.scenes.sorter import room
from outlearn.ui.scenes.sorter.room import ATTENTION, FLOOR, NEON, VISITED, WHITE, WRONG
from outlearn.ui.theme import faded, mixed

HEADING_TICKS = 12  # over which a robot turns to face the way that it goes
WARNING_SECONDS = 2
LATER_TILE = mixed(WHITE, FLOOR, 0.5)


class SorterDuelScene(Scene):
    def paint(self, painter: Painter, main: Figure, ghosts: Sequence[Figure]) -> None:
        room.paint_room(painter)
        record = main.record
        for figure, points, x in ((main, record["points"], -5.5), (main.other, record["other_points"], 5.5)):
            painter.label(x, -8.5, str(points), 7.0, faded(color_of(figure), 0.45))
        left = (TILE_TICKS - int(record["clock"])) * TICK_SECONDS
        if left < WARNING_SECONDS and not main.ended:
            painter.label(0, 8.5, f"Take it! {math.ceil(left)}", 2.2, WRONG)
        self._paint_tiles(painter, main)
        for ghost in ghosts:
            self._paint_robot(painter, ghost, OWN, GHOST_OPACITY)
        self._paint_robot(painter, main.other, OTHER)
        self._paint_robot(painter, main, OWN)
        self.particles.draw(painter)

    def _paint_tiles(self, painter: Painter, main: Figure) -> None:
        record = main.record
        taken = int(record["points"] + record["other_points"])
        for turn, slot in enumerate(record["order"].tolist()):
            number, owner, wait = record["numbers"][slot], record["owners"][slot], turn - taken
            if owner:
                room.paint_taken_tile(painter, slot, number, color_of(main if owner > 0 else main.other))
                continue
            is_wrong = record["stunned"].any() and slot == record["last_slot"] and wait > 0
            color = mixed(VISITED, WHITE, 0.25) if wait == 0 else WHITE if wait == 1 else LATER_TILE
            room.paint_tile(painter, slot, number, color, is_wrong=is_wrong)
            if wait == 0 and not main.ended:
                halo = room.tile_rect(slot).inset(-0.6 - 0.2 * math.sin(7 * self.sway))
                painter.box(halo, VISITED, radius=1.0, angle=-slot * SLOT_ANGLE, outline=0.3)
                painter.discs(0.8 * room.TILE_CENTRES[slot], 3.0, faded(VISITED, 0.35), blur=5.0)

    def _paint_robot(self, painter: Painter, figure: Figure, body: int, opacity: float = 1.0) -> None:
        x, y = figure.blend("bodies")[body, PLACE]
        past = figure.past["bodies"][-room.TRAIL_TICKS :, body]
        # At rest it faces the first tile.
        way = past[-HEADING_TICKS:, SPEED].mean(axis=0) + 0.05 * room.TILE_CENTRES[figure.record["order"][0]]
        room.paint_driver(self, painter, figure, (x, y), math.atan2(*way), past[:-1, PLACE], opacity)
        if stunned := int(figure.record["stunned"][body]):
            turns = 0.2 * stunned + np.arange(3) * math.tau / 3
            stars = np.stack((x + 2.4 * np.cos(turns), y + 2.4 * np.sin(turns)), axis=1)
            painter.discs(stars, 0.45, WRONG, opacity=opacity)

    def react(self, events: Mapping[str, float], record: np.void) -> None:
        own, other = record["bodies"]
        speed = min(math.hypot(*own[SPEED]) / TOP_SPEED, 1)
        self.hum(sounds.MOTOR, 0.3 * speed, 0.8 + 0.9 * speed)
        tile = room.TILE_CENTRES[record["last_slot"]]
        if "scored" in events or "conceded" in events:
            self.play(sounds.note(int(record["points"]) + 3) if "scored" in events else sounds.THUD)
            self.burst(tile, [VISITED, WHITE], count=30, speed=26, size=0.7, life=0.8)
        if "wrong_tile" in events or "other_stunned" in events:
            self.play(sounds.BUZZ, 1.0 if "wrong_tile" in events else 0.5)
            self.burst(tile, [WRONG], count=30, speed=22, size=0.7, life=0.8)
        if events.get("bump", 0) > room.SOFTEST_KNOCK:
            force = min(events["bump"] / room.HARD_KNOCK, 1)
            self.play(sounds.KNOCK, force, 0.9)
            self.burst((own[PLACE] + other[PLACE]) / 2, [NEON, WHITE], count=18 * force, speed=24, size=0.45)

    def pointer_direction(self, rect: Rect, x: float, y: float, record: np.void) -> Array:
        return room.towards_pointer(rect, x, y, record["bodies"][OWN, PLACE])

    def paint_senses(self, painter: Painter, main: Figure, senses: Senses) -> None:
        """The tiles that it takes to be next, and where it reckons that its opponent is."""
        other, tiles = as_sensed(main.past[-1:])
        route = np.concatenate(([main.blend("bodies")[OWN, PLACE]], tiles[0]))
        painter.path(route, ATTENTION, np.array([0.35, 0.2, 0.1]), opacity=np.array([0.8, 0.5, 0.3]))
        painter.disc(other[0, 0], other[0, 1], ROBOT_RADIUS + 0.3, ATTENTION, outline=0.25)

    def paint_trace(self, painter: Painter, figures: Sequence[Figure]) -> None:
        room.paint_plan(painter)
        self._paint_tiles(painter, figures[0])
        for figure, body in ((figures[0].other, OTHER), *((each, OWN) for each in reversed(figures))):
            path = thinned(figure.past)["bodies"][:, body, PLACE]
            painter.path(path, color_of(figure), 2 * painter.hairline)
            painter.discs(path[-1], 0.7, color_of(figure))
