"""What a level hands to the registry."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from outlearn.sim import Array, Attempt, Spec, State, World


@dataclass(frozen=True, eq=False)
class Stage:
    """A playable stage. `find_stage(stage.id, **stage.options)` makes it again."""

    level: str
    name: str
    title: str
    goal: str  # one sentence for a newcomer
    spec: Spec
    world: Callable[[int], World]  # takes the number of arenas; reset it before use
    policy: str  # names its folder in models/ and its default recipe
    options: Mapping[str, Any] = field(default_factory=dict)  # fit for JSON, such as a board or a sensing
    human_speed: float = 1.0  # the game speed at which it is offered to people
    extra_opponents: tuple[str, ...] = ()  # shipped models besides the three tiers
    # Tells apart stages that share an id, such as users' own boards, by what affects play and nothing else.
    fingerprint: str = ""

    @property
    def id(self) -> str:
        return f"{self.level}/{self.name}"

    def attempt(self, seed: int, parameters: Mapping[str, float] | None = None) -> Attempt:
        return Attempt(self.world(1), seed, parameters)


@dataclass(frozen=True)
class Level:
    name: str
    title: str
    blurb: str
    env_name: str  # its Gymnasium id is outlearn/<env_name>-v0
    stage_names: tuple[str, ...]  # in rising difficulty; the first is the default
    # Takes a stage's name and, by keyword, any of `option_names`.
    stage: Callable[..., Stage]
    # The scripted baseline: the actions for a world's present state.
    script: Callable[[Any], Array]
    # A stand-in for a person: the [arena, 2] arrow keys (-1, 0 or 1) to hold, given the world, the
    # stale state that it can see, and the [tick, arena, 2] keys that it has held since then.
    keyboard_script: Callable[[Any, State, Array], Array]
    option_names: tuple[str, ...] = ()
    tip: str = ""  # advice that is shown once, in a first round
