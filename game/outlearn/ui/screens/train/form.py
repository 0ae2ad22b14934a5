"""The choices on the Train screen, and the config that they make."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from outlearn.errors import UserError
from outlearn.levels import Stage, find_stage
from outlearn.levels.stage import FILE_LEVEL
from outlearn.players import baseline_names, opponents
from outlearn.recordings.demonstrations import find_demonstrations
from outlearn.runs.config import Goal, TrainingConfig, constant_lessons, load_config, sections, stage_recipes
from outlearn.runs.config.combinations import methods_for, takes_aid
from outlearn.runs.config.resolved import USUAL_HEADS
from outlearn.runs.folders import Run, runs_for, unused_run
from outlearn.runs.starting import continuing_config

METHODS = {
    "ppo": (
        "From scratch",
        "It starts knowing nothing, and learns from the rewards by trial and error.",
    ),
    "clone": (
        "Copy my play",
        "It learns to do what you did in your recorded rounds, and ignores the rewards.",
    ),
    "demos": (
        "Copy, then practise",
        "It first copies your recorded rounds, then improves by trial and error.",
    ),
    "gail": (
        "Act like me",
        "A judge learns to tell its play from your recorded rounds, and it learns to fool that judge.",
    ),
    "continue": (
        "From one of my agents",
        "It starts as a copy of an agent that you trained, and goes on learning.",
    ),
    "dqn": ("Weigh each move", "It learns what each move is worth, and then always makes the best one."),
    "self-imitate": ("Imitate its own best", "It plays at random, copies its own best rounds, and repeats."),
}
ATTENTION = "attention"
# Each switch's setting, and what it does.
SWITCHES = {
    "memory": ("memory_size", "It carries a memory between decisions, for what it saw and no longer sees."),
    "curiosity": (
        "curiosity",
        "It rewards itself for surprises, which keeps it exploring where prizes are rare.",
    ),
    "rnd": ("rnd", "It rewards itself for reaching places where it has rarely been."),
    ATTENTION: ("attention_heads", "It learns which thing in a list matters now, however many there are."),
}
BUDGET_SECONDS = (10, 30, 60, 120, 300, 600, 1800)
USUAL_BUDGET_SECONDS = 60


@dataclass
class Form:
    stage: Stage
    method: str = "ppo"
    recipe: str | Path | None = None  # None is the stage's own
    parent: Run | None = None  # the agent to start from
    opponent: str | None = None  # in a duel; None is itself
    values: dict[str, float] = field(default_factory=dict)  # the parameters that the person has moved
    switches: dict[str, bool] = field(default_factory=dict)  # those that the person has touched
    curriculum: bool = True
    stops_at_goal: bool = False  # the goal comes in seconds, and a rival worth racing takes longer
    seconds: int = USUAL_BUDGET_SECONDS
    name: str = ""
    is_full: bool = False  # every control is on show, and not only the few that a first run needs

    def __post_init__(self) -> None:
        self.first_stage = self.stage  # it may be a custom board, which no level lists
        self._list_recipes()

    def choose_stage(self, stage_id: str) -> None:
        is_first = stage_id in (self.first_stage.id, FILE_LEVEL)
        self.stage = self.first_stage if is_first else find_stage(stage_id)
        self.recipe, self.opponent, self.values, self.switches = None, None, {}, {}
        if self.method not in self.methods:
            self.method = "ppo"
        self._list_recipes()

    def _list_recipes(self) -> None:
        self.recipes: dict[str | Path | None, str] = {
            None if name == self.stage.recipe else name: words
            for name, words in stage_recipes(self.stage).items()
        }
        self.look_again()

    def look_again(self) -> None:
        """At the agents and recordings that there are now."""
        self.parents = runs_for(self.stage)
        if self.parent not in self.parents:
            self.parent = self.parents[0] if self.parents else None
        if self.opponent not in self.opponents:
            self.opponent = None
        self._recorded: list[tuple[list[dict[str, float]], bool]] | None = None

    def count_demonstrations(self) -> tuple[int, int]:
        """How many recordings cloning can take with the physics chosen, and how many of them succeeded."""
        if self._recorded is None:  # read once, since a slider asks at each step
            self._recorded = []
            with suppress(UserError):  # there are none
                found = find_demonstrations(self.stage, successful_only=False, accepts=lambda physics: True)
                self._recorded = [
                    (each.recording.setup.physics_played(each.spec), each.recording.summary.success)
                    for each in found.episodes
                ]
        config = self._with_changes()
        successes = [success for played, success in self._recorded if all(map(config.practises, played))]
        return len(successes), sum(successes)

    @property
    def methods(self) -> list[str]:
        return [name for name in METHODS if name not in sections.METHODS or name in methods_for(self.stage)]

    @property
    def opponents(self) -> list[str | None]:
        return [
            None,
            *opponents(self.stage),
            *(run.as_model for run in self.parents),
            baseline_names(self.stage)[0],
        ]

    @property
    def needs_demonstrations(self) -> bool:
        return self.method in ("clone", "demos", "gail")

    @property
    def uses_rewards(self) -> bool:
        return self.method not in ("clone", "gail")

    @property
    def practises(self) -> bool:
        return self.method != "clone"

    @property
    def has_opponent(self) -> bool:
        """Whether the person chooses one. A recipe names its own, and only "ppo" follows a recipe."""
        return self.stage.spec.is_duel and self.practises and not (self.recipe and self.method == "ppo")

    def may_switch(self, name: str, config: TrainingConfig) -> bool:
        """An agent that is trained further keeps its network."""
        if name in ("memory", ATTENTION) and config.behavior.init_path:
            return False
        return (
            bool(self.stage.spec.all_lists) if name == ATTENTION else takes_aid(config.outlearn.method, name)
        )

    def run(self) -> Run:
        return Run(self.name.strip()) if self.name.strip() else unused_run(self.stage.id)

    def obstacle(self) -> str:
        """Why the method cannot be used yet, if it cannot."""
        if self.needs_demonstrations and not self.count_demonstrations()[0]:
            if self._recorded:
                return "None of your recorded rounds has this physics. Record a few with it first."
            return "You have no recorded rounds of this stage yet. Record a few good ones first."
        if self.method == "continue" and not self.parent:
            return "You have no agent for this stage yet. Train one from scratch first."
        return ""

    def starting_point(self) -> TrainingConfig:
        """The config before the person's changes."""
        config = self._load()
        switches = {name: is_on for name, is_on in self.switches.items() if self.may_switch(name, config)}
        changed = {name: is_on for name, is_on in switches.items() if is_on != is_switched_on(name, config)}
        if not changed:
            return config
        settings = {SWITCHES[name][0]: 0 for name, is_on in changed.items() if not is_on}
        if changed.pop(ATTENTION, False):
            settings["attention_heads"] = USUAL_HEADS
        return self._load([name for name, is_on in changed.items() if is_on], settings)

    def _load(self, aids: Sequence[str] = (), settings: Mapping[str, float] = {}) -> TrainingConfig:
        choices: dict[str, Any] = {"aids": aids, "parameters": settings}
        if self.method == "continue" and self.parent:
            return continuing_config(self.stage, self.parent, **choices)
        if self.method in ("ppo", "continue"):
            return load_config(self.stage, self.recipe, **choices)
        if self.method == "gail":
            return load_config(self.stage, aids=["gail", *aids], parameters={**settings, "extrinsic": 0})
        choices |= {"demos": True} if self.method == "demos" else {"method": self.method}
        return load_config(self.stage, **choices)

    def physics(self) -> dict[str, float]:
        """What a round must be recorded with, to teach this run."""
        return self.stage.spec.changed_physics(self._with_changes().evaluation_parameters)

    def config(self, seed: int) -> TrainingConfig:
        config = self._with_changes()
        goal = config.outlearn.goal if self.stops_at_goal else Goal(episodes=config.outlearn.goal.episodes)
        config = config.with_outlearn(seed=seed, max_seconds=self.seconds, goal=goal)
        # Someone who has never finished can still teach.
        if self.needs_demonstrations and not self.count_demonstrations()[1]:
            cloning = config.outlearn.cloning.model_copy(update={"successful_only": False})
            config = config.with_outlearn(cloning=cloning)
        return config

    def _with_changes(self) -> TrainingConfig:
        config = self.starting_point()
        if self.has_opponent:
            config = config.with_outlearn(
                opponents=[self.opponent] if self.opponent else [], opponent_share=1.0
            )
        parameters = {
            name: lessons if self.curriculum else lessons[-1:]
            for name, lessons in config.environment_parameters.items()
        }
        moved = {name: constant_lessons(name, value) for name, value in self.values.items()}
        return replace(config, environment_parameters=parameters | moved)


def is_switched_on(name: str, config: TrainingConfig) -> bool:
    if name == ATTENTION:
        return bool(config.attention_heads)
    return (
        bool(config.behavior.memory) if name == "memory" else name in config.behavior.reward_signals.learned
    )
