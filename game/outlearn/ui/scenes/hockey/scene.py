"""Air hockey from above. The main figure defends the goal on the left."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from outlearn.levels.hockey.rules import HOLD_SECONDS, PAUSE_TICKS, PUCK, PUCK_SPEED, SCORE
from outlearn.levels.hockey.table import (
    BUMPER_RADIUS,
    HALF_LENGTH,
    HALF_WIDTH,
    MALLET_RADIUS,
    PUCK_LIMIT,
    PUCK_RADIUS,
    goal_half_width,
    overtime,
)
from outlearn.levels.hockey.world import puck_after
from outlearn.sim import TICK_SECONDS, Array
from outlearn.sim.duel import OTHER, OWN, PLACE, REACTION_SECONDS, sensed_late
from outlearn.ui import theme
from outlearn.ui.audio import Sound, sounds
from outlearn.ui.audio.synthesis import fade, noise, together, tone, tune
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.baking import paint_backdrop
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.base import CONFETTI, GHOST_OPACITY, Scene, Senses, color_of, thinned
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.scenes.hockey import table
from outlearn.ui.scenes.hockey.table import FELT, MARKING, RAIL, SLOT
from outlearn.ui.theme import Color, faded, mixed
from outlearn.ui.widgets.hud import playfield

VIEW = 2 * (HALF_LENGTH + RAIL) + 0.06, 2 * (HALF_WIDTH + RAIL) + 0.02
TRAIL_TICKS = 9
SINKING_TICKS = 6  # in which a puck slides into its goal
REPLAY_AFTER_TICKS, REPLAY_TICKS = 14, 60
WARNING_SECONDS = 3  # before the puck has been held for too long
POINTER_REACH = 0.16  # m from the mallet, for full input
LABEL_TICKS = 75  # of each point, after which a label would hide the puck
SHOT_TICKS = 30  # of a goal, in a trace
PUCK_COLOR, HOT, BUMPER = (250, 250, 255), (255, 96, 56), theme.GOOD

CLACK = Sound(lambda: together((0, tone(1150, 0.05, (0.5, 0.3), 0.85)), (0, fade(noise(0.02, 3800)))))
GOAL_DROP = Sound(
    lambda: together((0, sounds.THUD.make()), *((0.06 * n, CLACK.make() / (n + 2)) for n in range(3)))
)
GOAL_HORN = Sound(lambda: tune(12, 16, 19, 24, gap=0.07, ring=0.5))
ALARM = Sound(lambda: tune(19, 13, 19, 13, gap=0.12, ring=0.2, peak=0.45))


def _framing(rect: Rect) -> tuple[float, float, float]:
    field = playfield(rect)
    return *field.center, field.fitting_scale(*VIEW)


class HockeyScene(Scene):
    def paint(self, painter: Painter, main: Figure, ghosts: Sequence[Figure]) -> None:
        painter.set_camera(*_framing(painter.rect))
        paint_backdrop(painter, ("hockey", round(painter.camera.scale, 2)), table.paint_hall)
        self._paint_ends(painter, main)
        _paint_notice(painter, main)
        _paint_bumpers(painter, main.record)
        self._paint_puck(painter, main)
        for ghost in ghosts:
            self._paint_mallet(painter, ghost, OWN, GHOST_OPACITY)
        self._paint_mallet(painter, main.other, OTHER)
        self._paint_mallet(painter, main, OWN)
        self.particles.draw(painter)

    def _paint_ends(self, painter: Painter, main: Figure) -> None:
        """Each seat's goal, and its points along the rail."""
        record = main.record
        mouth = float(goal_half_width(_clock_of_point(main)))
        for figure, points, side in ((main, record["points"], -1), (main.other, record["other_points"], 1)):
            color, x = color_of(figure), side * HALF_LENGTH
            painter.box(Rect.around(x + side * 0.4 * RAIL, 0, 0.9 * RAIL, 2 * mouth), SLOT, 0.008)
            painter.box(Rect.around(x, 0, 0.02, 2 * mouth), faded(color, 0.55), blur=0.05)
            painter.line(x, -mouth, x, mouth, color, 0.008)
            painter.discs([(x, -mouth), (x, mouth)], 0.016, mixed(color, theme.WHITE, 0.4))
            painter.label(side * 0.13, 0.47, str(points), 0.2, faded(color, 0.6))
            lamps = [(side * (0.12 + 0.07 * n), HALF_WIDTH + 0.55 * RAIL) for n in range(SCORE.to_win)]
            painter.discs(lamps, 0.018, [color if n < points else SLOT for n in range(SCORE.to_win)])

    def _paint_puck(self, painter: Painter, main: Figure) -> None:
        clock, heat = int(main.record["clock"]), float(overtime(_clock_of_point(main)))
        color = mixed(PUCK_COLOR, HOT, heat)
        # A serve is a jump, so nothing is blended across it.
        x, y = _puck_place(main.blend("bodies") if clock else main.record["bodies"])
        opacity = 1.0
        if clock < 0:
            sunk = min((PAUSE_TICKS + clock + self.since_end(main) / TICK_SECONDS) / SINKING_TICKS, 1)
            opacity = 1 - sunk
            if abs(main.record["last_point"]) == 1:
                x = math.copysign(PUCK_LIMIT[0] + sunk * RAIL, main.record["last_point"])
        else:
            past = _puck_place(main.past["bodies"][-min(TRAIL_TICKS, clock) - 1 : -1])
            strength = np.linspace(0, 1, TRAIL_TICKS + 1)[TRAIL_TICKS + 1 - len(past) :]
            painter.path(np.concatenate((past, [(x, y)])), color, 0.06 * strength, opacity=0.25 * strength)
        painter.disc(x, y, PUCK_RADIUS * (1.1 + heat), faded(color, 0.4 * opacity), blur=0.07)
        painter.disc(
            x, y, PUCK_RADIUS, faded(color, opacity), fade_to=faded(mixed(color, FELT, 0.25), opacity)
        )
        painter.disc(x, y, 0.62 * PUCK_RADIUS, faded(mixed(color, FELT, 0.35), opacity), outline=0.005)
        left = _hold_seconds_left(main.record)
        if left < WARNING_SECONDS:
            painter.disc(x, y, PUCK_RADIUS * (1.3 + left % 1), theme.BAD, outline=0.007)

    def _paint_mallet(self, painter: Painter, figure: Figure, body: int, opacity: float = 1.0) -> None:
        (x, y), color, radius = figure.blend("bodies")[body, PLACE], color_of(figure), MALLET_RADIUS
        lit, shade = (faded(mixed(color, tint, 0.4), opacity) for tint in (theme.WHITE, theme.INK))
        painter.disc(x + 0.008, y - 0.014, radius, faded(SLOT, 0.55 * opacity), blur=0.025)
        painter.disc(x, y, radius, faded(color, opacity))
        painter.disc(x, y, 0.8 * radius, shade, fade_to=faded(color, opacity))
        painter.disc(x, y, 0.48 * radius, lit, fade_to=shade)
        painter.disc(x - 0.01, y + 0.013, 0.008, faded(theme.WHITE, 0.7 * opacity), blur=0.008)
        self.wear_face(*painter.place(x, y), 0.72 * radius * painter.camera.scale / painter.scale, figure)
        if figure.record["clock"] < LABEL_TICKS or figure.ended:
            self.tag(painter, x, y + 1.3 * radius, figure)

    def react(self, events: Mapping[str, float], record: np.void) -> None:
        puck = _puck_place(record["bodies"])
        if "scored" in events or "conceded" in events:
            is_goal, heading = abs(record["last_point"]) == 1, math.pi * ("scored" in events)
            self.play(GOAL_DROP if is_goal else sounds.BUZZ)
            if "scored" in events:
                self.play(GOAL_HORN)
            if is_goal:
                self.burst(
                    puck, CONFETTI, count=60, speed=2.6, size=0.022, life=0.8, heading=heading, spread=2.6
                )
        elif change := events.get("touch") or events.get("knock"):
            force = min(change / (1.5 * PUCK_SPEED), 1)
            is_hit = np.hypot(*(record["bodies"][:PUCK, PLACE] - puck).T).min() < 2.4 * MALLET_RADIUS
            self.play(CLACK if is_hit else sounds.KNOCK, 0.2 + 0.8 * force, 0.85 + 0.3 * force)
            self.burst(puck, [PUCK_COLOR, MARKING], count=12 * force, speed=1.1, size=0.012, life=0.3)
        if overtime(record["clock"]) > 0 and overtime(record["clock"] - 1) == 0:
            self.play(ALARM)

    def replay_ticks(self, record: np.void) -> int:
        is_after_goal = abs(record["last_point"]) == 1 and record["clock"] == REPLAY_AFTER_TICKS - PAUSE_TICKS
        return REPLAY_TICKS if is_after_goal else 0

    def pointer_direction(self, rect: Rect, x: float, y: float, record: np.void) -> Array:
        middle_x, middle_y, scale = _framing(rect)
        offset = np.array([x - middle_x, middle_y - y]) / scale - record["bodies"][OWN, PLACE]
        return np.asarray(offset / max(math.hypot(*offset), POINTER_REACH))

    def paint_senses(self, painter: Painter, main: Figure, senses: Senses) -> None:
        """Where it last saw the puck and its opponent, and the puck's way on from there."""
        late, color = sensed_late(main.past[-1:]), theme.PINK
        seen = np.repeat(late[:, 4:8], 9, axis=0)
        path = puck_after(seen, np.linspace(0, REACTION_SECONDS, len(seen)))[:, PLACE]
        painter.discs(path, 0.005, color)
        rings = (path[0], PUCK_RADIUS, 0.55), (path[-1], 1.3 * PUCK_RADIUS, 1), (late[0], MALLET_RADIUS, 0.7)
        for place, radius, opacity in rings:
            painter.disc(place[0], place[1], radius, faded(color, opacity), outline=0.006)
        words = f"It sees {1000 * REACTION_SECONDS:.0f} ms late, and reckons the rest"
        painter.label(0, -HALF_WIDTH - 0.5 * RAIL, words, 0.045, color)

    def paint_trace(self, painter: Painter, figures: Sequence[Figure]) -> None:
        """Where each mallet went, and the shot behind each goal in its scorer's colour."""
        main = figures[0]
        painter.fit(*VIEW)
        painter.box(table.SURFACE, FELT, 0.08)
        table.paint_markings(painter)
        _paint_bumpers(painter, main.record)
        for figure, body in ((main.other, OTHER), *((each, OWN) for each in reversed(figures))):
            places = thinned(figure.past)["bodies"][:, body, PLACE]
            painter.discs(places, 0.012, color_of(figure), opacity=0.3)
            painter.discs(places[-1], 0.03, color_of(figure))
        past = main.past
        for tick in np.flatnonzero((past["clock"] == -PAUSE_TICKS) & (np.abs(past["last_point"]) == 1)):
            shot = _puck_place(past["bodies"][max(tick - SHOT_TICKS, 0) : tick + 1])
            color = color_of(main if past["last_point"][tick] > 0 else main.other)
            painter.path(shot, color, 2.5 * painter.hairline, opacity=np.linspace(0.2, 1, len(shot) - 1))
            painter.discs(shot[-1], 0.025, color)


def _puck_place(bodies: Array) -> Array:
    """Kept on the table. `bodies` is of one tick, or of several."""
    return bodies[..., PUCK, PLACE].clip(-PUCK_LIMIT, PUCK_LIMIT)


def _hold_seconds_left(record: np.void) -> float:
    return HOLD_SECONDS - abs(int(record["held"])) * TICK_SECONDS


def _clock_of_point(figure: Figure) -> Array:
    """In the pause after a point, the clock at its end, so that the goal stays as wide as it was."""
    clock = figure.record["clock"]
    return (
        clock if clock >= 0 else figure.states["clock"][max(figure.index - PAUSE_TICKS - int(clock) - 1, 0)]
    )


def _paint_notice(painter: Painter, main: Figure) -> None:
    record, color = main.record, theme.BAD
    left = _hold_seconds_left(record)
    if record["clock"] < 0:
        color = color_of(main if record["last_point"] > 0 else main.other)
        _paint_words(painter, 0, "GOAL!" if abs(record["last_point"]) == 1 else "HELD TOO LONG", "", color)
    elif left < WARNING_SECONDS:
        _paint_words(painter, -0.5 * np.sign(record["held"]), str(math.ceil(left)), "Hit it back!", color)
    elif overtime(record["clock"]) > 0:
        _paint_words(painter, 0, "OVERTIME", "The goals widen, and the puck speeds up", HOT)


def _paint_words(painter: Painter, x: float, heading: str, sentence: str, color: Color) -> None:
    painter.label(x, -0.4, heading, 0.13, faded(color, 0.85))
    painter.label(x, -0.51, sentence, 0.05, faded(color, 0.85))


def _paint_bumpers(painter: Painter, record: np.void) -> None:
    for x, y in (record["bumper"], -record["bumper"]) if record["bumper"].any() else ():
        painter.disc(x, y, BUMPER_RADIUS, faded(BUMPER, 0.4), blur=0.07)
        painter.disc(x, y, BUMPER_RADIUS, mixed(BUMPER, SLOT, 0.75))
        painter.disc(x, y, BUMPER_RADIUS, BUMPER, outline=0.012)
        painter.box(Rect.around(x, y, 0.05, 0.05), mixed(BUMPER, theme.WHITE, 0.4), 0.006, angle=math.pi / 4)
