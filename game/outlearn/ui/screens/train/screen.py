"""The Train screen: what to learn and how, what to reward, and under which physics."""

import math
from functools import partial
from pathlib import Path
from typing import Any

from arcade import key

from outlearn import paths
from outlearn.campaign.medals import fresh_seed
from outlearn.coaching.puzzles import YAML_SUFFIXES, is_puzzle_file
from outlearn.errors import UserError
from outlearn.files import unused_path, write_atomically
from outlearn.levels import Stage, find_stage, level_names
from outlearn.runs import training_extra
from outlearn.runs.config import TrainingConfig, load_config
from outlearn.runs.models import load_player, strongest
from outlearn.runs.process import WarmTrainer
from outlearn.sim.spec import REWARD_PREFIX, Parameter
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import CONTENT, Rect
from outlearn.ui.input import shortcuts
from outlearn.ui.screens.agents.screen import AgentsScreen
from outlearn.ui.screens.arena_grid import ArenaGrid
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.installing import with_training_extra
from outlearn.ui.screens.live.screen import LiveScreen
from outlearn.ui.screens.pupil_looks import current_pupil
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.sharing import announce_saved
from outlearn.ui.screens.train.form import SWITCHES, Form, is_switched_on
from outlearn.ui.screens.train.plan import PlanPanel
from outlearn.ui.screens.train.weights import WeightSlider
from outlearn.ui.widgets import Button, Drawing, Label, Panel, Slider, Toggle, Widget
from outlearn.ui.widgets.parameter_sliders import parameter_sentence, setting_slider
from outlearn.ui.window import GameWindow
from outlearn.ui.window.page import Shortcut
from outlearn.ui.words import AIDS, counted

ROW_GAP = 8
TALLEST_ROW = 80
PREPARE_SECONDS = 0.3  # after the last choice, the trainer gets ready for it

_TOP, _BOTTOM = CONTENT.split_top(-56, 12)
_PLAN, _RIGHT = _TOP.split_left(424, 12)
_REST, _SWITCHES = _RIGHT.split_top(-theme.ROW_HEIGHT, 8)
_REWARDS, _WORLD = _REST.split_left(392, 12)
_SIMPLE_PLAN, _MORE = _PLAN.split_top(-150, 12)
_EXPLANATION, _START = _BOTTOM.split_left(-_WORLD.width, 12)


class TrainScreen(Screen):
    def __init__(self, window: GameWindow, stage: Stage | None = None, method: str | None = None) -> None:
        super().__init__(window, "Train", "an agent of your own")
        stage = stage or find_stage(level_names()[0])
        self.form = Form(stage, method or "ppo")
        self._explanations: dict[Widget, str] = {}
        self._previewed: tuple[Stage, Rect] | None = None
        self._counted: tuple[int, int] | None = None  # the demonstrations on show
        self._physics_moved = False
        self._trainer = WarmTrainer()
        self._prepare_in = math.inf  # seconds
        self._build()
        self.ui.focus = self.start_button

    def on_show(self) -> None:
        self.form.look_again()
        self.choose()

    def on_close(self) -> None:
        self._trainer.end()

    def update(self, seconds: float) -> None:
        self._prepare_in -= seconds
        if self._prepare_in <= 0:
            self._prepare_in = math.inf
            if training_extra.is_installed():
                self._trainer.process.prepare(self.form.stage)
        if self._physics_moved and not self._dragged:  # a slider cannot be replaced in mid-drag
            self._physics_moved = False
            if self._counted and self._counted != self.form.count_demonstrations():
                self.choose()
        self.arenas.update(seconds)
        focus = self.ui.focus
        self.explanation.text = self._explanations.get(focus, "") if focus else ""

    def on_file(self, path: Path) -> bool:
        if path.suffix.lower() not in YAML_SUFFIXES or is_puzzle_file(path):
            return False
        load_config(self.form.stage, path)
        self.form.recipes[path] = f"Your own file, {path.name}."
        self.choose(method="ppo", recipe=path, values={}, switches={})
        return True

    def choose(self, **changes: Any) -> None:
        """Make any changes to the form, and show it afresh."""
        vars(self.form).update(changes)
        with self.ui.keeping_focus():
            self._build()

    def toggle_form(self) -> None:
        self.choose(is_full=not self.form.is_full)
        self.ui.focus = self.start_button

    def _show_hints(self) -> None:
        reset = self.window.binding("restart")
        further: list[Shortcut] = [
            (reset, "Defaults", lambda: self.choose(values={}, switches={}, curriculum=True)),
            (shortcuts.SAVE, "Save the settings", self._save),
        ]
        self.set_hints(
            ((key.UP, key.DOWN), "Move"),
            ((key.LEFT, key.RIGHT), "Change"),
            (shortcuts.TRAIN, "Start", self.start),
            (shortcuts.MORE, "Fewer controls" if self.form.is_full else "All controls", self.toggle_form),
            *(further if self.form.is_full else []),
            (key.ESCAPE, "Back"),
        )

    def _build(self) -> None:
        self._show_hints()
        self.ui.clear()
        self._explanations = {}
        self._prepare_in = PREPARE_SECONDS
        self._counted = self.form.count_demonstrations() if self.form.needs_demonstrations else None
        obstacle = self.form.obstacle()
        try:
            config = self.form.starting_point()
        except UserError as error:
            config, obstacle = load_config(self.form.stage), str(error)
        is_full = self.form.is_full
        PlanPanel(self, self.add(Panel(_PLAN if is_full else _SIMPLE_PLAN, "Plan")).inner, config, obstacle)
        spec = config.stage.spec
        self._physics = {p.name: config.evaluation_parameters.get(p.name, p.default) for p in spec.physics}
        if is_full:
            self._build_preview(self._build_settings(config))
            self._build_switches(config)
        else:
            self._build_ways_further()
            self._build_preview(_RIGHT)

        self.add(Panel(_EXPLANATION))
        self.explanation = self.add(Label(_EXPLANATION.inset(theme.GAP, 0)))
        needs_rounds = self.form.needs_demonstrations and obstacle
        words = "Record a round" if needs_rounds else "Start training"
        self.start_button = Button(_START, words, self.start, primary=True)
        self.add_explained(self.start_button, obstacle or self.form.stage.goal)

    def _build_switches(self, config: TrainingConfig) -> None:
        def switch(name: str, is_on: bool) -> None:
            self.choose(switches=self.form.switches | {name: is_on})

        places = _SWITCHES.columns(len(SWITCHES), 8)
        for place, (name, (_, words)) in zip(places, SWITCHES.items(), strict=True):
            label = AIDS.get(name, name).capitalize()
            toggle = Toggle(place, label, is_switched_on(name, config), partial(switch, name))
            toggle.enabled = self.form.may_switch(name, config)
            self.add_explained(toggle, words)

    def _build_ways_further(self) -> None:
        note, buttons = _MORE.split_top(-theme.ROW_HEIGHT, 8)
        words = f"{current_pupil(self.window).name} keeps your best agent, and wins medals with it."
        if moved := len(self.form.values) + len(self.form.switches):
            words = f"You have changed {counted(moved, 'setting')} under All controls."
        self.add(Label(note.inset(6, 4), words, color=theme.MUTED, wrap=True))
        more, agents = buttons.columns(2, 4)
        self.add_explained(Button(more, "All controls", self.toggle_form), "Rewards, physics, and more.")
        open_agents = partial(AgentsScreen, self.window, train=self.window.pop)
        button = Button(agents, "My agents", lambda: self.window.push(open_agents()))
        self.add_explained(button, "The agents that you have trained so far.")

    def _build_settings(self, config: TrainingConfig) -> Rect:
        """Only those that the method uses. Returns the room that is left."""
        spec, room = config.stage.spec, _REST
        if self.form.uses_rewards:
            rewards = [p for p in spec.parameters.values() if p.name.startswith(REWARD_PREFIX)]
            self._build_sliders(self.add(Panel(_REWARDS, "Rewards")).inner, rewards, config)
            room = _WORLD
        if spec.physics:
            room, panel = room.split_top(-(50 + len(spec.physics) * (theme.ROW_HEIGHT + ROW_GAP)), 12)
            self._build_sliders(self.add(Panel(panel, "Physics")).inner, list(spec.physics), config)
        return room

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
        if self._previewed != (stage, rect):
            self._previewed = stage, rect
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
            words = f"{name}, with your physics" if self.form.is_full and self._physics else name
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
            self.window.push(LiveScreen(self.window, config, run, process=self._trainer.process))

        with_training_extra(self, begin)

    def _save(self) -> None:
        path = unused_path(paths.home() / "configs", self.form.run().id, ".yaml")
        write_atomically(path, self.form.config(seed=0).with_every_parameter().to_yaml().encode())
        announce_saved(self, "Settings saved", path, "Drop it on this screen to train with it again.")
