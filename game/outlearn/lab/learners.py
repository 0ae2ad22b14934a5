"""Tabular Q-learning, SARSA and Dyna-Q, with ε-greedy exploration.

The tables are Python lists: on rows of four numbers they are several times faster than arrays.
"""

from collections import deque
from dataclasses import dataclass
from enum import Enum
from random import Random
from typing import NamedTuple

from outlearn.lab.grid import ACTIONS, End, Grid, Rewards, Walk

EPISODES_KEPT = 1000
CURVE_POINTS = 200


class Algorithm(Enum):
    Q_LEARNING = "Q-learning"
    SARSA = "SARSA"
    DYNA_Q = "Dyna-Q"


class Ties(Enum):
    """Which of several equally good actions is taken."""

    RANDOM = "at random"
    FIRST = "in fixed order"  # that of ACTIONS


@dataclass(frozen=True)
class LearnerSettings:
    method: Algorithm = Algorithm.Q_LEARNING
    exploration: float = 0.1  # ε, the share of random moves
    learning_rate: float = 0.5  # α
    discount: float = 0.95  # γ
    ties: Ties = Ties.RANDOM
    move_limit: int = 200
    planning_updates: int = 10  # remembered moves that Dyna-Q replays after each real one


class EpisodeResult(NamedTuple):
    total: float  # the undiscounted return
    moves: int
    end: End
    last_cell: int


class Update(NamedTuple):
    """One real move, and the sum that it led to: new = old + α (reward + γ ahead − old)."""

    cell: int
    action: int
    explored: bool
    reward: float
    ahead: float
    old: float
    new: float


class Curve:
    """A value per episode, averaged over ever longer blocks so that any run fits in `CURVE_POINTS`."""

    def __init__(self) -> None:
        self.means: list[float] = []
        self.block = 1  # episodes in each mean
        self._total, self._count = 0.0, 0

    def add(self, value: float) -> None:
        self._total += value
        self._count += 1
        if self._count == self.block:
            self.means.append(self._total / self.block)
            self._total, self._count = 0.0, 0
            if len(self.means) == CURVE_POINTS:
                self.means = [(a + b) / 2 for a, b in zip(self.means[::2], self.means[1::2], strict=True)]
                self.block *= 2


class Learner:
    """Learns a move at a time. The same seed and the same changes give the same run."""

    def __init__(self, grid: Grid, rewards: Rewards, settings: LearnerSettings, seed: int) -> None:
        self.action_values = [[0.0] * len(ACTIONS) for _ in grid.tiles]
        self.visits = [0] * len(grid.tiles)
        self.episodes = 0
        self.recent: deque[EpisodeResult] = deque(maxlen=EPISODES_KEPT)
        self.returns, self.lengths = Curve(), Curve()
        self._random = Random(seed).random
        # Dyna-Q's model: what each move that it has tried did last time.
        self._model: dict[tuple[int, int], tuple[float, int | None]] = {}
        self._tried: list[tuple[int, int]] = []
        self._committed: tuple[int, bool] | None = None  # SARSA's next move, which it has learned from
        self.change(grid, rewards, settings)

    def change(self, grid: Grid, rewards: Rewards, settings: LearnerSettings) -> None:
        """Start a new episode under these rules, keeping all that has been learned."""
        self.grid, self.rewards, self.settings = grid, rewards, settings
        self._begin()

    def step(self) -> Update:
        """Make one move and learn from it. After an episode's last move, the next one begins."""
        if self.walk.end:
            self._begin()
        walk, settings, table = self.walk, self.settings, self.action_values
        cell = walk.cell
        action, explored = self._committed or self._choose(cell)
        reward = walk.move(action)
        self.visits[walk.cell] += 1
        # The time limit is no part of the world, so a move that it cuts short still looks ahead.
        arrival = None if self.grid.ends[walk.cell] else walk.cell
        if arrival is None:
            ahead = 0.0
        elif settings.method is Algorithm.SARSA:
            self._committed = self._choose(arrival)
            ahead = table[arrival][self._committed[0]]
        else:
            ahead = max(table[arrival])
        old = table[cell][action]
        new = self._learn(cell, action, reward, ahead)
        if settings.method is Algorithm.DYNA_Q:
            self._plan((cell, action), reward, arrival)
        if walk.end:
            self.episodes += 1
            self.returns.add(walk.total)
            self.lengths.add(walk.moves)
            self.recent.append(EpisodeResult(walk.total, walk.moves, walk.end, walk.cell))
        return Update(cell, action, explored, reward, ahead, old, new)

    def run(self, episodes: int) -> None:
        goal = self.episodes + episodes
        while self.episodes < goal:
            self.step()

    def greedy_walk(self, action_values: list[list[float]] | None = None) -> Walk:
        """Where its own values, or these, lead with no random moves. It takes the first of equals."""
        walk = Walk(self.grid, self.rewards, self.settings.move_limit)
        while not walk.end:
            values = (action_values or self.action_values)[walk.cell]
            walk.move(values.index(max(values)))
        return walk

    def _begin(self) -> None:
        self.walk = Walk(self.grid, self.rewards, self.settings.move_limit)
        self._committed = None

    def _choose(self, cell: int) -> tuple[int, bool]:
        """An ε-greedy action, and whether it was one of the random ones."""
        if self._random() < self.settings.exploration:
            return int(self._random() * len(ACTIONS)), True
        values = self.action_values[cell]
        best = max(values)
        if self.settings.ties is Ties.FIRST or values.count(best) == 1:
            return values.index(best), False
        tied = [action for action, value in enumerate(values) if value == best]
        return tied[int(self._random() * len(tied))], False

    def _learn(self, cell: int, action: int, reward: float, ahead: float) -> float:
        values, settings = self.action_values[cell], self.settings
        values[action] += settings.learning_rate * (reward + settings.discount * ahead - values[action])
        return values[action]

    def _plan(self, move: tuple[int, int], reward: float, arrival: int | None) -> None:
        if move not in self._model:
            self._tried.append(move)
        self._model[move] = reward, arrival
        for _ in range(self.settings.planning_updates):
            move = self._tried[int(self._random() * len(self._tried))]
            reward, arrival = self._model[move]
            self._learn(*move, reward, 0.0 if arrival is None else max(self.action_values[arrival]))
