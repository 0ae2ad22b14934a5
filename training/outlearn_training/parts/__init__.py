"""What may be added to PPO, in any combination: cloning, and rewards that the agent works out for itself."""

from collections.abc import Callable
from typing import Any

from outlearn.runs.config import TrainingConfig
from outlearn_training.networks import Agent
from outlearn_training.parts.base import Part
from outlearn_training.parts.cloning import Cloning
from outlearn_training.parts.curiosity import Curiosity
from outlearn_training.parts.gail import Gail
from outlearn_training.parts.reward_signal import RewardSignal, Scorer
from outlearn_training.parts.rnd import Rnd

_SCORERS: dict[str, Callable[[TrainingConfig, Any], Scorer]] = {
    "curiosity": Curiosity,
    "rnd": Rnd,
    "gail": Gail,
}


def make_parts(config: TrainingConfig, agent: Agent) -> list[Part]:
    parts: list[Part] = [Cloning(config, agent)] if config.outlearn.demos else []
    for name, settings in config.behavior.reward_signals.learned.items():
        parts.append(RewardSignal(name, _SCORERS[name](config, settings), config, agent))
    return parts
