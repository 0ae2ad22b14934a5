"""What widgets and scenes paint with: shapes, text and pictures, in a part of the layout."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, TypeAlias

from PIL import Image, ImageDraw, ImageOps

from outlearn.ui import theme
from outlearn.ui.graphics import fonts
from outlearn.ui.graphics.layout import Pixels, Rect
from outlearn.ui.graphics.renderer import current_renderer
from outlearn.ui.graphics.shapes import Fill, Shapes, color_bytes, picture_shape
from outlearn.ui.graphics.surface import clear, confined
from outlearn.ui.theme import Color, Style

Align: TypeAlias = Literal["left", "center", "right"]
ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}
LINE_SPACING = 1.3
SMALLEST_FIT = 0.85  # text that does not fit shrinks to this share of its size before it is cut short
SCALED_TEXT_BELOW = 24  # headings are large enough at any text size
MAX_LABEL_PIXELS = 160
OVERSAMPLING = 4


class Painter(Shapes):
    """Paints `rect` of the layout onto `pixels` of the active framebuffer. `painting` makes one."""

    def __init__(self, rect: Rect, pixels: Pixels, text_scale: float) -> None:
        super().__init__(pixels[2] / rect.width)
        self.renderer = current_renderer()
        self.rect = rect
        self.pixels = pixels
        self.text_scale = text_scale  # the player's choice of text size

    @contextmanager
    def inside(self, rect: Rect, showing: Rect | None = None) -> Iterator["Painter"]:
        """A painter that is clipped to `rect`. With `showing`, that part of another layout fills it."""
        self.flush()
        with painting(showing or self.snapped(rect), self._pixels_of(rect), self.text_scale) as painter:
            yield painter

    def fit(self, width: float, height: float, x: float = 0.0, y: float = 0.0) -> float:
        """Set the camera to show `width` by `height` of a level's units round (x, y). Returns the scale."""
        scale = self.rect.fitting_scale(width, height)
        middle_x, middle_y = self.rect.center
        self.set_camera(middle_x - x * scale, middle_y + y * scale, scale)
        return scale

    def flush(self) -> None:
        """Draw what has been gathered. Only code that also draws by other means needs to call it."""
        area = self.rect.x * self.scale, self.rect.y * self.scale, *self.pixels[2:]
        shapes: list[bytes] = []
        for each in self.gathered:
            if isinstance(each, Fill):
                self.renderer.draw(b"".join(shapes), area)
                shapes.clear()
                with confined(self._pixels_of(each.rect)):
                    clear(each.color)
            else:
                shapes.append(each)
        self.renderer.draw(b"".join(shapes), area)
        self.gathered.clear()

    def fill(self, color: Color) -> None:
        """Cover the rectangle with an opaque colour, far faster than a box would."""
        self.gathered.clear()
        clear(color)

    def icon(self, rect: Rect, outline: Sequence[tuple[float, float]], color: Color) -> None:
        """A filled polygon whose corners run from 0 to 1 across `rect`. Each shape and size is cached."""

        def draw() -> Image.Image:
            mask = Image.new("L", (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING))
            ImageDraw.Draw(mask).polygon([(x * mask.width, y * mask.height) for x, y in outline], 255)
            return mask.reduce(OVERSAMPLING)

        size = self._pixel_size(rect)
        self._stamp(rect, self.renderer.atlas.place((tuple(outline), size), draw), color)

    def picture(self, rect: Rect, image: Image.Image, radius: float = 0, tint: Color = theme.WHITE) -> None:
        """An image that never changes, cropped to fill `rect`."""
        size, atlas = self._pixel_size(rect), self.renderer.atlas
        atlas.keep_alive(image)
        self._stamp(rect, atlas.place((id(image), size), lambda: ImageOps.fit(image, size)), tint, radius)

    def text(
        self,
        rect: Rect,
        text: str,
        style: Style = theme.BODY,
        color: Color = theme.TEXT,
        align: Align = "left",
    ) -> float:
        """One line, centred in the height of `rect` and made to fit its width. Returns the width used."""
        text, room = fonts.printable(text, style).replace("\n", " "), rect.width * self.scale + 1
        for face in self._faces(style):
            if face.width(text) <= room:
                break
        else:
            text = face.shorten(text, room)
        self._write(face, text, rect.x + rect.width * ALIGNMENTS[align], rect.center[1], color, align)
        return face.width(text) / self.scale

    def paragraph(
        self,
        rect: Rect,
        text: str,
        style: Style = theme.BODY,
        color: Color = theme.TEXT,
        align: Align = "left",
    ) -> float:
        """Wrapped lines from the top of `rect`, made to fit it. Returns the height used."""
        text, room = fonts.printable(text, style), rect.width * self.scale
        for face in self._faces(style):
            lines, pitch = face.wrap(text, room), face.size * LINE_SPACING / self.scale
            fitting = max(int(rect.height / pitch + 0.2), 1)
            if len(lines) <= fitting:
                break
        else:
            lines[fitting - 1 :] = [face.shorten(" ".join(lines[fitting - 1 :]) + "…", room)]
        x = rect.x + rect.width * ALIGNMENTS[align]
        for row, line in enumerate(lines):
            self._write(face, line, x, rect.y + (row + 0.5) * pitch, color, align)
        return len(lines) * pitch

    def label(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        color: Color,
        *,
        align: Align = "center",
        bold: bool = True,
    ) -> None:
        """Words that are part of a picture, such as a tile's number: the camera places and sizes them."""
        style = theme.FIGURE if bold else theme.BODY
        face = fonts.face(style, min(round(size * self.camera.scale), MAX_LABEL_PIXELS))
        self._write(face, fonts.printable(text, style), *self.place(x, y), color, align)

    def measure(self, text: str, style: Style = theme.BODY) -> float:
        return next(self._faces(style)).width(fonts.printable(text, style)) / self.scale

    def wrap(self, text: str, width: float, style: Style = theme.BODY) -> list[str]:
        return next(self._faces(style)).wrap(fonts.printable(text, style), width * self.scale)

    def wrapped_height(self, text: str, width: float, style: Style = theme.BODY) -> float:
        pitch = next(self._faces(style)).size * LINE_SPACING / self.scale
        return len(self.wrap(text, width, style)) * pitch

    def _faces(self, style: Style) -> Iterator[fonts.Face]:
        """The wanted size, then the smaller ones to fall back on."""
        wanted = self.text_scale if style.size < SCALED_TEXT_BELOW else 1.0
        for share in wanted, min(wanted, 1.0), SMALLEST_FIT:
            yield fonts.face(style, round(style.size * share * self.scale))

    def _write(self, face: fonts.Face, text: str, x: float, y: float, color: Color, align: Align) -> None:
        """On whole pixels, which keeps the letters sharp."""
        left = round(x * self.scale - face.width(text) * ALIGNMENTS[align])
        baseline = round(y * self.scale + face.size * fonts.CAP_HEIGHT / 2)
        self.gathered.append(self.renderer.line_of_text(face, text, left, baseline, color_bytes(color)))

    def _stamp(self, rect: Rect, place: tuple[int, int, int, int], color: Color, radius: float = 0) -> None:
        left, top = round(rect.x * self.scale), round(rect.y * self.scale)
        self.gathered.append(picture_shape(left, top, place, color_bytes(color), radius * self.scale))

    def _pixels_of(self, rect: Rect) -> Pixels:
        rect = self.snapped(rect)
        left = self.pixels[0] + round((rect.x - self.rect.x) * self.scale)
        bottom = self.pixels[1] + round((self.rect.bottom - rect.bottom) * self.scale)
        return left, bottom, *self._pixel_size(rect)

    def _pixel_size(self, rect: Rect) -> tuple[int, int]:
        return max(round(rect.width * self.scale), 1), max(round(rect.height * self.scale), 1)


@contextmanager
def painting(rect: Rect, pixels: Pixels, text_scale: float = 1.0) -> Iterator[Painter]:
    """Show `rect` of the layout on `pixels` of the active framebuffer, and draw nowhere else."""
    painter = Painter(rect, pixels, text_scale)
    with confined(pixels):
        yield painter
        painter.flush()
