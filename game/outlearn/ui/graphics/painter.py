"""What a widget paints with. All positions are in the layout's units."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageOps

from outlearn.sim import Array
from outlearn.ui import theme
from outlearn.ui.graphics import fonts
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.graphics.renderer import COLUMNS, FILLED, Renderer
from outlearn.ui.theme import Color, Style

Align: TypeAlias = Literal["left", "center", "right"]
ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}
LINE_SPACING = 1.3
SMALLEST_FIT = 0.85  # text that does not fit shrinks to this share of its size before it is cut short
SCALED_TEXT_BELOW = 24  # headings are large enough at any text size
OVERSAMPLING = 4


def _rgba(color: Color) -> tuple[int, ...]:
    return (*color, 255)[:4]


class Painter:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._scale = renderer.scale
        self._chunks: list[Array] = []
        self._rows: list[tuple[float, ...]] = []

    def box(
        self,
        rect: Rect,
        color: Color,
        radius: float = theme.RADIUS,
        outline: float = 0,
        slant: float = 0,
        fade_to: Color | None = None,
        downwards: bool = True,
    ) -> None:
        """A rounded box: filled, or just an `outline` that thick."""
        x, y, across, down = self._snapped(rect)
        if across > 0 and down > 0:
            form = min(radius * self._scale, across, down), self._thickness(outline)
            colors = *_rgba(color), *_rgba(fade_to or color)
            self._rows.append((x, y, across, down, 1, 0, *form, -1, -1, slant, downwards, *colors))

    def disc(self, x: float, y: float, radius: float, color: Color, outline: float = 0) -> None:
        scale, size = self._scale, radius * self._scale
        form = size, size, 1, 0, size, self._thickness(outline)
        self._rows.append((x * scale, y * scale, *form, -1, -1, 0, 0, *_rgba(color) * 2))

    def line(self, x1: float, y1: float, x2: float, y2: float, color: Color, width: float = 2) -> None:
        scale, angle = self._scale / 2, math.atan2(y2 - y1, x2 - x1)
        size = (math.hypot(x2 - x1, y2 - y1) + width) * scale, width * scale
        form = math.cos(angle), math.sin(angle), width * scale, FILLED
        self._rows.append(
            ((x1 + x2) * scale, (y1 + y2) * scale, *size, *form, -1, -1, 0, 0, *_rgba(color) * 2)
        )

    def lines(self, starts: ArrayLike, ends: ArrayLike, color: Color | Array, width: float = 2) -> None:
        """Many round-ended lines at once, from [n, 2] points, in one colour or in [n, 4] colours.

        Where a line starts and ends in one place, it is a dot.
        """
        first, last = (np.reshape(points, (-1, 2)) * self._scale for points in (starts, ends))
        along = last - first
        angle = np.arctan2(along[:, 1], along[:, 0])
        half = width * self._scale / 2
        quads = np.zeros((len(first), COLUMNS), np.float32)
        quads[:, :2] = (first + last) / 2
        quads[:, 2:10] = 0, half, 0, 0, half, FILLED, -1, -1
        quads[:, 2] = np.hypot(along[:, 0], along[:, 1]) / 2 + half
        quads[:, 4], quads[:, 5] = np.cos(angle), np.sin(angle)
        quads[:, 12:16] = quads[:, 16:] = _rgba(color) if isinstance(color, tuple) else color
        self._add(quads)

    def path(self, points: ArrayLike, color: Color, width: float = 2) -> None:
        corners = np.reshape(points, (-1, 2))
        self.lines(corners[:-1], corners[1:], color, width)

    def icon(self, rect: Rect, outline: Sequence[tuple[float, float]], color: Color) -> None:
        """A filled polygon whose corners run from 0 to 1 across `rect`. Each shape and size is cached."""

        def draw() -> Image.Image:
            mask = Image.new("L", (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING))
            ImageDraw.Draw(mask).polygon([(x * mask.width, y * mask.height) for x, y in outline], 255)
            return mask.reduce(OVERSAMPLING)

        size = self._pixel_size(rect)
        self._stamp(rect, self._renderer.atlas.place((tuple(outline), size), draw), color, 0)

    def picture(self, rect: Rect, image: Image.Image, radius: float = 0, tint: Color = theme.WHITE) -> None:
        """An image that never changes, cropped to fill `rect`."""
        size = self._pixel_size(rect)
        place = self._renderer.atlas.place(
            (id(image), size), lambda: ImageOps.fit(image, size).convert("RGBA")
        )
        self._renderer.pictures[id(image)] = image
        self._stamp(rect, place, tint, radius)

    def text(
        self,
        rect: Rect,
        text: str,
        style: Style = theme.BODY,
        color: Color = theme.TEXT,
        align: Align = "left",
    ) -> float:
        """One line, centred in the height of `rect` and made to fit its width. Returns the width used."""
        text, room = fonts.printable(text, style).replace("\n", " "), rect.width * self._scale + 1
        face = next((face for face in self._faces(style) if face.width(text) <= room), None)
        if face is None:
            face = self._faces(style)[-1]
            text = face.shorten(text, room)
        return self._write(face, text, rect, rect.center[1], color, align)

    def paragraph(
        self,
        rect: Rect,
        text: str,
        style: Style = theme.BODY,
        color: Color = theme.TEXT,
        align: Align = "left",
    ) -> float:
        """Wrapped lines from the top of `rect`, made to fit it. Returns the height used."""
        text, room = fonts.printable(text, style), rect.width * self._scale
        for face in self._faces(style):
            lines, pitch = face.wrap(text, room), face.size * LINE_SPACING / self._scale
            fitting = max(int(rect.height / pitch + 0.2), 1)
            if len(lines) <= fitting:
                break
        else:
            lines[fitting - 1 :] = [face.shorten(" ".join(lines[fitting - 1 :]) + "…", room)]
        for row, line in enumerate(lines):
            self._write(face, line, rect, rect.y + (row + 0.5) * pitch, color, align)
        return len(lines) * pitch

    def measure(self, text: str, style: Style = theme.BODY) -> float:
        return self._faces(style)[0].width(fonts.printable(text, style)) / self._scale

    def wrapped_height(self, text: str, width: float, style: Style = theme.BODY) -> float:
        face = self._faces(style)[0]
        lines = face.wrap(fonts.printable(text, style), width * self._scale)
        return len(lines) * face.size * LINE_SPACING / self._scale

    def quads(self) -> Array:
        self._add(np.zeros((0, COLUMNS), np.float32))
        return np.concatenate(self._chunks)

    def _faces(self, style: Style) -> list[fonts.Face]:
        """The wanted size, then the smaller ones to fall back on."""
        wanted = self._renderer.text_scale if style.size < SCALED_TEXT_BELOW else 1.0
        shares = wanted, min(wanted, 1.0), SMALLEST_FIT
        return [fonts.face(style, round(style.size * share * self._scale)) for share in shares]

    def _write(self, face: fonts.Face, text: str, rect: Rect, y: float, color: Color, align: Align) -> float:
        width = face.width(text)
        quads = self._renderer.line_of_text(face, text).copy()
        quads[:, 0] += round(rect.x * self._scale + (rect.width * self._scale - width) * ALIGNMENTS[align])
        quads[:, 1] += round(y * self._scale + face.size * fonts.CAP_HEIGHT / 2)
        quads[:, 12:] = _rgba(color) * 2
        self._add(quads)
        return width / self._scale

    def _stamp(self, rect: Rect, place: tuple[int, int, int, int], color: Color, radius: float) -> None:
        u, v, width, height = place
        x, y = round(rect.x * self._scale) + width / 2, round(rect.y * self._scale) + height / 2
        form = width / 2, height / 2, 1, 0, radius * self._scale, FILLED
        self._rows.append((x, y, *form, u, v, 0, 0, *_rgba(color) * 2))

    def _add(self, quads: Array) -> None:
        if self._rows:
            self._chunks.append(np.array(self._rows, np.float32))
            self._rows = []
        self._chunks.append(quads)

    def _snapped(self, rect: Rect) -> tuple[float, float, float, float]:
        """The centre and half size of `rect`, with its edges on whole pixels."""
        left, top, right, bottom = (
            round(edge * self._scale) for edge in (*rect[:2], rect.right, rect.bottom)
        )
        right, bottom = max(right, left + (rect.width > 0)), max(bottom, top + (rect.height > 0))
        return (left + right) / 2, (top + bottom) / 2, (right - left) / 2, (bottom - top) / 2

    def _pixel_size(self, rect: Rect) -> tuple[int, int]:
        return max(round(rect.width * self._scale), 1), max(round(rect.height * self._scale), 1)

    def _thickness(self, outline: float) -> float:
        return max(round(outline * self._scale), 1) if outline else FILLED
