"""Why a board has no way through: what is in the way, where, and how much room there is."""

from dataclasses import dataclass

import numpy as np

from outlearn.errors import UserError
from outlearn.levels.labyrinth.board import HOLE_RADIUS, WALL_RADIUS, Board
from outlearn.levels.labyrinth.grid import GAP_REACH, CellGrid, trace
from outlearn.levels.labyrinth.lanes import CLEARANCE, ENOUGH_CLEARANCE, Lanes, Obstacles, find_lanes
from outlearn.sim import Array

# A millimetre through a gap that is too narrow costs more than any detour,
SQUEEZE_COST = 1e5
# and e times as much for each of these mm that it lacks, so the cheapest way takes the widest gaps.
SQUEEZE_SCALE = 0.4
GAP_SEARCH = 4.0  # mm along each side of a gap within which its narrowest place is sought

_BETWEEN = ("two walls", "a hole and a wall", "two holes")


class NoWayError(UserError):
    """`places` are the points on the board that the message speaks of."""

    def __init__(self, message: str, *places: complex) -> None:
        super().__init__(message)
        self.places = places


@dataclass(frozen=True)
class Gap:
    place: complex
    span: float  # mm between the centres of what is on each side
    holes: int  # how many of the two sides are holes

    @property
    def width(self) -> float:
        return max(round(self.span - self._edges, 1), 0)

    @property
    def advice(self) -> str:
        where, needed = position(self.place), 2 * ENOUGH_CLEARANCE - self._edges
        if self.width == 0:
            return f"There is no gap at {where}. Open one of {needed:g} mm."
        return (
            f"The gap between {_BETWEEN[self.holes]} at {where} is {self.width:g} mm wide. "
            f"Widen it to {needed:g} mm."
        )

    @property
    def _edges(self) -> float:
        return self.holes * HOLE_RADIUS + (2 - self.holes) * WALL_RADIUS


def position(point: complex) -> str:
    return f"[{abs(point.real):.0f}, {abs(point.imag):.0f}]"


def hemmed_in(name: str, point: complex, obstacles: Obstacles) -> NoWayError:
    gap = _gap_at(point, obstacles)
    cause = "holes" if gap.holes else "walls"
    return NoWayError(f"The {name} is hemmed in by {cause}. {gap.advice} Or move the {name}.", gap.place)


def cut_off(
    board: Board, grid: CellGrid, wall_gaps: Array, lanes: Lanes, first: int, last: int
) -> NoWayError:
    """For a board on whose `lanes` no way leads from the cell `first` to the cell `last`."""

    def worst_gap(among: Lanes, extra_cost: Array | float = 1.0) -> Gap | None:
        cell = _tightest_cell(grid, among, extra_cost, first, last)
        return None if cell is None else _gap_at(among.places[cell], among.obstacles)

    bare = lanes
    if board.holes:
        no_holes = np.full_like(wall_gaps, GAP_REACH)
        bare = find_lanes(board.model_copy(update={"holes": ()}), grid, wall_gaps, no_holes)
    if gap := worst_gap(bare):
        return NoWayError(f"Walls cut the start off from the finish. {gap.advice}", gap.place)

    # The walls alone leave a way, but the one that was meant may be a lane that is a little too narrow.
    widest = worst_gap(lanes) or _gap_at(lanes.places[first], lanes.obstacles)
    by_holes = widest
    if not widest.holes:
        by_holes = worst_gap(lanes, np.where(bare.shortfalls > 0, np.inf, 1)) or widest
    if widest.holes or widest.width == 0:
        return NoWayError(f"Holes block every way to the finish. {by_holes.advice}", by_holes.place)
    return NoWayError(
        f"Walls leave too little room. {widest.advice} "
        f"Or clear the way that holes block at {position(by_holes.place)}.",
        widest.place,
        by_holes.place,
    )


def _tightest_cell(
    grid: CellGrid, lanes: Lanes, extra_cost: Array | float, first: int, last: int
) -> int | None:
    """On the way that squeezes least. None if the ball fits all along it."""
    squeeze = SQUEEZE_COST * np.exp(lanes.shortfalls / SQUEEZE_SCALE)
    cost_per_mm = np.where(lanes.shortfalls > 0, squeeze, 1) * extra_cost
    inside = np.zeros(grid.shape, bool)
    inside[2:-2, 2:-2] = True
    _, following = grid.spread(last, inside.ravel(), cost_per_mm, lanes.places)
    way = trace(following, first)
    tightest = way[lanes.shortfalls[way].argmax()]
    return tightest if lanes.shortfalls[tightest] > 0 else None


def _gap_at(point: complex, obstacles: Obstacles) -> Gap:
    """Between whatever is nearest to `point` and whatever is nearest on its other side."""
    offsets = obstacles.dots - point
    distances = np.abs(offsets)
    nearest = distances.argmin()
    opposite = (offsets * offsets[nearest].conjugate()).real < 0
    if distances[nearest] < WALL_RADIUS or not (opposite & (distances < 2 * CLEARANCE)).any():
        return Gap(point, 0, 2 * int(obstacles.is_hole[nearest]))
    facing = np.where(opposite, distances, np.inf).argmin()
    this_side = np.flatnonzero(~opposite & (np.abs(offsets - offsets[nearest]) < GAP_SEARCH))
    that_side = np.flatnonzero(opposite & (np.abs(offsets - offsets[facing]) < GAP_SEARCH))
    spans = np.abs(offsets[this_side, None] - offsets[that_side])
    row, column = np.unravel_index(spans.argmin(), spans.shape)
    ends = [this_side[row], that_side[column]]
    return Gap(complex(obstacles.dots[ends].mean()), float(spans.min()), int(obstacles.is_hole[ends].sum()))
