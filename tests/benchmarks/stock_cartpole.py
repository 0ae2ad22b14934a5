"""A stock Stable-Baselines3 script with RL Zoo's tuned settings for CartPole-v1. It imports nothing of ours.

python -m tests.benchmarks.stock_cartpole ppo|dqn SEED MODEL.zip
"""

import json
import sys

import gymnasium
import numpy as np

MOST_STEPS, TEST_INTERVAL = {"ppo": 100_000, "dqn": 50_000}, 1024
TEST_EPISODES = 326  # as many as Outlearn plays before it reports a goal of 100%


def gymnasium_success(decide, episodes=100, seed=0, impatient=False):
    """The share of episodes that score 500 on Gymnasium's own CartPole-v1."""
    env = gymnasium.make_vec("CartPole-v1", episodes)
    observations, _ = env.reset(seed=seed)
    standing = np.ones(episodes, bool)
    for _ in range(500):
        observations, _, fell, _, _ = env.step(decide(observations))
        standing &= ~fell
        if impatient and not standing.all():
            return 0.0
    return standing.mean()


def zoo_ppo(seed):
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.utils import LinearSchedule

    return PPO(
        "MlpPolicy",
        make_vec_env("CartPole-v1", 8),
        n_steps=32,
        batch_size=256,
        n_epochs=20,
        gamma=0.98,
        gae_lambda=0.8,
        ent_coef=0.0,
        learning_rate=LinearSchedule(1e-3, 0, 1),
        clip_range=LinearSchedule(0.2, 0, 1),
        seed=seed,
        device="cpu",
    )


def zoo_dqn(seed):
    from stable_baselines3 import DQN

    return DQN(
        "MlpPolicy",
        "CartPole-v1",
        learning_rate=2.3e-3,
        batch_size=64,
        buffer_size=100_000,
        learning_starts=1000,
        gamma=0.99,
        target_update_interval=10,
        train_freq=256,
        gradient_steps=128,
        exploration_fraction=0.16,
        exploration_final_eps=0.04,
        policy_kwargs={"net_arch": [256, 256]},
        seed=seed,
        device="cpu",
    )


def main(method, seed, path):
    from stable_baselines3.common.callbacks import BaseCallback

    class UntilGoal(BaseCallback):
        reached = False

        def _on_rollout_start(self):
            if self.model.num_timesteps % TEST_INTERVAL == 0:
                self.reached = gymnasium_success(self.decide, TEST_EPISODES, impatient=True) == 1

        def decide(self, observations):
            return self.model.predict(observations, deterministic=True)[0]

        def _on_step(self):
            return not self.reached

    model = zoo_dqn(seed) if method == "dqn" else zoo_ppo(seed)
    model.learn(MOST_STEPS[method], until_goal := UntilGoal())
    model.save(path)
    ending = "goal" if until_goal.reached else "max_steps"
    print(json.dumps({"ending": ending, "steps": model.num_timesteps, "model": path}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3])
