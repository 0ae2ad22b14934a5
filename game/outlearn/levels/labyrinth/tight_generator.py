"""A practice board from a seed, with each hole put as much in the way as still lets the ball by."""

from contextlib import suppress

import numpy as np
import scipy
from numpy.random import Generator

from outlearn.levels.labyrinth.blockage import NoWayError
from outlearn.levels.labyrinth.board import HOLE_RADIUS
from outlearn.levels.labyrinth.generator import GRID, course_along, hole_sites, safe_way, walled_board
from outlearn.levels.labyrinth.route import MIN_WALL_GAP, Course
from outlearn.levels.labyrinth.tight_patterns import TIGHT_PATTERNS, no_walls
from outlearn.sim import Array

MOST_TRIALS = 160  # of places for a hole, since each costs a search of the board
# The rest are in mm, and a pair is a range that each board draws from.
LANE_WALL_GAP = -0.5  # the narrowest lane has cells with this gap all along it
HOLE_WALL_GAPS = (-3.0, 2.0)  # of a ball on a hole's centre: below 1.5, the hole lies partly under a wall
PASSING_GAPS = (1.6, 5.0)  # the least that is left between the ball's centre and a hole
HOLE_SPACINGS, FIELD_SPACINGS = (17.0, 36.0), (15.5, 24.0)
WAY_REACH = 14.0  # where there are walls, the holes are this near to the way
SHORTEST_WAY, SHORTEST_FIELD_WAY = 480.0, 300.0

_TOUCHING = np.ones((3, 3))


def tight_course(seed: int) -> Course:
    rng = np.random.default_rng(seed)
    pattern = list(TIGHT_PATTERNS)[rng.choice(len(TIGHT_PATTERNS), p=list(TIGHT_PATTERNS.values()))]
    is_field = pattern is no_walls
    while True:
        bare = walled_board(pattern, rng)
        wall_gaps = GRID.wall_gaps(bare)
        way = safe_way(rng, wall_gaps, LANE_WALL_GAP, SHORTEST_FIELD_WAY if is_field else SHORTEST_WAY)
        if way:
            holes = _drill(rng, wall_gaps, way, is_field)
            with suppress(NoWayError):  # the route may need a little more room than was left
                return course_along(f"Tight {seed}", bare, wall_gaps, way, holes)


def _drill(rng: Generator, wall_gaps: Array, way: list[int], is_field: bool) -> list[int]:
    """The cells of the holes. Each is kept only if the ends of `way` stay joined."""
    allowed, distances = hole_sites(wall_gaps, way, rng.uniform(*HOLE_WALL_GAPS))
    cells = rng.permutation(np.flatnonzero(allowed if is_field else allowed & (distances <= WAY_REACH)))
    spacing = rng.uniform(*(FIELD_SPACINGS if is_field else HOLE_SPACINGS))
    # Where the ball does not quite fit on a cell, it will be that much nearer to a hole across the lane.
    room = HOLE_RADIUS + rng.uniform(*PASSING_GAPS) + np.maximum(MIN_WALL_GAP - wall_gaps, 0)
    points, free = GRID.points.astype(np.complex64), wall_gaps >= LANE_WALL_GAP
    holes: list[int] = []
    for _ in range(MOST_TRIALS):
        if not len(cells):
            break
        hole, cells = int(cells[0]), cells[1:]
        to_hole = np.abs(points - points[hole])
        still_free = free & (to_hole >= room)
        regions = scipy.ndimage.label(still_free.reshape(GRID.shape), _TOUCHING)[0].ravel()
        if regions[way[0]] == regions[way[-1]]:
            holes.append(hole)
            free, cells = still_free, cells[to_hole[cells] >= spacing]
    return holes
