"""One stage before you play it: its goal and the scores to beat. The ghosts and the seed are a key away."""

import string
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Literal, TypeAlias

from arcade import key

from outlearn.campaign.medals import CAMPAIGN_SEED, next_tier, parse_seed
from outlearn.campaign.race import DEFAULT_GHOSTS, USUAL_GHOSTS, Race
from outlearn.campaign.score_keys import score_key
from outlearn.coaching.pupil_exam import next_pupil_task
from outlearn.errors import UserError
from outlearn.levels import Stage, find_level, is_known_everywhere
from outlearn.players import TIERS, baseline_names, opponents
from outlearn.players.names import MAX_GHOSTS, NEXT_TO_BEAT, RANDOM, YOUR_BEST, YOUR_PUPIL
from outlearn.players.pupil import pupil_model
from outlearn.runs.folders import runs_for
from outlearn.runs.models import load_player, strongest
from outlearn.sim.seeds import PLAY_SEEDS
from outlearn.ui import theme
from outlearn.ui.graphics.layout import CONTENT
from outlearn.ui.input import shortcuts
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.level_file import LevelFile
from outlearn.ui.screens.menu.backdrop import Backdrop
from outlearn.ui.screens.menu.ladder import Ladder
from outlearn.ui.screens.pupil_looks import PupilButton, current_pupil, medals_of_pupil
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.watch.screen import WatchScreen
from outlearn.ui.widgets import Button, Choice, Label, Panel, TextField, Widget
from outlearn.ui.window import GameWindow
from outlearn.ui.window.frame_tasks import FrameTasks
from outlearn.ui.window.page import Shortcut
from outlearn.ui.words import physics_words, uncapitalized

Mode: TypeAlias = Literal["play", "watch", "record"]
NOBODY = "nobody"
VERBS: dict[Mode, str] = {"play": "Race", "watch": "Watch", "record": "Record"}
BLANK_SEED = {"play": f"{CAMPAIGN_SEED}, the campaign's"}
ADVICE = "The same seed gives everyone the same round. To race a model or a recording, drop its file here."
TIER_SECONDS = 0.004  # of each frame, for playing the rounds that give the scores to beat
LEFT, RIGHT = CONTENT.split_left(-440)
PREVIEW, LADDER = LEFT.split_top(-150, 12)


class BriefingScreen(Screen):
    def __init__(self, window: GameWindow, stage: Stage, mode: Mode = "play") -> None:
        super().__init__(window, stage.title, find_level(stage.level).title)
        self.stage, self.mode = stage, mode
        self._file = LevelFile(window, self, stage, lambda edited: type(self)(window, edited, mode))
        self._run_ids: dict[str, str] = {}  # by the model's name
        self._physics: dict[str, str] = {}
        self.pupil = current_pupil(window)
        self.backdrop = self.add(Backdrop(window, PREVIEW, repeat(stage), CAMPAIGN_SEED))
        self.ladder = self.add(Ladder(LADDER, stage, self.pupil))
        self._tier_rounds = FrameTasks()
        self._played_seed: int | None = None  # the one that those are played on
        goal, rest = self.add(Panel(RIGHT, "Goal")).inner.split_top(84, 8)
        self.add(Label(goal, stage.goal, wrap=True))
        start, rest = rest.split_top(60, 18)
        self.start_button = self.add(Button(start, VERBS[mode], partial(self._start, mode), primary=True))
        fields, others = rest.split_top(-theme.ROW_HEIGHT)
        *ghost_rows, seed_row, note = fields.rows(MAX_GHOSTS + 2, 8, theme.ROW_HEIGHT)

        usual = {
            "play": window.settings.ghosts.get(stage.id, DEFAULT_GHOSTS),
            "watch": [strongest(stage)],
            "record": [],
        }
        chosen = [*usual[mode], *[NOBODY] * MAX_GHOSTS]
        noun = "Model" if mode == "watch" else "Ghost"
        self.ghosts: list[Choice[str]] = []
        for index, row in enumerate(ghost_rows):
            label = f"{noun} {index + 1}"
            choice = Choice(row, label, [NOBODY], chosen[index], self._remember, self._describe)
            self.ghosts.append(self.add(choice))
        self.seed = self.add(TextField(seed_row, "Seed", allowed=string.digits, max_length=10))
        self.seed.placeholder = BLANK_SEED.get(mode, "a new one each round")
        self.seed.on_submit = lambda _: self._start(mode)
        self.seed.on_change = lambda _: self._read_record()
        self.note = self.add(Label(note._replace(height=60).inset(4, 0), "", theme.SMALL, wrap=True))

        self._further: list[Widget] = [*self.ghosts, self.seed, self.note]

        coaching, rest = fields.split_top(76, 16)
        summary, more = rest.split_top(-theme.ROW_HEIGHT, 8)
        self.teach = PupilButton(
            coaching, f"Give {self.pupil.name} a lesson", partial(open_lesson, self, stage), self.pupil
        )
        self.teach.enabled = is_known_everywhere(stage)  # the trainer is another process
        self.summary = Label(summary.inset(4, 0), "", color=theme.MUTED, wrap=True)
        self._plain: list[Widget] = [
            self.teach,
            self.summary,
            Button(more, "Ghosts and seed", self.toggle_more),
        ]
        for widget in self._plain:
            self.add(widget)

        actions = {VERBS[other]: partial(self._start, other) for other in VERBS if other != mode}
        if self.teach.enabled:
            actions["Train"] = partial(open_training, self, stage, mode)
        self.ui.add_buttons(others.columns(len(actions), 2), actions)
        self._show_more(mode != "play")

    def toggle_more(self) -> None:
        self._show_more(not self.seed.visible)
        self.ui.focus = self.ghosts[0] if self.seed.visible else self.start_button

    def _show_more(self, is_shown: bool) -> None:
        for widget in self._further:
            widget.visible = is_shown
        for widget in self._plain:
            widget.visible = not is_shown
        more: Shortcut = shortcuts.MORE, "Fewer choices" if is_shown else "Ghosts and seed", self.toggle_more
        lesson: list[Shortcut] = (
            [(shortcuts.LEARN, "Lesson", self.teach.on_press)] if self.teach.enabled else []
        )
        arrows = key.UP, key.DOWN, key.LEFT, key.RIGHT
        self.set_hints(
            (arrows, "Move and change"), (key.ENTER, "Choose"), *lesson, more, (key.ESCAPE, "Back")
        )

    def on_show(self) -> None:
        self._has_pupil = False
        with self.window.reporting():
            self._has_pupil = pupil_model(self.stage) is not None
        special = list(DEFAULT_GHOSTS)
        if self.mode == "watch":
            special = [YOUR_PUPIL] if self._has_pupil else []
        self._run_ids = {run.as_model: run.id for run in runs_for(self.stage)}
        self._physics = {}
        options = [NOBODY, *special, *opponents(self.stage), *self._run_ids, *baseline_names(self.stage)]
        for choice in self.ghosts:
            choice.options = options
            if choice.value not in choice.options:
                choice.value = NOBODY
        self._show_note()
        self._read_record()

    def update(self, seconds: float) -> None:
        if self._file.reload_if_saved(seconds):
            return
        if self._awaits_results and not self.window.tasks:
            self._read_record()
        self.backdrop.update(seconds)
        if self.backdrop.runner:
            self._tier_rounds.work(TIER_SECONDS)

    @property
    def chosen(self) -> list[str]:
        return list(dict.fromkeys(choice.value for choice in self.ghosts if choice.value != NOBODY))

    def _read_record(self) -> None:
        """Medals are the stage's. The best is that of the seed in the field."""
        self._awaits_results = bool(self.window.tasks)  # the last round's duels may still be running
        stage_key, seed = score_key(self.stage), int(self.seed.value or CAMPAIGN_SEED)
        ladder = self.ladder
        ladder.record, ladder.best = self.window.record(stage_key), self.window.record(stage_key, seed).best
        ladder.pupil_medals = medals_of_pupil(self.window, self.stage)
        self.teach.detail = f"{next_pupil_task(self.stage, ladder.pupil_medals)}."
        tier = next_tier(self.stage, ladder.record)
        present = {NEXT_TO_BEAT: "" if tier == RANDOM else tier if tier in self._run_ids else f"the {tier}"}
        present |= {
            YOUR_BEST: YOUR_BEST if ladder.best else "",
            YOUR_PUPIL: self.pupil.name if self._has_pupil else "",
        }
        names = [name for model in self.chosen if (name := present.get(model, self._describe(model)))]
        self.summary.text = f"You race {', '.join(names)}." if names else "You race alone."
        if seed != self._played_seed:
            self._played_seed, ladder.outcomes = seed, {}
            self._tier_rounds.clear()
            if seed in PLAY_SEEDS:
                self._tier_rounds.add(self._play_tiers(seed))

    def _play_tiers(self, seed: int) -> Iterator[None]:
        race = Race(self.stage, seed)
        for tier in TIERS:
            if tier in opponents(self.stage):
                ghost = race.ghost(tier)
                yield from ghost.simulate()
                assert ghost.outcome
                self.ladder.outcomes = {**self.ladder.outcomes, tier: ghost.outcome}

    def _trained_with(self, model: str) -> str:
        """A run's changed physics. Its model is opened only once it is picked."""
        if model in self._run_ids and model not in self._physics:
            self._physics[model] = ""
            with suppress(UserError):  # starting the race says why
                self._physics[model] = uncapitalized(
                    physics_words(self.stage.spec, load_player(model, self.stage).physics)
                )
        return self._physics.get(model, "")

    def _describe(self, model: str) -> str:
        name = self._run_ids.get(model, model)
        if name != model:
            name += " (yours)"
        return f"{name} · other physics" if self._trained_with(model) else name

    def _show_note(self) -> None:
        trained = [
            f"{self._run_ids[model]} was trained with {physics}."
            for model in self.chosen
            if (physics := self._trained_with(model))
        ]
        self.note.text = " ".join([*trained, "Here the stage's own physics holds."]) if trained else ADVICE
        self.note.color = theme.ACCENT if trained else theme.MUTED

    def _remember(self, _: str) -> None:
        self._show_note()
        self._read_record()
        if self.mode == "play":
            self.window.settings.ghosts[self.stage.id] = self.chosen
            self.window.apply_settings()

    def _start(self, mode: Mode) -> None:
        seed = parse_seed(self.seed.value) if self.seed.value else None
        if mode == "watch":
            models = [model for model in self.chosen if model not in USUAL_GHOSTS]
            if self.mode != "watch":  # the ghosts of a race
                models = [model for model in models if model != YOUR_PUPIL]
            self.window.push(WatchScreen(self.window, self.stage, models, seed))
        else:
            ghosts = self.chosen if self.chosen or mode == self.mode else None
            self.window.push(PlayScreen(self.window, self.stage, ghosts, seed, record=mode == "record"))


def open_training(screen: Screen, stage: Stage, mode: Mode) -> None:
    from outlearn.ui.screens.train.screen import TrainScreen

    screen.window.push(TrainScreen(screen.window, stage, "clone" if mode == "record" else None))


def open_lesson(screen: Screen, stage: Stage) -> None:
    from outlearn.ui.screens.coach.pupil import teach

    teach(screen, stage)
