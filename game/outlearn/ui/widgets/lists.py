"""A table that paints only the rows in view, so its length costs nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from arcade import key

from outlearn.ui import theme
from outlearn.ui.graphics import Align, Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets.base import Widget, ignore

T = TypeVar("T")
Cell = str | tuple[str, theme.Color]
HEADING_HEIGHT = 30
BAR_ROOM = 14
ROWS_PER_WHEEL_STEP = 3


@dataclass(frozen=True)
class Column:
    title: str = ""
    share: float = 1.0  # of the width, relative to the other columns
    align: Align = "left"


@dataclass(eq=False)
class ScrollList(Widget, Generic[T]):
    """`cells` gives an item's text for each column. Enter, or a click on the selected row, activates it."""

    items: Sequence[T]
    cells: Callable[[T], Sequence[Cell]]
    columns: Sequence[Column] = (Column(),)
    on_select: Callable[[T], object] = ignore
    on_activate: Callable[[T], object] | None = None
    empty: str = "Nothing here yet."
    row_height: float = 38

    focusable = True
    index = 0
    _first = 0  # the top row in view
    _on_bar = False

    @property
    def selected(self) -> T | None:
        return self.items[min(self.index, len(self.items) - 1)] if self.items else None

    @property
    def _body(self) -> Rect:
        titled = any(column.title for column in self.columns)
        return self.rect.inset(6).split_top(HEADING_HEIGHT if titled else 0, 0)[1]

    @property
    def _page(self) -> int:
        return max(int(self._body.height // self.row_height), 1)

    def select(self, index: int) -> None:
        index = max(min(index, len(self.items) - 1), 0)
        if index != self.index:
            self.index = index
            if self.items:
                self.on_select(self.items[index])

    def paint(self, painter: Painter) -> None:
        body, page, count = self._body, self._page, len(self.items)
        self.index = max(min(self.index, count - 1), 0)
        self._first = max(min(self._first, self.index, count - page), self.index - page + 1, 0)
        painter.box(self.rect, theme.PANEL, theme.RADIUS)
        if not count:
            if self.focused:
                painter.box(self.rect, theme.LINE, theme.RADIUS, outline=2)
            message = self.rect.centered(self.rect.width - 60, min(96, self.rect.height))
            painter.paragraph(message, self.empty, theme.BODY, theme.MUTED, "center")
            return
        if count > page:
            body = body._replace(width=body.width - BAR_ROOM)
            length = max(body.height * page / count, 24)
            top = body.y + (body.height - length) * self._first / (count - page)
            painter.box(Rect(body.right + 6, top, 5, length), theme.LINE, theme.RADIUS)
        titles = [(column.title, theme.MUTED) for column in self.columns]
        heading = Rect(body.x, self.rect.y + 6, body.width, HEADING_HEIGHT)
        self._paint_row(painter, heading, titles, theme.CAPTION)
        for index, row in zip(range(self._first, count), body.rows(page, 0, self.row_height), strict=False):
            if index == self.index:
                painter.box(row, theme.RAISED, 7)
                if self.focused:
                    painter.box(row, theme.ACCENT, 7, outline=2)
            self._paint_row(painter, row, self.cells(self.items[index]), theme.BODY)

    def _paint_row(self, painter: Painter, row: Rect, cells: Sequence[Cell], style: theme.Style) -> None:
        x, unit = row.x + 4, (row.width - 8) / sum(column.share for column in self.columns)
        for column, cell in zip(self.columns, cells, strict=False):
            text, color = (cell, theme.TEXT) if isinstance(cell, str) else cell
            place = Rect(x + 8, row.y, column.share * unit - 16, row.height)
            painter.text(place, text, style, color, column.align)
            x += column.share * unit

    def on_key(self, symbol: int) -> bool:
        count, before = len(self.items), self.index
        if symbol == key.ENTER and self.on_activate and count:
            self.on_activate(self.items[min(before, count - 1)])
            return True
        moves = {key.UP: -1, key.DOWN: 1, key.PAGEUP: -self._page, key.PAGEDOWN: self._page}
        self.select(before + (moves | {key.HOME: -count, key.END: count}).get(symbol, 0))
        return self.index != before

    def on_click(self, x: float, y: float) -> None:
        self._on_bar = len(self.items) > self._page and x > self._body.right - BAR_ROOM
        row = int((y - self._body.y) // self.row_height)
        if self._on_bar:
            self.on_drag(x, y)
        elif 0 <= row < min(self._page, len(self.items) - self._first):
            if self._first + row == self.index:
                self.on_key(key.ENTER)
            else:
                self.select(self._first + row)

    def on_drag(self, x: float, y: float) -> None:
        if self._on_bar:
            self.select(round((y - self._body.y) / self._body.height * len(self.items)))

    def on_scroll(self, steps: float) -> None:
        self.select(self.index - round(steps * ROWS_PER_WHEEL_STEP))
