"""Settings and key bindings. Every change takes effect, and is saved, at once."""

from functools import partial

from arcade import key

from outlearn.errors import UserError
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, sounds
from outlearn.ui.graphics.layout import CONTENT
from outlearn.ui.input.keys import key_name, stored_name
from outlearn.ui.input.shortcuts import Fixed
from outlearn.ui.input.steering import STEERING_KEYS
from outlearn.ui.screens.base import Screen
from outlearn.ui.settings import DEFAULT_KEYS
from outlearn.ui.widgets import Button, Choice, Column, Label, Panel, ScrollList, Slider, Toggle
from outlearn.ui.window import GameWindow

ACTION_NAMES = {
    "left": "Steer left",
    "right": "Steer right",
    "up": "Steer up",
    "down": "Steer down",
    "turn_left": "Steer left, second key",
    "turn_right": "Steer right, second key",
    "forward": "Steer up, second key",
    "back": "Steer down, second key",
    "strafe_left": "Slide left, as a tank",
    "strafe_right": "Slide right, as a tank",
    "restart": "Restart",
    "new_round": "New round",
    "pause": "Pause",
    "drop_last": "Drop the last recording",
    "shove": "Shove the AI",
    "step": "One step",
    "slower": "Slower",
    "faster": "Faster",
    "inspector": "Look inside the AI",
}
SLIDERS = {
    "volume": ("Volume", 0.0, 1.0, 0.05),
    "game_speed": ("Game speed", 0.5, 1.0, 0.05),
    "sensitivity": ("Sensitivity", 0.5, 2.0, 0.1),
}
TOGGLES = {
    "mouse_steering": "Mouse steers without its button",
    "tank_driving": "Drive the robot like a tank",
    "flat_view": "Flat view, without perspective",
    "reduced_motion": "Reduced motion",
    "full_screen": "Full screen",
}


class SettingsScreen(Screen):
    def __init__(self, window: GameWindow) -> None:
        super().__init__(window, "Settings")
        settings = window.settings
        left, right = CONTENT.split_left(660)
        rows = iter(self.add(Panel(left, "Game")).inner.rows(11, 4))
        for name, (label, low, high, step) in SLIDERS.items():
            value, change = getattr(settings, name), partial(self._change, name)
            self.add(Slider(next(rows), label, low, high, value, change, step, "{:.0%}".format))
        resize = partial(self._change, "text_size")
        self.add(Choice(next(rows), "Text size", list(theme.TEXT_SCALES), settings.text_size, resize))
        self.toggles = {
            name: self.add(Toggle(next(rows), label, getattr(settings, name), partial(self._change, name)))
            for name, label in TOGGLES.items()
        }
        self.add(Button(next(rows), "Show the tips again", self._forget_tips))
        note = "Slowed records are marked. Sensitivity is for the stick and the mouse."
        self.add(Label(next(rows), note, theme.SMALL, theme.MUTED))
        table, button = right.split_top(-theme.ROW_HEIGHT, 12)
        columns = Column("Action", 2), Column("Key", 1, "right")
        self.bindings = self.add(ScrollList(table, list(ACTION_NAMES), self._cells, columns))
        self.bindings.on_activate = self._listen
        self.add(Button(button, "Reset the keys", partial(self._change, "keys", DEFAULT_KEYS)))
        self._listening_for: str | None = None
        arrows = key.UP, key.DOWN, key.LEFT, key.RIGHT
        self.set_hints((arrows, "Move and adjust"), (key.ENTER, "Change"), (key.ESCAPE, "Back"))

    def update(self, seconds: float) -> None:
        self.toggles["full_screen"].value = self.window.settings.full_screen

    def press(self, symbol: int, modifiers: int = 0) -> None:
        action, self._listening_for = self._listening_for, None
        if not (self.dialog and action):
            super().press(symbol, modifiers)
            return
        self.dialog = None
        if symbol in (key.ESCAPE, key.ENTER):
            return
        # The action that had this key takes the old one in exchange.
        binding = self.window.binding
        outcome = {other: binding(action) for other in ACTION_NAMES if binding(other) == symbol}
        for changed, new_key in (outcome | {action: symbol}).items():
            if new_key in self.window.MENU_KEYS and changed not in STEERING_KEYS:
                raise UserError(
                    f"“{ACTION_NAMES[changed]}” would get an arrow, which menus need. Choose another key."
                )
        self.window.settings.rebind(action, stored_name(symbol))
        self._change("keys", self.window.settings.keys)
        if symbol in list(Fixed):
            moved_to = key_name(self.window.shortcut(Fixed(symbol)))
            self.window.toast(f"What {key_name(symbol)} did on other screens is on {moved_to} instead.")

    def _cells(self, action: str) -> list[str | tuple[str, theme.Color]]:
        return [ACTION_NAMES[action], (key_name(self.window.binding(action)), theme.ACCENT)]

    def _listen(self, action: str) -> None:
        self._listening_for = action
        message = "Press the new key. If another action has it, the two swap."
        self.ask(ACTION_NAMES[action], message, {"Cancel": partial(setattr, self, "_listening_for", None)})

    def _change(self, name: str, value: object) -> None:
        setattr(self.window.settings, name, value)
        self.window.apply_settings()
        self.bindings.refresh()
        if name == "volume":
            SPEAKER.play(sounds.BLIP)

    def _forget_tips(self) -> None:
        self._change("hints_seen", [])
        self.window.toast("The tips will appear again as you play.")
