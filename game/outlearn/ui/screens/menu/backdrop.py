"""The AI playing by itself, behind a menu."""

from collections.abc import Iterator

from outlearn.campaign.medals import fresh_seed
from outlearn.levels import Stage
from outlearn.players import Player, strongest
from outlearn.runs.models import load_player
from outlearn.sim import Attempt
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes import Figure, Scene, make_scene
from outlearn.ui.scenes.ticker import Ticker
from outlearn.ui.window import GameWindow

LINGER_SECONDS = 1.5
LONGEST_SECONDS = 22.0


class Backdrop:
    """Plays `stages` in turn. It loads nothing before the first frame, so its screen opens at once."""

    def __init__(
        self, window: GameWindow, rect: Rect, stages: Iterator[Stage], seed: int | None = None
    ) -> None:
        self._window, self._rect, self._stages, self._seed = window, rect, stages, seed
        self.playing: tuple[Player, Attempt, Scene] | None = None
        self._ticker = Ticker()
        self._seconds_left = 0.0
        self.has_drawn = False

    def update(self, seconds: float) -> None:
        if self.playing and self._window.settings.reduced_motion:
            return
        self._seconds_left -= seconds
        if self._seconds_left <= 0 and self.has_drawn:
            self._begin()
        if self.playing:
            player, attempt, scene = self.playing
            for _ in range(self._ticker.due(seconds)):
                if not attempt.outcome:
                    scene.react(attempt.follow(player), attempt.states[-1])
            if attempt.outcome:
                self._seconds_left = min(self._seconds_left, LINGER_SECONDS)
            scene.update(seconds)

    def draw(self, painter: Painter) -> None:
        self.has_drawn = True
        if self.playing:
            _, attempt, scene = self.playing
            scene.options = self._window.scene_options()
            scene.draw(painter, self._rect, Figure.of(attempt, self._ticker.between, "", theme.AI))

    def _begin(self) -> None:
        self._seconds_left = LONGEST_SECONDS
        self._window.excuse_stall()
        stage = next(self._stages)
        player = load_player(strongest(stage), stage)
        attempt = player.stage.attempt(fresh_seed() if self._seed is None else self._seed)
        self.playing = player, attempt, make_scene(stage, self._window.scene_options())
