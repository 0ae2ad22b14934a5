"""Lanes too narrow for the grid, whose cells may all lie to the side of where the ball fits.

Each cell that nearly fits moves straight away from whatever is nearest, until it has CLEARANCE. In a lane
of NARROWEST_LANE that leaves it clear of the other side too, whatever the lane's place, angle or curve.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from outlearn.levels.labyrinth.board import ARC_SAG, HOLE_RADIUS, WALL_RADIUS, Board
from outlearn.levels.labyrinth.grid import WALL_CONTACT, CellGrid, as_complex, as_pairs, unit
from outlearn.sim import Array

# All in mm. A clearance is the distance to the nearest centre of a hole or centre line of a wall.
NARROWEST_LANE = 13.0
ENOUGH_CLEARANCE = NARROWEST_LANE / 2 + WALL_RADIUS
CLEARANCE = ENOUGH_CLEARANCE - ARC_SAG / 2 - 0.005  # the straight pieces of an arc cut into its lane
LEAST_CLEARANCE = WALL_CONTACT + 0.08  # every point of a step between two places with CLEARANCE has this
FARTHEST_MOVE = 1.5  # every point is this near to a cell
DOT_SPACING = 1.0  # a clearance measured to dots this far apart is at most 0.015 too large
PUSHES = 6  # one is enough beside a wall, and a corner takes a few


class Obstacles:
    """A board's walls and rim as rows of dots along their centre lines, and a dot for each hole."""

    def __init__(self, board: Board) -> None:
        lines = as_complex(np.concatenate([board.segments, board.rim]).reshape(-1, 2, 2)).tolist()
        rows = [np.linspace(first, last, int(abs(last - first) / DOT_SPACING) + 2) for first, last in lines]
        holes = as_complex(np.reshape(board.holes, (-1, 2)))
        self.dots = np.concatenate([holes, *rows])
        self.is_hole = np.arange(len(self.dots)) < len(holes)
        self._tree = scipy.spatial.KDTree(as_pairs(self.dots), balanced_tree=False)

    def nearest(self, points: Array) -> Array:
        return self.dots[self._tree.query(as_pairs(points))[1]]

    def pushed_clear(self, points: Array, clearance: float) -> tuple[Array, Array]:
        """The points, moved until they have `clearance` if they can, and how far each is short of it."""
        points, shortfalls = points.copy(), np.zeros(len(points))
        moving = np.arange(len(points))
        for push in range(PUSHES + 1):
            away = points[moving] - self.nearest(points[moving])
            short = clearance - np.abs(away)
            too_near = short > 0.01
            shortfalls[moving] = np.where(too_near, short, 0)
            moving = moving[too_near]
            if push < PUSHES:
                points[moving] += (unit(away) * short)[too_near]
        return points, shortfalls


@dataclass(frozen=True)
class Lanes:
    obstacles: Obstacles
    places: Array  # of each cell, once it has moved
    shortfalls: Array  # how far each place is short of CLEARANCE; the ball fits where this is 0


def find_lanes(board: Board, grid: CellGrid, wall_gaps: Array, hole_gaps: Array) -> Lanes:
    obstacles = Obstacles(board)
    clearances = np.minimum(wall_gaps + WALL_CONTACT, hole_gaps + HOLE_RADIUS)
    places, shortfalls = grid.points.copy(), np.maximum(CLEARANCE - clearances, 0, dtype=float)
    near = np.flatnonzero((shortfalls > 0) & (shortfalls < FARTHEST_MOVE))
    moved, left = obstacles.pushed_clear(places[near], CLEARANCE)
    better = (left < shortfalls[near]) & (np.abs(moved - places[near]) < FARTHEST_MOVE)
    places[near[better]], shortfalls[near[better]] = moved[better], left[better]
    return Lanes(obstacles, places, shortfalls)
