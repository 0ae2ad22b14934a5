"""Stable-Baselines3's PPO, given our network and a leaner buffer through its own hooks."""

from collections.abc import Generator
from typing import Any, ClassVar

import stable_baselines3
import torch
from gymnasium import spaces
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import RolloutBufferSamples, Schedule
from stable_baselines3.common.utils import set_random_seed
from torch import Tensor

from outlearn.levels import Stage
from outlearn.runs.config import TrainingConfig
from outlearn_training import distributions
from outlearn_training.methods.reinforcement import Reinforcement
from outlearn_training.networks import Agent
from outlearn_training.optimizer import Adam
from outlearn_training.progress import Progress

# Where ML-Agents' linear schedules end.
LAST_BETA, LAST_EPSILON = 1e-5, 0.1
VALUE_LOSS_WEIGHT = 0.5  # Stable-Baselines3's own


class AgentPolicy(BasePolicy):
    def __init__(
        self, observations: spaces.Space, actions: spaces.Space, rate: Schedule, use_sde: bool, agent: Agent
    ) -> None:
        super().__init__(observations, actions)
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


class _Learner(stable_baselines3.PPO):
    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: Any = None) -> None:
        """The vector environment keeps the results, without a Python loop over the arenas."""

    def train(self) -> None:
        agent = self.policy.agent
        assert isinstance(agent, Agent)
        if scale := agent.value_scale:
            scale.update(torch.from_numpy(self.rollout_buffer.returns), agent.critic_layers[-1])
            self.vf_coef = VALUE_LOSS_WEIGHT / float(scale.size) ** 2
        super().train()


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
        # Stable-Baselines3 sums the entropy of continuous axes, so their mean takes a smaller weight.
        is_averaged = not stage.spec.branches and config.outlearn.entropy_over_axes == "mean"
        self._entropy_share = 1 / len(stage.spec.action_names) if is_averaged else 1.0

        def clip_range(_: float) -> float:
            return self.scheduled(settings.epsilon_schedule, settings.epsilon, LAST_EPSILON)

        self.model = _Learner(
            AgentPolicy,  # type: ignore[arg-type]
            self.env,
            learning_rate=lambda _: self.learning_rate(),
            n_steps=config.rollout_steps,
            batch_size=self.round_steps,
            n_epochs=settings.num_epoch,
            gamma=config.behavior.reward_signals.extrinsic.gamma,
            gae_lambda=settings.lambd,
            clip_range=clip_range,
            clip_range_vf=clip_range if config.outlearn.clip_value_loss else None,
            ent_coef=settings.beta,
            rollout_buffer_class=ShuffledBuffer,
            policy_kwargs={"agent": self.agent},
            device="cpu",
        )
        self.model.batch_size = settings.batch_size  # set late: our buffer needs no warning about remainders

    def _after_round(self) -> dict[str, float]:
        # Between rounds only, so that a rollout is judged with the scaling that it was played with.
        observations = self.model.rollout_buffer.observations
        self.agent.update_statistics(observations.reshape(self.round_steps, -1))
        entropy = -float(self._logger.name_to_value["train/entropy_loss"])
        return {"Policy/Entropy": entropy * self._entropy_share, "Policy/Beta": self._beta}

    def advance(self) -> Progress:
        settings = self.config.behavior.ppo
        self._beta = self.scheduled(settings.beta_schedule, settings.beta, LAST_BETA)
        self.model.ent_coef = self._beta * self._entropy_share
        return super().advance()
