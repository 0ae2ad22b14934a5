"""Train with stock Stable-Baselines3 on an Outlearn environment, and export a model to race.

python docs/examples/train_with_sb3.py [STEPS]
outlearn play cartpole/balance --vs sb3-balance.onnx
"""

import sys

import gymnasium
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

STEPS = int(sys.argv[1]) if len(sys.argv) > 1 else 40_000


class Actor(torch.nn.Module):
    """From observations to a score for each action."""

    def __init__(self, policy):
        super().__init__()
        self.layers = torch.nn.Sequential(policy.mlp_extractor.policy_net, policy.action_net)

    def forward(self, observations):
        return self.layers(observations)


envs = make_vec_env(lambda: gymnasium.make("outlearn.envs:outlearn/CartPole-v0", stage="balance"), 8, seed=0)
model = PPO("MlpPolicy", envs, n_steps=128, batch_size=256, learning_rate=2e-3, gamma=0.98, seed=0, verbose=1)
model.learn(STEPS)

example = torch.zeros(1, *envs.observation_space.shape)
torch.onnx.export(
    Actor(model.policy),
    (example,),
    "sb3-balance.onnx",
    input_names=["obs"],
    output_names=["scores"],
    dynamic_axes={"obs": {0: "batch"}},
    dynamo=False,
)
