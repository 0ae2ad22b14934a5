"""Opening a race or a watch for chosen opponents, with the physics, seed and board that they bring."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from outlearn.campaign.plan import plan_race, plan_watch
from outlearn.levels import Stage
from outlearn.ui.app import screen

if TYPE_CHECKING:
    from outlearn.ui.window import GameWindow


def race(window: "GameWindow", stage: Stage, ghosts: Sequence[str]) -> None:
    plan = plan_race(stage, ghosts)
    make = screen("race.play", "PlayScreen", plan.stage, ghosts, plan.seed, parameters=plan.parameters)
    window.push(make(window))


def watch(window: "GameWindow", stage: Stage, models: Sequence[str]) -> None:
    plan = plan_watch(stage, models)
    window.push(screen("watch.screen", "WatchScreen", plan.stage, models, plan.seed, plan.parameters)(window))
