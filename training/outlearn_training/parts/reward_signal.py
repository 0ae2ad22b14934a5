"""A reward that a network of its own works out, with its own discount and its own critic."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any, ClassVar

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.buffers import RolloutBuffer
from torch import Tensor, nn

from outlearn.runs.config import TrainingConfig
from outlearn.runs.config.sections import LayerSettings
from outlearn.sim import Array
from outlearn_training.networks import Agent
from outlearn_training.networks.agent import tower
from outlearn_training.networks.layers import hidden_layers
from outlearn_training.networks.scaling import Normaliser, ValueScale
from outlearn_training.optimizer import Adam
from outlearn_training.parts.base import Decisions, Part, Round
from outlearn_training.vec_env import RECENT_EPISODES

SCORED_AT_ONCE = 8192  # decisions, so that a long rollout takes no more memory


class Body(nn.Module):
    """What a signal's `network_settings` describe. `further` inputs join the observation as they are."""

    def __init__(self, observed: int, settings: LayerSettings, further: int = 0) -> None:
        super().__init__()
        self.width = settings.hidden_units
        self.normaliser = Normaliser(observed) if settings.normalize else None
        self.layers = hidden_layers((observed + further, *[self.width] * settings.num_layers))

    def update_statistics(self, observations: Tensor) -> None:
        if self.normaliser:
            self.normaliser.update(observations)

    def forward(self, observations: Tensor, *further: Tensor) -> Tensor:
        scaled = self.normaliser(observations) if self.normaliser else observations
        return self.layers(torch.cat((scaled, *further), dim=1) if further else scaled)


class Scorer(nn.Module, ABC):
    """The networks of one kind of signal."""

    # Whether its value runs on into the next episode, so that an end costs only the way back.
    OUTLASTS_EPISODES: ClassVar[bool]
    demonstrations: Mapping[str, int] = {}
    description = ""  # worth saying as a run begins

    @abstractmethod
    def update_statistics(self, played: Decisions) -> None: ...

    @abstractmethod
    def rewards(self, played: Decisions) -> Tensor:
        """Before the signal's strength."""

    @abstractmethod
    def loss(self, played: Decisions) -> tuple[Tensor, dict[str, Tensor]]:
        """With figures to log, by ML-Agents' tags."""


class RewardSignal(Part):
    def __init__(self, name: str, scorer: Scorer, config: TrainingConfig, agent: Agent) -> None:
        self._name, self._scorer, self._agent, self._ppo = name, scorer, agent, config.behavior.ppo
        self.demonstrations = scorer.demonstrations
        settings = config.behavior.reward_signals.learned[name]
        self._strength, self._is_new = settings.strength, True
        self._critic, self._scale = tower(config.network, agent.encoder.width, 1, last_gain=0), ValueScale()
        self._networks = nn.ModuleList((scorer, self._critic, self._scale))
        groups: list[dict[str, Any]] = [
            {"params": scorer.parameters(), "lr": settings.learning_rate},
            {"params": self._critic.parameters()},
        ]
        self._optimizer = Adam(groups, self._ppo.learning_rate)
        nothing = spaces.Box(0, 0, (0,))
        self._buffer = RolloutBuffer(
            config.rollout_steps, nothing, nothing, "cpu", self._ppo.lambd, settings.gamma, config.arenas
        )
        self._earned = np.zeros(config.arenas)  # in each arena's episode so far
        self._totals: deque[float] = deque(maxlen=RECENT_EPISODES)

    def before_round(self, round_: Round) -> None:
        if self._is_new and self._scorer.description and self._scorer.description not in round_.notes:
            round_.notes.append(self._scorer.description)
        self._is_new = False

    def study(self, played: Decisions, upcoming: Tensor, round_: Round) -> Array:
        """Learns from a rollout, and returns its advantages for PPO.

        The rows go decision after decision. `upcoming` is what each arena shows now.
        """
        with torch.no_grad():
            self._scorer.update_statistics(played)
            pieces = map(played.take, torch.arange(len(played)).split(SCORED_AT_ONCE))
            rewards, features = map(torch.cat, zip(*map(self._score, pieces), strict=True))
            self._estimate(played, rewards, features, upcoming)
        returns = torch.from_numpy(self._buffer.returns).flatten()
        self._scale.update(returns, self._critic[-1])
        logged = [self._learn(played.take(rows), features[rows], returns[rows]) for rows in self._batches()]
        round_.scalars |= {tag: fmean(each[tag] for each in logged) for tag in logged[0]}
        if self._totals:
            round_.signal_rewards[self._name] = fmean(self._totals)
        return self._buffer.advantages

    def _score(self, played: Decisions) -> tuple[Tensor, Tensor]:
        return self._strength * self._scorer.rewards(played), self._agent.encoder(played.observations)

    def _estimate(self, played: Decisions, rewards: Tensor, features: Tensor, upcoming: Tensor) -> None:
        """Fills the buffer, whose own method then works out the returns and the advantages."""
        buffer, arenas = self._buffer, self._buffer.n_envs
        ended = played.ended.view(-1, arenas).numpy()
        for paid, is_over in zip(rewards.view(-1, arenas).numpy(), ended, strict=True):
            self._earned += paid
            self._totals.extend(self._earned[is_over].tolist())
            self._earned[is_over] = 0
        rewards[played.truncated] += buffer.gamma * self._value_of(played.next_observations[played.truncated])
        cuts = played.truncated.view(-1, arenas).numpy() if self._scorer.OUTLASTS_EPISODES else ended
        buffer.rewards = rewards.view(-1, arenas).numpy()
        buffer.values = self._scale(self._critic(features)).view(-1, arenas).numpy()
        buffer.episode_starts[1:] = cuts[:-1]
        buffer.compute_returns_and_advantage(self._value_of(upcoming), cuts[-1])

    def _value_of(self, observations: Tensor) -> Tensor:
        if not len(observations):
            return torch.zeros(0)
        return self._scale(self._critic(self._agent.encoder(observations)))[:, 0]

    def _batches(self) -> Iterator[Tensor]:
        """As many, and as large, as PPO's own."""
        size = self._buffer.rewards.size
        for _ in range(self._ppo.num_epoch):
            yield from torch.randperm(size).tensor_split(max(size // self._ppo.batch_size, 1))

    def _learn(self, played: Decisions, features: Tensor, returns: Tensor) -> dict[str, float]:
        loss, figures = self._scorer.loss(played)
        errors = self._critic(features)[:, 0] - returns / self._scale.size
        self._optimizer.zero_grad()
        (loss + errors.square().mean()).backward()
        self._optimizer.step()
        return {tag: figure.item() for tag, figure in figures.items()}

    def state_dict(self) -> dict[str, Any]:
        return {self._name: (self._networks.state_dict(), self._optimizer.state_dict())}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        networks, optimizer = saved[self._name]
        self._networks.load_state_dict(networks)
        self._optimizer.load_state_dict(optimizer)
