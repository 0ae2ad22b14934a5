"""One editable number in a table."""

from collections.abc import Callable
from dataclasses import dataclass

from arcade import key

from outlearn.errors import UserError
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.widgets import Widget

DRAG_PER_STEP = 8  # units
MAX_LETTERS = 10
POINTS = ord("."), ord(",")
NUDGES = {key.UP: 1, key.RIGHT: 1, key.DOWN: -1, key.LEFT: -1}


@dataclass(eq=False)
class NumberCell(Widget):
    """Type a number, drag, turn the wheel, or press Enter and then the arrows."""

    value: float
    low: float
    high: float
    step: float
    tint: theme.Color
    on_change: Callable[[float], object]
    typed: str | None = None

    focusable = True
    adjusting = False
    _grabbed_at = 0.0
    _before = 0.0  # the value when typing began
    _point = ""  # a decimal point that begins a number only if a digit follows, since it is a shortcut too

    def paint(self, painter: Painter) -> None:
        if not self.focused:
            self.typed, self.adjusting, self._point = None, False, ""
        fill = theme.mixed(theme.RAISED, self.tint, 0.5 * abs(self.value) / self.high)
        painter.box(self.rect, theme.ACCENT if self.adjusting else fill, 6)
        if self.focused:
            painter.box(self.rect, theme.ACCENT, 6, outline=2)
        ink = theme.TEXT if self.value else theme.FAINT
        if self.typed is not None:
            ink = theme.BAD if self._typed_value() is None else theme.ACCENT
        elif self.adjusting:
            ink = theme.INK
        words = f"{round(self.value, 3):g}" if self.typed is None else f"{self.typed}|"
        painter.text(self.rect.inset(3, 0), words, theme.FIGURE, ink, "center")

    def on_text(self, text: str) -> None:
        letters = "".join(letter for letter in text if letter in "0123456789.,-/")
        if letters in (".", ",") and self.typed is None:
            self._point = letters
        elif letters:
            self._type((self.typed or self._point) + letters)

    def on_key(self, symbol: int) -> bool:
        if symbol in POINTS and self.typed is not None:
            return True  # it arrives as text
        if symbol in (key.BACKSPACE, key.DELETE):
            self._type((self.typed or "")[:-1])
        elif symbol in NUDGES and self.adjusting:
            self.on_scroll(NUDGES[symbol])
        elif symbol == key.ESCAPE and (self.adjusting or self.typed is not None):
            self._set(self.value if self.adjusting else self._before)
            self.typed, self.adjusting = None, False
        elif self.typed is not None and symbol in (key.ENTER, key.TAB, *NUDGES):
            refused = self.typed if self._typed_value() is None else ""
            self.typed = None
            if refused:
                raise UserError(f"Type a number from {self.low:g} to {self.high:g}, not {refused}.")
            return symbol == key.ENTER
        elif symbol == key.ENTER:
            self.adjusting = not self.adjusting
        else:
            return False
        return True

    def on_click(self, x: float, y: float) -> None:
        self._grabbed_at = x - y

    def on_drag(self, x: float, y: float) -> None:
        if steps := int((x - y - self._grabbed_at) / DRAG_PER_STEP):
            self._grabbed_at += steps * DRAG_PER_STEP
            self.on_scroll(steps)

    def on_scroll(self, steps: float) -> None:
        self.typed = None
        on_a_step = round(round(self.value / self.step + steps) * self.step, 6)
        self._set(min(max(on_a_step, self.low), self.high))

    def _type(self, letters: str) -> None:
        if self.typed is None:
            self._before = self.value
        self.typed, self.adjusting, self._point = letters[:MAX_LETTERS], False, ""
        value = self._typed_value()
        self._set(self._before if value is None else value)

    def _typed_value(self) -> float | None:
        """Takes a decimal comma, and fractions such as 1/3."""
        above, slash, below = (self.typed or "").replace(",", ".").partition("/")
        try:
            value = float(above) / float(below if slash else 1)
        except (ValueError, ZeroDivisionError):
            return None
        return value if self.low <= value <= self.high else None

    def _set(self, value: float) -> None:
        if value != self.value:
            self.value = value + 0.0
            self.on_change(self.value)
