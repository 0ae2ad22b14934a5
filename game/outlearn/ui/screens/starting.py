"""Opening a race or a watch for chosen opponents, with the physics, seed and board that they bring."""

from collections.abc import Sequence

from outlearn.campaign.plan import plan_race, plan_watch
from outlearn.levels import Stage
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.watch.screen import WatchScreen
from outlearn.ui.window import GameWindow


def race(window: GameWindow, stage: Stage, ghosts: Sequence[str]) -> None:
    plan = plan_race(stage, ghosts)
    window.push(PlayScreen(window, plan.stage, ghosts, plan.seed, parameters=plan.parameters))


def watch(window: GameWindow, stage: Stage, models: Sequence[str]) -> None:
    plan = plan_watch(stage, models)
    window.push(WatchScreen(window, plan.stage, models, plan.seed, plan.parameters))
