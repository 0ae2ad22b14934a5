"""One sitting of training: from a config to a run folder with a playable model in it."""

from outlearn_training.session.loop import Observer, Result, train

__all__ = ["Observer", "Result", "train"]
