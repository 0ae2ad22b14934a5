"""One agent's results, or several side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from outlearn.errors import UserError
from outlearn.runs.folders import Point, Run, RunInfo
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.screens.live import curves
from outlearn.ui.screens.live.figures import FIGURES_HEIGHT
from outlearn.ui.widgets import Widget
from outlearn.ui.widgets.marks import paint_figures

ROW_HEIGHT = 22
LABEL_WIDTH = 70
COMPARED = ("Success", "Score", "Best at", "Inherited")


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
            "Best at": curves.amount(best.steps) if best else "–",
            "Inherited": curves.amount(self.info.lineage.inherited_steps),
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
            words = name.split(".", 1)[-1].replace("_", " ").replace(".", " ").capitalize()
            table.append((words, [_setting_text(value) for value in self.differences[name]]))
        rows = room.rows(int(room.height // ROW_HEIGHT), 0)
        if len(table) > len(rows):
            table[len(rows) - 1 :] = [(f"and {len(table) - len(rows) + 1} more settings", ())]
        for row, (name, values) in zip(rows, table, strict=False):
            left, right = row.split_left(160, 4)
            painter.text(left, name, theme.SMALL, theme.MUTED)
            places = right.columns(len(agents), 6)
            for place, value, (_, color) in zip(places, values, self.shown, strict=False):
                painter.text(place, value, theme.SMALL, theme.TEXT if name else color, "right")


def _setting_text(value: object) -> str:
    if value is None:
        return "–"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _paint_one(painter: Painter, room: Rect, info: RunInfo, results: dict[str, str]) -> None:
    figures, rest = room.split_top(FIGURES_HEIGHT, 12)
    paint_figures(painter, figures, list(results.items())[:3])
    tested = f"tested on {info.best.episodes} rounds" if info.best else "not tested yet"
    facts = {
        "Method": f"{info.method}, from the recipe {info.recipe}, seed {info.seed}",
        "Status": f"{results['Status']} at {curves.amount(info.steps)} steps; {tested}",
        "Started": info.local_time,
        "Physics": info.physics_text or "the stage's own",
    }
    for name, value in facts.items():
        row, rest = rest.split_top(ROW_HEIGHT, 0)
        left, right = row.split_left(LABEL_WIDTH)
        painter.text(left, name, theme.SMALL, theme.MUTED)
        painter.text(right, value, theme.SMALL)
    left, right = rest.split_left(LABEL_WIDTH)
    painter.text(left.split_top(ROW_HEIGHT, 0)[0], "Lineage", theme.SMALL, theme.MUTED)
    painter.paragraph(right, info.lineage.text, theme.SMALL)
