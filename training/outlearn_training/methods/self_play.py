"""The other seat in training: the agent's present self, a pool of earlier ones, and any fixed opponent.

The keys mean what they do in ML-Agents' `GhostTrainer`. One opponent plays in all arenas until the next swap.
"""

import copy
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from outlearn.runs.config import TrainingConfig
from outlearn.runs.models import against
from outlearn.sim import Array, World
from outlearn.sim.attempt import Decider
from outlearn_training import distributions
from outlearn_training.networks import Agent, Recall

TEAM_CHANGE_SAVES = 5  # ML-Agents' default for team_change, in units of save_steps
ELO_SCALE = 400


@dataclass(eq=False)
class Rated:
    agent: Agent | None  # None is the fixed opponent
    elo: float


class SelfPlay:
    name = "itself"

    def __init__(self, config: TrainingConfig) -> None:
        assert config.self_play
        self._config, self._settings, self._spec = config, config.self_play, config.stage.spec
        fixed = config.fixed_opponents
        self._fixed: Decider | None = against(config.stage, *fixed).seating.opponent if fixed else None
        self.period = self._fixed.period if self._fixed else self._spec.decision_period
        self._rng = np.random.default_rng((config.outlearn.seed, 1))
        self.learner, self._outsider = (Rated(None, self._settings.initial_elo) for _ in range(2))
        self.pool: deque[Rated] = deque(maxlen=self._settings.window)
        self._opponent = self.learner
        memory = config.behavior.memory
        self._recall = Recall.blank(config.arenas, memory.memory_size) if memory else None
        self._ticks = self._steps = self._last_swap = self._last_save = self._last_team_change = 0

    def begin(self, agent: Agent) -> None:
        self.learner.agent = agent

    def act(self, world: World) -> Array:
        is_due = self._ticks % self._spec.decision_period == 0
        self._ticks += self.period
        fixed_actions = self._fixed.act(world) if self._fixed else None  # at every turn, as it may remember
        if is_due:
            self._keep_schedule(world.arenas)
            if self._recall:
                self._recall.forget(torch.from_numpy(world.state["tick"] == 0))
        agent = self._opponent.agent
        if agent is None:
            assert fixed_actions is not None
            return fixed_actions
        if is_due:
            with torch.no_grad():
                scores = agent.actor(torch.from_numpy(world.observe(world.state)), self._recall)
                actions = distributions.sample(agent, scores)[0].numpy()
            self._actions = actions if self._spec.branches else actions.clip(-1, 1)
        return self._actions

    def rate(self, scores: Array) -> None:
        """Each ended match moves both ratings by at most one point. Its present self's cancel out."""
        expected = 1 / (1 + 10 ** ((self._opponent.elo - self.learner.elo) / ELO_SCALE))
        change = float(np.sum((np.sign(scores) + 1) / 2 - expected))
        self.learner.elo += change
        self._opponent.elo -= change

    def _keep_schedule(self, arenas: int) -> None:
        settings = self._settings
        if not self.pool or self._steps - self._last_save > settings.save_steps:
            self.pool.append(Rated(self._copy(), self.learner.elo))
            self._last_save = self._steps
        # The agent already learns in both seats, so all that is left of a change of teams is its swap.
        changes_team = self._steps - self._last_team_change > (
            settings.team_change or TEAM_CHANGE_SAVES * settings.save_steps
        )
        if changes_team:
            self._last_team_change = self._steps
        if changes_team or self._steps - self._last_swap > settings.swap_steps:
            self._opponent, self._last_swap = self._draw_opponent(), self._steps
        self._steps += arenas

    def _draw_opponent(self) -> Rated:
        if self._fixed and self._rng.random() < self._config.outlearn.opponent_share:
            return self._outsider
        if self._rng.random() < self._settings.play_against_latest_model_ratio:
            return self.learner
        return self.pool[self._rng.integers(len(self.pool))]

    def _copy(self, weights: dict[str, Any] | None = None) -> Agent:
        assert self.learner.agent
        agent = copy.deepcopy(self.learner.agent, {id(self.learner.agent.spec): self._spec})
        if weights:
            agent.load_state_dict(weights)
        return agent

    def state_dict(self) -> dict[str, Any]:
        return {
            "elos": [self.learner.elo, self._outsider.elo],
            "pool": [(each.agent.state_dict(), each.elo) for each in self.pool if each.agent],
            "steps": [self._steps, self._last_swap, self._last_save, self._last_team_change],
        }

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        self.learner.elo, self._outsider.elo = saved["elos"]
        self.pool.extend(Rated(self._copy(weights), elo) for weights, elo in saved["pool"])
        self._steps, self._last_swap, self._last_save, self._last_team_change = saved["steps"]
        self._rng = np.random.default_rng((self._config.outlearn.seed, 1, self._steps))
