"""Fetch: a dog in a park, beside a notice board that shows the matrix."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from outlearn.levels.fetch import rules as fetch
from outlearn.levels.fetch.park import (
    DOG_RADIUS,
    HALF_SIZE,
    REACH,
    SITES,
    TREES,
    TRUNK_RADIUS,
    in_the_way,
    length,
)
from outlearn.levels.fetch.rules import FOG, STEADY, to_ticks
from outlearn.sim import TICK_SECONDS, Array
from outlearn.ui.audio import sounds
from outlearn.ui.audio.synthesis import Sound, fade, noise, together, tone
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.baking import paint_backdrop
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.base import GHOST_OPACITY, Scene, Senses, color_of, thinned
from outlearn.ui.scenes.fetch.board import CHALK, paint_board, paint_matrix, paint_meter, paint_status
from outlearn.ui.scenes.fetch.dog import DogPose, paint_dog
from outlearn.ui.scenes.fetch.park import (
    BARK,
    CREAM,
    FUR,
    SAND,
    SEASONS,
    SHADOW,
    SITE_COLORS,
    paint_badge,
    paint_park,
    paint_stick,
    paint_tree,
)
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.theme import INK, WIDTH, faded, mixed
from outlearn.ui.widgets.hud import EDGE, NOTE_WIDTH, playfield

VIEW_SIZE, VIEW_X = (36.0, 19.4), 7.0  # m: the park and the board, and their middle
SMALL_VIEW_SIZE = 23.0, 20.0  # the park alone
ODDS_DROP = 1.65  # m from a site down to its odds
STRIDE_RATE = 17.0  # rad/s
DROP_SECONDS, CARRY_SECONDS = 0.25, 0.6
POINTER_FULL_SPEED = 1.5  # m from the dog

WOOF = Sound(lambda: together((0, tone(420, 0.14, (0.9, 0.7, 0.4), 0.55)), (0, 0.3 * fade(noise(0.1, 900)))))
WHISTLE = Sound(lambda: together((0, tone(1300, 0.09, (), 1.3)), (0.08, tone(1500, 0.16, (), 1.4)), peak=0.4))
POOF = Sound(lambda: 0.5 * fade(noise(0.25, 1400)))


def _framing(rect: Rect) -> tuple[float, float, float]:
    """Where the park's centre is in the layout, and the scale. It keeps clear of the HUD's notes."""
    field = playfield(rect)
    if rect.width >= WIDTH:
        field = field.split_left(EDGE + NOTE_WIDTH - 4, 0)[1]
    scale = field.inset(6, 0).fitting_scale(*VIEW_SIZE)
    return field.center[0] - VIEW_X * scale, field.center[1], scale


class FetchScene(Scene):
    def paint(self, painter: Painter, main: Figure, ghosts: Sequence[Figure]) -> None:
        rules = int(main.record["rules"])
        if self.options.small:
            painter.fit(*SMALL_VIEW_SIZE)
        else:
            painter.set_camera(*_framing(painter.rect))

        def paint_scenery(baker: Painter) -> None:
            paint_park(baker, rules)
            if not self.options.small:
                paint_board(baker, rules)

        paint_backdrop(
            painter, ("fetch", rules, self.options.small, round(painter.camera.scale, 2)), paint_scenery
        )
        if rules == FOG:
            self._paint_wind(painter, main.record["belief"])
        if not (self.options.small or main.ended):
            _paint_odds(painter, main.record)
        self._paint_sticks(painter, main)
        self.particles.draw(painter)
        for figure in (*ghosts, main):
            self._paint_dog(painter, figure, ghost=figure is not main)
        for x, y in TREES[length(TREES + np.array([0, 1.2]) - main.record["position"]) < 2.6]:
            if main.record["position"][1] > y:
                paint_tree(painter, x, y, SEASONS[rules].leaves, opacity=0.3)
        if not self.options.small:
            paint_matrix(painter, main.record)
            paint_status(painter, main)

    def paint_trace(self, painter: Painter, figures: Sequence[Figure]) -> None:
        painter.fit(*(2 * HALF_SIZE + 1))
        painter.box(Rect.around(0, 0, 2 * HALF_SIZE[0], 2 * HALF_SIZE[1]), (36, 66, 54), radius=1.0)
        painter.discs(TREES, TRUNK_RADIUS, (62, 110, 76))
        for figure in reversed(figures):
            painter.path(thinned(figure.states)["position"], color_of(figure), 0.16)
        for site, (x, y) in enumerate(SITES):
            paint_badge(painter, site, x, y, 0.85)

    def paint_senses(self, painter: Painter, main: Figure, senses: Senses) -> None:
        position, record = main.blend("position"), main.record
        dog_x, dog_y = position
        attention = senses.outputs.get("attention", np.zeros(len(SITES)))
        weights = attention.reshape(-1, len(SITES)).mean(axis=0)
        for (x, y), weight in zip(SITES, weights, strict=True):
            painter.line(dog_x, dog_y, x, y, faded(CHALK, 0.3 + 0.6 * weight), 0.05 + 0.25 * weight)
        course = record["velocity"] * fetch.WHISKER_SECONDS
        blocked = in_the_way(position[None], course[None]).any()
        tip_x, tip_y = position + course
        painter.arrow(dog_x, dog_y, tip_x, tip_y, SITE_COLORS[0 if blocked else 4], 0.12)

    def react(self, events: Mapping[str, float], record: np.void) -> None:
        position, site = record["position"], int(record["site"])
        if "thrown" in events:
            self.play(WHISTLE)
            for landing in SITES[record["sticks"]]:
                self.burst(landing, (SAND, CREAM), count=10, speed=5, size=0.3)
        if "fetched" in events:
            self.play(WOOF)
            self.play(sounds.note(int(record["fetched"]) + 4), 0.6)
            self.burst(SITES[site], (SITE_COLORS[site], CREAM), count=22, speed=9, size=0.34, spin=8)
        if "wrong_stick" in events:
            self.play(sounds.BUZZ, 0.6)
            self.burst(position, (BARK, SAND), count=18, speed=6, size=0.3, spin=8)
        if "vanished" in events:
            self.play(POOF)
        if "bump" in events:
            self.play(sounds.THUD, min(events["bump"] / fetch.TOP_SPEED, 1.0))
            self.burst(position, (SEASONS[record["rules"]].leaves,), count=8, speed=5, size=0.35, spin=6)
        if record["tick"] % 6 == 0 and length(record["velocity"]) > fetch.TOP_SPEED / 2:
            self.play(sounds.KNOCK, 0.07, 0.55)
            dust = mixed(SEASONS[record["rules"]].lawn, CREAM, 0.5)
            self.burst(position, (dust,), count=2, speed=1, size=0.4)

    def pointer_direction(self, rect: Rect, x: float, y: float, record: np.void) -> Array:
        middle_x, middle_y, scale = _framing(rect)
        offset = np.array([x - middle_x, middle_y - y]) / scale - record["position"]
        distance = float(length(offset))
        if distance <= DOG_RADIUS:  # a pointer on the dog lets it sit
            return np.zeros(2)
        return offset / max(distance, POINTER_FULL_SPEED)

    def _paint_wind(self, painter: Painter, belief: Array) -> None:
        for site in np.flatnonzero(belief > 0.03):
            tip = SITES[site] / length(SITES[site]) * (0.7 + 1.9 * belief[site])
            painter.arrow(0, 0, tip[0], tip[1], SITE_COLORS[site], 0.1 + 0.16 * belief[site])
        for bank, y in enumerate((-6.5, -2.5, 2.0, 6.0)):
            x = 6.5 * math.sin(0.11 * self.sway + 2.1 * bank)
            painter.box(Rect.around(x, y, 7.0, 1.1), (226, 236, 242, 70), radius=1.0, blur=1.6)

    def _paint_sticks(self, painter: Painter, main: Figure) -> None:
        record = main.record
        seconds = record["timer"] * TICK_SECONDS
        height = 0.0 if self.options.reduced_motion else max(1 - seconds / DROP_SECONDS, 0.0) ** 2
        for x, y in SITES[record["sticks"]]:
            pulse = (1.6 * self.sway) % 1
            painter.disc(x, y, REACH + 0.1, faded(CREAM, 0.85), blur=0.5)
            painter.disc(x, y, REACH + 0.2 + 0.7 * pulse, faded(CREAM, 1 - pulse), outline=0.14)
            paint_stick(painter, x, y + 2.5 * height, 0.5 + 5 * height, 1.0)

    def _paint_dog(self, painter: Painter, figure: Figure, *, ghost: bool) -> None:
        record, past = figure.record, figure.past
        x, y = figure.blend("position")
        across = past["velocity"][-400:, 0]
        facing = float(np.sign(np.append(1, across[np.abs(across) > 0.3])[-1]))
        pace = 0.0 if figure.ended else min(float(length(record["velocity"])) / 4, 1.0)
        stride = STRIDE_RATE * TICK_SECONDS * figure.blend("tick")
        hop = 0.14 * pace * abs(math.sin(stride / 2))
        if record["success"]:
            hop += 0.5 * abs(math.sin(6 * self.sway))
        painter.disc(x, y - 0.3, 0.85, faded(SHADOW, 0.5 if ghost else 1.0), squash=0.35, blur=0.15)
        carrying = past["fetched"][-to_ticks(CARRY_SECONDS) :][0] < record["fetched"] or record["chewing"] > 0
        pose = DogPose(facing, pace, stride, math.sin(16 * self.sway), bool(carrying))
        coat = mixed(FUR, color_of(figure), 0.85 if ghost else 0.0)
        paint_dog(painter, x, y - 0.3 + hop, pose, coat, color_of(figure), GHOST_OPACITY if ghost else 1.0)
        if record["chewing"] and not ghost:
            left_to_chew = record["chewing"] / to_ticks(fetch.CHEW_SECONDS)
            paint_meter(painter, x, y - 0.9, 1.8, left_to_chew, SITE_COLORS[0])
        if record["sitting"] > 1 and not ghost:
            paint_meter(painter, x, y - 0.9, 1.8, record["sitting"] / to_ticks(fetch.SIT_SECONDS), CREAM)
        self.tag(painter, x, y + 1.7, figure)


def shown_odds(record: np.void) -> Array:
    """Each site's chance of the next stick or, where sticks vanish, its steadiness. 0 where none is shown."""
    if record["timer"] < 0:
        return np.asarray(record["chances"])
    # Once it has been thrown, a lone stick is certain.
    return np.asarray(record["chances"] * (record["sticks"] & (record["rules"] == STEADY)))


def _paint_odds(painter: Painter, record: np.void) -> None:
    """Beneath each site. The best stands out, in the site's colour."""
    odds = shown_odds(record)
    for site in np.flatnonzero(odds >= 0.005).tolist():
        (x, y), is_best = SITES[site], odds[site] == odds.max()
        size = 0.95 if is_best else 0.7
        pill = Rect.around(x, y - ODDS_DROP, 2.9 * size, 1.3 * size)
        painter.box(pill, INK if is_best else faded(INK, 0.75), radius=size)
        if is_best:
            painter.box(pill.inset(0.08), SITE_COLORS[site], radius=size)
        painter.label(x, y - ODDS_DROP, f"{odds[site]:.0%}", size, INK if is_best else CHALK)
