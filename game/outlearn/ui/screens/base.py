"""What every screen is built on."""

from outlearn.ui.window import GameWindow
from outlearn.ui.window.page import Page


class Screen(Page):
    """A page that knows its window. To go on from it, push another: `window.push(SettingsScreen(window))`."""

    def __init__(self, window: GameWindow, title: str = "", subtitle: str = "") -> None:
        super().__init__(title, subtitle)
        self.window = window

    def on_back(self) -> None:
        self.window.pop()
