"""The widget, and the kinds that only show something."""

from collections.abc import Callable

from PIL import Image

from outlearn.sim import Array
from outlearn.ui import theme
from outlearn.ui.graphics import Align, Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.theme import Color, Style

PLAIN_VALUES = (str, int, float, type(None), Rect)


class Widget:
    """Painted once, and again only when a public attribute is set or `refresh` is called."""

    focusable = False

    def __init__(self, rect: Rect) -> None:
        self.quads: Array | None = None
        self.rect = rect
        self.visible = True
        self.enabled = True
        self.focused = False

    def __setattr__(self, name: str, value: object) -> None:
        old = self.__dict__.get(name, self)
        same = isinstance(value, PLAIN_VALUES) and isinstance(old, PLAIN_VALUES) and old == value
        if not (same or name.startswith("_")):
            self.refresh()
        super().__setattr__(name, value)

    def refresh(self) -> None:
        self.__dict__["quads"] = None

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


class Drawing(Widget):
    """Whatever `draw` paints. Call `refresh` when that would change."""

    def __init__(self, rect: Rect, draw: Callable[[Painter], object]) -> None:
        super().__init__(rect)
        self._draw = draw

    def paint(self, painter: Painter) -> None:
        self._draw(painter)


class Label(Widget):
    """One line centred in its height or, with `wrap`, a paragraph from its top. It never overflows."""

    def __init__(
        self,
        rect: Rect,
        text: str = "",
        style: Style = theme.BODY,
        color: Color = theme.TEXT,
        align: Align = "left",
        wrap: bool = False,
    ) -> None:
        super().__init__(rect)
        self.text, self.style, self.color, self.align, self.wrap = text, style, color, align, wrap

    def paint(self, painter: Painter) -> None:
        write = painter.paragraph if self.wrap else painter.text
        write(self.rect, self.text, self.style, self.color, self.align)


class Panel(Widget):
    """A card to put other widgets on, within `inner`."""

    def __init__(self, rect: Rect, title: str = "", color: Color = theme.PANEL) -> None:
        super().__init__(rect)
        self.title, self.color = title, color

    @property
    def inner(self) -> Rect:
        inside = self.rect.inset(theme.GAP)
        return inside.split_top(18, gap=8)[1] if self.title else inside

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, self.color)
        painter.text(self.rect.inset(theme.GAP)._replace(height=16), self.title, theme.CAPTION, theme.MUTED)


class Picture(Widget):
    def __init__(self, rect: Rect, image: Image.Image | None = None) -> None:
        super().__init__(rect)
        self.image = image

    def paint(self, painter: Painter) -> None:
        if self.image:
            painter.picture(self.rect, self.image, theme.RADIUS)


class ProgressBar(Widget):
    def __init__(self, rect: Rect, value: float = 0.0, color: Color = theme.AI) -> None:
        super().__init__(rect)
        self.value, self.color = value, color

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, theme.RAISED)
        painter.box(self.rect._replace(width=self.rect.width * min(max(self.value, 0), 1)), self.color)
