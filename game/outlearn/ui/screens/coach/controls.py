"""What a puzzle asks for, and the sliders of its controls."""

from collections.abc import Callable

from outlearn.coaching.marking import star_tasks
from outlearn.coaching.puzzles import Control, Puzzle
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets import Slider, Widget
from outlearn.ui.widgets.controls import PADDING
from outlearn.ui.widgets.faces import paint_stars
from outlearn.ui.words import counted

STARS_WIDTH = 64


class Brief(Widget):
    """The story from the top down, and the budget and each star's task from the bottom up."""

    def __init__(self, rect: Rect, puzzle: Puzzle) -> None:
        super().__init__(rect)
        self._puzzle, self.stars = puzzle, 0

    def paint(self, painter: Painter) -> None:
        puzzle, budget = self._puzzle, self._puzzle.block.budget
        painter.box(self.rect, theme.PANEL, theme.RADIUS)
        room, last_line = self.rect.inset(theme.GAP, 12).split_top(-20, 4)
        limits = f"Budget: {counted(budget.steps, 'step')}"
        if budget.demonstrations:
            limits += f", and {budget.demonstrations} of your rounds"
        painter.text(last_line, limits, theme.SMALL, theme.MUTED)
        style = theme.BODY if len(puzzle.controls) == 1 else theme.SMALL
        for number, task in reversed(list(enumerate(star_tasks(puzzle), 1))):
            room, row = room.split_top(-painter.wrapped_height(task, room.width - STARS_WIDTH, style), 4)
            stars, words = row.split_left(STARS_WIDTH, 0)
            is_won = number <= self.stars
            paint_stars(painter, stars.x, stars.y + 0.7 * style.size, 17, number if is_won else 0, number)
            painter.paragraph(words, task, style, theme.GOOD if is_won else theme.MUTED)
        painter.paragraph(room, puzzle.block.story or puzzle.stage.goal)


class ControlSlider(Slider):
    """Its `value` is the number of a notch. A ring marks the one that the puzzle starts on."""

    def __init__(self, rect: Rect, control: Control, on_change: Callable[[], object]) -> None:
        self.control = control
        last, start = len(control.values) - 1, control.values.index(control.start)
        super().__init__(rect, control.title, 0, last, start, lambda _: on_change(), 1)

    @property
    def chosen(self) -> float:
        return self.control.values[int(self.value)]

    def choose_nearest(self, wanted: float) -> None:
        values = self.control.values
        self.value = min(range(len(values)), key=lambda notch: abs(values[notch] - wanted))

    @property
    def _words(self) -> Rect:
        return self.rect.inset(PADDING, 4).split_top(26, 0)[0]

    @property
    def label_room(self) -> Rect:
        return self._words.split_left(-140, 4)[0]

    @property
    def track(self) -> Rect:
        return Rect(self.rect.x + PADDING + 8, self.rect.bottom - 17, self.rect.width - 2 * PADDING - 16, 4)

    def paint_value(self, painter: Painter) -> None:
        control, track = self.control, self.track
        color = theme.TEXT if self.chosen == control.start else theme.ACCENT
        painter.text(
            self._words.split_left(-140, 4)[1], control.text(self.chosen), theme.STRONG, color, "right"
        )
        painter.box(track, theme.INK, 2)
        for notch, value in enumerate(control.values):
            x = track.x + track.width * notch / self.high
            painter.disc(x, track.center[1], 3, theme.FAINT)
            if value == control.start:
                painter.disc(x, track.center[1], 7, theme.MUTED, outline=1.5)
            if notch == self.value:
                painter.disc(x, track.center[1], 8, color)
