"""Cloning, then PPO: start from the demonstrations, and improve on them by practice.

Three things keep the first updates from wrecking the clone. PPO trains only the critic until cloning is
done, its learning rate then rises from nothing, and a fading cloning update follows each of its own.
"""

import math
from dataclasses import replace
from typing import Any

from outlearn.levels import Stage
from outlearn.runs.config import TrainingConfig
from outlearn.runs.config.sections import BehavioralCloning
from outlearn_training.methods.imitation import DemonstrationSet, Imitator
from outlearn_training.methods.ppo import PPO
from outlearn_training.progress import Progress

CLONING_ROUNDS = 5
CLONING_RATE, CLONING_BATCH = 3e-3, 256
LEAST_PPO_ROUNDS = 15  # even where the clone meets the goal already
EASING_ROUNDS = 5  # over which the learning rate rises to the config's
EASING_KL = 0.02  # the most that the policy may change in one of those rounds
# Noise on continuous actions, relative to the teacher's spread: with more, practice is not the clone's.
EXPLORATION, LEAST_STD = 1.5, 0.1
# With no behavioral_cloning block:
REMINDER_ROUNDS, REMINDER_STRENGTH, REMINDER_SAMPLES = 10, 0.3, 2048


class GuidedPPO(PPO):
    def __init__(self, stage: Stage, config: TrainingConfig) -> None:
        self._demonstration_set = DemonstrationSet(config)
        self.demonstrations = self._demonstration_set.taught_by
        self._rounds = 0
        super().__init__(stage, config)
        self._imitator = Imitator(self.agent, config.outlearn.seed)
        self._reminder = config.behavior.behavioral_cloning or BehavioralCloning(
            strength=REMINDER_STRENGTH,
            steps=(CLONING_ROUNDS + REMINDER_ROUNDS) * self.round_steps,
            samples_per_update=REMINDER_SAMPLES,
            num_epoch=1,
            batch_size=CLONING_BATCH,
        )
        self.agent.update_statistics(self._demonstration_set.taught.observations.numpy())
        if not stage.spec.branches:
            least = max(config.outlearn.cloning.doubt * config.initial_std, LEAST_STD)
            spread = max(EXPLORATION * self._demonstration_set.taught.labels.std().item(), least)
            self.agent.log_std.data.clamp_(max=math.log(spread))

    def advance(self) -> Progress:
        cloning = self._rounds < CLONING_ROUNDS
        notes = [] if self._rounds else [self._demonstration_set.description]
        scalars = self._clone() if cloning else {}
        for name, weights in self.agent.named_parameters():
            weights.requires_grad_(not cloning or name.startswith("critic"))
        self.model.target_kl = EASING_KL if not cloning and self._easing < 1 else None
        progress = super().advance()
        self.agent.requires_grad_()
        self._rounds += 1
        self.warming_up = self._rounds < CLONING_ROUNDS + LEAST_PPO_ROUNDS
        if cloning:
            accuracies, accuracy = self._demonstration_set.examine(self.agent)
            scalars |= accuracies
            if self._rounds == CLONING_ROUNDS:
                notes.append(f"Copying is done. {accuracy} Now it practises on its own.")
        else:
            scalars = self._remind()
        return replace(progress, scalars=progress.scalars | scalars, note=" ".join(notes))

    def learning_rate(self) -> float:
        return super().learning_rate() * (self._easing if self._rounds >= CLONING_ROUNDS else 1)

    @property
    def _easing(self) -> float:
        return min((self._rounds - CLONING_ROUNDS + 1) / EASING_ROUNDS, 1)

    def _clone(self) -> dict[str, float]:
        updates = max(self.config.outlearn.cloning.updates_before_ppo // CLONING_ROUNDS, 1)
        rate = CLONING_RATE * (1 - self._rounds / CLONING_ROUNDS) ** 2
        demonstration_set = self._demonstration_set
        loss = self._imitator.fit(
            demonstration_set.taught, updates, CLONING_BATCH, rate, demonstration_set.decay(self.agent)
        )
        return {"Losses/Cloning Loss": loss}

    def _remind(self) -> dict[str, float]:
        """The update that ML-Agents' `behavioral_cloning` block describes."""
        block, settings, examples = self._reminder, self.config.behavior.ppo, self._demonstration_set.taught
        fading = max(1 - self.steps / block.steps, 0) if block.steps else 1
        rate = settings.learning_rate * block.strength * fading * self._easing
        if not rate:
            return {}
        batch_size = min(block.batch_size or settings.batch_size, len(examples))
        samples = min(block.samples_per_update or len(examples), len(examples))
        updates = (block.num_epoch or settings.num_epoch) * max(samples // batch_size, 1)
        return {"Losses/Cloning Loss": self._imitator.fit(examples, updates, batch_size, rate)}

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"rounds": self._rounds, "imitator": self._imitator.state_dict()}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        super().load_state_dict(saved)
        self._rounds = saved["rounds"]
        self._imitator.load_state_dict(saved["imitator"])
