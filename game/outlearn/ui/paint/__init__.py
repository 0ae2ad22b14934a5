"""Shapes, text and pictures, gathered into one draw call and sharp at any size."""

from outlearn.ui.paint.painter import Align, Painter
from outlearn.ui.paint.renderer import QuadBatch, Renderer, renderer

__all__ = ["Align", "Painter", "QuadBatch", "Renderer", "renderer"]
