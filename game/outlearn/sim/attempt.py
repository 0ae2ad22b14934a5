"""One seeded try at a stage, in a space of its own, remembered tick by tick."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from outlearn.sim.outcome import Outcome
from outlearn.sim.spec import Array, State
from outlearn.sim.world import World


class Decider(Protocol):
    period: int

    def act(self, world: World) -> Array: ...


@dataclass(frozen=True)
class Intervention:
    """A shove or a change of parameters, made after `tick` ticks."""

    tick: int
    shove: tuple[float, float] | None = None
    parameters: dict[str, float] = field(default_factory=dict)


class Attempt:
    """`actions[t]` was chosen in `states[t]`, and led to `events[t]` and `states[t + 1]`."""

    def __init__(self, world: World, seed: int, parameters: Mapping[str, float] | None = None) -> None:
        self.world = world
        self.spec = spec = world.spec
        self.seed = seed
        self.parameters = dict(parameters or {})
        self.ticks = 0
        self.outcome: Outcome | None = None
        self.interventions: list[Intervention] = []
        world.reset([seed], parameters=self.parameters)
        self._states = np.zeros(spec.max_ticks + 1, spec.state_dtype)
        self._actions = np.zeros((spec.max_ticks, *spec.action_shape), spec.action_space.dtype)
        self._events = np.zeros((spec.max_ticks, len(spec.events)))
        self._reward_terms = np.zeros_like(self._events)
        self._states[0] = world.state[0]
        self._decided: Array | None = None

    @property
    def states(self) -> State:
        return self._states[: self.ticks + 1]

    @property
    def actions(self) -> Array:
        return self._actions[: self.ticks]

    @property
    def events(self) -> Array:
        return self._events[: self.ticks]

    @property
    def reward_terms(self) -> Array:
        return self._reward_terms[: self.ticks]

    def tick(self, action: ArrayLike) -> dict[str, float]:
        """Apply one action for one tick. Returns the events that happened, with their amounts."""
        if self.outcome:
            return {}
        now = self.ticks
        self._actions[now] = np.reshape(action, self.spec.action_shape)
        events = self.world.step(self._actions[now : now + 1], ticks=1)
        self._events[now] = events[:, 0]
        self._reward_terms[now] = self.world.reward_terms(events)[:, 0]
        self._states[now + 1] = self.world.state[0]
        self.ticks += 1
        if self.world.ended[0]:
            self.outcome = self.world.outcome(0)
        return self.spec.named_events(events[:, 0])

    def follow(self, player: Decider) -> dict[str, float]:
        """One tick of `player`, who is asked anew every `period` ticks."""
        if self.outcome:
            return {}
        if self._decided is None or self.ticks % player.period == 0:
            self._decided = player.act(self.world)
        return self.tick(self._decided)

    def finish(self, player: Decider) -> Outcome:
        while self.outcome is None:
            self.follow(player)
        return self.outcome

    def intervene(self, shove: tuple[float, float] | None = None, **parameters: float) -> None:
        if self.outcome:
            return
        if parameters:
            self.world.set_parameters(parameters)
        if shove:
            self.world.shove(np.array(shove, float))
        self.interventions.append(Intervention(self.ticks, shove, parameters))
