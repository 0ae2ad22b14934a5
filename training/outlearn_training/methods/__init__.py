"""The ways to learn."""

from outlearn.levels import Stage
from outlearn.runs.config import TrainingConfig
from outlearn_training.export import load_weights
from outlearn_training.methods.base import Method


def method_class(config: TrainingConfig) -> type[Method]:
    """Each is imported only when it is chosen, so that no run waits for another method's libraries."""
    match config.outlearn.method:
        case "ppo" if config.behavior.memory:
            from outlearn_training.methods.recurrent_ppo import RecurrentPPO

            return RecurrentPPO
        case "ppo":
            from outlearn_training.methods.ppo import PPO

            return PPO
        case "sac":
            from outlearn_training.methods.sac import SAC

            return SAC
        case "dqn":
            from outlearn_training.methods.dqn import DQN

            return DQN
        case "clone":
            from outlearn_training.methods.clone import Clone

            return Clone
        case "self-imitate":
            from outlearn_training.methods.self_imitate import SelfImitate

            return SelfImitate


def make_method(stage: Stage, config: TrainingConfig) -> Method:
    method = method_class(config)(stage, config)
    if config.behavior.init_path:
        load_weights(method.agent, stage, config.behavior.init_path)
        method.after_loading_weights()
    return method
