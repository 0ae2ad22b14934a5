"""The grid world on screen: a widget for each cell, so that only those that changed are painted again."""

import math
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

import numpy as np

from outlearn.lab.grid import OFFSETS, Tile, Walk
from outlearn.lab.learners import Learner
from outlearn.sim.markov import Array, Solution
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.theme import Color, faded, mixed
from outlearn.ui.widgets import Drawing, Layer, Widget
from outlearn.ui.widgets.marks import paint_open_arrow

CELLS_PER_FRAME = 8  # painted anew, at most
TRAIL_MOVES = 24
GLIDE_RATE = 22.0  # per second, at which a walker closes on its cell
SHADES = 16
EXACT = theme.VIOLET
FLOOR, WALL = theme.RAISED, (96, 110, 156)
# Of a cell's side. Its numbers are part of the picture, and keep their size at any text size.
VALUE_SIZE, WEDGE_VALUE_SIZE = 0.23, 0.19

# By action: left, up, down, right.
WEDGES = (
    ((0, 0.03), (0.94, 0.5), (0, 0.97)),
    ((0.03, 0), (0.5, 0.94), (0.97, 0)),
    ((0.03, 1), (0.5, 0.06), (0.97, 1)),
    ((1, 0.03), (0.06, 0.5), (1, 0.97)),
)
TIPS = (WEDGES[3], WEDGES[2], WEDGES[1], WEDGES[0])
SPIKES = ((0, 1), (0.17, 0.2), (0.33, 0.85), (0.5, 0), (0.67, 0.85), (0.83, 0.2), (1, 1))
FLAG = ((0, 0), (1, 0.28), (0.13, 0.58), (0.13, 1), (0, 1))


class BoardView(Enum):
    POLICY = "Best moves"
    ACTION_VALUES = "All four values"
    VISITS = "Visits"


class Look(NamedTuple):
    """All that a cell shows."""

    tile: Tile
    shades: tuple[int, ...] = ()  # one for the cell, or one for each action; from -SHADES to SHADES
    numbers: tuple[str, ...] = ()  # likewise
    arrow: int | None = None
    exact_actions: tuple[int, ...] = ()
    exact_number: str = ""
    heat: bool = False


def brief(value: float) -> str:
    """A number in at most four characters."""
    size = abs(value)
    if size < 0.005:
        return "0"
    sign = "−" if value < 0 else ""
    if size < 0.995:
        return sign + f"{size:.2f}".removeprefix("0")
    return sign + (f"{size:.1f}" if size < 9.95 else f"{size:.0f}")


def count_text(count: int) -> str:
    if count >= 1e6:
        return f"{count / 1e6:.1f}M"
    return f"{count // 1000}k" if count >= 1e4 else str(count)


class Cell(Widget):
    look = Look(Tile.FLOOR)

    def paint(self, painter: Painter) -> None:
        look, rect, size = self.look, self.rect, self.rect.width
        if look.tile is Tile.WALL:
            for course, row in enumerate(rect.rows(3, size / 24)):
                for brick in row.split_left(size * (0.3 if course % 2 else 0.64), size / 24):
                    painter.box(brick, WALL, 3, fade_to=mixed(WALL, theme.INK, 0.25))
        elif look.tile is Tile.TRAP:
            painter.box(rect, theme.INK, 6, fade_to=mixed(theme.INK, theme.BAD, 0.35))
            painter.icon(rect.centered(0.64 * size, 0.46 * size), SPIKES, theme.BAD)
        elif look.tile is Tile.FINISH:
            painter.box(rect, theme.GOOD, 6)
            painter.icon(rect.centered(0.42 * size, 0.56 * size).moved(0.04 * size, 0), FLAG, theme.INK)
        elif len(look.shades) > 1:
            self._paint_action_values(painter)
        else:
            self._paint_whole(painter)
        if look.tile is Tile.START:
            painter.box(rect, theme.TEXT, 6, outline=2)
        for action in look.exact_actions:
            across, down = OFFSETS[action]
            tip = rect.centered(14 - 6 * abs(across), 14 - 6 * abs(down))
            # Off centre, to keep clear of the numbers.
            out, aside = size / 2 - 3, 0.36 * size if down or len(look.shades) > 1 else 0
            tip = tip.moved(across * out + down * aside, down * out - across * aside)
            painter.icon(tip, TIPS[action], EXACT)

    def _paint_action_values(self, painter: Painter) -> None:
        look, rect, size = self.look, self.rect, self.rect.width
        for action, (across, down) in enumerate(OFFSETS):
            half = rect.centered(size / (1 + abs(across)), size / (1 + abs(down)))
            painter.icon(half.moved(across * size / 4, down * size / 4), WEDGES[action], self._tint(action))
        # There is no room for an arrow among four numbers, so the best of them is lit instead.
        for action, (across, down) in enumerate(OFFSETS):
            x, y = rect.moved(across * 0.26 * size, down * 0.33 * size).center
            is_best = action == look.arrow
            if is_best:
                painter.box(Rect.around(x, y, 0.46 * size, 0.25 * size), theme.TEXT, 4)
            if is_best or look.numbers[action] != "0":
                color = theme.INK if is_best else mixed(self._tint(action), theme.WHITE, 0.62)
                painter.label(x, y, look.numbers[action], WEDGE_VALUE_SIZE * size, color)

    def _paint_whole(self, painter: Painter) -> None:
        look, rect, size = self.look, self.rect, self.rect.width
        painter.box(rect, self._tint(0) if look.shades else FLOOR, 6)
        (x, y), has_exact = rect.center, bool(look.exact_number)
        if look.arrow is not None:
            reach = complex(*OFFSETS[look.arrow]) * size / 6.5
            lowered = 0.1 * size if look.numbers and not has_exact else 0
            paint_open_arrow(painter, complex(x, y + lowered), reach, 0.75, theme.TEXT, size / 18)
        if look.heat:
            painter.text(rect, look.numbers[0], theme.SMALL, theme.WHITE, "center")
        elif look.numbers:
            painter.label(x, y - 0.31 * size, look.numbers[0], VALUE_SIZE * size, theme.TEXT)
            painter.label(
                x, y + 0.32 * size, look.exact_number, VALUE_SIZE * size, mixed(EXACT, theme.WHITE, 0.4)
            )

    def _tint(self, index: int) -> Color:
        shade = self.look.shades[index] / SHADES
        of_value = theme.GOOD if shade > 0 else theme.BAD
        return mixed(FLOOR, theme.AI if self.look.heat else of_value, 0.6 * abs(shade))


class GridBoard:
    """Shows a learner's table, and a walker on top. Call `update` every frame."""

    def __init__(
        self, layer: Layer, rect: Rect, learner: Learner, view: BoardView, numbered: bool = True
    ) -> None:
        self.rect, self.learner, self.view = rect, learner, view
        self.exact: Solution | None = None
        self.exact_path: list[int] = []
        self.walk: Walk | None = None  # a person's, shown in place of the learner's
        self._numbered = numbered
        self._columns, self.size = learner.grid.width, rect.width / learner.grid.width
        self._places = np.array([self.cell_rect(cell).center for cell in range(len(learner.grid.tiles))])
        self.cells = [layer.add(Cell(self.cell_rect(cell).inset(1.5))) for cell in range(len(self._places))]
        self._walker = layer.add(Drawing(rect, self._paint_walker))
        self._position: Array = self._places[learner.walk.cell]
        self._next = 0
        self.update(math.inf, everything=True)

    def cell_rect(self, cell: int) -> Rect:
        row, column = divmod(cell, self._columns)
        return Rect(self.rect.x + column * self.size, self.rect.y + row * self.size, self.size, self.size)

    def cell_at(self, x: float, y: float) -> int | None:
        cell = int((y - self.rect.y) // self.size) * self._columns + int((x - self.rect.x) // self.size)
        return cell if self.rect.contains(x, y) and cell < len(self.cells) else None

    def update(self, seconds: float, everything: bool = False) -> None:
        target = self._places[(self.walk or self.learner.walk).cell]
        gap = self._position - target
        is_a_step = np.abs(gap).sum() < 1.5 * self.size  # rather than a jump back to the start
        self._position = target + gap * math.exp(-GLIDE_RATE * seconds) if is_a_step else target
        self._walker.refresh()
        look_of, allowance = self._looks(), len(self.cells) if everything else CELLS_PER_FRAME
        for _ in self.cells:
            self._next = (self._next + 1) % len(self.cells)
            if (look := look_of(self._next)) != self.cells[self._next].look:
                self.cells[self._next].look = look
                allowance -= 1
                if not allowance:
                    break

    def _looks(self) -> Callable[[int], Look]:
        learner, exact = self.learner, self.exact
        table = np.array(learner.action_values)
        shown = table if self.view is BoardView.ACTION_VALUES else table.max(axis=1, keepdims=True)
        shades = np.sign(shown) * (np.abs(shown) / max(np.abs(shown).max(), 0.5)) ** 0.8
        if self.view is BoardView.VISITS:
            shades = np.sqrt(np.array(learner.visits)[:, None] / max(*learner.visits, 1))
        rounded = np.rint(shades * SHADES).astype(int).tolist()
        best, exact_values = (exact.best.tolist(), exact.values.tolist()) if exact else ([], [])

        def look_of(cell: int) -> Look:
            tile, values = learner.grid.tiles[cell], learner.action_values[cell]
            if tile not in (Tile.FLOOR, Tile.START):
                return Look(tile)
            # Where every move is as good as any other, there is nothing to point at.
            has_best = exact and not all(best[cell])
            marks = tuple(action for action, good in enumerate(best[cell]) if good) if has_best else ()
            levels = tuple(rounded[cell])
            if self.view is BoardView.VISITS:
                return Look(tile, levels, (count_text(learner.visits[cell]),), None, marks, heat=True)
            arrow = values.index(max(values)) if max(values) > min(values) else None
            numbers = tuple(map(brief, shown[cell].tolist())) if self._numbered else ()
            return Look(tile, levels, numbers, arrow, marks, brief(exact_values[cell]) if exact else "")

        return look_of

    def _paint_walker(self, painter: Painter) -> None:
        walk, color = (self.walk, theme.YOU) if self.walk else (self.learner.walk, theme.AI)
        if self.exact_path:
            painter.path(self._places[self.exact_path], faded(EXACT, 0.4), self.size / 8)
        trail = np.vstack([self._places[walk.path[-TRAIL_MOVES:-1]], self._position])
        colors = np.full((len(trail) - 1, 4), (*color[:3], 0))
        colors[:, 3] = np.linspace(150, 10, TRAIL_MOVES)[: len(colors)][::-1]
        painter.lines(trail[:-1], trail[1:], colors, self.size / 20)
        (x, y), radius = self._position, self.size / 4.6
        across, down = np.sign(self._places[walk.cell] - self._places[walk.path[-2:][0]]) * radius / 5
        painter.disc(x, y, radius + 2, theme.INK)
        painter.disc(x, y, radius, color)
        for side in (-1, 1):
            painter.disc(x + side * radius / 2.8 + across, y - radius / 8 + down, radius / 5, theme.INK)
