"""The numbers that can be set by one name, as `train --set` and a puzzle's controls do."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from outlearn.errors import unknown
from outlearn.runs.config.document import Document, merged
from outlearn.sim import Spec

ENVIRONMENT = "environment_parameters"


@dataclass(frozen=True)
class Setting:
    key: str  # as in `TrainingConfig.flat_settings`
    title: str
    help: str
    unit: str = ""

    def value_in(self, flat_settings: Mapping[str, Any]) -> float | None:
        value = flat_settings.get(self.key)
        return float(value) if isinstance(value, int | float) else None


LEARNING_SETTINGS = {
    "learning_rate": Setting(
        "hyperparameters.learning_rate", "learning rate", "How far each update moves the network."
    ),
    "gamma": Setting(
        "reward_signals.extrinsic.gamma",
        "foresight",
        "What a reward is worth if it comes one decision later. Near 1, it plans far ahead.",
    ),
    "beta": Setting("hyperparameters.beta", "taste for chance", "A bonus for keeping its choices random."),
    "epsilon": Setting(
        "hyperparameters.epsilon", "update limit", "How much one update may change the odds of a choice."
    ),
    "lambd": Setting(
        "hyperparameters.lambd",
        "trust in results",
        "Near 1 it goes by real results, and near 0 by its own guesses.",
    ),
    "num_epoch": Setting(
        "hyperparameters.num_epoch", "revisions", "How often it studies each batch of play."
    ),
    "batch_size": Setting("hyperparameters.batch_size", "batch size", "The decisions in one update."),
    "time_horizon": Setting("time_horizon", "stretch", "The decisions that an arena plays between updates."),
    "hidden_units": Setting("network_settings.hidden_units", "brain size", "The neurons in each layer."),
    "num_layers": Setting("network_settings.num_layers", "brain depth", "The layers of neurons."),
    "normalize": Setting(
        "network_settings.normalize", "scale its senses", "Whether each sense is brought to one size first."
    ),
    "memory_size": Setting(
        "network_settings.memory.memory_size", "memory", "The numbers that it carries between decisions."
    ),
    "sequence_length": Setting(
        "network_settings.memory.sequence_length",
        "span of study",
        "How many decisions in a row it studies at once, to learn what is worth remembering.",
    ),
    "attention_heads": Setting(
        "outlearn.attention_heads", "attention", "How many things of a list it can pick out at once."
    ),
    "extrinsic": Setting(
        "reward_signals.extrinsic.strength", "the level's reward", "How much the level's own rewards count."
    ),
    "curiosity": Setting(
        "reward_signals.curiosity.strength", "curiosity", "The reward for a result that it failed to foresee."
    ),
    "rnd": Setting(
        "reward_signals.rnd.strength", "novelty", "The reward for being where it has rarely been."
    ),
    "gail": Setting("reward_signals.gail.strength", "likeness", "The reward for playing as you did."),
    "exploration_final_eps": Setting(
        "hyperparameters.exploration_final_eps", "random moves", "The share of DQN's moves that stay random."
    ),
    "target_update_interval": Setting(
        "hyperparameters.target_update_interval",
        "age of its forecasts",
        "DQN learns from a frozen copy of itself, which is replaced after this long.",
        "steps",
    ),
    "initial_std": Setting("outlearn.initial_std", "wobble", "The noise on its moves when practice begins."),
    "max_steps": Setting("max_steps", "practice", "How many decisions it may make in all.", "steps"),
    "demonstrations": Setting(
        "outlearn.cloning.most_episodes", "your rounds", "How many of your newest rounds it copies."
    ),
    "successful_only": Setting(
        "outlearn.cloning.successful_only", "finishes only", "Whether it leaves out the rounds that you lost."
    ),
    "imitation_strength": Setting(
        "behavioral_cloning.strength", "obedience", "How firmly it is held to your way while it practises."
    ),
    "opponent_share": Setting(
        "outlearn.opponent_share", "sparring share", "The share of practice against its fixed opponents."
    ),
    "play_against_latest_model_ratio": Setting(
        "self_play.play_against_latest_model_ratio",
        "present self",
        "The share of self-play against itself as it is now. The rest is against earlier selves.",
    ),
}
# Of an environment parameter that a config varies: the ending of the name, the key, and the words.
_PARTS = {
    "_min": ("sampler_parameters.min_value", "least {}", "The lowest that it practises with."),
    "_max": ("sampler_parameters.max_value", "most {}", "The highest that it practises with."),
    "_first": ("curriculum.0.value", "{} at first", "The first lesson of its curriculum."),
}


def find_setting(spec: Spec, name: str) -> Setting:
    if parameter := spec.parameters.get(name):
        return Setting(f"{ENVIRONMENT}.{name}", parameter.title, parameter.help, parameter.unit)
    if name in LEARNING_SETTINGS:
        return LEARNING_SETTINGS[name]
    for ending, (key, title, words) in _PARTS.items():
        if parameter := spec.parameters.get(name.removesuffix(ending)):
            key = f"{ENVIRONMENT}.{parameter.name}.{key}"
            return Setting(key, title.format(parameter.title), f"{words} {parameter.help}", parameter.unit)
    raise unknown("setting", name, [*spec.parameters, *LEARNING_SETTINGS])


def nested(key: str, value: object) -> Document:
    first, _, rest = key.partition(".")
    return {first: nested(rest, value) if rest else value}


def with_part(written: Any, key: str, value: object) -> Any:
    """A parameter as a config writes it, with one of `_PARTS` changed. None if it has no such part."""
    if not isinstance(written, dict):
        return None
    if not key.startswith("curriculum"):
        return merged(written, nested(key, value)) if written.get("sampler_type") == "uniform" else None
    match written.get("curriculum"):
        case [dict() as first, *later] if later:
            return written | {"curriculum": [first | {"value": value}, *later]}
    return None
