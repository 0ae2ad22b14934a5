"""Reads and drives many Pymunk bodies at once. The only user of the experimental `pymunk.batch`."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import pymunk
from numpy.typing import ArrayLike
from pymunk.batch import BodyFields, Buffer, get_space_bodies, set_space_bodies

from outlearn.sim.spec import TICK_SECONDS, Array

# The columns of a motion array, in the order that Pymunk packs them.
X, Y, ANGLE, VX, VY, SPIN = range(6)
POSITION = slice(X, Y + 1)
VELOCITY = slice(VX, VY + 1)

_SPEEDS = BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_MOTION = BodyFields.POSITION | BodyFields.ANGLE | _SPEEDS
_LOAD = BodyFields.FORCE | BodyFields.TORQUE
_MOTION_ROW = np.dtype((float, 6))
_SCATTER_BLOCK, _SCATTER_STRIDE = 1024, 633  # with no common factor, so each plot has a place of its own


class _Buffers(threading.local):
    """Pymunk never frees a Buffer, so all of a thread's spaces share two."""

    def __init__(self) -> None:
        self.read, self.write = Buffer(), Buffer()


_buffers = _Buffers()


def plot_origins(plots: ArrayLike, spacing: float, per_column: int = 1, scattered: bool = False) -> Array:
    """[..., 2] origins of numbered plots on a grid, which keep the arenas of one space apart.

    Pymunk pairs up all shapes that overlap, even those that cannot collide. Its tree of shapes never
    rebalances, so plots that are filled in order should be `scattered`, or the tree becomes a list.
    Rounding depends on the origin: a level that changes its grid changes the last bits of its runs.
    """
    places = np.asarray(plots)
    if scattered:
        block, index = np.divmod(places, _SCATTER_BLOCK)
        places = block * _SCATTER_BLOCK + index * _SCATTER_STRIDE % _SCATTER_BLOCK
    return spacing * np.stack(np.divmod(places, per_column), axis=-1)


def add_scattered(space: pymunk.Space, shapes: Sequence[pymunk.Shape]) -> None:
    """Pymunk never rebalances its tree of static shapes, and adding them in order makes it deep."""
    space.add(*(shapes[index] for index in np.random.default_rng(0).permutation(len(shapes))))


def drop_contacts(space: pymunk.Space) -> None:
    """Ready a space for pickling, which would lose its bodies' next moves out of overlaps, and would
    search all its shapes for each contact."""
    for body in space.bodies:
        if body.body_type != pymunk.Body.DYNAMIC:
            continue
        speeds = body.velocity, body.angular_velocity
        body.velocity, body.angular_velocity = (0, 0), 0
        pymunk.Body.update_position(body, space.current_time_step)
        body.velocity, body.angular_velocity = speeds
        shapes = body.shapes
        space.remove(*shapes)
        space.add(*shapes)


class Physics:
    """Rows follow the order of `bodies`. Shapes may come and go afterwards, but bodies may not."""

    def __init__(self, space: pymunk.Space, bodies: Sequence[pymunk.Body]) -> None:
        self.space = space
        self.bodies = bodies
        _buffers.read.clear()
        # The batch has an order of its own, and includes the space's static body.
        get_space_bodies(space, BodyFields.BODY_ID, _buffers.read)
        ids = np.frombuffer(_buffers.read.int_buf(), np.uintp).tolist()
        row_of_id = {body_id: row for row, body_id in enumerate(ids)}
        rows = [row_of_id[body.id] for body in bodies]
        self._rows = np.array(rows)
        # The two orders usually agree, and a slice is much the faster index.
        self._all = slice(len(rows)) if rows == list(range(len(rows))) else self._rows
        self._loads = np.zeros((len(ids), 3))
        self._speeds = np.zeros((len(ids), 3))

    def __reduce__(self) -> tuple[Any, ...]:
        """A copied space has its bodies in an order of its own."""
        return Physics, (self.space, self.bodies)

    def read(self) -> Array:
        """A new [body, 6] array of X, Y, ANGLE, VX, VY and SPIN."""
        return self._read_all()[self._all].copy()

    def write(self, bodies: Array | slice, motion: Array) -> None:
        """Place these bodies, with the columns that `read` gives."""
        everything = self._read_all().copy()
        everything[self._rows[bodies]] = motion
        set_space_bodies(self.space, _MOTION, _buffer_of(everything))

    def step(self, loads: Array, substeps: int = 1) -> None:
        """Advance one tick. `loads` is [body, 2] forces, or [body, 3] with a torque."""
        self._loads[self._all, : loads.shape[1]] = loads
        space, buffer = self.space, _buffer_of(self._loads)
        for _ in range(substeps):
            set_space_bodies(space, _LOAD, buffer)  # Pymunk clears forces after each step.
            space.step(TICK_SECONDS / substeps)

    def coast(self, speeds: Array, substeps: int = 1) -> None:
        """Advance one tick from these [body, 3] values of VX, VY and SPIN."""
        self._speeds[self._all] = speeds
        set_space_bodies(self.space, _SPEEDS, _buffer_of(self._speeds))
        for _ in range(substeps):
            self.space.step(TICK_SECONDS / substeps)

    def _read_all(self) -> Array:
        buffer = _buffers.read
        buffer.clear()
        get_space_bodies(self.space, _MOTION, buffer)
        return np.frombuffer(buffer.float_buf(), _MOTION_ROW)


def _buffer_of(values: Array) -> Buffer:
    buffer = _buffers.write
    buffer.set_float_buf(values)
    return buffer
