"""The editor's drawing surface: the board seen from above, and the cursor that works on it."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from arcade import key

from outlearn.errors import UserError
from outlearn.levels.labyrinth.board import BALL_RADIUS, FINISH_RADIUS, HOLE_RADIUS, WALL_RADIUS, Board
from outlearn.levels.labyrinth.grid import as_complex, as_pairs
from outlearn.levels.labyrinth.route import Course
from outlearn.sim import Array
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.labyrinth.woodwork import CHALK, INK, MAPLE, PIT, ROUTE_RED, START_GREEN, WALNUT
from outlearn.ui.screens.editor.draft import Draft
from outlearn.ui.screens.editor.tools import TOOLS, Stroke, Tool, snapped
from outlearn.ui.widgets import Widget

RIM = 7.0  # mm, as drawn
RULING = 20  # mm between the faint lines
SHADOW = 0.9 - 1.1j  # mm
MARK_RADIUS = 14.0  # mm
KEY_STEP = 5.0  # mm; the least that an arrow moves the cursor
MOST_NUMBERED_HOLES = 99
ARROWS = {key.LEFT: -1, key.RIGHT: 1, key.UP: 1j, key.DOWN: -1j}
STEEL = (206, 212, 222)


class Plan(Widget):
    """A board, and its route or else a ring round each place that is in the way."""

    def __init__(self, rect: Rect, board: Board) -> None:
        super().__init__(rect)
        self.board = board
        self.course: Course | None = None
        self.marks: tuple[complex, ...] = ()

    @property
    def scale(self) -> float:
        width, height = self.board.size
        return min(self.rect.width / (width + 2 * RIM), self.rect.height / (height + 2 * RIM))

    def on_screen(self, points: Array | complex) -> Array:
        """[..., 2] places in the layout, for points on the board."""
        from_centre = np.asarray(points) - complex(*self.board.size) / 2
        return as_pairs(complex(*self.rect.center) + self.scale * from_centre.conj()).reshape(
            *from_centre.shape, 2
        )

    def on_board(self, x: float, y: float) -> complex:
        from_centre = (complex(x, y) - complex(*self.rect.center)).conjugate() / self.scale
        return from_centre + complex(*self.board.size) / 2

    def paint(self, painter: Painter) -> None:
        board, scale = self.board, self.scale
        width, height = board.size
        floor = self.rect.centered(width * scale, height * scale)
        painter.box(floor.inset(-2), MAPLE, fade_to=theme.mixed(MAPLE, WALNUT, 0.15))
        columns, rows = np.arange(RULING, width, RULING) + 0j, 1j * np.arange(RULING, height, RULING)
        starts, ends = np.r_[columns, rows], np.r_[columns + 1j * height, rows + width]
        painter.lines(self.on_screen(starts), self.on_screen(ends), theme.faded(WALNUT, 0.22), 1)
        if self.course:
            painter.path(self.on_screen(as_complex(self.course.route)), ROUTE_RED, 1.2 * scale)
        self._paint_holes(painter)
        self._paint_ends(painter)
        first, last = as_complex(board.segments.reshape(-1, 2, 2)).T
        for shift, color, thickness in (
            (SHADOW, theme.mixed(MAPLE, INK, 0.35), 2 * WALL_RADIUS),
            (0, theme.mixed(WALNUT, INK, 0.45), 2 * WALL_RADIUS),
            (0, WALNUT, 1.4 * WALL_RADIUS),
        ):
            painter.lines(
                self.on_screen(first + shift), self.on_screen(last + shift), color, thickness * scale
            )
        painter.box(
            floor.inset(-RIM * scale),
            WALNUT,
            theme.RADIUS,
            outline=RIM * scale,
            fade_to=theme.mixed(WALNUT, INK, 0.3),
        )
        for mark in self.marks:
            x, y = self.on_screen(mark)
            painter.disc(x, y, MARK_RADIUS * scale + 2, CHALK, outline=8)
            painter.disc(x, y, MARK_RADIUS * scale, ROUTE_RED, outline=4)

    def _paint_holes(self, painter: Painter) -> None:
        centres = self.on_screen(as_complex(np.reshape(self.board.holes, (-1, 2))))
        painter.lines(centres, centres, PIT, 2 * HOLE_RADIUS * self.scale)
        if self.course and self.course.board == self.board and len(centres) <= MOST_NUMBERED_HOLES:
            for number, (x, y) in enumerate(self.on_screen(as_complex(self.course.holes)).tolist(), 1):
                painter.text(Rect(x - 15, y - 8, 30, 16), str(number), theme.CAPTION, MAPLE, "center")

    def _paint_ends(self, painter: Painter) -> None:
        scale = self.scale
        x, y = self.on_screen(complex(*self.board.finish))
        for share, color in (1.0, ROUTE_RED), (0.7, CHALK), (0.4, ROUTE_RED):
            painter.disc(x, y, share * FINISH_RADIUS * scale, color)
        x, y = self.on_screen(complex(*self.board.start))
        painter.disc(x, y, (BALL_RADIUS + 2) * scale, START_GREEN)
        painter.disc(x, y, BALL_RADIUS * scale, STEEL)
        painter.disc(x - 2 * scale, y - 2 * scale, 1.8 * scale, theme.WHITE)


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
        for color, thickness in (CHALK, 5), (INK, 2):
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
        self._plan.board = self._draft.board
        self.point_at(self.pointer)  # the board may have shrunk
        self._on_change()

    def _begin(self, by_mouse: bool) -> None:
        self._by_mouse = by_mouse
        self._preview(Stroke(self.pointer, self.cursor, self.cursor))

    def _preview(self, stroke: Stroke) -> None:
        self.stroke = stroke
        with suppress(UserError):  # it is reported if the drag ends like this
            self._plan.board = self.tool.apply(self._draft.board, stroke)
        self._on_change()

    def _end(self) -> None:
        if self.stroke:
            try:
                self._draft.commit(self.tool.apply(self._draft.board, self.stroke))
            finally:
                self.cancel()
