"""Behavioural cloning: a network learns to do what the demonstrations did."""

import math
from typing import Any

import torch

from outlearn.levels import Stage
from outlearn.runs.config import TrainingConfig
from outlearn_training.imitation import DemonstrationSet, Imitator
from outlearn_training.methods.base import Method
from outlearn_training.networks import Agent
from outlearn_training.progress import Progress

ROUND_UPDATES = 100
REPORTS = 4  # of the accuracy, in a run


class Clone(Method):
    """It never plays, so `steps` counts the demonstrated decisions that it has studied."""

    def __init__(self, stage: Stage, config: TrainingConfig) -> None:
        self._settings = config.behavior.hyperparameters
        self._demonstration_set = DemonstrationSet(config)
        self.demonstrations = self._demonstration_set.taught_by
        torch.manual_seed(config.outlearn.seed)
        self.agent = Agent(config)
        self.agent.update_statistics(self._demonstration_set.taught.observations.numpy())
        self._imitator = Imitator(self.agent, config.outlearn.seed)
        self._last_step = config.behavior.max_steps

    def advance(self) -> Progress:
        settings, demonstration_set, before = self._settings, self._demonstration_set, self.steps
        left = max(self._last_step - before, 1)
        updates = min(ROUND_UPDATES, math.ceil(left / settings.batch_size))
        rate = settings.learning_rate
        if settings.learning_rate_schedule == "linear":
            rate *= left / self._last_step
        loss = self._imitator.fit(
            demonstration_set.taught, updates, settings.batch_size, rate, demonstration_set.decay(self.agent)
        )
        self.steps += updates * settings.batch_size
        self.finished = self.steps >= self._last_step

        scalars, accuracy = demonstration_set.examine(self.agent)
        notes = [] if before else [demonstration_set.description]
        if self.steps * REPORTS // self._last_step > before * REPORTS // self._last_step:
            notes.append(accuracy)
        scalars |= {"Losses/Cloning Loss": loss, "Policy/Learning Rate": rate}
        return Progress(scalars=scalars, note=" ".join(notes))

    def state_dict(self) -> dict[str, Any]:
        return {
            "steps": self.steps,
            "agent": self.agent.state_dict(),
            "imitator": self._imitator.state_dict(),
        }

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        self.steps = saved["steps"]
        self.agent.load_state_dict(saved["agent"])
        self._imitator.load_state_dict(saved["imitator"])
