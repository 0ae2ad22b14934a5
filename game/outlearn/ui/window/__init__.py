"""The one window, and the work that it does between frames."""

from outlearn.ui.window.game_window import GameWindow

__all__ = ["GameWindow"]
