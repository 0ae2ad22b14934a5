"""The bar that says what the keys do. Its entries can be clicked, and it lends them the pad's buttons."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.input.keys import PAD_NAMES, SPARE_PAD_BUTTONS, key_name
from outlearn.ui.widgets.base import Widget
from outlearn.ui.widgets.layer import DIRECTIONS
from outlearn.ui.widgets.marks import paint_open_arrow

# A key's symbol, or several that go together, or any words for a keycap; then what it does.
Hint: TypeAlias = tuple[int | tuple[int, ...] | str, str]
CAP_HEIGHT = 24
CAP_STYLE = theme.Style(12, str(theme.BOLD_FONT))


def _cap_text(cap: int | str) -> str:
    if isinstance(cap, str):
        return cap
    return "" if cap in DIRECTIONS else key_name(cap)


def _cap_width(painter: Painter, cap: int | str) -> float:
    return max(painter.measure(_cap_text(cap), CAP_STYLE) + 14, CAP_HEIGHT)


def _paint_cap(painter: Painter, x: float, y: float, cap: int | str) -> float:
    """A keycap that starts at `x` and is centred on `y`. Returns its width."""
    rect = Rect(x, y - CAP_HEIGHT / 2, _cap_width(painter, cap), CAP_HEIGHT)
    painter.box(rect, theme.LINE, 5)
    painter.text(rect, _cap_text(cap), CAP_STYLE, theme.TEXT, "center")
    if isinstance(cap, int) and cap in DIRECTIONS:
        paint_open_arrow(painter, complex(*rect.center), 5 * complex(*DIRECTIONS[cap]), 0.8, theme.TEXT, 1.8)
    return rect.width


class KeyHints(Widget):
    def __init__(self, rect: Rect, hints: Sequence[Hint], press: Callable[[int], object]) -> None:
        super().__init__(rect)
        self.hints = hints
        self.for_pad = False
        self.backed = False  # on a dark strip, to be read over a scene
        self._press = press
        self._places: list[tuple[Rect, int]] = []

    def pad_keys(self) -> dict[str, int]:
        """The key that each of the pad's spare buttons stands for."""
        keys = [cap for cap, _ in self.hints if isinstance(cap, int) and cap not in PAD_NAMES | DIRECTIONS]
        return dict(zip(SPARE_PAD_BUTTONS, keys, strict=False))

    def key_at(self, x: float, y: float) -> int | None:
        return next((symbol for place, symbol in self._places if place.contains(x, y)), None)

    def extent(self, painter: Painter) -> float:
        """The width that it takes up."""
        _, fixed, widths = self._measure(painter)
        return min(fixed + sum(widths), self.rect.width)

    def _measure(self, painter: Painter) -> tuple[list[list[int | str]], float, list[float]]:
        """Each hint's keycaps, the room for all those, and the width of each hint's words."""
        names: dict[int | str, str] = {}
        if self.for_pad:
            names.update(PAD_NAMES.items())
            names.update((symbol, SPARE_PAD_BUTTONS[button]) for button, symbol in self.pad_keys().items())
        keys = [caps if isinstance(caps, tuple) else (caps,) for caps, _ in self.hints]
        groups = [[names.get(cap, cap) for cap in caps] for caps in keys]
        fixed = sum(_cap_width(painter, cap) + 3 for group in groups for cap in group) + 20 * len(groups) - 16
        widths = [painter.measure(words, theme.SMALL) for _, words in self.hints]
        return groups, fixed, widths

    def paint(self, painter: Painter) -> None:
        groups, fixed, widths = self._measure(painter)
        squeeze = min((self.rect.width - fixed) / (sum(widths) or 1), 1)
        if self.backed and groups:
            strip = self.rect._replace(width=self.extent(painter)).inset(-10, -3)
            painter.box(strip, theme.GLASS, theme.RADIUS)
        x, self._places = self.rect.x, []
        for (caps, words), group, width in zip(self.hints, groups, widths, strict=True):
            start = x
            for cap in group:
                x += _paint_cap(painter, x, self.rect.center[1], cap) + 3
            painter.text(self.rect._replace(x=x + 4, width=width * squeeze), words, theme.SMALL, theme.MUTED)
            x += width * squeeze + 20
            if isinstance(caps, int):
                self._places.append((self.rect._replace(x=start, width=x - start - 8), caps))

    def on_click(self, x: float, y: float) -> None:
        if (symbol := self.key_at(x, y)) is not None:
            self._press(symbol)
