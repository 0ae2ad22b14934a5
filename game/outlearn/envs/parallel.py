"""Both seats of a duel, for PettingZoo."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from pettingzoo import ParallelEnv

from outlearn.envs.arenas import RENDER_MODES, Arenas, Info
from outlearn.errors import UserError
from outlearn.sim import Array, World
from outlearn.sim.actions import legal_actions

AGENTS = ("player_0", "player_1")
Observations = dict[str, Array]


class DuelEnv(Arenas, ParallelEnv[str, Array, Any]):
    """Each agent observes and acts in its own frame, so one policy can play both. A step is one decision."""

    metadata = {"name": "outlearn_duel_v0", "render_modes": RENDER_MODES, "is_parallelizable": True}  # noqa: RUF012

    def __init__(
        self, stage: str, parameters: dict[str, float] | None = None, render_mode: str | None = None
    ) -> None:
        super().__init__(1, stage, parameters=parameters, render_mode=render_mode)
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        spaces = {agent: self._spaces() for agent in AGENTS}
        self.observation_spaces = {agent: pair[0] for agent, pair in spaces.items()}
        self.action_spaces = {agent: pair[1] for agent, pair in spaces.items()}
        self.np_random, _ = seeding.np_random()

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observations, dict[str, Info]]:
        """As PettingZoo requires, it passes over options that it does not know."""
        if seed is not None:
            self.np_random, _ = seeding.np_random(seed)
        self.set_parameters((options or {}).get("parameters", {}))
        self._start(np.arange(len(AGENTS)), None if seed is None else [seed] * len(AGENTS))
        self.agents = list(AGENTS)
        return _by_agent(self._observe()), {agent: {} for agent in AGENTS}

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        if not self.agents:
            raise ResetNeeded("Call reset() before step().")
        if missing := [agent for agent in AGENTS if agent not in actions]:
            raise UserError(f"There is no action for {missing[0]}. Give one for each of {', '.join(AGENTS)}.")
        rewards = self._play([legal_actions(self.stage.spec, actions[agent], 1) for agent in AGENTS])
        ended, truncated = self.world.ended, self.world.truncated
        infos = [self._result(row) if is_over else {} for row, is_over in enumerate(ended)]
        if ended.all():
            self.agents = []
        columns = self._observe(), rewards.tolist(), (ended & ~truncated).tolist(), truncated.tolist(), infos
        return tuple(map(_by_agent, columns))  # type: ignore[return-value]

    def render(self) -> Any:
        """As the first seat sees it."""
        return self._picture(0) if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        self._close_window()

    def _seat_opponent(self) -> None:
        if not self.stage.spec.is_duel:
            raise UserError(f"{self.stage.id} has one seat. Use Gymnasium, or a duel such as hockey/table.")

    def _new_world(self, arenas: int) -> World:
        return self.stage.seating.duel(arenas)


def _by_agent(rows: Any) -> dict[str, Any]:
    return dict(zip(AGENTS, rows, strict=True))
