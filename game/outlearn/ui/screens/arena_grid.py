"""Arenas side by side, all played by one player, round after round."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from outlearn.errors import LevelError, UserError
from outlearn.levels import Stage
from outlearn.players import Player, load_model
from outlearn.players.pupil import Pupil
from outlearn.sim import TICK_SECONDS, Array, Outcome, Score
from outlearn.sim.duel import LOST, WON, outcome_figure
from outlearn.sim.seats import Seat
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes import Figure, make_scene
from outlearn.ui.scenes.runner import Ticker
from outlearn.ui.widgets import Widget
from outlearn.ui.widgets.faces import pupil_color
from outlearn.ui.window import GameWindow

CELL_GAP = 6
CELL_RADIUS = 7
VERDICT_STYLE = theme.Style(14, str(theme.BOLD_FONT))
LINGER_SECONDS = 0.9  # how long an ending stays on show
LONGEST_ROUND_SECONDS = 60.0


def cells(rect: Rect, across: int, down: int) -> list[Rect]:
    return [cell for row in rect.rows(down, CELL_GAP) for cell in row.columns(across, CELL_GAP)]


def paint_corners(painter: Painter, cell: Rect) -> None:
    """Round a scene off, by covering its corners with the background."""
    painter.box(cell.inset(-CELL_GAP / 2), theme.BACKGROUND, CELL_RADIUS + CELL_GAP / 2, outline=CELL_GAP / 2)


def verdict(outcome: Outcome, score: Score | None) -> tuple[str, theme.Color]:
    if outcome.cause in (WON.name, LOST.name) and (score is None or score.to_win):
        words = f"{outcome.cause} {outcome_figure(score, outcome)}" if score else outcome.cause
        return words, theme.GOOD if outcome.success else theme.BAD
    if outcome.success:
        return score.format(outcome.score) if score else "made it", theme.GOOD
    return outcome.cause.replace("_", " "), theme.BAD


def paint_verdict(painter: Painter, cell: Rect, outcome: Outcome, score: Score | None) -> None:
    text, color = verdict(outcome, score)
    painter.box(cell, color, CELL_RADIUS, outline=2)
    width = min(painter.measure(text, VERDICT_STYLE) + 16, cell.width)
    badge = Rect(cell.x, cell.bottom - 22, width, 22)
    painter.box(badge, color, CELL_RADIUS)
    painter.text(badge, text, VERDICT_STYLE, theme.INK, "center")


class ArenaGrid(Widget):
    """The arenas are drawn in every frame, and each round's verdict is painted over them once."""

    def __init__(
        self,
        window: GameWindow,
        rect: Rect,
        stage: Stage,
        shape: tuple[int, int],
        draw_parameters: Callable[[int], Mapping[str, float | Array]],
    ) -> None:
        """`shape` is across and down. `draw_parameters` gives the parameters for that many new rounds."""
        super().__init__(rect)
        self.player: Player | None = None
        self.pupil: Pupil | None = None  # whose looks the player has
        self.speed = 1.0
        self.shows_scores = True  # not where rounds are eased for practice, so that a score would mislead
        self._followed: tuple[Path, float] | None = None
        self._draw_parameters = draw_parameters
        self._cells = cells(rect, *shape)
        options = replace(window.scene_options(), small=len(self._cells) > 1)
        self._scenes = [make_scene(stage, options) for _ in self._cells]
        self._seeds = count(len(self._cells))
        self.world = world = stage.world(len(self._cells))
        world.reset(range(world.arenas), parameters=draw_parameters(world.arenas))
        # Where a seed builds a board, a new one would cost a visible stall.
        self._keeps_seeds = bool(world.layout()) and not stage.is_simple
        self._recent = np.stack([world.state] * 2, axis=1)  # each arena's last two ticks
        self._lingered = np.zeros(world.arenas)
        self._actions: Array | None = None
        self._begun_by: dict[int, Player] = {}  # for each arena's round
        self._ticks, self._ticker = 0, Ticker()

    def update(self, seconds: float) -> None:
        for scene in self._scenes:
            scene.update(seconds)
        if self.player:
            self._lingered += seconds * self.world.ended
            try:
                self._ticker.run_ticks(seconds * self.speed, partial(self._tick, self.player))
            except LevelError:
                self._ticker.hold()  # or it would come again in every frame
                raise

    def follow(self, name: str, stage: Stage, model: Path) -> None:
        """Play this model, if its file has changed. Until it is written, the last one plays on."""
        with suppress(OSError, UserError):
            if (version := (model, model.stat().st_mtime)) != self._followed:
                self.player, self._followed = load_model(name, stage, model.read_bytes()), version

    def seat(self, opponent: Player) -> None:
        """In a duel, take over the other seats, in mid-match."""
        assert isinstance(self.world, Seat)
        self.world.opponent = opponent

    def restart(self, rows: Array | None = None) -> None:
        world = self.world
        rows = np.arange(world.arenas) if rows is None else rows
        seeds = world.state["seed"][rows] if self._keeps_seeds else [next(self._seeds) for _ in rows]
        world.reset(seeds, rows, self._draw_parameters(len(rows)))
        self._lingered[rows] = 0
        self._actions, self._ticks = None, 0  # a new round starts with a decision of its own
        self._recent[rows] = world.state[rows, None]
        for row in rows:
            self._scenes[row].reset()
        self.refresh()

    def draw(self, painter: Painter) -> None:
        color = pupil_color(self.pupil) if self.pupil else theme.AI
        for scene, cell, states in zip(self._scenes, self._cells, self._recent, strict=True):
            time = math.inf if states[-1]["ending"] else self._ticker.between
            scene.draw(painter, cell, Figure(states, time, color=color, pupil=self.pupil))
        super().draw(painter)

    def paint(self, painter: Painter) -> None:
        for cell in self._cells:
            paint_corners(painter, cell)
        score = self.world.spec.score if self.shows_scores else None
        for row in np.flatnonzero(self.world.ended).tolist():
            paint_verdict(painter, self._cells[row], self.world.outcome(row), score)

    def _tick(self, player: Player) -> None:
        world = self.world
        if self._actions is None or self._ticks % player.period == 0:
            is_long = world.state["tick"] * TICK_SECONDS > LONGEST_ROUND_SECONDS
            is_stuck = is_long & (world.state["progress"] < 0.5) & world.spec.tracks_progress
            due = is_stuck | (self._lingered > LINGER_SECONDS)
            if due.any():
                self.restart(np.flatnonzero(due))
            self._actions = self._decide(player)
        ended_before = world.ended.sum()
        world.step(self._actions, ticks=1)
        self._ticks += 1
        self._recent[:, 0] = self._recent[:, 1]
        self._recent[:, 1] = world.state
        if world.ended.sum() > ended_before:
            self.refresh()

    def _decide(self, newest: Player) -> Array:
        """A model with memory plays its rounds out, since a newer one would not know what it has seen."""
        world = self.world
        if not newest.memory_width:
            return newest.act(world)
        self._begun_by |= dict.fromkeys(np.flatnonzero(world.state["tick"] == 0).tolist(), newest)
        actions = {player: player.act(world) for player in set(self._begun_by.values())}
        return np.stack([actions[self._begun_by[row]][row] for row in range(world.arenas)])
