"""One puzzle: its story and controls, an attempt as it trains, and what earlier attempts did."""

from functools import partial
from itertools import pairwise

from arcade import key

from outlearn.campaign.medals import fresh_seed
from outlearn.campaign.sharing import shared_path
from outlearn.coaching.attempts import PuzzleAttempt, list_attempts
from outlearn.coaching.lessons import own_rounds
from outlearn.coaching.marking import star_tasks
from outlearn.coaching.puzzles import Puzzle, find_puzzle, shipped_paths
from outlearn.errors import UserError
from outlearn.files import read_bytes, write_atomically
from outlearn.levels import full_title
from outlearn.players.onnx_file import MAX_MODEL_BYTES
from outlearn.runs.folders import passing_run
from outlearn.runs.process import Trainer, WarmTrainer
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, sounds
from outlearn.ui.graphics.layout import CONTENT
from outlearn.ui.input import shortcuts
from outlearn.ui.screens.arena_grid import ArenaGrid
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.coach import attempt_views
from outlearn.ui.screens.coach.attempt_views import Findings, TypicalRound
from outlearn.ui.screens.coach.controls import Brief, ControlSlider
from outlearn.ui.screens.installing import with_training_extra
from outlearn.ui.screens.pupil_looks import current_pupil
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.sharing import announce_saved
from outlearn.ui.widgets import Button, Label, LineChart, Panel, ProgressBar, ScrollList, Series
from outlearn.ui.widgets.faces import pupil_color
from outlearn.ui.window import GameWindow
from outlearn.ui.window.page import Answers, Shortcut

LEFT, RIGHT = CONTENT.split_left(400, 12)
ABOVE_ACTION, ACTION = LEFT.split_top(-52, 6)
_TOP, _REST = RIGHT.split_top(272, 10)
VIEW, CHART = _TOP.split_left(484, 10)
FINDINGS, LIST = _REST.split_top(144, 10)
CONTROL_HEIGHT, CONTROL_GAP, HELP_HEIGHT = 54, 6, 46
GRID_SHAPE, GRID_SPEED = (2, 2), 2.0


def open_puzzle(screen: Screen, name: str, trainer: WarmTrainer | None = None) -> None:
    """By its id, or by its file's path."""
    window, puzzle = screen.window, find_puzzle(name)
    with_training_extra(screen, lambda: window.push(PuzzleScreen(window, puzzle, trainer)))


class PuzzleScreen(Screen):
    def __init__(self, window: GameWindow, puzzle: Puzzle, trainer: WarmTrainer | None = None) -> None:
        """A `trainer` that is lent stays with its owner."""
        super().__init__(window, puzzle.title, full_title(puzzle.stage))
        self.puzzle, self.pupil = puzzle, current_pupil(window)
        self._warm, self._owns_trainer = trainer or WarmTrainer(), trainer is None
        self.trainer: Trainer | None = None
        self.view: TypicalRound | ArenaGrid | None = None
        self.hints_shown = 0
        self._trained_values: dict[str, float] = {}
        self._is_queued = False  # other settings were asked for while it trained
        above, words = ABOVE_ACTION.split_top(-HELP_HEIGHT, 0)
        brief, controls = above.split_top(-len(puzzle.controls) * (CONTROL_HEIGHT + CONTROL_GAP), 10)
        self.brief = self.add(Brief(brief, puzzle))
        rows = controls.rows(len(puzzle.controls), CONTROL_GAP, CONTROL_HEIGHT)
        self.sliders = {
            name: self.add(ControlSlider(row, control, self._show_action))
            for (name, control), row in zip(puzzle.controls.items(), rows, strict=True)
        }
        self.help = self.add(Label(words.inset(6, 0), "", theme.SMALL, theme.MUTED, wrap=True))
        self.action = self.add(Button(ACTION, "Train", self._act, primary=True))
        self._empty_view = self.add(Panel(VIEW))
        self.chart = self.add(LineChart(CHART, "How far it gets, by steps", y_range=(0, 1), empty=""))
        self.chart.describe_y, self.chart.x_range = "{:.0%}".format, (0, puzzle.block.budget.steps)
        self.findings = self.add(Findings(FINDINGS, len(star_tasks(puzzle))))
        self.bar = self.add(
            ProgressBar(FINDINGS.inset(theme.GAP, 18).split_top(-10)[1], 0, pupil_color(self.pupil))
        )
        cells = partial(attempt_views.cells, puzzle)
        self.list = self.add(ScrollList[PuzzleAttempt](LIST, [], cells, attempt_views.columns(puzzle)))
        self.list.row_height, self.list.empty = 26, "Your attempts will be listed here."
        self.list.on_select, self.list.on_activate = lambda _: self._show_attempt(), self._take_values
        self._read_attempts()
        if self.list.items:
            self._take_values(self.list.items[0])
            self._warm.process.prepare(puzzle.stage)
        elif not self._rounds_missing():
            self.train()  # It goes wrong by itself first, which is the puzzle.

    @property
    def values(self) -> dict[str, float]:
        return {name: slider.chosen for name, slider in self.sliders.items()}

    @property
    def stars(self) -> int:
        return max((attempt.stars for attempt in self.list.items), default=0)

    def on_show(self) -> None:
        self._show_action()
        if not (self.trainer or self.list.items):
            self._show_attempt()

    def on_key(self, symbol: int, modifiers: int) -> bool:
        if symbol == key.ENTER and isinstance(self.ui.focus, ControlSlider):
            self.train()
            return True
        return super().on_key(symbol, modifiers)

    def on_close(self) -> None:
        if self.trainer:
            self.trainer.discard()
        if self._owns_trainer:
            self._warm.end()

    def update(self, seconds: float) -> None:
        if self.trainer:
            self._follow(self.trainer)
        if self.view and not self.dialog:
            self.view.update(seconds)
        focus = self.ui.focus
        if isinstance(focus, ControlSlider):
            self.help.text = focus.control.help
        elif focus is self.list:
            self.help.text = "Choose an attempt to see it again. Enter brings back its settings."

    def train(self) -> None:
        if self.trainer:
            self._is_queued = self.values != self._trained_values
            self._show_action()
            return
        if self._rounds_missing():
            self._record()
            return
        puzzle, config = self.puzzle, self.puzzle.config(self.values, self._seed())
        self._run = passing_run("puzzle")
        self.trainer = Trainer(config, self._run, resume=False)
        numbers = [f"--set={name}={value!r}" for name, value in self.values.items()]
        self.trainer.start_command(
            [f"--puzzle={puzzle.path}", f"--seed={config.outlearn.seed}", *numbers], self._warm.process
        )
        self._config, self._trained_values, self._is_queued = config, self.values, False
        physics = config.evaluation_parameters
        grid = ArenaGrid(self.window, VIEW, config.stage, GRID_SHAPE, lambda _: physics)
        grid.pupil, grid.speed = self.pupil, GRID_SPEED
        self._show_view(grid)
        self._say(
            f"{self.pupil.name} is training…", theme.TEXT, "The same settings always give the same agent."
        )
        self.bar.visible, self.bar.value = True, 0.0
        self._show_action()

    def show_hint(self) -> None:
        hints = self.puzzle.block.hints
        self.hints_shown = max(self.hints_shown, 1)
        words = "\n".join(f"{number}. {hint}" for number, hint in enumerate(hints[: self.hints_shown], 1))
        answers: Answers = {"Back to the puzzle": None}
        if self.hints_shown < len(hints):
            answers = {**answers, "Another hint": self._show_further_hint}
        room, row = self.open_dialog("Hints", 760, 190 + 50 * self.hints_shown).split_top(-theme.ROW_HEIGHT)
        self.top_layer.add(Label(room, words, wrap=True))
        self.add_answers(row.columns(2, 8)[: len(answers)], answers)

    def _show_further_hint(self) -> None:
        self.hints_shown += 1
        self.show_hint()

    def _seed(self) -> int | None:
        """An assignment gets one of the player's own, or a whole class would hand in identical models."""
        if self.puzzle.is_shipped:
            return None
        return self.list.items[0].seed if self.list.items else fresh_seed()

    def _follow(self, trainer: Trainer) -> None:
        if trainer.listen() and trainer.points:
            self.bar.value = trainer.points[-1].steps / self._config.behavior.max_steps
            tests = [point.evaluation for point in trainer.points if point.evaluation]
            steps, reached = [test.steps for test in tests], [test.mean_progress for test in tests]
            now = Series("", steps, reached, pupil_color(self.pupil), 3)
            self.chart.series = [*attempt_views.curves(self.list.items, None, now.color), now]
        if isinstance(self.view, ArenaGrid):
            self.view.follow(self.pupil.name, self._config.stage, self._run.latest_model)
        if trainer.ending:
            self.trainer = None
            self._conclude(trainer)
            if self._is_queued:
                self.train()

    def _conclude(self, trainer: Trainer) -> None:
        stars_before, newest = self.stars, self.list.items[:1]
        self._read_attempts()
        self._show_action()
        if trainer.failure:
            self._say("Training failed", theme.BAD, trainer.failure)
        elif self.list.items[:1] == newest:  # so its run is all that there is of it
            trainer.close()
            raise UserError(f"The attempt could not be kept. Its agent is in My agents, as {self._run.id}.")
        else:
            attempt = self.list.items[0]
            SPEAKER.play(sounds.VICTORY if attempt.solved else sounds.LOSS)
            if attempt.stars > stars_before and isinstance(self.view, TypicalRound):
                self.view.runner.scene.celebrate()
            if attempt.solved:
                self.ui.focus = self.action
        trainer.discard()

    def _read_attempts(self) -> None:
        self.list.items, self.list.index = list_attempts(self.puzzle.key), 0
        self.list.enabled = bool(self.list.items)
        self.brief.stars = self.stars
        self._show_attempt()

    def _show_attempt(self) -> None:
        if self.trainer:
            return
        attempt, puzzle = self.list.selected, self.puzzle
        self.bar.visible = False
        self.chart.series = attempt_views.curves(self.list.items, attempt, pupil_color(self.pupil))
        self._show_view(None)
        if attempt is None:
            if self._rounds_missing():
                self._say(
                    "You go first", theme.TEXT, f"{self.pupil.name} learns from your play. Finish a round."
                )
            else:
                self._say("Ready", theme.TEXT, "Train it as it is, to see what goes wrong.")
            return
        if attempt.solved:
            self._say(
                "Solved", theme.GOOD, f"{puzzle.block.lesson} {attempt.findings[0]}".strip(), attempt.stars
            )
        else:
            self._say("What went wrong", theme.BAD, " ".join(attempt.findings))
        with self.window.reporting():
            self._show_view(TypicalRound(self.window, VIEW, puzzle, attempt, self.pupil))

    def _say(self, heading: str, color: theme.Color, text: str, stars: int = 0) -> None:
        findings = self.findings
        findings.heading, findings.color, findings.text, findings.stars = heading, color, text, stars

    def _show_view(self, view: TypicalRound | ArenaGrid | None) -> None:
        if self.view:
            self.ui.remove(self.view)
        self.view, self._empty_view.visible = view, view is None
        if view:
            self.add(view)

    def _take_values(self, attempt: PuzzleAttempt) -> None:
        for name, slider in self.sliders.items():
            slider.choose_nearest(attempt.values.get(name, slider.control.start))
        self._show_action()

    def _rounds_missing(self) -> bool:
        """Whether these settings would copy rounds, and the person has none for it."""
        if not self.puzzle.block.budget.demonstrations:
            return False
        config = self.puzzle.config(self.values)
        cloning = config.outlearn.cloning
        rounds = own_rounds(self.puzzle.stage, cloning.player)
        return config.uses_demonstrations and not any(
            each.success or not cloning.successful_only for each in rounds
        )

    def _record(self) -> None:
        self.window.push(PlayScreen(self.window, self.puzzle.stage, [], record=True, until_finish=True))

    def _next_id(self) -> str | None:
        return dict(pairwise(shipped_paths())).get(self.puzzle.id) if self.puzzle.is_shipped else None

    @property
    def _is_done(self) -> bool:
        """Whether the controls stand as they did in the newest attempt, and that passed."""
        return any(attempt.solved and attempt.values == self.values for attempt in self.list.items[:1])

    def _act(self) -> None:
        if not self._is_done:
            self.train()
        elif name := self._next_id():
            following = PuzzleScreen(self.window, find_puzzle(name), self._warm)
            following._owns_trainer, self._owns_trainer = self._owns_trainer, False
            self.window.replace(following)
        elif self.puzzle.is_shipped:
            self.window.pop()
        else:
            self._save()

    def _show_action(self) -> None:
        if self.trainer:
            self.action.text = "Yours is next…" if self._is_queued else "Training…"
        elif self._is_done:
            last_step = "All puzzles" if self.puzzle.is_shipped else "Save it to hand in"
            self.action.text = "Next puzzle" if self._next_id() else last_step
        else:
            self.action.text = "Play a round first" if self._rounds_missing() else "Train"
        hints: list[Shortcut] = [(shortcuts.TRAIN, "Train", self.train)]
        if self.puzzle.block.hints:
            hints.append((shortcuts.HINT, "Hint", self.show_hint))
        if self.puzzle.block.budget.demonstrations:
            hints.append((shortcuts.PLAY, "Play a round for it", self._record))
        if self.list.items:
            hints.append((shortcuts.SAVE, "Save its agent", self._save))
        self.set_hints(
            ((key.LEFT, key.RIGHT), "Change"), ((key.UP, key.DOWN), "Move"), *hints, (key.ESCAPE, "Back")
        )

    def _save(self) -> None:
        if attempt := self.list.selected:
            path = shared_path(self.puzzle.stage, f"{self.puzzle.id} {attempt.number}", ".onnx")
            write_atomically(path, read_bytes(attempt.model, MAX_MODEL_BYTES))
            announce_saved(self, "Agent saved", path, "Hand it in, or drop it on the game to race it.")
