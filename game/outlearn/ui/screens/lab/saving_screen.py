"""What both labs share: the person's work is saved by itself."""

import math

from outlearn.lab.saved import LabWork
from outlearn.ui import theme
from outlearn.ui.screens.base import Screen
from outlearn.ui.window import GameWindow

QUIET_SECONDS = 0.5  # after the last change, so that a drag writes the file once


class SavingScreen(Screen):
    def __init__(self, window: GameWindow, title: str) -> None:
        super().__init__(window, title)
        self.work = LabWork()
        self._save_in = math.inf
        if self.work.problem:
            window.toast(self.work.problem, theme.BAD)

    def save_soon(self) -> None:
        self._save_in = QUIET_SECONDS

    def update(self, seconds: float) -> None:
        self._save_in -= seconds
        if self._save_in <= 0:
            self._save_in = math.inf
            self.work.save()

    def on_close(self) -> None:
        self.work.save()
