"""Watching a run as it trains."""

from outlearn.ui.screens.live.screen import LiveScreen

__all__ = ["LiveScreen"]
