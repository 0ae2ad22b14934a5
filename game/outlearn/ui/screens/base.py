"""What every screen is built on."""

from outlearn.ui.input.shortcuts import Fixed
from outlearn.ui.widgets import Hint
from outlearn.ui.window import GameWindow
from outlearn.ui.window.page import Page, Shortcut


class Screen(Page):
    """A page that knows its window. To go on from it, push another: `window.push(SettingsScreen(window))`."""

    def __init__(self, window: GameWindow, title: str = "", subtitle: str = "") -> None:
        super().__init__(title, subtitle)
        self.window = window

    def set_hints(self, *entries: Hint | Shortcut) -> None:
        super().set_hints(*map(self._with_present_key, entries))

    def _with_present_key(self, entry: Hint | Shortcut) -> Hint | Shortcut:
        if not isinstance(entry[0], Fixed):
            return entry
        symbol = self.window.shortcut(entry[0])
        return (symbol, entry[1], entry[2]) if len(entry) == 3 else (symbol, entry[1])

    def on_back(self) -> None:
        self.window.pop()
