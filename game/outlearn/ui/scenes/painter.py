"""Smooth shapes and text, gathered into one draw call."""

import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial

import arcade
import numpy as np
from arcade.gl import BufferDescription, Framebuffer
from arcade.types import Rect
from PIL import Image
from pyglet import gl

from outlearn.ui import theme
from outlearn.ui.graphics import fonts
from outlearn.ui.graphics.atlas import Atlas, AtlasFull
from outlearn.ui.graphics.surface import (
    PictureCache,
    Pixels,
    blending,
    confined,
    copy_upside_down,
    device_pixels,
    drawing_into,
    load_program,
)
from outlearn.ui.scenes.shapes import SHAPE, Color, Shapes, color_bytes, pack_shape

SHAPES_PER_DRAW = 4096
BACKDROP_CACHE_PIXELS = 6_000_000
FIRST_ATLAS_SIDE, ROOMY_ATLAS_SIDE = 1024, 2048
MAX_TEXT_PIXELS = 160


class Painter(Shapes):
    """Use it inside `with painter.inside(rect)`, whose units hold until `look` chooses others."""

    def __init__(self, context: arcade.ArcadeContext) -> None:
        super().__init__()
        self.context = context
        self.pixel = 1.0  # the size of a device pixel in the rectangle's coordinates
        self._program = load_program(context, "shape", "shape")
        self._vertices = context.buffer(reserve=SHAPES_PER_DRAW * 4 * SHAPE.itemsize, usage="stream")
        indices = np.arange(SHAPES_PER_DRAW)[:, None] * 4 + [0, 1, 2, 2, 1, 3]
        layout = BufferDescription(
            self._vertices, "4f 4f 2f 4f 4f1 4f1", [f"in_{name}" for name in SHAPE.names or ()]
        )
        self._geometry = context.geometry([layout], context.buffer(data=indices.astype("u4").tobytes()))
        self._backdrops: PictureCache[Framebuffer] = PictureCache(BACKDROP_CACHE_PIXELS)
        self._baking = 0  # how many pictures are being painted, one for another
        self._letters = lru_cache(maxsize=1024)(self._lay_out)
        self._clear_atlas(FIRST_ATLAS_SIDE)
        self.rect = arcade.LBWH(0, 0, 1, 1)
        self.pixels: Pixels = (0, 0, 1, 1)

    @contextmanager
    def inside(self, rect: Rect, pixels: Pixels | None = None) -> Iterator["Painter"]:
        """Clip to `rect`, whose coordinates are those that Arcade's own drawing would use."""
        self.flush()
        outer = self.rect, self.pixels, self.pixel, self._view
        self.rect, self.pixels = rect, pixels or self._pixels_of(rect)
        self.pixel = max(rect.width, 1e-6) / self.pixels[2]
        self.look()
        try:
            with confined(self.pixels):
                yield self
                self.flush()
        finally:
            self._shapes.clear()
            self.rect, self.pixels, self.pixel, self._view = outer

    def backdrop(self, key: Hashable, paint: Callable[[], None]) -> None:
        """Fill the rectangle with what `paint` draws. It is called once for each `key` and size."""
        size, view = self.pixels[2:], self._view

        def bake() -> Framebuffer:
            with self.baking(self.rect, size) as picture:
                self.look(*view)
                paint()
            with self.baking(self.rect, size) as flipped:
                copy_upside_down(self.context, picture, self.pixels)
            return flipped

        self.flush()
        copy_upside_down(self.context, self._backdrops.get((key, size), size[0] * size[1], bake), self.pixels)

    @contextmanager
    def baking(self, rect: Rect, size: tuple[int, int], ground: Color = (0, 0, 0)) -> Iterator[Framebuffer]:
        """Paint what lies in `rect` into a new picture of `size` pixels, instead of the window."""
        self.flush()
        self.context.gc()
        self._baking += 1
        try:
            with drawing_into(self.context, size) as picture, self.inside(rect, (0, 0, *size)):
                picture.clear(color=arcade.types.Color(*ground))
                yield picture
        finally:
            self._baking -= 1

    def shade(self, shader: str, blend: tuple[int, int, int, int], **uniforms: object) -> None:
        """Run a fragment shader from the assets over the whole rectangle. It is slow: do it while baking."""
        self.flush()
        program, rect = load_program(self.context, "cover", shader), self.rect
        x, y, scale = self._view
        corners = (rect.left - x, rect.bottom - y, rect.right - x, rect.top - y)
        for name, value in {**uniforms, "corners": [edge / scale for edge in corners]}.items():
            program[name] = value
        with blending(self.context, blend):
            self.context.geometry().render(program, mode=self.context.TRIANGLE_STRIP, vertices=4)

    @property
    def hairline(self) -> float:
        """The size of a device pixel in the present units."""
        return self.pixel / self._view[2]

    def fill(self, color: Color) -> None:
        """Cover the rectangle with an opaque colour, far faster than a box would."""
        self._shapes.clear()
        gl.glClearColor(color[0] / 255, color[1] / 255, color[2] / 255, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)

    def text(
        self,
        words: str,
        x: float,
        y: float,
        size: float,
        color: Color,
        align: float = 0.5,
        bold: bool = True,
        room: float = math.inf,
    ) -> None:
        """One upright line, centred on `y` and cut to `room`. `align` is 0 for left, and 1 for right."""
        x, y = self.place(x, y)
        pixel, rect = self.pixel, self.rect
        # Whole pixels keep the letters sharp.
        x = rect.left + round((x - rect.left) / pixel) * pixel
        y = rect.bottom + round((y - rect.bottom) / pixel) * pixel
        arguments = (
            words,
            x,
            y,
            self._face(size, bold),
            pixel,
            color_bytes(color),
            align,
            room / self.hairline,
        )
        try:
            letters = self._letters(*arguments)
        except AtlasFull:
            self.flush()
            self._clear_atlas(ROOMY_ATLAS_SIDE)
            letters = self._letters(*arguments)
        self._shapes.append(letters)

    def text_width(self, words: str, size: float, bold: bool = True) -> float:
        return self._face(size, bold).width(words) * self.hairline

    def flush(self) -> None:
        """Draw what has been gathered. Only code that also draws by other means needs to call it."""
        if not self._shapes:
            return
        shapes = np.frombuffer(b"".join(self._shapes), f"V{SHAPE.itemsize}")
        self._shapes.clear()
        rect = self.rect
        self._program["area"] = rect.x, rect.y, rect.width / 2, rect.height / 2
        self._program["pixel"] = self.pixel
        self._atlas.texture.use(0)
        with blending(self.context):
            for first in range(0, len(shapes), SHAPES_PER_DRAW):
                batch = shapes[first : first + SHAPES_PER_DRAW]
                self._vertices.write(np.repeat(batch, 4).tobytes())
                self._geometry.render(self._program, vertices=6 * len(batch))

    def _pixels_of(self, rect: Rect) -> Pixels:
        if not self._baking:
            return device_pixels(self.context, rect)
        edges = (rect.left - self.rect.left, rect.bottom - self.rect.bottom, rect.width, rect.height)
        left, bottom, width, height = (round(edge / self.pixel) for edge in edges)
        return self.pixels[0] + left, self.pixels[1] + bottom, max(width, 1), max(height, 1)

    def _face(self, size: float, bold: bool) -> fonts.Face:
        pixels = min(round(size / self.hairline), MAX_TEXT_PIXELS)
        return fonts.face(theme.FIGURE if bold else theme.BODY, pixels)

    def _clear_atlas(self, side: int) -> None:
        self._atlas = Atlas(self.context, side)
        self._atlas.place("the texel that plain shapes read", lambda: Image.new("L", (1, 1), 255))
        self._letters.cache_clear()

    def _lay_out(
        self,
        words: str,
        x: float,
        y: float,
        face: fonts.Face,
        pixel: float,
        color: bytes,
        align: float,
        room: float,
    ) -> bytes:
        words = face.shorten(fonts.printable(words, face.style), room)
        pen, baseline = -align * face.width(words), -round(face.size * fonts.CAP_HEIGHT / 2)
        letters = []
        for letter in words:
            left, top, width, height = face.box(letter)
            if width and height:
                u, v, _, _ = self._atlas.place((face, letter), partial(face.draw, letter))
                centre = (
                    x + (round(pen) + left + width / 2) * pixel,
                    y + (baseline - top - height / 2) * pixel,
                )
                box = *centre, width * pixel / 2, height * pixel / 2
                letters.append(pack_shape(*box, 0, 0, 0, 0, 0, 1, u, v + height, u + width, v, color, color))
            pen += face.advance(letter)
        return b"".join(letters)


@lru_cache(maxsize=4)
def painter_for(context: arcade.ArcadeContext) -> Painter:
    return Painter(context)


def current_painter() -> Painter:
    """The one painter of the open window."""
    return painter_for(arcade.get_window().ctx)
