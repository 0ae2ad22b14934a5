"""The library's card for the chosen recording, which plays in it on a loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from outlearn.errors import UserError
from outlearn.recordings.library import Summary
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.screens.recordings.shown_recording import ShownRecording, physics_of
from outlearn.ui.widgets import Widget
from outlearn.ui.window import GameWindow
from outlearn.ui.words import name_words

SETTLE_SECONDS = 0.12  # so that scrolling through the list loads nothing
LINGER_SECONDS = 1.5
PICTURE_HEIGHT = 200


class Preview(Widget):
    def __init__(self, rect: Rect, window: GameWindow, on_problem: Callable[[Path], object]) -> None:
        super().__init__(rect)
        self._window, self._on_problem = window, on_problem
        self.picture, self._words = rect.inset(8).split_top(PICTURE_HEIGHT, 10)
        self.path: Path | None = None
        self.shown: ShownRecording | None = None
        self.problem = ""
        self._waited = 0.0

    def show(self, path: Path | None) -> None:
        if path != self.path:
            self.path, self.shown, self.problem, self._waited = path, None, "", 0.0

    def update(self, seconds: float) -> None:
        if self.shown is None:
            self._waited += seconds
            if self.path and not self.problem and self._waited > SETTLE_SECONDS:
                self._window.excuse_stall()
                with self._noting_problems():
                    self.shown = ShownRecording(self.path, self._window.scene_options, labelled=False)
        elif not self._window.settings.reduced_motion:
            if self.shown.lingered > LINGER_SECONDS:
                self.shown.seek(0)
            with self._noting_problems(), self.shown.playback.distrusted():
                self.shown.update(seconds)

    def draw(self, painter: Painter) -> None:
        super().draw(painter)
        if self.shown:
            with self._noting_problems(), self.shown.playback.distrusted():
                self.shown.draw(painter, self.picture)

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, theme.PANEL, theme.RADIUS)
        painter.box(self.picture, theme.INK, 4)
        heading, rest = self._words.inset(10, 0).split_top(32, 2)
        if self.problem and self.path:
            reason = self.problem.replace(str(self.path), self.path.name)
            painter.paragraph(self.picture.inset(20), reason, color=theme.MUTED)
            painter.text(heading, "Cannot be played", theme.HEADING, theme.BAD)
            painter.paragraph(rest, "It is skipped, and hides no other recording.", theme.SMALL, theme.MUTED)
        elif self.shown:
            playback = self.shown.playback
            painter.text(heading, self.shown.title, theme.HEADING)
            ending, facts = rest.split_top(22, 6)
            sentence = playback.recording.outcome.sentence(playback.spec)
            painter.text(ending, sentence, color=result_color(self.shown.summary))
            painter.paragraph(facts, _facts(self.shown), theme.SMALL, theme.MUTED)

    @contextmanager
    def _noting_problems(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.shown, self.problem = None, str(error)
            assert self.path
            self._on_problem(self.path)


def result_color(summary: Summary) -> theme.Color:
    return theme.GOOD if summary.success else theme.BAD


def _facts(shown: ShownRecording) -> str:
    summary, recording = shown.summary, shown.playback.recording
    facts = [f"{summary.seconds:.1f} s", f"seed {summary.seed}", summary.local_time]
    if physics := physics_of(summary):
        facts.append(physics)
    if summary.helped:
        facts.append(
            f"took over from {name_words(summary.helped)} for {recording.in_control.mean():.0%} of it"
        )
    if summary.game_speed != 1:
        facts.append(f"played at {summary.game_speed:g}× speed")
    if any(each.shove for each in recording.setup.interventions):
        facts.append("shoved on the way")
    return " · ".join(facts)
