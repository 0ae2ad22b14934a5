"""One agent's results, or several side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from outlearn.errors import UserError
from outlearn.runs.folders import Point, Run, RunInfo
from outlearn.sim.spec import REWARD_PREFIX
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.screens.live import curves
from outlearn.ui.screens.live.figures import FIGURES_HEIGHT
from outlearn.ui.widgets import Widget
from outlearn.ui.widgets.marks import paint_figures
from outlearn.ui.words import (
    AIDS,
    capitalized,
    counted,
    lineage_phrases,
    method_words,
    stage_spec,
    stage_words,
    trained_physics_words,
)

ROW_HEIGHT = 24
LABEL_WIDTH = 88
COMPARED = ("Success", "Score", "Steps to best", "Inherited steps")
# Those that the Train screen or a puzzle offers. Any other goes by the last part of its key.
SETTING_TITLES = {
    "gamma": "Foresight",
    "beta": "Urge to explore",
    "epsilon": "Largest change",
    "lambd": "Trust in outcomes",
    "num_epoch": "Passes over each batch",
    "num_layers": "Layers",
    "max_steps": "Step limit",
    "max_seconds": "Time limit, in seconds",
    "demos": "Studied recordings",
    "init": "Started from",
    "trainer_type": "Learner",
}


@dataclass(eq=False)
class ListedRun:
    """A run as it is listed. Nothing is read until it is shown. If it cannot be, `problem` says why."""

    run: Run
    problem: str = ""

    @cached_property
    def info(self) -> RunInfo | None:
        try:
            return self.run.info()
        except UserError as error:
            self.problem = str(error)
            return None

    @cached_property
    def history(self) -> list[Point]:
        return self.run.history()

    @cached_property
    def results(self) -> dict[str, str]:
        if not self.info:
            return {}
        try:
            score, best = self.run.config().stage.spec.score, self.info.best
            status = self.run.status()
        except UserError as error:
            self.problem = str(error)
            return {}
        return {
            "Success": f"{best.success_rate:.0%}" if best else "–",
            "Score": score.format(best.mean_score) if best and best.mean_score is not None else "–",
            "Steps to best": curves.amount(best.steps) if best else "–",
            "Inherited steps": curves.amount(self.info.lineage.inherited_steps),
            "Status": status,
        }


class Details(Widget):
    def __init__(self, rect: Rect) -> None:
        super().__init__(rect)
        self.selected: ListedRun | None = None
        self.shown: list[tuple[ListedRun, theme.Color]] = []
        self.differences: dict[str, list[Any]] = {}

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, theme.PANEL, theme.RADIUS)
        room, selected = self.rect.inset(theme.GAP), self.selected
        if selected and not selected.results:
            painter.paragraph(room, selected.problem, color=theme.BAD)
        elif len(self.shown) > 1:
            self._paint_comparison(painter, room)
        elif selected and selected.info:
            _paint_one(painter, room, selected.info, selected.results)

    def _paint_comparison(self, painter: Painter, room: Rect) -> None:
        """Results, then the settings that differ, with rewards and physics first."""
        agents = [agent for agent, _ in self.shown]
        table: list[tuple[str, Sequence[str]]] = [("", [agent.run.id for agent in agents])]
        table += [(name, [agent.results[name] for agent in agents]) for name in COMPARED]
        for name in sorted(self.differences, key=lambda name: not name.startswith("environment_parameters")):
            values = [_setting_text(name, value) for value in self.differences[name]]
            table.append((_setting_title(name, agents), values))
        rows = room.rows(int(room.height // ROW_HEIGHT), 0)
        if len(table) > len(rows):
            table[len(rows) - 1 :] = [(f"and {len(table) - len(rows) + 1} more settings", ())]
        for row, (name, cells) in zip(rows, table, strict=False):
            left, right = row.split_left(190, 4)
            painter.text(left, name, theme.SMALL, theme.MUTED)
            places = right.columns(len(agents), 6)
            for place, value, (_, color) in zip(places, cells, self.shown, strict=False):
                painter.text(place, value, theme.SMALL, theme.TEXT if name else color, "right")


def _setting_title(key: str, agents: Sequence[ListedRun]) -> str:
    section, _, name = key.partition(".")
    if section == "environment_parameters":
        for agent in agents:
            spec = stage_spec(agent.info.stage) if agent.info else None
            if spec and name in spec.parameters:
                title = spec.parameters[name].title
                return f"Reward: {title}" if name.startswith(REWARD_PREFIX) else capitalized(title)
    last = key.rpartition(".")[2]
    if section == "reward_signals" and (aid := AIDS.get(name.partition(".")[0])):
        return capitalized(f"{aid}: {last.replace('_', ' ')}")
    return SETTING_TITLES.get(last, capitalized(last.replace("_", " ")))


def _setting_text(key: str, value: object) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if key.endswith(("method", "trainer_type")):
        return method_words(str(value))
    if key.endswith("stage"):
        return stage_words(str(value))
    return f"{value:g}" if isinstance(value, float) else str(value)


def _paint_one(painter: Painter, room: Rect, info: RunInfo, results: dict[str, str]) -> None:
    figures, rest = room.split_top(FIGURES_HEIGHT, 12)
    paint_figures(painter, figures, list(results.items())[:3])
    facts = {
        "Learned": f"by {method_words(info.method)}, with seed {info.seed}",
        "Status": f"{results['Status']} at {curves.amount(info.steps)} steps",
        "Tested": f"on {counted(info.best.episodes, 'round')}" if info.best else "not yet",
        "Started": info.local_time,
        "Physics": trained_physics_words(stage_spec(info.stage), info) or "the stage's own",
    }
    for name, value in facts.items():
        row, rest = rest.split_top(ROW_HEIGHT, 0)
        left, right = row.split_left(LABEL_WIDTH)
        painter.text(left, name, theme.SMALL, theme.MUTED)
        painter.text(right, value, theme.SMALL)
    left, right = rest.split_left(LABEL_WIDTH)
    painter.text(left.split_top(ROW_HEIGHT, 0)[0], "Origin", theme.SMALL, theme.MUTED)
    unaided = "from scratch" if info.lineage.complete else "not recorded"
    painter.paragraph(right.moved(0, 2), "; ".join(lineage_phrases(info.lineage)) or unaided, theme.SMALL)
