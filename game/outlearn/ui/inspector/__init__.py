"""The inspector: what a player senses, chooses, expects and earns, beside the scene."""

from outlearn.ui.inspector.overlay import Inspector

__all__ = ["Inspector"]
