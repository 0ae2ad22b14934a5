"""Everything that is drawn is a rounded box. This gathers them as records for assets/shaders/shape.*."""

import math
import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from outlearn.ui.graphics.layout import Rect
from outlearn.ui.theme import Color

# In pixels from the layout's top left. shape.vert says what each number means.
SHAPE = np.dtype(
    [("box", "4f4"), ("form", "4f4"), ("warp", "3f4"), ("source", "2f4"), ("top", "4u1"), ("bottom", "4u1")]
)
_pack = struct.Struct("13f4s4s").pack
LEAST_FILL_PIXELS = 50_000  # a smaller one saves less than the draw call that it costs
THINNEST_PIXELS = 0.5  # of a trapezoid that is drawn
ARROW_HEAD = 3.2  # in widths of its line


def color_bytes(color: Color) -> bytes:
    return bytes(color) if len(color) == 4 else bytes(color) + b"\xff"


def picture_shape(
    left: int, top: int, place: tuple[int, int, int, int], color: bytes, radius: float = 0
) -> bytes:
    """The record that shows a `place` of the atlas, pixel for pixel."""
    u, v, width, height = place
    box = left + width / 2, top + height / 2, width / 2, height / 2
    return _pack(*box, 0, radius, 0, 0, 0, 1, 0, u, v, color, color)


def _tinted(count: int, color: ArrayLike, opacity: ArrayLike) -> NDArray[np.void]:
    shapes, tints = np.zeros(count, SHAPE), np.asarray(color)
    shapes["warp"][:, 1] = 1
    shapes["top"][:, :3] = tints[..., :3]
    shapes["top"][:, 3] = np.multiply(opacity, tints[..., 3] if tints.shape[-1] == 4 else 255)
    shapes["bottom"] = shapes["top"]
    return shapes


class Fill(NamedTuple):
    """The inside of a large, plain box. Software OpenGL clears pixels much faster than it shades them."""

    rect: Rect
    color: Color


class Projection(NamedTuple):
    """From the units being painted in to pixels."""

    x: float
    y: float
    scale: float
    y_scale: float  # negative under a level's camera


class Shapes:
    """Positions are in the layout's units: x runs right, y runs down, and angles turn from x towards y.

    A scene may set a camera, and then gives positions as its level's physics does, with y up. Later shapes
    cover earlier ones. An `outline` leaves the inside empty, and `blur` is the width of a soft edge.
    """

    def __init__(self, scale: float) -> None:
        self.scale = scale  # pixels in one of the layout's units
        self.gathered: list[bytes | Fill] = []
        self.reset_camera()

    def set_camera(self, x: float, y: float, scale: float) -> None:
        """Put a level's origin at (x, y) of the layout, with `scale` of the layout's units to one of its."""
        self.camera = Projection(x * self.scale, y * self.scale, scale * self.scale, -scale * self.scale)

    def reset_camera(self) -> None:
        self.camera = Projection(0, 0, self.scale, self.scale)

    def place(self, x: float, y: float) -> tuple[float, float]:
        """Where a point that the camera shows lies in the layout."""
        camera = self.camera
        return (camera.x + x * camera.scale) / self.scale, (camera.y + y * camera.y_scale) / self.scale

    @property
    def hairline(self) -> float:
        """The size of a pixel in the present units."""
        return 1 / self.camera.scale

    def box(
        self,
        rect: Rect,
        color: Color,
        radius: float = 0,
        *,
        outline: float = 0,
        blur: float = 0,
        fade_to: Color | None = None,
        angle: float = 0,
        slant: float = 0,
        taper: float = 0,
    ) -> None:
        """It fades to `fade_to` at its bottom. A `taper` of 1 makes it a triangle with its tip right."""
        x, y, width, height = rect
        if width <= 0 or height <= 0:
            return
        if self.camera.y_scale > 0:  # what stands still in the layout is sharpest on whole pixels
            x, y, width, height = self.snapped(rect)
            outline = outline and max(round(outline * self.scale), 1) / self.scale
            is_opaque = color[3:] in ((), (255,))
            is_plain = is_opaque and not (outline or blur or fade_to or angle or slant or taper)
            if is_plain and width * (height - 4 * radius) * self.scale**2 > LEAST_FILL_PIXELS:
                self._fill_box(Rect(x, y, width, height), color, radius)
                return
        centre = x + width / 2, y + height / 2
        self._add(*centre, width, height, color, radius, outline, blur, fade_to, angle, taper, 1, slant)

    def disc(
        self,
        x: float,
        y: float,
        radius: float,
        color: Color,
        *,
        outline: float = 0,
        blur: float = 0,
        fade_to: Color | None = None,
        squash: float = 1,
    ) -> None:
        """A disc; a ring with `outline`, a glow or a shadow with `blur`, an ellipse with `squash`."""
        self._add(x, y, 2 * radius, 2 * radius, color, radius, outline, blur, fade_to, squash=squash)

    def line(self, x1: float, y1: float, x2: float, y2: float, color: Color, width: float = 2) -> None:
        length, angle = math.hypot(x2 - x1, y2 - y1), math.atan2(y2 - y1, x2 - x1)
        self._add((x1 + x2) / 2, (y1 + y2) / 2, length + width, width, color, radius=width, angle=angle)

    def arrow(self, x1: float, y1: float, x2: float, y2: float, color: Color, width: float = 2) -> None:
        length, angle = math.hypot(x2 - x1, y2 - y1), math.atan2(y2 - y1, x2 - x1)
        head = min(ARROW_HEAD * width, length)
        back_x, back_y = head * math.cos(angle), head * math.sin(angle)
        self.line(x1, y1, x2 - back_x, y2 - back_y, color, min(width, head))
        self._add(x2 - back_x / 2, y2 - back_y / 2, head, head, color, angle=angle, taper=1)

    # Many at once, from [n, 2] points. Every other argument is one value for all, or one for each.

    def boxes(
        self,
        centres: ArrayLike,
        width: ArrayLike,
        height: ArrayLike,
        color: ArrayLike,
        *,
        radius: ArrayLike = 0,
        angle: ArrayLike = 0,
        blur: float = 0,
        opacity: ArrayLike = 1,
    ) -> None:
        origin_x, origin_y, scale, y_scale = self.camera
        points = np.asarray(centres, float).reshape(-1, 2)
        shapes = _tinted(len(points), color, opacity)
        box, form = shapes["box"], shapes["form"]
        box[:, :2] = points * (scale, y_scale) + (origin_x, origin_y)
        box[:, 2] = np.multiply(width, scale / 2)
        box[:, 3] = np.multiply(height, scale / 2)
        form[:, 0] = np.multiply(angle, y_scale / scale)
        form[:, 1] = np.multiply(radius, scale)
        form[:, 3] = blur * scale
        self.gathered.append(shapes.tobytes())

    def discs(
        self,
        centres: ArrayLike,
        radius: ArrayLike,
        color: ArrayLike,
        *,
        blur: float = 0,
        opacity: ArrayLike = 1,
    ) -> None:
        size = np.multiply(radius, 2)
        self.boxes(centres, size, size, color, radius=radius, blur=blur, opacity=opacity)

    def lines(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        color: ArrayLike,
        width: ArrayLike = 2,
        *,
        blur: float = 0,
        opacity: ArrayLike = 1,
    ) -> None:
        """Their ends are round, so one that ends where it starts is a dot."""
        first = np.reshape(starts, (-1, 2))
        step = np.reshape(ends, (-1, 2)) - first
        length = np.hypot(step[:, 0], step[:, 1]) + width
        angle = np.arctan2(step[:, 1], step[:, 0])
        centres = first + step / 2
        self.boxes(centres, length, width, color, radius=width, angle=angle, blur=blur, opacity=opacity)

    def trapezoids(self, corners: ArrayLike, color: ArrayLike, *, opacity: ArrayLike = 1) -> None:
        """From [n, 4, 2] points: a base, and then a parallel side that is no longer, or a tip twice.

        Each is a tapered box, turned along its median and slanted to its base.
        """
        origin_x, origin_y, scale, y_scale = self.camera
        pixels = np.reshape(corners, (-1, 4, 2)) * (scale, y_scale) + (origin_x, origin_y)
        left, right, *far = (pixels[..., 0] + 1j * pixels[..., 1]).T
        median = (far[0] + far[1] - left - right) / 2
        base = (right - left) * np.exp(-1j * np.angle(median))
        shapes, centre = _tinted(len(pixels), color, opacity), (left + right + median) / 2
        shapes["box"] = np.column_stack((centre.real, centre.imag, np.abs(median) / 2, np.abs(base.imag) / 2))
        shapes["form"][:, 0] = np.angle(median)
        has_area = np.abs(base.imag) > THINNEST_PIXELS
        shapes["warp"][:, 0] = 1 - np.abs(far[1] - far[0]) / np.where(has_area, np.abs(base), 1)
        shapes["warp"][:, 2] = -base.real / np.where(has_area, base.imag, 1)
        self.gathered.append(shapes[has_area].tobytes())

    def path(
        self, points: ArrayLike, color: ArrayLike, width: ArrayLike = 2, *, opacity: ArrayLike = 1
    ) -> None:
        corners = np.reshape(points, (-1, 2))
        self.lines(corners[:-1], corners[1:], color, width, opacity=opacity)

    def snapped(self, rect: Rect) -> Rect:
        """A part of the layout with its edges on whole pixels, and at least one pixel between them."""
        scale = self.scale
        left, top = round(rect.x * scale), round(rect.y * scale)
        width = max(round(rect.right * scale) - left, 1)
        height = max(round(rect.bottom * scale) - top, 1)
        return Rect(left / scale, top / scale, width / scale, height / scale)

    def _fill_box(self, rect: Rect, color: Color, radius: float) -> None:
        """Only its two ends, with their round corners, are shapes."""
        if radius:
            top = rect._replace(height=2 * radius + 2)
            bottom = top.moved(0, rect.height - top.height)
            self.boxes([top.center, bottom.center], top.width, top.height, color, radius=radius)
        self.gathered.append(Fill(rect.inset(0, radius), color))

    def _add(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        color: Color,
        radius: float = 0,
        outline: float = 0,
        blur: float = 0,
        fade_to: Color | None = None,
        angle: float = 0,
        taper: float = 0,
        squash: float = 1,
        slant: float = 0,
    ) -> None:
        origin_x, origin_y, scale, y_scale = self.camera
        box = origin_x + x * scale, origin_y + y * y_scale, width * scale / 2, height * scale / 2
        form = angle * y_scale / scale, radius * scale, outline * scale, blur * scale
        top = color_bytes(color)
        bottom = top if fade_to is None else color_bytes(fade_to)
        self.gathered.append(_pack(*box, *form, taper, squash, slant, 0, 0, top, bottom))
