"""Letters rasterised at the very size they are shown, so that text shares a batch with shapes."""

from functools import lru_cache
from typing import NamedTuple

from arcade.gl import Context
from arcade.resources import resolve
from PIL import Image, ImageDraw, ImageFont

ATLAS_PIXELS = 1024
MAX_TEXT_PIXELS = 160
_FONT = ":system:fonts/ttf/Liberation/Liberation_Sans_{}.ttf"


class Glyph(NamedTuple):
    left: int  # from the pen
    bottom: int  # from the baseline
    width: int
    height: int
    advance: float
    atlas_x: int
    atlas_y: int


class AtlasFull(Exception):
    pass


@lru_cache(maxsize=64)
def font(pixels: int, bold: bool = True) -> ImageFont.FreeTypeFont:
    path = resolve(_FONT.format("Bold" if bold else "Regular"))
    return ImageFont.truetype(path, pixels, layout_engine=ImageFont.Layout.BASIC)


class GlyphAtlas:
    """Texel (0, 0) is white, for shapes that are not letters."""

    def __init__(self, context: Context) -> None:
        self.texture = context.texture(
            (ATLAS_PIXELS, ATLAS_PIXELS), components=1, filter=(context.NEAREST, context.NEAREST)
        )
        self.texture.write(b"\xff", viewport=(0, 0, 1, 1))
        self._glyphs: dict[tuple[str, int, bool], Glyph] = {}
        self.clear()

    def clear(self) -> None:
        self._glyphs.clear()
        self._x, self._y, self._row_height = 2, 0, 1

    def glyph(self, letter: str, pixels: int, bold: bool) -> Glyph:
        key = (letter, pixels, bold)
        if key not in self._glyphs:
            self._glyphs[key] = self._add(letter, font(pixels, bold))
        return self._glyphs[key]

    def _add(self, letter: str, face: ImageFont.FreeTypeFont) -> Glyph:
        left, top, right, bottom = map(int, face.getbbox(letter, anchor="ls"))
        width, height = right - left, bottom - top
        if self._x + width > ATLAS_PIXELS:
            self._x, self._y, self._row_height = 0, self._y + self._row_height + 1, 1
        if self._y + height > ATLAS_PIXELS:
            raise AtlasFull
        glyph = Glyph(left, -bottom, width, height, face.getlength(letter), self._x, self._y)
        if width and height:
            image = Image.new("L", (width, height))
            ImageDraw.Draw(image).text((-left, -top), letter, 255, face, anchor="ls")
            upright = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
            self.texture.write(upright.tobytes(), viewport=(self._x, self._y, width, height))
        self._x += width + 1
        self._row_height = max(self._row_height, height)
        return glyph
