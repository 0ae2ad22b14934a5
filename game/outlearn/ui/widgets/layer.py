"""Widgets that are drawn together, and that share one focus."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

import numpy as np
from arcade import key

from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets.base import Widget
from outlearn.ui.widgets.controls import Button

W = TypeVar("W", bound=Widget)
DIRECTIONS = {key.LEFT: (-1, 0), key.RIGHT: (1, 0), key.UP: (0, -1), key.DOWN: (0, 1)}
SIDEWAYS_COST = 4  # how much the focus prefers a neighbour that is in line


class Layer:
    """Later widgets are drawn on top."""

    def __init__(self) -> None:
        self.widgets: list[Widget] = []
        self._focus: Widget | None = None

    def add(self, widget: W) -> W:
        self.widgets.append(widget)
        return widget

    def add_buttons(
        self, places: Sequence[Rect], actions: Mapping[str, Callable[[], object]]
    ) -> list[Button]:
        return [self.add(Button(at, text, actions[text])) for at, text in zip(places, actions, strict=True)]

    def remove(self, *widgets: Widget) -> None:
        self.widgets = [widget for widget in self.widgets if widget not in widgets]

    def clear(self) -> None:
        self.widgets = []

    @contextmanager
    def keeping_focus(self) -> Iterator[None]:
        """For replacing the widgets: the focus goes to the new control in the old one's place."""
        old = self.focus
        yield
        self.focus = next((new for new in self.controls if old and new.rect == old.rect), None)

    @property
    def controls(self) -> list[Widget]:
        return [widget for widget in self.widgets if widget.focusable and widget.visible and widget.enabled]

    @property
    def focus(self) -> Widget | None:
        """The control that takes the keys. It is the first one until another is chosen."""
        controls = self.controls
        if self._focus not in controls:
            self.focus = controls[0] if controls else None
        return self._focus

    @focus.setter
    def focus(self, widget: Widget | None) -> None:
        if self._focus and self._focus is not widget:
            self._focus.focused = False
        self._focus = widget
        if widget:
            widget.focused = True

    def move_focus(self, symbol: int, backwards: bool = False) -> None:
        """An arrow goes to the nearest control that way. Tab, or Up and Down at an edge, go in order."""
        current, controls = self.focus, self.controls
        if current is None or symbol not in (*DIRECTIONS, key.TAB):
            return
        if symbol in DIRECTIONS:
            costs = {other: _cost(current.rect, other.rect, *DIRECTIONS[symbol]) for other in controls}
            nearest = min(costs, key=costs.__getitem__)
            if costs[nearest] < np.inf:
                self.focus = nearest
                return
        if symbol not in (key.LEFT, key.RIGHT):
            way = -1 if backwards or symbol == key.UP else 1
            self.focus = controls[(controls.index(current) + way) % len(controls)]

    def control_at(self, x: float, y: float) -> Widget | None:
        return next((widget for widget in reversed(self.controls) if widget.rect.contains(x, y)), None)

    def draw(self, painter: Painter) -> None:
        self.focus = self.focus  # the one that had it may have gone
        for widget in self.widgets:
            if widget.visible:
                widget.draw(painter)


def _cost(start: Rect, end: Rect, right: int, down: int) -> float:
    """How far the focus would travel, or infinity if `end` does not lie that way."""
    gap_x = max(end.x - start.right, start.x - end.right)
    gap_y = max(end.y - start.bottom, start.y - end.bottom)
    shift_x, shift_y = end.center[0] - start.center[0], end.center[1] - start.center[1]
    ahead, aside = (gap_x, gap_y) if right else (gap_y, gap_x)
    # Up and Down stay in their column, and run on in order from its end, so that they reach everything.
    if ahead < -1 or shift_x * right + shift_y * down <= 0 or (down and aside >= 0):
        return np.inf
    return ahead + SIDEWAYS_COST * max(aside, 0) + 0.01 * abs(shift_y if right else end.x - start.x)
