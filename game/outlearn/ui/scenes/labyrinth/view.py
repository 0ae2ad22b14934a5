"""From millimetres on the tilted board to the layout."""

import math
from dataclasses import dataclass

import numpy as np

from outlearn.sim import Array
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets.hud import playfield

PITCH = math.radians(19)  # from straight down
DISTANCE = 1.7  # from the eye to the board's centre, in lengths of its longer side
CASE_MARGIN = 29.0  # mm from the board's edge to the outside of its case
RIM_MARGIN = 9.0  # likewise to the outside of its own rim
FILL = 0.97  # of the playfield


@dataclass(frozen=True)
class View:
    matrix: Array  # takes (x, y, height, 1) to clip space
    rect: Rect
    scale: float  # the layout's units per millimetre at the board's centre

    @classmethod
    def of(cls, rect: Rect, size: tuple[float, float], tilt: Array, flat: bool) -> "View":
        """`tilt` is in degrees, positive where the right and the top edges are low."""
        pitch, nearness = (0.0, 0.0) if flat else (PITCH, 1 / (DISTANCE * max(size)))
        width, height = size[0] + 2 * CASE_MARGIN, size[1] + 2 * CASE_MARGIN
        # The near edge looks wider, and has the case's side below it.
        seen = (width + 30, height) if flat else (width * 1.08 + 30, height * math.cos(pitch) + 6)
        field = playfield(rect)
        scale = FILL * field.fitting_scale(*seen)
        roll, lean = math.radians(tilt[0]), -pitch - math.radians(tilt[1])
        cos, sin = math.cos(roll), math.sin(roll)
        about_y = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
        cos, sin = math.cos(lean), math.sin(lean)
        about_x = np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
        turn = about_x @ about_y
        right, up, towards = np.column_stack([turn, -turn @ (size[0] / 2, size[1] / 2, 0)])
        depth = np.array([0, 0, 0, 1]) - nearness * towards
        lift = (0.0 if flat else 0.045) * height + (rect.center[1] - field.center[1]) / scale
        x = right * 2 * scale / rect.width
        y = (up + lift * depth) * 2 * scale / rect.height
        return cls(np.array([x, y, np.zeros(4), depth]), rect, scale)

    @classmethod
    def from_above(cls, rect: Rect, size: tuple[float, float]) -> "View":
        """The board alone, as large as it fits."""
        scale = rect.fitting_scale(size[0] + 2 * RIM_MARGIN, size[1] + 2 * RIM_MARGIN)
        matrix = np.diag([2 * scale / rect.width, 2 * scale / rect.height, 0, 1])
        matrix[:2, 3] = -matrix[:2, :2] @ size / 2
        return cls(matrix, rect, scale)

    def project(self, points: Array, height: float = 0.0) -> Array:
        """Where [..., 2] points at a height above the board are in the layout."""
        clip = np.asarray(points) @ self.matrix[:, :2].T + (self.matrix[:, 2] * height + self.matrix[:, 3])
        rect = self.rect
        return np.asarray(clip[..., :2] / clip[..., 3:] * (rect.width / 2, -rect.height / 2) + rect.center)

    def point(self, point: Array, height: float = 0.0) -> tuple[float, float]:
        x, y = self.project(point, height)
        return x, y

    def scale_at(self, point: Array, height: float = 0.0) -> float:
        return float(self.scale / (self.matrix[3] @ (*point, height, 1)))
