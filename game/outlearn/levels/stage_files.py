"""Stages that people bring as files, whatever the level."""

from os import PathLike
from pathlib import Path

from outlearn.errors import UserError
from outlearn.levels import Level, Stage, all_levels, find_level, find_stage

FILE_OPTION = "board"  # the command line's word for any level's stage file

CODE_SUFFIX = ".py"


def is_level_file(name: "str | PathLike[str]") -> bool:
    return Path(name).suffix.lower() == CODE_SUFFIX


def levels_by_suffix() -> dict[str, Level]:
    """The first level that takes each kind of file."""
    levels: dict[str, Level] = {}
    for level in all_levels():
        if level.stage_file:
            levels.setdefault(level.stage_file.suffix, level)
    return levels


def stage_from_file(stage_id: str, path: Path) -> Stage:
    kind = find_level(stage_id.partition("/")[0]).stage_file
    return find_stage(stage_id, **{kind.option if kind else FILE_OPTION: str(path)})


def stage_from_text(stage_id: str, text: str, path: Path) -> Stage:
    """For the text of a stage's file, which was found within `path`."""
    level = find_level(stage_id.partition("/")[0])
    kind = level.stage_file
    if not (kind and kind.parse):
        raise UserError(f"The level {level.name} takes no {FILE_OPTION}. Leave it out.")
    return find_stage(stage_id, **{kind.option: kind.parse(text, path)})


def file_noun(stage: Stage) -> str:
    kind = find_level(stage.level).stage_file
    return kind.noun if kind else "stage"


def holds_file(stage: Stage) -> bool:
    kind = find_level(stage.level).stage_file
    return kind is not None and kind.option in stage.options


def save_stage_file(stage: Stage, path: Path) -> None:
    """Write the file that the stage holds, if it holds one."""
    kind = find_level(stage.level).stage_file
    if kind and kind.option in stage.options:
        kind.write(stage.options[kind.option], path)


def stage_arguments(stage: Stage, path: Path | str) -> list[str]:
    """How a command names the stage, once `save_stage_file` has written to `path`."""
    if stage.is_simple:
        return [str(stage.path or stage.id)]  # never a guess at its file, which the command would run
    return [stage.level, f"--{FILE_OPTION}", str(path)] if holds_file(stage) else [stage.id]
