"""Setting up a training run."""

from outlearn.ui.screens.train.screen import TrainScreen

__all__ = ["TrainScreen"]
