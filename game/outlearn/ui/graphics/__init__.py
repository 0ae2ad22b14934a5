"""The one painter: shapes, text and pictures, gathered into few draw calls and sharp at any size."""

from outlearn.ui.graphics.painter import Align, Painter, painting

__all__ = ["Align", "Painter", "painting"]
