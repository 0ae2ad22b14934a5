"""The learning lab: a hub, the grid world and the Markov lab."""

from outlearn.ui.screens.lab.hub import LabScreen

__all__ = ["LabScreen"]
