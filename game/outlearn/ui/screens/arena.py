"""What playing and watching share: a scene that fills the window, its runner, the HUD and steering."""

from functools import partial

from outlearn.levels import Stage, full_title
from outlearn.sim import Array, World
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import FULL
from outlearn.ui.input.steering import Steering
from outlearn.ui.scenes.base import color_of
from outlearn.ui.scenes.replays import Replays
from outlearn.ui.scenes.runner import SceneRunner
from outlearn.ui.screens.base import Screen
from outlearn.ui.widgets.hud import Banner, Clock, Notes, Plate, Standing, Standings
from outlearn.ui.window import GameWindow


class ArenaScreen(Screen):
    fills_layout = True

    def __init__(self, window: GameWindow, stage: Stage, world: World) -> None:
        super().__init__(window)
        self.stage = stage
        self.view = FULL
        self.runner = SceneRunner(stage, partial(window.scene_options, audible=True), self.after_tick)
        self.scene, self.replays = self.runner.scene, Replays(self.runner)
        self.steering = Steering(window, world, self._pointing)
        self.hint_bar.backed = True
        self.hint_bar.rect = self.hint_bar.rect.inset(-14, 0)
        self.notes = Notes(self.hint_bar)

    def add_hud(self) -> None:
        """Laid out for `view`."""
        self.plate = self.add(Plate(full_title(self.stage)))
        self.clock = self.add(Clock(self.view))
        self.standings = self.add(Standings(self.view))
        self.banner = self.add(Banner(self.view, self.clock))
        self.add(self.notes)

    def show_seats(self) -> None:
        """The standings of a duel."""
        main = self.runner.participants[0].figure(self.runner.ticks)
        seats = (main, main.record["points"]), (main.other, main.record["other_points"])
        to_win = self.stage.spec.score.to_win
        rows = [
            Standing(seat.label, color_of(seat), points / to_win, f"{points} of {to_win}")
            for seat, points in seats
        ]
        if rows != self.standings.rows:
            self.standings.rows = rows

    def after_tick(self) -> None:
        """Every episode has gone on by one tick."""

    def draw_under(self, painter: Painter) -> None:
        self.runner.draw(painter, self.view)

    def on_key(self, symbol: int, modifiers: int) -> bool:
        self.steering.tap(symbol)
        return super().on_key(symbol, modifiers)

    def on_show(self) -> None:
        self.steering.release()

    def on_click(self, x: float, y: float, button: int) -> None:
        self.steering.button_down = self.view.contains(x, y)

    def on_release(self, x: float, y: float) -> None:
        self.steering.button_down = False

    def on_hover(self, x: float, y: float) -> None:
        self.steering.pointer_moved()

    def _pointing(self, world: World) -> Array:
        return self.scene.pointer_direction(self.view, *self.window.pointer, world.state[0])
