"""Cloning, then PPO: start from the demonstrations, and improve on them by practice.

Three things keep the first updates from wrecking the clone. PPO trains only the critic until cloning is
done, its learning rate then rises from nothing, and a fading cloning update follows each of its own.
"""

import math
from typing import Any

from outlearn.runs.config import TrainingConfig
from outlearn.runs.config.sections import BehavioralCloning
from outlearn_training.imitation import DemonstrationSet, Imitator
from outlearn_training.networks import Agent
from outlearn_training.parts.base import Part, Round

CLONING_ROUNDS = 5
CLONING_RATE, CLONING_BATCH = 3e-3, 256
LEAST_PPO_ROUNDS = 15  # even where the clone meets the goal already
EASING_ROUNDS = 5  # over which the learning rate rises to the config's
EASING_KL = 0.02  # the most that the policy may change in one of those rounds
# Noise on continuous actions, relative to the teacher's spread: with more, practice is not the clone's.
EXPLORATION, LEAST_STD = 1.5, 0.1
# With no behavioral_cloning block:
REMINDER_ROUNDS, REMINDER_STRENGTH, REMINDER_SAMPLES = 10, 0.3, 2048


class Cloning(Part):
    def __init__(self, config: TrainingConfig, agent: Agent) -> None:
        self._config, self._agent = config, agent
        self._demonstration_set = DemonstrationSet(config)
        self.demonstrations = self._demonstration_set.taught_by
        self._rounds = 0
        self._imitator = Imitator(agent, config.outlearn.seed)
        self._reminder = config.behavior.behavioral_cloning or BehavioralCloning(
            strength=REMINDER_STRENGTH,
            steps=(CLONING_ROUNDS + REMINDER_ROUNDS) * config.arenas * config.rollout_steps,
            samples_per_update=REMINDER_SAMPLES,
            num_epoch=1,
            batch_size=CLONING_BATCH,
        )
        agent.update_statistics(self._demonstration_set.taught.observations.numpy())
        if not agent.spec.branches:
            least = max(config.outlearn.cloning.doubt * config.initial_std, LEAST_STD)
            spread = max(EXPLORATION * self._demonstration_set.taught.labels.std().item(), least)
            agent.log_std.data.clamp_(max=math.log(spread))

    def before_round(self, round_: Round) -> None:
        if not self._rounds:
            round_.notes.append(self._demonstration_set.description)
        if self._rounds < CLONING_ROUNDS:
            round_.scalars |= self._clone()
            round_.trains_actor = False
        elif self._easing < 1:
            round_.rate_share, round_.most_divergence = self._easing, EASING_KL

    def after_round(self, round_: Round, steps: int) -> None:
        self._rounds += 1
        round_.warming_up = self._rounds < CLONING_ROUNDS + LEAST_PPO_ROUNDS
        if self._rounds > CLONING_ROUNDS:
            round_.scalars |= self._remind(steps)
            return
        accuracies, accuracy = self._demonstration_set.examine(self._agent)
        round_.scalars |= accuracies
        if self._rounds == CLONING_ROUNDS:
            round_.notes.append(f"Copying is done. {accuracy} Now it practises on its own.")

    @property
    def _easing(self) -> float:
        return min((self._rounds - CLONING_ROUNDS + 1) / EASING_ROUNDS, 1)

    def _clone(self) -> dict[str, float]:
        updates = max(self._config.outlearn.cloning.updates_before_ppo // CLONING_ROUNDS, 1)
        rate = CLONING_RATE * (1 - self._rounds / CLONING_ROUNDS) ** 2
        examples, decay = self._demonstration_set.taught, self._demonstration_set.decay(self._agent)
        return {"Losses/Cloning Loss": self._imitator.fit(examples, updates, CLONING_BATCH, rate, decay)}

    def _remind(self, steps: int) -> dict[str, float]:
        """The update that ML-Agents' `behavioral_cloning` block describes."""
        block, settings, examples = self._reminder, self._config.behavior.ppo, self._demonstration_set.taught
        fading = max(1 - steps / block.steps, 0) if block.steps else 1
        rate = settings.learning_rate * block.strength * fading * self._easing
        if not rate:
            return {}
        batch_size = min(block.batch_size or settings.batch_size, len(examples))
        samples = min(block.samples_per_update or len(examples), len(examples))
        updates = (block.num_epoch or settings.num_epoch) * max(samples // batch_size, 1)
        return {"Losses/Cloning Loss": self._imitator.fit(examples, updates, batch_size, rate)}

    def state_dict(self) -> dict[str, Any]:
        return {"rounds": self._rounds, "imitator": self._imitator.state_dict()}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        self._rounds = saved["rounds"]
        self._imitator.load_state_dict(saved["imitator"])
