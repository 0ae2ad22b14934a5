"""Drawing into pictures instead of a window."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

import arcade
from arcade.types import Rect
from PIL import Image

from outlearn.ui.scenes.painter import current_painter


def snapshot(size: tuple[int, int], draw: Callable[[Rect], None]) -> Image.Image:
    """What `draw` puts in a rectangle of `size` pixels. It needs a window, which it leaves untouched."""
    rect = arcade.LBWH(0, 0, *size)
    with current_painter().baking(rect, size) as picture:
        draw(rect)
        pixels = picture.read(components=4)
    return Image.frombuffer("RGB", size, pixels, "raw", "RGBX", 0, -1).convert("RGB")


def open_plain_window(size: tuple[int, int], visible: bool) -> arcade.Window:
    with _keeping_the_current_window():
        return arcade.Window(*size, "Outlearn", antialiasing=False, visible=visible, resizable=True)


@cache
def hidden_window() -> arcade.Window:
    """The OpenGL context that all pictures share."""
    return open_plain_window((64, 64), visible=False)


@contextmanager
def using(window: arcade.Window) -> Iterator[None]:
    with _keeping_the_current_window():
        _make_current(window)
        yield


@contextmanager
def _keeping_the_current_window() -> Iterator[None]:
    before = None
    with suppress(RuntimeError):  # there is none
        before = arcade.get_window()
    try:
        yield
    finally:
        if before and before.context:
            _make_current(before)


def _make_current(window: arcade.Window) -> None:
    arcade.set_window(window)
    window.switch_to()
    arcade.ArcadeContext.activate(window.ctx)
