"""One texture that holds every glyph, icon and picture at the size at which it is shown."""

from collections.abc import Callable, Hashable

from arcade.gl import Context, Texture2D
from PIL import Image

FIRST_SIDE = 1024
SHELF_STEP = 8  # images of nearly one height share a shelf


class Atlas:
    """It grows when it is full, and an image keeps its place."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.texture = self._new_texture(FIRST_SIDE, FIRST_SIDE)
        self._places: dict[Hashable, tuple[int, int, int, int]] = {}
        self._shelves: dict[int, list[int]] = {}  # by height: where the next image goes
        self._used_height = 1  # to the shader, a place at (0, 0) means no picture
        self._kept: dict[int, object] = {}

    @property
    def pixels_used(self) -> int:
        return self.texture.width * self._used_height

    def keep_alive(self, image: object) -> None:
        """For an image that goes by its id, which another could take once it was freed."""
        self._kept[id(image)] = image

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
        height += -height % SHELF_STEP
        shelf = self._shelves.get(height)
        if shelf is None or shelf[0] + width > self.texture.width:
            shelf = self._shelves[height] = [0, self._used_height]
            self._used_height += height
            self._grow_to(width, self._used_height)
        shelf[0] += width
        return shelf[0] - width, shelf[1]

    def _grow_to(self, width: int, height: int) -> None:
        old = self.texture
        if width > old.width or height > old.height:
            size = max(width, 2 * FIRST_SIDE, old.width), max(height + FIRST_SIDE, old.height)
            self.texture = self._new_texture(*size)
            self.texture.write(old.read(), viewport=(0, 0, old.width, old.height))

    def _new_texture(self, width: int, height: int) -> Texture2D:
        return self._context.texture((width, height), filter=(self._context.NEAREST, self._context.NEAREST))
