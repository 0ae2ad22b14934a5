"""The ways to learn."""

from importlib import import_module

from outlearn.levels import Stage
from outlearn.runs.config import TrainingConfig
from outlearn_training.export import load_weights
from outlearn_training.methods.base import Method

# By name: the module here that holds each, and its class. They import this package, so they load late.
_METHODS = {
    "ppo": ("ppo", "PPO"),
    "ppo with demonstrations": ("guided_ppo", "GuidedPPO"),
    "sac": ("sac", "SAC"),
    "clone": ("clone", "Clone"),
    "self-imitate": ("self_imitate", "SelfImitate"),
}


def method_class(config: TrainingConfig) -> type[Method]:
    name: str = config.outlearn.method
    module, class_name = _METHODS[
        "ppo with demonstrations" if name == "ppo" and config.outlearn.demos else name
    ]
    return getattr(import_module(f"{__name__}.{module}"), class_name)


def make_method(stage: Stage, config: TrainingConfig) -> Method:
    method = method_class(config)(stage, config)
    if config.behavior.init_path:
        load_weights(method.agent, stage, config.behavior.init_path)
    return method
