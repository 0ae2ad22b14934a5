"""Labyrinth: the wooden tilt toy, in perspective."""

from outlearn.ui.scenes.labyrinth.scene import LabyrinthScene

__all__ = ["LabyrinthScene"]
