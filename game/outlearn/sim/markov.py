"""Markov chains, reward processes, decision processes and hidden Markov models.

`matrix[i, j]` is the chance of going from state i to state j, so a distribution is a row vector.
"""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from outlearn.errors import UserError

Array: TypeAlias = NDArray[Any]

ROW_TOLERANCE = 1e-6
VALUE_TOLERANCE = 1e-7
LONG_RUN_SQUARINGS = 50


def faulty_rows(matrix: Array) -> dict[int, str]:
    """What is wrong with each row that is not a distribution, such as "sums to 1.1, not 1"."""
    faults = {}
    for index, row in enumerate(matrix):
        if (row < 0).any():
            faults[index] = "has a negative chance"
        elif not abs(row.sum() - 1) <= ROW_TOLERANCE:
            faults[index] = f"sums to {row.sum():.7g}, not 1"
    return faults


def normalised(weights: Array) -> Array:
    """Each row scaled to sum to 1. A row of zeros becomes even."""
    totals = weights.sum(axis=-1, keepdims=True)
    return np.divide(weights, totals, out=np.full(weights.shape, 1 / weights.shape[-1]), where=totals > 0)


# Chains.


def advance(vector: Array, matrix: Array) -> Array:
    """The vector one step later. Leading axes are separate chains."""
    return (vector[..., None, :] @ matrix)[..., 0, :]


def after(vector: Array, matrix: Array, steps: int) -> Array:
    return advance(vector, np.linalg.matrix_power(matrix, steps))


def stationary(vector: Array, matrix: Array) -> Array:
    """The stationary vector that `vector` tends to or, in a periodic chain, circles around."""
    # Staying put half the time keeps the stationary vectors, and removes any period.
    limit = (matrix + np.eye(len(matrix))) / 2
    for _ in range(LONG_RUN_SQUARINGS):
        limit = normalised(limit @ limit)
    return advance(vector, limit)


def pick(chances: Array, draws: Array | float) -> Array:
    """The state that each draw from [0, 1) selects from its row of chances."""
    bounds = chances.cumsum(axis=-1)
    return (bounds <= np.asarray(draws)[..., None] * bounds[..., -1:]).sum(axis=-1)


# Rewards and decisions.


def state_values(matrix: Array, rewards: Array, discount: float) -> Array:
    """The expected discounted sum of rewards from each state, its own reward included."""
    _check_discount(discount)
    return np.linalg.solve(np.eye(len(matrix)) - discount * matrix, rewards)


@dataclass(frozen=True)
class Solution:
    action_values: Array  # [state, action]
    sweeps: Array  # [sweep, state]: the values on the way there, from all zeros

    @property
    def values(self) -> Array:
        return self.action_values.max(axis=1)

    @property
    def policy(self) -> Array:
        return self.action_values.argmax(axis=1)

    @property
    def best(self) -> Array:
        """[state, action], true for every action that ties for the best."""
        return self.action_values >= self.values[:, None] - VALUE_TOLERANCE


def value_iteration(matrices: Array, rewards: Array, discount: float) -> Solution:
    """Solve a decision process from [action, state, next state] chances and [state, action] rewards.

    Whatever a row of chances lacks of 1 is the chance that the episode ends.
    """
    _check_discount(discount)
    sweeps = [np.zeros(len(rewards))]
    while True:
        action_values = rewards + discount * (matrices @ sweeps[-1]).T
        sweeps.append(action_values.max(axis=1))
        if not np.abs(sweeps[-1] - sweeps[-2]).max() > VALUE_TOLERANCE * (1 - discount):
            return Solution(action_values, np.array(sweeps))


def _check_discount(discount: float) -> None:
    if not 0 <= discount < 1:
        raise UserError(f"The discount must be at least 0 and below 1, not {discount:g}.")


# Hidden states. `emissions[state, clue]` is the chance that a state gives a clue.


def condition(belief: Array, likelihood: Array) -> Array:
    """Bayes' rule: the belief after a clue that each state gives with `likelihood`."""
    return normalised(belief * likelihood)


def forward_filter(start: Array, matrix: Array, emissions: Array, clues: list[int]) -> Array:
    """[time, state]: the belief about each state, from the clues up to its own."""
    beliefs, expected = np.zeros((len(clues), len(matrix))), start
    for time, clue in enumerate(clues):
        beliefs[time] = condition(expected, emissions[:, clue])
        expected = advance(beliefs[time], matrix)
    return beliefs


def viterbi(start: Array, matrix: Array, emissions: Array, clues: list[int]) -> list[int]:
    """The likeliest sequence of states, given all the clues."""
    if not clues:
        return []
    with np.errstate(divide="ignore"):
        log_start, log_matrix, log_emissions = np.log(start), np.log(matrix), np.log(emissions)
    scores = log_start + log_emissions[:, clues[0]]
    origins = []
    for clue in clues[1:]:
        arrivals = scores[:, None] + log_matrix
        origins.append(arrivals.argmax(axis=0))
        scores = arrivals.max(axis=0) + log_emissions[:, clue]
    path = [int(scores.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[::-1]
