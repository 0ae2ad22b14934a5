"""What the training session asks of a learning method."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

from outlearn.levels import Stage
from outlearn.runs.config import TrainingConfig
from outlearn_training.networks import Agent
from outlearn_training.progress import Progress


class Method(ABC):
    """The same config gives the same agent after the same number of rounds."""

    agent: Agent  # the network being trained, ready for `export`
    steps: int = 0  # decisions over all arenas
    warming_up: bool = False  # set while reaching the goal must not end the run yet
    finished: bool = False  # set by a method with nothing left to learn
    demonstrations: Mapping[str, int] = {}  # the episodes that it learns from, by their player

    @abstractmethod
    def __init__(self, stage: Stage, config: TrainingConfig) -> None: ...

    @abstractmethod
    def advance(self) -> Progress:
        """One short round of collecting and learning."""

    @property
    def steps_played(self) -> int:
        """`steps`, and those of the round under way."""
        return self.steps

    def call_while_playing(self, callback: Callable[[], None]) -> None:  # noqa: B027
        """After each decision, in a method whose rounds of play can be long."""

    def after_loading_weights(self) -> None:  # noqa: B027
        """`agent` has just become a copy of the model that the run starts from."""

    @abstractmethod
    def state_dict(self) -> dict[str, Any]:
        """All that resuming needs, as tensors and plain values: it is loaded with `weights_only`."""

    @abstractmethod
    def load_state_dict(self, saved: dict[str, Any]) -> None: ...
