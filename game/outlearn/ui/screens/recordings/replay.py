"""A recording played back, with pause, step, scrubbing and slow motion."""

from functools import partial
from pathlib import Path

from arcade import key

from outlearn.sim import TICK_SECONDS
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import FULL, Rect
from outlearn.ui.input import shortcuts
from outlearn.ui.inspector import Inspector
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.recordings.action_lanes import ActionLanes, Playhead
from outlearn.ui.screens.recordings.shown_recording import ShownRecording, physics_of
from outlearn.ui.widgets import Drawing, Label
from outlearn.ui.widgets.hud import EDGE, Banner, Clock, Plate
from outlearn.ui.window import GameWindow
from outlearn.ui.words import name_words

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
JUMP_TICKS = 25

VIEW, DOCK = FULL.split_top(586, 0)
BUTTON = Rect(EDGE + 10, DOCK.y + 20, 54, 54)
LANES = Rect(BUTTON.right + 20, BUTTON.y, 1000, BUTTON.height)
READOUT = Rect(LANES.right + 16, BUTTON.y, FULL.right - LANES.right - 16 - BUTTON.x, BUTTON.height)
PLAY_ICON = ((0.12, 0.0), (1.0, 0.5), (0.12, 1.0))


class ReplayScreen(Screen):
    def __init__(self, window: GameWindow, path: Path) -> None:
        self.shown = shown = ShownRecording(path, partial(window.scene_options, audible=True))
        super().__init__(window)
        self.inspecting = self._scrubbing = False
        self._inspector = Inspector(shown.scene, None)

        summary = shown.summary
        details = f"Replay of {name_words(summary.player)}"
        if summary.helped:
            details += f", taking over from {name_words(summary.helped)}"
        details += f" · seed {summary.seed}"
        if summary.game_speed != 1:
            details += f" · played at {summary.game_speed:g}×"
        self.plate = self.add(Plate(shown.title, details))
        self.plate.physics = physics_of(summary)
        self.clock = self.add(Clock(VIEW))
        self.banner = self.add(Banner(VIEW, self.clock))
        self.add(Drawing(DOCK, lambda painter: painter.box(DOCK, theme.INK)))
        self._button = self.add(Drawing(BUTTON, self._paint_button))
        self.playhead = self.add(Playhead(self.add(ActionLanes(LANES, shown)).track, self._scrub))
        upper, lower = READOUT.split_top(28, 0)
        self._time = self.add(Label(upper, style=theme.FIGURE, align="right"))
        self._pace = self.add(Label(lower, style=theme.SMALL, color=theme.MUTED, align="right"))
        self.hint_bar.rect = self.hint_bar.rect.inset(-14, 0).moved(0, 4)
        self._report()

    @property
    def playing(self) -> bool:
        return not (self.shown.paused or self.shown.over)

    def toggle_pause(self) -> None:
        if self.shown.over:
            self.restart()
        else:
            self.shown.toggle_pause()

    def restart(self) -> None:
        self.shown.paused = False
        self.shown.seek(0)

    def step(self, ticks: int) -> None:
        self.shown.paused = True
        self.shown.seek(self.shown.ticks + ticks)

    def skip(self, way: int) -> None:
        """A jump while it plays, and a single tick while it is paused."""
        self.shown.seek(self.shown.ticks + way * (1 if self.shown.paused else JUMP_TICKS))

    def toggle_inspector(self) -> None:
        self.inspecting = not self.inspecting

    def on_click(self, x: float, y: float, button: int) -> None:
        if self.inspecting and VIEW.contains(x, y) and not self._inspector.scene_area(VIEW).contains(x, y):
            self._inspector.turn_page(1)
        elif BUTTON.contains(x, y) or VIEW.contains(x, y):
            self.toggle_pause()

    def on_release(self, x: float, y: float) -> None:
        self._scrubbing = False

    def on_interrupt(self) -> None:
        self._scrubbing = False

    def update(self, seconds: float) -> None:
        if self.shown.over:
            self.shown.scene.update(seconds)  # the ball still sinks, and the pole falls
        elif not self._scrubbing:
            with self.shown.playback.distrusted():
                self.shown.update(seconds)
        self._report()

    def draw_under(self, painter: Painter) -> None:
        with self.shown.playback.distrusted():
            self.shown.draw(painter, VIEW, self._inspector.draw if self.inspecting else None)

    def _scrub(self, share: float) -> None:
        self._scrubbing = True
        self.shown.seek(round(share * self.shown.playback.length))

    def _report(self) -> None:
        playback = self.shown.playback
        outcome = playback.outcome
        self.playhead.share = self.shown.time / playback.length
        self.clock.visible = self.banner.visible = not self.inspecting
        self.clock.show(playback.spec, playback.states[-1], outcome)
        self.banner.show("", outcome.sentence(playback.spec) if outcome else "")
        self._time.text = f"{playback.ticks * TICK_SECONDS:.2f} / {playback.length * TICK_SECONDS:.2f} s"
        place = f"step {playback.ticks} of {playback.length}"
        self._pace.text = f"{self.shown.speed:g}× speed" if self.playing else place
        self._button.refresh()
        self._list_keys()

    def _list_keys(self) -> None:
        binding, shown = self.window.binding, self.shown
        self.set_hints(
            (binding("pause"), "Pause" if self.playing else "Play", self.toggle_pause),
            ((key.LEFT, key.RIGHT), "Step" if shown.paused else "Skip"),
            (key.LEFT, "", partial(self.skip, -1)),
            (key.RIGHT, "", partial(self.skip, 1)),
            (key.HOME, "", self.restart),
            (key.END, "", partial(shown.seek, shown.playback.length)),
            (shortcuts.SKIP, "", partial(shown.seek, shown.ticks + JUMP_TICKS)),
            (shortcuts.STEP_BACK, "", partial(self.step, -1)),
            (binding("step"), "", partial(self.step, 1)),
            (binding("slower"), "Slower", partial(shown.change_speed, SPEEDS, -1)),
            (binding("faster"), "Faster", partial(shown.change_speed, SPEEDS, 1)),
            (binding("inspector"), "Inspect", self.toggle_inspector),
            *(self._inspector.page_keys if self.inspecting else ()),
            (binding("restart"), "Restart", self.restart),
            (key.ESCAPE, "Back"),
        )

    def _paint_button(self, painter: Painter) -> None:
        painter.disc(*BUTTON.center, BUTTON.width / 2, theme.ACCENT)
        sign = BUTTON.centered(18, 22)
        if self.playing:
            for bar in sign.columns(2, 6):
                painter.box(bar, theme.INK, 1.5)
        else:
            painter.icon(sign.inset(-2, -1).moved(2, 0), PLAY_ICON, theme.INK)
