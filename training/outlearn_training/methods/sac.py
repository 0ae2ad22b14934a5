"""Stable-Baselines3's SAC, for continuous actions."""

from typing import Any, ClassVar

import stable_baselines3
import torch
from gymnasium import spaces
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper
from stable_baselines3.common.vec_env.base_vec_env import VecEnvObs, VecEnvStepReturn
from torch import Tensor, nn

from outlearn.levels import Stage
from outlearn.runs.config import TrainingConfig
from outlearn.sim import Array
from outlearn_training.methods.reinforcement import Reinforcement
from outlearn_training.networks import ACTIVATIONS, Agent, Encoder

UPDATES_PER_ROUND = 100


class EncoderFeatures(BaseFeaturesExtractor):
    """Our encoder, in the form that Stable-Baselines3's own policies take."""

    def __init__(self, observations: spaces.Space, encoder: Encoder) -> None:
        super().__init__(observations, encoder.width)
        self.encoder = encoder

    def forward(self, observations: Tensor) -> Tensor:
        return self.encoder(observations)


class SquashedAgent(Agent):
    """Its action goes through tanh, and its value is the first critic's opinion of that action."""

    def forward(self, observations: Tensor) -> dict[str, Tensor]:
        features = self.encoder(observations)
        choice = self.actor_layers(features).tanh()
        return {
            "action": self.turned(choice, observations).clamp(-1, 1),
            "value": self.critic_layers(torch.cat((features, choice), dim=1))[:, 0],
        }


class TurnedActions(VecEnvWrapper):
    """Lets the learner act in the frame in which it observes: its critics read the two together."""

    def __init__(self, env: VecEnv, agent: Agent) -> None:
        super().__init__(env)
        self._agent = agent

    def reset(self) -> VecEnvObs:
        self._observations = self.venv.reset()
        return self._observations

    def step_async(self, actions: Array) -> None:
        turned = self._agent.turned(torch.as_tensor(actions), torch.as_tensor(self._observations))
        self.venv.step_async(turned.clamp(-1, 1).numpy())

    def step_wait(self) -> VecEnvStepReturn:
        result = self.venv.step_wait()
        self._observations = result[0]
        return result


class SAC(Reinforcement):
    model: stable_baselines3.SAC
    TAGS: ClassVar = {
        "train/learning_rate": "Policy/Learning Rate",
        "train/ent_coef": "Policy/Continuous Entropy Coeff",
        "train/actor_loss": "Losses/Policy Loss",
        "train/critic_loss": "Losses/Value Loss",
    }

    def __init__(self, stage: Stage, config: TrainingConfig) -> None:
        super().__init__(stage, config)
        settings = config.behavior.sac
        self.agent = SquashedAgent(config)
        updates_per_decision = config.arenas / settings.steps_per_update
        decisions = max(round(1 / updates_per_decision), 1)
        updates = max(round(updates_per_decision), 1)
        self.round_steps = config.arenas * decisions * max(UPDATES_PER_ROUND // updates, 1)
        self.model = stable_baselines3.SAC(
            "MlpPolicy",
            TurnedActions(self.env, self.agent),
            learning_rate=lambda _: self.learning_rate(),
            buffer_size=settings.buffer_size,
            learning_starts=settings.buffer_init_steps,
            batch_size=settings.batch_size,
            tau=settings.tau,
            gamma=config.behavior.reward_signals.extrinsic.gamma,
            train_freq=decisions,
            gradient_steps=updates,
            ent_coef=f"auto_{settings.init_entcoef}",
            policy_kwargs={
                "net_arch": config.layers,
                "activation_fn": ACTIVATIONS[config.outlearn.activation],
                "features_extractor_class": EncoderFeatures,
                "features_extractor_kwargs": {"encoder": self.agent.encoder},
                "optimizer_kwargs": {"fused": True},
            },
            seed=config.outlearn.seed,
            device="cpu",
        )
        self.agent.actor_layers = nn.Sequential(*self.model.actor.latent_pi, self.model.actor.mu)
        self.agent.critic_layers = nn.Sequential(*self.model.critic.q_networks[0].children())
        del self.agent.log_std

    def _after_round(self) -> dict[str, float]:
        assert self.model.replay_buffer
        self.agent.update_statistics(self.model.replay_buffer.sample(self.round_steps).observations.numpy())
        return {}

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"log_entropy_weight": self._log_entropy_weight.clone()}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        super().load_state_dict(saved)
        self._log_entropy_weight.copy_(saved["log_entropy_weight"])
        self.model.learning_starts += self.steps  # the replay buffer is not kept, so it fills again

    @property
    def _log_entropy_weight(self) -> Tensor:
        assert self.model.log_ent_coef is not None
        return self.model.log_ent_coef.detach()
