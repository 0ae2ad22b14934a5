"""Which way the model would push at every angle and angular velocity, with all else as it is now."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from outlearn.levels.cartpole.rig import Rig
from outlearn.sim import Array, State
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.theme import faded
from outlearn.ui.widgets.chart import Axes
from outlearn.ui.widgets.hud import EDGE, playfield

COLUMNS, ROWS = 24, 16
HEIGHT_SHARE = 0.19  # of the scene's height
SPIN_PER_ANGLE = 2.0  # rad/s on the upright axis for each radian across
LEAST_SPIN = 1.0  # rad/s
TRAIL_TICKS = 40
LINE_HEIGHT = 20
TITLE_STYLE, KEY_STYLE = theme.Style(15, str(theme.BOLD_FONT)), theme.Style(14, str(theme.BOLD_FONT))
CAPTION_STYLE = theme.Style(13)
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
    painter: Painter, main: Figure, probe: Callable[[State], Mapping[str, Array]], rig: Rig
) -> None:
    cells, push, (widest, fastest) = push_map(main.past[-1:], probe, rig)
    painter.reset_camera()
    rect, line = painter.rect, LINE_HEIGHT * painter.text_scale
    height = max(HEIGHT_SHARE * rect.height, 6.4 * line)
    width = height * COLUMNS / ROWS
    card = Rect(rect.x + EDGE, playfield(rect).y + 4, width + 24, height + 3 * line + 16)
    if card.right > rect.center[0]:  # it would hide the pole
        card = card._replace(y=playfield(rect).bottom - card.height - 4)
    painter.box(card, faded(theme.PANEL, 0.92), theme.RADIUS)
    title, rest = card.inset(12, 8).split_top(line, 0)
    key, rest = rest.split_top(line, 0)
    area, caption = rest.split_top(height, 0)
    painter.text(title, "What it would do", TITLE_STYLE)
    painter.text(key, "push left", KEY_STYLE, LEFT)
    painter.text(key, "push right", KEY_STYLE, RIGHT, "right")
    ranges = f"→ angle ±{math.degrees(widest):.0f}°   ↑ spin ±{math.degrees(fastest):.0f}°/s"
    painter.text(caption.inset(-8, 0), ranges, CAPTION_STYLE, theme.MUTED, "center")

    axes = Axes(area, (-widest, widest), (-fastest, fastest))
    colors = COAST + np.abs(push)[:, None] * (np.where(push[:, None] > 0, RIGHT, LEFT) - COAST)
    painter.boxes(axes.place(cells), area.width / COLUMNS, height / ROWS, colors)
    painter.boxes([area.center] * 2, (area.width, 1), (1, height), faded(theme.WHITE, 0.27))
    recent = main.past[-TRAIL_TICKS:]
    trail = axes.place(np.stack([recent["angle"], recent["spin"]], 1))
    painter.discs(trail, 1.6, theme.TEXT, opacity=np.linspace(0.1, 1, len(trail)))
    painter.discs(trail[-1], 6, theme.PANEL)
    painter.discs(trail[-1], 4, theme.TEXT)
