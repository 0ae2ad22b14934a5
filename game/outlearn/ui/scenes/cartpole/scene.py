"""Frames any of the six stages, and shows their wind, flags and limits."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, cast

import numpy as np

from outlearn.levels import Stage
from outlearn.levels.cartpole import outdoors
from outlearn.levels.cartpole.rig import CartPole
from outlearn.sim import TICK_SECONDS
from outlearn.ui import theme
from outlearn.ui.audio import sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.baking import paint_backdrop
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.base import GHOST_OPACITY, Scene, SceneOptions, Senses, color_of, thinned
from outlearn.ui.scenes.cartpole import landscape
from outlearn.ui.scenes.cartpole.cart import DARK, WHITE, Pose, paint_cart, paint_ghost
from outlearn.ui.scenes.cartpole.landscape import RAIL, RAIL_HEIGHT, WEATHER
from outlearn.ui.scenes.cartpole.policy_map import paint_policy_map
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.theme import faded, mixed
from outlearn.ui.widgets import LineChart, Series

VIEW_WIDTH, VIEW_HEIGHT, VIEW_MIDDLE = 22.4, 12.0, 1.7
HEADROOM, LEGROOM = 7.5, 2.4  # how far a pole may reach above and below the rail before the view widens
ZOOM_STEP = 1.2
TOPPLE_RATE = 4.0  # rad/s², after a crash
TOPPLED_ANGLE = 1.75  # rad
GUST_RUN_UP = 7.0  # how far from the pole a gust appears
FULL_GUST = 1.5  # m/s that is drawn and heard at full strength

FLAG_GREEN, DANGER = (96, 224, 150), (255, 96, 88)
LEAVES = ((150, 206, 96), (240, 190, 80), (226, 120, 64))
_STREAKS = ((0.0, 0.0, 2.6), (0.45, -0.7, 1.8), (-0.45, -0.4, 2.1), (-0.9, -1.3, 1.4), (0.85, -1.5, 1.2))


class CartPoleScene(Scene):
    def __init__(self, stage: Stage, options: SceneOptions) -> None:
        super().__init__(stage, options)
        self._rig = cast(CartPole, stage.world(1)).rig
        self._units = RAIL / self._rig.rail  # per metre, so that every stage's rail fills the view
        self._fields = set(stage.spec.state_dtype.names or ())
        self._weather = WEATHER.get(stage.name, WEATHER["balance"])
        self._swings = math.isinf(self._rig.fall_angle)

    def paint(self, painter: Painter, main: Figure, ghosts: Sequence[Figure]) -> None:
        pose, weather = self._pose(main), self._weather
        scale = painter.fit(VIEW_WIDTH, VIEW_HEIGHT, y=VIEW_MIDDLE)
        reach = (pose.length + RAIL_HEIGHT) / LEGROOM if self._swings else 0
        excess = max((pose.length - RAIL_HEIGHT) / HEADROOM, reach, 1)
        zoom = ZOOM_STEP ** -math.ceil(math.log(excess, ZOOM_STEP))

        x, y = painter.place(0, RAIL_HEIGHT * (1 - zoom))

        def scenery(baker: Painter) -> None:
            landscape.paint_land(baker, weather)
            baker.set_camera(x, y, scale * zoom)
            landscape.paint_bridge(baker, weather)

        paint_backdrop(painter, (self.stage.id, zoom), scenery)
        warning, gust = self._gust(main)
        raining = weather.rain and not self.options.reduced_motion
        rain = min(0.4 + main.record["tick"] * TICK_SECONDS / 60, 1) if raining else 0
        half_width, wind = painter.rect.width / scale / 2, warning * np.sign(gust)
        landscape.paint_sky(painter, weather, self.sway, half_width, rain, wind)

        painter.set_camera(x, y, scale * zoom)
        if "targets" in self._fields:
            self._paint_flags(painter, main)
        for ghost in ghosts:
            ghost_pose = self._pose(ghost)
            paint_ghost(painter, ghost_pose, color_of(ghost), GHOST_OPACITY / (2 if ghost.ended else 1))
            self._tag(painter, ghost_pose, ghost)
        if not main.ended:
            self._paint_limits(painter, pose, main)
            self._paint_gust(painter, pose, warning, gust)
        paint_cart(painter, pose, color_of(main), self.sway)
        self._tag(painter, pose, main)
        self.particles.draw(painter)

    def _tag(self, painter: Painter, pose: Pose, figure: Figure) -> None:
        self.tag(painter, pose.tip[0], max(pose.tip[1], 0) + 0.4, figure)

    def _pose(self, figure: Figure) -> Pose:
        record, angle = figure.record, float(figure.blend_angle("angle"))
        fate: Literal["playing", "won", "lost"] = "playing"
        if figure.ended:
            fate = "won" if record["success"] else "lost"
        if not self._swings and figure.ended and record["tick"] < self.stage.spec.max_ticks:
            crashed = abs(angle) > self._rig.fall_angle or abs(record["x"]) > self._rig.rail
            seconds = self.since_end(figure) if crashed else 0.0
            fallen = abs(angle) + abs(record["spin"]) * seconds + TOPPLE_RATE * seconds**2 / 2
            angle = math.copysign(min(fallen, TOPPLED_ANGLE), angle)
        lean = abs(record["spin"]) / 8 if self._swings else 1.5 * abs(angle) / self._rig.fall_angle
        worry = min(max(lean, 4 * abs(record["x"]) / self._rig.rail - 3), 1)
        x, length = figure.blend("x") * self._units, float(record["pole_length"]) * self._units
        return Pose(x, angle, length, 0 if figure.ended else int(record["push"]), worry, fate)

    def _gust(self, figure: Figure) -> tuple[float, float]:
        """How near the next gust is, from 0 to 1, and its speed."""
        if "gust_tick" not in self._fields or figure.ended or not figure.record["gust_speed"]:
            return 0.0, 0.0
        return float(outdoors.gust_warning(figure.past[-1:])[0]), float(figure.record["gust_speed"])

    def _paint_gust(self, painter: Painter, pose: Pose, warning: float, gust: float) -> None:
        """A gust is seen coming: it reaches the pole as it strikes, with more arrowheads the harder it is."""
        if not warning:
            return
        way, strength = math.copysign(1, gust), min(abs(gust) / FULL_GUST, 1)
        x, y = pose.along_pole(0.72 * pose.length)
        front = x - way * (0.5 + GUST_RUN_UP * (1 - warning))
        color = faded(WHITE, 5 * warning)
        for height, lag, length in _STREAKS:
            middle = front + way * (lag - 1.2 - length / 2)
            streak = Rect.around(middle, y + height, 0.07, length)
            painter.box(streak, faded(color, 0.8), 0.1, angle=-way * math.pi / 2, fade_to=faded(WHITE, 0))
        size = 0.32 + 0.25 * strength
        for index in range(1 + round(2.4 * strength)):
            tip = front - way * 0.45 * index
            chevron = [(tip - way * size, y + size), (tip, y), (tip - way * size, y - size)]
            painter.path(chevron, faded(DARK, 1.5 * warning), 0.2)
            painter.path(chevron, color, 0.13)

    def _paint_limits(self, painter: Painter, pose: Pose, main: Figure) -> None:
        """Dots along the lean that ends the round, or along the one that counts as upright."""
        limit = outdoors.SWINGUP_LEAN if self._swings else self._rig.fall_angle
        distances = np.linspace(0.55, 1, 6)[:, None] * pose.length
        for side in (-1, 1):
            nearness = 0.7 if self._swings else min(max(side * pose.angle / limit, 0), 1)
            color = mixed(WHITE, FLAG_GREEN if self._swings else DANGER, min(2 * nearness, 1))
            dots = distances * (side * math.sin(limit), math.cos(limit)) + (pose.x, 0)
            painter.discs(dots, 0.04 + 0.04 * nearness, color, opacity=0.3 + 0.7 * nearness)
        if self._swings and main.record["held"]:
            _paint_countdown(painter, *pose.tip, main.record["held"] / outdoors.SWINGUP_HOLD_TICKS)

    def _paint_flags(self, painter: Painter, main: Figure) -> None:
        reached, targets = int(main.record["reached"]), main.record["targets"] * self._units
        for index in reversed(range(reached, min(reached + 2, len(targets)))):
            x, top, opacity = float(targets[index]), 1.9, 1.0 if index == reached else 0.35
            color = faded(FLAG_GREEN if index == reached else WHITE, opacity)
            if index == reached:
                width = 2 * outdoors.TARGET_RADIUS * self._units
                glow = Rect.around(x, RAIL_HEIGHT + 1.3, width, 2.6)
                painter.box(glow, faded(color, 0), fade_to=faded(color, 0.55))
                painter.box(Rect.around(x, RAIL_HEIGHT - 0.08, width, 0.18), color, radius=0.1)
                if main.record["held"]:
                    _paint_countdown(painter, x, top + 0.75, main.record["held"] / outdoors.TARGET_HOLD_TICKS)
            painter.line(x, RAIL_HEIGHT, x, top, faded(WHITE, opacity), 0.07)
            flutter = 0.06 * math.sin(5 * self.sway + index)
            painter.box(Rect.around(x + 0.72, top - 0.5, 1.4, 0.95), color, taper=1, angle=flutter)
            painter.label(x + 0.36, top - 0.5, str(index + 1), 0.55, faded(DARK, opacity))
            painter.disc(x, top, 0.1, faded(WHITE, opacity))

    def react(self, events: Mapping[str, float], record: np.void) -> None:
        x, length = record["x"] * self._units, record["pole_length"] * self._units
        speed = min(abs(record["velocity"]) * self._units / 8, 1)
        self.hum(sounds.ROLLING, 0.5 * speed, 0.7 + 0.8 * speed)
        if record["push"] and record["tick"] % 4 == 0:
            heading = math.pi / 2 + 1.2 * record["push"]
            wheel = x - 0.8 * record["push"], RAIL_HEIGHT
            self.burst(wheel, [WHITE], count=1, speed=2.5, size=0.2, heading=heading, spread=0.6)
        has_gusts = "gust_tick" in self._fields
        if has_gusts and record["gust_tick"] - record["tick"] == outdoors.GUST_WARNING_TICKS:
            self.play(sounds.WHOOSH, min(abs(record["gust_speed"]) / FULL_GUST, 1) ** 0.5)
        tip = np.array([x + length * math.sin(record["angle"]), length * math.cos(record["angle"])])
        if "gust" in events:
            self.play(sounds.KNOCK, 0.3, 1.4)
            struck = 0.72 * tip + (0.28 * x, 0)
            self.burst(struck, LEAVES, count=10, speed=5, size=0.24, life=1.2, gravity=3, spin=9)
        if "target" in events or "weathered" in events:
            self.play(sounds.note(3 + 2 * int(record["reached"]) if "target" in events else 10))
            self.burst((x, 1.5), [FLAG_GREEN, WHITE], count=36, speed=9, size=0.22, life=0.9, gravity=5)
        if "fell" in events or "hit_wall" in events:
            self.play(sounds.THUD)
            where = (x + math.copysign(1, x), -0.6) if "hit_wall" in events else (x, 0)
            self.burst(where, [WHITE, DANGER, theme.YOU], count=28, speed=9, size=0.2, life=0.8, gravity=9)

    def paint_senses(self, painter: Painter, main: Figure, senses: Senses) -> None:
        if senses.probe:
            paint_policy_map(painter, main, senses.probe, self._rig)

    def paint_trace(self, painter: Painter, figures: Sequence[Figure]) -> None:
        runs = [(thinned(figure.past), color_of(figure)) for figure in reversed(figures)]
        leans, positions = [], []
        for states, color in runs:
            seconds, lean = states["tick"] * TICK_SECONDS, np.degrees(states["angle"])
            # A swinging pole reads best as its distance from upright, which never wraps round.
            leans.append(Series("", seconds, np.abs(lean) if self._swings else lean, color, width=2))
            positions.append(Series("", seconds, states["x"], color, width=2))
        lanes = ("Lean, in degrees", leans, 2.0), ("Position, in metres", positions, 1.0)
        for place, (title, series, least) in zip(painter.rect.rows(2, 0), lanes, strict=True):
            most = max(least, *(np.abs(each.y).max() for each in series))
            low = 0 if self._swings and series is leans else -most
            chart = LineChart(place, title, series, y_range=(low, most), color=None)
            chart.describe_x = "{:g} s".format
            chart.paint(painter)


def _paint_countdown(painter: Painter, x: float, y: float, share: float) -> None:
    """A ring of dots that light up clockwise."""
    turns = np.arange(16) / 16
    dots = 0.55 * np.stack([np.sin(math.tau * turns), np.cos(math.tau * turns)], 1) + (x, y)
    painter.discs(dots, 0.085, FLAG_GREEN, opacity=np.where(turns < share, 1, 0.2))
