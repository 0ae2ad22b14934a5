"""Rectangles in the 1280 × 720 layout. The origin is at the top left, and y grows downwards."""

from typing import NamedTuple, TypeAlias

from outlearn.ui.theme import GAP, HEIGHT, MARGIN, WIDTH

# A part of a window or a framebuffer, as OpenGL wants it: left, bottom, width and height.
Pixels: TypeAlias = tuple[int, int, int, int]


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Rect":
        return cls(x - width / 2, y - height / 2, width, height)

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def center(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def overlaps(self, other: "Rect") -> bool:
        side_by_side = self.right <= other.x or other.right <= self.x
        return not side_by_side and self.y < other.bottom and other.y < self.bottom

    def from_center(self, x: float, y: float) -> tuple[float, float]:
        """How far right of the centre a point lies, and how far up."""
        return x - self.center[0], self.center[1] - y

    def fitting_scale(self, width: float, height: float) -> float:
        return min(self.width / width, self.height / height)

    def inset(self, sides: float, ends: float | None = None) -> "Rect":
        ends = sides if ends is None else ends
        return Rect(self.x + sides, self.y + ends, self.width - 2 * sides, self.height - 2 * ends)

    def moved(self, right: float, down: float) -> "Rect":
        return Rect(self.x + right, self.y + down, self.width, self.height)

    def centered(self, width: float, height: float) -> "Rect":
        return self.inset((self.width - width) / 2, (self.height - height) / 2)

    def split_top(self, height: float, gap: float = GAP) -> tuple["Rect", "Rect"]:
        """The top `height`, and the rest. A negative height counts from the bottom."""
        height = height if height >= 0 else self.height + height - gap
        rest = Rect(self.x, self.y + height + gap, self.width, self.height - height - gap)
        return self._replace(height=height), rest

    def split_left(self, width: float, gap: float = GAP) -> tuple["Rect", "Rect"]:
        """The left `width`, and the rest. A negative width counts from the right."""
        width = width if width >= 0 else self.width + width - gap
        rest = Rect(self.x + width + gap, self.y, self.width - width - gap, self.height)
        return self._replace(width=width), rest

    def rows(self, count: int, gap: float = 8, height: float | None = None) -> list["Rect"]:
        """Rows from the top, which share the whole height unless given one."""
        height = height or (self.height - gap * (count - 1)) / max(count, 1)
        return [Rect(self.x, self.y + row * (height + gap), self.width, height) for row in range(count)]

    def columns(self, count: int, gap: float = GAP, width: float | None = None) -> list["Rect"]:
        width = width or (self.width - gap * (count - 1)) / max(count, 1)
        return [Rect(self.x + column * (width + gap), self.y, width, self.height) for column in range(count)]


FULL = Rect(0, 0, WIDTH, HEIGHT)
HEADER = Rect(MARGIN, 24, WIDTH - 2 * MARGIN, 60)
CONTENT = Rect(MARGIN, 100, WIDTH - 2 * MARGIN, 556)
FOOTER = Rect(MARGIN, 674, WIDTH - 2 * MARGIN, 32)


def letterbox(width: int, height: int) -> Pixels:
    """The largest centred part of a framebuffer that has the layout's shape."""
    scale = min(width / WIDTH, height / HEIGHT)
    across, up = max(round(WIDTH * scale), 16), max(round(HEIGHT * scale), 9)
    return (width - across) // 2, (height - up) // 2, across, up
