"""Outlearn from a script or a notebook: write a level, train an agent, test it, and compare settings.

    from outlearn import api

    run = api.train("cartpole/balance")
    print(api.evaluate("cartpole/balance", run.model).success_rate)

Nothing here needs a `__main__` guard. Every mistake that you can fix is a `UserError`.
"""

from outlearn.api.evaluating import Report, evaluate
from outlearn.api.sweeping import Comparison, sweep
from outlearn.api.training import TrainedRun, load_run, train
from outlearn.errors import UserError
from outlearn.levels.simple.level import SimpleLevel
from outlearn.runs.folders import Point

__all__ = [
    "Comparison",
    "Point",
    "Report",
    "SimpleLevel",
    "TrainedRun",
    "UserError",
    "evaluate",
    "load_run",
    "sweep",
    "train",
]
