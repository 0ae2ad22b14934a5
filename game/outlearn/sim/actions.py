"""The gate for actions that come from outside: other people's trainers and models."""

import math

import numpy as np
from numpy.typing import ArrayLike

from outlearn.errors import UserError
from outlearn.sim.spec import Array, Spec


def legal_actions(spec: Spec, actions: ArrayLike, arenas: int) -> Array:
    """`actions` in the shape and type that `World.step` takes. Continuous ones are clipped to ±1."""
    space = spec.action_space
    given = np.asarray(actions)
    if given.dtype.kind not in "biuf" or given.size != arenas * math.prod(spec.action_shape):
        raise UserError(f"Expected {arenas} × {space} as the action, not {given.dtype} {list(given.shape)}.")
    shaped = given.reshape(arenas, *spec.action_shape)
    if spec.branches:
        legal = (shaped >= 0) & (shaped < spec.branches)
        if shaped.dtype.kind == "f":
            legal &= shaped == np.rint(shaped)
    else:
        legal = np.isfinite(shaped)
    if not legal.all():
        raise UserError(f"The action {shaped[np.argwhere(~legal)[0, 0]].tolist()} is not in {space}.")
    return (shaped if spec.branches else shaped.clip(-1, 1)).astype(space.dtype, copy=False)
