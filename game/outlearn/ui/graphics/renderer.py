"""The GPU's side of painting: the one shader, its atlas, and text laid out as pieces of that atlas."""

from functools import cache, lru_cache, partial

import arcade
import numpy as np
from arcade.gl import BufferDescription

from outlearn.ui.graphics.atlas import Atlas
from outlearn.ui.graphics.fonts import Face
from outlearn.ui.graphics.layout import Pixels
from outlearn.ui.graphics.shapes import SHAPE, picture_shape
from outlearn.ui.graphics.surface import load_program, set_blending

SHAPES_PER_DRAW = 4096
CORNERS = 0, 1, 2, 2, 1, 3
CACHED_LINES = 2048
# The atlas is emptied once it holds this many pixels, and as many again as three frames have.
ATLAS_PIXELS, ATLAS_FRAMES = 1_000_000, 3


class Renderer:
    """One for each window. Shapes that were gathered with another `atlas` must be painted again."""

    def __init__(self, context: arcade.ArcadeContext) -> None:
        self.context = context
        self.atlas = Atlas(context)
        self.line_of_text = lru_cache(CACHED_LINES)(self._lay_out)
        self._glyph = cache(self._place_glyph)
        self._program = load_program(context, "shape", "shape")
        self._vertices = context.buffer(reserve=SHAPES_PER_DRAW * 4 * SHAPE.itemsize, usage="stream")
        names = [f"in_{name}" for name in SHAPE.names or ()]
        layout = BufferDescription(self._vertices, "4f 4f 3f 2f 4f1 4f1", names)
        indices = np.arange(SHAPES_PER_DRAW)[:, None] * 4 + CORNERS
        self._geometry = context.geometry([layout], context.buffer(data=indices.astype("u4").tobytes()))

    def begin_frame(self, width: int, height: int) -> None:
        """Within a frame the atlas only grows, since what has been gathered points into it."""
        if self.atlas.pixels_used > ATLAS_PIXELS + ATLAS_FRAMES * width * height:
            self.atlas = Atlas(self.context)
            self.line_of_text.cache_clear()
            self._glyph.cache_clear()

    def draw(self, records: bytes, area: tuple[float, float, float, float]) -> None:
        """`area` is the left, top, width and height, in the records' pixels, of the viewport."""
        if not records:
            return
        shapes = np.frombuffer(records, f"V{SHAPE.itemsize}")
        self._program["area"] = area
        self.atlas.texture.use(0)
        set_blending(self.context)
        for first in range(0, len(shapes), SHAPES_PER_DRAW):
            batch = shapes[first : first + SHAPES_PER_DRAW]
            self._vertices.write(batch.repeat(4).tobytes())
            self._geometry.render(self._program, vertices=len(CORNERS) * len(batch))

    def _lay_out(self, face: Face, text: str, left: int, baseline: int, color: bytes) -> bytes:
        letters, pen = [], 0.0
        for letter in text:
            right, down, place, advance = self._glyph(face, letter)
            if place:
                letters.append(picture_shape(left + round(pen) + right, baseline + down, place, color))
            pen += advance
        return b"".join(letters)

    def _place_glyph(self, face: Face, letter: str) -> tuple[int, int, Pixels | None, float]:
        """Its offset from the pen, its place in the atlas unless it is blank, and its advance."""
        right, down, width, height = face.box(letter)
        place = self.atlas.place((face, letter), partial(face.draw, letter)) if width and height else None
        return right, down, place, face.advance(letter)


_renderer_of = cache(Renderer)


def current_renderer() -> Renderer:
    return _renderer_of(arcade.get_window().ctx)
