"""One seeded try at a stage, in a space of its own, remembered tick by tick."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from outlearn.sim.episode import Episode
from outlearn.sim.outcome import Outcome
from outlearn.sim.spec import Array
from outlearn.sim.world import World


class Decider(Protocol):
    name: str
    period: int

    def act(self, world: World) -> Array: ...


@dataclass(frozen=True)
class Intervention:
    """A shove or a change of parameters, made after `tick` ticks."""

    tick: int
    shove: tuple[float, float] | None = None
    parameters: dict[str, float] = field(default_factory=dict)


class Attempt(Episode):
    """A live episode. `advance` asks its `driver` for the action; `tick` takes one, and `follow` a player."""

    def __init__(self, world: World, seed: int, parameters: Mapping[str, float] | None = None) -> None:
        self.world = world
        self.spec = spec = world.spec
        self.seed = seed
        self.opponent_name = world.opponent_name
        self.parameters = dict(parameters or {})
        self.ticks = 0
        self.outcome = None
        self.driver: Callable[[Attempt], ArrayLike] | None = None
        self.interventions: list[Intervention] = []
        world.reset([seed], parameters=self.parameters)
        self.all_states = np.zeros(spec.max_ticks + 1, spec.state_dtype)
        self.all_actions = np.zeros((spec.max_ticks, *spec.action_shape), spec.action_space.dtype)
        self.all_events = np.zeros((spec.max_ticks, len(spec.events)))
        self.all_reward_terms = np.zeros_like(self.all_events)
        self.all_states[0] = world.state[0]
        self._decided: Array | None = None

    def driven_by(self, player: Decider) -> Self:
        self.driver = lambda attempt: attempt.decision(player)
        return self

    def decision(self, player: Decider) -> Array:
        """The next tick's action by `player`, who is asked anew every `period` ticks."""
        if self._decided is None or self.ticks % player.period == 0:
            self._decided = player.act(self.world)
        return self._decided

    def advance(self) -> None:
        if not self.outcome:
            assert self.driver
            self._apply(self.driver(self))

    def tick(self, action: ArrayLike) -> dict[str, float]:
        """Apply one action for one tick. Returns the events that happened, with their amounts."""
        if self.outcome:
            return {}
        self._apply(action)
        return self.events_at(self.ticks)

    def follow(self, player: Decider) -> dict[str, float]:
        """One tick of `player`."""
        return {} if self.outcome else self.tick(self.decision(player))

    def finish(self, player: Decider) -> Outcome:
        while self.outcome is None:
            self._apply(self.decision(player))
        return self.outcome

    def intervene(self, shove: tuple[float, float] | None = None, **parameters: float) -> None:
        if self.outcome:
            return
        if parameters:
            self.world.set_parameters(parameters)
        if shove:
            self.world.shove(np.array(shove, float))
        self.interventions.append(Intervention(self.ticks, shove, parameters))

    def _apply(self, action: ArrayLike) -> None:
        now, world = self.ticks, self.world
        self.all_actions[now] = np.asarray(action).reshape(self.spec.action_shape)
        events = world.step(self.all_actions[now : now + 1], ticks=1)
        self.all_events[now] = events[:, 0]
        self.all_reward_terms[now] = world.reward_terms(events)[:, 0]
        self.all_states[now + 1] = world.state[0]
        self.ticks += 1
        if world.state["ending"][0]:
            self.outcome = world.outcome(0)
