"""Where drawing goes: a rectangle of the window, or an off-screen picture that is drawn once and kept."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Generic, TypeVar

from arcade import ArcadeContext
from arcade.gl import Framebuffer, Program
from pyglet import gl

from outlearn.paths import ASSETS
from outlearn.ui.graphics.layout import Pixels
from outlearn.ui.theme import Color

Item = TypeVar("Item")

MAX_PICTURES = 32  # in one cache

# Ways to blend. Each leaves an opaque picture opaque.
OVER = (gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
MULTIPLY = (gl.GL_DST_COLOR, gl.GL_ZERO, gl.GL_ZERO, gl.GL_ONE)
REPLACE = (gl.GL_ONE, gl.GL_ZERO, gl.GL_ONE, gl.GL_ZERO)


@lru_cache(maxsize=16)
def load_program(context: ArcadeContext, vertex: str, fragment: str) -> Program:
    def source(name: str) -> str:
        return (ASSETS / "shaders" / name).read_text()

    fragment_shader = source(f"{fragment}.frag").replace('#include "noise.glsl"', source("noise.glsl"))
    return context.program(vertex_shader=source(f"{vertex}.vert"), fragment_shader=fragment_shader)


def clear(color: Color) -> None:
    """Fill all that may be drawn on."""
    gl.glClearColor(*(part / 255 for part in (*color, 255)[:4]))
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)


@contextmanager
def _keeping_bounds() -> Iterator[Pixels]:
    """Puts the viewport and the scissor back afterwards. Gives the scissor."""
    viewport, scissor = (gl.GLint * 4)(), (gl.GLint * 4)()
    gl.glGetIntegerv(gl.GL_VIEWPORT, viewport)
    gl.glGetIntegerv(gl.GL_SCISSOR_BOX, scissor)
    try:
        yield scissor[0], scissor[1], scissor[2], scissor[3]
    finally:
        gl.glViewport(*viewport)
        gl.glScissor(*scissor)


@contextmanager
def confined(pixels: Pixels) -> Iterator[None]:
    """Draw only into `pixels`, and within any scissor that the caller has set."""
    with _keeping_bounds() as outer:
        left, bottom = max(pixels[0], outer[0]), max(pixels[1], outer[1])
        right = min(pixels[0] + pixels[2], outer[0] + outer[2])
        top = min(pixels[1] + pixels[3], outer[1] + outer[3])
        gl.glViewport(*pixels)
        gl.glScissor(left, bottom, max(right - left, 0), max(top - bottom, 0))
        yield


@contextmanager
def drawing_into(context: ArcadeContext, size: tuple[int, int]) -> Iterator[Framebuffer]:
    """Draw into a new picture instead."""
    with _keeping_bounds():
        texture = context.texture(size, wrap_x=context.CLAMP_TO_EDGE, wrap_y=context.CLAMP_TO_EDGE)
        # Arcade cannot ask for the window's own order of colours. See copy_upside_down.
        texture.use(0)
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, *size, 0, gl.GL_BGRA, gl.GL_UNSIGNED_BYTE, None)
        with context.framebuffer(color_attachments=[texture]).activate() as picture:
            yield picture


def copy_upside_down(context: ArcadeContext, picture: Framebuffer, pixels: Pixels) -> None:
    """Software OpenGL stores a window top row first. From a picture stored alike, this is a plain copy of
    memory, far faster than any drawing."""
    left, bottom, width, height = pixels
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, picture.glo)  # type: ignore[attr-defined]
    corners = (left, bottom, left + width, bottom + height)
    gl.glBlitFramebuffer(0, picture.height, picture.width, 0, *corners, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, context.active_framebuffer.glo)  # type: ignore[attr-defined]


class PictureCache(Generic[Item]):
    """Keeps the most recently used items, up to a total number of pixels."""

    def __init__(self, max_pixels: int) -> None:
        self._max_pixels, self._pixels = max_pixels, 0
        self._items: OrderedDict[Hashable, tuple[Item, int]] = OrderedDict()

    def get(self, key: Hashable, pixels: int, make: Callable[[], Item]) -> Item:
        items = self._items
        if key not in items:
            while len(items) >= MAX_PICTURES or (len(items) > 1 and self._pixels + pixels > self._max_pixels):
                self._pixels -= items.popitem(last=False)[1][1]
            items[key] = make(), pixels
            self._pixels += pixels
        items.move_to_end(key)
        return items[key][0]


def set_blending(context: ArcadeContext, factors: tuple[int, int, int, int] = OVER) -> None:
    """Whatever draws calls this first, so nothing has to be put back."""
    if factors == REPLACE:
        context.disable(context.BLEND)
    else:
        context.enable(context.BLEND)
        context.blend_func = factors
