"""One texture that holds every glyph, icon and picture at the size at which it is shown."""

from collections.abc import Callable, Hashable

from arcade.gl import Context
from PIL import Image


class AtlasFull(Exception):
    """Clear the atlas and paint again."""


class Atlas:
    def __init__(self, context: Context, side: int) -> None:
        self.side = side
        self.texture = context.texture((side, side), filter=(context.NEAREST, context.NEAREST))
        self._places: dict[Hashable, tuple[int, int, int, int]] = {}
        self._shelves: dict[int, list[int]] = {}  # by height: where the next image goes
        self._used_height = 0

    def place(self, key: Hashable, draw: Callable[[], Image.Image]) -> tuple[int, int, int, int]:
        """The x, y, width and height of the image called `key`, drawn if need be. A grey one is a mask."""
        if key not in self._places:
            image = draw()
            if image.mode == "L":
                mask, image = image, Image.new("RGBA", image.size, "white")
                image.putalpha(mask)
            self._places[key] = place = (*self._reserve(*image.size), *image.size)
            self.texture.write(image.convert("RGBA").tobytes(), viewport=place)
        return self._places[key]

    def _reserve(self, width: int, height: int) -> tuple[int, int]:
        height += -height % 8
        shelf = self._shelves.get(height)
        if shelf is None or shelf[0] + width > self.side:
            if self._used_height + height > self.side or width > self.side:
                raise AtlasFull
            shelf = self._shelves[height] = [0, self._used_height]
            self._used_height += height
        shelf[0] += width
        return shelf[0] - width, shelf[1]
