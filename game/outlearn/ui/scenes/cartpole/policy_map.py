"""Which way the model would push at every angle and angular velocity, with all else as it is now."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from arcade import LBWH

from outlearn.levels.cartpole.rig import Rig
from outlearn.sim import Array, State
from outlearn.ui import theme
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.scenes.painter import Painter
from outlearn.ui.theme import faded

COLUMNS, ROWS = 24, 16
HEIGHT_SHARE = 0.19  # of the scene's height
SPIN_PER_ANGLE = 2.0  # rad/s on the upright axis for each radian across
LEAST_SPIN = 1.0  # rad/s
TRAIL_TICKS = 40
LEFT, COAST, RIGHT = (70, 150, 255), (44, 50, 72), (255, 140, 60)


def push_map(
    record: State, probe: Callable[[State], Mapping[str, Array]], rig: Rig
) -> tuple[Array, Array, Array]:
    """Cells' [n, 2] angle and spin, the mean push in each from -1 to 1, and the limits of the two axes."""
    widest = min(rig.fall_angle, math.pi)
    limits = np.array([widest, max(SPIN_PER_ANGLE * widest, LEAST_SPIN)])
    axes = ((np.arange(count) + 0.5) / count * 2 - 1 for count in (COLUMNS, ROWS))
    cells = np.stack(np.meshgrid(*axes), -1).reshape(-1, 2) * limits
    states = np.repeat(record, len(cells))
    states["angle"], states["spin"] = cells.T
    outputs, pushes = probe(states), np.array(rig.pushes)
    if "probabilities" in outputs:
        return cells, outputs["probabilities"] @ pushes, limits
    return cells, pushes[outputs["action"].astype(int).ravel()], limits


def paint_policy_map(
    painter: Painter, main: Figure, probe: Callable[[State], Mapping[str, Array]], rig: Rig, text_scale: float
) -> None:
    cells, push, limits = push_map(main.past[-1:], probe, rig)
    painter.look()
    rect, size = painter.rect, 12 * text_scale
    height = max(HEIGHT_SHARE * rect.height, 10 * size)
    width = height * COLUMNS / ROWS
    area = LBWH(rect.left + 3 * size, 0.88 * rect.height + rect.bottom - 3.8 * size - height, width, height)
    painter.box(
        area.x,
        area.y + 0.8 * size,
        width + 2 * size,
        height + 6.2 * size,
        faded(theme.PANEL, 0.92),
        radius=10,
    )
    painter.text("What it would do", area.left, area.top + 2.7 * size, 1.1 * size, theme.TEXT, align=0)
    painter.text("push left", area.left, area.top + size, size, LEFT, align=0)
    painter.text("push right", area.right, area.top + size, size, RIGHT, align=1)
    caption = f"→ angle ±{math.degrees(limits[0]):.0f}°   ↑ spin ±{math.degrees(limits[1]):.0f}°/s"
    painter.text(caption, area.x, area.bottom - 1.1 * size, size, theme.MUTED, bold=False)

    def place(poses: Array) -> Array:
        return np.asarray(np.clip(poses / limits, -1, 1) * (width / 2, height / 2) + (area.x, area.y))

    colors = COAST + np.abs(push)[:, None] * (np.where(push[:, None] > 0, RIGHT, LEFT) - COAST)
    painter.boxes(place(cells), width / COLUMNS, height / ROWS, colors)
    painter.box(area.x, area.y, width, 1, (255, 255, 255, 70))
    painter.box(area.x, area.y, 1, height, (255, 255, 255, 70))
    recent = main.past[-TRAIL_TICKS:]
    trail = place(np.stack([recent["angle"], recent["spin"]], 1))
    painter.discs(trail, 1.6, theme.TEXT, opacity=np.linspace(0.1, 1, len(trail)))
    painter.discs(trail[-1], 6, theme.PANEL)
    painter.discs(trail[-1], 4, theme.TEXT)
