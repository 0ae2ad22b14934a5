"""The registry of levels. The shipped ones load on first use, which keeps start-up quick."""

import re
from collections.abc import Callable
from typing import Any

from outlearn.errors import UserError, unknown
from outlearn.levels.stage import FILE_LEVEL, SENSING
from outlearn.levels.stage import Level as Level
from outlearn.levels.stage import Stage as Stage


def _cartpole() -> Level:
    from outlearn.levels.cartpole import LEVEL

    return LEVEL


def _labyrinth() -> Level:
    from outlearn.levels.labyrinth import LEVEL

    return LEVEL


def _sorter() -> Level:
    from outlearn.levels.sorter import LEVEL

    return LEVEL


def _fetch() -> Level:
    from outlearn.levels.fetch import LEVEL

    return LEVEL


def _hockey() -> Level:
    from outlearn.levels.hockey import LEVEL

    return LEVEL


def _file() -> Level:
    """It has no stages of its own, so no list of levels holds it."""
    from outlearn.levels.simple import LEVEL

    return LEVEL


_loaders = {
    "cartpole": _cartpole,
    "labyrinth": _labyrinth,
    "sorter": _sorter,
    "fetch": _fetch,
    "hockey": _hockey,
}
_listeners: list[Callable[[Level], None]] = []
SHIPPED_LEVELS = tuple(_loaders)


def register(level: Level) -> None:
    """Add a level to this process. The window also needs `ui.scenes.register_scene`."""
    if not re.fullmatch(r"[a-z][a-z0-9_]*", level.name):  # it goes into ids and file names
        raise UserError(f"{level.name!r} cannot name a level. Use a-z, then any of a-z, 0-9 and _.")
    if level.name in (*_loaders, FILE_LEVEL):
        raise UserError(f"There is already a level {level.name}. Give yours another name.")
    if not level.stage_names:
        raise UserError(f"The level {level.name} has no stage. Name at least one in stage_names.")
    if any(level.env_name == other.env_name for other in (*all_levels(), _file())):
        raise UserError(f"Another level has the env_name {level.env_name}. Give yours another.")
    _loaders[level.name] = lambda: level
    for listener in _listeners:
        listener(level)


def for_every_level(listener: Callable[[Level], None]) -> None:
    """Call `listener` with each level, including those that are registered later."""
    for level in all_levels():
        listener(level)
    _listeners.append(listener)


def level_names() -> list[str]:
    return list(_loaders)


def find_level(name: str) -> Level:
    if name == FILE_LEVEL:
        return _file()
    if name not in _loaders:
        raise unknown("level", name, _loaders)
    return _loaders[name]()


def all_levels() -> list[Level]:
    return [load() for load in _loaders.values()]


def find_stage(stage_id: str, **options: Any) -> Stage:
    """The stage `level/stage`, or a bare level's default one. Options that are None are left out."""
    level_name, _, name = stage_id.partition("/")
    level = find_level(level_name)
    options = {option: value for option, value in options.items() if value is not None}
    for option in options.keys() - set(level.option_names):
        raise UserError(f"The level {level.name} takes no {option}. Leave it out, or choose another level.")
    if level.name == FILE_LEVEL:
        return level.stage(name, **options)
    name = name or level.stage_names[0]
    from_file = level.stage_file is not None and level.stage_file.option in options
    if name not in level.stage_names and not from_file:
        raise unknown("stage", stage_id, (f"{level.name}/{known}" for known in level.stage_names))
    if SENSING in options and options[SENSING] not in level.sensings:
        raise unknown(SENSING, options[SENSING], level.sensings)
    return level.stage(name, **options)


def all_stages() -> list[Stage]:
    return [level.stage(name) for level in all_levels() for name in level.stage_names]


def with_sensing(stage: Stage, sensing: str | None) -> Stage:
    """The same game, observed another way. None is the usual way, in which people play it."""
    if stage.sensing == sensing:
        return stage
    return find_stage(stage.id, **{**stage.options, SENSING: sensing})


def full_title(stage: Stage) -> str:
    return stage.title if stage.is_simple else f"{find_level(stage.level).title} · {stage.title}"


def is_known_everywhere(stage: Stage) -> bool:
    """Whether another process can make it too, as it cannot where a program has registered the level."""
    return stage.is_simple or stage.level in SHIPPED_LEVELS
