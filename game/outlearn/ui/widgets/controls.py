"""Buttons, choices, sliders and text fields. Callbacks run only for the user's own changes."""

import string
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from arcade import key

from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets.base import Widget

T = TypeVar("T")
SIDEWAYS = {key.LEFT: -1, key.RIGHT: 1}
PADDING = 14
HEADING_FROM = 48  # a button this tall speaks up
LABEL_SHARE = 0.42  # of a row's width


def paint_chevron(painter: Painter, x: float, y: float, way: int, color: theme.Color) -> None:
    for side in (-6, 6):
        painter.line(x - 3 * way, y + side, x + 3 * way, y, color, 2.4)


class Button(Widget):
    focusable = True

    def __init__(self, rect: Rect, text: str, on_press: Callable[[], object], primary: bool = False) -> None:
        super().__init__(rect)
        self.text, self.on_press, self.primary = text, on_press, primary

    def paint(self, painter: Painter) -> None:
        fill, ink = theme.RAISED, theme.ACCENT if self.primary else theme.TEXT
        if not self.enabled:
            fill, ink = theme.faded(theme.RAISED, 0.45), theme.FAINT
        elif self.focused:
            fill, ink = theme.ACCENT, theme.INK
        body = self.rect.inset(self.rect.height * theme.SLANT / 2, 0)
        painter.box(body, fill, 6, slant=theme.SLANT)
        if self.primary and self.enabled:
            painter.box(body, theme.ACCENT, 6, outline=2, slant=theme.SLANT)
        style = theme.HEADING if self.rect.height >= HEADING_FROM else theme.STRONG
        painter.text(body.inset(8, 0), self.text, style, ink, "center")

    def on_key(self, symbol: int) -> bool:
        if symbol == key.ENTER:
            self.on_click(*self.rect.center)
        return symbol == key.ENTER

    def on_click(self, x: float, y: float) -> None:
        SPEAKER.play(sounds.SELECT)
        self.on_press()


class Row(Widget):
    """A control with its label at the left."""

    focusable = True

    def __init__(self, rect: Rect, label: str) -> None:
        super().__init__(rect)
        self.label = label

    @property
    def field(self) -> Rect:
        inside = self.rect.inset(PADDING, 0)
        return inside.split_left(inside.width * LABEL_SHARE, 8)[1] if self.label else inside

    @property
    def ink(self) -> theme.Color:
        return theme.TEXT if self.enabled else theme.FAINT

    @property
    def highlight(self) -> theme.Color:
        return theme.ACCENT if self.focused else theme.MUTED if self.enabled else theme.FAINT

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, theme.faded(theme.RAISED, 1 if self.focused else 0.6), 8)
        if self.focused:
            painter.box(self.rect, theme.ACCENT, 8, outline=2)
        left = self.rect.x + PADDING
        room = Rect(left, self.rect.y, self.field.x - left - 8, self.rect.height)
        painter.text(
            room, self.label, theme.BODY, self.ink if self.focused or not self.enabled else theme.MUTED
        )


class Choice(Row, Generic[T]):
    """One of `options`, each shown as `describe` words it."""

    def __init__(
        self,
        rect: Rect,
        label: str,
        options: Sequence[T],
        value: T,
        on_change: Callable[[T], object] | None = None,
        describe: Callable[[T], str] = str,
    ) -> None:
        super().__init__(rect, label)
        self.options, self.value, self.on_change, self.describe = options, value, on_change, describe

    def paint(self, painter: Painter) -> None:
        super().paint(painter)
        field = self.field
        painter.text(field.inset(16, 0), self.describe(self.value), theme.STRONG, self.ink, "center")
        paint_chevron(painter, field.x + 5, field.center[1], -1, self.highlight)
        paint_chevron(painter, field.right - 5, field.center[1], 1, self.highlight)

    def turn(self, way: int) -> None:
        if self.options:
            index = self.options.index(self.value) + way if self.value in self.options else 0
            self.value = self.options[index % len(self.options)]
            if self.on_change:
                self.on_change(self.value)

    def on_key(self, symbol: int) -> bool:
        way = 1 if symbol == key.ENTER else SIDEWAYS.get(symbol, 0)
        if way:
            self.turn(way)
        return bool(way)

    def on_click(self, x: float, y: float) -> None:
        self.turn(-1 if -PADDING < x - self.field.x < self.field.width / 3 else 1)


class Toggle(Row):
    def __init__(
        self, rect: Rect, label: str, value: bool, on_change: Callable[[bool], object] | None = None
    ) -> None:
        super().__init__(rect, label)
        self.value, self.on_change = value, on_change

    @property
    def field(self) -> Rect:
        return Rect(self.rect.right - PADDING - 42, self.rect.center[1] - 11, 42, 22)

    def paint(self, painter: Painter) -> None:
        super().paint(painter)
        track = self.field
        painter.box(track, theme.GOOD if self.value and self.enabled else theme.INK, 11)
        knob_x = track.right - 11 if self.value else track.x + 11
        painter.disc(knob_x, track.center[1], 8, theme.INK if self.value else theme.MUTED)

    def on_key(self, symbol: int) -> bool:
        if symbol == key.ENTER:
            self.on_click(*self.rect.center)
        return symbol == key.ENTER

    def on_click(self, x: float, y: float) -> None:
        self.value = not self.value
        if self.on_change:
            self.on_change(self.value)


class Slider(Row):
    """A number in steps of `step`, which is a twentieth of the range unless given."""

    def __init__(
        self,
        rect: Rect,
        label: str,
        low: float,
        high: float,
        value: float,
        on_change: Callable[[float], object] | None = None,
        step: float | None = None,
        describe: Callable[[float], str] = "{:.3g}".format,
    ) -> None:
        super().__init__(rect, label)
        self.low, self.high, self.value, self.on_change, self.describe = low, high, value, on_change, describe
        self.step = step or (high - low) / 20 or 1.0

    @property
    def track(self) -> Rect:
        room = self.field.split_left(-64, 12)[0]
        return room.centered(room.width - 8, 6)

    def paint(self, painter: Painter) -> None:
        super().paint(painter)
        track = self.track
        share = min(max((self.value - self.low) / ((self.high - self.low) or 1), 0), 1)
        painter.box(track, theme.INK, theme.RADIUS)
        painter.box(track._replace(width=track.width * share), self.highlight, theme.RADIUS)
        painter.disc(track.x + track.width * share, track.center[1], 8, self.ink)
        painter.text(
            self.field.split_left(-68)[1], self.describe(self.value), theme.FIGURE, self.ink, "right"
        )

    def on_key(self, symbol: int) -> bool:
        if symbol in SIDEWAYS:
            self._move_to(self.value + SIDEWAYS[symbol] * self.step)
        return symbol in SIDEWAYS

    def on_click(self, x: float, y: float) -> None:
        self._grabbed = self.track.x - PADDING < x < self.track.right + PADDING
        self.on_drag(x, y)

    def on_drag(self, x: float, y: float) -> None:
        if self._grabbed:
            self._move_to(self.low + (x - self.track.x) / self.track.width * (self.high - self.low))

    def _move_to(self, wanted: float) -> None:
        value = min(max(round(round(wanted / self.step) * self.step, 10), self.low), self.high)
        if value != self.value:
            self.value = value
            if self.on_change:
                self.on_change(value)


class TextField(Row):
    """Takes typing while it has the focus, limited to the letters in `allowed` if that is given.

    Without a keyboard, Right opens a dial: Up and Down turn the last letter, Right adds one, Left
    removes one, and Enter ends.
    """

    def __init__(
        self,
        rect: Rect,
        label: str,
        value: str = "",
        on_change: Callable[[str], object] | None = None,
        on_submit: Callable[[str], object] | None = None,
        placeholder: str = "",
        allowed: str | None = None,
        max_length: int = 60,
    ) -> None:
        super().__init__(rect, label)
        self.value, self.on_change, self.on_submit = value, on_change, on_submit
        self.placeholder, self.allowed, self.max_length = placeholder, allowed, max_length
        self.dialling = False

    def paint(self, painter: Painter) -> None:
        super().paint(painter)
        self.dialling &= self.focused
        well = self.field.inset(-6, 6)
        painter.box(well, theme.INK, 6)
        room, shown = well.inset(10, 0), self.value
        while self.focused and shown and painter.measure(shown) > room.width:
            shown = shown[1:]
        end = room.x + painter.text(room, shown, theme.BODY, self.ink)
        if not self.value:
            painter.text(room.moved(4, 0), self.placeholder, theme.BODY, theme.FAINT)
        if self.dialling:
            width = max(painter.measure(shown[-1:]), 8)
            painter.box(Rect(max(end - width, room.x), room.center[1] + 10, width, 3), theme.ACCENT)
        elif self.focused:
            painter.box(Rect(end + 1, room.center[1] - 10, 2, 20), theme.ACCENT)

    def on_text(self, text: str) -> None:
        fit = (c for c in text if c.isprintable() and (self.allowed is None or c in self.allowed))
        self._change(self.value + "".join(fit))

    def on_key(self, symbol: int) -> bool:
        dial = self.allowed or string.ascii_lowercase + string.digits + "-"
        if symbol == key.BACKSPACE or (symbol == key.LEFT and self.dialling):
            self._change(self.value[:-1])
        elif symbol == key.DELETE:
            self._change("")
        elif symbol == key.RIGHT:
            self._change(self.value + dial[0] if self.dialling else self.value or dial[0])
            self.dialling = True
        elif symbol in (key.UP, key.DOWN) and self.dialling:
            index = dial.find(self.value[-1:]) + (1 if symbol == key.UP else -1)
            self._change(self.value[:-1] + dial[index % len(dial)])
        elif symbol in (key.ENTER, key.ESCAPE) and self.dialling:
            self.dialling = False
        elif symbol == key.ENTER and self.on_submit:
            self.on_submit(self.value)
        else:
            # A letter arrives as text, and must not also work as a shortcut.
            return key.SPACE <= symbol <= key.ASCIITILDE
        return True

    def _change(self, value: str) -> None:
        if value[: self.max_length] != self.value:
            self.value = value[: self.max_length]
            if self.on_change:
                self.on_change(self.value)
