"""What Gymnasium calls each stage."""

from typing import Any

from outlearn.levels import Level, Stage, find_level
from outlearn.levels.stage_files import stage_arguments


def env_id(stage: Stage) -> str:
    """What `gymnasium.make` takes, with `env_kwargs`, for this stage."""
    return f"outlearn.envs:{registered_id(find_level(stage.level))}"


def env_kwargs(stage: Stage) -> dict[str, Any]:
    if stage.is_simple:
        return {"path": stage_arguments(stage, "")[0]}
    return {"stage": stage.name, **stage.options}


def registered_id(level: Level) -> str:
    return f"outlearn/{level.env_name}-v0"
