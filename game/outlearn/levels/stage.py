"""What a level hands to the registry."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from outlearn.errors import UserError
from outlearn.sim import Array, Attempt, Spec, State, World
from outlearn.sim.attempt import Decider
from outlearn.sim.seats import Seating

SENSING = "sensing"  # the option that chooses among `Level.sensings`
FILE_LEVEL = "file"  # the level of every stage that is written in one file


@dataclass(frozen=True, eq=False)
class Stage:
    """A playable stage. `find_stage(stage.id, **stage.options)` makes it again, but for any `code`."""

    level: str
    name: str
    title: str
    goal: str  # one sentence for a newcomer
    spec: Spec
    world: Callable[[int], World]  # takes the number of arenas; reset it before use. A duel's is a `Seating`.
    policy: str  # names its folder in models/ and its default recipe
    options: Mapping[str, Any] = field(default_factory=dict)  # fit for JSON, such as a board or a sensing
    human_speed: float = 1.0  # the game speed at which it is offered to people
    extra_opponents: tuple[str, ...] = ()  # shipped models besides the three tiers
    # Tells apart stages that share an id, such as users' own boards, by what affects play and nothing else.
    fingerprint: str = ""
    tip: str = ""  # in place of its level's
    styles: Mapping[str, str] = field(default_factory=dict)  # of a duel's shipped opponents, weakest first
    own_recipe: str = ""  # its default one, if that is not named after `policy`
    # A simple level's rules and their file. Nothing stores either, so nothing that is stored can run code.
    code: Any = None
    path: Path | None = None
    read_at: float = 0.0  # when that file had last been changed

    @property
    def recipe(self) -> str:
        return self.own_recipe or self.policy

    @property
    def is_simple(self) -> bool:
        return self.level == FILE_LEVEL

    @property
    def is_playable(self) -> bool:
        """A simple level that is known only from a run or a recording is not."""
        return not self.is_simple or self.code is not None

    @property
    def id(self) -> str:
        return f"{self.level}/{self.name}"

    @property
    def sensing(self) -> str | None:
        """None for the level's usual one."""
        return self.options.get(SENSING)

    @property
    def seating(self) -> Seating:
        assert isinstance(self.world, Seating)
        return self.world

    def against(self, opponent: Decider) -> "Stage":
        """The same duel, with this player in the other seat."""
        return replace(self, world=replace(self.seating, opponent=opponent))

    def attempt(self, seed: int, parameters: Mapping[str, float] | None = None) -> Attempt:
        if not self.is_playable:
            raise needs_file(self.title)
        return Attempt(self.world(1), seed, parameters)


def needs_file(title: str) -> UserError:
    return UserError(
        f"{title} is a level in a file of its own, which only runs when you name it. "
        "Open it under Your levels, or give its path as the stage."
    )


@dataclass(frozen=True)
class StageFile:
    """A kind of file in which a person brings a stage of their own."""

    # The option that takes the file's path. `Stage.options` holds its content there, and never the path.
    option: str
    noun: str  # what messages call one
    suffix: str
    stage_name: str  # of every stage made from one
    write: Callable[[Any, Path], None]  # takes the option's value
    own_files: Callable[[], list[Path]]  # those in the person's data folder
    # The option's value for a file's text that stands in another file, such as a puzzle.
    parse: Callable[[str, Path], Any] | None = None


@dataclass(frozen=True)
class Level:
    name: str
    title: str
    blurb: str
    env_name: str  # its Gymnasium id is outlearn/<env_name>-v0
    stage_names: tuple[str, ...]  # in rising difficulty; the first is the default
    stage: Callable[..., Stage]  # takes a stage's name and, by keyword, any of `option_names`
    # The scripted baseline: the actions for a world's present state.
    script: Callable[[Any], Array] | None = None
    # A stand-in for a person: the [arena, 2] arrow keys (-1, 0 or 1) to hold, given the world, the
    # stale state that it can see, and the [tick, arena, 2] keys that it has held since then.
    keyboard_script: Callable[[Any, State, Array], Array] | None = None
    tip: str = ""  # advice that is shown once, in a first round
    stage_file: StageFile | None = None
    sensings: tuple[str, ...] = ()  # the ways in which a model may observe it, the usual one first
    other_options: tuple[str, ...] = ()

    @property
    def option_names(self) -> list[str]:
        names = [*([self.stage_file.option] if self.stage_file else []), *self.other_options]
        return [*names, SENSING] if self.sensings else names
