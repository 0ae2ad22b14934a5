"""Drawing into pictures instead of a window."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

import arcade
from PIL import Image

from outlearn.ui import theme
from outlearn.ui.graphics.baking import baking
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.graphics.painter import Painter


def layout_for(size: tuple[int, int]) -> Rect:
    """What a picture shows of the layout. In a small one, text keeps its size in pixels, to stay legible."""
    scale = max(size[1] / theme.HEIGHT, 1.0)
    return Rect(0, 0, size[0] / scale, size[1] / scale)


def snapshot(size: tuple[int, int], paint: Callable[[Painter], object]) -> Image.Image:
    """What `paint` puts in a picture of `size` pixels. It needs a window, which it leaves untouched."""
    with baking(layout_for(size), size) as (painter, picture):
        paint(painter)
    return Image.frombuffer("RGB", size, picture.read(components=4), "raw", "RGBX", 0, -1).convert("RGB")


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
