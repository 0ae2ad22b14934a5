"""Levels in one file. A stage's options describe its level, and never say where the code is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from outlearn.errors import UserError, first_problem, refuse_newer
from outlearn.levels.simple.code import class_checksum
from outlearn.levels.simple.declarations import Rules, read_rules
from outlearn.levels.simple.description import VERSION, Description
from outlearn.levels.simple.drawing import Drawing, StoredDrawings
from outlearn.levels.simple.level import SimpleLevel
from outlearn.levels.simple.match import SimpleMatch
from outlearn.levels.simple.source import example_files, run_file, stage_name
from outlearn.levels.simple.world import DRAWINGS, DescribedWorld, SimpleWorld
from outlearn.levels.stage import FILE_LEVEL, Level, Stage, needs_file
from outlearn.paths import EXAMPLES
from outlearn.sim import Spec, World
from outlearn.sim.seats import Rule, Seating

DESCRIPTION = "description"  # the option
STYLES = {
    "rookie": "Has had little practice.",
    "rival": "Has practised more.",
    "champion": "Has practised most.",
}

_opened: dict[str, Stage] = {}  # the last of each name that this process was asked to run


@dataclass(frozen=True, eq=False)
class _Worlds:
    description: Description
    spec: Spec
    rules: Rules | None
    drawings: Sequence[Drawing]  # a recording's, which can be found while this is kept

    def __call__(self, arenas: int) -> World:
        if self.rules is None:
            return DescribedWorld(self.description, self.spec, arenas)
        return (SimpleMatch if self.spec.is_duel else SimpleWorld)(self.rules, self.spec, arenas)


def open_level(level: Path | type[SimpleLevel]) -> Stage:
    """Runs its code, so this is only for a level that the person has named."""
    if isinstance(level, Path):
        stage = _from_file(level.resolve())
    elif not issubclass(level, SimpleLevel):
        raise UserError(f"{level.__name__} is not a level. Make it a subclass of outlearn.api.SimpleLevel.")
    else:
        stage = running_stage(stage_name(level.__name__), read_rules(level, class_checksum(level)), None)
    _opened[stage.name] = stage
    return stage


def running_stage(name: str, rules: Rules, path: Path | None) -> Stage:
    stage = replace(_stage(name, rules.description, rules), code=rules, path=path)
    if path and path.parent == EXAMPLES:
        return replace(stage, policy=f"example-{name}", styles=STYLES if stage.spec.is_duel else {})
    return stage


def at_hand(name: str) -> Stage | None:
    """The level of this name that the person has opened, or else the shipped example."""
    if name in _opened:
        return _opened[name]
    return example_stage(name) if name in example_files() else None


def stages_at_hand() -> list[Stage]:
    return [stage for name in {**_opened, **example_files()} if (stage := at_hand(name))]


@cache
def example_stage(name: str) -> Stage:
    return _from_file(example_files()[name])


def _from_file(path: Path) -> Stage:
    read_at = path.stat().st_mtime if path.exists() else 0.0
    return replace(running_stage(stage_name(path.stem), read_rules(*run_file(path)), path), read_at=read_at)


def _find(name: str, description: Any = None, drawings: Any = None) -> Stage:
    """With a description, the stage has no code: it can be shown and studied, but not played."""
    if description is None:
        if stage := at_hand(name):
            return stage
        raise needs_file(f"{FILE_LEVEL}/{name}")
    version = description.get("version") if isinstance(description, dict) else None
    refuse_newer(f"{FILE_LEVEL}/{name}", version, VERSION)
    try:
        shown = StoredDrawings.model_validate(drawings).opened() if drawings else []
        return _stage(name, Description.model_validate(description), None, shown)
    except (ValidationError, IndexError) as error:
        cause = first_problem(error) if isinstance(error, ValidationError) else "a shape is missing"
        raise UserError(f"The description of {FILE_LEVEL}/{name} is damaged ({cause}).") from error


def _stage(name: str, facts: Description, rules: Rules | None, drawings: Sequence[Drawing] = ()) -> Stage:
    spec = facts.spec()
    worlds = _Worlds(facts, spec, rules, drawings)
    return Stage(
        FILE_LEVEL,
        name,
        facts.title,
        facts.goal,
        spec,
        Seating(worlds, Rule("nobody", spec.decision_period, _stand_still)) if spec.is_duel else worlds,
        policy=f"{FILE_LEVEL}-{name}",
        options={DESCRIPTION: facts.model_dump(mode="json")},
        own_recipe="file-duel" if spec.is_duel else "file-scored" if facts.score_unit else "file",
    )


def _stand_still(world: World) -> Any:
    return world.steer(np.zeros((world.arenas, 2)))


LEVEL = Level(
    name=FILE_LEVEL,
    title="One-file level",
    blurb="Steer with the arrow keys, a pad or the mouse.",
    env_name="File",
    stage_names=(),
    stage=_find,
    other_options=(DESCRIPTION, DRAWINGS),
)
