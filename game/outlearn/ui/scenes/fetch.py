"""Fetch: a dog in a park, beside a notice board that shows the matrix."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from arcade.types import Rect

from outlearn.levels import fetch
from outlearn.levels.fetch import FOG, HALF_SIZE, REACH, SITE_NAMES, SITES, STEADY, TREES, length, to_ticks
from outlearn.sim import TICK_SECONDS, Array
from outlearn.ui.audio import sounds
from outlearn.ui.audio.synthesis import Sound, fade, noise, together, tone
from outlearn.ui.scenes.base import GHOST_OPACITY, INK, YOU, Scene, Senses, colour_of, fit, thinned
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.scenes.painter import Colour, Painter, faded, mixed


class Season(NamedTuple):
    lawn: Colour
    hedge: Colour
    leaves: Colour
    specks: tuple[Colour, ...]


SEASONS = (
    Season((112, 180, 92), (38, 88, 62), (52, 136, 78), ((255, 250, 235), (255, 220, 90), (250, 170, 200))),
    Season((150, 166, 82), (78, 70, 48), (218, 120, 48), ((226, 116, 48), (240, 186, 70), (176, 72, 46))),
    Season((104, 148, 134), (44, 66, 80), (66, 112, 112), ((214, 228, 232), (176, 196, 226))),
)
SITE_COLOURS = (
    (255, 122, 122),
    (255, 184, 77),
    (244, 232, 104),
    (94, 222, 190),
    (112, 184, 255),
    (208, 156, 255),
)
SAND, BARK, CREAM, FUR = (226, 204, 152), (112, 72, 44), (255, 246, 228), (226, 148, 66)
BOARD, CELL, CHALK, FAINT = (24, 32, 44), (38, 49, 66), (240, 244, 248), (150, 164, 184)
SHADOW = (12, 36, 28, 70)

VIEW_SIZE, VIEW_X = (37.4, 22.6), 6.7  # m: the park and the board, and their middle
BOARD_X, BOARD_WIDTH, CELL_SIZE = 18.3, 12.6, 1.5  # m
DOG_SCALE = 1.3
STRIDE_RATE = 17.0  # rad/s
DROP_SECONDS, CARRY_SECONDS = 0.25, 0.6
POINTER_FULL_SPEED = 1.5  # m from the dog

WOOF = Sound(lambda: together((0, tone(420, 0.14, (0.9, 0.7, 0.4), 0.55)), (0, 0.3 * fade(noise(0.1, 900)))))
WHISTLE = Sound(lambda: together((0, tone(1300, 0.09, (), 1.3)), (0.08, tone(1500, 0.16, (), 1.4)), peak=0.4))
POOF = Sound(lambda: 0.5 * fade(noise(0.25, 1400)))


class FetchScene(Scene):
    def paint(self, painter: Painter, main: Figure, ghosts: Sequence[Figure]) -> None:
        rules = int(main.record["rules"])
        fit(painter, *VIEW_SIZE, VIEW_X)
        painter.backdrop(("fetch", rules), lambda: paint_park(painter, rules))
        if rules == FOG:
            self._paint_wind(painter, main.record["belief"])
        self._paint_sticks(painter, main)
        self.particles.draw(painter)
        for figure in (*ghosts, main):
            self._paint_dog(painter, figure, ghost=figure is not main)
        for x, y in TREES[length(TREES + np.array([0, 1.2]) - main.record["position"]) < 2.6]:
            if main.record["position"][1] > y:
                paint_tree(painter, x, y, SEASONS[rules].leaves, opacity=0.3)
        paint_matrix(painter, main.record)
        paint_status(painter, main, ghosts)

    def paint_trace(self, painter: Painter, figures: Sequence[Figure]) -> None:
        fit(painter, *(2 * HALF_SIZE + 1))
        painter.box(0, 0, *(2 * HALF_SIZE), (36, 66, 54), radius=1.0)
        painter.discs(TREES, fetch.TRUNK_RADIUS, (62, 110, 76))
        for figure in reversed(figures):
            painter.path(thinned(figure.states)["position"], 0.16, colour_of(figure))
        for site, (x, y) in enumerate(SITES):
            paint_badge(painter, site, x, y, 0.85)

    def paint_senses(self, painter: Painter, main: Figure, senses: Senses) -> None:
        position, record = main.blend("position"), main.record
        attention = senses.outputs.get("attention")
        weights = (
            np.zeros(len(SITES)) if attention is None else attention.reshape(-1, len(SITES)).mean(axis=0)
        )
        for (x, y), chance, weight in zip(SITES, record["chances"], weights, strict=True):
            painter.line(*position, x, y, 0.05 + 0.25 * weight, faded(CHALK, 0.3 + 0.6 * weight))
            painter.box(x, y - 1.55, 1.9, 0.85, faded(INK, 0.85), radius=0.4)
            painter.text(f"{chance:.0%}", x, y - 1.55, 0.58, CHALK)
        painter.disc(*(position + fetch.nearest((TREES - position)[None])[0]), 0.9, CHALK, stroke=0.08)
        painter.arrow(*position, *(position + 0.4 * record["velocity"]), 0.14, SITE_COLOURS[4])

    def react(self, events: Mapping[str, float], record: np.void) -> None:
        position, site = record["position"], int(record["site"])
        if "thrown" in events:
            self.play(WHISTLE)
            for landing in SITES[record["sticks"]]:
                self.burst(landing, (SAND, CREAM), count=10, speed=5, size=0.3)
        if "fetched" in events:
            self.play(WOOF)
            self.play(sounds.note(int(record["fetched"]) + 4), 0.6)
            self.burst(SITES[site], (SITE_COLOURS[site], CREAM), count=22, speed=9, size=0.34, spin=8)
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
            self.burst(
                position, (mixed(SEASONS[record["rules"]].lawn, CREAM, 0.5),), count=2, speed=1, size=0.4
            )

    def pointer_direction(self, rect: Rect, x: float, y: float, record: np.void) -> Array:
        scale = min(rect.width / VIEW_SIZE[0], rect.height / VIEW_SIZE[1])
        offset = np.array([x - rect.x, y - rect.y]) / scale + (VIEW_X, 0) - record["position"]
        distance = float(length(offset))
        # A pointer on the dog lets it sit.
        return offset / max(distance, POINTER_FULL_SPEED) * (distance > fetch.DOG_RADIUS)

    def _paint_wind(self, painter: Painter, belief: Array) -> None:
        for site in np.flatnonzero(belief > 0.03):
            tip = SITES[site] / length(SITES[site]) * (0.7 + 1.9 * belief[site])
            painter.arrow(0, 0, *tip, 0.1 + 0.16 * belief[site], SITE_COLOURS[site])
        for bank, y in enumerate((-6.5, -2.5, 2.0, 6.0)):
            x = 6.5 * math.sin(0.11 * self.sway + 2.1 * bank)
            painter.box(x, y, 7.0, 1.1, (226, 236, 242, 70), radius=1.0, blur=1.6)

    def _paint_sticks(self, painter: Painter, main: Figure) -> None:
        record = main.record
        seconds = record["timer"] * TICK_SECONDS
        height = 0.0 if self.options.reduced_motion else max(1 - seconds / DROP_SECONDS, 0.0) ** 2
        for x, y in SITES[record["sticks"]]:
            pulse = (1.6 * self.sway) % 1
            painter.disc(x, y, REACH + 0.1, faded(CREAM, 0.85), blur=0.5)
            painter.disc(x, y, REACH + 0.2 + 0.7 * pulse, faded(CREAM, 1 - pulse), stroke=0.14)
            paint_stick(painter, x, y + 2.5 * height, 0.5 + 5 * height, 1.0)

    def _paint_dog(self, painter: Painter, figure: Figure, ghost: bool) -> None:
        record, past = figure.record, figure.past
        x, y = figure.blend("position")
        across = past["velocity"][-400:, 0]
        facing = float(np.sign(np.append(1, across[np.abs(across) > 0.3])[-1]))
        pace = 0.0 if figure.ended else min(float(length(record["velocity"])) / 4, 1.0)
        stride = STRIDE_RATE * TICK_SECONDS * figure.blend("tick")
        hop = 0.14 * pace * abs(math.sin(stride / 2)) + 0.5 * record["success"] * abs(math.sin(6 * self.sway))
        painter.disc(x, y - 0.3, 0.85, faded(SHADOW, 0.5 if ghost else 1.0), squash=0.35, blur=0.15)
        carrying = past["fetched"][-to_ticks(CARRY_SECONDS) :][0] < record["fetched"] or record["chewing"] > 0
        pose = Pose(facing, pace, stride, math.sin(16 * self.sway), bool(carrying))
        coat = mixed(FUR, colour_of(figure), 0.85 if ghost else 0.0)
        paint_dog(painter, x, y - 0.3 + hop, pose, coat, colour_of(figure), GHOST_OPACITY if ghost else 1.0)
        if record["chewing"] and not ghost:
            paint_meter(
                painter, x, y - 0.9, 1.8, record["chewing"] / to_ticks(fetch.CHEW_SECONDS), SITE_COLOURS[0]
            )
        if record["sitting"] > 1 and not ghost:
            paint_meter(painter, x, y - 0.9, 1.8, record["sitting"] / to_ticks(fetch.SIT_SECONDS), CREAM)
        self.tag(painter, x, y + 1.7, figure)


class Pose(NamedTuple):
    facing: float  # 1 for right, -1 for left
    pace: float  # from 0, sitting, to 1
    stride: float  # rad
    wag: float  # from -1 to 1
    carrying: bool


def paint_dog(
    painter: Painter, x: float, y: float, pose: Pose, coat: Colour, collar: Colour, opacity: float
) -> None:
    """Seen from the side, with its paws at (x, y)."""

    def limb(x0: float, y0: float, x1: float, y1: float, width: float, colour: Colour) -> None:
        across, up = DOG_SCALE * pose.facing, DOG_SCALE
        ends = x + x0 * across, y + y0 * up, x + x1 * across, y + y1 * up
        painter.line(*ends, width * DOG_SCALE, faded(colour, opacity))

    dark, pace = mixed(coat, INK, 0.38), pose.pace
    rump = 0.3 + 0.28 * min(3 * pace, 1)
    head_x, head_y = 0.42 + 0.14 * pace, 1.02 - 0.12 * pace
    for colour, lag in ((dark, 0.9), (coat, 0.0)):
        for hip_x, hip_y, phase in ((-0.38, rump - 0.1, 0.0), (0.28, 0.5, math.pi)):
            swing = pace * math.sin(pose.stride + phase + lag)
            paw = hip_x + 0.34 * swing + 0.12 * lag * (1 - pace), 0.07 + 0.16 * abs(swing)
            limb(hip_x, hip_y, *paw, 0.17, colour)
            limb(*paw, paw[0] + 0.06, paw[1], 0.17, mixed(colour, CREAM, 0.7 - 0.5 * lag))
    tail = -0.78 - 0.12 * pace + 0.1 * pose.wag, rump + 0.42 - 0.15 * pace + 0.05 * pose.wag
    limb(-0.52, rump + 0.08, *tail, 0.15, coat)
    limb(*tail, *tail, 0.19, CREAM)
    limb(-0.36, rump, 0.24, 0.6, 0.54, coat)
    limb(0.33, 0.52, 0.38, 0.64, 0.3, CREAM)
    limb(head_x - 0.27, head_y - 0.17, head_x + 0.04, head_y - 0.3, 0.14, collar)
    limb(head_x - 0.02, head_y, head_x + 0.03, head_y, 0.58, coat)
    if not pose.carrying:
        limb(head_x + 0.26, head_y - 0.18, head_x + 0.24 - 0.1 * pace, head_y - 0.32, 0.13, (244, 110, 130))
    limb(head_x + 0.17, head_y - 0.09, head_x + 0.36, head_y - 0.08, 0.28, CREAM)
    limb(head_x + 0.44, head_y - 0.01, head_x + 0.47, head_y - 0.01, 0.13, INK)
    limb(head_x + 0.12, head_y + 0.08, head_x + 0.12, head_y + 0.11, 0.1, INK)
    flap = pace * (0.22 + 0.1 * math.sin(pose.stride))
    limb(head_x - 0.14, head_y + 0.17, head_x - 0.23 - flap, head_y - 0.1 + flap, 0.24, dark)
    if pose.carrying:
        mouth = x + (head_x + 0.3) * DOG_SCALE * pose.facing, y + (head_y - 0.22) * DOG_SCALE
        paint_stick(painter, *mouth, -0.35 * pose.facing, 0.7, opacity)


def paint_stick(
    painter: Painter, x: float, y: float, angle: float, size: float, opacity: float = 1.0
) -> None:
    across, up, colour = 0.7 * size * math.cos(angle), 0.7 * size * math.sin(angle), faded(BARK, opacity)
    painter.line(x - across, y - up, x + across, y + up, 0.24 * size, colour)
    painter.line(x, y, x + 0.55 * across - 0.55 * up, y + 0.55 * up + 0.55 * across, 0.16 * size, colour)


def paint_tree(painter: Painter, x: float, y: float, leaves: Colour, opacity: float = 1.0) -> None:
    painter.box(
        x, y + 0.35, 0.75, 1.5, faded(mixed(BARK, INK, 0.4), opacity), radius=0.3, bottom=faded(BARK, opacity)
    )
    light, dark = (
        faded(mixed(leaves, (240, 250, 170), 0.3), opacity),
        faded(mixed(leaves, INK, 0.25), opacity),
    )
    for across, up, radius in ((0, 2.25, 0.95), (-0.72, 1.55, 0.85), (0.72, 1.55, 0.85), (0, 1.35, 0.8)):
        painter.disc(x + across, y + up, radius, light, bottom=dark)


def paint_badge(painter: Painter, site: int, x: float, y: float, radius: float, opacity: float = 1.0) -> None:
    painter.disc(x, y, radius, faded(SITE_COLOURS[site], opacity))
    painter.text(SITE_NAMES[site], x, y, 1.3 * radius, INK)


def paint_meter(painter: Painter, x: float, y: float, width: float, share: float, colour: Colour) -> None:
    painter.box(x, y, width, 0.26, CELL, radius=0.13)
    painter.box(x - width * (1 - share) / 2, y, width * share, 0.26, colour, radius=0.13)


def paint_park(painter: Painter, rules: int) -> None:
    """All that never moves."""
    season, random, (right, top) = SEASONS[rules], np.random.default_rng(rules), HALF_SIZE
    painter.box(0, 0, 400, 400, mixed(season.hedge, INK, 0.35))
    bushes = random.uniform((-24, -20), (38, 20), (900, 2))
    for (x, y), radius in zip(bushes[np.argsort(-bushes[:, 1])], random.uniform(0.9, 1.9, 900), strict=True):
        painter.disc(
            x, y, radius, mixed(season.hedge, INK, 0.3 - 0.1 * radius), bottom=mixed(season.hedge, INK, 0.4)
        )
    painter.box(0, -0.2, 2 * right + 1, 2 * top + 1, faded(INK, 0.5), radius=0.6, blur=0.8)
    painter.box(0, 0, 2 * right + 0.3, 2 * top + 0.3, mixed(season.lawn, CREAM, 0.08), bottom=season.lawn)
    painter.boxes([(x, 0) for x in np.arange(1 - right, right, 3.8)], 1.9, 2 * top, (255, 255, 220, 14))
    tufts = random.uniform(0.4 - HALF_SIZE, HALF_SIZE - 0.4, (130, 2))
    for lean in (-0.12, 0.0, 0.12):
        painter.lines(tufts, tufts + np.array([lean, 0.22]), 0.05, mixed(season.lawn, season.hedge, 0.35))
    specks = random.uniform(0.4 - HALF_SIZE, HALF_SIZE - 0.4, (90, 2))
    painter.discs(specks, random.uniform(0.06, 0.12, 90), random.choice(season.specks, 90))
    painter.disc(0, 0, 1.0, faded(CREAM, 0.35), stroke=0.1)
    for site, (x, y) in enumerate(SITES):
        painter.disc(x, y, REACH + 0.25, SAND, bottom=mixed(SAND, BARK, 0.15))
        painter.disc(x, y, REACH + 0.25, SITE_COLOURS[site], stroke=0.2)
        sign_x, sign_y = x + (1.55 * np.sign(x) if abs(y) > 1 else 0), y + (0.5 if abs(y) > 1 else 1.9)
        painter.disc(sign_x, sign_y - 0.08, 0.72, faded(INK, 0.55))
        paint_badge(painter, site, sign_x, sign_y, 0.64)
    corners = (HALF_SIZE + 0.15) * [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]
    posts = np.linspace(corners[:-1], corners[1:], 15).reshape(-1, 2)
    painter.path(corners, 0.2, mixed(SAND, BARK, 0.35))
    painter.boxes(posts + np.array([0, 0.12]), 0.3, 0.62, mixed(SAND, CREAM, 0.5), radius=0.12)
    for x, y in TREES:
        painter.disc(x + 0.3, y - 0.2, 1.4, SHADOW, squash=0.5, blur=0.3)
        paint_tree(painter, x, y, season.leaves)
    painter.box(BOARD_X, 0, BOARD_WIDTH + 0.4, 2 * top + 0.7, mixed(SAND, BARK, 0.5), radius=0.7, bottom=BARK)
    painter.box(BOARD_X, 0, BOARD_WIDTH, 2 * top + 0.3, BOARD, radius=0.5)
    title, hint = HEADINGS[rules]
    painter.text(title, BOARD_X, 8.1, 0.78, CHALK)
    painter.text(hint, BOARD_X, 7.15, 0.5, FAINT, bold=False)


HEADINGS = (
    ("Where will the next stick land?", "Row: the last stick. Column: the next one, in %."),
    ("Which stick will stay?", "Of those thrown, the highest on the diagonal, in %."),
    ("Where will the wind blow next?", "Bars: belief in the last wind. Columns: the next, in %."),
)


def paint_matrix(painter: Painter, record: np.void) -> None:
    """The entries that matter now are lit: a row, the rows believed in, or the diagonal."""
    rules, count = record["rules"], len(SITES)
    xs = BOARD_X + (1.4 if rules == FOG else 0.7) + CELL_SIZE * (np.arange(count) - 2.5)
    pitch = 1.3 if rules == FOG else CELL_SIZE
    ys = 5.3 - pitch * (np.arange(count) + 0.5)
    lit = np.eye(count) if rules == STEADY else np.repeat(record["belief"][:, None], count, axis=1)
    rows = [*zip(ys, record["matrix"], lit, strict=True)]
    for site in range(count):
        paint_badge(painter, site, xs[site], 5.95, 0.52)
        paint_badge(painter, site, xs[0] - 1.45, ys[site], 0.52, 0.45 + 0.55 * lit[site].max())
        if rules == FOG:
            paint_meter(painter, xs[0] - 2.9, ys[site], 1.4, record["belief"][site], CHALK)
    if rules == FOG:
        rows.append((-3.45, record["chances"], np.ones(count)))
        painter.text("next stick", xs[0] - 1.0, -3.45, 0.55, CHALK, align=1)
    for y, chances, light in rows:
        if light.min() > 0.5:
            painter.box(xs.mean(), y, count * CELL_SIZE + 0.14, pitch + 0.1, CHALK, radius=0.28, stroke=0.07)
        for x, chance, glow, colour in zip(xs, chances.tolist(), light.tolist(), SITE_COLOURS, strict=True):
            strength = min(chance * (0.2 + 1.1 * glow), 1.0)
            painter.box(x, y, CELL_SIZE - 0.14, pitch - 0.14, mixed(CELL, colour, strength), radius=0.2)
            if chance >= 0.005:
                ink = INK if strength > 0.55 else mixed(FAINT, CHALK, glow)
                painter.text(f"{100 * chance:.0f}", x, y, 0.72 if glow > 0.5 else 0.56, ink)


def paint_status(painter: Painter, main: Figure, ghosts: Sequence[Figure]) -> None:
    record, left = main.record, BOARD_X - BOARD_WIDTH / 2 + 0.8
    rest = -record["timer"] * TICK_SECONDS
    if main.ended:
        words = "Good dog!" if record["success"] else "Time ran out"
    elif record["chewing"]:
        words = "Wrong stick!"
    elif rest <= 0:
        words = "Fetch!"
    else:
        steady = record["rules"] == STEADY
        words = "Clock stopped. Move, then sit, to skip" if steady else "Get there first"
        longest = fetch.STEADY_REST_SECONDS if steady else fetch.REST_SECONDS[1]
        paint_meter(painter, BOARD_X, -5.85, BOARD_WIDTH - 1.6, rest / longest, YOU)
    painter.text(words, BOARD_X, -5.05, 0.62, YOU)
    sticks = fetch.STICKS[record["rules"]]
    for row, figure in enumerate((main, *ghosts)[:3]):
        y = -6.85 - 0.8 * row
        painter.text(figure.label[:11] or "Sticks", left, y, 0.5, colour_of(figure), align=0)
        places = [(x, y) for x in np.linspace(left + 4, left + BOARD_WIDTH - 2, sticks)]
        colours = np.where(np.arange(sticks)[:, None] < figure.record["fetched"], colour_of(figure), CELL)
        painter.boxes(places, 0.72, 0.22, colours, radius=0.11, angle=0.8)
