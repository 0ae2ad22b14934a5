"""Reads and drives many Pymunk bodies at once. The only user of the experimental `pymunk.batch`."""

from collections.abc import Sequence

import numpy as np
import pymunk
from pymunk.batch import BodyFields, Buffer, get_space_bodies, set_space_bodies

from outlearn.sim.spec import TICK_SECONDS, Array

# The columns of a motion array, in the order that Pymunk packs them.
X, Y, ANGLE, VX, VY, SPIN = range(6)
POSITION = slice(X, Y + 1)
VELOCITY = slice(VX, VY + 1)

_MOTION = BodyFields.POSITION | BodyFields.ANGLE | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_LOAD = BodyFields.FORCE | BodyFields.TORQUE


class Physics:
    """Rows follow the order of `bodies`. Shapes may come and go afterwards, but bodies may not."""

    def __init__(self, space: pymunk.Space, bodies: Sequence[pymunk.Body]) -> None:
        self.space = space
        self.bodies = bodies
        self._read_buffer, self._write_buffer = Buffer(), Buffer()
        # The batch has an order of its own, and includes the space's static body.
        get_space_bodies(space, BodyFields.BODY_ID, self._read_buffer)
        ids = np.frombuffer(self._read_buffer.int_buf(), np.uintp).tolist()
        row_of_id = {body_id: row for row, body_id in enumerate(ids)}
        self._rows = np.array([row_of_id[body.id] for body in bodies])
        self._loads = np.zeros((len(ids), 3))

    def read(self) -> Array:
        """A new [body, 6] array of X, Y, ANGLE, VX, VY and SPIN."""
        return self._read_all().take(self._rows, axis=0)

    def write(self, bodies: Array | slice, motion: Array) -> None:
        """Place these bodies, with the columns that `read` gives."""
        everything = self._read_all().copy()
        everything[self._rows[bodies]] = motion
        self._send(_MOTION, everything)

    def step(self, loads: Array, substeps: int = 1) -> None:
        """Advance one tick. `loads` is [body, 2] forces, or [body, 3] with a torque."""
        self._loads[self._rows, : loads.shape[1]] = loads
        for _ in range(substeps):
            self._send(_LOAD, self._loads)  # Pymunk clears forces after each step.
            self.space.step(TICK_SECONDS / substeps)

    def _read_all(self) -> Array:
        self._read_buffer.clear()
        get_space_bodies(self.space, _MOTION, self._read_buffer)
        return np.frombuffer(self._read_buffer.float_buf()).reshape(-1, 6)

    def _send(self, fields: BodyFields, values: Array) -> None:
        self._write_buffer.set_float_buf(values.reshape(-1))
        set_space_bodies(self.space, fields, self._write_buffer)
