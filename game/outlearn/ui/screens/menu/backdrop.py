"""The AI playing by itself, behind a menu."""

from collections.abc import Iterator

from outlearn.campaign.medals import fresh_seed
from outlearn.levels import Stage
from outlearn.players import Player
from outlearn.runs.models import load_cast, strongest
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.runner import Participant, SceneRunner
from outlearn.ui.widgets import Widget
from outlearn.ui.window import GameWindow

LINGER_SECONDS = 1.5
LONGEST_SECONDS = 22.0


class Backdrop(Widget):
    """Plays `stages` in turn. It loads nothing before the first frame, so its screen opens at once."""

    def __init__(
        self, window: GameWindow, rect: Rect, stages: Iterator[Stage], seed: int | None = None
    ) -> None:
        super().__init__(rect)
        self._window, self._stages, self._seed = window, stages, seed
        self.player: Player | None = None
        self.runner: SceneRunner | None = None
        self._seconds_left = 0.0
        self.has_drawn = False

    def update(self, seconds: float) -> None:
        if self.runner and self._window.settings.reduced_motion:
            return
        self._seconds_left -= seconds
        if self._seconds_left <= 0 and self.has_drawn:
            self._begin()
        if self.runner:
            self.runner.update(seconds)
            if self.runner.over:
                self._seconds_left = min(self._seconds_left, LINGER_SECONDS)

    def draw(self, painter: Painter) -> None:
        self.has_drawn = True
        if self.runner:
            self.runner.draw(painter, self.rect)

    def _begin(self) -> None:
        self._seconds_left = LONGEST_SECONDS
        self._window.excuse_stall()
        stage = next(self._stages)
        self.player = player = load_cast([strongest(stage)], stage)[0]
        attempt = player.stage.attempt(fresh_seed() if self._seed is None else self._seed)
        self.runner = SceneRunner(stage, self._window.scene_options)
        self.runner.participants = [Participant(attempt.driven_by(player), color=theme.AI)]
