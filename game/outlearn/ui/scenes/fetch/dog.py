"""The dog."""

import math
from typing import NamedTuple

from outlearn.ui.graphics import Painter
from outlearn.ui.scenes.fetch.park import CREAM, paint_stick
from outlearn.ui.theme import INK, Color, faded, mixed

DOG_SCALE = 1.3


class DogPose(NamedTuple):
    facing: float  # 1 for right, -1 for left
    pace: float  # from 0, sitting, to 1
    stride: float  # rad
    wag: float  # from -1 to 1
    carrying: bool


def paint_dog(
    painter: Painter, x: float, y: float, pose: DogPose, coat: Color, collar: Color, opacity: float
) -> None:
    """Seen from the side, with its paws at (x, y)."""

    def limb(x0: float, y0: float, x1: float, y1: float, width: float, color: Color) -> None:
        across, up = DOG_SCALE * pose.facing, DOG_SCALE
        ends = x + x0 * across, y + y0 * up, x + x1 * across, y + y1 * up
        painter.line(*ends, faded(color, opacity), width * DOG_SCALE)

    dark, pace = mixed(coat, INK, 0.38), pose.pace
    rump = 0.3 + 0.28 * min(3 * pace, 1)
    head_x, head_y = 0.42 + 0.14 * pace, 1.02 - 0.12 * pace
    for color, lag in ((dark, 0.9), (coat, 0.0)):
        for hip_x, hip_y, phase in ((-0.38, rump - 0.1, 0.0), (0.28, 0.5, math.pi)):
            swing = pace * math.sin(pose.stride + phase + lag)
            paw = hip_x + 0.34 * swing + 0.12 * lag * (1 - pace), 0.07 + 0.16 * abs(swing)
            limb(hip_x, hip_y, *paw, 0.17, color)
            limb(*paw, paw[0] + 0.06, paw[1], 0.17, mixed(color, CREAM, 0.7 - 0.5 * lag))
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
