"""The widget, and the kinds that only show something."""

from collections.abc import Callable

from outlearn.ui import theme
from outlearn.ui.graphics import Align, Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.graphics.shapes import Fill
from outlearn.ui.theme import Color, Style


def _is_plain(value: object) -> bool:
    """Whether it cannot change in place, as a number, a colour or a rectangle cannot."""
    return (
        all(map(_is_plain, value))
        if isinstance(value, tuple)
        else isinstance(value, str | int | float | None)
    )


class Widget:
    """Painted once, and again only when a public attribute is set or `refresh` is called."""

    focusable = False

    def __init__(self, rect: Rect) -> None:
        self._shapes: list[bytes | Fill] = []
        self._painted_for: tuple[object, ...] | None = None
        self.rect = rect
        self.visible = True
        self.enabled = True
        self.focused = False

    def __setattr__(self, name: str, value: object) -> None:
        old = self.__dict__.get(name, self)
        if not (name.startswith("_") or (_is_plain(value) and _is_plain(old) and old == value)):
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
        painter.box(self.rect, self.color, theme.RADIUS)
        painter.text(self.rect.inset(theme.GAP)._replace(height=16), self.title, theme.CAPTION, theme.MUTED)


class ProgressBar(Widget):
    def __init__(self, rect: Rect, value: float = 0.0, color: Color = theme.AI) -> None:
        super().__init__(rect)
        self.value, self.color = value, color

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, theme.RAISED, theme.RADIUS)
        painter.box(
            self.rect._replace(width=self.rect.width * min(max(self.value, 0), 1)), self.color, theme.RADIUS
        )
