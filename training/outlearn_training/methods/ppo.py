"""Stable-Baselines3's PPO, given our network and a leaner buffer through its own hooks."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any, ClassVar

import numpy as np
import stable_baselines3
import torch
from gymnasium import spaces
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import RolloutBufferSamples, Schedule
from stable_baselines3.common.utils import set_random_seed
from torch import Tensor

from outlearn.levels import Stage
from outlearn.recordings.demonstrations import action_labels
from outlearn.runs.config import TrainingConfig
from outlearn_training import distributions
from outlearn_training.methods.reinforcement import Reinforcement, WithoutEpisodeInfos
from outlearn_training.networks import Agent
from outlearn_training.optimizer import Adam
from outlearn_training.parts import make_parts
from outlearn_training.parts.base import Decisions, Round
from outlearn_training.parts.reward_signal import RewardSignal
from outlearn_training.progress import Progress

# Where ML-Agents' linear schedules end.
LAST_BETA, LAST_EPSILON = 1e-5, 0.1
VALUE_LOSS_WEIGHT = 0.5  # Stable-Baselines3's own


class AgentPolicy(BasePolicy):
    def __init__(
        self, observations: spaces.Space, actions: spaces.Space, rate: Schedule, use_sde: bool, agent: Agent
    ) -> None:
        BasePolicy.__init__(self, observations, actions)  # and not that of a subclass's other parent
        self.agent = agent
        self.optimizer = Adam(agent.parameters(), rate(1), eps=1e-5)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        scores, values = self.agent.scores_and_value(observations)
        actions, log_probabilities = distributions.sample(self.agent, scores)
        return actions, values, log_probabilities

    def evaluate_actions(self, observations: Tensor, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        scores, values = self.agent.scores_and_value(observations)
        return values, *distributions.judge(self.agent, scores, actions)

    def predict_values(self, observations: Tensor) -> Tensor:
        return self.agent.value(self.agent.encoder(observations))

    def _predict(self, observation: Any, deterministic: bool = False) -> Tensor:
        return self.agent(observation)["action"] if deterministic else self(observation)[0]

    def set_training_mode(self, mode: bool) -> None:
        """No layer depends on the mode, and setting it walks every module."""


class ShuffledBuffer(RolloutBuffer):
    """Gathers each minibatch straight from the rollout, with no transposed or second copy."""

    def get(self, batch_size: int | None = None) -> Generator[RolloutBufferSamples, None, None]:
        arrays = self.observations, self.actions, self.values, self.log_probs, self.advantages, self.returns
        tensors = [torch.from_numpy(array).flatten(0, 1) for array in arrays]
        size = self.buffer_size * self.n_envs
        # Equal parts, since a few samples left over would make one very noisy update.
        for rows in torch.randperm(size).tensor_split(max(size // (batch_size or size), 1)):
            yield RolloutBufferSamples(*(tensor.index_select(0, rows) for tensor in tensors))


class LearnerHooks(WithoutEpisodeInfos, OnPolicyAlgorithm):
    """For PPO with memory and without."""

    before_training: Callable[[], None]

    def train(self) -> None:
        self.before_training()
        super().train()


class _Learner(LearnerHooks, stable_baselines3.PPO):
    pass


class PPO(Reinforcement):
    model: _Learner
    TAGS: ClassVar = {
        "train/learning_rate": "Policy/Learning Rate",
        "train/clip_range": "Policy/Epsilon",
        "train/policy_gradient_loss": "Losses/Policy Loss",
        "train/value_loss": "Losses/Value Loss",
    }

    def __init__(self, stage: Stage, config: TrainingConfig) -> None:
        super().__init__(stage, config)
        settings = config.behavior.ppo
        set_random_seed(config.outlearn.seed)
        self.agent = Agent(config)
        if self.self_play:
            self.self_play.begin(self.agent)
        self.round_steps = config.arenas * config.rollout_steps
        self._round = Round()
        # Stable-Baselines3 sums the entropy of continuous axes, so their mean takes a smaller weight.
        is_averaged = not stage.spec.branches and config.outlearn.entropy_over_axes == "mean"
        self._entropy_share = 1 / len(stage.spec.action_names) if is_averaged else 1.0

        def clip_range(_: float) -> float:
            return self.scheduled(settings.epsilon_schedule, settings.epsilon, LAST_EPSILON)

        self.model = self._make_learner(
            env=self.env,
            learning_rate=lambda _: self.learning_rate() * self._round.rate_share,
            n_steps=config.rollout_steps,
            batch_size=self.round_steps,
            n_epochs=settings.num_epoch,
            gamma=config.behavior.reward_signals.extrinsic.gamma,
            gae_lambda=settings.lambd,
            clip_range=clip_range,
            clip_range_vf=clip_range if config.outlearn.clip_value_loss else None,
            ent_coef=settings.beta,
            policy_kwargs={"agent": self.agent},
            device="cpu",
        )
        self.model.batch_size = settings.batch_size  # set late: our buffer needs no warning about remainders
        self.model.before_training = self._before_training
        self.parts = make_parts(config, self.agent)
        self._signals = [part for part in self.parts if isinstance(part, RewardSignal)]
        self.demonstrations = reduce(
            or_, (Counter(part.demonstrations) for part in self.parts), Counter[str]()
        )

    def _make_learner(self, **settings: Any) -> Any:
        return _Learner(AgentPolicy, rollout_buffer_class=ShuffledBuffer, **settings)  # type: ignore[arg-type]

    def advance(self) -> Progress:
        settings = self.config.behavior.ppo
        self._beta = self.scheduled(settings.beta_schedule, settings.beta, LAST_BETA)
        self.model.ent_coef = self._beta * self._entropy_share
        self._round = round_ = Round()
        for part in self.parts:
            part.before_round(round_)
        self.model.target_kl = round_.most_divergence
        self.env.sequels = [] if self._signals else None
        with nullcontext() if round_.trains_actor else self._training_only_the_critic():
            progress = super().advance()
        for part in self.parts:
            part.after_round(round_, self.steps)
        self.warming_up = round_.warming_up
        scalars, note = progress.scalars | round_.scalars, " ".join(round_.notes)
        return replace(progress, scalars=scalars, signal_rewards=round_.signal_rewards, note=note)

    @contextmanager
    def _training_only_the_critic(self) -> Iterator[None]:
        for name, weights in self.agent.named_parameters():
            weights.requires_grad_(name.startswith("critic"))
        yield
        self.agent.requires_grad_()

    def _before_training(self) -> None:
        buffer = self.model.rollout_buffer
        if scale := self.agent.value_scale:
            scale.update(torch.from_numpy(buffer.returns), self.agent.critic_layers[-1])
            self.model.vf_coef = VALUE_LOSS_WEIGHT / float(scale.size) ** 2
        if self._signals:
            played, upcoming = self._played(), torch.as_tensor(self.model._last_obs)
            # With no reward from the level, its advantages would be only the critic's own errors.
            buffer.advantages *= bool(self.config.behavior.reward_signals.extrinsic.strength)
            buffer.advantages += sum(signal.study(played, upcoming, self._round) for signal in self._signals)

    def _played(self) -> Decisions:
        buffer, spec = self.model.rollout_buffer, self.stage.spec
        assert self.env.sequels
        actions = np.concatenate(buffer.actions)
        labels = action_labels(spec, actions if spec.branches else actions.clip(-1, 1))
        sequels = map(np.concatenate, zip(*self.env.sequels, strict=True))
        return Decisions(*map(torch.from_numpy, (np.concatenate(buffer.observations), labels, *sequels)))

    def _after_round(self) -> dict[str, float]:
        # Between rounds only, so that a rollout is judged with the scaling that it was played with.
        observations = self.model.rollout_buffer.observations
        self.agent.update_statistics(observations.reshape(self.round_steps, -1))
        entropy = -float(self._logger.name_to_value["train/entropy_loss"])
        return {"Policy/Entropy": entropy * self._entropy_share, "Policy/Beta": self._beta}

    def state_dict(self) -> dict[str, Any]:
        return reduce(or_, (part.state_dict() for part in self.parts), super().state_dict())

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        super().load_state_dict(saved)
        for part in self.parts:
            part.load_state_dict(saved)
