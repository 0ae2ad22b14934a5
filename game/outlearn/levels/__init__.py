"""The registry of levels."""

from functools import cache
from importlib import import_module
from typing import Any

from outlearn.errors import UserError, unknown
from outlearn.levels.stage import Level, Stage

__all__ = ["LEVEL_NAMES", "Level", "Stage", "all_stages", "find_level", "find_stage", "full_title"]

# Each names a module here that defines LEVEL. They load on first use, which keeps start-up quick.
LEVEL_NAMES = ("cartpole", "labyrinth", "sorter", "fetch")


@cache
def find_level(name: str) -> Level:
    if name not in LEVEL_NAMES:
        raise unknown("level", name, LEVEL_NAMES)
    level: Level = import_module(f"{__name__}.{name}").LEVEL
    return level


def find_stage(stage_id: str, **options: Any) -> Stage:
    """The stage `level/stage`, or a bare level's default one. Options that are None are left out."""
    level_name, _, name = stage_id.partition("/")
    level = find_level(level_name)
    name = name or level.stage_names[0]
    options = {option: value for option, value in options.items() if value is not None}
    for option in options.keys() - set(level.option_names):
        raise UserError(f"The level {level.name} takes no {option}. Leave it out, or choose another level.")
    if name not in level.stage_names and "board" not in options:
        raise unknown("stage", stage_id, (f"{level.name}/{known}" for known in level.stage_names))
    return level.stage(name, **options)


def full_title(stage: Stage) -> str:
    return f"{find_level(stage.level).title} · {stage.title}"


def all_stages() -> list[Stage]:
    return [level.stage(name) for level in map(find_level, LEVEL_NAMES) for name in level.stage_names]
