"""Curiosity (Pathak and others, 2017): a reward for results of its actions that it failed to foresee.

It foresees not the observation but a code for it. That code is trained to tell which action was taken, so it
leaves out whatever the agent cannot affect. The constants are ML-Agents'.
"""

import torch
from torch import Tensor

from outlearn.runs.config import TrainingConfig
from outlearn.runs.config.sections import Signal
from outlearn_training.distributions import cross_entropy
from outlearn_training.networks.layers import hidden_layers, linear
from outlearn_training.parts.base import Decisions
from outlearn_training.parts.reward_signal import Body, Scorer

UNITS = 256  # in the one hidden layer of each of the two models
FORWARD_SHARE, LOSS_WEIGHT = 0.2, 10.0


class Curiosity(Scorer):
    OUTLASTS_EPISODES = True
    has_learned: Tensor

    def __init__(self, config: TrainingConfig, settings: Signal) -> None:
        super().__init__()
        spec = config.stage.spec
        self._branches, self._most_reward = spec.branches, 1 / settings.strength
        self.encoder = Body(len(spec.observations), settings.network_settings)
        code, actions = self.encoder.width, len(spec.action_names)
        self.inverse_model = hidden_layers((2 * code, UNITS)).append(linear(UNITS, actions))
        self.forward_model = hidden_layers((code + actions, UNITS)).append(linear(UNITS, code))
        self.register_buffer("has_learned", torch.zeros(()))

    def update_statistics(self, played: Decisions) -> None:
        self.encoder.update_statistics(played.observations)

    def rewards(self, played: Decisions) -> Tensor:
        before, after = self.encoder(played.observations), self.encoder(played.next_observations)
        return self._surprise(before, played.actions, after).clamp(max=self._most_reward) * self.has_learned

    def loss(self, played: Decisions) -> tuple[Tensor, dict[str, Tensor]]:
        self.has_learned.fill_(1)
        before, after = self.encoder(played.observations), self.encoder(played.next_observations)
        forward = self._surprise(before, played.actions, after).mean()
        guess = self.inverse_model(torch.cat((before, after), dim=1))
        if self._branches:
            inverse = cross_entropy(self._branches, guess, played.actions)
        else:
            inverse = (guess - played.actions).square().sum() / len(played)
        loss = LOSS_WEIGHT * (FORWARD_SHARE * forward + (1 - FORWARD_SHARE) * inverse)
        return loss, {"Losses/Curiosity Forward Loss": forward, "Losses/Curiosity Inverse Loss": inverse}

    def _surprise(self, before: Tensor, actions: Tensor, after: Tensor) -> Tensor:
        return 0.5 * (self.forward_model(torch.cat((before, actions), dim=1)) - after).square().sum(dim=1)
