"""Measuring, fitting and drawing letters. All sizes here are in pixels."""

import math
from functools import cache, lru_cache
from itertools import product

from PIL import Image, ImageDraw, ImageFont

from outlearn.ui.theme import DISPLAY_FONT, Style

CAP_HEIGHT = 0.7  # as a share of the size
MAX_LETTERS = 2000  # more than any screen can show
CACHED_WIDTHS = 256  # of lines, in each face
# The display font is drawn large, thickened, and squeezed down to its size.
DISPLAY_WIDTH = 0.66  # as a share of its natural width
DISPLAY_THICKENING = 0.024, 0.006  # on each side, across and up, as shares of the size
DISPLAY_OVERSAMPLING = 3


@lru_cache(maxsize=128)
def _font(path: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


class Face:
    """A style at one size."""

    def __init__(self, style: Style, size: int) -> None:
        self.style = style
        self.size = size
        self.advance = cache(self._advance)
        self.width = lru_cache(CACHED_WIDTHS)(self._width)

    def box(self, letter: str) -> tuple[int, int, int, int]:
        """A letter's left, top, width and height, from the pen's place on the baseline."""
        left, top, right, bottom = self._edges(letter)
        return left, top, right - left, bottom - top

    def draw(self, letter: str) -> Image.Image:
        left, top, width, height = self.box(letter)
        image = Image.new("L", (width, height))
        ImageDraw.Draw(image).text((-left, -top), letter, 255, _font(self.style.font, self.size), anchor="ls")
        return image

    def shorten(self, text: str, width: float) -> str:
        if self.width(text) <= width:
            return text
        if self.advance("…") > width:
            return ""
        return text[: self._fitting(text, width - self.advance("…"))].rstrip() + "…"

    def wrap(self, text: str, width: float) -> list[str]:
        lines = []
        for rest in text.split("\n"):
            while (count := max(self._fitting(rest, width), 1)) < len(rest):
                space = rest.rfind(" ", 1, count + 1)
                end = space if space > 0 else count
                lines.append(rest[:end])
                rest = rest[end:].lstrip()
            lines.append(rest)
        return lines

    def _advance(self, letter: str) -> float:
        return self._length(letter) + round(self.style.tracking * self.size)

    def _width(self, text: str) -> float:
        return sum(map(self.advance, text))

    def _fitting(self, text: str, width: float) -> int:
        for count, letter in enumerate(text):
            width -= self.advance(letter)
            if width < 0:
                return count
        return len(text)

    def _length(self, letter: str) -> float:
        return _font(self.style.font, self.size).getlength(letter)

    def _edges(self, letter: str) -> tuple[int, ...]:
        return tuple(map(int, _font(self.style.font, self.size).getbbox(letter, anchor="ls")))


class DisplayFace(Face):
    """Narrow and heavy, for headings."""

    def __init__(self, style: Style, size: int) -> None:
        super().__init__(style, size)
        self._large = _font(style.font, size * DISPLAY_OVERSAMPLING)
        self._across = DISPLAY_OVERSAMPLING / DISPLAY_WIDTH  # large pixels to each final one
        self._thickening = [round(share * self._large.size) for share in DISPLAY_THICKENING]

    def draw(self, letter: str) -> Image.Image:
        left, top, width, height = self.box(letter)
        image = Image.new("L", (round(width * self._across), height * DISPLAY_OVERSAMPLING))
        mask = Image.new("L", image.size)
        pen = round(-left * self._across), -top * DISPLAY_OVERSAMPLING
        ImageDraw.Draw(mask).text(pen, letter, 255, self._large, anchor="ls")
        across, up = self._thickening
        for shift in product((0, across, 2 * across), {-up, up}):
            image.paste(255, shift, mask)
        return image.resize((width, height), Image.Resampling.BOX)

    def _length(self, letter: str) -> float:
        return round((self._large.getlength(letter) + 2 * self._thickening[0]) / self._across)

    def _edges(self, letter: str) -> tuple[int, ...]:
        left, top, right, bottom = self._large.getbbox(letter, anchor="ls")
        if top == bottom:
            return 0, 0, 0, 0
        across, up = self._thickening
        return (
            math.floor(left / self._across),
            math.floor((top - up) / DISPLAY_OVERSAMPLING),
            math.ceil((right + 2 * across) / self._across),
            math.ceil((bottom + up) / DISPLAY_OVERSAMPLING),
        )


@lru_cache(maxsize=256)
def face(style: Style, size: int) -> Face:
    kind = DisplayFace if style.font == str(DISPLAY_FONT) else Face
    return kind(style, max(size, 2))


def printable(text: str, style: Style) -> str:
    text = text[:MAX_LETTERS].upper() if style.capitals else text[:MAX_LETTERS]
    return text if text.isprintable() else "".join(c if c.isprintable() or c == "\n" else " " for c in text)
