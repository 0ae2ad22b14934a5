"""Asks a player's model about the states of a run. Nothing here draws."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from outlearn.levels import Stage
from outlearn.players.base import Player
from outlearn.players.memories import NEXT_MEMORY
from outlearn.players.policy import PolicyPlayer
from outlearn.sim import Array, Episode, State
from outlearn.ui.scenes import Senses

VALUE_WINDOW_TICKS = 600
VALUE_EVERY_TICKS = 6


class ModelProbe:
    """It works from stored states, so looking never changes a run, and seeking in one needs no notice."""

    def __init__(self, stage: Stage, player: Player | None) -> None:
        self.world = (player.stage if player else stage).world(1)
        self._policy = player if isinstance(player, PolicyPlayer) else None
        self._period = player.period if player else stage.spec.decision_period
        self._run: Episode | None = None
        self._values: dict[int, float] = {}
        self._senses: dict[int, Senses] = {}
        self._memories: list[Array] = []  # with which each decision so far began

    def probe(self, states: State, memory: Array | None = None) -> Mapping[str, Array]:
        return self._policy.inspect(self.world.observe(states), memory) if self._policy else {}

    def senses(self, run: Episode, tick: int) -> Senses:
        """At the decision that was being carried out in `tick`."""
        self._follow(run)
        decided = max(tick - 1, 0) // self._period * self._period
        if decided not in self._senses:
            observations = self.world.observe(run.states[decided : decided + 1])
            memory = self._memory_at(run, [decided])
            outputs = self._policy.inspect(observations, memory) if self._policy else {}
            first = {name: rows[0] for name, rows in outputs.items()}
            probe = partial(self.probe, memory=memory) if self._policy else None
            self._senses = {decided: Senses(observations[0], first, self.world, probe)}
        return self._senses[decided]

    def values(self, run: Episode, tick: int) -> tuple[Array, Array]:
        """Recent ticks and the model's value estimate at each. Empty if it makes none."""
        if "value" not in self.senses(run, tick).outputs:
            return np.zeros(0), np.zeros(0)
        ticks = np.arange(0, tick + 1, VALUE_EVERY_TICKS)[-VALUE_WINDOW_TICKS // VALUE_EVERY_TICKS :]
        if missing := [each for each in ticks.tolist() if each not in self._values]:
            values = self.probe(run.states[missing], self._memory_at(run, missing))["value"].ravel()
            self._values.update(zip(missing, values.tolist(), strict=True))
        return ticks, np.array([self._values[each] for each in ticks.tolist()])

    def _memory_at(self, run: Episode, ticks: list[int]) -> Array | None:
        """The model goes through the run's decisions again, as far as it has not yet."""
        if not (self._policy and self._policy.memory_width):
            return None
        memories, decisions = self._memories, [tick // self._period for tick in ticks]
        if not memories:
            memories.append(np.zeros((1, self._policy.memory_width), np.float32))
        unseen = run.states[(len(memories) - 1) * self._period : max(decisions) * self._period : self._period]
        for observation in self.world.observe(unseen) if len(unseen) else ():
            memories.append(self._policy.inspect(observation[None], memories[-1])[NEXT_MEMORY])
        return np.concatenate([memories[decision] for decision in decisions])

    def _follow(self, run: Episode) -> None:
        if run is not self._run:
            self._run, self._values, self._senses, self._memories = run, {}, {}, []
