"""A grid world: its board, its rewards, one walk across it, and its exact solution."""

from collections import deque
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np

from outlearn.sim.markov import Solution, value_iteration

ACTIONS = ("left", "up", "down", "right")
OFFSETS = ((-1, 0), (0, -1), (0, 1), (1, 0))  # columns and rows, counted from the top left


class Tile(Enum):
    FLOOR = "."
    WALL = "#"
    TRAP = "x"
    START = "S"
    FINISH = "F"


class End(Enum):
    FINISHED = "finished"
    TRAPPED = "trapped"
    OUT_OF_TIME = "out of time"


@dataclass(frozen=True)
class Rewards:
    step: float = 0.0  # every move, even one into a wall
    trap: float = 0.0
    finish: float = 0.0
    new_cell: float = 0.0  # each floor cell, the first time that an episode enters it

    def on_arrival(self, end: End | None) -> float:
        """The reward for a move into a cell that ends the episode so, without the bonus for a new cell."""
        if end is None:
            return self.step
        return self.step + (self.finish if end is End.FINISHED else self.trap)


@dataclass(frozen=True)
class Grid:
    """Cells are numbered row by row from the top left. There is one start and one finish."""

    width: int
    tiles: tuple[Tile, ...]

    @classmethod
    def drawn(cls, picture: str) -> "Grid":
        rows = picture.split()
        return cls(len(rows[0]), tuple(Tile(mark) for row in rows for mark in row))

    @property
    def picture(self) -> str:
        """What `drawn` takes."""
        marks = "".join(tile.value for tile in self.tiles)
        return " ".join(marks[first : first + self.width] for first in range(0, len(marks), self.width))

    @property
    def height(self) -> int:
        return len(self.tiles) // self.width

    @cached_property
    def start(self) -> int:
        return self.tiles.index(Tile.START)

    @cached_property
    def finish(self) -> int:
        return self.tiles.index(Tile.FINISH)

    @cached_property
    def moves(self) -> list[list[int]]:
        """[cell][action]: the cell that a move leads to. Walls and the rim stop it."""
        return [[self._neighbour(cell, *offset) for offset in OFFSETS] for cell in range(len(self.tiles))]

    @cached_property
    def ends(self) -> list[End | None]:
        """How entering each cell ends the episode, if it does."""
        return [{Tile.TRAP: End.TRAPPED, Tile.FINISH: End.FINISHED}.get(tile) for tile in self.tiles]

    @cached_property
    def distances(self) -> dict[int, int]:
        """The fewest moves from the start to each cell that can be reached."""
        distances, frontier = {self.start: 0}, deque([self.start])
        while frontier:
            cell = frontier.popleft()
            for neighbour in set(self.moves[cell]) - distances.keys():
                distances[neighbour] = distances[cell] + 1
                if not self.ends[neighbour]:
                    frontier.append(neighbour)
        return distances

    @property
    def shortest(self) -> int | None:
        """The fewest moves to the finish, or None if there is no way through."""
        return self.distances.get(self.finish)

    def painted(self, cell: int, tile: Tile) -> "Grid":
        """The board with `tile` in `cell`. The start and the finish move, and cannot be painted over."""
        if cell in (self.start, self.finish):
            return self
        tiles = list(self.tiles)
        if tile in (Tile.START, Tile.FINISH):
            tiles[tiles.index(tile)] = Tile.FLOOR
        tiles[cell] = tile
        return replace(self, tiles=tuple(tiles))

    def cleared(self) -> "Grid":
        kept = (Tile.START, Tile.FINISH)
        return replace(self, tiles=tuple(tile if tile in kept else Tile.FLOOR for tile in self.tiles))

    def solve(self, rewards: Rewards, discount: float) -> Solution:
        """The exact action values, by value iteration.

        They leave out the new-cell bonus and the time limit, which depend on more than the cell.
        """
        moves = np.array(self.moves)
        goes_on = np.array([end is None for end in self.ends])
        matrices = np.eye(len(self.tiles))[moves.T] * goes_on
        payments = np.array([rewards.on_arrival(end) for end in self.ends])
        return value_iteration(matrices, payments[moves], discount)

    def _neighbour(self, cell: int, across: int, down: int) -> int:
        column, row = cell % self.width + across, cell // self.width + down
        neighbour = row * self.width + column
        inside = 0 <= column < self.width and 0 <= row < self.height
        return neighbour if inside and self.tiles[neighbour] is not Tile.WALL else cell


class Walk:
    """One episode, whoever chooses its moves: a learner or a person."""

    def __init__(self, grid: Grid, rewards: Rewards, move_limit: int) -> None:
        self.cell = grid.start
        self.path = [grid.start]
        self.total = 0.0
        self.end: End | None = None
        self._moves, self._ends = grid.moves, grid.ends
        self._rewards = rewards
        self._move_limit = move_limit
        self._seen = {grid.start}

    @property
    def moves(self) -> int:
        return len(self.path) - 1

    def move(self, action: int) -> float:
        """Make one move, and return its reward."""
        self.cell = cell = self._moves[self.cell][action]
        self.path.append(cell)
        self.end = self._ends[cell]
        reward = self._rewards.on_arrival(self.end)
        if self.end is None:
            if cell not in self._seen:
                self._seen.add(cell)
                reward += self._rewards.new_cell
            if len(self.path) > self._move_limit:
                self.end = End.OUT_OF_TIME
        self.total += reward
        return reward
