"""Unmodified Stable-Baselines3 PPO with our recipe's settings, network shape, boards and stopping rule.

python -m tests.benchmarks.stock STAGE SEED batched|single MAX_SECONDS

`batched` hands it our vector environment, and `single` a `DummyVecEnv` of our Gymnasium environments.
"""

import json
import sys
import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnvWrapper, VecNormalize

from outlearn.levels import find_stage
from outlearn.levels.env_ids import env_id, env_kwargs
from outlearn.players import Player
from outlearn.runs.config import load_config
from outlearn.scoring.evaluation import evaluate
from outlearn.scoring.judge import Judge
from outlearn.scoring.tester import StopsWhenStuck
from outlearn_training.curriculum import Curriculum
from outlearn_training.methods.ppo import LAST_BETA, LAST_EPSILON
from outlearn_training.methods.sac import EncoderFeatures
from outlearn_training.networks import ACTIVATIONS, Encoder
from outlearn_training.networks.scaling import NORMALISED_LIMIT
from outlearn_training.vec_env import WorldVecEnv


def turned(actions, observations):
    """What our network does for a level that observes in a heading's frame."""
    cosine, sine, ahead, left = observations[..., 0], observations[..., 1], actions[..., 0], actions[..., 1]
    return np.stack((cosine * ahead - sine * left, sine * ahead + cosine * left), -1)


class InHeadingFrame(VecEnvWrapper):
    def reset(self):
        self.observations = self.venv.reset()
        return self.observations

    def step_async(self, actions):
        self.venv.step_async(turned(actions, self.observations))

    def step_wait(self):
        self.observations, *rest = self.venv.step_wait()
        return self.observations, *rest


class AsWeTrain(gymnasium.Wrapper):
    """Gives a Gymnasium environment our recipe's reward scale and curriculum, and a shared pool of boards."""

    def __init__(self, config, curriculum, rng, pool):
        super().__init__(gymnasium.make(env_id(config.stage), **env_kwargs(config.stage)))
        self.curriculum, self.rng = curriculum, rng
        self.scale = config.behavior.reward_signals.extrinsic.strength
        if hasattr(self.unwrapped.world, "_pool"):
            self.unwrapped.world._pool = pool

    def reset(self, *, seed=None, options=None):
        self.serials, parameters = self.curriculum.begin(self.rng, 1, fresh=True)
        options = {"parameters": {name: values[0] for name, values in parameters.items()}}
        if seed is not None:
            self.unwrapped.np_random = np.random.default_rng(seed)  # a seeded reset is not a training round
        self.total = 0.0
        return self.env.reset(options=options)

    def step(self, action):
        observation, reward, terminated, truncated, info = self.env.step(action)
        self.total += reward
        if "success" in info:
            self.curriculum.record(self.serials, np.array([self.total]), np.array([info["success"]]))
        return observation, reward * self.scale, terminated, truncated, info


class StockPlayer(Player):
    def __init__(self, stage, model):
        super().__init__("stock", stage, "stock Stable-Baselines3")
        self.model = model

    def decide(self, observations):
        normaliser = self.model.get_vec_normalize_env()
        scaled = normaliser.normalize_obs(observations) if normaliser else observations
        actions, _ = self.model.predict(scaled, deterministic=True)
        return turned(actions, observations) if self.stage.spec.heading_first else actions

    def act(self, world):
        return self.decide(world.observe(world.state))


class PlainTester:
    """Plays the judge's tests in this process, as a script would."""

    def play(self, player, seeds, parameters, impatient):
        watched = StopsWhenStuck(player)
        return evaluate(watched if impatient else player, seeds, parameters), watched.has_quit


class UntilGoal(BaseCallback):
    def __init__(self, config, curriculum, max_seconds):
        super().__init__()
        self.config, self.curriculum, self.deadline = config, curriculum, time.monotonic() + max_seconds
        self.judge = Judge(config, PlainTester())
        self.best = self.ending = None
        self.steps = 0

    def _on_rollout_start(self):
        before, self.steps = self.steps, self.model.num_timesteps
        settings, share_done = self.config.behavior.ppo, self.steps / self.config.behavior.max_steps
        self.curriculum.review(share_done)
        self.model.ent_coef = scheduled(settings.beta_schedule, settings.beta, LAST_BETA)(1 - share_done)
        if self.judge.is_due(before, self.steps):
            measured = self.judge.measure(
                StockPlayer(self.config.stage, self.model), self.steps, 0, self.best
            )
            if self.judge.is_better(measured, self.best):
                self.best = measured
            if self.judge.meets_goal(measured):
                self.ending = "goal"

    def _on_step(self):
        if time.monotonic() > self.deadline:
            self.ending = self.ending or "max_seconds"
        return not self.ending


def scheduled(schedule, first, last):
    return LinearSchedule(first, min(first, last) if schedule == "linear" else first, 1)


def make_env(config, kind):
    """The vector environment, and its curriculum."""
    if kind == "batched":
        env = WorldVecEnv(config)
        curriculum = env.curriculum
    else:
        curriculum, rng, pool = Curriculum(config), np.random.default_rng(config.outlearn.seed), {}
        env = DummyVecEnv([lambda: AsWeTrain(config, curriculum, rng, pool)] * config.arenas)
    if config.stage.spec.heading_first:
        env = InHeadingFrame(env)
    if config.behavior.network_settings.normalize:
        env = VecNormalize(env, norm_reward=False, clip_obs=NORMALISED_LIMIT)
    return env, curriculum


def main(config, kind, max_seconds):
    torch.set_num_threads(1)  # with networks this small, more are slower
    stage, behavior, settings = config.stage, config.behavior, config.behavior.ppo
    env, curriculum = make_env(config, kind)
    policy = {
        "net_arch": config.layers,
        "activation_fn": ACTIVATIONS[config.outlearn.activation],
        "log_std_init": np.log(config.initial_std).item(),
    }
    if stage.spec.item_set:
        unscaled = config.network.model_copy(update={"normalize": False})
        policy["features_extractor_class"] = EncoderFeatures
        policy["features_extractor_kwargs"] = {"encoder": Encoder(stage.spec, unscaled)}
    until_goal = UntilGoal(config, curriculum, max_seconds)
    PPO(
        "MlpPolicy",
        env,
        n_steps=config.rollout_steps,
        batch_size=settings.batch_size,
        n_epochs=settings.num_epoch,
        gamma=behavior.reward_signals.extrinsic.gamma,
        gae_lambda=settings.lambd,
        learning_rate=scheduled(settings.learning_rate_schedule, settings.learning_rate, 0),
        clip_range=scheduled(settings.epsilon_schedule, settings.epsilon, LAST_EPSILON),
        policy_kwargs=policy,
        seed=config.outlearn.seed,
        device="cpu",
    ).learn(behavior.max_steps, until_goal)
    print(json.dumps({"ending": until_goal.ending or "max_steps", "steps": until_goal.steps}))


if __name__ == "__main__":
    stage_id, seed, kind, max_seconds = sys.argv[1:]
    main(load_config(find_stage(stage_id), seed=int(seed)), kind, float(max_seconds))
