"""One player's run as a scene sees it: state records, and a moment in them."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from outlearn.players.pupil import Pupil
from outlearn.sim import State
from outlearn.ui.theme import AI, PINK, Color


class Look(NamedTuple):
    """How the player in a duel's other seat is shown."""

    label: str = ""
    color: Color | None = None  # None is the AI's, or another if the figure has that
    pupil: Pupil | None = None


@dataclass(frozen=True, eq=False)
class Figure:
    """Live play, ghosts and replays are alike. One record is a history too: `world.state[i : i + 1]`."""

    states: State  # one record per tick
    time: float = math.inf  # an index into `states`, with a fraction between ticks; held within them
    label: str = ""  # shown above the figure, unless empty
    color: Color | None = None  # None is the person's own colour
    pupil: Pupil | None = None  # whose face it wears
    opponent: Look = field(default_factory=Look)
    is_opponent: bool = False  # its states are those of the seat across from it

    @cached_property
    def other(self) -> "Figure":
        """Its opponent in a duel, for a label and a face."""
        label, color, pupil = self.opponent
        color = color or (PINK if self.color == AI else AI)
        return Figure(self.states, self.time, label, color, pupil, is_opponent=True)

    @property
    def has_won(self) -> bool:
        return bool(self.record["score"] < 0 if self.is_opponent else self.record["success"])

    @cached_property
    def index(self) -> int:
        return math.ceil(min(max(self.time, 0), len(self.states) - 1))

    @cached_property
    def record(self) -> np.void:
        """The tick being shown. Read whatever jumps from it, and whatever moves through `blend`."""
        record: np.void = self.states[self.index]
        return record

    @property
    def past(self) -> State:
        return self.states[: self.index + 1]

    @property
    def ended(self) -> bool:
        return bool(self.record["ending"])

    def blend(self, field: str) -> Any:
        """A field's value between the two ticks: a number or an array."""
        before, after = self._around(field)
        return after + (before - after) * self._lag

    def blend_angle(self, field: str) -> Any:
        """Like `blend`, the short way round, in radians."""
        before, after = self._around(field)
        return after + ((before - after + math.pi) % math.tau - math.pi) * self._lag

    @property
    def _lag(self) -> float:
        return min(max(self.index - self.time, 0.0), 1.0)

    def _around(self, field: str) -> tuple[Any, Any]:
        return self.states[field][max(self.index - 1, 0)], self.record[field]
