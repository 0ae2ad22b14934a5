"""A copy of the window's picture, to show again while nothing in it changes."""

import arcade
from pyglet import gl

from outlearn.ui.graphics.surface import copy_upside_down, drawing_into


class FrozenFrame:
    def __init__(self, window: arcade.Window) -> None:
        """Copies what has been drawn so far in this frame."""
        self._context = window.ctx
        width, height = window.get_framebuffer_size()
        self.size = width, height
        with drawing_into(window.ctx, self.size) as self._picture:
            gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
            source, target = (0, height, width, 0), (0, 0, width, height)
            gl.glBlitFramebuffer(*source, *target, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)

    def draw(self) -> None:
        copy_upside_down(self._context, self._picture, (0, 0, *self.size))
