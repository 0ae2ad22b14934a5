"""Painting the grid, with the mouse or with arrows and Enter."""

from collections.abc import Callable

import numpy as np
from arcade import key

from outlearn.lab.grid import OFFSETS, Grid, Tile
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.screens.lab.board import GridBoard
from outlearn.ui.widgets import Widget

ARROW_ACTIONS = {key.LEFT: 0, key.UP: 1, key.DOWN: 2, key.RIGHT: 3}


class GridBrush(Widget):
    """A cursor over the board. A stroke that starts on the brush's own tile rubs out instead."""

    focusable = True

    def __init__(self, board: GridBoard, on_paint: Callable[[Grid], object]) -> None:
        super().__init__(board.rect)
        self.brush = Tile.WALL
        self.cursor = board.learner.grid.start
        self._board, self._on_paint = board, on_paint
        self._stroke = self.brush

    def paint(self, painter: Painter) -> None:
        if self.focused and not self._board.walk:
            painter.box(self._board.cell_rect(self.cursor), theme.ACCENT, 7, outline=3)

    def point_at(self, x: float, y: float) -> bool:
        cell = self._board.cell_at(x, y)
        self.cursor = self.cursor if cell is None else cell
        return cell is not None

    def on_key(self, symbol: int) -> bool:
        x, y = self._board.cell_rect(self.cursor).center
        if symbol in ARROW_ACTIONS:
            across, down = OFFSETS[ARROW_ACTIONS[symbol]]
            return self.point_at(x + across * self._board.size, y + down * self._board.size)
        if symbol == key.ENTER:
            self.on_click(x, y)
        return symbol == key.ENTER

    def on_click(self, x: float, y: float) -> None:
        self.point_at(x, y)
        self._stroke = Tile.FLOOR if self._board.learner.grid.tiles[self.cursor] is self.brush else self.brush
        self.on_drag(x, y)

    def on_drag(self, x: float, y: float) -> None:
        painted = grid = self._board.learner.grid
        # A quick mouse skips cells, so fill in the way from the last one.
        way = np.linspace(self._board.cell_rect(self.cursor).center, (x, y), 2 * grid.width)
        for place in way[-1:] if self._stroke in (Tile.START, Tile.FINISH) else way:
            if self.point_at(*place):
                painted = painted.painted(self.cursor, self._stroke)
        if painted != grid:
            self._on_paint(painted)
