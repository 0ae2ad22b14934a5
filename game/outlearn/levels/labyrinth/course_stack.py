"""The courses that a world has in play, stacked so that one look-up serves every arena."""

from collections.abc import Callable

import numpy as np

from outlearn.levels.labyrinth.grid import CELL, CellGrid
from outlearn.levels.labyrinth.route import CELL_FIELDS, GAP_UNIT, HOLES_PER_PATCH, PATCH, Course
from outlearn.sim import Array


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
        shape = 1, self.grid.points.size
        self._cells = {name: np.zeros(shape, kind) for name, kind, *_ in CELL_FIELDS.descr}
        self._patches = np.zeros((1, self._patch_grid.points.size, HOLES_PER_PATCH), np.complex64)

    def slots(self, keys: list[int]) -> Array:
        """Where these courses are. Any that are missing take the slots of ones that are out of use."""
        missing = set(keys).difference(self._slot_of)
        if missing:
            needed = self._keys_in_use().union(keys)
            spare = [key for key in self._slot_of if key not in needed]
            for key in sorted(missing):
                self._put(key, self._slot_of.pop(spare.pop()) if spare else len(self.courses))
        return np.array([self._slot_of[key] for key in keys], np.intp)

    def cell_at(self, slots: Array, points: Array) -> Array:
        """Places in the stack, for the methods below that take `cells`."""
        return self.grid.cell_at(points) + slots * self.grid.points.size

    def to_go(self, cells: Array) -> Array:
        return self._cells["to_go"].take(cells)

    def wall_gap(self, cells: Array) -> Array:
        return self._cells["wall_gap"].take(cells, mode="clip") * np.float32(GAP_UNIT)

    def hole_gap(self, cells: Array) -> Array:
        return self._cells["hole_gap"].take(cells) * np.float32(GAP_UNIT)

    def wall_normal(self, cells: Array) -> Array:
        """Away from the nearest wall. It fades to zero midway between two."""
        gap, column = self.wall_gap, self.grid.shape[1]
        across = gap(cells + column) - gap(cells - column)
        along = gap(cells + 1) - gap(cells - 1)
        return (across + 1j * along) / (2 * CELL)

    def route_ahead(self, slots: Array, points: Array, hops: int) -> Array:
        """[arena, hop] points on the best way from `points` to the finish."""
        ahead, first = self._cells["ahead"], slots * self.grid.points.size
        cell = self.grid.cell_at(points)
        way = np.empty((hops, len(points)), np.intp)
        for hop in range(hops):
            way[hop] = cell = ahead.take(first + cell)
        return self.grid.points.take(way.T)

    def holes_near(self, slots: Array, points: Array) -> Array:
        """[..., HOLES_PER_PATCH] centres, among which are the few nearest to each point."""
        patches = self._patch_grid.cell_at(points) + slots * self._patch_grid.points.size
        return self._patches.reshape(-1, HOLES_PER_PATCH).take(patches, axis=0)

    def _put(self, key: int, slot: int) -> None:
        course = self._load(key)
        if slot == len(self._patches):
            self._patches = _grown(self._patches)
            self._cells = {name: _grown(table) for name, table in self._cells.items()}
        self.courses[slot : slot + 1] = [course]
        self._patches[slot] = course.patches
        for name, table in self._cells.items():
            table[slot] = course.cells[name]
        self._slot_of[key] = slot


def _grown(table: Array) -> Array:
    grown = np.zeros((2 * len(table), *table.shape[1:]), table.dtype)
    grown[: len(table)] = table
    return grown
