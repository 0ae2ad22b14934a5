"""The registry of scenes: how each level looks and sounds."""

from importlib import import_module

from outlearn.levels import Stage
from outlearn.ui.scenes.base import Scene, SceneOptions, Senses
from outlearn.ui.scenes.figure import Figure

__all__ = ["Figure", "Scene", "SceneOptions", "Senses", "make_scene"]

# A level's name, and the class in the module of that name here. Each loads on first use.
SCENES = {
    "cartpole": "CartPoleScene",
    "labyrinth": "LabyrinthScene",
    "sorter": "SorterScene",
    "fetch": "FetchScene",
}


def make_scene(stage: Stage, options: SceneOptions | None = None) -> Scene:
    """Needs an open window. A scene is cheap, as its pictures are shared: make one for each arena on show."""
    scene_class: type[Scene] = getattr(import_module(f"{__name__}.{stage.level}"), SCENES[stage.level])
    return scene_class(stage, options or SceneOptions())
