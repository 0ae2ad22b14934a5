"""Everything that a scene draws is a rounded box. This gathers them as records for assets/shaders/shape.*."""

import math
import struct
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

Color = Sequence[int]  # red, green, blue and optionally alpha, from 0 to 255

SHAPE = np.dtype(
    [("box", "4f4"), ("form", "4f4"), ("warp", "2f4"), ("glyph", "4f4"), ("top", "4u1"), ("bottom", "4u1")]
)
pack_shape = struct.Struct("14f4s4s").pack


def color_bytes(color: Color) -> bytes:
    return bytes(color) if len(color) == 4 else bytes(color) + b"\xff"


class Shapes:
    """Later shapes cover earlier ones. Angles are radians, anticlockwise.

    `blur` is the width of a soft edge, and `stroke` that of an outline with no fill.
    """

    def __init__(self) -> None:
        self._shapes: list[bytes] = []
        self._view = (0.0, 0.0, 1.0)

    def look(self, x: float = 0.0, y: float = 0.0, scale: float = 1.0) -> None:
        """From now on the origin is at (x, y), and one unit is `scale` long. `look()` undoes it."""
        self._view = (x, y, scale)

    def place(self, x: float, y: float) -> tuple[float, float]:
        """Where a point in the present units lies in the rectangle's coordinates."""
        origin_x, origin_y, scale = self._view
        return origin_x + x * scale, origin_y + y * scale

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        color: Color,
        *,
        radius: float = 0.0,
        angle: float = 0.0,
        stroke: float = 0.0,
        blur: float = 0.0,
        bottom: Color | None = None,
        taper: float = 0.0,
        squash: float = 1.0,
    ) -> None:
        """A box centred on (x, y). It shades to `bottom`; a `taper` of 1 makes it a triangle, tip right."""
        origin_x, origin_y, scale = self._view
        top = color_bytes(color)
        self._shapes.append(
            pack_shape(
                origin_x + x * scale, origin_y + y * scale, width * scale / 2, height * scale / 2,
                angle, radius * scale, stroke * scale, blur * scale, taper, squash, 0, 0, 0, 0,
                top, top if bottom is None else color_bytes(bottom),
            )
        )  # fmt: skip

    def disc(
        self,
        x: float,
        y: float,
        radius: float,
        color: Color,
        *,
        stroke: float = 0.0,
        blur: float = 0.0,
        bottom: Color | None = None,
        squash: float = 1.0,
    ) -> None:
        """A disc; a ring with `stroke`, a glow or shadow with `blur`, an ellipse with `squash`."""
        size = 2 * radius
        self.box(
            x, y, size, size, color, radius=radius, stroke=stroke, blur=blur, bottom=bottom, squash=squash
        )

    def line(
        self, x0: float, y0: float, x1: float, y1: float, width: float, color: Color, blur: float = 0.0
    ) -> None:
        length, angle = math.hypot(x1 - x0, y1 - y0), math.atan2(y1 - y0, x1 - x0)
        self.box(
            (x0 + x1) / 2, (y0 + y1) / 2, length + width, width, color, radius=width, angle=angle, blur=blur
        )

    def arrow(self, x0: float, y0: float, x1: float, y1: float, width: float, color: Color) -> None:
        length, angle = math.hypot(x1 - x0, y1 - y0), math.atan2(y1 - y0, x1 - x0)
        head = min(3.2 * width, length)
        back_x, back_y = head * math.cos(angle), head * math.sin(angle)
        self.line(x0, y0, x1 - back_x, y1 - back_y, min(width, head), color)
        self.box(x1 - back_x / 2, y1 - back_y / 2, head, head, color, angle=angle, taper=1.0)

    def boxes(
        self,
        centres: ArrayLike,
        width: ArrayLike,
        height: ArrayLike,
        colors: ArrayLike,
        *,
        radius: ArrayLike = 0.0,
        angle: ArrayLike = 0.0,
        blur: float = 0.0,
        opacity: ArrayLike = 1.0,
    ) -> None:
        """Many boxes at [n, 2] `centres`. Every other argument is one value for all, or one each."""
        origin_x, origin_y, scale = self._view
        points, tints = np.asarray(centres, float).reshape(-1, 2), np.asarray(colors)
        shapes = np.zeros(len(points), SHAPE)
        box, form, top = shapes["box"], shapes["form"], shapes["top"]
        box[:, :2] = points * scale + (origin_x, origin_y)
        box[:, 2], box[:, 3] = np.multiply(width, scale / 2), np.multiply(height, scale / 2)
        form[:, 0], form[:, 1], form[:, 3] = angle, np.multiply(radius, scale), blur * scale
        shapes["warp"][:, 1] = 1.0
        top[:, :3] = tints[..., :3]
        top[:, 3] = np.multiply(opacity, tints[..., 3] if tints.shape[-1] == 4 else 255)
        shapes["bottom"] = top
        self._shapes.append(shapes.tobytes())

    def discs(
        self,
        centres: ArrayLike,
        radius: ArrayLike,
        colors: ArrayLike,
        blur: float = 0.0,
        opacity: ArrayLike = 1.0,
    ) -> None:
        size = np.multiply(radius, 2)
        self.boxes(centres, size, size, colors, radius=radius, blur=blur, opacity=opacity)

    def lines(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        width: ArrayLike,
        colors: ArrayLike,
        opacity: ArrayLike = 1.0,
        blur: float = 0.0,
    ) -> None:
        step = np.subtract(ends, starts).reshape(-1, 2)
        length, angle = np.hypot(*step.T), np.arctan2(step[:, 1], step[:, 0])
        self.boxes(
            np.add(starts, step / 2),
            length + width,
            width,
            colors,
            radius=width,
            angle=angle,
            opacity=opacity,
            blur=blur,
        )

    def path(self, points: ArrayLike, width: ArrayLike, colors: ArrayLike, opacity: ArrayLike = 1.0) -> None:
        """A line through [n, 2] `points`. Other arguments may hold a value for each of the n - 1 pieces."""
        corners = np.asarray(points, float).reshape(-1, 2)
        self.lines(corners[:-1], corners[1:], width, colors, opacity)
