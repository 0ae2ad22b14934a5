"""Opening a run's best model in the other screens, under the physics that it trained with."""

from outlearn.errors import UserError
from outlearn.levels import with_sensing
from outlearn.runs.config import TrainingConfig
from outlearn.runs.folders import Run
from outlearn.ui.screens import starting
from outlearn.ui.window import GameWindow


def changed_physics(config: TrainingConfig) -> dict[str, float]:
    return config.stage.spec.changed_physics(config.evaluation_parameters)


def race(window: GameWindow, run: Run) -> None:
    models = [_best_model(run)]
    starting.race(window, with_sensing(run.stage(), None), models)


def watch(window: GameWindow, run: Run) -> None:
    models = [_best_model(run)]
    starting.watch(window, with_sensing(run.stage(), None), models)


def _best_model(run: Run) -> str:
    if not run.best_model.is_file():
        raise UserError(f"{run.id} has no model yet. Train it first.")
    return run.as_model
