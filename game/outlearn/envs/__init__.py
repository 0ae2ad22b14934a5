"""Every level as a Gymnasium environment, single and batched. Importing this registers them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from numbers import Integral
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import DependencyNotInstalled, ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from outlearn.envs.arenas import RENDER_MODES, Arenas, Info
from outlearn.errors import UserError
from outlearn.levels import Level, find_level, for_every_level
from outlearn.levels.env_ids import registered_id
from outlearn.levels.stage import FILE_LEVEL
from outlearn.sim import Array
from outlearn.sim.journal import longest_episode

if TYPE_CHECKING:
    from outlearn.envs.parallel import DuelEnv


class StageEnv(Arenas, gymnasium.Env[Array, Any]):
    """One arena. A step is one decision."""

    metadata = {"render_modes": RENDER_MODES}  # noqa: RUF012

    def __init__(self, level: str, **keywords: Any) -> None:
        super().__init__(1, level, **keywords)
        self.observation_space, self.action_space = self._spaces()
        self._env_spec: EnvSpec | None = None

    @property
    def spec(self) -> EnvSpec | None:
        return self._env_spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        """Wrappers read the time limit here. It cannot be registered, since each stage has its own."""
        if spec and spec.max_episode_steps is None:
            spec = replace(spec, max_episode_steps=longest_episode(self.stage.spec))
        self._env_spec = spec

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self._take_options(options)
        self._start(np.arange(1), None if seed is None else [seed])
        return self._observe()[0], {}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        reward = float(self._play(action)[0])
        observation = self._observe()[0]
        if not self.world.state["ending"][0]:
            return observation, reward, False, False, {}
        truncated = bool(self.world.truncated[0])
        return observation, reward, not truncated, truncated, self._result(0)

    def render(self) -> Any:
        return self._picture(0) if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        self._close_window()


class StageVectorEnv(Arenas, VectorEnv):
    """Many arenas in one batched world. It behaves as a `SyncVectorEnv` of single ones does."""

    metadata = {"render_modes": RENDER_MODES}  # noqa: RUF012

    def __init__(
        self,
        level: str,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **keywords: Any,
    ) -> None:
        if num_envs < 1:
            raise UserError(f"num_envs must be 1 or more, not {num_envs}.")
        if max_episode_steps == -1:  # as in `gymnasium.make`
            max_episode_steps = None
        if max_episode_steps is not None and not (
            isinstance(max_episode_steps, Integral) and max_episode_steps > 0
        ):
            raise UserError(f"max_episode_steps must be a whole number from 1, not {max_episode_steps!r}.")
        super().__init__(num_envs, level, **keywords)
        self.max_episode_steps = max_episode_steps
        self.num_envs = num_envs
        self.autoreset_mode = self.metadata["autoreset_mode"] = AutoresetMode(autoreset_mode)
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        seeds = range(seed, seed + self.num_envs) if isinstance(seed, int) else seed
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs)), bool)
        if mask.shape != (self.num_envs,) or (seeds is not None and len(seeds) != self.num_envs):
            raise UserError(f"A reset_mask or a list of seeds needs {self.num_envs} entries, one an arena.")
        if not (self._started or mask.all()):
            raise ResetNeeded("Reset every arena before resetting some.")
        self._take_options(options, "reset_mask")
        rows = np.flatnonzero(mask)
        if seeds is not None:
            seeds = [seeds[row] for row in rows.tolist()]
            super().reset(seed=next((given for given in seeds if given is not None), None))
        if rows.size:
            self._start(rows, seeds)
        return self._observe(), {}

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        world = self.world
        waiting = np.flatnonzero(world.ended | self._out_of_steps())
        if waiting.size and self.autoreset_mode is AutoresetMode.DISABLED:
            raise ResetNeeded(f"Arena {waiting[0]} has ended. Reset it with options={{'reset_mask': ...}}.")
        rewards = self._play(actions)
        if waiting.size:
            rewards[waiting] = 0
            self._start(waiting)
        ended, truncated = world.ended, world.truncated
        infos = self._results(ended) if ended.any() else {}
        terminated, truncated = ended & ~truncated, truncated | self._out_of_steps()
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (over := terminated | truncated).any():
            rows = np.flatnonzero(over)
            finals = np.full(self.num_envs, None)
            for row, observation in zip(rows, world.observe(world.state[rows]), strict=True):
                finals[row] = observation
            infos = {"final_obs": finals, "_final_obs": over, "final_info": infos, "_final_info": over.copy()}
            self._start(rows)
        return self._observe(), rewards, terminated, truncated, infos

    def _out_of_steps(self) -> Array | bool:
        if self.max_episode_steps is None:
            return False
        return self.world.state["tick"] >= self.max_episode_steps * self.stage.spec.decision_period

    def _results(self, ended: Array) -> Info:
        """Gymnasium's layout: an array for each key, and under `_key` the mask of the arenas that have it."""
        results = [self._result(row) for row in np.flatnonzero(ended).tolist()]
        infos: Info = {}
        for key, first in results[0].items():
            is_text = isinstance(first, str)
            infos[key] = np.full(self.num_envs, None) if is_text else np.zeros_like(ended, type(first))
            infos[key][ended] = [result[key] for result in results]
            infos[f"_{key}"] = ended.copy()
        return infos

    def render(self) -> Any:
        return tuple(map(self._picture, range(self.num_envs))) if self.render_mode == "rgb_array" else None

    def close_extras(self, **kwargs: Any) -> None:
        self._close_window()


def parallel_env(stage: str = "hockey/table", **keywords: Any) -> "DuelEnv":
    """Both seats of a duel, as a PettingZoo `ParallelEnv`. It takes `parameters` and `render_mode`."""
    if not find_spec("pettingzoo"):
        raise UserError(
            'This needs PettingZoo. Install it with `pip install ".[pettingzoo]"` in the game\'s folder.'
        )
    from outlearn.envs.parallel import DuelEnv

    return DuelEnv(stage, **keywords)


def _register(level: Level) -> None:
    gymnasium.register(
        registered_id(level),
        entry_point=f"{__name__}:StageEnv",
        vector_entry_point=f"{__name__}:StageVectorEnv",
        kwargs={"level": level.name},
    )


def _let_text_through_array_wrappers() -> None:
    """`NumpyToTorch` and its kin convert all of `info`. They garble a string, and fail on an array of them.

    Gymnasium's own vector environments build such arrays too, so the rule is added to its converter.
    """
    from gymnasium.wrappers.array_conversion import array_conversion

    convert_array = array_conversion.dispatch(np.ndarray)

    def keep_text(value: str | Array, *arguments: Any, **keywords: Any) -> Any:
        if isinstance(value, str) or value.dtype == object:
            return value
        return convert_array(value, *arguments, **keywords)

    array_conversion.register(str, keep_text)
    array_conversion.register(np.ndarray, keep_text)


with suppress(ImportError, DependencyNotInstalled):  # Without array-api-compat, there are no such wrappers.
    _let_text_through_array_wrappers()

for_every_level(_register)
_register(find_level(FILE_LEVEL))
