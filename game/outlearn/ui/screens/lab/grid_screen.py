"""The grid-world lab: paint a board, set the rewards, and watch a table of values learn."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any

from arcade import key

from outlearn.lab.grid import End, Grid, Tile, Walk
from outlearn.lab.learners import Algorithm, Learner, Ties
from outlearn.lab.pace import SPEEDS, Pace, Speed
from outlearn.lab.stories import STORIES, Story
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, sounds
from outlearn.ui.graphics.layout import CONTENT, HEADER, Rect
from outlearn.ui.input import shortcuts
from outlearn.ui.input.steering import steered_arrow
from outlearn.ui.screens.lab import readouts
from outlearn.ui.screens.lab.board import BoardView, GridBoard
from outlearn.ui.screens.lab.grid_brush import ARROW_ACTIONS, GridBrush
from outlearn.ui.screens.lab.saving_screen import SavingScreen
from outlearn.ui.widgets import Choice, Drawing, Label, LineChart, Panel, Slider, Toggle
from outlearn.ui.window import GameWindow
from outlearn.ui.window.page import Shortcut

BOARD_WIDTH, BOARD_HEIGHT = 660, 462
FIRST_SPEED = SPEEDS[2]
FASTEST_WITH_SUMS = 10  # moves a second, up to which each update is written out
READOUT_FRAMES = 12  # between renewals of each readout; they take turns
BRUSHES = (Tile.WALL, Tile.TRAP, Tile.START, Tile.FINISH, Tile.FLOOR)
# The part of the learner and its field; the label; the lowest value, the highest and the step.
SLIDERS = (
    ("settings", "exploration", "ε  random moves", 0.0, 1.0, 0.01),
    ("settings", "learning_rate", "α  learning rate", 0.0, 1.0, 0.05),
    ("settings", "discount", "γ  discount", 0.0, 0.99, 0.01),
    ("rewards", "step", "Reward for a step", -0.5, 0.5, 0.01),
    ("rewards", "trap", "Reward for a trap", -5.0, 5.0, 0.1),
    ("rewards", "finish", "Reward for the finish", -5.0, 5.0, 0.1),
    ("rewards", "new_cell", "Bonus for a new cell", 0.0, 1.0, 0.01),
)
name_of = attrgetter("value")


def _brush_name(tile: Tile) -> str:
    return f"Paint: {tile.name.lower()}"


class GridScreen(SavingScreen):
    def __init__(self, window: GameWindow, story: Story) -> None:
        super().__init__(window, "Grid world")
        self._frames = 0
        self._open(story)
        self.ui.focus = self._speed

    @property
    def learner(self) -> Learner:
        return self.pace.learner

    def _open(self, story: Story) -> None:
        self.seed = 0
        learner = Learner(self.work.board(story), story.rewards, story.settings, self.seed)
        self.story, self.pace = story, Pace(learner, FIRST_SPEED)
        self.ui.clear()
        left, right = CONTENT.split_left(BOARD_WIDTH)
        board, notes = left.split_top(BOARD_HEIGHT, 8)
        picker = Rect(right.x + right.width / 2 - 60, HEADER.y + 14, right.width / 2 + 60, 36)
        self.add(Choice(picker, "", STORIES, story, self._open, attrgetter("title")))
        watch, terms = self.add(Panel(notes)).rect.inset(14, 7).split_top(-16, 0)
        self.add(Label(watch, story.watch, theme.SMALL, wrap=True))
        self._terms = self.add(Label(terms, "", theme.CAPTION, theme.FAINT))
        self._add_controls(self._add_readouts(right))
        self.board = GridBoard(self.ui, board, self.learner, self._view.value)
        self.grid_brush = self.add(GridBrush(self.board, self._change))
        self._renew()

    def _add_readouts(self, room: Rect) -> Rect:
        tally, room = room.split_top(58, 6)
        charts, room = room.split_top(152, 6)
        line, room = room.split_top(30, 6)
        figures = self.add(Drawing(tally, lambda painter: readouts.paint_tally(painter, tally, self.learner)))
        left, right = charts.columns(2, 6)
        returns = self.add(LineChart(left, "Total reward", empty="No episode yet"))
        moves = self.add(LineChart(right, "Moves", empty="No episode yet"))
        self._renewals: tuple[Callable[[], object], ...] = (
            figures.refresh,
            lambda: readouts.plot(returns, self.learner.returns, theme.AI),
            self._write_line,
            lambda: readouts.plot(moves, self.learner.lengths, theme.MUTED),
        )
        self.add(Panel(line, color=theme.INK))
        self.line = self.add(Label(line.inset(10, 0), "", theme.SMALL, align="center"))
        return room

    def _add_controls(self, room: Rect) -> None:
        rows, settings = room.rows(3 + len(SLIDERS), 3), self.learner.settings
        (method, speed), (ties, view), (brush, exact) = (row.columns(2, 3) for row in rows[:3])
        self._speed = self.add(Choice(speed, "", SPEEDS, FIRST_SPEED, self._set_speed, attrgetter("name")))
        self._view = self.add(Choice(view, "", [*BoardView], BoardView.POLICY, self._renew, name_of))
        self._exact = self.add(Toggle(exact, "Exact answer", value=False, on_change=self._renew))
        self.add(Choice(method, "", [*Algorithm], settings.method, self._set_method, name_of))
        set_ties = partial(self._tune, "settings", "ties")
        self.add(Choice(ties, "", [*Ties], settings.ties, set_ties, lambda way: f"Ties {way.value}"))
        self._brush = self.add(Choice(brush, "", BRUSHES, Tile.WALL, self._set_brush, _brush_name))
        for row, (part, field, label, low, high, step) in zip(rows[3:], SLIDERS, strict=True):
            value, change = getattr(getattr(self.learner, part), field), partial(self._tune, part, field)
            self.add(Slider(row, label, low, high, value, change, step, readouts.signed))

    def _change_speed(self, way: int) -> None:
        place = SPEEDS.index(self.pace.speed) + way
        if 0 <= place < len(SPEEDS):
            self.pace.speed = self._speed.value = SPEEDS[place]

    def _set_speed(self, speed: Speed) -> None:
        self.pace.speed = speed

    def _set_brush(self, tile: Tile) -> None:
        self.grid_brush.brush = tile

    def _set_method(self, method: Algorithm) -> None:
        self._tune("settings", "method", method)
        self._forget(self.seed)

    def _tune(self, part: str, field: str, value: Any) -> None:
        setattr(self.learner, part, replace(getattr(self.learner, part), **{field: value}))
        self._change(self.learner.grid)

    def _change(self, grid: Grid) -> None:
        if grid != self.learner.grid:
            self.work.keep_board(self.story, grid)
            self.save_soon()
        self.learner.change(grid, self.learner.rewards, self.learner.settings)
        self.pace.last = None
        self._set_walking(walking=self.board.walk is not None)

    def _offer_undo(self) -> None:
        message = "The story's own board comes back, and yours is gone for good."
        self.confirm("Undo all your painting?", message, "Undo", partial(self._change, self.story.grid))

    def _forget(self, seed: int) -> None:
        old, self.seed = self.learner, seed
        self.board.learner = Learner(old.grid, old.rewards, old.settings, seed)
        self.pace = Pace(self.board.learner, self.pace.speed, self.pace.running)
        self._renew()

    def _set_walking(self, *, walking: bool) -> None:
        learner, limit = self.learner, self.learner.settings.move_limit
        self.board.walk = Walk(learner.grid, learner.rewards, limit) if walking else None
        self.grid_brush.refresh()
        self._renew()

    def _renew(self, *_: object) -> None:
        """Show at once all that follows from a change of the rules or the view."""
        learner, board, settings = self.learner, self.board, self.learner.settings
        board.view = self._view.value
        board.exact = learner.grid.solve(learner.rewards, settings.discount) if self._exact.value else None
        board.exact_path = learner.greedy_walk(board.exact.action_values.tolist()).path if board.exact else []
        board.update(0.0, everything=True)
        self._terms.text = (
            f"Budget {self.story.budget} episodes of up to {settings.move_limit:,} moves  ·  "
            f"ties {settings.ties.value}  ·  seed {self.seed}"
        )
        self.set_title(self.title, "" if learner.grid == self.story.grid else "Your own board")
        for renew in self._renewals:
            renew()
        self._show_hints()

    def _write_line(self) -> None:
        pace, board, cursor = self.pace, self.board, self.grid_brush.cursor
        slow = not pace.speed.counts_episodes and pace.speed.per_second <= FASTEST_WITH_SUMS
        on_floor = self.learner.grid.tiles[cursor] in (Tile.FLOOR, Tile.START)
        if board.walk:
            self.line.text = readouts.walk_line(board.walk)
        elif self.grid_brush.focused and on_floor and self.learner.grid.shortest:
            self.line.text = readouts.cell_line(cursor, self.learner, board.exact)
        elif pace.last and not pace.goal and (slow or not pace.running):
            self.line.text = readouts.update_line(pace.last, self.learner)
        else:
            self.line.text = readouts.policy_line(self.learner)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        if not self.board.walk:
            self.pace.advance(seconds)
        self.board.update(seconds)
        self._frames += 1
        turn, rest = divmod(self._frames % READOUT_FRAMES, READOUT_FRAMES // len(self._renewals))
        if not rest:
            self._renewals[turn]()
        self._show_hints()

    def _show_hints(self) -> None:
        binding = self.window.binding
        walk, watch = partial(self._set_walking, walking=True), partial(self._set_walking, walking=False)
        if self.board.walk:
            self.set_hints(
                (tuple(ARROW_ACTIONS), "Walk"),
                (binding("restart"), "Restart", walk),
                (shortcuts.WATCH, "Watch the learner", watch),
                (key.ESCAPE, "Back", watch),
            )
            return
        grid, goal = self.learner.grid, self._next_goal()
        undo: Shortcut = (shortcuts.UNDO, "Undo painting", self._offer_undo)
        self.set_hints(
            (binding("pause"), "Pause" if self.pace.running else "Play", self.pace.toggle),
            (binding("step"), "Step", self.pace.step),
            (shortcuts.SKIP, f"Skip to {goal:,}", partial(self.pace.hurry_to, goal)),
            (binding("slower"), "", partial(self._change_speed, -1)),
            (binding("faster"), "", partial(self._change_speed, 1)),
            (binding("restart"), "", partial(self._forget, self.seed)),
            (binding("new_round"), "Start afresh", partial(self._forget, self.seed + 1)),
            (shortcuts.PLAY, "Walk it", walk),
            (shortcuts.TOOL, "", partial(self._brush.turn, 1)),
            (shortcuts.DELETE, "Clear", lambda: self._change(self.learner.grid.cleared())),
            undo if grid != self.story.grid else (key.ENTER, "Paint"),
            (key.ESCAPE, "Back"),
        )

    def _next_goal(self) -> int:
        return (self.learner.episodes // self.story.budget + 1) * self.story.budget

    def press(self, symbol: int, modifiers: int = 0) -> None:
        action = ARROW_ACTIONS.get(steered_arrow(self.window, symbol))
        if self.board.walk and action is not None and not self.dialog:
            self._walk(self.board.walk, action)
        else:
            super().press(symbol, modifiers)

    def _walk(self, walk: Walk, action: int) -> None:
        if not walk.end:
            walk.move(action)
            SPEAKER.play({None: sounds.BLIP, End.FINISHED: sounds.VICTORY}.get(walk.end, sounds.LOSS))
            self._write_line()

    def on_key(self, symbol: int, modifiers: int) -> bool:
        if not super().on_key(symbol, modifiers):
            return False
        if self.grid_brush.focused:  # the line must show what the key did, and not the cursor's cell
            self.ui.focus = self._speed
        self._write_line()
        return True

    def on_hover(self, x: float, y: float) -> None:
        if not self.grid_brush.point_at(x, y) and self.grid_brush.focused:
            self.ui.focus = self._speed
