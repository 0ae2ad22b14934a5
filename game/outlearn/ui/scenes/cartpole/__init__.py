"""Cart-pole: a cart with a face, on a trestle bridge over a mountain lake."""

from outlearn.ui.scenes.cartpole.scene import CartPoleScene

__all__ = ["CartPoleScene"]
