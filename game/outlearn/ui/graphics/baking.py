"""Pictures that are painted once and kept, since software OpenGL is slow to cover many pixels."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache

from arcade.gl import Framebuffer

from outlearn.ui.graphics import surface
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.graphics.painter import Painter, painting
from outlearn.ui.graphics.renderer import Renderer, current_renderer
from outlearn.ui.graphics.surface import PictureCache, copy_upside_down, drawing_into
from outlearn.ui.theme import Color

BACKDROP_CACHE_PIXELS = 6_000_000


@contextmanager
def baking(
    rect: Rect, size: tuple[int, int], ground: Color = (0, 0, 0)
) -> Iterator[tuple[Painter, Framebuffer]]:
    """Paint `rect` of the layout into a new picture of `size` pixels."""
    context = current_renderer().context
    context.gc()
    with drawing_into(context, size) as picture, painting(rect, (0, 0, *size)) as painter:
        painter.fill(ground)
        yield painter, picture


def paint_backdrop(painter: Painter, key: Hashable, paint: Callable[[Painter], None]) -> None:
    """Cover the painter's rectangle with what `paint` draws. It is called once for each `key` and size."""
    context, size = painter.renderer.context, painter.pixels[2:]

    def bake() -> Framebuffer:
        with baking(painter.rect, size) as (baker, picture):
            baker.camera = painter.camera
            paint(baker)
        with drawing_into(context, size) as flipped:
            copy_upside_down(context, picture, (0, 0, *size))
        return flipped

    painter.gathered.clear()
    picture = _backdrops(painter.renderer).get((key, size), size[0] * size[1], bake)
    copy_upside_down(context, picture, painter.pixels)


def shade(painter: Painter, shader: str, blend: tuple[int, int, int, int], **uniforms: object) -> None:
    """Run a fragment shader from the assets over the painter's rectangle. It is slow: do it while baking."""
    painter.flush()
    context, camera, rect = painter.renderer.context, painter.camera, painter.rect
    left, right = ((x * painter.scale - camera.x) / camera.scale for x in (rect.x, rect.right))
    low, high = ((y * painter.scale - camera.y) / camera.y_scale for y in (rect.bottom, rect.y))
    program = surface.load_program(context, "cover", shader)
    for name, value in {**uniforms, "corners": (left, low, right, high)}.items():
        program[name] = value
    surface.set_blending(context, blend)
    context.geometry().render(program, mode=context.TRIANGLE_STRIP, vertices=4)


@cache
def _backdrops(renderer: Renderer) -> PictureCache[Framebuffer]:
    return PictureCache(BACKDROP_CACHE_PIXELS)
