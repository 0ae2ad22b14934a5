"""What PPO, SAC and DQN share: a Stable-Baselines3 learner, run a round at a time on the batched world."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.logger import Logger

from outlearn.levels import Stage
from outlearn.runs.config import TrainingConfig
from outlearn.runs.models import against
from outlearn_training.methods.base import Method
from outlearn_training.methods.self_play import SelfPlay
from outlearn_training.progress import Progress
from outlearn_training.vec_env import WorldVecEnv

LAST_LEARNING_RATE = 1e-10  # where ML-Agents' linear schedule ends


class WithoutEpisodeInfos(BaseAlgorithm):
    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: Any = None) -> None:
        """The vector environment keeps the results, without a Python loop over the arenas."""


class Reinforcement(Method):
    model: BaseAlgorithm
    round_steps: int
    TAGS: ClassVar[dict[str, str]]  # ML-Agents' TensorBoard tags, by Stable-Baselines3's names

    def __init__(self, stage: Stage, config: TrainingConfig) -> None:
        self.stage = stage
        self.config = config
        self.self_play = SelfPlay(config) if config.self_play else None
        practice = (
            stage.against(self.self_play) if self.self_play else against(stage, *config.fixed_opponents)
        )
        self.env = WorldVecEnv(replace(config, stage=practice))
        if self.self_play:
            self.env.on_scores = self.self_play.rate
        self._logger = Logger(None, [])

    @abstractmethod
    def _after_round(self) -> dict[str, float]:
        """Update what learning leaves to us, and return any further scalars to log."""

    def advance(self) -> Progress:
        self.model.set_logger(self._logger)
        self.model.learn(self.round_steps, reset_num_timesteps=False, log_interval=None)  # type: ignore[arg-type]
        self.steps = self.model.num_timesteps
        logged = self._logger.name_to_value
        scalars = {tag: float(logged[name]) for name, tag in self.TAGS.items() if name in logged}
        progress = self.env.progress(scalars | self._after_round())
        if self.env.curriculum.review(self.share_done):
            self.model._last_obs = None  # makes the next round begin with a reset
        return replace(progress, elo=self.self_play.learner.elo) if self.self_play else progress

    @property
    def steps_played(self) -> int:
        return self.model.num_timesteps

    def call_while_playing(self, callback: Callable[[], None]) -> None:
        self.env.before_step = callback

    @property
    def share_done(self) -> float:
        return min(self.steps / self.config.behavior.max_steps, 1.0)

    def scheduled(self, schedule: str, first: float, last: float) -> float:
        """Stable-Baselines3 measures progress within one `learn`, so schedules follow `steps` instead."""
        return first + (min(last, first) - first) * self.share_done if schedule == "linear" else first

    def learning_rate(self) -> float:
        settings = self.config.behavior.hyperparameters
        return self.scheduled(settings.learning_rate_schedule, settings.learning_rate, LAST_LEARNING_RATE)

    def state_dict(self) -> dict[str, Any]:
        return {
            "steps": self.steps,
            "lessons": self.env.curriculum.lessons,
            "model": self.model.get_parameters(),
            **({"self_play": self.self_play.state_dict()} if self.self_play else {}),
        }

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        self.steps = self.model.num_timesteps = saved["steps"]
        self.model.set_parameters(saved["model"])
        self.env.curriculum.go_to(saved["lessons"])
        self.env.rng = np.random.default_rng((self.config.outlearn.seed, self.steps))
        if self.self_play:
            self.self_play.load_state_dict(saved["self_play"])
