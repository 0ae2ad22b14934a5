"""Short messages that come and go on top of any screen."""

from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import FULL, Rect
from outlearn.ui.widgets.base import Widget

MOST_SHOWN = 3
WIDEST = 760
SECONDS_SHOWN, SECONDS_PER_LETTER = 2.5, 0.05


class Toasts(Widget):
    def __init__(self) -> None:
        super().__init__(FULL)
        self.messages: dict[str, theme.Color] = {}
        self._seconds_left: dict[str, float] = {}

    def show(self, message: str, color: theme.Color) -> None:
        self._seconds_left[message] = SECONDS_SHOWN + SECONDS_PER_LETTER * min(len(message), 200)
        self.messages = dict(list((self.messages | {message: color}).items())[-MOST_SHOWN:])

    def update(self, seconds: float) -> None:
        self._seconds_left = {message: self._seconds_left[message] - seconds for message in self.messages}
        remaining = {text: color for text, color in self.messages.items() if self._seconds_left[text] > 0}
        if remaining != self.messages:
            self.messages = remaining

    def paint(self, painter: Painter) -> None:
        bottom = 660.0
        for message, color in reversed(self.messages.items()):
            width = min(painter.measure(message) + 2, WIDEST)
            height = min(painter.wrapped_height(message, width), 120)
            text = Rect((theme.WIDTH - width) / 2 + 8, bottom - height - 12, width, height)
            card = text.inset(-26, -12).moved(-8, 0)
            painter.box(card, theme.INK, theme.RADIUS)
            painter.box(card, color, theme.RADIUS, outline=1.5)
            painter.disc(card.x + 18, card.center[1], 4, color)
            painter.paragraph(text, message)
            bottom = card.y - 8
