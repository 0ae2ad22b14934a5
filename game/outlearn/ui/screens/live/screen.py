"""A run in training: its newest model on a grid of arenas, its curves, and the ways to end it."""

from concurrent.futures import Future
from functools import partial

import numpy as np
from arcade import key

from outlearn.campaign.medals import CAMPAIGN_SEED
from outlearn.campaign.score_keys import score_key
from outlearn.coaching.pupil_exam import ExamResult, enter_agent, exam_words
from outlearn.errors import UserError
from outlearn.levels import full_title, with_sensing
from outlearn.players.origin import Lineage
from outlearn.runs.config import TrainingConfig
from outlearn.runs.folders import ENDING_WORDS, Run
from outlearn.runs.models import against, model_path
from outlearn.runs.process import Trainer, TrainerProcess
from outlearn.scoring.tester import Tester
from outlearn.sim import Array
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import CONTENT, Rect
from outlearn.ui.input import shortcuts
from outlearn.ui.screens.arena_grid import ArenaGrid
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.live import curves, rounds
from outlearn.ui.screens.live.figures import FIGURES_HEIGHT, live_figures
from outlearn.ui.screens.live.selves import Selves
from outlearn.ui.screens.pupil_looks import current_pupil
from outlearn.ui.widgets import Button, Drawing, Label, LineChart, ProgressBar
from outlearn.ui.widgets.marks import paint_figures
from outlearn.ui.window import GameWindow
from outlearn.ui.words import against_it

GRID_SHAPE = 3, 3
CHAMPION_SEEDS = range(9)  # the grid's first rounds
CHAMPION_DELAY_SECONDS = 1.0
GRID_WIDTH = 744
FAST_SPEED = 3.0
MODEL_SECONDS = 0.1  # between two looks for a newer model
CHART_SECONDS = 0.3  # between two paintings of the figures


class LiveScreen(Screen):
    def __init__(
        self,
        window: GameWindow,
        config: TrainingConfig,
        run: Run,
        resume: bool = False,
        process: TrainerProcess | None = None,
    ) -> None:
        super().__init__(window, "Training", f"{run.id}, on {full_title(config.stage)}")
        self.config, self.run = config, run
        self._rng = np.random.default_rng()
        self._model_in = self._chart_in = 0.0
        self._has_news = True
        self._is_over = False
        self._selves = Selves()
        self._marks: dict[str, tuple[float, theme.Color]] = {}
        self.trainer = Trainer(config, run, resume=resume)
        self.trainer.start(process)  # first, so that it learns while the screen is built
        self._build()
        self._first = self.trainer.points[-1] if self.trainer.points else None
        self._exam: Future[ExamResult] | None = None
        self._exam_words = ""
        self._champion: Future[float | None] | None = None
        self._show_hints()

    def _build(self) -> None:
        left, right = CONTENT.split_left(GRID_WIDTH)
        figures, rest = left.split_top(FIGURES_HEIGHT, 6)
        bar, rest = rest.split_top(6, 10)
        arenas, footer = rest.split_top(-theme.ROW_HEIGHT, 12)
        self.figures = self.add(Drawing(figures, self._paint_figures))
        self.bar = self.add(ProgressBar(bar))
        stage = against(self.config.stage, *self.config.fixed_opponents)
        self.arenas = ArenaGrid(self.window, arenas, stage, GRID_SHAPE, self._draw_parameters)
        self.add(self.arenas)
        self.arenas.shows_scores = not self._easings
        words, buttons = footer.split_left(-260)
        self.status = self.add(Label(words, "", theme.SMALL, theme.MUTED, wrap=True))
        stop, race = buttons.columns(2, 4)
        self.stop_button = self.add(Button(stop, "Stop", self.on_back))
        self.race_button = self.add(Button(race, against_it(self.config.stage), self._race, primary=True))
        self.ui.focus = self.race_button  # the Enter that started the run may come twice

        practises = self.config.outlearn.method != "clone"
        success, rest = right.split_top(170 if practises else 273, 10)
        score, rewards = rest.split_top(166 if practises else 273, 10)
        scoring = self.config.stage.spec.score
        self.success_chart = self._add_chart(success, "Success", "Waiting for the first test")
        self.score_chart = self._add_chart(score, scoring.name, "No successful round yet")
        if self.config.self_play:
            self.score_chart.title = "Rating among its earlier selves"
            self.score_chart.empty = "No game has ended"
        self.reward_chart = self._add_chart(rewards, "Reward a round", "No practice round has ended")
        self.reward_chart.visible = practises
        self.success_chart.y_range, self.success_chart.describe_y = (0, 1), "{:.0%}".format
        if scoring.unit == "s":
            self.score_chart.describe_y = "{:g} s".format

    def _add_chart(self, rect: Rect, title: str, empty: str) -> LineChart:
        return self.add(LineChart(rect, title, describe_x=curves.duration, empty=empty))

    def _paint_figures(self, painter: Painter) -> None:
        paint_figures(painter, self.figures.rect, live_figures(self.config, self.trainer))

    def update(self, seconds: float) -> None:
        self._has_news |= self.trainer.listen() or not self._is_over  # the clock is news too
        self._model_in -= seconds
        self._chart_in -= seconds
        self._mark_champion()
        if self._exam and self._exam.done():
            self._tell_exam(self._exam)
        if self.trainer.ending and not self._is_over:
            self._conclude()
        if self._model_in <= 0 and self.trainer.has_started:
            self._load_newest_model()
        if self._has_news and self._chart_in <= 0:
            self._show_news()
        self.arenas.update(seconds)

    def _set_speed(self, speed: float) -> None:
        self.arenas.speed = speed

    def _tell_exam(self, exam: Future[ExamResult]) -> None:
        self._exam, self._has_news = None, True
        pupil = current_pupil(self.window)
        try:
            result = exam.result()
        except UserError as error:
            self._exam_words = str(error)
            return
        verdict = "has a better agent already"
        if result.is_kept:
            self.arenas.pupil = pupil
            verdict = f"wins {result.medal} with it" if result.is_new_medal else "keeps it"
        self._exam_words = f"{exam_words(self.config.stage, result.record)} {pupil.name} {verdict}."
        if result.is_new_medal:
            self.set_title(f"{pupil.name} wins {result.medal}", self.subtitle)
            SPEAKER.play(sounds.VICTORY)

    @property
    def _easings(self) -> list[str]:
        """The practice settings with which a round is not the stage's own."""
        parameters, lessons = self.config.stage.spec.parameters, self.config.environment_parameters
        practice = [parameters[name] for name in lessons if parameters[name].training_only]
        return [
            each.title
            for each in practice
            if any(lesson.sampler.span != (each.default,) * 2 for lesson in lessons[each.name])
        ]

    def on_back(self) -> None:
        if self._is_over:
            self.window.pop()
        elif self.trainer.is_stopping:
            message = "It is testing and saving its last model, which may be lost if you leave now."
            self.ask("Leave before it has saved?", message, {"Wait": None, "Leave": self.window.pop})
        else:
            message = "Its best model so far is kept, and My agents can resume the run."
            if not self.trainer.has_started:
                message = "It has not begun to learn yet."
            self.ask("Stop training?", message, {"Keep training": None, "Stop": self._stop})

    def on_close(self) -> None:
        self.trainer.close()

    def _stop(self) -> None:
        if self.trainer.has_started:
            self.trainer.stop()
            self._has_news = True
        else:
            self.window.pop()

    def _race(self) -> None:
        """The trainer is another process, so it goes on beneath the race."""
        if self._is_over:
            rounds.race(self.window, self.run)
        elif self.trainer.has_started and self.run.best_model.is_file():
            rounds.race(self.window, self.run)
            self.window.toast("This is its best model so far. Training goes on while you race.")
        else:
            self.window.toast("There is no model to race until its first test. Training goes on.")

    def _conclude(self) -> None:
        self.dialog = None  # there is nothing left to stop
        self._is_over = self._has_news = True
        self._model_in = self._chart_in = 0.0
        self.stop_button.text = "Back"
        self._show_hints()
        if self.trainer.failure:
            self.set_title("Training failed", self.subtitle)
            self.ask("Training failed", self.trainer.failure, {"Close": None})
            return
        self.set_title("Trained", self.subtitle)
        self.ui.focus = self.race_button
        self.arenas.shows_scores = True
        self.arenas.restart()
        stage = with_sensing(self.config.stage, None)
        tester = Tester(stage)
        self._exam = tester.submit(enter_agent, stage, self.run.as_model, tester)
        if not self.trainer.is_stopping:
            SPEAKER.play(sounds.MEDAL)

    def _show_hints(self) -> None:
        self.set_hints(
            (shortcuts.PLAY, self.race_button.text, self._race),
            (self.window.binding("slower"), "Real time", partial(self._set_speed, 1.0)),
            (self.window.binding("faster"), "Faster", partial(self._set_speed, FAST_SPEED)),
            (key.ESCAPE, "Back" if self._is_over else "Stop"),
        )

    def _load_newest_model(self) -> None:
        self._model_in = MODEL_SECONDS
        path = self.run.best_model if self._is_over else self.run.latest_model
        self.arenas.follow(self.run.id, self.config.stage, path)
        if self.config.self_play and self.arenas.player:
            self.arenas.seat(self._selves.younger_than(self.arenas.player))

    def _draw_parameters(self, count: int) -> dict[str, Array]:
        """As in practice while it trains, and as in a test afterwards."""
        if self._is_over:
            parameters = self.config.stage.spec.parameters
            usual = {name: np.full(count, parameter.default) for name, parameter in parameters.items()}
            return usual | self.config.draw_evaluation_parameters(self._rng, count)
        return {
            name: lessons[self.trainer.lessons.get(name, 0)].sampler.draw(self._rng, count)
            for name, lessons in self.config.environment_parameters.items()
        }

    def on_show(self) -> None:
        # Bests are set under the stage's own physics, and a duel's depend on the opponent.
        if not (self.config.origin(Lineage()).physics_text or self.config.stage.spec.is_duel):
            best = self.window.record(score_key(with_sensing(self.config.stage, None)), CAMPAIGN_SEED).best
            self._mark("your best", best.score if best else None, theme.YOU)

    def _mark_champion(self) -> None:
        """Its rounds are played in another process, once the run has had its first second."""
        if self.config.stage.spec.is_duel:
            return
        if self._champion is None:
            if self.trainer.seconds > CHAMPION_DELAY_SECONDS or self._is_over:
                tester = Tester(with_sensing(self.config.stage, None))
                self._champion = tester.submit(_champion_score, self.config, tester)
        elif self._champion.done() and "champion" not in self._marks:
            self._mark("champion", self._champion.result(), theme.VIOLET)

    def _mark(self, name: str, score: float | None, color: theme.Color) -> None:
        if score is not None:
            self._marks[name] = score, color
            self._has_news = True

    def _show_news(self) -> None:
        self._has_news, self._chart_in = False, CHART_SECONDS
        points = self.trainer.points
        if points:
            first_steps = self._first.steps if self._first else 0
            self.bar.value = self.config.share_done(points[-1].steps, self.trainer.seconds, first_steps)
        if self.trainer.ending in ("goal", "finished"):
            self.bar.value, self.bar.color = 1.0, theme.GOOD
        self.success_chart.series = curves.success_series(points)
        scores = (
            curves.elo_series(points) if self.config.self_play else curves.score_series(points, self._marks)
        )
        curves.show(self.score_chart, scores)
        curves.show(self.reward_chart, curves.reward_series(points, self.config.stage.spec))
        for chart in (self.success_chart, self.score_chart, self.reward_chart):
            chart.x_range = curves.time_range(points)
        self.figures.refresh()
        self.status.text = self._status()
        self.status.color = theme.BAD if self.trainer.failure else theme.MUTED

    def _status(self) -> str:
        trainer = self.trainer
        if trainer.ending == "crashed" and trainer.has_started:
            return "The trainer failed. What it had saved is in My agents."
        if trainer.ending == "crashed":
            return "It could not start."
        if trainer.ending:
            return (
                self._exam_words or f"It {ENDING_WORDS[trainer.ending]}. Its best model is sitting an exam…"
            )
        if trainer.is_stopping:
            return "Stopping, and testing the last model…"
        if not trainer.has_started:
            return "Starting the trainer…"
        if trainer.note:
            return trainer.note
        if self.config.self_play:
            return f"It plays its younger self, from after {curves.amount(self._selves.steps)} steps."
        if self._easings:
            return f"These rounds are set up for practice ({self._easings[0]}), so they show no scores."
        return "Its newest model is playing. Stopping keeps the best one."


def _champion_score(config: TrainingConfig, tester: Tester) -> float | None:
    """Under this run's physics."""
    parameters = config.draw_evaluation_parameters(np.random.default_rng(0), len(CHAMPION_SEEDS))
    try:
        champion = model_path("champion", config.stage).read_bytes()
        return tester.play(champion, CHAMPION_SEEDS, parameters, impatient=False)[0].mean_score
    except UserError:
        return None
