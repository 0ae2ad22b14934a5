"""The Train screen: what to learn and how, what to reward, and under which physics."""

from functools import partial
from pathlib import Path
from typing import Any

from arcade import key

from outlearn import paths
from outlearn.campaign.medals import fresh_seed
from outlearn.errors import UserError
from outlearn.files import write_atomically
from outlearn.levels import Stage, find_stage, level_names
from outlearn.players import strongest
from outlearn.runs import training_extra
from outlearn.runs.config import TrainingConfig, load_config
from outlearn.runs.models import load_player
from outlearn.runs.process import TrainerProcess
from outlearn.sim.spec import REWARD_PREFIX, Parameter
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import CONTENT, Rect
from outlearn.ui.screens.agents.screen import AgentsScreen
from outlearn.ui.screens.arena_grid import ArenaGrid
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.live.installing import with_training_extra
from outlearn.ui.screens.live.screen import LiveScreen
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.train.form import Form
from outlearn.ui.screens.train.plan import PlanPanel
from outlearn.ui.screens.train.weights import WeightSlider
from outlearn.ui.widgets import Button, Drawing, Label, Panel, Slider, Widget
from outlearn.ui.widgets.parameter_sliders import parameter_sentence, setting_slider
from outlearn.ui.window import GameWindow

ROW_GAP = 8
TALLEST_ROW = 80
PREPARE_SECONDS = 0.3  # after the last choice, the trainer gets ready for it

_TOP, _BOTTOM = CONTENT.split_top(-56, 12)
_PLAN, _REST = _TOP.split_left(424, 12)
_REWARDS, _WORLD = _REST.split_left(372, 12)
_EXPLANATION, _START = _BOTTOM.split_left(-_WORLD.width, 12)


class TrainScreen(Screen):
    def __init__(self, window: GameWindow, stage: Stage | None = None, method: str | None = None) -> None:
        super().__init__(window, "Train", "an agent of your own")
        stage = stage or find_stage(level_names()[0])
        self.form = Form(stage, method or "ppo")
        self._explanations: dict[Widget, str] = {}
        self._previewed: Stage | None = None
        self._counted: tuple[int, int] | None = None  # the demonstrations on show
        self._physics_moved = False
        self._process: TrainerProcess | None = None
        self._prepare_in: float | None = None  # seconds
        self.set_hints(
            ("Tab", "Next"),
            ((key.LEFT, key.RIGHT), "Change"),
            (key.T, "Start", self.start),
            (key.D, "Defaults", lambda: self.choose(values={}, curriculum=True)),
            (key.S, "Save as YAML", self._save),
            (key.A, "My agents", lambda: window.push(AgentsScreen(window, train=window.pop))),
            (key.ESCAPE, "Back"),
        )
        self._build()
        self.ui.focus = self.start_button

    def on_show(self) -> None:
        self.form.look_again()
        self.choose()

    def on_close(self) -> None:
        if self._process:
            self._process.end()

    def update(self, seconds: float) -> None:
        if self._prepare_in is not None:
            self._prepare_in -= seconds
            if self._prepare_in <= 0:
                self._prepare_in = None
                if training_extra.is_installed():
                    self._ready_process().prepare(self.form.stage)
        if self._physics_moved and not self._dragged:  # a slider cannot be replaced in mid-drag
            self._physics_moved = False
            if self._counted and self._counted != self.form.count_demonstrations():
                self.choose()
        self.arenas.update(seconds)
        focus = self.ui.focus
        self.explanation.text = self._explanations.get(focus, "") if focus else ""

    def on_file(self, path: Path) -> bool:
        if path.suffix.lower() not in (".yaml", ".yml"):
            return False
        load_config(self.form.stage, path)
        self.form.recipes[path] = f"Your own file, {path}."
        self.choose(method="ppo", recipe=path, values={})
        return True

    def choose(self, **changes: Any) -> None:
        """Make any changes to the form, and show it afresh."""
        vars(self.form).update(changes)
        with self.ui.keeping_focus():
            self._build()

    def _build(self) -> None:
        self.ui.clear()
        self._explanations = {}
        self._prepare_in = PREPARE_SECONDS
        self._counted = self.form.count_demonstrations() if self.form.needs_demonstrations else None
        obstacle = self.form.obstacle()
        try:
            config = self.form.starting_point()
        except UserError as error:
            config, obstacle = load_config(self.form.stage), str(error)
        PlanPanel(self, self.add(Panel(_PLAN, "Plan")).inner, config, obstacle)
        parameters = [p for p in config.stage.spec.parameters.values() if not p.training_only]
        rewards = [p for p in parameters if p.name.startswith(REWARD_PREFIX)]
        physics = [p for p in parameters if p not in rewards]
        self._build_sliders(self.add(Panel(_REWARDS, "Rewards")).inner, rewards, config)
        view, panel = _WORLD.split_top(-(50 + len(physics) * (theme.ROW_HEIGHT + ROW_GAP)), 12)
        if physics:
            self._build_sliders(self.add(Panel(panel, "Physics")).inner, physics, config)
        self._physics = {p.name: config.evaluation_parameters.get(p.name, p.default) for p in physics}
        self._build_preview(view if physics else _WORLD)

        self.add(Panel(_EXPLANATION))
        self.explanation = self.add(Label(_EXPLANATION.inset(theme.GAP, 0)))
        needs_rounds = self.form.needs_demonstrations and obstacle
        words = "Record a round" if needs_rounds else "Start training"
        self.start_button = Button(_START, words, self.start, primary=True)
        self.add_explained(self.start_button, obstacle or self.form.stage.goal)

    def _build_sliders(self, room: Rect, parameters: list[Parameter], config: TrainingConfig) -> None:
        shared = room.rows(len(parameters), ROW_GAP)[0].height
        rows = room.rows(len(parameters), ROW_GAP, min(shared, TALLEST_ROW))
        for row, parameter in zip(rows, parameters, strict=True):
            start = config.evaluation_parameters.get(parameter.name, parameter.default)
            value = self.form.values.get(parameter.name, start)
            change = partial(self._set, parameter.name)
            words = parameter_sentence(parameter)
            if parameter.name.startswith(REWARD_PREFIX):
                slider: Slider = WeightSlider(row, parameter, start, value, change)
                words += " Right of centre is a prize, and left is a cost."
            else:
                slider = setting_slider(row, parameter, value, change)
            if config.varies(parameter.name):
                words += " The recipe varies it, until you set it."
            self.add_explained(slider, words)

    def _build_preview(self, rect: Rect) -> None:
        stage = self.form.stage
        if self._previewed is not stage:
            self._previewed = stage
            self.arenas = ArenaGrid(self.window, rect, stage, (1, 1), lambda _: self._shown_physics)
            with self.window.reporting():
                self.arenas.player = load_player(strongest(stage), stage)
        self.add(self.arenas)
        self.arenas.world.set_parameters(self._shown_physics)
        self.add(Drawing(rect, self._paint_tag))

    @property
    def _shown_physics(self) -> dict[str, float]:
        return self._physics | self.form.values

    def _paint_tag(self, painter: Painter) -> None:
        if self.arenas.player:
            name, view = self.arenas.player.name, self.arenas.rect
            words = f"{name}, with your physics" if self._physics else name
            tag = Rect(view.x + 8, view.y + 8, painter.measure(words, theme.CAPTION) + 24, 24)
            painter.box(tag, theme.GLASS, theme.RADIUS)
            painter.text(tag, words, theme.CAPTION, theme.AI, "center")

    def add_explained(self, widget: Widget, explanation: str) -> None:
        self._explanations[widget] = explanation
        self.add(widget)

    def _set(self, name: str, value: float) -> None:
        self.form.values[name] = value
        self._physics_moved |= name in self._physics
        self.arenas.world.set_parameters({name: value})

    def record(self) -> None:
        physics = self.form.physics()
        self.window.push(PlayScreen(self.window, self.form.stage, [], record=True, parameters=physics))

    def start(self) -> None:
        if obstacle := self.form.obstacle():
            if self.form.method == "continue":
                raise UserError(obstacle)
            self.record()
            return
        config, run = self.form.config(fresh_seed()), self.form.run()
        if run.is_taken():
            raise UserError(f"You already have an agent called {run.id}. Choose another name.")

        def begin() -> None:
            self.form.name = ""
            self.window.push(LiveScreen(self.window, config, run, process=self._ready_process()))

        with_training_extra(self, begin)

    def _ready_process(self) -> TrainerProcess:
        """It is started ahead of a run and kept for the next, so that neither waits for torch to load."""
        if not (self._process and self._process.is_running):
            self._process = TrainerProcess()
        return self._process

    def _save(self) -> None:
        folder, stem = paths.home() / "configs", self.form.run().id
        path, number = folder / f"{stem}.yaml", 1
        while path.exists():
            number += 1
            path = folder / f"{stem}-{number}.yaml"
        write_atomically(path, self.form.config(seed=0).with_every_parameter().to_yaml().encode())
        self.window.toast(f"Saved {path}, for `outlearn train --config`.")
