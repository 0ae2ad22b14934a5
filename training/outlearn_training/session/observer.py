"""What a caller hears of a run, as it goes and at its end."""

from dataclasses import dataclass
from pathlib import Path

from outlearn.runs.folders import Ending, Measured, Point, Run


@dataclass(frozen=True)
class Result:
    run: Run
    steps: int
    train_seconds: float  # of building worlds, collecting and learning, in all of the run's sittings
    seconds: float  # the whole wait for this sitting
    ending: Ending
    best: Measured

    @property
    def model(self) -> Path:
        return self.run.best_model


class Observer:
    """Hears how training goes. A subclass need only override what it wants to hear."""

    def loading(self) -> None:
        """The run is claimed, and the wait for torch begins."""

    def started(self, run: Run) -> None:
        return

    def progressed(self, point: Point, seconds_left: float | None) -> None:
        """`seconds_left` is by the wall clock, until a limit. The goal may come sooner."""

    def noted(self, text: str) -> None:
        return
