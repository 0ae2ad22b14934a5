"""Stable-Baselines3's SAC, for continuous actions."""

from typing import Any, ClassVar

import stable_baselines3
import torch
from gymnasium import spaces
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.utils import set_random_seed
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper
from stable_baselines3.common.vec_env.base_vec_env import VecEnvObs, VecEnvStepReturn
from torch import Tensor

from outlearn.levels import Stage
from outlearn.runs.config import TrainingConfig
from outlearn.sim import Array
from outlearn_training.methods.off_policy import OffPolicy, slow_copy
from outlearn_training.networks import ACTIVATIONS, Agent, Encoder
from outlearn_training.networks.memory import Tower


class EncoderFeatures(BaseFeaturesExtractor):
    """Our encoder, in the form that Stable-Baselines3's own policies take."""

    def __init__(self, observations: spaces.Space, encoder: Encoder) -> None:
        super().__init__(observations, encoder.width)
        self.encoder = encoder

    def forward(self, observations: Tensor) -> Tensor:
        return self.encoder(observations)


class SquashedAgent(Agent):
    """Its action goes through tanh, and its value is the first critic's opinion of that action."""

    def forward(self, observations: Tensor, memory: Tensor | None = None) -> dict[str, Tensor]:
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


class SAC(OffPolicy):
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
        set_random_seed(config.outlearn.seed)  # for any attention, which is built first
        self.agent = SquashedAgent(config)
        self.model = stable_baselines3.SAC(
            "MlpPolicy",
            TurnedActions(self.env, self.agent),
            ent_coef=f"auto_{settings.init_entcoef}",
            policy_kwargs={
                "net_arch": config.layers,
                "activation_fn": ACTIVATIONS[config.outlearn.activation],
                "features_extractor_class": EncoderFeatures,
                "features_extractor_kwargs": {"encoder": self.agent.encoder},
                "optimizer_kwargs": {"fused": True},
            },
            **self._learner_settings(settings),
        )
        # The library gave it our own encoder, whose weights each of its updates would then shrink.
        self.model.critic_target.features_extractor.encoder = slow_copy(self.agent.encoder)
        self.agent.actor_layers = Tower(*self.model.actor.latent_pi, self.model.actor.mu)
        self.agent.critic_layers = Tower(*self.model.critic.q_networks[0].children())
        del self.agent.log_std

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"log_entropy_weight": self._log_entropy_weight.clone()}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        super().load_state_dict(saved)
        self._log_entropy_weight.copy_(saved["log_entropy_weight"])

    @property
    def _log_entropy_weight(self) -> Tensor:
        assert self.model.log_ent_coef is not None
        return self.model.log_ent_coef.detach()
