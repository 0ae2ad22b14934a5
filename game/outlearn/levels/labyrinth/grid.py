"""A 2 mm grid over a board: how near each point is to walls and holes, and the cheapest ways across it.

Points are complex numbers, x + iy, which makes turning a vector a single product.
"""

import math

import numpy as np
import scipy  # it loads each part on first use, which choosing a stage does not need

from outlearn.levels.labyrinth.board import BALL_RADIUS, HOLE_RADIUS, WALL_RADIUS, Board
from outlearn.sim import Array
from outlearn.sim.per_arena import PerArena, at_least, clamp, whole

CELL = 2.0  # mm
GAP_REACH = 14.0  # mm; any wider gap reads as this
WALL_CONTACT = BALL_RADIUS + WALL_RADIUS
LONGEST_STEP = 4.5  # mm; between cells that the ball fits on, a longer one could skip a gap that it does not

# With knight's moves as well as king's, a way across open floor is within 3% of a straight line.
_MOVES = np.array([(x, y) for x in range(-2, 3) for y in range(-2, 3) if math.gcd(x, y) == 1])
_MOVE_LENGTHS = CELL * np.hypot(*_MOVES.T)


def as_complex(pairs: Array | tuple) -> Array:
    return np.ascontiguousarray(pairs, float).view(complex)[..., 0]


def as_pairs(points: Array) -> Array:
    return np.ascontiguousarray(points, complex)[..., None].view(float)


def unit(vectors: PerArena) -> PerArena:
    """Zero stays zero."""
    return vectors / at_least(np.abs(vectors), 1e-9)


def segment_distance(points: Array, first: Array, last: Array) -> Array:
    span, offset = last - first, points - first
    along = (offset * np.conj(span)).real / np.maximum(np.abs(span) ** 2, 1e-12)
    return np.abs(offset - np.minimum(np.maximum(along, 0.0), 1.0) * span)


class CellGrid:
    """Cells are numbered column by column, and a field is a flat array with a value for each."""

    def __init__(self, size: tuple[float, float], cell: float = CELL) -> None:
        self.size = size
        self.cell = cell
        self.shape = (math.ceil(size[0] / cell) + 1, math.ceil(size[1] / cell) + 1)
        columns, rows = np.arange(self.shape[0]), np.arange(self.shape[1])
        self.points: Array = cell * np.add.outer(columns, 1j * rows).ravel()

    def cell_at(self, points: PerArena) -> PerArena:
        """The nearest cell, also for points off the board."""
        columns, rows = self.shape
        column = clamp(points.real * (1 / self.cell) + 0.5, 0.0, columns - 1.0)
        row = clamp(points.imag * (1 / self.cell) + 0.5, 0.0, rows - 1.0)
        return whole(column) * rows + whole(row)

    def wall_gaps(self, board: Board) -> Array:
        """How far a ball on each cell is from touching a wall or the rim; negative if it does not fit."""
        return self._gaps(np.concatenate([board.segments, board.rim]), WALL_CONTACT)

    def hole_gaps(self, board: Board) -> Array:
        """How far a ball on each cell is from dropping."""
        return self._gaps(np.tile(np.reshape(board.holes, (-1, 2)), 2), HOLE_RADIUS)

    def _gaps(self, segments: Array, radius: float) -> Array:
        reach = radius + GAP_REACH
        distances = np.full(self.shape, reach, np.float32)
        points = self.points.astype(np.complex64).reshape(self.shape)
        ends = segments.reshape(-1, 2, 2)
        lows = np.maximum((ends.min(axis=1) - reach) / self.cell + 1, 0).astype(int)
        highs = np.maximum((ends.max(axis=1) + reach) / self.cell + 1, 0).astype(int)
        pieces = zip(as_complex(ends).astype(np.complex64), lows.tolist(), highs.tolist(), strict=True)
        for (first, last), (left, bottom), (right, top) in pieces:
            near = np.s_[left:right, bottom:top]
            nearby = points[near]
            found = np.abs(nearby - first) if first == last else segment_distance(nearby, first, last)
            np.minimum(distances[near], found, out=distances[near])
        return distances.ravel() - radius

    def spread(
        self, source: int, free: Array, cost_per_mm: Array, places: Array | None = None
    ) -> tuple[Array, Array]:
        """For each cell, the cost of the cheapest way to `source` (or infinity), and the next cell on it.

        `free` must leave out the two outermost rings of cells, as the rim makes it do. `places` says
        where the cells are, if some have moved.
        """
        cells = np.flatnonzero(free)
        nodes = np.zeros(free.size, np.int32)
        nodes[cells] = np.arange(len(cells))
        neighbours = cells[:, None] + _MOVES @ (self.shape[1], 1)
        half = np.where(free, cost_per_mm / 2.0, np.inf)
        lengths = _MOVE_LENGTHS
        if places is not None:
            lengths = np.maximum(np.abs(places.take(neighbours) - places[cells, None]), 0.01)
            lengths[lengths > LONGEST_STEP] = np.inf
        weights = (half[cells, None] + half.take(neighbours)) * lengths
        starts = np.arange(len(cells) + 1, dtype=np.int32) * len(_MOVES)
        graph = scipy.sparse.csr_array(
            (weights.ravel(), nodes.take(neighbours).ravel(), starts), (len(cells),) * 2
        )
        found, previous = scipy.sparse.csgraph.dijkstra(
            graph, indices=nodes[source], return_predecessors=True
        )
        costs, following = np.full(free.size, np.inf), np.arange(free.size)
        costs[cells] = found
        following[cells[previous >= 0]] = cells[previous[previous >= 0]]
        return costs, following


def trace(following: Array, cell: int) -> list[int]:
    """The cells from `cell` to the source of a spread."""
    way = [cell]
    while (cell := following.item(cell)) != way[-1]:
        way.append(cell)
    return way


def way_lengths(grid: CellGrid, following: Array) -> Array:
    """Of the way from each cell. Each round doubles how far along it has been measured."""
    lengths = np.abs(grid.points[following] - grid.points)
    while (further := lengths.take(following)).any():
        lengths += further
        following = following.take(following)
    return lengths
