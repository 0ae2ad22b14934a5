"""The courses that a world has in play, stacked so that one look-up serves every arena."""

from collections.abc import Callable

import numpy as np

from outlearn.levels.labyrinth.grid import CELL, CellGrid
from outlearn.levels.labyrinth.route import GAP_UNIT, HOLES_PER_PATCH, PATCH, Course
from outlearn.sim import Array
from outlearn.sim.per_arena import PerArena, unbatched

_GAP_UNIT = np.float32(GAP_UNIT)


class CourseStack:
    """Holds each course, all of one size, in a numbered slot. `slots` broadcast against `points`."""

    def __init__(
        self, size: tuple[float, float], load: Callable[[int], Course], keys_in_use: Callable[[], set[int]]
    ) -> None:
        self.grid = CellGrid(size)
        self.courses: list[Course] = []
        self._patch_grid = CellGrid(size, PATCH)
        self._load, self._keys_in_use = load, keys_in_use
        self._slot_of: dict[int, int] = {}
        # Each table has a row for every cell or patch of one slot after another.
        cells, column = self.grid.points.size, self.grid.shape[1]
        self._to_go = np.zeros(cells, np.float32)
        self._ahead = np.zeros(cells, np.uint16)
        self._gaps = np.zeros((cells, 2), np.int16)  # to a wall and to a hole, which are mostly read together
        self._patches = np.zeros((self._patch_grid.points.size, HOLES_PER_PATCH), np.complex64)
        self._neighbours = np.array([column, 1, -column, -1])  # right, up, left, down

    def slots(self, keys: list[int]) -> Array:
        """Where these courses are. Any that are missing take the slots of ones that are out of use."""
        missing = set(keys).difference(self._slot_of)
        if missing:
            needed = self._keys_in_use().union(keys)
            spare = [key for key in self._slot_of if key not in needed]
            for key in sorted(missing):
                self._put(key, self._slot_of.pop(spare.pop()) if spare else len(self.courses))
        return np.array([self._slot_of[key] for key in keys], np.intp)

    def cell_at(self, slots: PerArena, points: PerArena) -> PerArena:
        """Places in the stack, for the methods below that take `cells`."""
        return self.grid.cell_at(points) + slots * self.grid.points.size

    def to_go(self, cells: PerArena) -> PerArena:
        return self._to_go[cells]

    def gaps(self, cells: Array) -> Array:
        """[2, ...] to the nearest wall, and to the nearest hole."""
        pairs = self._gaps.take(cells, axis=0)
        return pairs.transpose(-1, *range(cells.ndim)).astype(np.float32, order="C") * _GAP_UNIT

    def wall_gap(self, cells: Array) -> Array:
        return self._gaps.take(cells, axis=0, mode="clip")[..., 0] * _GAP_UNIT

    def hole_gap(self, cells: PerArena) -> PerArena:
        return _GAP_UNIT * self._gaps[cells, 1]

    def wall_normal(self, cells: Array) -> Array:
        """Away from the nearest wall. It fades to zero midway between two."""
        around = self.wall_gap(cells[..., None] + self._neighbours)
        return (around[..., :2] - around[..., 2:]).view(np.complex64)[..., 0] / (2 * CELL)

    def route_ahead(self, slots: Array, points: Array, hops: int) -> Array:
        """[arena, hop] points on the best way from `points` to the finish."""
        ahead, first = self._ahead, unbatched(slots) * self.grid.points.size
        cell = self.grid.cell_at(unbatched(points))
        way = []
        for _ in range(hops):
            cell = ahead[first + cell]
            way.append(cell)
        return self.grid.points.take(np.array(way).reshape(hops, -1).T)

    def holes_near(self, slots: PerArena, points: PerArena) -> Array:
        """[..., HOLES_PER_PATCH] centres, among which are the few nearest to each point."""
        patches = self._patch_grid.cell_at(points) + slots * self._patch_grid.points.size
        return self._patches.take(patches, axis=0)

    def _put(self, key: int, slot: int) -> None:
        course = self._load(key)
        self.courses[slot : slot + 1] = [course]
        gaps = np.column_stack((course.cells["wall_gap"], course.cells["hole_gap"]))
        self._to_go = _stored(self._to_go, slot, course.cells["to_go"])
        self._ahead = _stored(self._ahead, slot, course.cells["ahead"])
        self._gaps = _stored(self._gaps, slot, gaps)
        self._patches = _stored(self._patches, slot, course.patches)
        self._slot_of[key] = slot


def _stored(table: Array, slot: int, rows: Array) -> Array:
    """`table` with `rows` in a slot. It doubles when it is full."""
    first = slot * len(rows)
    if first == len(table):
        grown = np.zeros((2 * first, *table.shape[1:]), table.dtype)
        grown[:first] = table
        table = grown
    table[first : first + len(rows)] = rows
    return table
