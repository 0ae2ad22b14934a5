"""Opening a run's best model in the other screens, under the physics that it trained with."""

from typing import TYPE_CHECKING

from outlearn.errors import UserError
from outlearn.levels import Stage, find_stage
from outlearn.sim.spec import REWARD_PREFIX
from outlearn.store.config import TrainingConfig
from outlearn.store.runs import Run
from outlearn.ui.app import screen

if TYPE_CHECKING:
    from outlearn.ui.window import GameWindow


def as_played(stage: Stage) -> Stage:
    """The stage without a model's way of sensing it."""
    return find_stage(stage.id, **{**stage.options, "sensing": None})


def changed_physics(config: TrainingConfig) -> dict[str, float]:
    return {
        name: value
        for name, value in config.evaluation_parameters.items()
        if not name.startswith(REWARD_PREFIX) and value != config.stage.spec.parameters[name].default
    }


def race(window: "GameWindow", run: Run) -> None:
    _open(window, run, "play", "PlayScreen")


def watch(window: "GameWindow", run: Run) -> None:
    _open(window, run, "watch", "WatchScreen")


def _open(window: "GameWindow", run: Run, module: str, name: str) -> None:
    if not run.best_model.is_file():
        raise UserError(f"{run.id} has no model yet. Train it first.")
    config = run.config()
    make = screen(module, name, as_played(config.stage), [run.id], parameters=changed_physics(config))
    window.push(make(window))
