"""The table, the balls and the sounds round the wooden board."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import cast

import numpy as np

from outlearn.levels import Stage
from outlearn.levels.labyrinth.board import BALL_RADIUS, HOLE_RADIUS
from outlearn.levels.labyrinth.world import MAX_TILT_DEGREES, LabyrinthWorld
from outlearn.sim import Array
from outlearn.ui import theme
from outlearn.ui.audio import Sound, sounds
from outlearn.ui.audio.synthesis import together
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.baking import paint_backdrop
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.base import CONFETTI, GHOST_OPACITY, Scene, SceneOptions, Senses, color_of, thinned
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.scenes.labyrinth.view import CASE_MARGIN, View
from outlearn.ui.scenes.labyrinth.woodwork import (
    BRASS,
    CASE_TOP,
    CHALK,
    INK,
    MAPLE,
    PIT,
    Light,
    paint_case,
    paint_grain,
    tray_for,
)
from outlearn.ui.theme import Color, faded, mixed

SINK_SECONDS = 0.55
LOUDEST_SPEED = 350.0  # mm/s
HARD_KNOCK = 0.45  # m/s
DUSTY_KNOCK = 0.15  # m/s
TRAIL_TICKS = 14
TAG_CLEARANCE = 24.0  # mm
TAG_TICKS = 40
KNOB_TURN = 3.0  # ridges that pass in a full tilt
LEVEL = np.zeros(2)
DIM_LIGHT = 0.42, 0.0, 0.0

TABLE, LAMPLIGHT = (14, 20, 40), (62, 84, 138)
SENSED_ROUTE, SENSED_HOLE, SENSED_WALL = (0, 128, 214), (255, 64, 96), (120, 70, 220)


def _drop() -> Array:
    """A knock on the hole's edge, and three bounces inside the case."""
    thud = sounds.THUD.make()
    return together((0, 0.6 * sounds.KNOCK.make()), (0.2, thud), (0.38, 0.5 * thud), (0.49, 0.25 * thud))


DROP = Sound(_drop)


class LabyrinthScene(Scene):
    def __init__(self, stage: Stage, options: SceneOptions) -> None:
        super().__init__(stage, options)
        self._world = cast(LabyrinthWorld, stage.world(1))

    @property
    def _is_steady(self) -> bool:
        """Whether the board is shown level, with a gauge for its tilt if there is room."""
        options = self.options
        return options.flat_view or options.reduced_motion or options.hurried or options.small

    def _view(self, rect: Rect, figure: Figure) -> View:
        size = self._world.course(figure.record).board.size
        return View.of(rect, size, LEVEL if self._is_steady else figure.blend("tilt"), self.options.flat_view)

    def paint(self, painter: Painter, main: Figure, ghosts: Sequence[Figure]) -> None:
        course, tilt = self._world.course(main.record), main.blend("tilt") / MAX_TILT_DEGREES
        size, flat = course.board.size, self.options.flat_view
        level, view = View.of(painter.rect, size, LEVEL, flat), self._view(painter.rect, main)
        framing = round(level.scale * painter.scale, 3)

        def paint_table(baker: Painter) -> None:
            paint_backdrop(
                baker, ("table", size, flat, framing), partial(_paint_table, size=size, view=level)
            )

        def paint_table_and_tray(baker: Painter) -> None:
            paint_table(baker)
            tray_for(baker, course, level).draw(baker, level, _light(size, LEVEL))

        if self._is_steady:
            paint_backdrop(painter, (course, flat, framing), paint_table_and_tray)
            _paint_ball_shadow(painter, view, main)
        else:
            paint_table(painter)
            tray, light = tray_for(painter, course, view), _light(size, tilt)
            tray.draw_floor(painter, view, light)
            _paint_ball_shadow(painter, view, main)
            tray.draw_walls(painter, view, light)
        if not self.options.small:
            _paint_knobs(painter, size, level, tilt)
        for figure in (*ghosts, main):
            self._paint_ball(painter, view, figure, main)
        self.particles.draw(painter, view.project, view.scale)
        if self._is_steady and not self.options.small:
            _paint_tilt_gauge(painter, size, level, tilt)

    def _paint_ball(self, painter: Painter, view: View, figure: Figure, main: Figure) -> None:
        position, color, sunk = figure.blend("position"), color_of(figure), 0.0
        if hole := int(figure.record["hole"]):
            sunk = min(self.since_end(figure) / SINK_SECONDS, 1)
            centre = self._world.course(figure.record).holes[hole - 1]
            position = centre + (position - centre) * (1 - sunk) ** 3
        elif not figure.ended:
            trail = view.project(figure.past["position"][-TRAIL_TICKS:-1], BALL_RADIUS)
            share = np.linspace(0, 1, TRAIL_TICKS)[1 : max(len(trail), 1)]
            painter.path(trail, color, 5 * share * view.scale, opacity=0.35 * share)
        height = BALL_RADIUS * (1 - min(2.5 * sunk, 1))
        x, y = view.project(position, height)
        radius = BALL_RADIUS * view.scale_at(position, height) * (1 - 0.3 * sunk**2)
        if figure is not main:
            opacity = GHOST_OPACITY * (1 - 0.5 * sunk)
            painter.disc(x, y, radius, faded(color, opacity))
            edge = faded(mixed(color, theme.INK, 0.45), 1.4 * opacity)
            painter.disc(x, y, radius, edge, outline=0.17 * radius)
            painter.disc(x - 0.33 * radius, y - 0.36 * radius, 0.2 * radius, faded(CHALK, opacity))
        else:
            _paint_steel(painter, x, y, radius, color)
            painter.disc(x, y, 1.04 * radius, faded(PIT, 0.72 * sunk**2))
        self.wear_face(x, y, 1.1 * radius, figure)
        self.tag(painter, x, y - 1.3 * radius, figure, _tag_opacity(figure, main))

    def react(self, events: Mapping[str, float], record: np.void) -> None:
        position = record["position"]
        speed = min(math.hypot(*record["velocity"]) / LOUDEST_SPEED, 1)
        self.hum(sounds.ROLLING, 0.9 * speed**0.7 + 0.3 * events.get("rim", 0), 0.6 + 1.1 * speed)
        if force := events.get("wall_hit"):
            self.play(sounds.KNOCK, force / HARD_KNOCK, 0.85 + 0.4 * min(force / HARD_KNOCK, 1))
            if force > DUSTY_KNOCK:
                self.burst(position, [CHALK, MAPLE], count=3 + 14 * force, speed=75, size=2.0, life=0.4)
        if "fell" in events:
            self.play(DROP)
            self.burst(position, [theme.BAD, CHALK], count=18, speed=80, size=2.4)
        if "finished" in events:
            self.play(sounds.note(14))
            self.burst(position, CONFETTI, count=60, speed=240, size=4.0, life=1.3, spin=10)

    def paint_senses(self, painter: Painter, main: Figure, senses: Senses) -> None:
        view, sensed = self._view(painter.rect, main), cast(LabyrinthWorld, senses.world).sensed(main.record)
        ball, unit = view.point(main.blend("position"), BALL_RADIUS), view.scale
        if sensed is None:
            painter.disc(*ball, 11 * unit, SENSED_WALL, outline=0.8 * unit)
            return
        walls, route = view.project(sensed.wall_points), view.project(sensed.route_points)
        painter.lines(np.broadcast_to(ball, walls.shape), walls, SENSED_WALL, 0.55 * unit, opacity=0.7)
        painter.discs(walls, 1.3 * unit, SENSED_WALL)
        for hole, (x, y) in zip(sensed.holes, view.project(sensed.holes), strict=True):
            painter.disc(x, y, (HOLE_RADIUS + 2) * view.scale_at(hole), SENSED_HOLE, outline=1.3 * unit)
        painter.discs(route, 2.6 * unit, CHALK)
        painter.discs(route, 1.9 * unit, SENSED_ROUTE)
        wanted = view.point(main.blend("position") + 30 * main.record["command"], BALL_RADIUS)
        painter.arrow(*ball, *wanted, theme.INK, 1.6 * unit)

    def paint_trace(self, painter: Painter, figures: Sequence[Figure]) -> None:
        course = self._world.course(figures[0].record)
        view = View.from_above(painter.rect, course.board.size)

        def paint_dim_board(baker: Painter) -> None:
            baker.fill(theme.PANEL)
            tray_for(baker, course, view).draw(baker, view, DIM_LIGHT)

        paint_backdrop(painter, (course, "from above"), paint_dim_board)
        for figure in reversed(figures):
            path = view.project(thinned(figure.past)["position"])
            painter.path(path, color_of(figure), max(1.5 * view.scale, 2))
            painter.discs(path[-1], 4 * view.scale, color_of(figure))
            if figure.record["hole"]:
                painter.label(*view.point(figure.record["position"]), "×", 9 * view.scale, theme.INK)


def _light(size: tuple[float, float], tilt: Array) -> Light:
    """The lamp is up and to the left, and the edge that dips moves away from it."""
    across, up = -0.05 - 0.13 * tilt[0], 0.05 - 0.13 * tilt[1]
    return 1.0 - (across + up) / 2, across / size[0], up / size[1]


def _paint_ball_shadow(painter: Painter, view: View, figure: Figure) -> None:
    if not figure.record["hole"]:
        x, y = view.project(figure.blend("position") + np.array([2.4, -2.6]))
        painter.disc(x, y, BALL_RADIUS * view.scale, faded(INK, 0.55), blur=4 * view.scale)


def _tag_opacity(figure: Figure, main: Figure) -> float:
    """Once under way, no label may hide the holes round the main ball."""
    distance = math.dist(figure.record["position"], main.record["position"])
    return min(max(distance / TAG_CLEARANCE - 1, 1 - main.record["tick"] / TAG_TICKS, 0), 1)


def _paint_table(painter: Painter, size: tuple[float, float], view: View) -> None:
    painter.set_camera(*painter.rect.center, view.scale)
    reach = max(size)
    painter.fill(TABLE)
    painter.disc(-0.1 * reach, 0.1 * reach, 0.72 * reach, LAMPLIGHT, blur=1.3 * reach)
    paint_grain(painter, 0.16)
    shadow = Rect.around(10, -22, size[0] + 2 * CASE_MARGIN, size[1] + CASE_MARGIN)
    painter.box(shadow, (2, 3, 10, 170), radius=30, blur=50)
    painter.reset_camera()
    paint_case(painter, size, view)


def _paint_knobs(painter: Painter, size: tuple[float, float], view: View, tilt: Array) -> None:
    """One on each side of the case, whose ridges roll past as the board tilts."""
    for side, turned in zip((-1, 1), tilt, strict=True):
        place = np.array([size[0] / 2 + side * (size[0] / 2 + CASE_MARGIN), size[1] / 2])
        painter.set_camera(*view.point(place, CASE_TOP - 4), view.scale_at(place, CASE_TOP))
        painter.box(Rect.around(3 * side, 0, 6, 7), BRASS, fade_to=INK)
        painter.box(Rect.around(11 * side, 0, 12, 36), BRASS, radius=3, fade_to=mixed(BRASS, INK, 0.8))
        angles = ((np.arange(9) + KNOB_TURN * turned) % 9 / 9 - 0.5) * math.pi
        ridges = np.stack([np.full(9, 11 * side), 17 * np.sin(angles)], 1)
        painter.boxes(ridges, 10, 1.4 * np.cos(angles), faded(INK, 0.6), radius=1)
    painter.reset_camera()


def _paint_tilt_gauge(painter: Painter, size: tuple[float, float], view: View, tilt: Array) -> None:
    """Stands in for the tilting of the board, where that is not shown."""
    place = np.array([size[0] + CASE_MARGIN - 4, size[1] / 2 - 45])
    painter.set_camera(*view.point(place, CASE_TOP), view.scale)
    painter.disc(0, 0, 16, BRASS)
    painter.disc(0, 0, 14.5, theme.INK)
    painter.boxes([(0, 0), (0, 0)], [27, 0.5], [0.5, 27], theme.LINE)
    painter.disc(9 * tilt[0], 9 * tilt[1], 3.2, theme.YOU)
    painter.reset_camera()


def _paint_steel(painter: Painter, x: float, y: float, radius: float, color: Color) -> None:
    """Polished steel mirrors a dark room above its horizon and the bright board below."""
    painter.disc(x, y, 1.22 * radius, faded(color, 0.9), outline=0.3 * radius, blur=0.15 * radius)
    painter.set_camera(x, y, radius)
    painter.disc(0, 0, 1, (34, 38, 52))
    painter.disc(0, -0.05, 0.88, (70, 80, 102), fade_to=mixed(MAPLE, CHALK, 0.3), blur=0.15)
    painter.disc(0, 0.08, 0.72, (44, 52, 72), blur=0.3, squash=0.85)
    painter.disc(-0.08, 0.28, 0.6, (236, 242, 252), fade_to=(120, 134, 160), blur=0.35, squash=0.85)
    painter.disc(-0.3, 0.42, 0.2, theme.WHITE, blur=0.15)
    painter.reset_camera()
