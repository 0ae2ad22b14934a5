"""Buttons, choices, sliders and text fields. Callbacks run only for the user's own changes."""

import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from arcade import key

from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets.base import Widget, ignore
from outlearn.ui.widgets.marks import paint_bar, paint_chevron

T = TypeVar("T")
SIDEWAYS = {key.LEFT: -1, key.RIGHT: 1}
PADDING = 14
HEADING_FROM = 48  # a button this tall speaks up
LABEL_SHARE = 0.42  # of a row's width


@dataclass(eq=False)
class Button(Widget):
    text: str
    on_press: Callable[[], object]
    primary: bool = False

    focusable = True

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


@dataclass(eq=False)
class Row(Widget):
    """A control with its label at the left."""

    label: str

    focusable = True

    @property
    def field(self) -> Rect:
        inside = self.rect.inset(PADDING, 0)
        return inside.split_left(inside.width * LABEL_SHARE, 8)[1] if self.label else inside

    @property
    def ink(self) -> theme.Color:
        return theme.TEXT if self.enabled else theme.FAINT

    @property
    def highlight(self) -> theme.Color:
        if self.focused:
            return theme.ACCENT
        return theme.MUTED if self.enabled else theme.FAINT

    @property
    def label_room(self) -> Rect:
        left = self.rect.x + PADDING
        return self.rect._replace(x=left, width=self.field.x - left - 8)

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, theme.faded(theme.RAISED, 1 if self.focused else 0.6), 8)
        if self.focused:
            painter.box(self.rect, theme.ACCENT, 8, outline=2)
        color = self.ink if self.focused else self.highlight
        painter.text(self.label_room, self.label, theme.BODY, color)
        self.paint_value(painter)

    def paint_value(self, painter: Painter) -> None:
        raise NotImplementedError


@dataclass(eq=False)
class Choice(Row, Generic[T]):
    """One of `options`, each shown as `describe` words it."""

    options: Sequence[T]
    value: T
    on_change: Callable[[T], object] = ignore
    describe: Callable[[T], str] = str

    def paint_value(self, painter: Painter) -> None:
        field = self.field
        painter.text(field.inset(16, 0), self.describe(self.value), theme.STRONG, self.ink, "center")
        for tip, depth in (field.x + 2, -6), (field.right - 2, 6):
            paint_chevron(painter, complex(tip, field.center[1]), depth, self.highlight, 2.4)

    def turn(self, way: int) -> None:
        if self.options:
            index = self.options.index(self.value) + way if self.value in self.options else 0
            self.value = self.options[index % len(self.options)]
            self.on_change(self.value)

    def on_key(self, symbol: int) -> bool:
        way = 1 if symbol == key.ENTER else SIDEWAYS.get(symbol, 0)
        if way:
            self.turn(way)
        return bool(way)

    def on_click(self, x: float, y: float) -> None:
        self.turn(-1 if -PADDING < x - self.field.x < self.field.width / 3 else 1)


@dataclass(eq=False)
class Toggle(Row):
    value: bool
    on_change: Callable[[bool], object] = ignore

    @property
    def field(self) -> Rect:
        return Rect(self.rect.right - PADDING - 42, self.rect.center[1] - 11, 42, 22)

    def paint_value(self, painter: Painter) -> None:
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
        self.on_change(self.value)


@dataclass(eq=False)
class Slider(Row):
    """A number from `low` to `high`, in steps of `step`."""

    low: float
    high: float
    value: float
    on_change: Callable[[float], object]
    step: float
    describe: Callable[[float], str] = "{:.3g}".format

    @property
    def track(self) -> Rect:
        room = self.field.split_left(-64, 12)[0]
        return room.centered(room.width - 8, 6)

    def paint_value(self, painter: Painter) -> None:
        track = self.track
        share = min(max((self.value - self.low) / ((self.high - self.low) or 1), 0), 1)
        paint_bar(painter, track, share, self.highlight)
        painter.disc(track.x + track.width * share, track.center[1], 8, self.ink)
        _, figure = self.field.split_left(-68)
        painter.text(figure, self.describe(self.value), theme.FIGURE, self.ink, "right")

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
        on_a_step = round(round(wanted / self.step) * self.step, 10)
        value = min(max(on_a_step, self.low), self.high)
        if value != self.value:
            self.value = value
            self.on_change(value)


@dataclass(eq=False)
class TextField(Row):
    """Takes typing while it has the focus, limited to the letters in `allowed` if that is given.

    Without a keyboard, Right opens a dial: Up and Down turn the last letter, Right adds one, Left
    removes one, and Enter ends.
    """

    value: str = ""
    on_change: Callable[[str], object] = ignore
    on_submit: Callable[[str], object] | None = None
    placeholder: str = ""
    allowed: str | None = None
    max_length: int = 60

    dialling = False

    def paint_value(self, painter: Painter) -> None:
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
            self.on_change(self.value)
