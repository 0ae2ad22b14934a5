"""Shapes, text and pictures, gathered into one draw call and sharp at any size."""

from outlearn.ui.graphics.painter import Align, Painter
from outlearn.ui.graphics.renderer import QuadBatch, Renderer, renderer

__all__ = ["Align", "Painter", "QuadBatch", "Renderer", "renderer"]
