"""The registry of scenes: how each level looks and sounds."""

from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.levels.stage import FILE_LEVEL
from outlearn.ui.scenes.base import Scene, SceneOptions, Senses
from outlearn.ui.scenes.figure import Figure

__all__ = ["Figure", "Scene", "SceneOptions", "Senses", "make_scene", "register_scene"]


def _cartpole() -> type[Scene]:
    from outlearn.ui.scenes.cartpole.scene import CartPoleScene

    return CartPoleScene


def _labyrinth() -> type[Scene]:
    from outlearn.ui.scenes.labyrinth.scene import LabyrinthScene

    return LabyrinthScene


def _sorter() -> type[Scene]:
    from outlearn.ui.scenes.sorter.scene import SorterScene

    return SorterScene


def _fetch() -> type[Scene]:
    from outlearn.ui.scenes.fetch.scene import FetchScene

    return FetchScene


def _sorter_duel() -> type[Scene]:
    from outlearn.ui.scenes.sorter.duel import SorterDuelScene

    return SorterDuelScene


def _hockey() -> type[Scene]:
    from outlearn.ui.scenes.hockey.scene import HockeyScene

    return HockeyScene


def _simple() -> type[Scene]:
    from outlearn.ui.scenes.simple.scene import SimpleScene

    return SimpleScene


# By level, or by the id of a stage that has one of its own. Each loads on first use.
_loaders = {
    "cartpole": _cartpole,
    "labyrinth": _labyrinth,
    "sorter": _sorter,
    "sorter/duel": _sorter_duel,
    "fetch": _fetch,
    "hockey": _hockey,
    FILE_LEVEL: _simple,
}


def register_scene(level: str, scene_class: type[Scene]) -> None:
    _loaders[level] = lambda: scene_class


def make_scene(stage: Stage, options: SceneOptions | None = None) -> Scene:
    """Needs an open window. A scene is cheap, as its pictures are shared: make one for each arena on show."""
    if stage.level not in _loaders:
        raise UserError(f"The level {stage.level} has no scene to draw it. Add one with register_scene.")
    scene_class = _loaders.get(stage.id, _loaders[stage.level])()
    return scene_class(stage, options or SceneOptions())
