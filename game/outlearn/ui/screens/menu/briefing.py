"""One stage before you play it: its goal, your record, your ghosts and the seed."""

import string
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Literal, TypeAlias

from arcade import key

from outlearn.campaign.medals import CAMPAIGN_SEED, MEDALS, TIER_FOR, medal_held, medals_offered, parse_seed
from outlearn.campaign.race import USUAL_GHOSTS
from outlearn.campaign.score_keys import score_key
from outlearn.campaign.scores import Best, Tally
from outlearn.errors import UserError
from outlearn.levels import SHIPPED_LEVELS, Stage, find_level
from outlearn.players import BASELINES, opponents, strongest
from outlearn.players.names import MAX_GHOSTS
from outlearn.runs.folders import runs_for
from outlearn.runs.models import load_player
from outlearn.sim import parameters_text
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import CONTENT
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.menu.backdrop import Backdrop
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.watch.screen import WatchScreen
from outlearn.ui.widgets import Button, Choice, Label, Panel, TextField
from outlearn.ui.widgets.medals import best_text, paint_medal
from outlearn.ui.window import GameWindow

Mode: TypeAlias = Literal["play", "watch", "record"]
NOBODY = "nobody"
VERBS: dict[Mode, str] = {"play": "Race", "watch": "Watch", "record": "Record"}
BLANK_SEED = {"play": f"{CAMPAIGN_SEED}, the campaign's"}
ADVICE = "The same seed gives everyone the same round. To race a model or a recording, drop its file here."
LEFT, RIGHT = CONTENT.split_left(-440)
PREVIEW, LADDER = LEFT.split_top(-130)


class BriefingScreen(Screen):
    def __init__(self, window: GameWindow, stage: Stage, mode: Mode = "play") -> None:
        super().__init__(window, stage.title, find_level(stage.level).title)
        self.stage, self.mode = stage, mode
        self._run_ids: dict[str, str] = {}  # by the model's name
        self._physics: dict[str, str] = {}
        self.backdrop = self.add(Backdrop(window, PREVIEW, repeat(stage), CAMPAIGN_SEED))
        self.ladder = self.add(Panel(LADDER, paint_with=self._paint_ladder))
        goal, rest = self.add(Panel(RIGHT, "Goal")).inner.split_top(84, 8)
        self.add(Label(goal, stage.goal, wrap=True))
        start, rest = rest.split_top(60, 18)
        self.add(Button(start, VERBS[mode], partial(self._start, mode), primary=True))
        fields, others = rest.split_top(-theme.ROW_HEIGHT)
        *ghost_rows, seed_row, note = fields.rows(MAX_GHOSTS + 2, 8, theme.ROW_HEIGHT)

        usual = {
            "play": window.settings.ghosts.get(stage.id, USUAL_GHOSTS),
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

        actions = {VERBS[other]: partial(self._start, other) for other in VERBS if other != mode}
        if stage.level in SHIPPED_LEVELS:  # the trainer's process knows no others
            actions["Train"] = partial(self._train, "clone" if mode == "record" else None)
        self.ui.add_buttons(others.columns(len(actions), 2), actions)
        arrows = key.UP, key.DOWN, key.LEFT, key.RIGHT
        self.set_hints((arrows, "Move and change"), (key.ENTER, "Choose"), (key.ESCAPE, "Back"))

    def on_show(self) -> None:
        special = [] if self.mode == "watch" else USUAL_GHOSTS
        self._run_ids = {run.as_model: run.id for run in runs_for(self.stage)}
        self._physics = {}
        for choice in self.ghosts:
            choice.options = [NOBODY, *special, *opponents(self.stage), *self._run_ids, *BASELINES]
            if choice.value not in choice.options:
                choice.value = NOBODY
        self._show_note()
        self._read_record()

    def update(self, seconds: float) -> None:
        if self._awaits_results and not self.window.tasks:
            self._read_record()
        self.backdrop.update(seconds)

    @property
    def chosen(self) -> list[str]:
        return list(dict.fromkeys(choice.value for choice in self.ghosts if choice.value != NOBODY))

    def _read_record(self) -> None:
        """Medals are the stage's. The best is that of the seed in the field."""
        self._awaits_results = bool(self.window.tasks)  # the last round's duels may still be running
        key = score_key(self.stage)
        self.record = self.window.record(key)
        self.best_seed = int(self.seed.value or CAMPAIGN_SEED)
        self.best: Best | None = self.window.record(key, self.best_seed).best
        self.ladder.refresh()

    def _trained_with(self, model: str) -> str:
        """A run's changed physics. Its model is opened only once it is picked."""
        if model in self._run_ids and model not in self._physics:
            self._physics[model] = ""
            with suppress(UserError):  # starting the race says why
                self._physics[model] = parameters_text(load_player(model, self.stage).physics)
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
        if self.mode == "play":
            self.window.settings.ghosts[self.stage.id] = self.chosen
            self.window.apply_settings()

    def _start(self, mode: Mode) -> None:
        seed = parse_seed(self.seed.value) if self.seed.value else None
        if mode == "watch":
            models = [model for model in self.chosen if model not in USUAL_GHOSTS]
            self.window.push(WatchScreen(self.window, self.stage, models, seed))
        else:
            ghosts = self.chosen if self.chosen or mode == self.mode else None
            self.window.push(PlayScreen(self.window, self.stage, ghosts, seed, record=mode == "record"))

    def _train(self, method: str | None) -> None:
        from outlearn.ui.screens.train.screen import TrainScreen

        self.window.push(TrainScreen(self.window, self.stage, method))

    def _paint_ladder(self, painter: Painter) -> None:
        held = medal_held(self.record)
        places = LADDER.inset(12, 14).columns(len(MEDALS), 8)
        for index, (medal, place) in enumerate(zip(medals_offered(self.stage), places, strict=False)):
            won = held is not None and index < held.worth
            badge, words = place.split_top(48, 6)
            paint_medal(painter, *badge.center, 23, medal if won else None)
            if medal in TIER_FOR:
                tally = self.record.against.get(TIER_FOR[medal], Tally())
                task, history = f"Beat the {TIER_FOR[medal]}", f"won {tally.wins}, lost {tally.losses}"
                if tally.draws:
                    history += f", drew {tally.draws}"
            else:
                best = best_text(self.stage.spec.score, self.best) if self.best else "not yet"
                task, history = "Finish", f"seed {self.best_seed}: {best}"
            if held and held.slowed and held.name == medal and medal in TIER_FOR:
                history += " (slowed)"
            upper, lower = words.rows(2, 0)
            painter.text(upper, task, theme.STRONG, theme.MEDALS[medal] if won else theme.TEXT, "center")
            painter.text(lower, history, theme.SMALL, theme.MUTED, "center")
