"""The editor's drawing surface: the board seen from above, and the cursor that works on it."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from arcade import key

from outlearn.errors import UserError
from outlearn.levels.labyrinth.board import WALL_RADIUS, Board
from outlearn.levels.labyrinth.route import Course
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.baking import paint_backdrop
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.labyrinth import woodwork
from outlearn.ui.scenes.labyrinth.view import View
from outlearn.ui.screens.editor.draft import Draft
from outlearn.ui.screens.editor.tools import TOOLS, Stroke, Tool, snapped
from outlearn.ui.widgets import Widget

RULING = 20  # mm between the faint lines
MARK_RADIUS = 14.0  # mm
KEY_STEP = 5.0  # mm; the least that an arrow moves the cursor
MOST_NUMBERED_HOLES = 99
ARROWS = {key.LEFT: -1, key.RIGHT: 1, key.UP: 1j, key.DOWN: -1j}
CARVED = "walls", "arcs", "holes"


class Plan(Widget):
    """A board as the level's scene paints it, with its route or else a ring round each place in the way.

    The walls and holes that a stroke leaves alone are baked, so a drag paints only what it changes.
    """

    def __init__(self, rect: Rect, board: Board) -> None:
        super().__init__(rect)
        self.course: Course | None = None
        self.marks: tuple[complex, ...] = ()
        self.show(board, before=board)

    def show(self, board: Board, before: Board) -> None:
        """Show `board`, which a stroke is making out of `before`."""
        self.board, self._view = board, View.from_above(self.rect, board.size)
        kept, added = {}, {}
        for field in CARVED:
            old, new = set(getattr(before, field)), getattr(board, field)
            kept[field] = tuple(entry for entry in new if entry in old)
            added[field] = tuple(entry for entry in new if entry not in old)
        self._kept, self._added = board.model_copy(update=kept), board.model_copy(update=added)
        self._picture_key = board.size, *kept.values()
        self._bakes_next = False

    def settle(self, board: Board) -> None:
        """Show `board` with no stroke. A stroke's last frame finds the route, so its baking waits."""
        if board == self.board:
            self.board, self._bakes_next = board, True
        else:
            self.show(board, before=board)

    def on_screen(self, point: complex) -> tuple[float, float]:
        return self._view.point(np.array([point.real, point.imag]))

    def on_board(self, x: float, y: float) -> complex:
        return (complex(x, y) - complex(*self.on_screen(0))).conjugate() / self._view.scale

    def draw(self, painter: Painter) -> None:
        with painter.inside(self._floor(margin=2 * woodwork.RIM_RADIUS)) as inside:
            paint_backdrop(inside, self._picture_key, self._paint_kept)
        super().draw(painter)
        if self._bakes_next:
            self.show(self.board, before=self.board)

    def paint(self, painter: Painter) -> None:
        painter.set_camera(*self.on_screen(0), self._view.scale)
        if self.course:
            woodwork.paint_route(painter, self.course.route)
        _paint_carving(painter, self._added, [(self._added.segments, WALL_RADIUS)])
        woodwork.paint_ends(painter, self.board)
        if self.course and self.course.board == self.board and len(self.board.holes) <= MOST_NUMBERED_HOLES:
            woodwork.paint_hole_numbers(painter, self.course.holes)
        painter.reset_camera()
        radius = MARK_RADIUS * self._view.scale
        for x, y in map(self.on_screen, self.marks):
            painter.disc(x, y, radius + 2, woodwork.CHALK, outline=8)
            painter.disc(x, y, radius, woodwork.ROUTE_RED, outline=4)

    def _floor(self, margin: float) -> Rect:
        """Where the board lies in the layout, with `margin` millimetres round it."""
        return self.rect.centered(*(self._view.scale * (side + 2 * margin) for side in self.board.size))

    def _paint_kept(self, baker: Painter) -> None:
        paint_backdrop(baker, ("bare board", self.board.size), self._paint_floor)  # the grain is slow
        baker.set_camera(*self.on_screen(0), self._view.scale)
        _paint_carving(baker, self._kept, woodwork.walls_and_rim(self._kept))

    def _paint_floor(self, baker: Painter) -> None:
        baker.fill(theme.BACKGROUND)
        baker.box(self._floor(margin=woodwork.RIM_RADIUS), woodwork.MAPLE)
        baker.set_camera(*self.on_screen(0), self._view.scale)
        (width, height), faint = self.board.size, theme.faded(woodwork.WALNUT, 0.22)
        for x in range(RULING, int(width), RULING):
            baker.line(x, 0, x, height, faint, 1 / self._view.scale)
        for y in range(RULING, int(height), RULING):
            baker.line(0, y, width, y, faint, 1 / self._view.scale)
        woodwork.paint_grain(baker, woodwork.FLOOR_GRAIN)


def _paint_carving(painter: Painter, board: Board, walls: woodwork.Walls) -> None:
    woodwork.paint_holes(painter, np.reshape(board.holes, (-1, 2)))
    woodwork.paint_wall_feet(painter, walls)
    woodwork.paint_wall_tops(painter, walls)


class Canvas(Widget):
    """Lies over a Plan and turns drags into changes. Without a mouse, Enter begins a drag and ends it."""

    focusable = True

    def __init__(self, plan: Plan, draft: Draft, on_change: Callable[[], object]) -> None:
        super().__init__(plan.rect)
        self._plan, self._draft, self._on_change = plan, draft, on_change
        self.tool: Tool = TOOLS[0]
        self.snap = 5.0  # mm
        self.pointer = self.cursor = snapped(draft.board, complex(*draft.board.size) / 2, self.snap)
        self.stroke: Stroke | None = None
        self._by_mouse = False

    def paint(self, painter: Painter) -> None:
        if not self.focused:
            return
        x, y = self._plan.on_screen(self.cursor)
        for color, thickness in (woodwork.CHALK, 5), (woodwork.INK, 2):
            painter.lines([(x - 9, y), (x, y - 9)], [(x + 9, y), (x, y + 9)], color, thickness)
        words = f"{self.cursor.real:g}, {self.cursor.imag:g}"
        if self.stroke and self.stroke.first != self.stroke.last:
            words += f"  ·  {abs(self.stroke.last - self.stroke.first):.0f} mm"
        width = painter.measure(words, theme.SMALL) + 16
        tag = Rect(min(x + 14, self.rect.right - width), min(y + 14, self.rect.bottom - 24), width, 24)
        painter.box(tag, theme.GLASS, 6)
        painter.text(tag, words, theme.SMALL, align="center")

    def point_at(self, point: complex) -> None:
        self.pointer, cursor = point, snapped(self._draft.board, point, self.snap)
        if cursor != self.cursor:
            self.cursor = cursor
            if self.stroke:
                self._preview(Stroke(self.stroke.pressed, self.stroke.first, cursor))

    def on_click(self, x: float, y: float) -> None:
        self.on_drag(x, y)
        self._begin(by_mouse=True)

    def on_drag(self, x: float, y: float) -> None:
        self.point_at(self._plan.on_board(x, y))

    def on_release(self) -> None:
        if self._by_mouse:
            self._end()

    def on_key(self, symbol: int) -> bool:
        if symbol in ARROWS:
            # At an edge the arrow is left unused, and so moves the focus on.
            before = self.cursor
            self.point_at(before + ARROWS[symbol] * max(self.snap, KEY_STEP))
            self.pointer = self.cursor
            return self.cursor != before or self.stroke is not None
        if symbol == key.ENTER and self.stroke:
            self._end()
        elif symbol == key.ENTER:
            self._begin(by_mouse=False)
        elif symbol == key.ESCAPE and self.stroke:
            self.cancel()
        else:
            return False
        return True

    def use_once(self, tool: Tool) -> None:
        self.cancel()
        self._draft.commit(tool.apply(self._draft.board, Stroke(self.pointer, self.cursor, self.cursor)))
        self.cancel()

    def cancel(self) -> None:
        """Drop any drag, and show the draft as it stands."""
        self.stroke = None
        self._plan.settle(self._draft.board)
        self.point_at(self.pointer)  # the board may have shrunk
        self._on_change()

    def _begin(self, by_mouse: bool) -> None:
        self._by_mouse = by_mouse
        self._preview(Stroke(self.pointer, self.cursor, self.cursor))

    def _preview(self, stroke: Stroke) -> None:
        self.stroke = stroke
        with suppress(UserError):  # it is reported if the drag ends like this
            self._plan.show(self.tool.apply(self._draft.board, stroke), before=self._draft.board)
        self._on_change()

    def _end(self) -> None:
        if self.stroke:
            try:
                self._draft.commit(self.tool.apply(self._draft.board, self.stroke))
            finally:
                self.cancel()
