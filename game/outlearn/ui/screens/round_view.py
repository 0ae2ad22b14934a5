"""One round in a part of a screen, again and again."""

from collections.abc import Callable, Sequence

from outlearn.levels import Stage
from outlearn.sim import TICK_SECONDS, Attempt, Episode
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.runner import Participant, SceneRunner
from outlearn.ui.screens.arena_grid import paint_corners, paint_verdict
from outlearn.ui.widgets import Widget
from outlearn.ui.window import GameWindow

LINGER_SECONDS = 1.6


class RoundView(Widget):
    def __init__(
        self,
        window: GameWindow,
        rect: Rect,
        stage: Stage,
        begin: Callable[[], Sequence[Participant]],
        first_tick: int = 0,
        time_limit: float | None = None,
    ) -> None:
        """`begin` gives the participants each time. They must have reached `first_tick` already."""
        super().__init__(rect)
        self._begin, self._first_tick, self._time_limit = begin, first_tick, time_limit
        self.runner = SceneRunner(stage, window.scene_options)
        self._lingered = 0.0
        self._restart()

    @property
    def episode(self) -> Episode:
        return self.runner.participants[0].episode

    def update(self, seconds: float) -> None:
        self.runner.update(seconds)
        self.has_ended = bool(self.episode.outcome) and self.runner.ticks >= self.episode.ticks
        is_late = self._time_limit and self.runner.ticks * TICK_SECONDS >= self._time_limit
        if is_late and isinstance(self.episode, Attempt):
            self.episode.world.stop()
        if self.has_ended:
            self._lingered += seconds
        if self._lingered > LINGER_SECONDS:
            self._restart()

    def draw(self, painter: Painter) -> None:
        self.runner.draw(painter, self.rect)
        super().draw(painter)

    def paint(self, painter: Painter) -> None:
        paint_corners(painter, self.rect)
        if self.has_ended and self.episode.outcome:
            paint_verdict(painter, self.rect, self.episode.outcome, self.episode.spec.score)

    def _restart(self) -> None:
        self.runner.participants = self._begin()
        self.runner.jump(self._first_tick)
        self.has_ended, self._lingered = False, 0.0
