"""The peers of the training benchmark: unmodified Stable-Baselines3 in its own vector environment."""

import time

import gymnasium
import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from outlearn.levels.env_ids import env_id, env_kwargs
from outlearn.players import Player
from outlearn.scoring.evaluation import evaluate
from outlearn.sim.seeds import SELECTION_SEEDS
from outlearn_training.curriculum import Curriculum
from outlearn_training.methods.ppo import LAST_EPSILON
from outlearn_training.methods.sac import EncoderFeatures
from outlearn_training.networks import ACTIVATIONS, NORMALISED_LIMIT, Encoder
from outlearn.scoring.judge import DEFAULT_BAR, SCREENING_EPISODES, Judge

ZOO_STEPS, ZOO_INTERVAL = 100_000, 1024


def gymnasium_success(decide, episodes=100):
    """The share of episodes that score 500 on Gymnasium's own CartPole-v1."""
    env = gymnasium.make_vec("CartPole-v1", episodes)
    observations, _ = env.reset(seed=0)
    standing = np.ones(episodes, bool)
    for _ in range(500):
        observations, _, fell, _, _ = env.step(decide(observations))
        standing &= ~fell
        if not standing.any():
            break
    return standing.mean()


def turned(actions, observations):
    """What our network does for a level that observes in a heading's frame."""
    cosine, sine, ahead, left = observations[..., 0], observations[..., 1], actions[..., 0], actions[..., 1]
    return np.stack((cosine * ahead - sine * left, sine * ahead + cosine * left), -1)


class AsWeTrain(gymnasium.Wrapper):
    """Gives a Gymnasium environment our recipe's reward scale, curriculum and action frame."""

    def __init__(self, env, config, curriculum, rng):
        super().__init__(env)
        self.curriculum, self.rng = curriculum, rng
        self.scale = config.behavior.reward_signals.extrinsic.strength
        self.turns = config.stage.spec.heading_first

    def reset(self, *, seed=None, options=None):
        self.serials, parameters = self.curriculum.begin(self.rng, 1, fresh=True)
        options = {"parameters": {name: values[0] for name, values in parameters.items()}}
        if "board_pool" in parameters:
            options["parameters"]["board_pool"] = 1  # each environment has a pool of its own
        if seed is not None:
            self.unwrapped.np_random = np.random.default_rng(seed)  # a seeded reset is not a training round
        self.observation, info = self.env.reset(options=options if parameters else None)
        self.total = 0.0
        return self.observation, info

    def step(self, action):
        action = turned(action, self.observation) if self.turns else action
        self.observation, reward, terminated, truncated, info = self.env.step(action)
        self.total += reward
        if "success" in info:
            self.curriculum.record(self.serials, np.array([self.total]), np.array([info["success"]]))
        return self.observation, reward * self.scale, terminated, truncated, info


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


class UntilGoal(BaseCallback):
    """Stops the clock to evaluate, as our own trainer does. `curve` holds (seconds, steps, success)."""

    def __init__(self, config, interval, limit_seconds, curriculum=None):
        super().__init__()
        self.config, self.interval, self.limit_seconds = config, interval, limit_seconds
        self.curriculum = curriculum
        self.curve, self.reached, self.seconds = [], False, 0.0
        self.running_since = time.perf_counter()

    def _on_rollout_start(self):
        self.seconds += time.perf_counter() - self.running_since
        steps = self.model.num_timesteps
        if self.curriculum:
            self.curriculum.review(steps / self.config.behavior.max_steps)
        due = steps // self.interval > (self.curve[-1][1] if self.curve else 0) // self.interval
        if due or self.seconds > self.limit_seconds:
            player, goal = StockPlayer(self.config.stage, self.model), self.config.outlearn.goal
            if self.config.stage.id == "cartpole/classic":
                success = gymnasium_success(player.decide)
                self.reached = success == 1
            else:
                result = evaluate(player, SELECTION_SEEDS[:SCREENING_EPISODES])
                if result.success_rate > DEFAULT_BAR:
                    result = evaluate(player, SELECTION_SEEDS[: goal.episodes])
                success = result.success_rate
                self.reached = Judge(self.config).meets_goal(result)
            self.curve.append((self.seconds, steps, float(success)))
        self.running_since = time.perf_counter()

    def _on_step(self):
        return not self.reached and self.seconds <= self.limit_seconds


def with_zoo_settings(config, limit_seconds):
    """RL Zoo's tuned settings for CartPole-v1."""
    watch = UntilGoal(config, ZOO_INTERVAL, limit_seconds)
    PPO(
        "MlpPolicy",
        DummyVecEnv([lambda: gymnasium.make("CartPole-v1")] * 8),
        n_steps=32,
        batch_size=256,
        n_epochs=20,
        gamma=0.98,
        gae_lambda=0.8,
        ent_coef=0.0,
        learning_rate=LinearSchedule(1e-3, 0, 1),
        clip_range=LinearSchedule(0.2, 0, 1),
        seed=config.outlearn.seed,
        device="cpu",
    ).learn(ZOO_STEPS, watch)
    return watch


def with_our_settings(config, limit_seconds):
    stage, behavior, settings = config.stage, config.behavior, config.behavior.ppo
    curriculum, rng = Curriculum(config), np.random.default_rng(config.outlearn.seed)
    watch = UntilGoal(config, config.evaluation_interval, limit_seconds, curriculum)

    def make():
        if stage.id == "cartpole/classic":
            return AsWeTrain(gymnasium.make("CartPole-v1"), config, curriculum, rng)
        return AsWeTrain(gymnasium.make(env_id(stage), **env_kwargs(stage)), config, curriculum, rng)

    def scheduled(schedule, first, last):
        return LinearSchedule(first, min(first, last), 1) if schedule == "linear" else first

    env = DummyVecEnv([make] * config.arenas)
    if behavior.network_settings.normalize:
        env = VecNormalize(env, norm_reward=False, clip_obs=NORMALISED_LIMIT)
    policy = {
        "net_arch": config.layers,
        "activation_fn": ACTIVATIONS[config.outlearn.activation],
        "log_std_init": np.log(config.outlearn.initial_std).item(),
    }
    if stage.spec.item_set:
        policy["features_extractor_class"] = EncoderFeatures
        policy["features_extractor_kwargs"] = {"encoder": Encoder(stage.spec, normalise=False)}
    PPO(
        "MlpPolicy",
        env,
        n_steps=config.rollout_steps,
        batch_size=settings.batch_size,
        n_epochs=settings.num_epoch,
        gamma=behavior.reward_signals.extrinsic.gamma,
        gae_lambda=settings.lambd,
        ent_coef=settings.beta,
        learning_rate=scheduled(settings.learning_rate_schedule, settings.learning_rate, 0),
        clip_range=scheduled(settings.epsilon_schedule, settings.epsilon, LAST_EPSILON),
        policy_kwargs=policy,
        seed=config.outlearn.seed,
        device="cpu",
    ).learn(behavior.max_steps, watch)
    return watch
