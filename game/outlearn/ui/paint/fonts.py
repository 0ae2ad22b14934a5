"""Measuring, fitting and drawing letters. All sizes here are in pixels."""

from functools import lru_cache

from arcade.resources import resolve
from PIL import Image, ImageDraw, ImageFont

from outlearn.ui.theme import Style

# It has the Greek, Cyrillic and arrows that the game's own fonts lack.
SPARE_FONT = ":system:fonts/ttf/Liberation/Liberation_Sans_Regular.ttf"
NO_SUCH_LETTER = "\uffff"
CAP_HEIGHT = 0.7  # as a share of the size
MAX_LETTERS = 2000  # more than any screen can show


@lru_cache(maxsize=128)
def _font(path: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def _font_with(path: str, letter: str) -> str:
    font = _font(path, 16)
    lacks = font.getbbox(letter) == font.getbbox(NO_SUCH_LETTER) and (
        bytes(font.getmask(letter)) == bytes(font.getmask(NO_SUCH_LETTER))
    )
    return str(resolve(SPARE_FONT)) if lacks and letter != " " else path


class Face:
    """A style at one size."""

    def __init__(self, style: Style, size: int) -> None:
        self.style = style
        self.size = size
        self._advances: dict[str, float] = {}
        self._boxes: dict[str, tuple[int, int, int, int]] = {}

    def advance(self, letter: str) -> float:
        if letter not in self._advances:
            like = "0" if self.style.even_digits and letter.isdigit() else letter
            self._advances[letter] = self._length(like) + round(self.style.tracking * self.size)
        return self._advances[letter]

    def width(self, text: str) -> float:
        return sum(map(self.advance, text))

    def box(self, letter: str) -> tuple[int, int, int, int]:
        """A letter's left, top, width and height, from the pen's place on the baseline."""
        if letter not in self._boxes:
            left, top, right, bottom = map(int, self._font(letter).getbbox(letter, anchor="ls"))
            centring = int(self.advance(letter) - self._length(letter)) // 2 * self.style.even_digits
            self._boxes[letter] = left + centring, top, right - left, bottom - top
        return self._boxes[letter]

    def draw(self, letter: str) -> Image.Image:
        font = self._font(letter)
        left, top, *_ = font.getbbox(letter, anchor="ls")
        image = Image.new("L", self.box(letter)[2:])
        ImageDraw.Draw(image).text((-left, -top), letter, 255, font, anchor="ls")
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

    def _fitting(self, text: str, width: float) -> int:
        for count, letter in enumerate(text):
            width -= self.advance(letter)
            if width < 0:
                return count
        return len(text)

    def _font(self, letter: str) -> ImageFont.FreeTypeFont:
        return _font(_font_with(self.style.font, letter), self.size)

    def _length(self, letter: str) -> float:
        return self._font(letter).getlength(letter)


@lru_cache(maxsize=256)
def face(style: Style, size: int) -> Face:
    return Face(style, max(size, 2))


def printable(text: str, style: Style) -> str:
    text = text[:MAX_LETTERS].upper() if style.capitals else text[:MAX_LETTERS]
    return text if text.isprintable() else "".join(c if c.isprintable() or c == "\n" else " " for c in text)
