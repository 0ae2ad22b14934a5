"""Train with Ray RLlib on several workers, and export a model to race.

python docs/examples/train_with_rllib.py
outlearn play cartpole/tutorial --vs rllib-tutorial.onnx
"""

import gymnasium
import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.tune.registry import register_env

WORKERS = 2


class Actor(torch.nn.Module):
    """From observations to a score for each action."""

    def __init__(self, module):
        super().__init__()
        self.module = module

    def forward(self, observations):
        return self.module.forward_inference({"obs": observations})["action_dist_inputs"]


register_env("outlearn", lambda _: gymnasium.make("outlearn.envs:outlearn/CartPole-v0", stage="tutorial"))
ray.init(include_dashboard=False)  # With RAY_ADDRESS set, this joins that cluster.
algorithm = (
    PPOConfig()
    .environment("outlearn")
    .env_runners(num_env_runners=WORKERS, num_envs_per_env_runner=4)
    .training(
        lr=2e-3, gamma=0.98, lambda_=0.9, train_batch_size_per_learner=2048, minibatch_size=256, num_epochs=8
    )
    .rl_module(model_config={"fcnet_hiddens": [64, 64]})
    .debugging(seed=0)
    .build_algo()
)
for _ in range(30):
    reward = algorithm.train()["env_runners"]["episode_return_mean"]
    print(f"mean reward {reward:.1f} of 50")
    if reward > 48:
        break

torch.onnx.export(
    Actor(algorithm.get_module()),
    (torch.zeros(1, 4),),
    "rllib-tutorial.onnx",
    input_names=["obs"],
    output_names=["scores"],
    dynamic_axes={"obs": {0: "batch"}},
    dynamo=False,
)
algorithm.stop()
