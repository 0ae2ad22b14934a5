"""The metadata inside an Outlearn model: what it expects, where it came from and how well it plays."""

from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from outlearn.errors import UserError, first_problem
from outlearn.levels import Stage

CARD_KEY = "outlearn"
CARD_VERSION = 1
MAX_CARD_CHARACTERS = 100_000


class Contract(BaseModel):
    """A model fits every stage whose contract equals its own."""

    model_config = ConfigDict(frozen=True)

    level: str
    observations: tuple[str, ...]
    actions: tuple[str, ...]
    branches: tuple[int, ...]  # empty for a continuous action
    decision_period: int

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


class ModelCard(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    version: int = CARD_VERSION
    stage: str  # the one that it was trained on
    sensing: str | None = None
    contract: Contract
    rules_version: int
    method: str = ""
    recipe: str = ""
    seed: int = 0
    steps: int = 0
    # Measured on this very file, over the seeds that chose it.
    episodes: int = 0
    success_rate: float | None = None
    mean_score: float | None = None

    @classmethod
    def of(cls, stage: Stage, **facts: Any) -> "ModelCard":
        return cls(
            stage=stage.id,
            sensing=stage.options.get("sensing"),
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
            version = _Versioned.model_validate_json(text).version
            if version > CARD_VERSION:
                raise UserError(
                    f"{model_name} comes from a newer Outlearn (format {version}). Upgrade to use it."
                )
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise damaged(first_problem(error)) from error


class _Versioned(BaseModel):
    version: int
