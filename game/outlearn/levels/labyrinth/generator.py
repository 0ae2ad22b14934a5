"""A board from a seed. A safe way is set aside before any hole is drilled, so there is always one."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import scipy
from numpy.random import Generator

from outlearn.levels.labyrinth.board import HOLE_RADIUS, STANDARD_SIZE, Board
from outlearn.levels.labyrinth.grid import CELL, CellGrid, trace, way_lengths
from outlearn.levels.labyrinth.patterns import PATTERNS, Sketch
from outlearn.levels.labyrinth.route import Course, plan_course
from outlearn.sim import Array

HOLE_COUNTS = (30, 50)
# The rest are in mm.
HOLE_SPACINGS = (17.0, 27.0)
SAFE_HOLE_GAPS = (3.0, 7.0)  # between the safe way and the holes
SAFE_WALL_GAP = 1.5
HOLE_WALL_GAP = 2.0
END_WALL_GAP = 5.0
END_HOLE_DISTANCE = 22.0
SHORTEST_WAY = 480.0
# The safe way skirts imaginary hills, so that holes come to lie across the direct one.
HILL_SIZES = (12.0, 26.0)
HILL_SHARES = (0.35, 0.5)
HILL_COST = 15.0

GRID = CellGrid(STANDARD_SIZE)


# Evaluations during training come back to the same boards. Each takes about 200 kB.
@lru_cache(maxsize=512)
def random_course(seed: int) -> Course:
    rng = np.random.default_rng(seed)
    pattern = list(PATTERNS)[rng.choice(len(PATTERNS), p=list(PATTERNS.values()))]
    while True:
        bare = walled_board(pattern, rng)
        wall_gaps = GRID.wall_gaps(bare)
        way = safe_way(rng, wall_gaps, SAFE_WALL_GAP, SHORTEST_WAY)
        holes = _drill(rng, wall_gaps, way) if way else []
        if len(holes) >= HOLE_COUNTS[0]:
            return course_along(f"Random {seed}", bare, wall_gaps, way, holes)


def is_random_board(board: Board) -> bool:
    seed = board.name.removeprefix("Random ")
    return seed.isdecimal() and board == random_course(int(seed)).board


def walled_board(pattern: Callable[[Sketch, Generator], None], rng: Generator) -> Board:
    """With no holes, start or finish yet."""
    sketch = Sketch()
    pattern(sketch, rng)
    return Board(start=(0, 0), finish=(0, 0), walls=sketch.walls)  # type: ignore[arg-type]


def course_along(name: str, bare: Board, wall_gaps: Array, way: list[int], holes: list[int]) -> Course:
    """Starts and finishes at the ends of `way`."""
    points = GRID.points[[way[0], way[-1], *holes]].tolist()
    start, finish, *centres = ((point.real, point.imag) for point in points)
    fields = {"name": name, "start": start, "finish": finish, "holes": tuple(centres)}
    return plan_course(bare.model_copy(update=fields), GRID, wall_gaps)


def safe_way(rng: Generator, wall_gaps: Array, least_gap: float, shortest: float) -> list[int]:
    """The cells of a long, wandering way, or none if the walls leave no room for one."""
    roomy = np.flatnonzero(wall_gaps >= END_WALL_GAP)
    hills = CellGrid(STANDARD_SIZE, rng.uniform(*HILL_SIZES))
    is_hill = rng.random(hills.points.size) < rng.uniform(*HILL_SHARES)
    cost_per_mm = 1 + HILL_COST * is_hill[hills.cell_at(GRID.points)]
    # The farthest place from anywhere is one end of the longest way, or nearly.
    end = int(rng.choice(roomy))
    for _ in range(2):
        costs, following = GRID.spread(end, wall_gaps >= least_gap, cost_per_mm)
        reached = roomy[np.isfinite(costs[roomy])]
        end = int(reached[way_lengths(GRID, following)[reached].argmax()])
    way = trace(following, end)
    points = GRID.points[way]
    length, span = np.abs(np.diff(points)).sum(), abs(points[0] - points[-1])
    return way if length > shortest and span > END_HOLE_DISTANCE else []


def hole_sites(wall_gaps: Array, way: list[int], least_gap: float) -> tuple[Array, Array]:
    """Which cells are clear of the walls and of the ends of `way`, and how far each cell is from it."""
    off_way = np.ones(GRID.shape, bool)
    off_way.flat[way] = False
    allowed = wall_gaps >= least_gap
    for end in way[0], way[-1]:
        allowed &= np.abs(GRID.points - GRID.points[end]) >= END_HOLE_DISTANCE
    return allowed, CELL * scipy.ndimage.distance_transform_edt(off_way).ravel()


def _drill(rng: Generator, wall_gaps: Array, way: list[int]) -> list[int]:
    """The cells of the holes, most of them close beside `way`."""
    allowed, distances = hole_sites(wall_gaps, way, HOLE_WALL_GAP)
    allowed &= distances >= HOLE_RADIUS + rng.uniform(*SAFE_HOLE_GAPS)
    cells = np.flatnonzero(allowed)
    jitter = rng.uniform(rng.uniform(0.1, 0.8), 1, len(cells))
    cells = cells[np.argsort(distances[cells] * jitter, kind="stable")]
    points = GRID.points[cells].astype(np.complex64)
    spacing, count = rng.uniform(*HOLE_SPACINGS), rng.integers(*HOLE_COUNTS, endpoint=True)
    holes: list[int] = []
    while len(cells) and len(holes) < count:
        holes.append(int(cells[0]))
        clear = np.abs(points - points[0]) >= spacing
        cells, points = cells[clear], points[clear]
    return holes
