"""Everything about a stage that can be known without running it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from outlearn.errors import UserError, unknown

TICK_SECONDS = 0.02

Array: TypeAlias = NDArray[Any]
# A structured array of `Spec.state_dtype`. Its one axis is arenas in a world and ticks in a history.
State: TypeAlias = NDArray[Any]

COMMON_STATE = (
    ("seed", "u8"),
    ("tick", "i4"),
    ("ending", "i1"),  # 0 while playing, then 1 + the index in Spec.endings
    ("success", "?"),
    ("score", "f8"),
    ("progress", "f8"),  # how far the player has got, from 0 to 1
)


@dataclass(frozen=True)
class Reading:
    """One column of the observation."""

    name: str
    unit: str = ""


@dataclass(frozen=True)
class ItemSet:
    """The last `count * width` columns of the observation are unordered rows, padded with zeros.

    A row's first column is 1 where the row is real. Its first `key_width` columns say what the item is,
    and the others where it is.
    """

    count: int
    width: int
    key_width: int


@dataclass(frozen=True)
class ObservedList:
    """`count` rows of `width` columns, from the column `first` on. A real row begins with 1."""

    first: int
    count: int
    width: int

    @property
    def columns(self) -> range:
        return range(self.first, self.first + self.count * self.width)


@dataclass(frozen=True)
class Event:
    """Something that can happen in a tick, with its default weight in the reward."""

    name: str
    weight: float
    help: str
    title: str = ""  # completes "most of its reward came from ..."; by default, its name

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", self.title or self.name.replace("_", " "))


@dataclass(frozen=True)
class Parameter:
    """An environment parameter. A `training_only` one shapes practice and is left out of evaluation."""

    name: str
    default: float
    low: float
    high: float
    unit: str
    help: str
    training_only: bool = False
    title: str = ""  # what a player calls it, in lower case; by default, its name

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", self.title or self.name.replace("_", " "))

    def check(self, value: float | Array) -> None:
        if not np.asarray((self.low <= value) & (value <= self.high)).all():
            raise UserError(f"{self.name} must be from {self.low:g} to {self.high:g}, not {value}.")


def parameters_text(parameters: Mapping[str, float]) -> str:
    """Such as `pole_length=2, mass_ratio=0.5`: the names and numbers that `--set` takes."""
    return ", ".join(f"{name}={value:g}" for name, value in parameters.items())


@dataclass(frozen=True)
class Ending:
    """A way for an episode to end, and the sentence that tells a player about it."""

    name: str
    sentence: str


@dataclass(frozen=True)
class Score:
    name: str
    unit: str
    higher_is_better: bool
    to_win: int = 0  # the points that win a duel, whose score is its own points less the other seat's

    def format(self, value: float) -> str:
        if self.to_win:
            return f"{round(value, 1):+g} {self.unit}"
        return f"{value:.2f} s" if self.unit == "s" else f"{value:.0f} {self.unit}"


TankKey: TypeAlias = Literal["forward", "back", "strafe_left", "strafe_right", "turn_left", "turn_right"]


@dataclass(frozen=True)
class Controls:
    """How a person plays. The arrows, the stick and the mouse give `World.steer` a direction."""

    vertical: bool = True  # whether up and down do anything
    # For the setting `tank_driving`: the name of the discrete action that each key holds. A branch with no
    # key held takes its first choice. Otherwise the same keys are a second set of arrows.
    tank: Mapping[TankKey, str] = field(default_factory=dict)
    second_seat_turned: bool = True  # in a duel, whether its actions are in a view that is turned half a turn


OUT_OF_TIME = Ending("out_of_time", "Time ran out.")
TIME_TAKEN = Score("time", "s", higher_is_better=False)
REWARD_PREFIX = "reward_"
MAX_REWARD_WEIGHT = 1000.0


@dataclass(frozen=True, eq=False)
class Spec:
    observations: tuple[Reading, ...]
    action_space: spaces.Discrete | spaces.MultiDiscrete | spaces.Box
    action_names: tuple[str, ...]  # one per discrete choice, branch after branch, or per continuous axis
    decision_period: int
    max_ticks: int
    state_fields: tuple[tuple[Any, ...], ...]  # the level's own, as NumPy dtype entries
    events: tuple[Event, ...]
    endings: tuple[Ending, ...]  # includes OUT_OF_TIME
    settings: tuple[Parameter, ...] = ()
    score: Score = TIME_TAKEN
    controls: Controls = field(default_factory=Controls)
    item_set: ItemSet | None = None
    lists: tuple[ObservedList, ...] = ()  # rows with no known keys, which a network must learn to tell apart
    needs_memory: bool = False  # it hides what it has shown, so its own recipe trains a network with memory
    # The first two observations are a unit heading, and the others are measured (ahead, left) of it.
    # A network then chooses its two-axis action in that frame too.
    heading_first: bool = False
    rules_version: int = 1
    seats: Literal[1, 2] = 1  # with two, the world is a `Duel`
    tracks_progress: bool = True  # if not, a round that gains no `progress` may still be going well

    @property
    def is_duel(self) -> bool:
        return self.seats > 1

    @cached_property
    def observation_space(self) -> spaces.Box:
        limit = np.finfo(np.float32).max
        return spaces.Box(-limit, limit, (len(self.observations),), np.float32)

    @cached_property
    def all_lists(self) -> tuple[ObservedList, ...]:
        """With the item set as one more."""
        if not (items := self.item_set):
            return self.lists
        first = len(self.observations) - items.count * items.width
        return (*self.lists, ObservedList(first, items.count, items.width))

    @cached_property
    def branches(self) -> tuple[int, ...]:
        """The number of choices in each discrete part of the action; empty if it is continuous."""
        if isinstance(self.action_space, spaces.Box):
            return ()
        if isinstance(self.action_space, spaces.Discrete):
            return (int(self.action_space.n),)
        return tuple(int(size) for size in self.action_space.nvec)

    @cached_property
    def action_shape(self) -> tuple[int, ...]:
        return self.action_space.shape or ()

    @cached_property
    def choice_counts(self) -> Array:
        """`branches` in the shape of one discrete action."""
        return np.reshape(self.branches, self.action_shape)[()]

    @cached_property
    def state_dtype(self) -> np.dtype[np.void]:
        return np.dtype([*COMMON_STATE, *self.state_fields], align=True)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Every environment parameter: one reward weight per event, in order, then the settings."""
        limit = MAX_REWARD_WEIGHT
        weights = (
            Parameter(REWARD_PREFIX + e.name, e.weight, -limit, limit, "", e.help, title=e.title)
            for e in self.events
        )
        return {parameter.name: parameter for parameter in (*weights, *self.settings)}

    @cached_property
    def physics(self) -> tuple[Parameter, ...]:
        """The settings that make it another game, which leaves out those for practice."""
        return tuple(setting for setting in self.settings if not setting.training_only)

    def parameter(self, name: str) -> Parameter:
        if name not in self.parameters:
            raise unknown("environment parameter", name, self.parameters)
        return self.parameters[name]

    def fitted(self, parameters: Mapping[str, float]) -> dict[str, float]:
        """Those of an earlier version's `parameters` that it still has, within today's ranges."""
        return {
            name: min(max(parameters[name], known.low), known.high)
            for name, known in self.parameters.items()
            if name in parameters
        }

    def changed_settings(self, parameters: Mapping[str, float]) -> dict[str, float]:
        """Those of `parameters` that make it another round: changed physics, and practice settings too."""
        changed = [each for each in self.settings if parameters.get(each.name, each.default) != each.default]
        return {setting.name: parameters[setting.name] for setting in changed}

    def changed_physics(self, parameters: Mapping[str, float]) -> dict[str, float]:
        """Those of `parameters` that make it another game: no reward weight, practice setting or default."""
        changed = self.changed_settings(parameters)
        return {name: value for name, value in changed.items() if not self.parameters[name].training_only}

    def named_events(self, amounts: Array) -> dict[str, float]:
        """Those of one arena's events that happened."""
        pairs = zip(self.events, amounts.tolist(), strict=True)
        return {event.name: amount for event, amount in pairs if amount}

    def ending_code(self, ending: Ending) -> int:
        return self.endings.index(ending) + 1
