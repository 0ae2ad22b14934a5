"""Stable-Baselines3's DQN, for discrete actions. It learns what each choice is worth, and takes the best."""

import math
from typing import Any, ClassVar

import numpy as np
import stable_baselines3
import torch
from gymnasium import spaces
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.utils import LinearSchedule, set_random_seed
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper
from stable_baselines3.common.vec_env.base_vec_env import VecEnvObs, VecEnvStepReturn
from torch import Tensor, nn

from outlearn.levels import Stage
from outlearn.runs.config import TrainingConfig
from outlearn.sim import Array, Spec
from outlearn_training.methods.off_policy import OffPolicy, slow_copy
from outlearn_training.methods.reinforcement import WithoutEpisodeInfos
from outlearn_training.networks import Agent
from outlearn_training.networks.agent import tower
from outlearn_training.optimizer import Adam


class QAgent(Agent):
    """Its critic has an output for each way to combine the parts of an action, and it needs no actor."""

    def __init__(self, config: TrainingConfig) -> None:
        super().__init__(config)
        del self.actor_layers
        self.critic_layers = tower(config.network, self.encoder.width, math.prod(self.spec.branches), 0.1)

    def forward(self, observations: Tensor, memory: Tensor | None = None) -> dict[str, Tensor]:
        """A choice's Q-value is that of the best whole action that includes it."""
        joint, branches = self.critic_layers(self.encoder(observations)), self.spec.branches
        grids = (
            joint.reshape(-1, math.prod(branches[:part]), size, math.prod(branches[part + 1 :]))
            for part, size in enumerate(branches)
        )
        q_values = torch.cat([grid.amax(dim=(1, 3)) for grid in grids], dim=1)
        outputs = {"action": self.likeliest(q_values), "q_values": q_values, "value": joint.amax(dim=1)}
        return outputs | self.encoder.outputs(observations)


class QPolicy(BasePolicy):
    def __init__(
        self, observations: spaces.Space, actions: spaces.Space, rate: Schedule, agent: QAgent
    ) -> None:
        super().__init__(observations, actions)
        self.q_net = nn.Sequential(agent.encoder, agent.critic_layers)
        self.q_net_target = slow_copy(self.q_net)
        self.optimizer = Adam(self.q_net.parameters(), rate(1))

    def _predict(self, observation: Any, deterministic: bool = False) -> Tensor:
        return self.q_net(observation).argmax(dim=1)

    def set_training_mode(self, mode: bool) -> None:
        """No layer depends on the mode, and setting it walks every module."""


class JointActions(VecEnvWrapper):
    """One number for all the parts of an action."""

    def __init__(self, env: VecEnv, spec: Spec) -> None:
        super().__init__(env, action_space=spaces.Discrete(math.prod(spec.branches)))
        self._actions = np.array(list(np.ndindex(spec.branches))).reshape(-1, *spec.action_shape)

    def reset(self) -> VecEnvObs:
        return self.venv.reset()

    def step_async(self, actions: Array) -> None:
        self.venv.step_async(self._actions[actions])

    def step_wait(self) -> VecEnvStepReturn:
        return self.venv.step_wait()


class _Learner(WithoutEpisodeInfos, stable_baselines3.DQN):
    def _sample_action(
        self, learning_starts: int, action_noise: Any = None, n_envs: int = 1
    ) -> tuple[Array, Array]:
        """Each arena has its own luck. The library's would have all of them explore at once."""
        assert isinstance(self.action_space, spaces.Discrete)
        with torch.no_grad():
            best = self.policy._predict(torch.as_tensor(self._last_obs)).numpy()
        explores = np.random.random(n_envs) < self.exploration_schedule(0)
        actions = np.where(explores, np.random.randint(self.action_space.n, size=n_envs), best)
        return actions, actions


class DQN(OffPolicy):
    model: _Learner
    TAGS: ClassVar = {
        "train/learning_rate": "Policy/Learning Rate",
        "train/loss": "Losses/Value Loss",
        "rollout/exploration_rate": "Policy/Exploration Rate",
    }

    def __init__(self, stage: Stage, config: TrainingConfig) -> None:
        super().__init__(stage, config)
        settings = config.behavior.dqn
        set_random_seed(config.outlearn.seed)
        self.agent = QAgent(config)
        self.model = _Learner(
            QPolicy,  # type: ignore[arg-type]
            JointActions(self.env, stage.spec),
            n_steps=settings.n_steps,
            target_update_interval=max(settings.target_update_interval, config.arenas),
            policy_kwargs={"agent": self.agent},
            **self._learner_settings(settings),
        )
        falling = LinearSchedule(
            settings.exploration_initial_eps, settings.exploration_final_eps, settings.exploration_fraction
        )
        self.model.exploration_schedule = lambda _: falling(1 - self.steps_played / config.behavior.max_steps)

    def after_loading_weights(self) -> None:
        self.model.q_net_target.load_state_dict(self.model.q_net.state_dict())
