"""The gate for actions that come from outside: other people's trainers and models."""

import math

import numpy as np
from numpy.typing import ArrayLike

from outlearn.errors import UserError
from outlearn.sim.per_arena import anywhere, unbatched
from outlearn.sim.spec import Array, Spec

POINTING = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
STICK_THRESHOLD = 0.3  # of its travel, past which a stick chooses a discrete action
KEY_THRESHOLD = np.sin(np.pi / 8)  # on an axis of a unit vector; it splits the circle evenly among eight ways


def legal_actions(spec: Spec, actions: ArrayLike, arenas: int) -> Array:
    """`actions` in the shape and type that `World.step` takes. Continuous ones are clipped to ±1."""
    space = spec.action_space
    given = np.asarray(actions)
    if given.dtype.kind not in "biuf" or given.size != arenas * math.prod(spec.action_shape):
        raise UserError(f"Expected {arenas} × {space} as the action, not {given.dtype} {list(given.shape)}.")
    shaped = given.reshape((arenas, *spec.action_shape))
    if spec.branches:
        choices = unbatched(shaped)
        illegal = (choices < 0) | (choices >= spec.choice_counts)
        if shaped.dtype.kind == "f":
            illegal |= choices != np.rint(choices)
    else:
        illegal = ~np.isfinite(shaped)
    if anywhere(illegal):
        row = illegal.reshape(arenas, -1).any(axis=1).argmax()
        raise UserError(f"The action {shaped[row].tolist()} is not in {space}.")
    return (shaped if spec.branches else shaped.clip(-1, 1)).astype(space.dtype, copy=False)
