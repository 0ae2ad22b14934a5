"""The cart, its face and its pole."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.cartpole.landscape import RAIL_HEIGHT, STEEL
from outlearn.ui.theme import Color, faded, mixed

WIDTH, HEIGHT = 2.0, 1.1
WHEEL_RADIUS = 0.3
POLE_WIDTH = 0.17
BAND_LENGTH = 0.5
LONGEST_POLE = 40.0  # only a damaged recording has a longer one
BLINK_EVERY_SECONDS, BLINK_SECONDS = 3.7, 0.12
ALARM = 0.55  # the worry at which the mouth opens

WHITE, DARK = (255, 252, 244), (34, 28, 44)
BAND_RED = (232, 84, 76)

_SPEED_LINES = (0.25, 0.5), (0.0, 0.8), (-0.25, 0.4)  # height, length
_CURVE = np.stack([np.linspace(-1, 1, 7), np.linspace(-1, 1, 7) ** 2 - 0.5], 1)


@dataclass(frozen=True)
class Pose:
    x: float
    angle: float  # rad; leaning right is positive
    length: float
    push: int
    worry: float  # from 0 to 1
    fate: Literal["playing", "won", "lost"]

    def along_pole(self, distance: float) -> tuple[float, float]:
        return self.x + distance * math.sin(self.angle), distance * math.cos(self.angle)

    @property
    def tip(self) -> tuple[float, float]:
        return self.along_pole(self.length)


def paint_cart(painter: Painter, pose: Pose, color: Color, seconds: float) -> None:
    x, y = pose.x, -0.08 - HEIGHT / 2
    shade = mixed(color, (120, 40, 30), 0.35)
    if pose.push:
        start = x - pose.push * (WIDTH / 2 + 0.18)
        for height, length in _SPEED_LINES:
            painter.line(start, y + height, start - pose.push * length, y + height, faded(WHITE, 0.55), 0.05)
    painter.box(Rect.around(x, -0.08, 0.62, 0.3), DARK, radius=0.12)
    painter.box(Rect.around(x, y, WIDTH + 0.08, HEIGHT + 0.08), mixed(shade, DARK, 0.65), radius=0.34)
    painter.box(Rect.around(x, y, WIDTH, HEIGHT), mixed(color, WHITE, 0.15), radius=0.3, fade_to=shade)
    painter.box(Rect.around(x, y + HEIGHT / 2 - 0.09, WIDTH - 0.55, 0.06), faded(WHITE, 0.5), radius=0.1)
    for side in (-1, 1):
        _paint_wheel(painter, x + side * 0.66, -x / WHEEL_RADIUS)
    _paint_face(painter, pose, x + 0.07 * pose.push, y, seconds)

    painter.line(x, 0, *pose.tip, DARK, POLE_WIDTH + 0.07)
    painter.line(x, 0, *pose.tip, WHITE, POLE_WIDTH)
    bands = np.arange(BAND_LENGTH, min(pose.length, LONGEST_POLE) - BAND_LENGTH / 2, 2 * BAND_LENGTH)
    centres = [pose.along_pole(band) for band in bands]
    painter.boxes(centres, POLE_WIDTH, BAND_LENGTH, BAND_RED, angle=-pose.angle)
    tip_x, tip_y = pose.tip
    painter.disc(tip_x, tip_y, 0.27, DARK)
    painter.disc(tip_x, tip_y, 0.235, mixed(color, WHITE, 0.3), fade_to=shade)
    painter.disc(tip_x - 0.07, tip_y + 0.08, 0.06, faded(WHITE, 0.9))
    painter.disc(x, 0, 0.17, DARK)
    painter.disc(x, 0, 0.11, STEEL)


def paint_ghost(painter: Painter, pose: Pose, color: Color, opacity: float) -> None:
    x, y = pose.x, -0.08 - HEIGHT / 2
    edge, fill = faded(mixed(color, WHITE, 0.25), 1.4 * opacity), faded(color, 0.6 * opacity)
    painter.box(Rect.around(x, y, WIDTH, HEIGHT), fill, radius=0.3)
    painter.box(Rect.around(x, y, WIDTH, HEIGHT), edge, radius=0.3, outline=0.06)
    for side in (-1, 1):
        painter.disc(x + side * 0.66, RAIL_HEIGHT + WHEEL_RADIUS, WHEEL_RADIUS, edge, outline=0.07)
        eye_height = 0.06 if pose.fate == "lost" else 0.34
        painter.box(Rect.around(x + side * 0.36, y + 0.1, 0.16, eye_height), edge, radius=0.1)
    painter.line(x, 0, *pose.tip, faded(color, 1.2 * opacity), 0.7 * POLE_WIDTH)
    painter.disc(*pose.tip, 0.2, edge)


def _paint_wheel(painter: Painter, x: float, turned: float) -> None:
    y = RAIL_HEIGHT + WHEEL_RADIUS
    painter.disc(x, y, WHEEL_RADIUS, DARK)
    painter.disc(x, y, WHEEL_RADIUS - 0.05, STEEL, outline=0.05)
    for spoke in (0, math.pi / 2):
        painter.box(Rect.around(x, y, 2 * WHEEL_RADIUS - 0.14, 0.06), STEEL, angle=turned + spoke)
    painter.disc(x, y, 0.07, BAND_RED)


def _paint_face(painter: Painter, pose: Pose, x: float, y: float, seconds: float) -> None:
    eye_y, mouth_y, worry = y + 0.1, y - 0.29, pose.worry
    blinking = seconds % BLINK_EVERY_SECONDS > BLINK_EVERY_SECONDS - BLINK_SECONDS and worry < ALARM
    for side in (-1, 1):
        eye_x = x + side * 0.38
        painter.disc(x + side * 0.7, y - 0.1, 0.12, (255, 110, 96, 120), blur=0.1, squash=0.7)
        if pose.fate == "lost":
            for turn in (-0.8, 0.8):
                painter.box(Rect.around(eye_x, eye_y, 0.42, 0.08), DARK, radius=0.1, angle=turn)
        elif pose.fate == "won" or blinking:
            painter.path(_CURVE * (0.16, -0.14 if pose.fate == "won" else 0.04) + (eye_x, eye_y), DARK, 0.07)
        else:
            # The eyes follow the tip of the pole, and widen as it leans.
            gaze_x, gaze_y = 0.1 * min(max(3 * math.sin(pose.angle), -1), 1), 0.06 * math.cos(pose.angle)
            painter.disc(eye_x, eye_y, 0.21 + 0.05 * worry, WHITE)
            painter.disc(eye_x + gaze_x, eye_y + gaze_y, 0.12 - 0.04 * worry, DARK)
            painter.disc(eye_x + gaze_x - 0.035, eye_y + gaze_y + 0.04, 0.035, WHITE)
            brow = Rect.around(eye_x, eye_y + 0.31, 0.3, 0.055)
            painter.box(brow, faded(DARK, 3 * worry), radius=0.1, angle=-side * 0.5 * worry)
    if pose.fate == "playing" and worry > ALARM:
        painter.disc(x, mouth_y, 0.05 + 0.1 * worry, DARK)
        painter.disc(x + 0.82, y + 0.32, 0.08, (170, 226, 255), squash=1.5)
    else:
        smile = {"won": 0.2, "lost": -0.12, "playing": 0.13 - 0.36 * worry}[pose.fate]
        painter.path(_CURVE * (0.2, smile) + (x, mouth_y), DARK, 0.065)
