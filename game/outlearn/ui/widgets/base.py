"""The widget, and the kinds that only show something."""

from collections.abc import Callable
from dataclasses import dataclass

from outlearn.ui import theme
from outlearn.ui.graphics import Align, Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.graphics.shapes import Fill
from outlearn.ui.theme import Color, Style
from outlearn.ui.widgets.marks import paint_bar


def _is_plain(value: object) -> bool:
    """Whether it cannot change in place, as a number, a colour or a rectangle cannot."""
    if isinstance(value, tuple):
        return all(map(_is_plain, value))
    return isinstance(value, str | int | float | None)


def ignore(_: object) -> None:
    """The callback of a control to which nobody listens."""


@dataclass(eq=False)
class Widget:
    """Painted once, and again only when a public attribute is set or `refresh` is called."""

    rect: Rect

    focusable = False

    def __post_init__(self) -> None:
        self._shapes: list[bytes | Fill] = []
        self._painted_for: tuple[object, ...] | None = None
        self.visible = True
        self.enabled = True
        self.focused = False

    def __setattr__(self, name: str, value: object) -> None:
        old = self.__dict__.get(name, self)
        if not name.startswith("_") and not (_is_plain(value) and _is_plain(old) and old == value):
            self.refresh()
        super().__setattr__(name, value)

    def refresh(self) -> None:
        self._painted_for = None

    def draw(self, painter: Painter) -> None:
        conditions = painter.scale, painter.text_scale, painter.renderer.atlas
        if self._painted_for != conditions:
            first = len(painter.gathered)
            self.paint(painter)
            self._shapes, self._painted_for = painter.gathered[first:], conditions
        else:
            painter.gathered += self._shapes

    def paint(self, painter: Painter) -> None:
        raise NotImplementedError

    def on_key(self, symbol: int) -> bool:
        """A key pressed while it has the focus. Returns whether it was used."""
        return False

    def on_text(self, text: str) -> None:
        """Letters typed while it has the focus."""

    def on_click(self, x: float, y: float) -> None:
        """A press of the left button on it."""

    def on_drag(self, x: float, y: float) -> None:
        """A move of the mouse since a click on it."""

    def on_scroll(self, steps: float) -> None:
        """A turn of the wheel over it; positive is up."""


@dataclass(eq=False)
class Drawing(Widget):
    """Whatever `paint_with` paints. Call `refresh` when that would change."""

    paint_with: Callable[[Painter], object]

    def paint(self, painter: Painter) -> None:
        self.paint_with(painter)


@dataclass(eq=False)
class Label(Widget):
    """One line centred in its height or, with `wrap`, a paragraph from its top. It never overflows."""

    text: str = ""
    style: Style = theme.BODY
    color: Color = theme.TEXT
    align: Align = "left"
    wrap: bool = False

    def paint(self, painter: Painter) -> None:
        write = painter.paragraph if self.wrap else painter.text
        write(self.rect, self.text, self.style, self.color, self.align)


@dataclass(eq=False)
class Panel(Widget):
    """A card to put other widgets on, within `inner`, or for `paint_with` to paint on."""

    title: str = ""
    color: Color = theme.PANEL
    paint_with: Callable[[Painter], object] = ignore

    @property
    def inner(self) -> Rect:
        inside = self.rect.inset(theme.GAP)
        return inside.split_top(18, gap=8)[1] if self.title else inside

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, self.color, theme.RADIUS)
        painter.text(self.rect.inset(theme.GAP)._replace(height=16), self.title, theme.CAPTION, theme.MUTED)
        self.paint_with(painter)


@dataclass(eq=False)
class ProgressBar(Widget):
    value: float = 0.0
    color: Color = theme.AI

    def paint(self, painter: Painter) -> None:
        paint_bar(painter, self.rect, self.value, self.color, theme.RAISED)
