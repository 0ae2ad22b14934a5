"""The metadata inside an Outlearn model: what it expects, where it came from and how well it plays."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from outlearn.damaged_files import json_version
from outlearn.errors import UserError, first_few, first_problem, refuse_newer
from outlearn.levels import Stage
from outlearn.players.origin import Origin, Steps

CARD_KEY = "outlearn"
CARD_VERSION = 2
MAX_CARD_CHARACTERS = 400_000  # room for the largest board
MAX_SETTINGS_CHARACTERS = 40_000
MAX_LAYERS = 8
MAX_UNITS = 2048
MAX_HEADS = 16
MOST_NAMED = 4  # of the observations or actions that have changed

Activation = Literal["silu", "relu", "tanh"]
TrainerType = Literal["ppo", "sac", "dqn"]
AttentionSigns = Literal["all", "paired"]


class Contract(BaseModel):
    """A model fits every stage whose contract equals its own."""

    model_config = ConfigDict(frozen=True)

    level: str
    observations: tuple[str, ...]
    actions: tuple[str, ...]
    branches: tuple[int, ...]  # empty for a continuous action
    decision_period: Annotated[int, Field(ge=1)]

    @classmethod
    def of(cls, stage: Stage) -> "Contract":
        spec = stage.spec
        return cls(
            level=stage.level,
            observations=tuple(reading.name for reading in spec.observations),
            actions=spec.action_names,
            branches=spec.branches,
            decision_period=spec.decision_period,
        )

    def changes_in(self, stage: Stage) -> str:
        """How an edited level's observations and actions differ from these. Empty if they do not."""
        now = Contract.of(stage)
        changes = _changes("observation", self.observations, now.observations)
        changes += _changes("action", self.actions, now.actions)
        if not changes and self.branches != now.branches:
            changes.append("the actions are grouped in another way")
        return "; ".join(changes)


def changes_between(then: Stage, now: Stage) -> str:
    return Contract.of(then).changes_in(now)


def _changes(noun: str, then: Sequence[str], now: Sequence[str]) -> list[str]:
    changes = []
    for names, others, state in ((now, set(then), "new"), (then, set(now), "gone")):
        if odd := [repr(name) for name in names if name not in others]:
            listed = first_few(odd, MOST_NAMED)
            changes.append(
                f"the {noun}s {listed} are {state}" if odd[1:] else f"the {noun} {listed} is {state}"
            )
    return changes or ([f"the {noun}s are in another order"] if then != now else [])


class Network(BaseModel):
    """All that it takes to build the same network again."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    trainer_type: TrainerType  # SAC's squashes its actions, and its critic reads them. DQN's has no actor.
    layers: Annotated[
        list[Annotated[int, Field(ge=1, le=MAX_UNITS)]], Field(min_length=1, max_length=MAX_LAYERS)
    ]
    activation: Activation
    normalize: bool
    attention_signs: AttentionSigns = "all"
    attention_heads: Annotated[int, Field(ge=0, le=MAX_HEADS)] = 0  # of learned attention, for each list
    memory_size: Annotated[int, Field(ge=0, le=MAX_UNITS, multiple_of=2)] = 0
    action_range: Annotated[float, Field(ge=0.01, le=100)] = 1.0
    scaled_value: bool = False  # the critic learns in units of the rewards' own size

    def __str__(self) -> str:
        parts = [f"layers {self.layers}", self.activation, f"normalize {str(self.normalize).lower()}"]
        if self.attention_signs != "all":
            parts.append(f"attention_signs {self.attention_signs}")
        if self.attention_heads:
            parts.append(f"attention_heads {self.attention_heads}")
        if self.memory_size:
            parts.append(f"memory_size {self.memory_size}")
        if self.action_range != 1:
            parts.append(f"action_range {self.action_range:g}")
        if self.scaled_value:
            parts.append("scaled_value true")
        return ", ".join(parts)


class ModelCard(Origin):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    version: int = CARD_VERSION
    stage: str  # the one that it was trained on,
    options: dict[str, Any] = Field(default_factory=dict)  # and that stage's options, such as a board
    contract: Contract
    rules_version: int
    method: str = ""
    recipe: str = ""
    seed: int = 0
    steps: Steps = 0  # its own, without those that it inherited
    network: Network | None = None  # None in version 1
    settings: dict[str, Any] = Field(default_factory=dict)  # of its run, by dotted name; empty if unknown
    # Measured on this very file, over the seeds that chose it.
    episodes: int = 0
    success_rate: float | None = None
    mean_score: float | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("version") == 1 and given.get("sensing"):
            return given | {"options": {"sensing": given["sensing"]}}
        return given

    @classmethod
    def of(cls, stage: Stage, **facts: Any) -> "ModelCard":
        return cls(
            stage=stage.id,
            options=dict(stage.options),
            contract=Contract.of(stage),
            rules_version=stage.spec.rules_version,
            **facts,
        )

    @classmethod
    def parse(cls, text: str, model_name: str) -> "ModelCard":
        def damaged(how: str) -> UserError:
            return UserError(f"The metadata of {model_name} is damaged ({how}). Export the model again.")

        if len(text) > MAX_CARD_CHARACTERS:
            raise damaged(f"over {MAX_CARD_CHARACTERS:,} characters")
        try:
            refuse_newer(model_name, json_version(text), CARD_VERSION)
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise damaged(first_problem(error)) from error
