"""The Pymunk space: boards laid side by side on plots, and a ball for each arena."""

import numpy as np
import pymunk

from outlearn.levels.labyrinth.board import BALL_RADIUS, WALL_RADIUS, Board
from outlearn.levels.labyrinth.grid import as_complex, as_pairs
from outlearn.sim import Array
from outlearn.sim.per_arena import PerArena, anywhere, index_of_all, rows_where, unbatched
from outlearn.sim.physics import POSITION, VELOCITY, Physics, X, Y, plot_origins

SUBSTEPS = 2
# In one substep a ball this fast moves 6.5 mm, short of the 8.5 mm that would put it past a wall's middle.
TOP_SPEED = 650.0  # mm/s
PLOT_SIDE = 1024.0  # mm
_BALLS = pymunk.ShapeFilter(group=1)  # shapes of one group pass through each other


class BoardSpace:
    """`position` and `velocity` are complex, and relative to each ball's own board."""

    def __init__(self, arenas: int) -> None:
        self._space = space = pymunk.Space()
        space.collision_slop = 0.05
        space.collision_bias = 0.5**100  # half of any overlap is undone in each hundredth of a second
        space.iterations = 4
        self._balls = [pymunk.Circle(pymunk.Body(1, float("inf")), BALL_RADIUS) for _ in range(arenas)]
        for ball, origin in zip(self._balls, _origins_of(np.arange(arenas)).tolist(), strict=True):
            ball.filter = _BALLS
            ball.body.position = origin  # in one heap, they would all be paired with each other
            space.add(ball.body, ball)
        self._physics = Physics(space, [ball.body for ball in self._balls])
        self._plots: dict[int, tuple[Board, list[pymunk.Segment]]] = {}
        self._origins = np.zeros(arenas, complex)
        self._each = index_of_all(arenas)
        self._pushes = np.zeros((arenas, 2))
        self._bounces = np.zeros(arenas)
        self.position = np.zeros(arenas, complex)
        self.velocity = np.zeros(arenas, complex)

    def lay(self, plot: int, board: Board) -> None:
        """Put this board's walls on a plot, in place of any others."""
        old_board, old_walls = self._plots.get(plot, (None, []))
        if board is old_board:
            return
        self._space.remove(*old_walls)
        lines = np.concatenate([board.rim, board.segments]).reshape(-1, 2, 2) + _origins_of(plot)
        ground = self._space.static_body
        walls = [pymunk.Segment(ground, first, last, WALL_RADIUS) for first, last in lines.tolist()]
        for wall in walls:
            wall.elasticity = 1.0  # Pymunk multiplies this by the ball's
        self._space.add(*walls)
        self._plots[plot] = board, walls

    def place(self, rows: Array, plots: Array, points: Array) -> None:
        self._origins[rows] = as_complex(_origins_of(unbatched(plots)))
        self.position[rows], self.velocity[rows] = points, 0
        self._write(rows)

    def set_bounce(self, bounces: Array) -> None:
        for row in rows_where(bounces != self._bounces):
            self._balls[row].elasticity = self._bounces[row] = bounces[row]

    def kick(self, rows: Array, change: Array | float) -> None:
        velocity = self.velocity[rows] + change
        self.velocity[rows] = velocity * (TOP_SPEED / np.maximum(np.abs(velocity), TOP_SPEED))
        self._write(rows)

    def step(self, acceleration: PerArena) -> None:
        each = self._each
        self._pushes[each, X], self._pushes[each, Y] = acceleration.real, acceleration.imag
        self._physics.step(self._pushes, SUBSTEPS)
        motion = self._physics.read()
        self.position = motion[:, POSITION].view(complex)[:, 0] - self._origins
        self.velocity = motion[:, VELOCITY].view(complex)[:, 0]
        # Two walls that meet at a sharp angle can spit a ball out faster than it came in.
        if anywhere(too_fast := abs(self.velocity[each]) > TOP_SPEED + 1):
            self.kick(rows_where(too_fast), 0.0)

    def _write(self, rows: Array) -> None:
        motion = np.zeros((len(rows), 6))
        motion[:, POSITION] = as_pairs(self.position[rows] + self._origins[rows])
        motion[:, VELOCITY] = as_pairs(self.velocity[rows])
        self._physics.write(rows, motion)


def _origins_of(plots: Array | int) -> Array:
    return plot_origins(plots, PLOT_SIDE, per_column=32, scattered=True)
