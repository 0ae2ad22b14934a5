"""Whatever chooses actions."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from outlearn.levels import Stage
from outlearn.sim import Array, World

if TYPE_CHECKING:
    from outlearn.players.card import ModelCard
    from outlearn.players.pupil import Pupil


class Player(ABC):
    """Plays in worlds of its own `stage`, which may sense differently from the one it was loaded for.

    One that remembers starts afresh where `tick` is 0. Our models keep a memory for each world, but the
    keyboard script and Unity's Sorter have only one, so give each running world a player of its own.
    """

    card: "ModelCard | None" = None  # only Outlearn's own models have one
    memory_width = 0  # the numbers that such a model carries between decisions
    pupil: "Pupil | None" = None  # where it plays as the pupil

    def __init__(self, name: str, stage: Stage, description: str) -> None:
        self.name = name
        self.stage = stage
        self.description = description  # says honestly what it is: trained, scripted or random
        self.plain_description = description  # the same for the window, where there is no card to go by
        self.period = stage.spec.decision_period
        self.physics: dict[str, float] = {}  # what it was trained with, where that is not the stage's own

    @abstractmethod
    def act(self, world: World) -> Array:
        """An action for each arena, to be held for `period` ticks."""
