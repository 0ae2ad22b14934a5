"""What SAC and DQN share: they learn from a store of old play, a few decisions at a time."""

import copy
from typing import Any

from stable_baselines3.common.off_policy_algorithm import OffPolicyAlgorithm
from torch import nn

from outlearn.runs.config.sections import ReplaySettings
from outlearn_training.methods.reinforcement import Reinforcement
from outlearn_training.networks.scaling import Normaliser

UPDATES_PER_ROUND = 100


def slow_copy(network: nn.Module) -> nn.Module:
    """To learn from. It has weights of its own, and shares the scaling of the observations."""
    return copy.deepcopy(
        network, {id(each): each for each in network.modules() if isinstance(each, Normaliser)}
    )


class OffPolicy(Reinforcement):
    model: OffPolicyAlgorithm

    def _learner_settings(self, settings: ReplaySettings) -> dict[str, Any]:
        """Also sets the length of a round."""
        config = self.config
        updates_per_decision = config.arenas / settings.steps_per_update
        decisions = max(round(1 / updates_per_decision), 1)
        updates = max(round(updates_per_decision), 1)
        self.round_steps = config.arenas * decisions * max(UPDATES_PER_ROUND // updates, 1)
        return {
            "learning_rate": lambda _: self.learning_rate(),
            "buffer_size": settings.buffer_size,
            "learning_starts": settings.buffer_init_steps,
            "batch_size": settings.batch_size,
            "tau": settings.tau,
            "gamma": config.behavior.reward_signals.extrinsic.gamma,
            "train_freq": decisions,
            "gradient_steps": updates,
            "seed": config.outlearn.seed,
            "device": "cpu",
        }

    def _after_round(self) -> dict[str, float]:
        assert self.model.replay_buffer
        self.agent.update_statistics(self.model.replay_buffer.sample(self.round_steps).observations.numpy())
        return {}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        super().load_state_dict(saved)
        self.model.learning_starts += self.steps  # the replay buffer is not kept, so it fills again
