"""My agents: list, compare, race, resume, rename and delete training runs."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from arcade import key

from outlearn.errors import UserError
from outlearn.levels.stage import needs_file
from outlearn.players import load_model
from outlearn.runs.folders import MAX_ID_LENGTH, Run, list_runs
from outlearn.runs.resuming import differing_settings, resumed_config
from outlearn.ui import theme
from outlearn.ui.graphics.layout import CONTENT
from outlearn.ui.input import shortcuts
from outlearn.ui.screens.agents.details import Details, ListedRun
from outlearn.ui.screens.agents.timeline import TimelineScreen
from outlearn.ui.screens.arena_grid import ArenaGrid
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.installing import with_training_extra
from outlearn.ui.screens.live import curves, rounds
from outlearn.ui.screens.live.screen import LiveScreen
from outlearn.ui.widgets import Button, Column, Label, LineChart, Panel, ScrollList, TextField
from outlearn.ui.widgets.lists import Cell
from outlearn.ui.window import GameWindow
from outlearn.ui.window.page import Shortcut
from outlearn.ui.words import stage_words

MOST_PINNED = len(theme.GHOSTS) - 1
SETTLE_SECONDS = 0.15  # before the selected agent plays, so that scrolling past it loads nothing
EXTRA_SECONDS = (30, 120, 600)
NO_AGENTS = "No agents yet. Train your first one: it takes less than a minute."
COLUMNS = (
    Column("Agent", 2),
    Column("Stage", 4),
    Column("Success", 1.25, "right"),
    Column("Trained", 1.25, "right"),
)


class AgentsScreen(Screen):
    def __init__(self, window: GameWindow, train: Callable[[], object]) -> None:
        """`train` leads to the Train screen."""
        super().__init__(window, "My agents")
        self.pinned: list[Run] = []
        self.arenas: ArenaGrid | None = None
        self._arenas_in = math.inf
        top, footer = CONTENT.split_top(-theme.ROW_HEIGHT, 12)
        left, right = top.split_left(640, 12)
        left, self._stage_rect = left.split_top(270, 12)
        chart, details = right.split_top(200, 12)
        self._idle = self.add(Panel(self._stage_rect))
        race = self._on_selected(partial(rounds.race, window))
        self.list = self.add(ScrollList[ListedRun](left, [], self._cells, COLUMNS, empty=NO_AGENTS))
        self.list.on_select, self.list.on_activate = lambda _: self._show(), lambda _: race()
        self.chart = self.add(LineChart(chart, "Success", y_range=(0, 1), empty=""))
        self.chart.describe_x, self.chart.describe_y = curves.duration, "{:.0%}".format
        self.details = self.add(Details(details))
        actions = (
            (shortcuts.PLAY, "Race it", race),
            (shortcuts.WATCH, "Watch", self._on_selected(partial(rounds.watch, window))),
            (shortcuts.MORE, "Timeline", self._on_selected(self._open_timeline)),
            (shortcuts.COMPARE, "Compare", self._on_selected(self._pin)),
            (shortcuts.TRAIN, "Train more", self._on_selected(self._offer_resume)),
            (shortcuts.RENAME, "Rename", self._on_selected(self._ask_name)),
            (shortcuts.DELETE, "Delete", self._on_selected(self._confirm_delete)),
        )
        *places, last = footer.columns(len(actions) + 1, 4)
        self._buttons = self.ui.add_buttons(places, {words: action for _, words, action in actions})
        self._buttons[0].primary = True
        self.train_button = self.add(Button(last, "Train another", train))
        self._shortcuts: Sequence[Shortcut] = actions
        self._shortcuts_with_none: Sequence[Shortcut] = [(shortcuts.TRAIN, "Train one", train)]

    def on_show(self) -> None:
        self._reload(self.list.selected.run if self.list.selected else None)

    def update(self, seconds: float) -> None:
        self._arenas_in -= seconds
        if self._arenas_in <= 0:
            self._show_playing()
        self._idle.visible = not self.arenas
        if self.arenas:
            self.arenas.update(seconds)

    def _on_selected(self, action: Callable[[Run], object]) -> Callable[[], object]:
        return lambda: action(self.list.selected.run) if self.list.selected else None

    def _reload(self, selected: Run | None) -> None:
        runs = list_runs()
        self.pinned = [run for run in self.pinned if run in runs]
        self.list.items = [ListedRun(run) for run in runs]
        nearest = min(self.list.index, max(len(runs) - 1, 0))
        self.list.index = runs.index(selected) if selected in runs else nearest
        for button in self._buttons:
            button.enabled = bool(runs)
        self.train_button.text = "Train another" if runs else "Train one"
        if not runs:
            self.ui.focus = self.train_button
        self.set_title(self.title, f"{len(runs)} trained" if runs else "")
        self.set_hints(*(self._shortcuts if runs else self._shortcuts_with_none), (key.ESCAPE, "Back"))
        self._show()

    @property
    def _shown(self) -> list[tuple[ListedRun, theme.Color]]:
        """The selected agent and the pinned ones, each with its colour."""
        listed = {agent.run: agent for agent in self.list.items}
        pinned = [(listed[run], color) for run, color in zip(self.pinned, theme.GHOSTS[1:], strict=False)]
        selected = self.list.selected
        return [(selected, theme.AI), *pinned] if selected and selected.run not in self.pinned else pinned

    def _show(self) -> None:
        shown = [(agent, color) for agent, color in self._shown if agent.results]
        self.list.refresh()
        self._arenas_in = SETTLE_SECONDS
        self.details.selected, self.details.shown, self.details.differences = self.list.selected, shown, {}
        self.chart.series = [curves.tested_success(a.run.id, a.history, color) for a, color in shown]
        self.chart.x_range = curves.time_range(*(agent.history for agent, _ in shown))
        if len(shown) > 1:
            self.details.differences = differing_settings([agent.run for agent, _ in shown])

    def _show_playing(self) -> None:
        if self.arenas:
            self.ui.remove(self.arenas)
        self.arenas, self._arenas_in, agent = None, math.inf, self.list.selected
        if agent and agent.results and agent.run.best_model.is_file():
            config = agent.run.config()
            if not config.stage.is_playable:
                self.window.toast(str(needs_file(config.stage.title)))
                return
            player = load_model(agent.run.id, config.stage, agent.run.best_model)
            physics = rounds.changed_physics(config)
            self.arenas = ArenaGrid(self.window, self._stage_rect, config.stage, (2, 1), lambda _: physics)
            self.arenas.player = player
            self.add(self.arenas)

    def _cells(self, agent: ListedRun) -> list[Cell]:
        info, run = agent.info, agent.run
        name = run.id, theme.GHOSTS[1 + self.pinned.index(run)] if run in self.pinned else theme.TEXT
        if not info:
            return [name, ("cannot be read", theme.BAD)]
        success = f"{info.best.success_rate:.0%}" if info.best else "–"
        stage = stage_words(info.stage) + (", other physics" if info.physics_text else "")
        return [name, (stage, theme.MUTED), success, (curves.duration(info.train_seconds), theme.MUTED)]

    def _open_timeline(self, run: Run) -> None:
        self.window.push(TimelineScreen(self.window, run))

    def _pin(self, run: Run) -> None:
        others = [pinned for pinned in self.pinned if pinned != run]
        self.pinned = others if run in self.pinned else [*others, run][-MOST_PINNED:]
        if self.pinned == [run]:
            self.window.toast("Now choose another agent to compare it with.")
        self._show()

    def _offer_resume(self, run: Run) -> None:
        def resume(seconds: int) -> None:
            info, limit = run.info(), run.config().behavior.max_steps
            # A run that has used all its steps gets enough new ones to fill the time.
            needed = int(info.steps * (1 + seconds / max(info.train_seconds, 0.1)))
            max_steps = max(limit, needed) if info.steps >= limit else limit
            config = resumed_config(run, run.stage(), max_seconds=seconds, max_steps=max_steps)
            live = partial(LiveScreen, self.window, config, run, resume=True)
            with_training_extra(self, lambda: self.window.push(live()))

        if run.is_training():
            raise UserError(f"{run.id} is training in another window. Stop it there first.")
        if run.info().ending == "finished":
            raise UserError(f"{run.id} has nothing left to copy. To improve it, train a new agent from it.")
        answers = {curves.duration(seconds): partial(resume, seconds) for seconds in EXTRA_SECONDS}
        self.ask("Train more", f"{run.id} goes on from where it stopped. For how much longer?", answers)

    def _ask_name(self, run: Run) -> None:
        def rename(name: str) -> None:
            renamed = run.rename(name.strip())
            self.pinned = [renamed if pinned == run else pinned for pinned in self.pinned]
            self.dialog = None
            self._reload(renamed)

        field, note = self.open_dialog("Rename", 560, 190).split_top(theme.ROW_HEIGHT, 10)
        self.top_layer.add(TextField(field, "", run.id, on_submit=rename, max_length=MAX_ID_LENGTH))
        advice = "Enter renames it, and Esc leaves it as it is."
        self.top_layer.add(Label(note, advice, theme.SMALL, theme.MUTED))

    def _confirm_delete(self, run: Run) -> None:
        def delete() -> None:
            run.delete()
            self._reload(None)

        message = f"{run.id} and all its models will be gone for good."
        self.confirm("Delete this agent?", message, "Delete", delete)
