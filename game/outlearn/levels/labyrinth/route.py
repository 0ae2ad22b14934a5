"""The way through a board: the shortest that keeps clear of the holes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy

from outlearn.levels.labyrinth.blockage import NoWayError, cut_off, hemmed_in, position
from outlearn.levels.labyrinth.board import BALL_RADIUS, FINISH_RADIUS, HOLE_RADIUS, Board
from outlearn.levels.labyrinth.grid import (
    CELL,
    WALL_CONTACT,
    CellGrid,
    as_complex,
    as_pairs,
    segment_distance,
    trace,
    way_lengths,
)
from outlearn.levels.labyrinth.lanes import CLEARANCE, LEAST_CLEARANCE, find_lanes
from outlearn.sim import Array

# The route needs at least these gaps, in mm,
MIN_WALL_GAP, MIN_HOLE_GAP = 0.5, 1.5
# prefers these,
ROOMY_WALL_GAP, ROOMY_HOLE_GAP = 8.0, 11.0
# and counts a millimetre with no gap at all as this many more.
WALL_DETOUR, HOLE_DETOUR = 1.0, 4.0
# A squeeze between holes is a last resort: one of 2 mm each side counts as a detour of about a metre.
TIGHT_HOLE_GAP, TIGHT_DETOUR = 4.0, 500.0
TIGHT_SMOOTHING, ROOMY_SMOOTHING = 3.5, 9.0  # mm
START_REACH, FINISH_REACH = 2 * CELL, FINISH_RADIUS - CELL  # mm to the route's first and last cells
HOP = 8.0  # mm; the least distance from a cell to its `ahead`
GAP_UNIT = 1 / 64  # mm
PATCH = 8.0  # mm; each square of this side lists the holes nearest to it
HOLES_PER_PATCH = 6
NO_HOLE = -1e4 - 1e4j  # fills those lists on a board with few holes

CELL_FIELDS = np.dtype([("to_go", "f4"), ("ahead", "u2"), ("wall_gap", "i2"), ("hole_gap", "i2")])


@dataclass(frozen=True, eq=False)
class Course:
    """A board that has a way through, with all that is worked out from it once."""

    board: Board
    route: Array  # [n, 2] points from start to finish, about a cell apart
    length: float  # of the route, in mm
    holes: Array  # [n, 2] centres in the order of their numbers, which rise along the route
    cells: Array  # CELL_FIELDS for each cell of the board's CellGrid
    patches: Array  # [patch, HOLES_PER_PATCH] centres


@dataclass(frozen=True)
class _Ways:
    route: Array  # complex points
    costs: Array  # of the way from each cell to the finish,
    following: Array  # and the next cell on it


@lru_cache(maxsize=16)
def course_of(board: Board) -> Course:
    """Raises a NoWayError with the reason if there is no way through."""
    grid = CellGrid(board.size)
    return plan_course(board, grid, grid.wall_gaps(board))


def plan_course(board: Board, grid: CellGrid, wall_gaps: Array) -> Course:
    start, finish = as_complex((board.start, board.finish))
    _check_ends(board, start, finish)
    hole_gaps = grid.hole_gaps(board)
    # Recordings and trained models depend on the grid's own route, so it stands wherever there is one.
    ways = _on_grid(board, grid, wall_gaps, hole_gaps) or _through_lanes(board, grid, wall_gaps, hole_gaps)
    route, following = ways.route, ways.following
    length = float(np.abs(np.diff(route)).sum())

    # A ball that leans on a wall or skirts a hole takes its bearings from the nearest cell on a way.
    off_ways = np.isinf(ways.costs).reshape(grid.shape)
    indices = scipy.ndimage.distance_transform_edt(off_ways, return_distances=False, return_indices=True)
    nearest = np.ravel_multi_index(indices, grid.shape).ravel()
    to_go = way_lengths(grid, following)[nearest]
    cells = np.empty(grid.points.size, CELL_FIELDS)
    cells["to_go"] = to_go * (length / to_go[grid.cell_at(start)])
    cells["ahead"] = _hops(grid, following)[nearest]
    cells["wall_gap"] = wall_gaps / GAP_UNIT
    cells["hole_gap"] = hole_gaps / GAP_UNIT

    holes = as_complex(np.reshape(board.holes, (-1, 2)))
    holes = holes[np.argsort(-to_go[grid.cell_at(holes)], kind="stable")]
    return Course(board, as_pairs(route), length, as_pairs(holes), cells, _patches(board, holes))


def _check_ends(board: Board, start: complex, finish: complex) -> None:
    walls = as_complex(np.concatenate([board.segments, board.rim]).reshape(-1, 2, 2))
    if segment_distance(np.array(start), *walls.T).min() < WALL_CONTACT:
        raise NoWayError(
            f"The ball does not fit at the start, {position(start)}, which is too near a wall or the rim. "
            f"Move it {BALL_RADIUS:g} mm clear of them.",
            start,
        )
    if abs(finish - start) < 2 * FINISH_RADIUS:
        raise NoWayError(f"The start is at the finish. Move them {2 * FINISH_RADIUS:g} mm apart.", start)
    for name, point in ("start", start), ("finish", finish):
        if any(abs(complex(*hole) - point) <= HOLE_RADIUS for hole in board.holes):
            raise NoWayError(f"The {name} is in a hole, at {position(point)}. Move one of them.", point)


def _on_grid(board: Board, grid: CellGrid, wall_gaps: Array, hole_gaps: Array) -> _Ways | None:
    start, finish = complex(*board.start), complex(*board.finish)
    free = (wall_gaps >= MIN_WALL_GAP) & (hole_gaps >= MIN_HOLE_GAP)
    first = _free_cell_near(grid.points, free, start, START_REACH)
    last = _free_cell_near(grid.points, free, finish, FINISH_REACH)
    if first is None or last is None:
        return None
    costs, following = grid.spread(last, free, _cost_per_mm(wall_gaps, hole_gaps))
    if np.isinf(costs[first]):
        return None
    way = trace(following, first)
    route = _smooth(np.r_[start, grid.points[way]], np.minimum(wall_gaps, hole_gaps)[[first, *way]])
    return _Ways(route, costs, following)


def _through_lanes(board: Board, grid: CellGrid, wall_gaps: Array, hole_gaps: Array) -> _Ways:
    start, finish = complex(*board.start), complex(*board.finish)
    lanes = find_lanes(board, grid, wall_gaps, hole_gaps)
    free = lanes.shortfalls == 0
    first = _free_cell_near(lanes.places, free, start, START_REACH)
    if first is None:
        raise hemmed_in("start", start, lanes.obstacles)
    last = _free_cell_near(lanes.places, free, finish, FINISH_REACH)
    if last is None:
        raise hemmed_in("finish", finish, lanes.obstacles)
    costs, following = grid.spread(last, free, _cost_per_mm(wall_gaps, hole_gaps), lanes.places)
    if np.isinf(costs[first]):
        raise cut_off(board, grid, wall_gaps, lanes, first, last)
    way = trace(following, first)
    route = _smooth(np.r_[start, lanes.places[way]], np.minimum(wall_gaps, hole_gaps)[[first, *way]])
    # Smoothing cuts corners by more than a narrow lane has to spare.
    for clearance in CLEARANCE, LEAST_CLEARANCE:
        route[1:], _ = lanes.obstacles.pushed_clear(route[1:], clearance)
    return _Ways(route, costs, following)


def _free_cell_near(places: Array, free: Array, point: complex, reach: float) -> int | None:
    distances = np.where(free, np.abs(places - point), np.inf)
    return int(distances.argmin()) if distances.min() <= reach else None


def _cost_per_mm(wall_gaps: Array, hole_gaps: Array) -> Array:
    return (
        1
        + WALL_DETOUR * np.maximum(1 - wall_gaps / ROOMY_WALL_GAP, 0) ** 2
        + HOLE_DETOUR * np.maximum(1 - hole_gaps / ROOMY_HOLE_GAP, 0) ** 2
        + TIGHT_DETOUR * np.maximum(1 - hole_gaps / TIGHT_HOLE_GAP, 0) ** 2
    )


def _smooth(points: Array, gaps: Array) -> Array:
    """Evenly spaced, with the grid's kinks rounded off as widely as there is room for."""
    along = np.r_[0, np.abs(np.diff(points)).cumsum()]
    steps = np.linspace(0, along[-1], int(along[-1] / CELL) + 2)
    even = np.interp(steps, along, points)
    tight, roomy = (_blur(even, width) for width in (TIGHT_SMOOTHING, ROOMY_SMOOTHING))
    room = scipy.ndimage.minimum_filter1d(np.interp(steps, along, gaps), round(2 * ROOMY_SMOOTHING / CELL))
    share = _blur(np.clip(room / ROOMY_WALL_GAP * 2 - 1, 0, 1), TIGHT_SMOOTHING)
    return tight + share * (roomy - tight)


def _blur(values: Array, width: float) -> Array:
    """Leaves both ends where they are."""
    pad = round(4 * width / CELL) + 1
    padded = np.pad(values, pad, "reflect", reflect_type="odd")
    return scipy.ndimage.gaussian_filter1d(padded, width / CELL)[pad:-pad]


def _hops(grid: CellGrid, following: Array) -> Array:
    ahead = following
    for _ in range(round(HOP / CELL) - 1):
        ahead = np.where(np.abs(grid.points[ahead] - grid.points) < HOP, following[ahead], ahead)
    return ahead


def _patches(board: Board, holes: Array) -> Array:
    padded = np.r_[holes, np.full(HOLES_PER_PATCH, NO_HOLE)].astype(np.complex64)
    distances = np.abs(CellGrid(board.size, PATCH).points.astype(np.complex64)[:, None] - padded)
    return padded[np.argsort(distances, axis=1, kind="stable")[:, :HOLES_PER_PATCH]]
