"""The Markov lab's editable model, its examples, and a walk sampled from it."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from outlearn.sim import markov
from outlearn.sim.markov import Array, Solution

STATE_COUNTS = range(2, 6)
STEPS_KEPT = 30
MOST_AMOUNT = 10.0  # of a start, a reward or a cost
MOST_DISCOUNT = 0.99


@dataclass(eq=False)
class Process:
    """A chain, and all that can be added to it. The plain chain always takes the first action."""

    name: str  # under which the person's own version of it is stored
    title: str
    states: tuple[str, ...]
    matrices: Array  # [action, state, next state]
    start: Array  # any amounts: they need not sum to 1
    unit: str  # what those amounts count
    rewards: Array  # for each step spent in a state
    actions: tuple[str, str]
    cost: float  # of taking the second action
    clue: str  # what may be seen of a hidden state
    clue_chances: Array
    discount: float = 0.9

    def copy(self) -> "Process":
        return self.resized(len(self.states))

    def resized(self, count: int) -> "Process":
        """A copy with `count` states. A new one leads only to itself; a lost one's chances are shared out."""
        kept = min(count, len(self.states))
        matrices = np.tile(np.eye(count), (len(self.actions), 1, 1))
        matrices[:, :kept, :kept] = self.matrices[:, :kept, :kept]
        return replace(
            self,
            states=(*self.states[:kept], *"ABCDE"[kept:count]),
            matrices=markov.normalised(matrices) if count < len(self.states) else matrices,
            start=np.pad(self.start[:kept], (0, count - kept)),
            rewards=np.pad(self.rewards[:kept], (0, count - kept)),
            clue_chances=np.pad(self.clue_chances[:kept], (0, count - kept), constant_values=0.5),
        )

    @property
    def emissions(self) -> Array:
        """[state, clue], where clue 1 is that it was seen."""
        return np.column_stack([1 - self.clue_chances, self.clue_chances])

    def fault(self, actions: int) -> str:
        """The first row, in the matrices of that many actions, that is not a distribution."""
        for action, matrix in zip(self.actions[:actions], self.matrices, strict=False):
            for row, fault in markov.faulty_rows(matrix).items():
                name = f"{self.states[row]} of {action}" if actions > 1 else self.states[row]
                return f"Row {name} {fault}."
        return ""

    def solve(self, actions: int) -> Solution:
        """The best that can be done with that many of the actions."""
        rewards = self.rewards[:, None] - np.array([0.0, self.cost])[:actions]
        return markov.value_iteration(self.matrices[:actions], rewards, self.discount)

    def under(self, policy: Array) -> Array:
        """The chain that results from taking `policy[state]` in each state."""
        return self.matrices[policy, np.arange(len(policy))]


class Sample:
    """A random walk that remembers its last steps, and the clue given at each."""

    def __init__(self, start: Array, matrix: Array, emissions: Array, seed: int) -> None:
        self.matrix, self.emissions = matrix, emissions
        self.states: deque[int] = deque(maxlen=STEPS_KEPT)
        self.clues: deque[int] = deque(maxlen=STEPS_KEPT)
        self.visits = np.zeros(len(matrix), int)
        self._random = np.random.default_rng(seed).random
        self._prior = markov.normalised(start)  # about the oldest step kept, from the clues before it
        self.step()

    def step(self) -> None:
        if len(self.clues) == STEPS_KEPT:
            belief = markov.condition(self._prior, self.emissions[:, self.clues[0]])
            self._prior = markov.advance(belief, self.matrix)
        state = int(markov.pick(self.matrix[self.states[-1]] if self.states else self._prior, self._random()))
        self.states.append(state)
        self.clues.append(int(markov.pick(self.emissions[state], self._random())))
        self.visits[state] += 1

    def beliefs(self) -> Array:
        return markov.forward_filter(self._prior, self.matrix, self.emissions, list(self.clues))

    def likeliest_path(self) -> list[int]:
        return markov.viterbi(self._prior, self.matrix, self.emissions, list(self.clues))


TWO_STATES = Process(
    "town",
    "Town and country",
    ("Town", "Country"),
    matrices=np.array([[[0.7, 0.3], [0.2, 0.8]], [[0.9, 0.1], [0.7, 0.3]]]),
    start=np.array([1.0, 0.5]),
    unit="million people",
    rewards=np.array([1.0, 0.0]),
    actions=("Drift", "Job hunt"),
    cost=0.5,
    clue="Traffic",
    clue_chances=np.array([0.8, 0.15]),
)
WEATHER = Process(
    "weather",
    "Weather",
    ("Rain", "Sun", "Cloud"),
    matrices=np.array(
        [
            [[0.7, 0.05, 0.25], [0.05, 0.8, 0.15], [0.25, 0.25, 0.5]],
            [[0.2, 0.5, 0.3], [0.05, 0.8, 0.15], [0.15, 0.45, 0.4]],
        ]
    ),
    start=np.array([10.0, 0.0, 0.0]),
    unit="cities",
    rewards=np.array([-1.0, 2.0, 0.0]),
    actions=("Stay", "Travel"),
    cost=2.0,
    clue="Umbrella",
    clue_chances=np.array([0.9, 0.05, 0.4]),
)
MACHINE = Process(
    "machine",
    "A machine wears out",
    ("New", "Used", "Worn", "Broken"),
    matrices=np.array(
        [
            [[0.7, 0.3, 0, 0], [0, 0.7, 0.25, 0.05], [0, 0, 0.6, 0.4], [0.05, 0, 0, 0.95]],
            [[1, 0, 0, 0], [0.9, 0.1, 0, 0], [0.8, 0.2, 0, 0], [0.6, 0, 0, 0.4]],
        ]
    ),
    start=np.array([10.0, 0.0, 0.0, 0.0]),
    unit="machines",
    rewards=np.array([3.0, 2.5, 1.0, 0.0]),
    actions=("Run", "Repair"),
    cost=4.0,
    clue="Rattle",
    clue_chances=np.array([0.05, 0.25, 0.7, 0.95]),
)
EXAMPLES = (TWO_STATES, WEATHER, MACHINE)
