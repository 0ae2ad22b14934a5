"""The batched world as a Stable-Baselines3 vector environment."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from outlearn.runs.config import TrainingConfig
from outlearn.sim import Array
from outlearn.sim.seeds import TRAINING_SEEDS
from outlearn_training.curriculum import Curriculum
from outlearn_training.progress import Progress

RECENT_EPISODES = 200  # the fewest that a reported mean is over, once there are so many


class Sequel(NamedTuple):
    """What a step led to in each arena, before any was reset."""

    observations: Array
    ended: Array
    truncated: Array


class WorldVecEnv(VecEnv):
    """Resets each arena within the step that ends it, and keeps the curriculum and recent results."""

    render_mode = None

    def __init__(self, config: TrainingConfig) -> None:
        self.world = config.stage.world(config.arenas)
        self.world.skip_pictures()
        spec = self.world.spec
        super().__init__(config.arenas, spec.observation_space, spec.action_space)
        self.curriculum = Curriculum(config)
        self.rng = np.random.default_rng(config.outlearn.seed)
        self.before_step: Callable[[], None] = lambda: None
        self.on_scores: Callable[[Array], None] = lambda scores: None  # of the episodes that a step has ended
        self.sequels: list[Sequel] | None = None  # one for each step, if someone puts a list here
        self._reward_scale = config.behavior.reward_signals.extrinsic.strength
        self._terms = np.zeros((len(spec.events), self.num_envs))
        self._serials = np.zeros(self.num_envs, int)
        self._no_infos: list[dict[str, Any]] = [{}] * self.num_envs
        # One column per ended episode: success, ticks, then the reward terms.
        self._recent = [np.zeros((2 + len(spec.events), 0))]

    def reset(self) -> Array:
        self._begin(None)
        return self.world.observe(self.world.state)

    def step_async(self, actions: Array) -> None:
        self.before_step()
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        world, infos = self.world, self._no_infos
        terms = world.reward_terms(world.step(self._actions))
        self._terms += terms
        ended = world.ended
        if self.sequels is not None:
            self.sequels.append(Sequel(world.observe(world.state), ended, world.truncated))
        if ended.any():
            # A learner needs the last observation only where the time limit cut an episode short.
            cut_short = np.flatnonzero(world.truncated)
            if len(cut_short):
                infos = infos.copy()
                for row, last in zip(cut_short.tolist(), world.observe(world.state[cut_short]), strict=True):
                    infos[row] = {"terminal_observation": last, "TimeLimit.truncated": True}
            rows = np.flatnonzero(ended)
            successes, totals = world.state["success"][rows], self._terms[:, rows]
            self._recent.append(np.concatenate(([successes, world.state["tick"][rows]], totals)))
            self.curriculum.record(self._serials[rows], totals.sum(axis=0), successes)
            self.on_scores(world.state["score"][rows])
            self._begin(rows)
        rewards = (terms.sum(axis=0) * self._reward_scale).astype(np.float32)
        if self.sequels and not ended.any():
            return self.sequels[-1].observations, rewards, ended, infos
        return world.observe(world.state), rewards, ended, infos

    def progress(self, scalars: dict[str, float]) -> Progress:
        """The results of the episodes since the last call, and of earlier ones if those are few."""
        recent = np.concatenate(self._recent, axis=1)
        recent = recent[:, -max(recent.shape[1] - self._recent[0].shape[1], RECENT_EPISODES) :]
        self._recent = [recent]
        if not recent.size:
            return Progress(lessons=self.curriculum.lessons, scalars=scalars)
        spec = self.world.spec
        success_rate, ticks, *terms = recent.mean(axis=1).tolist()
        return Progress(
            success_rate=success_rate,
            mean_reward=sum(terms),
            mean_length=ticks / spec.decision_period,
            reward_terms={event.name: term for event, term in zip(spec.events, terms, strict=True)},
            lessons=self.curriculum.lessons,
            scalars=scalars,
        )

    def _begin(self, rows: Array | None) -> None:
        chosen, count = (slice(None), self.num_envs) if rows is None else (rows, len(rows))
        self._serials[chosen], parameters = self.curriculum.begin(self.rng, count, fresh=rows is None)
        self._terms[:, chosen] = 0
        self.world.reset(
            self.rng.integers(TRAINING_SEEDS.start, TRAINING_SEEDS.stop, count), rows, parameters
        )

    # The rest of the interface assumes one Python object per arena, which there is not.

    def close(self) -> None:
        pass

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise NotImplementedError("The arenas share one world. Use environment parameters.")

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        raise NotImplementedError("The arenas share one world. Use its methods.")

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
