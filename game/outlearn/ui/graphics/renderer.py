"""The GPU's side of painting. Everything is a quad: a rounded box, or a piece of the atlas."""

from functools import cache

import arcade
import numpy as np
from arcade.gl import BufferDescription

from outlearn.sim import Array
from outlearn.ui.graphics.atlas import Atlas
from outlearn.ui.graphics.fonts import Face
from outlearn.ui.graphics.layout import Viewport
from outlearn.ui.theme import WIDTH

# A quad's columns, in pixels: centre and half size; direction, corner radius and outline; atlas place
# (negative for none), slant and whether the fade runs downwards; colour; the colour that it fades to.
COLUMNS = 20
CORNERS = np.array([0, 1, 2, 2, 1, 3], np.uint32)
MAX_CACHED_LINES = 1000
FIRST_ATLAS_SIDE = 1024

VERTEX_SHADER = """
#version 330
uniform vec2 size;
in vec4 box, form, extra, start, end;
out vec2 local;
out vec4 color;
flat out vec4 shape;
flat out vec2 origin;
void main() {
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    // Shapes get a pixel of room for their soft edge.
    local = (corner * 2.0 - 1.0) * (box.zw + (extra.x < 0.0 ? 1.0 : 0.0));
    vec2 at = box.xy + form.xy * (local.x - extra.z * local.y) + vec2(-form.y, form.x) * local.y;
    gl_Position = vec4((at / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    color = mix(start, end, extra.w > 0.0 ? corner.y : corner.x) / 255.0;
    shape = vec4(box.zw - form.z, form.zw);
    origin = extra.x < 0.0 ? vec2(-1.0) : extra.xy + box.zw;
}
"""
FRAGMENT_SHADER = """
#version 330
uniform sampler2D atlas;
in vec2 local;
in vec4 color;
flat in vec4 shape;
flat in vec2 origin;
out vec4 result;
void main() {
    vec2 beyond = abs(local) - shape.xy;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - shape.z;
    result = color;
    result.a *= clamp(0.5 - outside, 0.0, 1.0) * clamp(0.5 + outside + shape.w, 0.0, 1.0);
    if (origin.x >= 0.0) result *= texelFetch(atlas, ivec2(origin + local), 0);
}
"""
FILLED = 1e6  # an outline so thick that it fills any shape


class Renderer:
    """One for each window. Quads painted in an older `generation` must be painted again."""

    def __init__(self, context: arcade.ArcadeContext) -> None:
        self.context = context
        self.program = context.program(vertex_shader=VERTEX_SHADER, fragment_shader=FRAGMENT_SHADER)
        self.scale = 1.0
        self.text_scale = 1.0
        self.generation = 0
        self.clear()

    def clear(self, side: int = FIRST_ATLAS_SIDE) -> None:
        self.generation += 1
        self.atlas = Atlas(self.context, side)
        self.pictures: dict[int, object] = {}  # kept alive, since the atlas knows them by id
        self._lines: dict[tuple[Face, str], Array] = {}

    def make_room(self) -> None:
        """Empty a full atlas, and enlarge it until it could hold the whole layout twice."""
        side = self.atlas.side
        self.clear(side * 2 if side < 1.5 * WIDTH * self.scale else side)

    def fit(self, viewport: Viewport, text_scale: float) -> None:
        scale = self.pixel_size(viewport)[0] / WIDTH
        if (scale, text_scale) != (self.scale, self.text_scale):
            self.scale, self.text_scale = scale, text_scale
            self.clear()

    def pixel_size(self, viewport: Viewport) -> tuple[int, int]:
        """On a dense display, each of the window's units is several pixels."""
        ratio = self.context.window.get_pixel_ratio() if self.context.active_framebuffer.is_default else 1
        return int(viewport[2] * ratio), int(viewport[3] * ratio)

    def line_of_text(self, face: Face, text: str) -> Array:
        """Colourless quads for one line that starts at the origin, on the baseline."""
        if (face, text) not in self._lines:
            if len(self._lines) > MAX_CACHED_LINES:
                self._lines.clear()
            rows, pen = [], 0.0
            for letter in text:
                left, top, width, height = face.box(letter)
                if width and height:
                    u, v, _, _ = self.atlas.place((face, letter), lambda: face.draw(letter))  # noqa: B023
                    x, y = round(pen) + left + width / 2, top + height / 2
                    rows.append((x, y, width / 2, height / 2, 1, 0, 0, FILLED, u, v))
                pen += face.advance(letter)
            quads = self._lines[face, text] = np.zeros((len(rows), COLUMNS), np.float32)
            quads[:, :10] = np.reshape(rows, (-1, 10))
        return self._lines[face, text]


_renderer_of = cache(Renderer)


def renderer() -> Renderer:
    """The current window's renderer."""
    return _renderer_of(arcade.get_window().ctx)


class QuadBatch:
    """Quads kept on the GPU."""

    def __init__(self, owner: Renderer) -> None:
        self._renderer = owner
        self._count = self._capacity = 0

    def write(self, quads: Array) -> None:
        context = self._renderer.context
        self._count = len(quads)
        if self._count > self._capacity:
            self._capacity = 2 * self._count
            self._vertices = context.buffer(reserve=self._capacity * 4 * COLUMNS * 4, usage="dynamic")
            indices = np.arange(self._capacity, dtype=np.uint32)[:, None] * 4 + CORNERS
            layout = BufferDescription(
                self._vertices, "4f 4f 4f 4f 4f", ["box", "form", "extra", "start", "end"]
            )
            self._geometry = context.geometry(
                [layout], context.buffer(data=indices.tobytes()), context.TRIANGLES
            )
        if self._count:
            self._vertices.write(np.repeat(quads, 4, axis=0).tobytes())

    def draw(self, viewport: Viewport) -> None:
        if not self._count:
            return
        context, program = self._renderer.context, self._renderer.program
        target = context.active_framebuffer
        before, target.viewport = target.viewport, viewport
        program["size"] = self._renderer.pixel_size(viewport)
        self._renderer.atlas.texture.use(0)
        with context.enabled_only(context.BLEND):
            context.blend_func = context.SRC_ALPHA, context.ONE_MINUS_SRC_ALPHA, context.ONE, context.ONE
            self._geometry.render(program, vertices=self._count * 6)
            context.blend_func = context.BLEND_DEFAULT
        target.viewport = before
