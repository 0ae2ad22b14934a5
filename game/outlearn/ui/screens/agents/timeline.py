"""One run's milestones race each other on one seed, from flailing to fluent."""

import math
from functools import partial

from arcade import key

from outlearn.campaign.medals import fresh_seed
from outlearn.errors import UserError
from outlearn.players import load_model
from outlearn.runs.folders import Run
from outlearn.runs.models import against
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import CONTENT, Rect
from outlearn.ui.input import shortcuts
from outlearn.ui.scenes.runner import Participant, SceneRunner
from outlearn.ui.screens.arena_grid import VERDICT_STYLE, cells, paint_corners, paint_verdict, verdict
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.live import curves, rounds
from outlearn.ui.widgets import Drawing
from outlearn.ui.widgets.marks import paint_bar
from outlearn.ui.window import GameWindow

# The best model has the last.
COLORS = (theme.BAD, theme.PINK, theme.VIOLET, theme.TEXT, theme.GOOD, theme.AI)
REFRESH_TICKS = 4  # between updates of the cards
SPEEDS = (0.5, 1.0, 2.0, 4.0)
_ARENA, _STRIP = CONTENT.split_top(-116, 10)


class TimelineScreen(Screen):
    def __init__(self, window: GameWindow, run: Run) -> None:
        self._about = f"{run.id}, from its first model to its best"
        super().__init__(window, "Timeline", self._about)
        config = run.config()
        self.milestones = sorted(run.info().milestones, key=lambda each: each.steps)[-len(COLORS) :]
        if not self.milestones:
            raise UserError(f"{run.id} has no models yet. Train it more first.")
        self._stage = against(config.stage, *config.test_opponents[:1])
        self._physics = rounds.changed_physics(config)
        models = [run.milestone_model(milestone.steps) for milestone in self.milestones]
        self.players = [load_model(run.id, config.stage, model) for model in models]
        count = len(self.players)
        self._colors = COLORS[-count:]
        # Each has a runner of its own, since each can have a scene of its own.
        self._runners = [
            SceneRunner(config.stage, window.scene_options, partial(self._after_tick, index))
            for index in range(count)
        ]
        self._cells = cells(_ARENA, min(count, 3), math.ceil(count / 3))[:count]
        self._cards = _STRIP.columns(count, 8)
        self.chosen, self.together = count - 1, not config.stage.spec.is_duel
        self.overlay = self.add(Drawing(CONTENT, self._paint))
        self._begin(fresh_seed())
        self._show_hints()

    def update(self, seconds: float) -> None:
        for runner in self._runners:
            runner.update(seconds)

    def draw_under(self, painter: Painter) -> None:
        if self.together:
            figures = [figure for runner in self._runners for figure in runner.figures()]
            main = figures.pop(self.chosen)
            self._runners[self.chosen].scene.draw(painter, _ARENA, main, figures)
        else:
            for runner, cell in zip(self._runners, self._cells, strict=True):
                runner.draw(painter, cell)

    def _follow(self, way: int) -> None:
        self.chosen = (self.chosen + way) % len(self.players)
        self.overlay.refresh()

    def _toggle_together(self) -> None:
        self.together = not self.together
        self.overlay.refresh()
        self._show_hints()

    def _change_speed(self, way: int) -> None:
        for runner in self._runners:
            runner.change_speed(SPEEDS, way)
        self.set_title(self.title, f"{self._about} · {self._runners[0].speed:g}× speed")

    def _toggle_pause(self) -> None:
        for runner in self._runners:
            runner.toggle_pause()

    def on_click(self, x: float, y: float, button: int) -> None:
        for index, card in enumerate(self._cards):
            if card.contains(x, y):
                self.chosen = index
        self.overlay.refresh()

    def _begin(self, seed: int) -> None:
        self.attempts = [self._stage.attempt(seed, self._physics).driven_by(each) for each in self.players]
        for index, runner in enumerate(self._runners):
            runner.participants = [Participant(self.attempts[index], self._age(index), self._colors[index])]
            runner.paused = False
            runner.restart()

    def _after_tick(self, index: int) -> None:
        attempt = self.attempts[index]
        if attempt.outcome or attempt.ticks % REFRESH_TICKS == 0:
            self.overlay.refresh()

    def _show_hints(self) -> None:
        binding = self.window.binding
        self.set_hints(
            ((key.LEFT, key.RIGHT), "Follow"),
            (key.LEFT, "", partial(self._follow, -1)),
            (key.RIGHT, "", partial(self._follow, 1)),
            (binding("new_round"), "New round", lambda: self._begin(fresh_seed())),
            (binding("restart"), "Restart", lambda: self._begin(self.attempts[0].seed)),
            (shortcuts.COMPARE, "Side by side" if self.together else "Together", self._toggle_together),
            (binding("pause"), "Pause", self._toggle_pause),
            (binding("slower"), "Slower", partial(self._change_speed, -1)),
            (binding("faster"), "Faster", partial(self._change_speed, 1)),
            (key.ESCAPE, "Back"),
        )

    def _age(self, index: int) -> str:
        milestone = self.milestones[index]
        return curves.duration(milestone.train_seconds) if milestone.steps else "start"

    def _paint(self, painter: Painter) -> None:
        for cell in [_ARENA] if self.together else self._cells:
            paint_corners(painter, cell)
        line_y = _STRIP.y + 8
        painter.line(self._cards[0].x + 22, line_y, self._cards[-1].x + 22, line_y, theme.LINE, 3)
        for index, (card, attempt) in enumerate(zip(self._cards, self.attempts, strict=True)):
            painter.disc(card.x + 22, line_y, 7, self._colors[index])
            self._paint_card(painter, card.split_top(16, 6)[1], index)
            if attempt.outcome and not self.together:
                paint_verdict(painter, self._cells[index], attempt.outcome, attempt.spec.score)

    def _paint_card(self, painter: Painter, card: Rect, index: int) -> None:
        milestone, attempt, color = self.milestones[index], self.attempts[index], self._colors[index]
        painter.box(card, theme.RAISED if index == self.chosen else theme.PANEL, theme.RADIUS)
        if index == self.chosen:
            painter.box(card, color, theme.RADIUS, outline=2)
        heading, rest = card.inset(14, 10).split_top(28, 0)
        words, result = rest.split_top(20, 4)
        age = f"After {self._age(index)}" if milestone.steps else "At the start"
        painter.text(heading, age, theme.STRONG, color)
        painter.text(words, f"{milestone.success_rate:.0%} success in tests", theme.SMALL, theme.MUTED)
        if attempt.outcome:
            text, tint = verdict(attempt.outcome, attempt.spec.score)
            painter.text(result, text, VERDICT_STYLE, tint)
        else:
            track, progress = result.centered(result.width, 6), float(attempt.states[-1]["progress"])
            paint_bar(painter, track, progress, color)
