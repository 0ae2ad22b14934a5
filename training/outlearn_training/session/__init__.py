"""One sitting of training: from a config to a run folder with a playable model in it."""

from outlearn_training.session.observer import Observer, Result
from outlearn_training.session.start import own_globals, train, warm_up

__all__ = ["Observer", "Result", "own_globals", "train", "warm_up"]
