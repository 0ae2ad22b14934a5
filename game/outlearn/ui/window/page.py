"""What the window asks of a screen: widgets, a focus, key hints, dialogs, and hooks to override."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias, TypeVar

from arcade import MOUSE_BUTTON_LEFT, get_window, key

from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.frozen_frame import FrozenFrame
from outlearn.ui.graphics.layout import FOOTER, FULL, HEADER, Rect
from outlearn.ui.widgets import Button, Drawing, Hint, KeyHints, Label, Layer, Panel, Widget

W = TypeVar("W", bound=Widget)
Shortcut: TypeAlias = tuple[int, str, Callable[[], object]]  # a key, its hint (or none) and its action
Answers: TypeAlias = Mapping[str, Callable[[], object] | None]  # a dialog's, by their words
MENU_HINTS: tuple[Hint, ...] = (((key.UP, key.DOWN), "Move"), (key.ENTER, "Choose"), (key.ESCAPE, "Back"))


class Page:
    """Build widgets in `__init__`, and change their attributes later. A UserError becomes a message."""

    fills_layout = False  # True if it draws over every pixel, which saves clearing them

    def __init__(self, title: str = "", subtitle: str = "") -> None:
        self.title, self.subtitle = title, subtitle
        self.ui = Layer()
        self.dialog: Layer | None = None
        self.hint_bar = KeyHints(FOOTER, MENU_HINTS, self.press)
        self._trim = Layer()
        self._header = self._trim.add(Drawing(HEADER, self._paint_header))
        self._trim.add(self.hint_bar)
        self._frozen: FrozenFrame | None = None
        self._dragged: Widget | None = None
        self._key_actions: dict[int, Callable[[], object]] = {}

    def add(self, widget: W) -> W:
        return self.ui.add(widget)

    def set_title(self, title: str, subtitle: str = "") -> None:
        self.title, self.subtitle = title, subtitle
        self._header.refresh()

    def set_hints(self, *entries: Hint | Shortcut) -> None:
        """List every shortcut here: this is also how the mouse and the pad reach them."""
        self._key_actions = {entry[0]: entry[2] for entry in entries if len(entry) == 3}
        hints = tuple(entry[:2] for entry in entries if entry[1])
        if hints != self.hint_bar.hints:
            self.hint_bar.hints = hints

    def ask(self, title: str, message: str, answers: Answers) -> None:
        """A dialog with a button for each answer. The first has the focus, and Esc gives none."""
        inside = self.open_dialog(title, max(560, 190 * len(answers)), 270)
        words, row = inside.split_top(-theme.ROW_HEIGHT)
        self.top_layer.add(Label(words, message, color=theme.MUTED, wrap=True))
        self.add_answers(row.columns(len(answers), 8), answers)

    def add_answers(self, places: Sequence[Rect], answers: Answers) -> list[Button]:
        """The open dialog's buttons. Each closes it, and then acts."""

        def answer(action: Callable[[], object] | None) -> None:
            self.dialog = None
            if action:
                action()

        actions = {text: partial(answer, action) for text, action in answers.items()}
        return self.top_layer.add_buttons(places, actions)

    def confirm(self, title: str, message: str, verb: str, action: Callable[[], object]) -> None:
        self.ask(title, message, {"Cancel": None, verb: action})

    def open_dialog(self, title: str, width: float, height: float) -> Rect:
        """Make `dialog`, and so `top_layer`, a card that takes all input. Returns the room for widgets."""
        self.dialog = Layer()
        self._frozen = None
        card = self.dialog.add(Panel(FULL.centered(width, height)))
        heading, inside = card.rect.inset(28, 24).split_top(36, 12)
        self.dialog.add(Label(heading, title, theme.HEADING))
        return inside

    # Hooks. Positions are in the layout's units.

    def on_show(self) -> None:
        """It has come to the top: for the first time, or because the screen above it has closed."""

    def on_close(self) -> None:
        """It is leaving for good, or the window is closing."""

    def update(self, seconds: float) -> None:
        """Once a frame. `seconds` is capped, so a stall brings no burst."""

    def draw_under(self, painter: Painter) -> None:
        """Draw what changes in every frame, such as a scene, beneath the widgets."""

    def on_key(self, symbol: int, modifiers: int) -> bool:
        """A key that the focused widget did not use. Return True if it must not move the focus or go back."""
        if symbol == key.BACKSPACE and symbol not in self._key_actions:
            symbol = key.DELETE  # a Mac's delete key
        if action := self._key_actions.get(symbol):
            action()
        return action is not None

    def on_back(self) -> None:
        """Esc, with no dialog open."""

    def on_click(self, x: float, y: float, button: int) -> None:
        """A press that no control took."""

    def on_drag(self, x: float, y: float) -> None:
        """A move with a button down, after a press that no control took."""

    def on_release(self, x: float, y: float) -> None:
        """A mouse button came up."""

    def on_hover(self, x: float, y: float) -> None:
        """A move with no button down."""

    def on_interrupt(self) -> None:
        """The window lost the focus, a pad was unplugged, or the game stalled. Pause."""

    def on_file(self, path: Path) -> bool:
        """A file dropped on the window. Return True if it was dealt with here."""
        return False

    # What the window calls.

    @property
    def top_layer(self) -> Layer:
        return self.dialog or self.ui

    def draw(self, painter: Painter) -> None:
        if not self.dialog:
            self._frozen = None
            self._draw_own(painter)
            return
        # Shading the whole window is slow in software, so what lies behind a dialog is drawn once.
        if self._frozen and self._frozen.size == get_window().get_framebuffer_size():
            self._frozen.draw()
        else:
            self._draw_own(painter)
            painter.box(FULL, theme.faded(theme.INK, 0.72))
            painter.flush()
            self._frozen = FrozenFrame(get_window())
        self.dialog.draw(painter)

    def _draw_own(self, painter: Painter) -> None:
        self.draw_under(painter)
        self.ui.draw(painter)
        self._trim.draw(painter)

    def press(self, symbol: int, modifiers: int = 0) -> None:
        layer = self.top_layer
        if layer.focus and not modifiers & key.MOD_CTRL and layer.focus.on_key(symbol):
            return
        if not self.dialog and self.on_key(symbol, modifiers):
            return
        if symbol != key.ESCAPE:
            before = layer.focus
            layer.move_focus(symbol, backwards=bool(modifiers & key.MOD_SHIFT))
            if layer.focus is not before:
                SPEAKER.play(sounds.BLIP)
        elif self.dialog:
            self.dialog = None
        else:
            SPEAKER.play(sounds.BACK)
            self.on_back()

    def click(self, x: float, y: float, button: int) -> None:
        self._dragged = self.top_layer.control_at(x, y) if button == MOUSE_BUTTON_LEFT else None
        if self._dragged:
            self.top_layer.focus = self._dragged
            self._dragged.on_click(x, y)
        elif self.hint_bar.key_at(x, y) is not None:
            self.hint_bar.on_click(x, y)
        elif not self.dialog:
            self.on_click(x, y, button)

    def drag(self, x: float, y: float) -> None:
        if self._dragged:
            self._dragged.on_drag(x, y)
        elif not self.dialog:
            self.on_drag(x, y)

    def release(self, x: float, y: float) -> None:
        self._dragged = None
        self.on_release(x, y)

    def hover(self, x: float, y: float) -> None:
        if control := self.top_layer.control_at(x, y):
            self.top_layer.focus = control
        if not self.dialog:
            self.on_hover(x, y)

    def scroll(self, x: float, y: float, steps: float) -> None:
        if control := self.top_layer.control_at(x, y):
            control.on_scroll(steps)

    def _paint_header(self, painter: Painter) -> None:
        if self.title:
            painter.box(Rect(HEADER.x + 2, HEADER.y + 13, 8, 34), theme.ACCENT, 1, slant=theme.SLANT)
            used = painter.text(HEADER.inset(22, 0), self.title, theme.TITLE) + 44
            painter.text(HEADER.split_left(used, 0)[1].moved(0, 9), self.subtitle, theme.BODY, theme.MUTED)
